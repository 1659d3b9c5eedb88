"""What residual plots show and R² does not. Render it with `manim render scenes/diagnostics.py`."""

from typing import Annotated

import numpy as np

from ols_core import residuals
from ols_core.residuals import Pattern, Tails
from olsanim.stage.kit import (
    Axis, Box, Group, Lesson, Overlay, Readout, Seed, Signal,
    beat, count, draw, fade, hide, lerp, math, percent, show, steady, tint,
)  # fmt: skip
from olsanim.stage.lesson import ROWS_DRAWN
from olsanim.stage.panels.data import x_axis, y_axis
from olsanim.stage.panels.flattening import Flattening, QuartetPlot
from olsanim.stage.panels.quantiles import QuantilePlot
from olsanim.stage.panels.residual_plots import ResidualTile, Specimen, TailsTile, across_axis, reach

SIMULATED_ROWS = 400
LEVEL = 0.95
R_SQUARED, OUR_TABLE, OURS = math("R^2"), tint("data", "our table"), tint("data", "Ours")
PATTERNS: dict[Pattern, tuple[str, str]] = {
    "curve": ("a curve", f"A curve suggests a missing term, such as {math('x^2')}."),
    "fan": ("a fan", "A fan suggests unequal noise: try weighting the rows."),
    "runs": ("runs", "In row order, long runs suggest correlated noise: standard errors can mislead."),
}
TAILS: dict[Tails, tuple[str, str]] = {"skewed": ("bow", "skewed noise"), "heavy": ("S", "heavy tails")}


