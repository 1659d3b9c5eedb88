"""What is least, and why squares. Render it with `manim render scenes/squares.py`."""

from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.squares.areas import (
    Doubling,
    Parabola,
    Piles,
    largest_side,
    mean_guides,
    one_residual,
    places,
)

from ols_core.arrays import Floats
from ols_core.lessons.squares import Lines, piled, typical_rows
from ols_core.rescaling import Rescaling
from olsanim.stage.kit import (
    DOT,
    FRONT,
    Derived,
    Lesson,
    Mark,
    Mix,
    Readout,
    Role,
    Signal,
    beat,
    draw,
    hide,
    lerp,
    math,
    number,
    percent,
    short_name,
    show,
    signed,
    span,
    steady,
    tint,
)  # fmt: skip
from olsanim.stage.lesson import ROWS_DRAWN
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.residual_squares import ResidualSquares

# A line is a move from the best one: (slide, tilt), in standard deviations of y.
BEST, LINE_A, LINE_B = np.zeros(2), np.array([0.33, -0.45]), np.array([-0.36, 0.54])
SLIDE, TILT = 0.55, 0.7  # how far the parabolas are traced
A, B = tint("fit", "A"), tint("rival", "B")
MODEL, R2 = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)"), math("R^2")
TOTAL = math('"total area" = ∑ residual(e^2)')


def in_words(coefficients: Floats) -> str:
    return f"intercept {number(coefficients[0])}, slope {number(coefficients[1])}"


