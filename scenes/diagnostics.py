"""What residual plots show and R² does not. Render it with `manim render scenes/diagnostics.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.diagnostics.flattening import Flattening, QuartetPlot
from olsanim.scenes.figures.diagnostics.quantiles import QuantilePlot
from olsanim.scenes.figures.diagnostics.residual_plots import (
    FindingsPlot,
    ResidualTile,
    Specimen,
    TailsTile,
    across_axis,
    reach,
)

from ols_core import residuals
from ols_core.quantiles import QQ, Tails
from ols_core.residuals import Pattern
from olsanim.stage.kit import (
    Axis,
    Box,
    Group,
    Lesson,
    Overlay,
    Readout,
    Seed,
    Signal,
    beat,
    count,
    draw,
    fade,
    hide,
    lerp,
    math,
    percent,
    show,
    steady,
    tint,
)  # fmt: skip
from olsanim.stage.panels.data import x_axis, y_axis

SIMULATED_ROWS = 400
LEVEL = 0.95
R_SQUARED, OURS = math("R^2"), tint("data", "Ours")
PATTERNS: dict[Pattern, tuple[str, str]] = {
    "curve": ("a curve", f"A curve suggests that the model lacks a term, such as {math('x^2')}."),
    "fan": ("a fan", "A fan suggests that some rows are noisier than others."),
    "runs": ("long runs", "In row order, long runs suggest that neighbours share their noise."),
}
TAILS: dict[Tails, tuple[str, str]] = {
    "skewed": ("a bow", "skewed noise"),
    "heavy": ("steep ends", "heavy tails"),
}


class Diagnostics(Lesson):
    """Residual plots expose the failures that a good R² hides."""

    title = f"What {R_SQUARED} hides"
    order = 14
    default_data = "fan"

    seed: Annotated[Seed, "shuffles the line-up, so that a class cannot know the answer"] = 4

    def setup(self) -> None:
        # Influential rows are not favoured, or the sample's tails would look too heavy.
        self.rows = self.data.sample(SIMULATED_ROWS, keep_influential=False)
        self.fit, self.found = self.rows.fit, residuals.diagnose(self.rows.fit)
        self.across = across_axis(self.fit, self.x_name)
        self.sampled = "" if self.rows is self.data else f"Refitted to a sample of {SIMULATED_ROWS} rows."
        named = ((self.found.far, "far point"), (self.found.outliers, "outlier"))
        faults = [count(len(rows), name).replace("1 ", "one ") for rows, name in named if len(rows)]
        self.faults = " and ".join(faults + ([PATTERNS[self.found.pattern][0]] if self.found.pattern else []))

    @beat
    def quartet(self) -> None:
        """R² is the share of the squares that a line removes. Anscombe's tables share it but not their residuals."""
        body = self.layout.body.trim(top=16)
        corner, *quarters = body.grid(2, 2, gap=28)
        first, grown = QuartetPlot(self.stage, body, 1).shown(), Signal(0.0)
        first.tilt.set(0.0)
        first.zoom((3, 16), (3.5, 11.5)).finish()
        mean, squares = first.mean(), [*first.squares(grown), *first.total()]
        self.say("How good is a line? Start flat at the mean, and square the gaps.")
        self.note("Tables made by Anscombe (1973).")
        self.play(draw(first.points), draw(first.model, *mean).during(0.4, 1), run_time=1.6)
        self.play(
            draw(first.gaps).during(0, 0.4), (show(squares) & grown.to(1.0)).during(0.4, 1), run_time=2.2
        )
        removed = percent(first.fit().r_squared)
        self.say(f"The {tint('fit', 'best line')} removes {removed} of that area. That share is {R_SQUARED}.")
        self.show_formula(
            math("R^2 = 1 - sum (data(y_i) - fit(hat(y)_i))^2 slash sum (data(y_i) - macron(y))^2")
        )
        self.play(show(first.score).during(0, 0.15), first.tilt.to(1.0), run_time=3.2)

        self.say(f"Three more tables have the same line and the same {R_SQUARED}.")
        others = [QuartetPlot(self.stage, box, number) for number, box in enumerate(quarters, start=2)]
        self.plots = [first, *others]
        self.play(
            hide(mean, squares, first.gaps).during(0, 0.4), first.box.to(corner), first.zoom(), run_time=1.0
        )
        self.play(*(show(plot, plot.points, plot.model) for plot in others), run_time=0.4)
        self.play(*(plot.change.to(1.0) for plot in others), run_time=2.0)
        self.play(show(plot.score for plot in others), run_time=0.4)
        self.say("Yet this line suits only the first.")
        shapes = ("a noisy line", "a curve", "one outlier", "one point sets the slope")
        names = [plot.name(shape) for plot, shape in zip(self.plots, shapes, strict=True)]
        self.play(
            *(show(name).during(index / 4, (index + 1) / 4) for index, name in enumerate(names)), run_time=2.4
        )

        self.say(f"Subtract the line. What is left, the {tint('residual', 'residuals')}, shows most faults.")
        self.show_formula(math("residual(e_i) = data(y_i) - fit(hat(y)_i)"))
        self.play(*(draw(plot.gaps) & hide(plot.score) for plot in self.plots), run_time=0.8)
        self.play(*(plot.flatten(3.8) for plot in self.plots), run_time=3.0)
        self.say("But the ringed point hides: it pulls the line onto itself.")
        self.play(draw(others[-1].ringed()), run_time=1.2)

    @beat
    def three_patterns(self) -> None:
        """Healthy residuals turn into a curve, a fan and runs."""
        main, side = self.layout.body.trim(top=12, bottom=12).split(0.7, 0.3)
        shelf = side.grid(3, 1) if self.layout.is_tall else side.grid(1, 3)
        last = Specimen(self.stage, Box.union([main, side]), "curve", "healthy")
        self.cards = [last]
        self.say("Healthy residuals form a shapeless band around zero.")
        self.note("Simulated. A row’s fitted value is the line’s prediction for it.")
        self.play(
            hide(self.plots).during(0, 0.2), show(last).during(0.2, 0.4), draw(last.points), run_time=2.4
        )
        for (pattern, (name, caption)), place in zip(PATTERNS.items(), shelf, strict=True):
            tile = Specimen(self.stage, main, pattern, name)
            self.say(caption)
            parking = hide(last.across).during(0, 0.2), last.box.to(place).during(0, 0.75)
            self.play(*parking, show(tile, tile.points).during(0.7, 1), run_time=1.0)
            if pattern == "runs":
                self.play(tile.in_order.to(1.0), run_time=0.9)
            self.play(tile.amount.to(1.0), run_time=1.5)
            self.play(draw(tile.outline), run_time=0.8)
            self.wait(0.7)
            self.cards.append(last := tile)

    @beat
    def line_up(self) -> None:
        """The table's residual plot, not yet seen, hides among simulated ones."""
        across, down = (4, 2) if self.layout.is_wide else (2, 4) if self.layout.is_tall else (3, 3)
        hidden, cards = residuals.line_up(self.fit, panels=across * down, seed=self.seed), Group(self.stage)
        cells, along = self.layout.body.trim(top=12, bottom=12).grid(across, down), residuals.across(self.fit)
        self.tiles = tiles = [
            ResidualTile(
                cards, cell, str(index), np.column_stack([along, heights]), reach(hidden.residuals)
            ).shown()
            for index, (cell, heights) in enumerate(zip(cells, hidden.residuals, strict=True), start=1)
        ]
        self.say(
            f"One of these plots is from {tint('data', 'our own table')}. The rest are healthy. Can you find it?"
        )
        self.note(f"The rest are simulated Gaussian noise. {self.sampled}")
        self.play(hide(self.cards).during(0, 0.5), show(cards).during(0.5, 1), run_time=1.0)
        self.play(
            *(draw(tile.points).during(index / 12, index / 12 + 0.3) for index, tile in enumerate(tiles)),
            run_time=3.0,
        )
        self.wait(3.0)
        ours = tiles[hidden.real]
        moral = (
            "The fit is exact, so all are flat." if self.fit.exact else "If it stood out, suspect the model."
        )
        self.say(f"{OURS} is number {hidden.real + 1}. {moral}")
        self.play(
            draw(ours.border), fade(0.4, (tile.points for tile in tiles if tile is not ours)), run_time=1.4
        )
        self.leaving = hide(cards)

    @beat
    def subtract_the_line(self) -> None:
        """Subtracting the fit shears the table's points into residuals, and their faults are named."""
        fit, rows, (left, right) = self.fit, self.rows, self.layout.body.split(1, 1)
        y, by_x = y_axis(rows, *fit.fitted), np.column_stack([rows.x[:, 0], rows.y])
        spots = np.column_stack([residuals.across(fit), rows.y])
        line = (0, 1) if residuals.has_trend(fit) else (fit.fitted[0], 0)
        view = (
            (x_axis(rows), y, by_x, fit.coefficients)
            if rows.x.shape[1] == 1
            else (self.across, y, spots, line)
        )
        data = Flattening(self.stage, left, *view)
        renamed = Axis(lambda: "residual" if plot.flat() > 0.5 else self.y_name, y.low, y.high)
        plot: Flattening = Flattening(self.stage, right, self.across, renamed, spots, line)
        self.say(
            f"Here is that table. Plot each {math('y')} against its fitted value, and subtract the line."
        )
        self.note(self.sampled)
        self.readouts(Readout(R_SQUARED, lambda: self.data.fit.r_squared, like=1.0))
        self.play(self.leaving.during(0, 0.5), show(data, data.points, plot).during(0.5, 1), run_time=0.8)
        self.play(draw(data.model).during(0, 0.6), draw(data.gaps).during(0.5, 1), run_time=1.4)
        moved, flying = Signal(0.0), Overlay(self.stage, self.layout.body).shown()
        start, end = data.to_screen(data.spots()), plot.to_screen(spots)
        flying.dots(lambda: lerp(start, end, moved()), radius=plot.radius).shown()
        self.play(moved.to(1.0).during(0, 0.8), show(plot.model, plot.gaps).during(0.7, 1), run_time=1.6)
        flying.opacity.set(0.0)
        plot.points.shown()
        self.play(plot.flatten(reach(fit.residuals)), run_time=2.6)

        self.own = own = FindingsPlot(self.stage, right, fit, self.across, self.found)
        self.say(self.verdict())
        self.play(hide(data, plot), show(own), run_time=0.4)
        self.play(own.box.to(self.layout.body), run_time=1.0)
        self.play(draw(*own.findings), run_time=1.4)
        self.wait(0.8)

    @beat
    def quantiles(self) -> None:
        """The residuals are sorted into a Q-Q plot, inside a simulated envelope."""
        boxes, own = self.layout.body.split(0.36, 0.64), self.own
        self.target = plot = QuantilePlot(self.stage, boxes, self.fit, own, LEVEL)
        self.say("Is the noise bell-shaped? First sort the residuals.")
        aside = own.box.to(boxes[0]) & own.zoom(y=(plot.y_axis.low, plot.y_axis.high)) & hide(own.findings)
        self.play(aside.during(0, 0.7), show(plot.by_rank).during(0.7, 1), run_time=1.0)
        plot.points.shown()
        self.play(plot.moved.to(1.0).steadily(), run_time=2.4)
        self.say("Give each an equal-area slice of a bell. This is a Q–Q plot.")
        slices, threads = plot.slices(), plot.threads()
        self.play(hide(plot.by_rank).during(0, 0.3), show(plot).during(0.3, 0.6), draw(*slices), run_time=1.2)
        self.play(draw(threads), run_time=0.7)
        self.play(plot.spaced.to(1.0), run_time=2.4)

        self.say("Bell-shaped noise would lie near a line, in this grey band.")
        samples, band = plot.samples().shown(), plot.envelope("where bell-shaped noise falls")
        self.note(f"{percent(LEVEL)} of simulated Gaussian samples stay entirely inside. {self.sampled}")
        self.play(hide(threads, slices), plot.close_in(), run_time=0.8)
        self.play(plot.sample.to(30.0), run_time=1.8)
        self.play(hide(samples), show(band, plot.diagonal), run_time=1.0)

        self.say("Skewed noise would make a bow, and heavy tails two steep ends.")
        side = boxes[0].trim(top=12, bottom=12)
        cells = side.grid(2, 1) if self.layout.is_tall else side.grid(1, 2)
        tiles = [
            TailsTile(self.stage, cell, tails, TAILS[tails][1])
            for tails, cell in zip(TAILS, cells, strict=True)
        ]
        self.play(hide(own).during(0, 0.5), show(tiles).during(0.5, 1), run_time=0.8)
        for tile in tiles:
            self.play(tile.amount.to(1.0), run_time=1.4)
        self.say(self.judge(plot.qq))
        self.play(plot.judged.to(1.0), draw(*plot.strays()), fade(0.4, tiles), run_time=1.6)

        score = f"{R_SQUARED} = {steady(self.data.fit.r_squared, 1)}"
        if self.faults:
            self.say(f"So how good is our line? {score} hid {self.faults}. Always plot the residuals.")
        else:
            self.say(
                f"So look beyond {score}. Residual plots can expose faults, but never prove a model right."
            )
        self.note(self.sampled)
        self.play(hide(tiles, plot, plot.points).during(0, 0.6), show(own).during(0.6, 1), run_time=0.8)
        self.play(own.box.to(self.layout.body), own.zoom(), run_time=1.4)
        self.play(show(own.findings), run_time=1.0)

    def verdict(self) -> str:
        """What the table's residual plot shows."""
        found = self.found
        if len(found.far) == len(found.singled_out) > 0 and not found.pattern:
            return f"The slope is set by {self.faults}, ringed here."
        if found.pattern == "runs" and not len(found.singled_out):
            return "Put in row order, our residuals come in long runs."
        rest = " in the rest" if found.pattern and len(found.singled_out) else ""
        return f"Our residuals show {self.faults or 'no clear curve, fan or outlier'}{rest}."

    def judge(self, qq: QQ) -> str:
        """What the table's Q-Q plot shows. The noise itself is blamed only when nothing else can be."""
        if self.fit.exact:
            return "Our fit is exact, so it has no noise to judge."
        if not qq.outside.any():
            return f"{OURS} stays inside: this check cannot rule out a bell."
        if self.faults:
            return f"{OURS} leaves the band, perhaps because our table has {self.faults}."
        if (values := len(np.unique(self.fit.y))) < self.fit.n / 5:
            return f"{OURS} leaves the band, perhaps because {math('y')} takes only {values} values."
        if qq.outside.sum() == 1:
            return "Only one of our points leaves the band: weak evidence against a bell."
        if tails := qq.tails():
            return f"{OURS} leaves the band with {TAILS[tails][0]}, which suggests {TAILS[tails][1]}."
        return f"{OURS} leaves the band, so the noise may not be bell-shaped."
