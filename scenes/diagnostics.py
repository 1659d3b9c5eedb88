"""What residual plots show and R² does not. Render it with `manim render scenes/diagnostics.py`."""

from typing import Annotated

import numpy as np

import ols_core
from ols_core import residuals
from ols_core.arrays import Floats
from ols_core.residuals import Pattern
from olsanim.data import Dataset
from olsanim.stage.kit import (
    Axis, Box, Derived, Lesson, Mix, Overlay, Plot, Readout, Seed, Signal,
    beat, count, draw, fade, hide, lerp, math, number, show, steady, tint,
)  # fmt: skip
from olsanim.stage.panels.data import DataPlot, dot_radius
from olsanim.stage.panels.residual_plots import LineUp, QuantilePlot, ResidualPlot, across_axis, symmetric

SIMULATED_ROWS = 400
R_SQUARED = math("R^2")
NAMES: dict[Pattern, str] = {"curve": "a curve", "fan": "a fan", "runs": "runs"}
MEANINGS: dict[Pattern, str] = {
    "curve": "A curve means that the model lacks a term.",
    "fan": "A fan means unequal noise, so the standard errors mislead.",
    "runs": "Runs in row order mean that neighbours share their noise.",
}


class Diagnostics(Lesson):
    """Residual plots expose the failures that a good R² hides."""

    title = "What R² hides"
    formula = math("R^2 = 1 - sum residual(e_i^2) slash sum (data(y_i) - macron(y))^2")
    order = 14
    default_data = "fan"

    seed: Annotated[Seed, "shuffles the line-up, so that a class cannot know the answer"] = 4

    def setup(self) -> None:
        # Influential rows are not favoured, or the sample's tails would look too heavy.
        self.sample = self.data.sample(SIMULATED_ROWS, keep_influential=False)
        self.fit = self.sample.fit
        self.found = residuals.patterns(self.fit)
        self.sampled = "" if self.sample is self.data else f"Refitted to a sample of {SIMULATED_ROWS} rows."
        self.quarters = self.layout.body.grid(2, 2, gap=28)

    @beat
    def quartet(self) -> None:
        """Anscombe's four tables share one line and one R²."""
        tables = [Dataset.builtin(f"anscombe{index}") for index in (1, 2, 3, 4)]
        changes = [Signal(0.0) for _ in tables]
        boxes = [self.layout.body, *self.quarters[1:]]
        self.plots = [self.becoming(tables[0], *each) for each in zip(tables, changes, boxes, strict=True)]
        first = self.plots[0].shown()
        self.say(f"This line has {R_SQUARED} = {number(tables[0].fit.r_squared, 2)}. Does that make it a good model?")
        self.note("Four tables made by Anscombe (1973).")
        first.zoom((3, 15), (3, 12)).finish()
        self.play(draw(*list(first.marks())[1:]), run_time=2.2)
        self.say(f"Move the points, and refit. Three more tables give the same line and the same {R_SQUARED}.")
        self.play(first.box.to(self.quarters[0]), first.zoom(), run_time=1.2)
        for plot, change in zip(self.plots[1:], changes[1:], strict=True):
            self.play(show(plot, plot.marks()).during(0, 0.25), change.to(1.0).during(0.25, 1), run_time=2.0)

        self.say("Yet a line suits only the first. One number cannot tell them apart.")
        shapes = ("a noisy line", "a curve", "one outlier", "one row sets the slope")
        names = [plot.label(shape, (2, 14), toward=(1, 1)) for plot, shape in zip(self.plots, shapes, strict=True)]
        self.play(*(show(name).during(index / 4, (index + 1) / 4) for index, name in enumerate(names)), run_time=2.8)

    def becoming(self, start: Dataset, end: Dataset, change: Signal[float], box: Box) -> Plot:
        """A plot of one table turning into another, refitted as it goes."""
        rows = Derived(lambda: lerp(np.column_stack([start.x, start.y]), np.column_stack([end.x, end.y]), change()))
        fit = Derived(lambda: ols_core.fit(*rows().T))
        plot = Plot(self.stage, box, Axis("", 2, 20), Axis("", 2, 14))
        plot.dots(rows, radius=9)
        plot.line(lambda: fit().coefficients)
        plot.label(lambda: f"{R_SQUARED} = {steady(fit().r_squared, 1)}", (20, 2), toward=(-1, -1), size=36)
        return plot

    @beat
    def subtract_the_line(self) -> None:
        """Subtracting the fit shears the rows into residuals against fitted values."""
        self.say("So look at what a fit leaves over. First plot each row against its fitted value.")
        self.play(hide(self.plots), run_time=0.6)
        fit, rows = self.data.fit, self.drawn
        left, right = self.layout.body.split(1, 1)
        self.note("")
        self.readouts(Readout(R_SQUARED, lambda: fit.r_squared, like=1.0))
        data = DataPlot(self.stage, left, rows, fit.coefficients)
        self.play(
            show(data).during(0, 0.3),
            draw(data.model).during(0.2, 0.7),
            draw(data.residuals).during(0.6, 1),
            run_time=2.4,
        )

        fitted, sheared, moved = fit.predict(rows.x), Signal(0.0), Signal(0.0)
        along = fitted if residuals.has_trend(fit) else rows.x[:, 0]
        y = Axis.around(lambda: "residual" if sheared() > 0.5 else self.y_name, rows.y, pad=0.1)
        plot = Plot(self.stage, right, across_axis(fit, self.x_name), y)
        points = Derived(lambda: np.column_stack([along, rows.y - sheared() * fitted]))
        feet = Derived(lambda: np.column_stack([along, (1 - sheared()) * fitted]))
        start = data.to_screen(np.column_stack([rows.x[:, 0] if data.has_line else fitted, rows.y]))
        flying = Overlay(self.stage, self.layout.body).shown()
        flying.dots(
            lambda: lerp(start, plot.to_screen(points()), moved()),
            lambda: Mix("data", "residual", sheared()),
            radius=dot_radius(rows.n),
        ).shown()
        self.play(show(plot).during(0, 0.5), moved.to(1.0), run_time=1.8)

        self.say(
            f"Subtract the {tint('fit', 'fit')} from every row. What remains are the {tint('residual', 'residuals')}."
        )
        self.show_formula(math("residual(e_i) = data(y_i) - fit(hat(y)_i)"))
        ends, some = [along.argmin(), along.argmax()], slice(None, None, max(1, rows.n // 120))
        gaps = plot.segments(lambda: points()[some], lambda: feet()[some], width=1.6, opacity=0.7)
        self.play(show(plot.path(lambda: feet()[ends], width=5), gaps), run_time=0.7)
        own = symmetric("", rows.y - fitted if not fit.exact else rows.y - rows.y.mean())
        self.play(sheared.to(1.0), plot.zoom(y=(own.low, own.high), evenly=True), run_time=3.2)
        self.leaving = hide(data, plot, flying)

    @beat
    def line_up(self) -> None:
        """The real residual plot hides among simulated ones."""
        across, down = (4, 2) if self.layout.is_wide else (2, 4) if self.layout.is_tall else (3, 3)
        hidden = residuals.line_up(self.fit, panels=across * down, seed=self.seed)
        self.tiles = tiles = LineUp(
            self.stage,
            self.layout.body.trim(top=12, bottom=12).grid(across, down),
            residuals.across(self.fit),
            hidden.residuals,
        )
        self.say("One of these is real, and the rest are pure noise. Can you find it?")
        self.note(f"The decoys have Gaussian noise of the same size. {self.sampled}")
        self.play(self.leaving.during(0, 0.5), show(tiles).during(0.5, 1), run_time=1.0)
        self.play(
            *(draw(dots).during(index / 12, index / 12 + 0.3) for index, dots in enumerate(tiles.points)), run_time=3.0
        )
        self.wait(2.0)

        visible = [NAMES[pattern] for pattern in self.found if pattern != "runs"]
        if self.fit.exact:
            verdict = "The fit is exact, so there is nothing to find."
        else:
            verdict = (
                f"It has {visible[0]}, which pure noise rarely makes."
                if visible
                else "Noise could have made it: no clear curve or fan."
            )
        self.say(f"It is {tint('data', f'number {hidden.real + 1}')}. {verdict}")
        decoys = [dots for index, dots in enumerate(tiles.points) if index != hidden.real]
        self.play(draw(tiles.borders[hidden.real]), fade(0.4, decoys), run_time=1.6)
        self.leaving = hide(tiles)

    @beat
    def three_patterns(self) -> None:
        """Clean residuals turn into a curve, a fan and runs, and the table is checked for each."""
        amounts = {pattern: Signal(0.0) for pattern in NAMES}
        plots = [self.specimen(*each, box) for each, box in zip(amounts.items(), self.quarters, strict=False)]
        in_order = self.found[:1] == ("runs",)
        x = Axis("row", 0, self.fit.n + 1, "whole") if in_order else across_axis(self.fit, self.x_name)
        y = symmetric(tint("data", "this table’s residuals"), self.fit.residuals)
        own = ResidualPlot(self.stage, self.quarters[3], self.fit, x, y, in_order=in_order)
        self.say("Healthy residuals are a shapeless band. Three patterns are warnings.")
        self.note(f"The first three are simulated. {self.sampled}")
        self.play(
            self.leaving.during(0, 0.2),
            show(plots, own).during(0.2, 0.4),
            draw(*(plot.points for plot in plots)),
            run_time=2.6,
        )
        for plot, (pattern, amount) in zip(plots, amounts.items(), strict=True):
            self.say(MEANINGS[pattern])
            self.play(amount.to(1.0), show([plot.chain] * (pattern == "runs")), run_time=3.0)
        signs = " and ".join(NAMES[pattern] for pattern in self.found[:2]) or "no clear sign of these"
        self.say(f"Set against a thousand simulations, {tint('data', 'this table')} shows {signs}.")
        others = [plot.points for plot, pattern in zip(plots, NAMES, strict=True) if pattern not in self.found[:2]]
        self.play(fade(0.35, others), show([own.chain] * in_order), run_time=1.2)
        self.leaving = hide(plots, own)

    def specimen(self, pattern: Pattern, amount: Signal[float], box: Box) -> ResidualPlot:
        fit, in_order = Derived(lambda: residuals.specimen(pattern, amount())), pattern == "runs"
        x = Axis("row", 0, fit().n + 1, "whole") if in_order else Axis.around("fitted value", fit().fitted)
        y = Axis(lambda: tint("ink", NAMES[pattern]) if amount() > 0.3 else "healthy", -3.3, 3.3)
        return ResidualPlot(self.stage, box, fit, x, y, in_order=in_order)

    @beat
    def quantiles(self) -> None:
        """The residuals are sorted into a Q-Q plot, inside a simulated envelope."""
        qq, (left, right) = residuals.qq(self.fit), self.layout.body.split(0.42, 0.58)
        y = symmetric("residual / its standard deviation", np.concatenate([qq.observed, qq.low, qq.high, [2.0]]))
        source = ResidualPlot(
            self.stage, left, self.fit, across_axis(self.fit, self.x_name), y, unit=self.fit.residual_sd or 1.0
        )
        target = QuantilePlot(self.stage, right, qq, "Gaussian quantile", Axis("", y.low, y.high))
        self.say("Is the noise bell-shaped? First sort the residuals, from lowest to highest.")
        self.note(self.sampled)
        self.show_formula(math("residual(e_((1))) ≤ residual(e_((2))) ≤ … ≤ residual(e_((n)))"))
        self.play(self.leaving.during(0, 0.5), show(source).during(0.5, 1), run_time=1.0)

        moved, spaced = Signal(0.0), Signal(0.0)
        even = np.linspace(qq.theoretical[0], qq.theoretical[-1], self.fit.n)

        def positions() -> Floats:
            shares = np.clip(2 * moved() - np.linspace(0, 1, self.fit.n), 0, 1)[:, None]
            start = source.to_screen(source.positions()[qq.order])
            end = target.to_screen(np.column_stack([lerp(even, qq.theoretical, spaced()), qq.observed]))
            return np.asarray(start + (end - start) * shares**2 * (3 - 2 * shares))

        flying, radius = Overlay(self.stage, self.layout.body).shown(), 0.85 * dot_radius(self.fit.n)
        self.sorted = flying.dots(positions, "residual", radius=radius).shown()
        self.play(moved.to(1.0).steadily(), run_time=3.4)
        self.say(f"Space them by equal slices of a {tint('optimum', 'bell')}. Gaussian noise would lie near a line.")
        self.play(show(target).during(0, 0.3), draw(*target.bell), spaced.to(1.0).during(0.3, 1), run_time=3.0)
        self.play(draw(target.diagonal), show(target.envelope).during(0.4, 1), run_time=1.6)

        if outside := int(qq.outside.sum()):
            self.say(
                f"95% of Gaussian samples stay wholly inside the band. This one has {count(outside, 'point')} outside."
            )
            self.play(draw(flying.dots(positions()[qq.outside], "ink", radius=radius + 1)), run_time=1.5)
            self.say("A plot can expose a failure like this. It can never prove an assumption.")
        else:
            self.say("All stay inside the band. That is no proof: a plot can only expose a failure.")
        self.target = target
