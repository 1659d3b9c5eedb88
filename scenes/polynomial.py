"""Polynomial fits and overfitting. Render it with `manim render scenes/polynomial.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import polynomials
from ols_core.arrays import Floats, Indices
from ols_core.polynomials import Polynomial
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT, LINE, Axis, Box, Derived, Lesson, Mark, Plot, Readout, Seed, Signal, Switch, Tween,
    beat, draw, hide, math, number, show, span, tint,
)  # fmt: skip
from olsanim.stage.panels.curves import ColumnShapes, ErrorPlot
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.panels.progress import so_far

MOST_ROWS = 1000
DRAWS = 24
HELD = tint("rival", "held-back")


class PolynomialFit(Lesson):
    """A curve is still linear least squares, and too many columns fit the noise."""

    title = "Still linear, and overfitting"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin column(x)")
    order = 15
    default_data = "curved"

    max_degree: Annotated[int, Meta(ge=2, le=20), "the highest degree to try"] = 12
    seed: Annotated[Seed, "chooses the held-back rows and the simulated noise"] = 6

    def setup(self) -> None:
        self.is_simulated = not self.take_rows(self.data.first_predictor().sample(MOST_ROWS))
        if self.is_simulated:
            self.take_rows(Dataset.builtin(self.default_data))

        self.degree = Signal(1.0)
        self.heights: Switch[Floats] = Switch(lambda: self.curves.between(self.degree(), self.everywhere))
        self.main, self.side = self.layout.body.split(0.6, 0.4)
        self.plot = Plot(self.stage, self.layout.body, x_axis(self.rows, pad=0.03), y_axis(self.rows, pad=0.16))
        self.points, self.gaps = self.rows_and_residuals(self.split.train, held=False)
        # Between two degrees there is no fit, so the curve fades there.
        self.curve = self.plot.path(
            lambda: self.at(slice(self.rows.n, None)),
            width=5,
            opacity=lambda: 1 - 0.5 * np.sin(np.pi * self.degree()) ** 2,
            z=DOT + 1,
        )

        self.errors: Switch[Floats] = Switch(
            lambda: np.array([self.curves.training, self.curves.held])[:, round(self.degree())]
        )
        like = float(self.curves.training[1:].max()) or self.variance
        self.counter = Readout("degree", lambda: str(round(self.degree())), "column")
        self.training = Readout("training error", lambda: self.errors()[0], "fit", like)
        self.held = Readout("held-back error", lambda: self.errors()[1], "rival", like)

    def take_rows(self, rows: Dataset) -> bool:
        """Fit every degree to these rows, and say whether they can bear a curve."""
        self.rows, self.x, self.variance = rows, rows.x[:, 0], float(rows.y.var())
        if len(np.unique(self.x)) < 3:
            return False
        self.split = polynomials.split(self.x, seed=self.seed)
        self.curves = polynomials.error_curves(self.x, rows.y, self.split, max_degree=self.max_degree)
        self.top = len(self.curves.fits) - 1
        self.everywhere = np.append(self.x, np.linspace(*span(self.x, 0), 400))
        return self.top >= 2

    def own_up(self, words: str) -> None:
        """The footnote, with whatever was done to the table."""
        if self.is_simulated:
            self.note("Simulated rows: this table has too few distinct x values for a curve.")
            return
        alone = f" Only {self.x_name} is used." if len(self.data.x_names) > 1 else ""
        self.note(words + alone + (f" A sample of {MOST_ROWS:,} rows." if self.data.n > MOST_ROWS else ""))

    def at(self, which: slice | Indices) -> Floats:
        return np.column_stack([self.everywhere[which], self.heights()[which]])

    def rows_and_residuals(self, rows: Indices, *, held: bool) -> tuple[Mark, Mark]:
        points, some = np.column_stack([self.x, self.rows.y]), rows[:: max(1, len(rows) // 100)]
        z = DOT if self.rows.n < 150 else LINE - 1
        dots = self.plot.dots(
            points[rows],
            "rival" if held else "data",
            radius=dot_radius(self.rows.n),
            ring=held,
            opacity=1 if z == DOT else 0.55,
            z=z,
        )
        return dots, self.plot.segments(points[some], lambda: self.at(some), "rival" if held else "residual")

    def step_to(self, degree: int) -> Tween:
        way = 1 if degree >= self.degree() else -1
        return self.degree.through(*map(float, range(round(self.degree()) + way, degree + way, way) or [degree]))

    @beat
    def add_a_column(self) -> None:
        """A squared column bends the line, and the model stays linear in its coefficients."""
        line, parabola = self.curves.training[1:3]
        misses = parabola < 0.75 * line and line > 1e-9 * self.variance
        self.say(
            "A line misses this curve. Must we give up least squares?"
            if misses
            else "Here is the best line. Could a curve do better?"
        )
        self.own_up(f"{len(self.split.held)} of {self.rows.n:,} rows are held back.")
        self.readouts(self.counter, self.training)
        self.plot.shown()
        self.play(
            draw(self.points).during(0, 0.5),
            draw(self.curve).during(0.4, 0.8),
            draw(self.gaps).during(0.7, 1),
            run_time=3.0,
        )

        self.say(
            f"Add the square of {math('x')} as a {tint('column', 'column')}. The model is still linear in {math('β')}."
        )
        self.own_up(f"The columns are drawn with {math('x')} centred.")
        self.columns = ColumnShapes(self.stage, self.side, self.degree, self.top)
        self.play(self.plot.box.to(self.main).during(0, 0.7), show(self.columns).during(0.7, 1), run_time=1.6)
        self.show_formula(math("fit(hat(y)) = fit(β_0) + fit(β_1) thin column(x) + fit(β_2) thin column(x^2)"))
        self.play(self.degree.to(2.0), run_time=2.8)

    @beat
    def raise_the_degree(self) -> None:
        """Each further column lowers the training error, or leaves it."""
        curves, degrees = self.curves, np.arange(self.top + 1.0)
        self.say(
            f"Add more columns. The {tint('fit', 'training error')} never rises, since a new one can be left unused."
        )
        self.own_up(f"Legendre’s {math('P_k')} make the same curves as powers.")
        self.show_formula(
            math("fit(hat(y)) = fit(β_0) + fit(β_1) thin column(P_1 (x)) + … + fit(β_d) thin column(P_d (x))")
        )
        upper, lower = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(0.42, 0.58)
        x = Axis("degree", -0.5, self.top + 0.5, "whole")
        self.by_degree = ErrorPlot(self.stage, lower, x, np.append(curves.training, curves.held), self.variance)
        self.reached, points = Signal(2.0), np.column_stack([degrees, curves.training])
        marks = self.by_degree.curve(
            lambda: so_far(points, max(self.reached(), self.degree())),
            lambda: so_far(points, self.degree())[-1],
            "training",
            "fit",
        )
        self.play(
            self.columns.box.to(upper).during(0, 0.7),
            self.columns.orthogonal.to(1.0),
            show(self.by_degree, marks).during(0.7, 1),
            run_time=1.6,
        )
        self.play(self.step_to(self.top), run_time=max(1.0, 0.75 * (self.top - 2)))
        self.reached.set(self.top)

    @beat
    def held_back(self) -> None:
        """Rows that the fit never saw choose the degree."""
        curves, best = self.curves, self.curves.best_degree
        self.say(f"Now for the {HELD} rows, which the fit has never seen.")
        self.own_up("")
        self.readouts(self.counter, self.training, self.held)
        dots, gaps = self.rows_and_residuals(self.split.held, held=True)
        self.play(
            hide(self.gaps, self.columns).during(0, 0.3),
            self.by_degree.box.to(self.side).during(0.3, 1),
            draw(dots),
            run_time=1.8,
        )
        points = np.column_stack([np.arange(self.top + 1.0), curves.held])
        curve, *cursor = self.by_degree.curve(points, lambda: so_far(points, self.degree())[-1], "held back", "rival")
        self.play(draw(gaps).during(0, 0.4), draw(curve), show(cursor).during(0.8, 1), run_time=2.2)

        if curves.held[-1] > 1.25 * curves.held[best] + 1e-9 * self.variance:
            self.say(f"Degree {self.top} has learnt the noise, and misses them: it overfits.")
        else:
            self.say(f"On these rows, degree {self.top} hardly overfits.")
        if best == curves.held.argmin():
            self.say(f"The {HELD} error is least at degree {best}.")
        else:
            self.say(f"On the {HELD} rows, degree {best} does about as well as any.")
        self.play(self.step_to(best), run_time=max(0.6, 0.3 * (self.top - best)))

    @beat
    def resample(self) -> None:
        """Refits to fresh noise: low degrees miss alike, and high ones scatter, above all outside the data."""
        best, x = self.curves.best_degree, self.x[self.split.train]
        truth, low = self.curves.fits[best], min(1, max(0, best - 1))
        sigma = max(np.sqrt(self.curves.held[best]), 0.05 * np.sqrt(self.variance))
        grid, shown = np.linspace(*span(x, 0.15), 361), Signal(0.0)
        self.say(f"Call degree {best} the {tint('optimum', 'truth')}. Add fresh noise, refit, and repeat.")
        self.own_up(f"{DRAWS} simulated tables.")
        self.readouts()
        self.pair, bundles = list[Plot](), []
        for degree, box in zip((low, self.top), self.layout.body.split(1, 1), strict=True):
            bundles.append(
                Polynomial.of(x, truth.curve(x), degree=degree).resampled(
                    grid, sigma=sigma, draws=DRAWS, seed=self.seed
                )
            )
            self.pair.append(self.bundle(box, degree, grid, bundles[-1], truth.curve(grid), shown))
        self.play(hide(self.plot, self.by_degree).during(0, 0.5), show(self.pair).during(0.5, 1), run_time=1.0)
        self.play(shown.to(DRAWS / 3).steadily(), run_time=3.0)
        steady = f"Degree {low} is steady{', but too stiff to be right' if low < best else ''}."
        self.say(f"{steady} Degree {self.top} can follow the truth, but it scatters more.")
        self.play(shown.to(float(DRAWS)).steadily(), run_time=3.2)

        spread = bundles[1].std(axis=0)
        ratio = spread[-1] / np.median(spread[(grid >= x.min()) & (grid <= x.max())])
        self.say(f"Step outside the data: at the right edge its scatter is {number(ratio, 2)} times that inside.")
        self.play(*(plot.zoom((grid[0], grid[-1]), span(self.rows.y, 0.8)) for plot in self.pair), run_time=3.0)

    def bundle(self, box: Box, degree: int, grid: Floats, heights: Floats, truth: Floats, shown: Signal[float]) -> Plot:
        """A plot of refitted curves, arriving one by one."""
        y = self.plot.y_axis
        plot = Plot(self.stage, box, self.plot.x_axis, Axis(tint("ink", f"degree {degree}"), y.low, y.high))
        lines = np.stack(np.broadcast_arrays(grid, heights), axis=-1)[:, :: 1 if degree > 1 else len(grid) - 1]
        (left, right), (bottom, top) = span(self.x, 0), span(self.rows.y, 2)
        plot.area([(left, bottom), (right, bottom), (right, top), (left, top)], "data", opacity=0.07).shown()
        whole = Derived(lambda: int(np.ceil(shown())))
        plot.path(lambda: lines[: whole()], width=1.8, opacity=0.45).shown()
        plot.path(
            lambda: lines[max(0, whole() - 1) : whole()], width=4, opacity=lambda: min(1, DRAWS - shown())
        ).shown()
        plot.path(np.column_stack([grid, truth]), "optimum", width=5, dash="dashed", z=DOT).shown()
        plot.label("truth", (grid[len(grid) // 2], truth[len(grid) // 2]), "optimum", toward=(0.6, 1), gap=44).shown()
        return plot

    @beat
    def penalty(self) -> None:
        """The highest degree is kept, and tamed by a ridge penalty."""
        fit, held = self.curves.fits[-1], (self.x[self.split.held], self.rows.y[self.split.held])
        sweep = len(self.split.train) * np.logspace(-10, -1.5, 171)
        errors = np.array([fit.training_error(penalty=sweep), fit.error_on(*held, penalty=sweep)])
        best, strength = int(errors[1].argmin()), Signal(np.log10(sweep[0]))
        penalty = Derived(lambda: 10 ** strength())
        self.say(f"Or keep degree {self.top}, and add a {tint('column', 'penalty')} that is hardest on the wiggles.")
        self.own_up("")
        self.show_formula(math("sum residual(e_i^2) + column(λ) thin sum k^4 thin fit(β_k^2)"))
        self.degree.set(float(self.top))
        self.heights.set(lambda: fit.curve(self.everywhere, penalty=penalty()))
        self.errors.set(
            lambda: np.array([fit.training_error(penalty=penalty()), fit.error_on(*held, penalty=penalty())])
        )
        self.readouts(Readout(math("λ"), lambda: number(penalty(), 2), "column", "8.8×10⁻⁸"), self.training, self.held)
        plot = ErrorPlot(
            self.stage, self.side, Axis.around(f"penalty {math('λ')}", sweep, "log"), errors, self.variance
        )
        marks = [
            *plot.curve(
                np.column_stack([sweep, errors[0]]), lambda: (penalty(), self.errors()[0]), "training", "fit", 0
            ),
            *plot.curve(
                np.column_stack([sweep, errors[1]]), lambda: (penalty(), self.errors()[1]), "held back", "rival", 0
            ),
        ]
        self.play(hide(self.pair).during(0, 0.5), show(self.plot, plot, marks).during(0.5, 1), run_time=1.0)
        self.play(strength.to(np.log10(sweep[-1])), run_time=4.5)

        before, after = self.curves.held[-1], errors[1, best]
        if after < 0.95 * before - 1e-9 * self.variance:
            self.say(f"At the best {math('λ')}, the {HELD} error is down from {number(before)} to {number(after)}.")
        else:
            self.say(f"Here there is little to tame: no penalty cuts the {HELD} error by much.")
        self.play(strength.to(np.log10(sweep[best])), run_time=2.5)