class Squares(Lesson):
    """Turn a line's misses into squares, and make their total area least."""

    title = "Least squares"
    formula = f"{MODEL}, with intercept {math('fit(β_0)')} and slope {math('fit(β_1)')}"
    order = 1

    rows: Annotated[
        Annotated[int, msgspec.Meta(ge=4, le=150)] | None,
        "how many rows get a square; by default all of 60, or else 40",
    ] = None
    nudge: Annotated[
        float, msgspec.Meta(gt=0, le=0.45), "the size of a nudge, in standard deviations of y"
    ] = 0.3

    def setup(self) -> None:
        self.whole = whole = self.data.first_predictor()
        most = self.rows or (60 if whole.n <= 60 else 40)
        self.table = table = (
            whole if whole.n <= most else whole.take(typical_rows(whole.x[:, 0], whole.y, most))
        )
        has_ties = len(np.unique(np.column_stack([table.x, table.y]), axis=0)) < table.n
        self.small_print = " ".join(
            ["Only the first predictor is used."] * (whole is not self.data)
            + [f"Totals are for a sample: {table.n} of {whole.n:,} rows."] * (table is not whole)
        )
        self.note(self.small_print + " Larger dots are repeated rows." * has_ties)

        self.lines = lines = Lines.of(table.fit)
        self.silly = np.array([0, np.copysign(1.65, lines.flat[1])])
        self.move, self.other, self.arrived = Signal(LINE_A), Signal(self.silly), Signal(0.0)
        self.line = Derived(lambda: lines.height_and_slope(self.move()))
        self.residuals = Derived(lambda: lines.residuals(self.move()))
        predicted = np.ravel([table.y - lines.residuals(move) for move in (LINE_A, self.silly)])
        self.plot = DataPlot(
            self.stage, self.layout.body, table, self.line, rescaling=Rescaling(lines.mean[:1], np.ones(1)),
            colour=lambda: Mix("fit", "optimum", self.arrived()), y=y_axis(table, *predicted, pad=0.12),
        )  # fmt: skip
        self.narrow, self.wide = places(self.layout)
        self.widest = self.narrow[0]._replace(right=self.layout.body.right)
        self.rss, self.flat = table.fit.rss, float(lines.total(lines.flat))
        self.highest = float(lines.total((SLIDE, LINE_A[1])))

    def name_line(self, name: str, move: Signal[Floats], colour: Role, *, at_left: bool) -> Mark:
        x = lerp(self.table.x.min(axis=0), self.table.x.max(axis=0), 0.04 if at_left else 0.92)

        def place() -> tuple[float, float]:
            return x[0], self.plot.predict(self.lines.height_and_slope(move()), x[None])[0]

        return self.plot.label(name, place, colour, gap=22, size=42)

    @beat
    def two_lines(self) -> None:
        """The eye can reject a wild line, but it takes residuals to judge a close call."""
        plot, lines = self.plot.shown(), self.lines
        self.say(f"Which line fits these points better, {A} or {B}?")
        rival = plot.prediction(lambda: lines.height_and_slope(self.other()), "rival")
        self.name_a = self.name_line("A", self.move, "fit", at_left=True)
        self.line_b = [rival, self.name_line("B", self.other, "rival", at_left=False)]
        self.play(draw(plot.points), run_time=1.5)
        self.play(draw(plot.model, rival), show(self.name_a, self.line_b[1]).during(0.2, 0.7), run_time=1.5)
        self.wait(0.6)
        self.say("That was easy. But now? We need a way to keep score.")
        self.play(self.other.to(LINE_B), run_time=2.4)

        self.say(
            f"Measure each miss from the line, straight up or down. That is a {tint('residual', 'residual')}."
        )
        self.show_formula(math("residual(e) = data(y) - fit(hat(y))"))
        self.play(hide(self.line_b, self.name_a), run_time=0.6)
        self.example = arrow, *names = one_residual(plot, self.residuals())
        self.play(draw(arrow), show(names).during(0.4, 1), run_time=1.4)
        self.play(draw(plot.residuals).during(0.4, 1), run_time=2.8)

    @beat
    def signs_cancel(self) -> None:
        """Signed residuals total zero for every line through the mean point."""
        plot, lines, box = self.plot, self.lines, self.narrow[1]
        stops = [LINE_A * (0, 1), np.array([0, 0.6]), self.silly]
        tallest = max(piled(lines.residuals(move)).max() for move in (LINE_A, *stops))
        self.piles = piles = Piles(plot, self.stage, self.layout.body, box, self.residuals, tallest)
        self.say("Could we just add them up? Above the line counts plus, and below minus.")
        self.show_formula(math('"sum" = ∑ residual(e)'))
        self.play(hide(self.example).during(0, 0.4), plot.box.to(self.narrow[0]), run_time=1.1)
        self.note(f"The piles are not drawn to the plot’s scale. {self.small_print}")
        self.play(
            (show(piles) & hide(plot.residuals)).during(0, 0.1),
            piles.gathered.to(1.0).steadily(),
            run_time=3.2,
        )
        self.readouts(
            Readout("sum of residuals", lambda: lines.signed_total(self.move()), "residual", tallest)
        )

        self.say("Through the mean point, the two piles cancel exactly. A perfect score?")
        self.pivot = plot.dots(lines.mean, "ink", radius=10, glow=True, z=FRONT)
        self.guides = mean_guides(plot, lines.mean)
        self.play(draw(*self.guides), draw(self.pivot).during(0.7, 1), run_time=1.2)
        self.play(self.move.to(stops[0]), run_time=2.2)
        self.say("No: every line through it scores zero, even a silly one.")
        self.play(self.move.to(stops[1]), run_time=1.8)
        self.play(self.move.to(stops[2]), run_time=2.4)

    def room_for_squares(self) -> tuple[float, float]:
        """A y range at whose scale every total fits its box. It never changes while squares are drawn."""
        lines, y = self.lines, self.table.y
        low, high = span(
            [y, *(y - lines.residuals(move) for move in (LINE_A, LINE_B, (0, TILT), (0, -TILT)))], 0.08
        )
        largest = max(float(lines.total(LINE_B)), self.flat)
        extra = (
            max(0, self.plot.frame().height * np.sqrt(largest) / largest_side(self.wide[1]) - (high - low))
            / 2
        )
        return low - extra, high + extra

    @beat
    def pour(self) -> None:
        """Each residual grows a square, and they pour into one square of the same area."""
        plot, lines = self.plot, self.lines
        self.say("Plain lengths would not cancel. But we want big misses to count extra.")
        self.note(self.small_print)
        self.readouts()
        self.show_formula("")
        demo = Doubling(self.stage, self.narrow[1])
        back = self.move.to(LINE_A) & plot.zoom(y=self.room_for_squares()) & show(demo, plot.residuals)
        leave = hide(self.piles, self.pivot, self.guides)
        self.play(leave.during(0, 0.25), back.during(0.25, 1), show(self.name_a).during(0.7, 1), run_time=1.7)
        self.say("Square them, and a miss twice as long costs four times as much.")
        self.play(demo.grown.to(1.0), run_time=1.3)
        self.play(demo.tiled.to(1.0).steadily(), run_time=2.6)

        self.say(f"Grow a {tint('residual', 'square')} on every residual.")
        self.show_formula(TOTAL)
        self.play(hide(demo).during(0, 0.3), plot.box.to(self.widest).during(0.2, 1), run_time=1.0)
        points = np.column_stack([self.table.x, self.table.y])
        self.vessel = vessel = ResidualSquares(
            plot, self.stage, self.layout.body, points, self.residuals
        ).shown()
        total_a, total_b = lines.total([LINE_A, LINE_B])
        vessel.move_to(self.narrow[1], total_b).finish()
        # In a tall frame the empty square has its room already.
        early, late = ([vessel.rim], []) if self.layout.is_tall else ([], [vessel.rim])
        self.play(vessel.grown.to(1.0).steadily(), draw(*early), run_time=2.5)
        self.say("Pour them into one square, without spilling any. Its area is the line’s score.")
        self.play(plot.box.to(self.narrow[0]).during(0, 0.6), draw(*late).during(0.55, 1), run_time=1.3)
        self.play(vessel.poured.to(1.0).steadily(), run_time=4.6)
        self.score = vessel.name(lambda: f"total area {self.area(vessel.total())}", vessel.total, "residual")
        self.total = [*vessel.contents, vessel.rim]
        self.play(show(self.score), vessel.melted.to(1.0), run_time=0.6)

        self.say(
            f"{A} scores {self.area(total_a)} and {B} scores {self.area(total_b)}. Less is better, so {A} wins."
        )
        self.play((show(self.line_b) & hide(self.name_a)).during(0, 0.25), self.move.to(LINE_B), run_time=2.0)
        self.line_b += [
            vessel.outline(total_b, "rival"),
            vessel.name(f"B: {self.area(total_b)}", total_b, "rival"),
        ]
        self.play(hide(self.score).during(0, 0.4), show(self.line_b).during(0.4, 1), run_time=0.7)
        self.line_b.append(vessel.name(f"A: {self.area(total_a)}", total_a, "fit", below=True))
        back = show(self.name_a, self.line_b[-1]).during(0.7, 1)
        self.play(self.move.to(LINE_A), back, run_time=1.5)

    def area(self, total: float) -> str:
        return steady(total, self.highest / 2)

    def trace(self, part: int, reach: float, start: str) -> None:
        name = f"{start}: {self.area(self.vessel.total())}"
        self.curve = curve = Parabola(
            self.stage, self.wide[1], self.lines, self.move, part, reach, self.highest, name
        )
        self.play(show(curve).during(0, 0.4), curve.go_to(1).during(0.3, 1), run_time=1.1)
        self.play(curve.trace(), run_time=2.3)
        self.play(curve.go_to(0), show(curve.lowest).during(0.6, 1), run_time=1.2)

    @beat
    def slide_and_pivot(self) -> None:
        """Sliding the line traces one parabola, and pivoting it another."""
        plot = self.plot
        self.say("Can we do better? Slide the line: squares give a smooth curve with one bottom.")
        self.readouts(Readout("total area", self.vessel.total, "residual", self.highest / 2))
        height = plot.dots(
            lambda: (self.lines.mean[0], self.line()[0]), "fit", radius=9, glow=True, z=FRONT + 1
        )
        make_room = plot.box.to(self.wide[0]) & show(self.pivot, self.guides[:2], height)
        self.play(hide(self.line_b, self.name_a, self.total).during(0, 0.5), make_room, run_time=0.9)
        self.trace(0, SLIDE, "A")
        self.say("Whatever the slope, it is lowest when the line meets the mean point.")
        tilts = np.array([(0, -0.6), (0, -0.22)])
        others = show(self.curve.family(tilts)) & hide(self.curve.start)
        self.play(others.during(0, 0.15), self.move.through(*tilts, self.move()), run_time=4.4)
        self.say("So keep it on that point, and pivot it to find the best slope.")
        self.play(hide(self.curve, self.guides, height), run_time=0.4)
        self.trace(1, TILT, "so far")

    @beat
    def least(self) -> None:
        """Any nudge makes the total grow, so this line has the least loss."""
        plot, vessel, n = self.plot, self.vessel, self.table.n
        whose = "the" if self.table is self.whole else "the sample’s"
        self.say(f"This is {whose} {tint('optimum', 'least-squares line')}: it has the least area.")
        self.show_formula(tint("optimum", self.equation()))
        self.readouts()
        vessel.move_to(self.wide[1], self.rss).finish()
        self.smallest = [vessel.outline(self.rss, "optimum"), plot.prediction(self.line(), "optimum")]
        self.smallest[1].z = DOT + 0.5
        arrive = show(self.total, self.smallest) & self.arrived.to(1.0)
        self.play(hide(self.curve).during(0, 0.5), arrive.during(0.5, 1), run_time=0.8)
        self.note(f"The big square now has its own scale. {self.small_print}")
        room = self.wide[1].trim(left=50, top=50, bottom=50)
        best = vessel.name(f"best line: {self.area(self.rss)}", self.rss, "optimum", below=True)
        nudged = float(self.lines.total((self.nudge, 0)))
        self.play(vessel.fill(room, nudged), show(best).during(0.7, 1), run_time=1.6)

        self.say(f"{tint('fit', 'Nudge')} it any way you like, and the total grows.")
        excess = vessel.between(vessel.total, self.rss, "fit", 0.6)
        self.play(show(self.score, excess), self.arrived.to(0.0), run_time=0.3)
        for direction in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            self.play(self.move.through(self.nudge * np.array(direction), BEST), run_time=1.15)
        self.say(f"Divide by the {n} points: that mean area is called the {tint('residual', 'loss')}.")
        area = Signal(self.rss)
        self.mean = vessel.shrunk(area, "loss")
        self.readouts(Readout("loss", lambda: self.rss / n, "residual", self.highest / n / 4))
        arrive = show(self.mean) & self.arrived.to(1.0) & hide(self.score, excess)
        self.play(arrive.during(0, 0.2), area.to(self.rss / n).during(0.2, 1), run_time=2.6)

    def equation(self) -> str:
        intercept, slope = self.table.fit.coefficients
        names = self.data.x_names[0], self.data.y_name
        x, y = map(short_name, names if len("".join(names)) <= 22 else "xy")
        return f"predicted {y} = {number(intercept)} {signed(slope)} × {x}"

    @beat
    def r_squared(self) -> None:
        """The best line's square inside the flat line's: the share removed is R²."""
        plot, vessel, share = self.plot, self.vessel, self.table.fit.r_squared
        self.say(f"How good is it? Compare the flat line at mean {math('y')}, which ignores {math('x')}.")
        self.show_formula(TOTAL)
        self.note(self.small_print)
        self.readouts()
        self.play(
            hide(self.mean).during(0, 0.3), vessel.move_to(self.wide[1], self.flat), self.arrived.to(0.0)
        )
        self.play(self.move.to(self.lines.flat), show(self.score).during(0, 0.2), run_time=2.6)
        level = plot.prediction(self.line(), "rival")
        name = vessel.name(f"flat line: {self.area(self.flat)}", self.flat, "rival")
        side = self.name_line("flat", Signal(self.lines.flat), "rival", at_left=self.lines.flat[1] <= 0)
        arrive = show(level, side, vessel.outline(self.flat, "rival"), name)
        self.play(hide(self.score).during(0, 0.4), arrive.during(0.4, 1), run_time=0.7)
        self.say("Now turn back to the best line.")
        shade, removed = vessel.removed(self.flat)
        self.play(show(shade).during(0, 0.2), self.move.to(BEST), run_time=2.3)

        if share < 5e-4:
            self.say(f"The best line is all but flat, and removes next to no area: {R2} is about 0.")
        else:
            self.say(f"The best line removes {percent(share, 3)} of that area. This share is {R2}.")
        best, flat = (f"({area})" if "×" in area else area for area in map(self.area, (self.rss, self.flat)))
        self.show_formula(f"{R2} = 1 − {tint('optimum', best)} / {tint('rival', flat)}")
        self.readouts(Readout(R2 if self.table is self.whole else f"sample {R2}", lambda: share, like=0.5))
        self.play(self.arrived.to(1.0), show(removed), run_time=0.6)
        if self.table is not self.whole:
            self.whole_table(removed)

    def whole_table(self, sample_share: Mark) -> None:
        """The rows that the sample left out, and the answer that uses them all."""
        whole, rows = self.whole, self.whole.sample(ROWS_DRAWN)
        self.say(
            f"All {whole.n:,} rows give {in_words(whole.fit.coefficients)}, {R2} = {number(whole.fit.r_squared)}."
        )
        self.readouts()
        others = self.plot.dots(np.column_stack([rows.x, rows.y]), radius=3.2, opacity=0.55)
        self.play(
            draw(others),
            hide(sample_share),
            self.plot.zoom(span(rows.x), self.plot.window()[2:]),
            run_time=2.0,
        )
