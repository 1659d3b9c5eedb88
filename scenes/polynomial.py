"""Polynomial fits and overfitting. Render it with `manim render scenes/polynomial.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.polynomial.bundles import Bundle
from olsanim.scenes.figures.polynomial.curves import CurvePlot, LossCurves
from olsanim.scenes.figures.polynomial.ingredients import Columns, ShapeBars

from ols_core import polynomials
from olsanim.data import Dataset
from olsanim.stage.kit import (
    Derived,
    Lesson,
    Readout,
    Seed,
    Signal,
    Tween,
    beat,
    count,
    draw,
    geometric,
    hide,
    math,
    show,
    span,
    steady,
    tint,
)  # fmt: skip

MOST_ROWS = 1000
DRAWS = 24
HELD, TRAINING = tint("rival", "held-back"), tint("residual", "training loss")
LINE = "fit(hat(y)) = fit(β_0) + fit(β_1) thin column(u)"
SQUARE = "fit(β_2) thin column(u^2)"


class PolynomialFit(Lesson):
    """A curve is still linear least squares, and too many columns fit the noise."""

    title = "Curves and overfitting"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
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
            self.stage,
            self.layout.body,
            self.rows,
            self.split,
            lambda: 1 - 0.5 * np.sin(np.pi * self.degree()) ** 2,
        ).shown()
        self.like = float(self.curves.training[1:].max()) or self.variance
        self.whole = Derived(lambda: round(self.degree()))
        self.counter = Readout("degree", lambda: str(self.whole()), "column")
        self.training = Readout(
            "training loss", lambda: self.curves.training[self.whole()], "residual", self.like
        )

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
        self.say(
            f"Can least squares fit a curve? First {tint('rival', 'hold back')} {aside}, for a test later."
        )
        self.own_up("")
        self.play(draw(plot.points, plot.unmarked), run_time=1.8)
        self.play(hide(plot.unmarked), show(plot.held), run_time=1.0)
        self.play(plot.lifted.to(1.0).during(0.3, 1), run_time=1.8)
        helps = self.is_well_below(self.curves.training[2], self.curves.training[1], 0.75)
        self.say(f"Fit a line to the rest. Its {TRAINING} is the average squared miss.")
        self.readouts(Readout("training loss", lambda: parabola.power_loss(beta()), "residual", self.like))
        self.play(draw(plot.curve).during(0, 0.6), draw(plot.gaps).during(0.5, 1), run_time=2.2)

        columns = Columns(self.stage, self.side, parabola, self.x[train], beta)
        self.say(
            f"Rescale {math('x')} to {math('column(u)')}. The line uses two columns of numbers, and each is a shape."
        )
        self.show_formula(math(LINE))
        self.own_up(f"A few rows of {math('X')}, with {math('u')} running from −1 to 1.")
        ends = plot.name_ends()
        self.play(plot.box.to(self.main), show(ends), run_time=1.2)
        self.play(show(columns, *columns.numbers[:2]), run_time=0.6)
        for index in (0, 1):
            self.play(
                show(columns.graphs[index]).during(0, 0.2), columns.plotted[index].to(1.0), run_time=1.3
            )
        self.say(f"Square {math('column(u)')} for a third column: a shape that bends.")
        self.show_formula(math(f"{LINE} + {SQUARE}"))
        self.play(columns.width.to(3.0), show(columns.numbers[2]).during(0.5, 1), run_time=1.2)
        self.play(show(columns.graphs[2]).during(0, 0.2), columns.plotted[2].to(1.0), run_time=1.6)

        self.say(
            f"The fit only scales each shape and adds them up. So it is still linear in {math('fit(β)')}."
        )
        self.play(show(*columns.coefficients), hide(plot.gaps), beta.to(best * (1, 0, 0)), run_time=1.8)
        self.wait(0.6)
        tilt = plot.added_to(powers @ beta(), math("+ fit(β_1) thin u"))
        self.play(show(tilt).during(0, 0.2), beta.to(best * (1, 1, 0)), run_time=2.0)
        self.wait(0.4)
        bend = plot.added_to(powers @ beta(), math(f"+ {SQUARE}"))
        self.play(hide(tilt), run_time=0.5)
        self.play(show(bend).during(0, 0.2), beta.to(best), run_time=2.2)
        before, after = (steady(loss, self.like) for loss in self.curves.training[1:3])
        self.say(
            f"The new column cuts the loss from {before} to {after}."
            if helps
            else "Here the new column adds little."
        )
        self.leaving = hide(columns, bend, ends)

    @beat
    def raise_the_degree(self) -> None:
        """Each further column lowers the training loss, or leaves it."""
        curves, plot = self.curves, self.plot
        self.degree.set(2.0)
        plot.heights.set(lambda: curves.between(self.degree(), plot.everywhere))
        self.say(f"Add higher powers. The {TRAINING} never rises, since a new column can be left unused.")
        self.own_up(f"The degree is the highest power of {math('u')}, the rescaled {math('x')}.")
        self.show_formula(math(f"{LINE} + {SQUARE} + fit(β_3) thin column(u^3) + …"))
        self.readouts(self.counter, self.training)
        self.by_degree, reached = LossCurves(self.stage, self.side, curves, self.variance), Signal(2.0)
        *marks, name = self.by_degree.curve(self.whole, lambda: max(reached(), self.degree()), held=False)
        self.play(
            self.leaving.during(0, 0.5), show(self.by_degree, marks, plot.gaps).during(0.5, 1), run_time=1.2
        )
        self.play(
            self.step_to(self.top),
            show(name).during(0.9, 1),
            run_time=max(1.0, min(6.5, 0.7 * (self.top - 2))),
        )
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
        curve, *cursor = losses.curve(self.whole, self.top, held=True)
        self.play(draw(plot.held_gaps), run_time=1.2)
        if (
            self.is_well_below(curves.held[best], curves.held[-1], 0.8)
            and curves.held[-1] > curves.near_least
        ):
            self.say(f"Degree {self.top} has learnt the noise, and misses the new rows: it overfits.")
        else:
            self.say(f"On these rows, degree {self.top} hardly overfits.")
        self.play(draw(curve), show(cursor).during(0.8, 1), run_time=2.4)

        self.say(
            f"Degrees in the {tint('rival', 'band')} predict about equally well. Take the simplest: degree {best}."
        )
        self.own_up("The band reaches one standard error above the lowest held-back loss.")
        self.play(show(losses.band(curves.held.min(), curves.near_least)), run_time=0.7)
        self.play(self.step_to(best), run_time=max(0.6, min(3.0, 0.3 * (self.top - best))))
        self.play(draw(*losses.pointer(best, f"degree {best}")), run_time=0.6)
        self.wait(1.0)

    @beat
    def resample(self) -> None:
        """Refits to fresh noise: low degrees have bias, and high ones spread, above all outside the data."""
        best, x, tables = self.curves.best_degree, self.x[self.split.train], Signal(0.0)
        sigma = max(np.sqrt(self.curves.held[best]), 0.05 * np.sqrt(self.variance))
        simulation = polynomials.Simulation.of(
            x, self.curves.fits[best], sigma=sigma, draws=DRAWS, seed=self.seed
        )
        degrees = sorted({min(1, max(0, best - 1)), best, self.top})
        self.bundles = bundles = [
            Bundle(self.stage, box, self.plot, simulation, degree, tables)
            for degree, box in zip(degrees, self.layout.body.split(*[1] * len(degrees)), strict=True)
        ]
        stiff, wild, name = bundles[0], bundles[-1], bundles[degrees.index(best)].name_truth()
        self.say(f"Call that fit {tint('optimum', 'the truth')}. Add fresh noise, refit, and repeat.")
        self.own_up(f"{DRAWS} simulated tables, with the same {math('x')} values.")
        self.readouts()
        self.play(
            hide(self.plot, self.by_degree).during(0, 0.5), show(bundles, name).during(0.5, 1), run_time=1.0
        )
        self.play(tables.to(4.0).steadily(), run_time=3.0)
        self.play(tables.to(float(DRAWS)).steadily(), run_time=2.6)
        bias, averages = stiff.bias(), [bundle.average() for bundle in bundles]
        if stiff.degree < best:
            self.say(
                f"Degree {stiff.degree} misses the same way each time. That is {tint('residual', 'bias')}."
            )
            self.play(draw(*bias, averages.pop(0)), run_time=1.6)

        probe = Signal(float(np.quantile(x, 0.8, method="nearest")))
        self.say(f"Degree {self.top} is right on average, but its fits vary more. That is spread.")
        self.own_up("Simulated. Thick line: the average fit. Bar: ± 2 spreads, or standard deviations.")
        self.play(draw(*averages), hide(name), run_time=1.8)
        self.play(draw(*(mark for bundle in bundles for mark in bundle.gauge(probe))), run_time=1.4)
        outside = span(x, 0.1)[1]
        self.say(
            f"Move the bar just outside the data, and degree {self.top}’s spread is {wild.spread(outside)}."
        )
        self.play(
            *(show(bundle.data_range()) & bundle.step_back() for bundle in bundles), hide(bias), run_time=1.6
        )
        self.play(probe.to(outside), run_time=2.8)
        self.wait(1.0)

    @beat
    def penalty(self) -> None:
        """The highest degree is kept, and tamed by a ridge penalty that is hardest on the wiggles."""
        fit, held = self.curves.fits[-1], (self.x[self.split.held], self.rows.y[self.split.held])
        sweep, best_degree = len(self.split.train) * np.logspace(-10, -1.5, 171), self.curves.best_degree
        losses, penalty = fit.error_on(*held, penalty=sweep), Signal(0.0)
        self.degree.set(float(self.top))
        self.plot.heights.set(lambda: fit.curve(self.plot.everywhere, penalty=penalty()))
        bars = ShapeBars(self.stage, self.side, fit, penalty, sweep)
        self.say(f"Can degree {self.top} be tamed? It is a sum of ever wigglier {tint('column', 'shapes')}.")
        self.own_up("These shapes, Legendre’s, give the same fit as powers.")
        self.readouts(
            Readout(
                "training loss", lambda: float(fit.training_error(penalty=penalty())), "residual", self.like
            ),
            Readout(
                "held-back loss", lambda: float(fit.error_on(*held, penalty=penalty())), "rival", self.like
            ),
        )
        self.show_formula(
            math("fit(hat(y)) =") + f" sum of {tint('fit', 'amount')} × {tint('column', 'shape')}"
        )
        self.play(hide(self.bundles).during(0, 0.5), show(self.plot, bars).during(0.5, 1), run_time=1.0)
        self.play(draw(*bars.shapes), show(bars.bars).during(0.6, 1), run_time=2.4)

        self.say(
            f"Turn up a {tint('column', 'penalty')} on the wiggly shapes, and the fit leans on the smooth ones."
        )
        self.show_formula(f"minimise  {TRAINING} + {tint('column', 'penalty for wiggles')}")
        self.own_up("A ridge penalty that is heavier for wigglier shapes.")
        penalty.set(float(sweep[0]))
        self.play(penalty.to(float(sweep[-1]), geometric), run_time=5.5)

        if self.is_well_below(losses.min(), self.curves.held[-1], 0.95):
            tamed, simple = (
                steady(loss, self.like) for loss in (losses.min(), self.curves.held[best_degree])
            )
            self.say(f"The best penalty cuts the {HELD} loss to {tamed}. Degree {best_degree} had {simple}.")
            self.own_up("Tuned on the held-back rows, so their loss is optimistic.")
        else:
            self.say(f"Here there is little to tame: even the best penalty barely helps the {HELD} loss.")
        self.play(penalty.to(float(sweep[losses.argmin()]), geometric), run_time=2.5)
        self.say("So least squares can fit curves. Judge them on rows they have not seen.")
        self.play(hide(bars).during(0, 0.4), self.plot.box.to(self.layout.body).during(0.2, 1), run_time=2.0)
