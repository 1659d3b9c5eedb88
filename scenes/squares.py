"""What is least, and why squares. Render it with `manim render scenes/squares.py`."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.squares.doubling import Doubling
from olsanim.scenes.figures.squares.line_plot import LinePlot
from olsanim.scenes.figures.squares.parabola import SLIDE, TILT, Parabola
from olsanim.scenes.figures.squares.piles import Piles
from olsanim.scenes.figures.squares.total_square import TotalSquare

from ols_core.arrays import Floats
from ols_core.lessons.squares import piled, typical_rows
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    FRONT,
    Box,
    Duration,
    Gap,
    Lesson,
    Mark,
    Radius,
    Readout,
    Signal,
    beat,
    draw,
    hide,
    math,
    number,
    percent,
    short_name,
    show,
    signed,
    span,
    steady,
    tint,
)
from olsanim.stage.lesson import ROWS_DRAWN
from olsanim.stage.panels.lines import Named

# A line is an offset from the best one: (slide, tilt), in standard deviations of y.
BEST = np.zeros(2)
LINE_A = np.array([0.33, -0.45])
LINE_B = np.array([-0.36, 0.54])
A_THROUGH_THE_MEAN = SLIDE.applied(LINE_A, 0)
STEEP = np.array([0, 0.6])
OTHER_TILTS = np.array([(0, -0.6), (0, -0.22)])
SILLY_TILT = 1.65
NUDGES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])

ROWS_SHOWN_WHOLE = 60
SAMPLE_SIZE = 40

A = tint("fit", "A")
B = tint("rival", "B")
MODEL = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
TOTAL_AREA = math('"total area" = ∑ residual(e^2)')
R_SQUARED = math("R^2")


class Split(NamedTuple):
    """Boxes for the plot and for what stands beside it."""

    plot: Box
    side: Box


class Squares(Lesson):
    """Turn a line's misses into squares, and make their total area least."""

    title = "Least squares"
    formula = f"{MODEL}, with intercept {math('fit(β_0)')} and slope {math('fit(β_1)')}"
    order = 1

    rows: Annotated[
        Annotated[int, Meta(ge=4, le=150)] | None,
        "how many rows get a square; by default all of 60, or else 40",
    ] = None
    nudge: Annotated[float, Meta(gt=0, le=0.45), "the size of a nudge, in standard deviations of y"] = 0.3

    def setup(self) -> None:
        self.whole = self.data.first_predictor()
        self.table = self.choose_rows()
        self.standing_note(self.first_predictor_note(), self.rows_used_note(self.table.n))
        self.divide_the_frame()
        self.make_plot()
        self.make_piles()
        self.make_squares()
        if self.plot.has_ties:
            self.note("Larger dots are repeated rows.")

    def choose_rows(self) -> Dataset:
        """The rows that get a square."""
        whole = self.whole
        most = self.rows or (ROWS_SHOWN_WHOLE if whole.n <= ROWS_SHOWN_WHOLE else SAMPLE_SIZE)
        if whole.n <= most:
            return whole
        return whole.take(typical_rows(whole.x[:, 0], whole.y, most))

    def divide_the_frame(self) -> None:
        """The plot has one height, and so one scale, whether the side is narrow or wide."""
        body = self.layout.body
        if self.layout.is_wide:
            self.narrow = Split(*body.columns(0.64, 0.36))
            self.wide = Split(*body.columns(0.58, 0.42))
        elif self.layout.is_tall:
            self.narrow = self.wide = Split(*body.rows(0.52, 0.48))
        else:
            self.narrow = self.wide = Split(*body.columns(0.52, 0.48, gap=Gap.WIDER))

    def make_plot(self) -> None:
        _, slope = self.table.fit.coefficients
        self.silly = np.array([0, np.copysign(SILLY_TILT, -slope)])
        self.plot = plot = LinePlot(
            self.stage, self.layout.body, self.table, start=LINE_A, extreme=self.silly
        )
        self.lines = plot.lines
        self.name_a = plot.name_line("A", plot.offset, "fit", at_left=True)
        self.offset_b = Signal(self.silly)
        self.line_b = Named(
            plot.other_line(self.offset_b, "rival"),
            plot.name_line("B", self.offset_b, "rival", at_left=False),
        )
        self.example = plot.example_residual()
        self.pivot = plot.dots(self.lines.mean, "ink", radius=Radius.LARGE, glow=True, z=FRONT)
        self.guides = plot.mean_guides()

    def make_piles(self) -> None:
        visited = (LINE_A, A_THROUGH_THE_MEAN, STEEP, self.silly)
        tallest = max(piled(self.lines.residuals(offset)).max() for offset in visited)
        self.piles = Piles(self.stage, self.layout.body, self.plot, beside=self.narrow.side, tallest=tallest)

    def make_squares(self) -> None:
        self.highest = self.total(SLIDE.applied(LINE_A, SLIDE.reach))
        self.squares = squares = TotalSquare(self.stage, self.layout.body, self.plot, self.plot.bars)
        self.score = squares.name(
            lambda: f"total area {self.area(squares.total())}", squares.total, "residual"
        )
        total_a = self.total(LINE_A)
        total_b = self.total(LINE_B)
        self.score_a = squares.name(f"A: {self.area(total_a)}", total_a, "fit", below=True)
        self.score_b = Named(
            squares.outline(total_b, "rival"),
            squares.name(f"B: {self.area(total_b)}", total_b, "rival"),
        )
        self.by_slope = Parabola(self.stage, self.wide.side, self.plot, TILT, highest=self.highest)
        self.loss_area = Signal(self.total(BEST))
        self.loss_square = squares.inner_square(self.loss_area, "loss")

    def total(self, offset: Floats) -> float:
        """The area of all of a line's squares."""
        return float(self.lines.sum_of_squares(offset))

    def area(self, total: float) -> str:
        """Every area is written with the same decimals."""
        return steady(total, self.highest / 2)

    @property
    def is_sample(self) -> bool:
        return self.table is not self.whole

    @beat
    def two_lines(self) -> None:
        """The eye can reject a silly line, but it takes residuals to judge a close call."""
        plot = self.plot.shown()
        self.say(f"Which line fits these points better, {A} or {B}?")
        self.play(draw(plot.points), run_time=Duration.MEDIUM)
        names = show(self.name_a, self.line_b.name)
        self.play(draw(plot.model, self.line_b.mark), names.during(0.2, 0.7), run_time=Duration.MEDIUM)
        self.wait(Duration.BRIEF)
        self.say("That was easy. But now? We need a way to keep score.")
        self.play(self.offset_b.to(LINE_B), run_time=Duration.LONG)

        residual = tint("residual", "residual")
        self.say(f"Measure each miss from the line, straight up or down. That is a {residual}.")
        self.show_formula(math("residual(e) = data(y) - fit(hat(y))"))
        self.play(hide(self.line_b, self.name_a), run_time=Duration.BRIEF)
        annotate = show(self.example.annotations)
        self.play(draw(self.example.arrow), annotate.during(0.4, 1), run_time=Duration.MEDIUM)
        self.play(draw(plot.residuals).during(0.4, 1), run_time=Duration.LONG)

    @beat
    def signs_cancel(self) -> None:
        """Signed residuals total zero for every line through the mean point."""
        plot = self.plot
        piles = self.piles
        self.say("Could we just add them up? Above the line counts plus, and below minus.")
        self.show_formula(math('"sum" = ∑ residual(e)'))
        self.play(hide(self.example).during(0, 0.4), plot.box.to(self.narrow.plot), run_time=Duration.SHORT)
        self.note("The piles are not drawn to the plot’s scale.")
        hand_over = show(piles) & hide(plot.residuals)
        self.play(hand_over.during(0, 0.1), piles.gathered.to(1.0).steadily(), run_time=Duration.LONGER)
        self.readouts(
            Readout(
                "sum of residuals",
                lambda: self.lines.sum_of_residuals(plot.offset()),
                "residual",
                like=piles.tallest,
            )
        )

        self.say("Through the mean point, the two piles cancel exactly. A perfect score?")
        self.play(draw(*self.guides), draw(self.pivot).during(0.7, 1), run_time=Duration.SHORT)
        self.play(plot.offset.to(A_THROUGH_THE_MEAN), run_time=Duration.LONG)
        self.say("No: every line through it scores zero, even a silly one.")
        self.play(plot.offset.to(STEEP), run_time=Duration.MEDIUM)
        self.play(plot.offset.to(self.silly), run_time=Duration.LONG)

    @beat
    def pour(self) -> None:
        """Each residual grows a square, and they pour into one square of the same area."""
        doubling = Doubling(self.stage, self.narrow.side)
        self.double_a_miss(doubling)
        self.grow_and_pour(in_place_of=doubling)
        self.compare_a_with_b()

    def double_a_miss(self, doubling: Doubling) -> None:
        plot = self.plot
        self.say("Plain lengths would not cancel. But we want big misses to count extra.")
        self.note()
        self.readouts()
        self.show_formula("")
        back_to_a = plot.offset.to(LINE_A) & plot.zoom(y=self.y_range_for_squares())
        self.play(
            hide(self.piles, self.pivot, self.guides).during(0, 0.25),
            (back_to_a & show(doubling, plot.residuals)).during(0.25, 1),
            show(self.name_a).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        self.say("Square them, and a miss twice as long costs four times as much.")
        self.play(doubling.grown.to(1.0), run_time=Duration.MEDIUM)
        self.play(doubling.tiled.to(1.0).steadily(), run_time=Duration.LONG)

    def y_range_for_squares(self) -> tuple[float, float]:
        """A range at whose scale every total fits its box. It never changes while squares are drawn."""
        visited = (LINE_A, LINE_B, *TILT.applied(BEST, [TILT.reach, -TILT.reach]))
        low, high = span([self.table.y, *map(self.lines.fitted, visited)], 0.08)
        largest = max(self.total(LINE_B), self.total(self.lines.flat))
        room = self.squares.room_in(self.wide.side)
        needed = np.sqrt(largest) * self.plot.frame().height / min(room.width, room.height)
        margin = max(0, needed - (high - low)) / 2
        return low - margin, high + margin

    def grow_and_pour(self, *, in_place_of: Doubling) -> None:
        plot = self.plot
        squares = self.squares
        self.say(f"Grow a {tint('residual', 'square')} on every residual.")
        self.show_formula(TOTAL_AREA)
        full_width = self.narrow.plot._replace(right=self.layout.body.right)
        self.play(
            hide(in_place_of).during(0, 0.3), plot.box.to(full_width).during(0.2, 1), run_time=Duration.SHORT
        )
        squares.shown().move_to(self.narrow.side, self.total(LINE_B)).finish()
        grow = squares.grown.to(1.0).steadily()
        make_room = plot.box.to(self.narrow.plot).during(0, 0.6)
        # In a tall frame the empty square has its room already.
        if self.layout.is_tall:
            grow &= draw(squares.rim)
        else:
            make_room &= draw(squares.rim).during(0.55, 1)
        self.play(grow, run_time=Duration.LONG)

        self.say("Pour them into one square, without spilling any. Its area is the line’s score.")
        self.play(make_room, run_time=Duration.MEDIUM)
        self.play(squares.poured.to(1.0).steadily(), run_time=Duration.LONGER)
        self.play(show(self.score), squares.melted.to(1.0), run_time=Duration.BRIEF)

    def compare_a_with_b(self) -> None:
        offset = self.plot.offset
        area_a = self.area(self.total(LINE_A))
        area_b = self.area(self.total(LINE_B))
        self.say(f"{A} scores {area_a} and {B} scores {area_b}. Less is better, so {A} wins.")
        swap_names = show(self.line_b) & hide(self.name_a)
        self.play(swap_names.during(0, 0.25), offset.to(LINE_B), run_time=Duration.LONG)
        self.play(hide(self.score).during(0, 0.4), show(self.score_b).during(0.4, 1), run_time=Duration.BRIEF)
        self.play(offset.to(LINE_A), show(self.name_a, self.score_a).during(0.7, 1), run_time=Duration.MEDIUM)

    @beat
    def slide_and_pivot(self) -> None:
        """Sliding the line traces one parabola, and pivoting it another."""
        plot = self.plot
        self.say("Can we do better? Slide the line: squares give a smooth curve with one bottom.")
        self.readouts(Readout("total area", self.squares.total, "residual", like=self.highest / 2))
        height = plot.height_marker()
        self.play(
            hide(self.line_b, self.score_b, self.name_a, self.score_a, self.squares.body).during(0, 0.5),
            plot.box.to(self.wide.plot),
            show(self.pivot, self.guides.lines, self.guides.x_name, height),
            run_time=Duration.SHORT,
        )
        by_height = Parabola(self.stage, self.wide.side, plot, SLIDE, highest=self.highest)
        start = by_height.mark_start(f"A: {self.area(self.squares.total())}")
        self.trace(by_height)

        self.say("Whatever the slope, it is lowest when the line meets the mean point.")
        other_curves = show(by_height.family(OTHER_TILTS)) & hide(start)
        try_tilts = plot.offset.through(*OTHER_TILTS, A_THROUGH_THE_MEAN)
        self.play(other_curves.during(0, 0.15), try_tilts, run_time=Duration.LONGER)

        self.say("So keep it on that point, and pivot it to find the best slope.")
        self.play(hide(by_height, self.guides, height), run_time=Duration.BRIEF)
        self.by_slope.mark_start(f"so far: {self.area(self.squares.total())}")
        self.trace(self.by_slope)

    def trace(self, parabola: Parabola) -> None:
        """Sweep the line from one end of a parabola to the other, and settle at the bottom."""
        self.play(
            show(parabola).during(0, 0.4), parabola.to_right_end().during(0.3, 1), run_time=Duration.SHORT
        )
        self.play(parabola.trace(), run_time=Duration.LONG)
        self.play(parabola.to_lowest(), show(parabola.lowest).during(0.6, 1), run_time=Duration.SHORT)

    @beat
    def least(self) -> None:
        """Any nudge makes the total grow, so this line has the least loss."""
        self.name_the_best_line()
        excess = self.squares.between(self.squares.total, self.total(BEST), "fit", opacity=0.6)
        self.say(f"{tint('fit', 'Nudge')} it any way you like, and the total grows.")
        self.play(show(self.score, excess), self.plot.is_best.to(0.0), run_time=Duration.BRIEF)
        for direction in NUDGES:
            self.play(self.plot.offset.through(self.nudge * direction, BEST), run_time=Duration.SHORT)

        loss = self.lines.least_loss
        n = self.table.n
        self.say(f"Divide by the {n} points: that mean area is called the {tint('residual', 'loss')}.")
        self.readouts(Readout("loss", lambda: loss, "residual", like=self.highest / n / 4))
        settle = show(self.loss_square) & self.plot.is_best.to(1.0) & hide(self.score, excess)
        self.play(settle.during(0, 0.2), self.loss_area.to(loss).during(0.2, 1), run_time=Duration.LONG)

    def name_the_best_line(self) -> None:
        squares = self.squares
        least = self.total(BEST)
        term = tint("optimum", "least-squares line")
        if self.is_sample:
            self.say(f"This is the sample’s {term}: it has the least area.")
        else:
            self.say(f"This is the {term}: it has the least area.")
        self.show_formula(tint("optimum", self.equation()))
        self.readouts()
        squares.move_to(self.wide.side, least).finish()
        best_line = self.plot.other_line(BEST, "optimum")
        best_line.z = DOT + 0.5  # under the line that moves
        arrive = show(squares.body, squares.outline(least, "optimum"), best_line) & self.plot.is_best.to(1.0)
        self.play(hide(self.by_slope).during(0, 0.5), arrive.during(0.5, 1), run_time=Duration.SHORT)

        self.note("The big square now has its own scale.")
        room = squares.room_in(self.wide.side).trim(left=Gap.WIDER)
        magnify = squares.fill(room, self.total(np.array([self.nudge, 0])))
        name = squares.name(f"best line: {self.area(least)}", least, "optimum", below=True)
        self.play(magnify, show(name).during(0.7, 1), run_time=Duration.MEDIUM)

    def equation(self) -> str:
        """The best line, in the columns' own names if they are short."""
        intercept, slope = self.table.fit.coefficients
        names = (self.whole.x_names[0], self.whole.y_name)
        x, y = map(short_name, names if sum(map(len, names)) <= 22 else ("x", "y"))
        return f"predicted {y} = {number(intercept)} {signed(slope)} × {x}"

    @beat
    def r_squared(self) -> None:
        """The best line's square inside the flat line's: the share removed is R²."""
        squares = self.squares
        flat_total = self.total(self.lines.flat)
        self.score_the_flat_line()
        self.say("Now turn back to the best line.")
        removed = squares.between(flat_total, squares.total, "ink", opacity=0.12)
        self.play(show(removed).during(0, 0.2), self.plot.offset.to(BEST), run_time=Duration.LONG)

        share = self.table.fit.r_squared
        if share < 5e-4:
            self.say(f"The best line is all but flat, and removes next to no area: {R_SQUARED} is about 0.")
        else:
            self.say(f"The best line removes {percent(share, 3)} of that area. This share is {R_SQUARED}.")
        best = tint("optimum", self.area_as_term(self.total(BEST)))
        flat = tint("rival", self.area_as_term(flat_total))
        self.show_formula(f"{R_SQUARED} = 1 − {best} / {flat}")
        self.readouts(
            Readout(f"sample {R_SQUARED}" if self.is_sample else R_SQUARED, lambda: share, like=0.5)
        )
        share_removed = squares.name_gap(f"{percent(share, 3)} removed", flat_total)
        self.play(self.plot.is_best.to(1.0), show(share_removed), run_time=Duration.BRIEF)
        if self.is_sample:
            self.show_the_whole_table(in_place_of=share_removed)

    def area_as_term(self, total: float) -> str:
        """An area with a power of ten needs brackets in a quotient."""
        area = self.area(total)
        return f"({area})" if "×" in area else area

    def score_the_flat_line(self) -> None:
        plot = self.plot
        squares = self.squares
        flat = self.lines.flat
        total = self.total(flat)
        self.say(f"How good is it? Compare the flat line at mean {math('y')}, which ignores {math('x')}.")
        self.show_formula(TOTAL_AREA)
        self.note()
        self.readouts()
        self.play(
            hide(self.loss_square).during(0, 0.3),
            squares.move_to(self.wide.side, total),
            plot.is_best.to(0.0),
            run_time=Duration.SHORT,
        )
        self.play(plot.offset.to(flat), show(self.score).during(0, 0.2), run_time=Duration.LONG)
        _, slope = self.table.fit.coefficients
        record = show(
            plot.other_line(flat, "rival"),
            plot.name_line("flat", flat, "rival", at_left=slope >= 0),
            squares.outline(total, "rival"),
            squares.name(f"flat line: {self.area(total)}", total, "rival"),
        )
        self.play(hide(self.score).during(0, 0.4), record.during(0.4, 1), run_time=Duration.BRIEF)

    def show_the_whole_table(self, *, in_place_of: Mark) -> None:
        """The rows that the sample left out, and the answer that uses them all."""
        fit = self.whole.fit
        intercept, slope = map(number, fit.coefficients)
        r_squared = number(fit.r_squared)
        rows = self.whole.sample(ROWS_DRAWN)
        self.say(f"All {fit.n:,} rows give intercept {intercept}, slope {slope}, {R_SQUARED} = {r_squared}.")
        self.standing_note(
            self.first_predictor_note(), "The areas are the sample’s.", self.rows_drawn_note(rows.n)
        )
        self.readouts()
        others = self.plot.dots(np.column_stack([rows.x, rows.y]), radius=Radius.TINY, opacity=0.55)
        window = self.plot.window()
        widen = self.plot.zoom(span(rows.x), (window.y_low, window.y_high))
        self.play(draw(others), hide(in_place_of), widen, run_time=Duration.LONG)