class Diagnostics(Lesson):
    """Residual plots expose the failures that a good R² hides."""

    title = f"What {R_SQUARED} hides"
    order = 14
    default_data = "fan"

    seed: Annotated[Seed, "shuffles the line-up, so that a class cannot know the answer"] = 4

    def setup(self) -> None:
        # Influential rows are not favoured, or the sample's tails would look too heavy.
        sample = self.data.sample(SIMULATED_ROWS, keep_influential=False)
        self.fit, self.found = sample.fit, residuals.patterns(sample.fit)
        self.across = across_axis(self.fit, self.x_name)
        self.sampled = "" if sample is self.data else f"Refitted to a sample of {SIMULATED_ROWS} rows."
        self.score = Readout(R_SQUARED, lambda: self.data.fit.r_squared, like=1.0)

    @beat
    def quartet(self) -> None:
        """R² is the share of the squares that a line removes, and Anscombe's four tables have the same one."""
        body = self.layout.body.trim(top=16)
        corner, *quarters = body.grid(2, 2, gap=28)
        first, grown = QuartetPlot(self.stage, body, 1).shown(), Signal(0.0)
        first.tilt.set(0.0)
        first.zoom((3, 16), (3.5, 11.5)).finish()
        mean, squares = first.mean(), first.squares(grown)
        self.say("How good is a line? Start flat at the mean, and square the gaps.")
        self.note("Tables made by Anscombe (1973).")
        self.play(draw(first.points), draw(first.model, *mean).during(0.4, 1), run_time=1.6)
        self.play(draw(first.gaps).during(0, 0.4), (show(squares) & grown.to(1.0)).during(0.4, 1), run_time=2.2)
        removed = percent(first.fit().r_squared)
        self.say(f"The {tint('fit', 'best line')} removes {removed} of that area. That share is {R_SQUARED}.")
        self.show_formula(math("R^2 = 1 - sum (data(y_i) - fit(hat(y)_i))^2 slash sum (data(y_i) - macron(y))^2"))
        self.play(show(first.score).during(0, 0.15), first.tilt.to(1.0), run_time=3.2)

        self.say(f"Three more tables have the same line and the same {R_SQUARED}.")
        others = [QuartetPlot(self.stage, box, number) for number, box in enumerate(quarters, start=2)]
        self.plots = [first, *others]
        self.play(hide(mean, squares, first.gaps).during(0, 0.4), first.box.to(corner), first.zoom(), run_time=1.0)
        self.play(*(show(plot, plot.points, plot.model) for plot in others), run_time=0.4)
        self.play(*(plot.change.to(1.0) for plot in others), run_time=2.0)
        self.play(show(plot.score for plot in others), run_time=0.4)
        self.say("Yet this line suits only the first.")
        shapes = ("a noisy line", "a curve", "one outlier", "one point sets the slope")
        names = [plot.name(shape) for plot, shape in zip(self.plots, shapes, strict=True)]
        self.play(*(show(name).during(index / 4, (index + 1) / 4) for index, name in enumerate(names)), run_time=2.4)

    @beat
    def subtract_the_line(self) -> None:
        """Subtracting the fit shears the points into residuals: Anscombe's, and then the table's own."""
        self.say(f"Subtract the line. Faults stand out in what is left: the {tint('residual', 'residuals')}.")
        self.show_formula(math("residual(e_i) = data(y_i) - fit(hat(y)_i)"))
        self.play(*(draw(plot.gaps) & hide(plot.score) for plot in self.plots), run_time=0.8)
        self.play(*(plot.flatten(3.8) for plot in self.plots), run_time=3.0)
        self.wait(1.8)

        fit, rows, (left, right) = self.data.fit, self.data.sample(ROWS_DRAWN), self.layout.body.split(1, 1)
        fitted, by_x = fit.predict(rows.x), np.column_stack([rows.x[:, 0], rows.y])
        y, across = y_axis(rows, *fitted), across_axis(fit, self.x_name)
        spots, line = (
            (np.column_stack([fitted, rows.y]), (0, 1)) if residuals.has_trend(fit) else (by_x, (fitted[0], 0))
        )
        view = (x_axis(rows), y, by_x, fit.coefficients) if rows.x.shape[1] == 1 else (across, y, spots, line)
        data = Flattening(self.stage, self.layout.body, *view)
        renamed = Axis(lambda: "residual" if plot.flat() > 0.5 else self.y_name, y.low, y.high)
        plot: Flattening = Flattening(self.stage, right, across, renamed, spots, line)
        self.say(f"Now {OUR_TABLE}. Plot each {math('y')} against its fitted value, and subtract the fit.")
        self.note("" if rows is self.data else f"{rows.n:,} of {self.data.n:,} rows are drawn.")
        self.readouts(self.score)
        self.play(hide(self.plots).during(0, 0.5), show(data, data.points).during(0.5, 1), run_time=0.8)
        self.play(draw(data.model).during(0, 0.6), draw(data.gaps).during(0.5, 1), run_time=1.4)
        self.play(data.box.to(left), show(plot).during(0.7, 1), run_time=0.9)
        moved, flying = Signal(0.0), Overlay(self.stage, self.layout.body).shown()
        start, end = data.to_screen(data.spots()), plot.to_screen(spots)
        flying.dots(lambda: lerp(start, end, moved()), radius=plot.radius).shown()
        self.play(moved.to(1.0).during(0, 0.8), show(plot.model, plot.gaps).during(0.7, 1), run_time=1.6)
        flying.opacity.set(0.0)
        plot.points.shown()
        self.play(plot.flatten(reach(rows.y - (rows.y.mean() if fit.exact else fitted))), run_time=2.8)
        self.leaving = hide(data, plot)

    @beat
    def line_up(self) -> None:
        """The table's residual plot hides among simulated ones."""
        across, down = (4, 2) if self.layout.is_wide else (2, 4) if self.layout.is_tall else (3, 3)
        hidden, cards = residuals.line_up(self.fit, panels=across * down, seed=self.seed), Group(self.stage)
        cells, along = self.layout.body.trim(top=12, bottom=12).grid(across, down), residuals.across(self.fit)
        self.tiles = tiles = [
            ResidualTile(cards, cell, str(index), np.column_stack([along, heights]), reach(hidden.residuals)).shown()
            for index, (cell, heights) in enumerate(zip(cells, hidden.residuals, strict=True), start=1)
        ]
        self.say("Could chance alone draw that? Hide it among plots of plain noise. Does one stand out?")
        self.note(f"Plain noise: Gaussian, uncorrelated and of constant size. {self.sampled}")
        self.play(self.leaving.during(0, 0.5), show(cards).during(0.5, 1), run_time=1.0)
        self.play(
            *(draw(tile.points).during(index / 12, index / 12 + 0.3) for index, tile in enumerate(tiles)), run_time=3.0
        )

        self.wait(3.0)

        ours, visible = tiles[hidden.real], [pattern for pattern in self.found if pattern != "runs"][:1]
        verdict = f"Plain noise rarely makes such a {visible[0]}." if visible else "It has no clear curve or fan."
        if self.fit.exact:
            verdict = "The fit is exact, so there is nothing to find."
        self.say(f"{OURS} is number {hidden.real + 1}. {verdict}")
        self.play(draw(ours.border), fade(0.4, (tile.points for tile in tiles if tile is not ours)), run_time=1.2)
        self.play(draw(*(ours.trace(self.fit, pattern) for pattern in visible)), run_time=1.4)
        self.leaving = hide(cards)

    @beat
    def three_patterns(self) -> None:
        """Healthy residuals turn into a curve, a fan and runs, and the table is matched with them."""
        main, side = self.layout.body.trim(top=12, bottom=12).split(0.7, 0.3)
        shelf = side.grid(3, 1) if self.layout.is_tall else side.grid(1, 3)
        tiles = {pattern: Specimen(self.stage, main, pattern, name) for pattern, (name, _) in PATTERNS.items()}
        clearest = self.found[0] if self.found else None
        along = np.arange(self.fit.n) if clearest == "runs" else residuals.across(self.fit)
        spots = np.column_stack([along, self.fit.residuals])
        self.own = own = ResidualTile(self.stage, main, "our table", spots, reach(self.fit.residuals), "data")
        own.name_across("row order" if clearest == "runs" else self.across.label).shown()
        queue = [*tiles.values(), own]

        self.say("Healthy residuals are a shapeless band. Three shapes are warnings.")
        queue[0].box.set(Box.union([main, side]))
        self.note("Simulated.")
        self.readouts()
        self.play(self.leaving.during(0, 0.2), show(queue[0]).during(0.2, 0.4), draw(queue[0].points), run_time=2.2)
        for (pattern, tile), place, following in zip(tiles.items(), shelf, queue[1:], strict=True):
            self.say(PATTERNS[pattern][1])
            if pattern == "runs":
                self.play(tile.in_order.to(1.0), run_time=1.0)
            self.play(tile.amount.to(1.0), run_time=1.8)
            self.play(draw(tile.outline), run_time=0.9)
            self.wait(0.8)
            self.play(hide(tile.across).during(0, 0.3), tile.box.to(place), run_time=0.9)
            if following is not own:
                self.play(show(following, following.points), run_time=0.4)

        self.readouts(self.score)
        if clearest:
            self.say(f"And {OUR_TABLE}? It shows {PATTERNS[clearest][0]}.")
            self.note(f"Under 1% of plain-noise simulations show as much. {self.sampled}")
        else:
            self.say(f"And {OUR_TABLE}? It shows no clear sign of these.")
            self.note(f"The three small plots are simulated. {self.sampled}")
        self.play(show(own).during(0, 0.3), draw(own.points), run_time=1.4)
        if clearest:
            self.play(draw(own.trace(self.fit, clearest), tiles[clearest].border), run_time=2.0)
        self.leaving = hide(queue)

    @beat
    def quantiles(self) -> None:
        """The residuals are sorted into a Q-Q plot, inside a simulated envelope."""
        boxes = self.layout.body.split(0.36, 0.64)
        self.target = plot = QuantilePlot(self.stage, boxes, self.fit, self.across, LEVEL)
        self.say("Is the noise bell-shaped? First sort the residuals.")
        self.note(self.sampled)
        self.show_formula(math("residual(e_((1))) ≤ residual(e_((2))) ≤ … ≤ residual(e_((n)))"))
        self.play(self.leaving.during(0, 0.5), show(plot.source, plot.by_rank).during(0.5, 1), run_time=0.8)
        plot.points.shown()
        self.play(plot.moved.to(1.0).steadily(), run_time=2.8)
        self.say("Stand each over its own equal slice of a bell. This is a Q–Q plot.")
        slices, threads = plot.slices(), plot.threads()
        self.play(hide(plot.by_rank).during(0, 0.3), show(plot).during(0.3, 0.6), draw(*slices), run_time=1.2)
        self.play(draw(threads), run_time=0.8)
        self.play(plot.spaced.to(1.0), run_time=2.8)

        self.say("Gaussian noise would lie near a line, in this band.")
        samples, band = plot.samples().shown(), plot.envelope("Gaussian noise")
        self.note(f"The band wholly holds {percent(LEVEL)} of simulated Gaussian samples. {self.sampled}")
        self.play(hide(threads, slices), plot.close_in(), run_time=0.8)
        self.play(plot.sample.to(30.0), run_time=2.0)
        self.play(hide(samples), show(band, plot.diagonal), run_time=1.0)

        self.say("Skewed noise bends it into a bow, and heavy tails into an S.")
        side = boxes[0].trim(top=12, bottom=12)
        cells = side.grid(2, 1) if self.layout.is_tall else side.grid(1, 2)
        tiles = {
            tails: TailsTile(self.stage, cell, tails, name)
            for (tails, (_, name)), cell in zip(TAILS.items(), cells, strict=True)
        }
        self.play(hide(plot.source).during(0, 0.5), show(tiles.values()).during(0.5, 1), run_time=0.8)
        for tile in tiles.values():
            self.play(tile.amount.to(1.0), run_time=1.5)

        tails = plot.qq.tails()
        self.say(self.judge(int(plot.qq.outside.sum()), tails))
        self.play(plot.judged.to(1.0), draw(*plot.strays(), *([tiles[tails].border] if tails else [])), run_time=2.0)
        score = steady(self.data.fit.r_squared, 1)
        self.say(f"{R_SQUARED} = {score} checks none of this. Plots can expose a failure, but never prove a model.")

    def judge(self, outside: int, tails: Tails | None) -> str:
        """What the table's Q-Q plot shows."""
        place = f"has {count(outside, 'point')} outside" if outside else "stays inside"
        if not tails:
            return f"{OURS} {place} the band, with no clear bow or S."
        shape, cause = TAILS[tails]
        also = ", which a fan can cause" if tails == "heavy" and "fan" in self.found else ""
        return f"{OURS} {place}, {'and' if outside else 'but'} its {shape} hints at {cause}{also}."
