"""Leverage, Cook's distance and masking. Render it with `manim render scenes/influence.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.influence.added_point_plot import AddedPointPlot
from olsanim.scenes.figures.influence.example_points import ExamplePoints
from olsanim.scenes.figures.influence.influence_map import WORRYING, InfluenceMap
from olsanim.scenes.figures.influence.influential_rows import InfluentialRows
from olsanim.scenes.figures.influence.labels import D, distance_text, numbering_note, row_name
from olsanim.scenes.figures.influence.leverage import Lens, LeverageStrip
from olsanim.scenes.figures.influence.line_plane import LinePlane
from olsanim.scenes.figures.influence.shift_squares import ShiftSquares

from ols_core import steering
from ols_core.arrays import Floats, Indices
from ols_core.lessons.influence import NotableRows, leverage_and_residual
from olsanim.stage.kit import (
    FRONT,
    Duration,
    Gap,
    Lesson,
    Overlay,
    Radius,
    Readout,
    Signal,
    TextSize,
    Width,
    beat,
    draw,
    fade,
    geometric,
    hide,
    in_turn,
    lerp,
    math,
    number,
    percent,
    short_name,
    show,
    tint,
)

LEVERAGE_AS_A_SHARE = f"{math('column(h)')} = line’s move at that {math('x')} ÷ point’s move"
DISTANCE = 'surface(D) = ∑ surface("shift")^2 slash (p thin s^2)'
CLOSED_FORM = "(residual(r)^2 slash p) times column(h) slash (1 - column(h))"
STANDARDISED = math(r"r = e slash \(s sqrt(1 - h)\)")
LEVERAGE = tint("column", "leverage")
RESIDUAL = tint("residual", "residual")
A = tint("residual", "A")
B = tint("residual", "B")
C = tint("residual", "C")
DIMMED = 0.3


def told_apart(old: float, new: float) -> tuple[str, str]:
    """Two numbers in enough digits to differ, or else both in the usual three."""
    for digits in range(3, 7):
        if number(old, digits) != number(new, digits):
            return number(old, digits), number(new, digits)
    return number(old), number(old)


class Influence(Lesson):
    """Drag one point about, and measure how far it steers the line."""

    title = "One point can steer the line"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 9

    outlier: Annotated[
        tuple[float, float] | None, "the x and y of point C; by default far out and off the line"
    ] = None
    row: Annotated[str | None, "a real row to play point C, by its label or its number in the file"] = None
    copies: Annotated[int, Meta(ge=2, le=30), "how many copies of C mask each other"] = 10

    def setup(self) -> None:
        self.examples = ExamplePoints.of(self.data, outlier=self.outlier, row=self.row)
        self.standing_note(self.rows_used_note(self.examples.rows_used), self.first_predictor_note())
        self.main, self.side = self.layout.body.split(0.52 if self.layout.is_wide else 0.42, 0.48)
        self.make_plot()
        self.make_readouts()
        self.make_leverage_views()
        self.make_distance_views()
        self.make_map()
        self.make_copies()

    def make_plot(self) -> None:
        self.plot = AddedPointPlot(self.stage, self.layout.body, self.examples)
        self.targets = {letter: self.plot.target(letter) for letter in self.examples.by_letter}
        self.rings = [target.mark for target in self.targets.values()]
        self.letters = [target.name for target in self.targets.values()]

    def make_readouts(self) -> None:
        plot = self.plot
        _, self.slope_without_c = plot.base.coefficients
        _, self.slope_with_c = self.examples.c.refit.coefficients
        steepest = max(abs(self.slope_without_c), abs(self.slope_with_c))
        self.slope = Readout("slope", plot.slope, "fit", like=steepest)
        self.leverage = Readout(f"leverage {math('h')}", plot.leverage, "column", like=1.0)
        self.cooks_distance = Readout(f"Cook’s {D}", plot.cooks_distance, "surface", like=1.0)

    def make_leverage_views(self) -> None:
        self.central_leverage = f"1/{self.examples.a.refit.n}"
        self.lens = Lens(self.stage, self.plot, self.examples.a, self.central_leverage)
        above, self.below_strip = self.layout.body.rows(0.32, 0.68, gap=0)
        self.strip = LeverageStrip(self.stage, above, self.plot)

    def make_distance_views(self) -> None:
        plot = self.plot
        self.shifts = ShiftSquares(self.stage, self.layout.body, plot)
        self.scores = [
            plot.tag(f"{letter}: {D} = {distance_text(point.cooks_distance)}", point)
            for letter, point in self.examples.by_letter.items()
        ]
        self.plane = LinePlane(self.stage, self.side, plot)
        left_to_right = np.argsort(plot.rows.x[:, 0])
        self.deleted_fits = self.examples.c.influence.leave_one_out_coefficients[left_to_right]
        self.rows_deleted = Signal(0.0)
        self.deletions = plot.deletions(self.deleted_fits, left_to_right, self.rows_deleted)
        self.c_deleted = Signal(0.0)
        self.without_c = plot.reference("without C", self.fit_as_c_goes, "optimum")

    def fit_as_c_goes(self) -> Floats:
        return steering.leave_out(self.examples.c.influence, [self.plot.index], share=self.c_deleted())

    def make_map(self) -> None:
        plot = self.plot
        points = self.examples.by_letter
        seen = np.vstack([point.map_of_rows for point in points.values()])
        _, residual_of_c = self.examples.c.on_map
        self.map = InfluenceMap(
            self.stage, self.side, seen, like=self.examples.c.refit, side=-np.sign(residual_of_c)
        )
        self.map_rows = self.map.scatter(lambda: self.on_map(np.arange(plot.index)))
        self.map_point = self.map.dots(
            lambda: self.on_map(plot.index), "residual", radius=Radius.LARGE, glow=True, z=FRONT
        )
        self.map_targets = [
            mark for letter, point in points.items() for mark in self.map.name(letter, point.on_map)
        ]

        # At B an exact table would have no noise, and so no r.
        self.last_stop = self.examples.c if plot.base.exact else self.examples.b
        flagged = steering.flagged(self.last_stop.influence, np.arange(plot.index))
        self.flags = [
            plot.dots(plot.row_points[flagged], "ink", radius=Radius.HUGE, ring=True),
            self.map.dots(self.last_stop.map_of_rows[flagged], "ink", radius=Radius.LARGE, ring=True),
        ]

    def on_map(self, rows: Indices | int) -> Floats:
        """Where rows lie on the map, for the fit as it now stands."""
        return leverage_and_residual(self.plot.influence(), rows)

    def make_copies(self) -> None:
        plot = self.plot
        outlier = self.examples.c
        self.without_one = plot.without_one_copy(most_copies=self.copies)
        self.copy_marks = [
            plot.reference("without any", plot.base.coefficients, "optimum").name,
            plot.tag(lambda: f"C × {int(plot.copies())}", outlier),
            *plot.copy_rings(),
            *self.map.trail(outlier.copies_on_map(self.copies), plot.copies),
        ]

    @beat
    def three_points(self) -> None:
        """Which of three odd points matters most?"""
        plot = self.plot.shown()
        self.say("Add one of these three odd points. Which would move the line most?")
        row = self.examples.real_row
        if row is None:
            self.note("A, B and C are added points.")
        else:
            self.note(
                f"C is {row_name(self.data, row)}; A and B are added.", numbering_note(self.data, [row])
            )
        self.play(draw(plot.points), draw(plot.model).during(0.5, 1), run_time=Duration.MEDIUM)
        self.play(in_turn(*map(show, self.targets.values())), run_time=Duration.MEDIUM)
        self.wait(Duration.SHORT)

    @beat
    def lift(self) -> None:
        """Lifting a central point shifts the line, and does not tilt it."""
        plot = self.plot
        self.say(f"Lift a central point to {A}. The line rises, but does not tilt.")
        self.readouts(self.slope)
        self.play(show(plot.handle, plot.gap, plot.wedge, plot.old_line), run_time=Duration.SHORT)
        self.play(
            plot.point.to(self.examples.a.place), show(plot.names).during(0.6, 1), run_time=Duration.LONG
        )

        share = self.central_leverage
        self.say(f"The line follows a central point {share} of the way. That share is its {LEVERAGE}.")
        self.note()
        self.show_formula(LEVERAGE_AS_A_SHARE)
        self.readouts(self.slope, self.leverage)
        self.play(self.lens.open(), run_time=Duration.MEDIUM)

    @beat
    def slide(self) -> None:
        """A point far out along the line has leverage, and does no harm."""
        plot = self.plot
        strip = self.strip
        on_the_line = self.examples.b.place
        self.say(f"Slide it along the line to {B}. The line stays put, but the {LEVERAGE} grows.")
        clear = hide(self.lens, self.lens.in_place, plot.names, self.targets["A"], self.targets["C"])
        make_room = plot.point.to(plot.mean) & plot.box.to(self.below_strip)
        self.play(clear.during(0, 0.25), make_room.during(0.25, 1), run_time=Duration.MEDIUM)
        self.play(
            show(strip).during(0, 0.15), plot.point.to(on_the_line).during(0.1, 1), run_time=Duration.LONGER
        )

        self.say(f"Nudge it here, and the line follows {percent(plot.leverage())} of the way.")
        self.meanwhile(strip.unrolled.to(1.0), hide(strip.leader), show(strip.share), run_time=Duration.SHORT)
        nudged = lerp(on_the_line, self.examples.c.place, 0.65)
        self.play(plot.point.through(nudged, on_the_line, nudged), run_time=Duration.LONGER)

    @beat
    def pull(self) -> None:
        """Off the line as well, the point takes the line with it, and Cook's distance measures how far."""
        self.pull_to_c()
        self.count_noise_squares()
        self.score_all_three()

    def pull_to_c(self) -> None:
        plot = self.plot
        old, new = told_apart(self.slope_without_c, self.slope_with_c)
        if old == new:
            self.say(f"Now pull it to {C}. The slope stays at {tint('optimum', old)}.")
        else:
            self.say(f"Now pull it to {C}. The slope goes from {tint('optimum', old)} to {tint('fit', new)}.")
        self.readouts(self.slope, self.leverage, self.cooks_distance)
        restore = plot.box.to(self.layout.body) & show(self.rings, self.letters)
        self.play(hide(self.strip).during(0, 0.3), restore.during(0.2, 1), run_time=Duration.SHORT)
        self.play(
            plot.point.to(self.examples.c.place),
            show(plot.names, plot.share).during(0.3, 0.8),
            run_time=Duration.LONG,
        )

    def count_noise_squares(self) -> None:
        plot = self.plot
        plot_box, square_box = self.layout.body.split(0.68, 0.32 if self.layout.is_wide else 0.42)
        self.say(f"The predictions {tint('surface', 'shift')}. Square each shift, and add up the areas.")
        shifts = self.shifts.shown()
        self.play(
            hide(plot.gap, plot.share, plot.wedge, self.targets["A"], self.targets["B"]),
            fade(DIMMED, plot.points),
            plot.box.to(plot_box),
            draw(shifts.bars),
            show(shifts.bar_name),
            run_time=Duration.SHORT,
        )
        shifts.move_to(square_box, shifts.total()).finish()
        self.play(shifts.grown.to(1.0).steadily(), run_time=Duration.SHORT)
        self.play(shifts.poured.to(1.0).steadily(), show(shifts.rim).during(0, 0.2), run_time=Duration.LONG)

        self.say(f"Cook’s distance {D} is the number of noise squares that fill this area.")
        self.show_formula(math(DISTANCE))
        self.note(f"{math('p = 2')} counts the coefficients, and {math('s')} is the residuals’ SD.")
        line = self.theme.scaled(TextSize.LABEL) + Gap.WIDE
        room = square_box.trim(left=Gap.WIDE, top=line, right=Gap.WIDE, bottom=line)
        self.play(shifts.fill(room, shifts.larger_area), hide(shifts.seams), run_time=Duration.SHORT)
        self.play(show(shifts.noise_square), run_time=Duration.SHORT)
        self.play(draw(shifts.grid), show(shifts.score).during(0.6, 1), run_time=Duration.MEDIUM)

    def score_all_three(self) -> None:
        shifts = self.shifts
        winner = tint("residual", self.examples.most_influential)
        self.say(f"So {winner} moves the line most, and {B} not at all.")
        clear = hide(self.letters, shifts.bars, shifts.traces, shifts.bar_name) & show(self.plot.points)
        self.play(clear.during(0, 0.4), show(self.scores, self.rings).during(0.4, 1), run_time=Duration.SHORT)

    @beat
    def leave_one_out(self) -> None:
        """Each row is left out in turn: a ghost line, and a dot on a map of lines."""
        plot = self.plot
        self.say("Why a distance? On this map, a whole line is one dot.")
        self.note()
        self.readouts()
        clear = hide(self.scores, self.rings, self.shifts, plot.old_line, plot.names)
        make_room = plot.box.to(self.main) & show(self.targets["C"].name)
        self.play(clear.during(0, 0.3), make_room.during(0.3, 1), run_time=Duration.SHORT)
        self.play(show(self.plane).during(0, 0.3), self.plane.take_in_the_line(), run_time=Duration.LONG)
        self.delete_each_row()
        self.delete_c()

    def delete_each_row(self) -> None:
        deletions = self.deletions
        self.say("Leave out each row in turn, and mark the new line.")
        cloud = self.plane.cloud(self.deleted_fits, self.rows_deleted)
        self.play(show(cloud, deletions), hide(self.plane.best_name), run_time=Duration.BRIEF)
        quickening = self.rows_deleted.to(self.plot.rows.n, lambda _, end, time: end * time**2)
        self.play(
            quickening.steadily(),
            hide(deletions.blank, deletions.ring, cloud.latest).during(0.95, 1),
            run_time=Duration.LONGER,
        )

    def delete_c(self) -> None:
        if self.plane.c_is_far:
            self.say(f"Leave out {C}, and the dot leaps away.")
        else:
            self.say(f"Leave out {C}, and the dot moves too.")
        jump = self.plane.jump(self.fit_as_c_goes, "without C")
        self.play(
            show(jump.arrow, jump.dot, self.without_c.mark).during(0, 0.1),
            self.c_deleted.to(1.0),
            self.plane.zoom_out(),
            hide(self.plot.handle),
            show(self.targets["C"].mark),
            show(jump.name, self.without_c.name).during(0.8, 1),
            run_time=Duration.LONG,
        )

    @beat
    def distance(self) -> None:
        """Cook's distance is the same all round a loss contour, and a squared length once that is round."""
        self.go_round_the_ring()
        self.make_the_rings_round()

    def go_round_the_ring(self) -> None:
        plot = self.plot
        plane = self.plane
        shifts = self.shifts
        self.say(f"Every line on this ring has the same total area, and so the same {D}.")
        self.note("The rings are the loss contours: the RSS rises by exactly that area.")
        self.readouts(
            Readout("total area", shifts.total, "surface"),
            Readout(f"Cook’s {D}", shifts.cooks_distance, "surface"),
        )
        turns = Signal(0.0)
        shifts.other_line.set(lambda: plane.round_the_ring(turns()))
        shifts.empty()
        roaming = [*plane.sweep(turns), plot.prediction(shifts.other_line, "ink", width=Width.THIN)]
        self.play(
            show(shifts, shifts.bars, roaming, plot.handle),
            fade(DIMMED, plot.points),
            hide(self.deletions, self.without_c),
            run_time=Duration.BRIEF,
        )
        self.play(turns.to(1.0), run_time=Duration.LONGER)
        self.play(show(plane.contours(), self.without_c.mark), hide(roaming), run_time=Duration.BRIEF)

    def make_the_rings_round(self) -> None:
        plane = self.plane
        shifts = self.shifts
        self.say(f"Stretch the rings into circles, and {D} is the arrow’s length, squared.")
        self.note("One unit of length is the side of a noise square.")
        self.play(
            hide(plane.axes).during(0, 0.25), plane.rounded.to(1.0).during(0.2, 1), run_time=Duration.LONG
        )
        shifts.fill(plane.square_on_arrow(), shifts.total).finish()
        self.play(shifts.poured.to(1.0).steadily(), show(shifts.rim).during(0, 0.2), run_time=Duration.MEDIUM)
        self.play(draw(shifts.grid), show(plane.measures()), hide(shifts.seams), run_time=Duration.BRIEF)
        self.wait(Duration.BRIEF)

    @beat
    def contours(self) -> None:
        """Residual against leverage, with Cook's contours and the 4/n mark."""
        plot = self.plot
        self.fly_to_the_map()
        self.say(f"A large {D} needs both: {A} has little leverage, and {B} has no residual.")
        self.show_formula(math(f"{DISTANCE} = {CLOSED_FORM}"))
        self.note("A, B and C are added one at a time, so each has its own fit.")
        self.play(show(self.map.worry), plot.point.to(self.examples.a.place), run_time=Duration.MEDIUM)
        self.wait(Duration.SHORT)
        self.play(plot.point.to(self.last_stop.place), run_time=Duration.MEDIUM)

        n = math("n")
        if self.map.worry:
            self.say(f"As a rule of thumb, look at any {D} above 4/{n}, and worry above 1.")
        else:
            self.say(f"As a rule of thumb, look at any {D} above 4/{n}.")
        self.note(f"Here {n} = {plot.fit().n} rows. The 4/{n} rule often flags sound rows too.")
        self.play(
            show(self.map.rule).during(0, 0.4), draw(*self.flags).during(0.4, 1), run_time=Duration.LONG
        )

    def fly_to_the_map(self) -> None:
        plot = self.plot
        outlier = self.examples.c
        self.say(f"Now plot each row by its {LEVERAGE} and its {RESIDUAL}.")
        self.note(f"A residual {math('e')} is standardised as {STANDARDISED}.")
        self.readouts(self.slope, self.leverage, self.cooks_distance)
        flown = Signal(0.0)
        overlay = Overlay(self.stage, self.layout.body).shown()
        starts = plot.to_screen(np.vstack([plot.row_points, outlier.place]))
        flying = self.map.arrivals(overlay, starts, outlier.map_of_rows, flown)
        self.play(
            in_turn(
                hide(self.plane, self.without_c, self.shifts, self.shifts.bars),
                show(self.map, flying, plot.points, plot.old_line, plot.wedge),
            ),
            run_time=Duration.SHORT,
        )
        self.play(flown.to(1.0).steadily(), run_time=Duration.LONG)
        landed = show(self.map_rows, self.map_point, self.map_targets, self.rings, self.letters)
        self.play(hide(flying), landed, run_time=Duration.BRIEF)

    @beat
    def masking(self) -> None:
        """Copies of the outlier each look less guilty, while together they move the line further."""
        plot = self.plot
        outlier = self.examples.c
        self.say(f"Copies of {C} mask each other: leave one out, and the rest hold the line.")
        self.note()
        clear = hide(self.flags, self.map_targets, self.rings, self.letters)
        self.play(clear.during(0, 0.4), plot.point.to(outlier.place), run_time=Duration.SHORT)
        self.play(
            show(self.copy_marks, self.without_one.mark).during(0, 0.1),
            show(self.without_one.name).during(0.3, 0.45),
            plot.copies.to(self.copies, geometric),
            self.map.n.to(float(plot.rows.n + self.copies)),
            run_time=Duration.LONGER,
        )
        alone = distance_text(outlier.cooks_distance)
        among_copies = distance_text(plot.cooks_distance())
        self.say(f"The line moves further, yet a copy’s {D} falls from {alone} to {among_copies}.")

    @beat
    def own_rows(self) -> None:
        """The table's own most influential rows, and any that mask each other."""
        data = self.data
        own = InfluentialRows(
            self.stage, data, self.drawn, plot_box=self.main, map_box=self.side, side=self.map.side
        )
        notable = NotableRows.of(own.influence)
        self.say(self.verdict(own, notable))
        self.standing_note()
        if data.fit.exact:
            self.note(f"With no residuals, {math('r')} is drawn as 0.")
        else:
            self.note(numbering_note(data, notable.most_telling))
        self.return_to(own)
        self.play(own.point_out(notable.most_telling), run_time=Duration.SHORT)

        if len(notable.full_leverage):
            self.say(f"Move it, and the fit follows all the way. It has no {math('r')} and no {D}.")
            self.play(own.move_to_and_fro(notable.full_leverage.item()), run_time=Duration.LONGER)
        elif len(notable.masked):
            size = len(notable.masked)
            self.show_formula(math(DISTANCE))
            self.leave_out(own, notable.masked, name=f"those {size} rows", readout=f"{D} of all {size}")
        elif len(notable.most_influential):
            name = row_name(data, notable.most_influential.item())
            self.leave_out(own, notable.most_influential, name=name, readout=f"its {D}")
        self.say("Far-out points off the trend steer the line. Look before you delete.")

    def verdict(self, own: InfluentialRows, notable: NotableRows) -> str:
        if len(notable.full_leverage):
            name = row_name(self.data, notable.full_leverage.item())
            return f"In the original data, {name} has leverage 1, the most possible."
        if not len(notable.most_influential):
            return "The original data is fitted exactly, so leaving a row out changes nothing."
        row = notable.most_influential.item()
        name = row_name(self.data, row)
        distance = own.influence.cooks_distance[row]
        largest = distance_text(distance)
        if len(notable.masked):
            size = len(notable.masked)
            return f"In the original data, no {D} is above {largest}, but {size} rows mask each other."
        if not len(notable.flagged):
            return f"In the original data, {name} has the largest {D}, {largest}: no worry."
        if distance > WORRYING:
            return f"In the original data, {name} has the largest {D}, {largest}: a worry."
        return f"In the original data, {name} has the largest {D}, {largest}: worth a look."

    def return_to(self, own: InfluentialRows) -> None:
        """Take the added points away, and bring in every row and predictor."""
        plot = self.plot
        self.readouts()
        clear = hide(
            self.copy_marks, self.without_one, self.map_point, plot.handle, plot.old_line, plot.wedge
        )
        self.play(clear.during(0, 0.3), plot.copies.to(0.0).during(0.3, 1), run_time=Duration.SHORT)
        if plot.rows is not self.data:
            self.play(hide(plot, self.map).during(0, 0.4), show(own).during(0.4, 1), run_time=Duration.MEDIUM)
            return
        window = own.plot.window()
        self.play(
            plot.zoom((window.x_low, window.x_high), (window.y_low, window.y_high)),
            self.map.look_at(own.on_map),
            self.map.n.to(float(self.data.n)),
            run_time=Duration.MEDIUM,
        )
        # The new panels now look just like the old, so they take over at once.
        (show(own) & hide(plot, self.map)).finish()

    def leave_out(self, own: InfluentialRows, rows: Indices, *, name: str, readout: str) -> None:
        """Leave real rows out, and follow the slope that changes most."""
        full = self.data.fit
        reduced = steering.leave_out(own.influence, rows)
        term = steering.most_changed_slope(full, reduced)
        slope = "slope" if own.plot.has_line else f"slope of {short_name(full.terms[term], 14)}"
        old, new = told_apart(full.coefficients[term], reduced[term])
        if old == new:
            self.say(f"Without {name}, the {slope} stays at {tint('fit', old)}.")
        else:
            self.say(f"Without {name}, the {slope} goes from {tint('fit', old)} to {tint('optimum', new)}.")
        if not own.plot.has_line:
            self.note(
                f"Green rings predict from every column, without {name}.", numbering_note(self.data, rows)
            )
        steepest = max(abs(full.coefficients[term]), abs(reduced[term]))
        distance = distance_text(steering.distance_from(full, reduced))
        self.readouts(
            Readout(slope, lambda: own.without()[term], "optimum", like=steepest),
            Readout(readout, lambda: distance, "surface"),
        )
        self.play(own.leave_out(rows), run_time=Duration.LONGER)
