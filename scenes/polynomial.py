"""Polynomial fits and overfitting. Render it with `manim render scenes/polynomial.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import polynomials
from olsanim.data import Dataset
from olsanim.stage.kit import (
    Axis, Derived, Lesson, Readout, Seed, Signal, Tween,
    beat, count, draw, geometric, hide, math, number, show, span, steady, tint,
)  # fmt: skip
from olsanim.stage.panels.bundles import Bundle
from olsanim.stage.panels.curves import CurvePlot, LossCurves
from olsanim.stage.panels.ingredients import Columns, ShapeBars
from olsanim.stage.panels.progress import so_far

MOST_ROWS = 1000
DRAWS = 24
HELD, TRAINING = tint("rival", "held-back"), tint("residual", "training loss")
LINE = "fit(hat(y)) = fit(β_0) + fit(β_1) thin column(x)"
SQUARE = "fit(β_2) thin column(x^2)"


class PolynomialFit(Lesson):
    """A curve is still linear least squares, and too many columns fit the noise."""

    title = "Curves and overfitting"
    formula = math(LINE)
    order = 15
    default_data = "curved"

    max_degree: Annotated[int, Meta(ge=2, le=20), "the highest degree to try"] = 12
    seed: Annotated[Seed, "chooses the held-back rows and the simulated noise"] = 6

    def setup(self) -> None:
        self.is_simulated = not self.take_rows(self.data.first_predictor().sample(MOST_ROWS))
        if self.is_simulated:
            self.take_rows(Dataset.builtin(self.default_data))

        self.degree = Signal(1.0)
        self.main, self.side = self.layout.body.split(0.56, 0.44)
        # Between two degrees there is no fit, so the curve fades there.
        self.plot = CurvePlot(
            self.stage, self.layout.body, self.rows, self.split, lambda: 1 - 0.5 * np.sin(np.pi * self.degree()) ** 2
        ).shown()
        self.like = float(self.curves.training[1:].max()) or self.variance
        self.whole = Derived(lambda: round(self.degree()))
        self.counter = Readout("degree", lambda: str(self.whole()), "column")
        self.training = Readout("training loss", lambda: self.curves.training[self.whole()], "residual", self.like)

    def take_rows(self, rows: Dataset) -> bool:
        """Fit every degree to these rows, and say whether they can bear a curve."""
        self.rows, self.x, self.variance = rows, rows.x[:, 0], float(rows.y.var())
        if len(np.unique(self.x)) < 3:
            return False
        self.split = polynomials.split(self.x, seed=self.seed)
        self.curves = polynomials.error_curves(self.x, rows.y, self.split, max_degree=self.max_degree)
        self.top = len(self.curves.fits) - 1
        return self.top >= 2

    def own_up(self, words: str) -> None:
        """The footnote, with whatever was done to the table."""
        if self.is_simulated:
            self.note(f"Simulated: too few distinct {math('x')}. {words}")
            return
        alone = " First predictor only." if len(self.data.x_names) > 1 else ""
        self.note(words + alone + (f" A sample of {MOST_ROWS:,} rows." if self.data.n > MOST_ROWS else ""))

    def step_to(self, degree: int) -> Tween:
        way = 1 if degree >= self.degree() else -1
        return self.degree.through(*map(float, range(self.whole() + way, degree + way, way) or [degree]))

    def is_well_below(self, loss: float, other: float, share: float) -> bool:
        return loss < share * other - 1e-9 * self.variance

    @beat
    def add_a_column(self) -> None:
        """A squared column bends the line. The fit only scales columns and adds them, so it is still linear."""
        plot, (line, parabola), train = self.plot, self.curves.fits[1:3], self.split.train
        powers, best = parabola.powers(plot.everywhere), parabola.power_coefficients()
        beta = Signal(np.append(line.power_coefficients(), 0))
        plot.heights.set(lambda: powers @ beta())
        aside = count(len(self.split.held), "row")
        self.say(f"Can least squares fit a curve? First {tint('rival', 'hold back')} {aside}, for a test later.")
        self.own_up("")
        self.play(draw(plot.points, plot.unmarked), run_time=1.8)
        self.play(hide(plot.unmarked), show(plot.held), run_time=1.0)
        self.play(plot.lifted.to(1.0).during(0.3, 1), run_time=1.8)
        helps = self.is_well_below(self.curves.training[2], self.curves.training[1], 0.75)
        self.say(f"The rest are for training. {'A line misses their bend' if helps else 'Here is their best line'}.")
        self.readouts(Readout("training loss", lambda: parabola.power_loss(beta()), "residual", self.like))
        self.play(draw(plot.curve).during(0, 0.6), draw(plot.gaps).during(0.5, 1), run_time=2.2)

        columns = Columns(self.stage, self.side, parabola, self.x[train], beta)
        self.say(f"The line uses two {tint('column', 'columns')} of {math('X')}. Each can be drawn as a shape.")
        self.own_up(f"A few rows of {math('X')}, with {math('x')} rescaled to run from −1 to 1.")
        self.play(
            plot.box.to(self.main).during(0, 0.7), show(columns, *columns.numbers[:2]).during(0.7, 1), run_time=1.3
        )
        for index in (0, 1):
            self.play(show(columns.graphs[index]).during(0, 0.2), columns.plotted[index].to(1.0), run_time=1.3)
        self.say(f"Square {math('x')} for a third column: a shape that bends.")
        self.show_formula(math(f"{LINE} + {SQUARE}"))
        self.play(columns.width.to(3.0), show(columns.numbers[2]).during(0.5, 1), run_time=1.2)
        self.play(show(columns.graphs[2]).during(0, 0.2), columns.plotted[2].to(1.0), run_time=1.6)

        self.say(f"The fit only scales each shape and adds them up. So it is still linear in {math('fit(β)')}.")
        self.play(show(*columns.coefficients), hide(plot.gaps), beta.to(best * (1, 0, 0)), run_time=1.8)
        self.wait(0.6)
        tilt = plot.added_to(powers @ beta(), math("+ fit(β_1) thin x"))
        self.play(show(tilt).during(0, 0.2), beta.to(best * (1, 1, 0)), run_time=2.4)
        self.wait(0.6)
        bend = plot.added_to(powers @ beta(), math(f"+ {SQUARE}"))
        self.play(hide(tilt), run_time=0.5)
        self.play(show(bend).during(0, 0.2), beta.to(best), run_time=2.8)
        before, after = (steady(loss, self.like) for loss in self.curves.training[1:3])
        self.say(
            f"The new column cuts the loss from {before} to {after}." if helps else "Here the new column adds little."
        )
        self.leaving = hide(columns, bend)

    @beat
    def raise_the_degree(self) -> None:
        """Each further column lowers the training loss, or leaves it."""
        curves, plot = self.curves, self.plot
        self.degree.set(2.0)
        plot.heights.set(lambda: curves.between(self.degree(), plot.everywhere))
        self.say(f"Add higher powers. The {TRAINING} never rises, since a new column can be left unused.")
        self.own_up("The degree is the highest power.")
        self.show_formula(math(f"{LINE} + {SQUARE} + fit(β_3) thin column(x^3) + …"))
        self.readouts(self.counter, self.training)
        x = Axis("degree", -0.5, self.top + 0.5, "whole")
        self.by_degree = LossCurves(self.stage, self.side, x, np.append(curves.training, curves.held), self.variance)
        reached, points = Signal(2.0), np.column_stack([np.arange(self.top + 1.0), curves.training])
        marks = self.by_degree.curve(
            lambda: so_far(points, max(reached(), self.degree())), lambda: points[self.whole()], "training", "residual"
        )
        self.play(self.leaving.during(0, 0.5), show(self.by_degree, marks, plot.gaps).during(0.5, 1), run_time=1.2)
        self.play(self.step_to(self.top), run_time=max(1.0, min(7.0, 0.7 * (self.top - 2))))
        reached.set(self.top)

    @beat
    def held_back(self) -> None:
        """Rows that the fit never saw choose the degree."""
        curves, best, plot, losses = self.curves, self.curves.best_degree, self.plot, self.by_degree
        self.say(f"Now bring in the {HELD} rows, which no fit has seen.")
        self.own_up("")
        held = Readout("held-back loss", lambda: curves.held[self.whole()], "rival", self.like)
        self.readouts(self.counter, self.training, held)
        self.play(hide(plot.gaps).during(0, 0.3), plot.lifted.to(0.0), run_time=1.6)
        points = np.column_stack([np.arange(self.top + 1.0), curves.held])
        curve, *cursor = losses.curve(points, lambda: points[self.whole()], "held back", "rival")
        self.play(draw(plot.held_gaps), run_time=1.2)
        if self.is_well_below(curves.held[best], curves.held[-1], 0.8) and curves.held[-1] > curves.near_least:
            self.say(f"Degree {self.top} has learnt the noise, and misses the new rows: it overfits.")
        else:
            self.say(f"On these rows, degree {self.top} hardly overfits.")
        self.play(draw(curve), show(cursor).during(0.8, 1), run_time=2.4)

        self.say(f"Losses in the {tint('rival', 'band')} are too close to call, so take the simplest: degree {best}.")
        self.own_up("Band: within two standard errors of the least.")
        self.play(show(losses.band(curves.held.min(), curves.near_least)), run_time=0.7)
        self.play(self.step_to(best), run_time=max(0.6, min(3.0, 0.3 * (self.top - best))))
        self.play(draw(*losses.pointer(best, f"degree {best}")), run_time=0.6)
        self.wait(1.0)

    @beat
    def resample(self) -> None:
        """Refits to fresh noise: low degrees have bias, and high ones spread, above all outside the data."""
        best, x, tables = self.curves.best_degree, self.x[self.split.train], Signal(0.0)
        sigma = max(np.sqrt(self.curves.held[best]), 0.05 * np.sqrt(self.variance))
        simulation = polynomials.Simulation.of(x, self.curves.fits[best], sigma=sigma, draws=DRAWS, seed=self.seed)
        degrees = sorted({min(1, max(0, best - 1)), best, self.top})
        self.bundles = bundles = [
            Bundle(self.stage, box, self.plot, simulation, degree, tables)
            for degree, box in zip(degrees, self.layout.body.split(*[1] * len(degrees)), strict=True)
        ]
        stiff, wild, name = bundles[0], bundles[-1], bundles[degrees.index(best)].name_truth()
        self.say(f"Call that fit {tint('optimum', 'the truth')}. Add fresh noise, refit, and repeat.")
        self.own_up(f"{DRAWS} simulated tables, with the same {math('x')} values.")
        self.readouts()
        self.play(hide(self.plot, self.by_degree).during(0, 0.5), show(bundles, name).during(0.5, 1), run_time=1.0)
        self.play(tables.to(4.0).steadily(), run_time=3.0)
        self.play(tables.to(float(DRAWS)).steadily(), run_time=2.6)
        if stiff.degree < best:
            self.say(f"Degree {stiff.degree} misses the same way each time: {tint('residual', 'bias')}.")
            self.play(draw(*stiff.bias()), run_time=1.6)

        probe = Signal(float(np.median(x)))
        self.say(f"Degree {self.top} is right on average, but its fits have more spread.")
        self.own_up("Simulated bars: ± 2 spreads (standard deviations).")
        self.readouts(*(bundle.readout(probe) for bundle in bundles))
        self.play(draw(*(mark for bundle in bundles for mark in bundle.gauge(probe))), run_time=1.0)
        self.play(probe.to(float(np.quantile(x, 0.8))), run_time=2.4)
        inside, outside = probe(), span(x, 0.1)[1]
        self.say(f"Step outside the data, and that spread goes from {wild.spread(inside)} to {wild.spread(outside)}.")
        self.play(*(show(bundle.data_range()) & bundle.step_back() for bundle in bundles), run_time=1.8)
        self.play(probe.to(outside), run_time=3.0)
        self.wait(1.2)

    @beat
    def penalty(self) -> None:
        """The highest degree is kept, and tamed by a ridge penalty that is hardest on the wiggles."""
        fit, held = self.curves.fits[-1], (self.x[self.split.held], self.rows.y[self.split.held])
        rows, best_degree = len(self.split.train), self.curves.best_degree
        sweep = rows * np.logspace(-10, -1.5, 171)
        losses = np.array([fit.training_error(penalty=sweep), fit.error_on(*held, penalty=sweep)])
        best, penalty = int(losses[1].argmin()), Signal(float(sweep[0]))
        now = Derived(lambda: np.array([fit.training_error(penalty=penalty()), fit.error_on(*held, penalty=penalty())]))
        self.degree.set(float(self.top))
        self.plot.heights.set(lambda: fit.curve(self.plot.everywhere, penalty=penalty()))
        upper, lower = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(0.42, 0.58)
        bars = ShapeBars(self.stage, self.side, fit, penalty, sweep)
        self.say(f"Can degree {self.top} be tamed? Write it as a sum of ever wigglier {tint('column', 'shapes')}.")
        self.own_up("Legendre’s shapes give the same fit as powers.")
        self.show_formula(math('fit(hat(y)) = fit(β_0) + sum fit(β_k) thin column("shape"_k)'))
        self.readouts()
        self.play(hide(self.bundles).during(0, 0.5), show(self.plot, bars).during(0.5, 1), run_time=1.0)
        self.play(draw(bars.shapes), show(bars.bars).during(0.6, 1), run_time=2.4)

        self.say(f"Add a ridge {tint('column', 'penalty')} {math('column(λ)')} that charges the wigglier ones more.")
        self.show_formula("minimise  " + math('residual("RSS") + column(λ) thin sum column(k^4) thin fit(β_k^2)'))
        self.readouts(
            Readout(math("λ"), lambda: number(penalty(), 2), "column", "8.8×10⁻⁸"),
            Readout("RSS", lambda: rows * now()[0], "residual", rows * self.like),
            Readout("held-back loss", lambda: now()[1], "rival", self.like),
        )
        plot = LossCurves(self.stage, lower, Axis.around(f"penalty {math('λ')}", sweep, "log"), losses, self.variance)
        marks = [
            *plot.curve(np.column_stack([sweep, losses[0]]), lambda: (penalty(), now()[0]), "training", "residual", 0),
            *plot.curve(np.column_stack([sweep, losses[1]]), lambda: (penalty(), now()[1]), "held back", "rival", 0),
        ]
        self.play(bars.box.to(upper).during(0, 0.7), show(plot, marks).during(0.7, 1), run_time=1.0)
        self.play(penalty.to(float(sweep[-1]), geometric), run_time=6.0)

        if self.is_well_below(losses[1, best], self.curves.held[-1], 0.95):
            tamed, simple = (steady(loss, self.like) for loss in (losses[1, best], self.curves.held[best_degree]))
            self.say(f"The best {math('λ')} brings the {HELD} loss down to {tamed}. Degree {best_degree} had {simple}.")
            self.own_up("Both were chosen on these rows, so are optimistic.")
        else:
            self.say(f"Here there is little to tame: no penalty cuts the {HELD} loss by much.")
        self.play(penalty.to(float(sweep[best]), geometric), run_time=2.5)
