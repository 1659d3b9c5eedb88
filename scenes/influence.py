"""Leverage, Cook's distance and masking. Render it with `manim render scenes/influence.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.influence.cook import D, LinePlane, Shifts, radii_up_to, score
from olsanim.scenes.figures.influence.influence_map import InfluenceMap, spots
from olsanim.scenes.figures.influence.leverage import Lens, LeverageStrip
from olsanim.scenes.figures.influence.suspects import Suspects
from olsanim.scenes.figures.influence.tug import TugPlot

import ols_core
from ols_core import steering
from ols_core.arrays import Indices
from olsanim.stage.kit import (
    FRONT,
    Derived,
    Lesson,
    Overlay,
    Readout,
    Signal,
    Switch,
    beat,
    draw,
    fade,
    geometric,
    hide,
    lerp,
    math,
    percent,
    short_name,
    show,
    tint,
)  # fmt: skip
from olsanim.stage.panels.added_points import Experiment, change, numbering

FOLLOWING = f"{math('column(h)')} = line’s move at that {math('x')} ÷ point’s move"
DISTANCE = 'surface(D) = ∑ surface("shift")^2 slash (p thin s^2)'
SHORT_CUT = "(residual(r)^2 slash p) times column(h) slash (1 - column(h))"
STANDARDISED = math(r"r = e slash \(s sqrt(1 - h)\)")
UNIT = f"{math('p = 2')} counts the coefficients, and {math('s')} is the residuals’ standard deviation."
LEVERAGE, RESIDUAL = tint("column", "leverage"), tint("residual", "residual")
A, B, C = (tint("residual", name) for name in "ABC")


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
        self.trial = trial = Experiment.of(self.data, outlier=self.outlier, row=self.row)
        self.a, self.b, self.c = trial.places
        self.before, self.after = trial.rows.fit.coefficients, trial.alone[2].fit.coefficients
        self.main, self.side = self.layout.body.split(0.52 if self.layout.is_wide else 0.42, 0.48)
        self.plot = plot = TugPlot(self.stage, self.layout.body, trial.rows, trial.places)
        self.rings = [plot.ring(place) for place in trial.places]
        self.letters = [plot.tag(name, place) for name, place in zip("ABC", trial.places, strict=True)]
        self.slope = Readout(
            "slope", lambda: plot.beta()[1], "fit", max(abs(self.before[1]), abs(self.after[1]))
        )
        self.leverage = Readout(f"leverage {math('h')}", plot.leverage, "column", like=1.0)
        self.cook = Readout(f"Cook’s {D}", plot.distance, "surface", like=1.0)

    @beat
    def three_points(self) -> None:
        """Which of three odd points matters most?"""
        plot = self.plot.shown()
        self.say("Add one of these three odd points. Which would move the line most?")
        self.note(self.trial.note + self.trial.added)
        self.play(draw(plot.points), draw(plot.model).during(0.5, 1), run_time=1.8)
        self.play(
            *(show(self.rings[k], self.letters[k]).during(k / 3, (k + 1) / 3) for k in range(3)), run_time=1.8
        )
        self.wait(1.0)

    @beat
    def lift(self) -> None:
        """Lifting a central point shifts the line, and does not tilt it."""
        plot = self.plot
        self.say(f"Lift a central point to {A}. The line rises, but does not tilt.")
        self.readouts(self.slope)
        self.play(show(plot.handle, plot.gap, plot.wedge, plot.old_line), run_time=0.7)
        self.play(plot.point.to(self.a), show(plot.names).during(0.6, 1), run_time=2.9)
        n = plot.fit().n
        self.say(f"The line follows a central point 1/{n} of the way. That share is its {LEVERAGE}.")
        self.note(self.trial.note)
        self.show_formula(FOLLOWING)
        self.readouts(self.slope, self.leverage)
        self.lens = Lens(self.stage, plot, f"1/{n}", plot.clutter(self.trial.places))
        self.play(*self.lens.open(), run_time=2)

    @beat
    def slide(self) -> None:
        """A point far out along the line has leverage, and does no harm."""
        plot, (above, below) = self.plot, self.layout.body.rows(0.32, 0.68, gap=0)
        self.say(f"Slide it along the line to {B}. The line stays put, but the {LEVERAGE} grows.")
        self.strip = strip = LeverageStrip(self.stage, above, plot, self.b[0])
        back = plot.point.to(plot.mean) & plot.box.to(below)
        gone = hide(self.lens, self.lens.in_place, plot.names, self.rings[::2], self.letters[::2])
        self.play(gone.during(0, 0.25), back.during(0.25, 1), run_time=1.3)
        self.play(
            show(strip, strip.guides).during(0, 0.15), plot.point.to(self.b).during(0.1, 1), run_time=3.7
        )
        self.say(f"Nudge it here, and the line follows {percent(plot.leverage())} of the way.")
        nudged = lerp(self.b, self.c, 0.65)
        self.meanwhile(strip.unroll(), hide(strip.guides[-1]), show(strip.share), run_time=0.8)
        self.play(plot.point.through(nudged, self.b, nudged), run_time=3.1)

    @beat
    def pull(self) -> None:
        """Off the line as well, the point takes the line with it, and Cook's distance measures how far."""
        plot, trial = self.plot, self.trial
        self.say(
            f"Now pull it to {C}. The slope {change(self.before[1], self.after[1], ('optimum', 'fit'))}."
        )
        self.readouts(self.slope, self.leverage, self.cook)
        back = plot.box.to(self.layout.body) & show(self.rings, self.letters)
        self.play(hide(self.strip).during(0, 0.3), back.during(0.2, 1), run_time=0.9)
        self.play(plot.point.to(self.c), show(plot.names, plot.share).during(0.3, 0.8), run_time=2.6)

        self.say(f"The predictions {tint('surface', 'shift')}. Square each shift, and add up the areas.")
        left, right = self.layout.body.split(0.68, 0.32 if self.layout.is_wide else 0.42)
        self.other = Switch(self.before)
        self.shifts = shifts = Shifts(self.stage, self.layout.body, plot, self.other).shown()
        gone = hide(plot.gap, plot.share, plot.wedge, self.rings[:2], self.letters[:2]) & fade(
            0.3, plot.points
        )
        self.play(gone, plot.box.to(left), draw(shifts.bars), show(shifts.example), run_time=1.1)
        shifts.move_to(right, shifts.total()).finish()
        self.play(shifts.grown.to(1.0).steadily(), run_time=1.2)
        self.play(shifts.poured.to(1.0).steadily(), show(shifts.rim).during(0, 0.2), run_time=2.1)

        self.say(f"Cook’s distance {D} is the number of noise squares that fill this area.")
        self.show_formula(math(DISTANCE))
        self.note(trial.note + UNIT)
        self.play(shifts.fill(right.trim(30, 60, 30, 60), shifts.larger), hide(shifts.seams), run_time=1.2)
        self.play(show(shifts.unit), run_time=0.7)
        self.play(draw(shifts.grid), show(shifts.score).during(0.6, 1), run_time=1.6)
        self.say(f"So {(A, B, C)[trial.distances.argmax()]} moves the line most, and {B} not at all.")
        self.scores = [
            plot.tag(f"{'ABC'[k]}: {D} = {score(trial.distances[k])}", trial.places[k]) for k in range(3)
        ]
        gone = hide(self.letters, shifts.bars, shifts.traces, shifts.example) & show(plot.points)
        self.play(gone.during(0, 0.4), show(self.scores, self.rings).during(0.4, 1), run_time=0.9)

    @beat
    def leave_one_out(self) -> None:
        """Each row is left out in turn: a ghost line, and a dot on a map of lines."""
        plot, found, x = self.plot, self.trial.alone[2], self.trial.rows.x[:, 0]
        lines, order, done = found.leave_one_out_coefficients, np.argsort(x), Signal(0.0)
        lengths = np.sqrt(np.nan_to_num(found.cooks_distance))
        near, self.radii = max(lengths[:-1].max(), lengths[-1] / 100), radii_up_to(lengths.max())
        self.say("Why a distance? On this map, a whole line is one dot.")
        self.note(self.trial.note)
        self.readouts()
        at = 0.0 if plot.x_range()[0] < 0 < x.min() else float(x.min())
        self.plane = plane = LinePlane(
            self.stage, self.side, steering.Ruler.of(found.fit), self.before, at, near
        )
        gone = hide(self.scores, self.rings, self.shifts, plot.old_line, plot.names)
        self.play(gone.during(0, 0.3), (plot.box.to(self.main) & show(self.letters[2])).during(0.3, 1))
        self.play(show(plane).during(0, 0.3), *plane.take_in(plot), run_time=2.2)

        self.say("Leave out each row in turn, and mark the new line.")
        self.ghosts, *blank = plot.ghosts(lines, order, done)
        cloud, latest = plane.cloud(lines[order], done)
        quickening = done.to(len(x), lambda _, end, time: end * time**2).steadily()
        arrive = show(cloud, self.ghosts, blank, latest) & hide(plane.best_name)
        self.play(arrive, run_time=0.3)
        self.play(quickening, hide(blank, latest).during(0.95, 1), run_time=3.3)

        self.say(f"Leave out {C}, and the dot {'leaps away' if lengths[-1] > 2 * near else 'moves too'}.")
        share = Signal(0.0)
        line = Derived(lambda: steering.leave_out(found, [plot.index], share=share()))
        self.peeled = dotted, name = plot.reference("without C", line, "optimum")
        *jump, label = plane.jump(line, "without C")
        leap = share.to(1.0) & plane.reach_out(self.radii[-1]) & hide(plot.handle) & show(self.rings[2])
        self.play(show(jump, dotted).during(0, 0.1), leap, show(name, label).during(0.8, 1), run_time=2.4)

    @beat
    def distance(self) -> None:
        """Cook's distance is the same all round a loss contour, and a squared length once the contours are round."""
        plot, plane, shifts, turns = self.plot, self.plane, self.shifts, Signal(0.0)
        self.say(f"Every line on this ring has the same total area, and so the same {D}.")
        self.note(f"{self.trial.note}The rings are the loss contours: the RSS rises by exactly that area.")
        self.other.set(lambda: plane.ruler.turned(self.before, turns()))
        self.readouts(
            Readout("total area", shifts.total, "surface"), Readout(f"Cook’s {D}", shifts.distance, "surface")
        )
        shifts.empty()
        roaming = [*plane.compass(turns), plot.prediction(self.other, "ink", width=3)]
        arrive = show(shifts, shifts.bars, roaming, plot.handle) & fade(0.3, plot.points)
        self.play(arrive, hide(self.ghosts, self.peeled), run_time=0.5)
        self.play(turns.to(1.0), run_time=4.0)
        self.play(show(plane.contours(self.radii), self.peeled[0]), hide(roaming), run_time=0.6)
        self.say(f"Stretch the rings into circles, and {D} is the arrow’s length, squared.")
        self.note(f"{self.trial.note}One unit of length is the side of a noise square.")
        self.play(hide(plane.axes).during(0, 0.25), plane.rounded.to(1.0).during(0.2, 1), run_time=2.0)
        shifts.fill(plane.square_on_arrow(), shifts.total).finish()
        self.play(shifts.poured.to(1.0).steadily(), show(shifts.rim).during(0, 0.2), run_time=1.8)
        self.play(draw(shifts.grid), show(plane.measures()), hide(shifts.seams), run_time=0.6)
        self.wait(0.3)

    @beat
    def contours(self) -> None:
        """Residual against leverage, with Cook's contours and the 4/n mark."""
        plot, flown = self.plot, Signal(0.0)
        self.say(f"Now plot each row by its {LEVERAGE} and its {RESIDUAL}.")
        self.note(f"{self.trial.note}A residual {math('e')} is standardised as {STANDARDISED}.")
        self.readouts(self.slope, self.leverage, self.cook)
        seen = np.array([spots(found, np.arange(plot.index + 1)) for found in self.trial.alone])
        free_side = -np.sign(seen[2, -1, 1])
        self.map = chart = InfluenceMap(self.stage, self.side, seen.reshape(-1, 2), plot.fit(), free_side)
        starts = plot.to_screen(np.column_stack([plot.fit().x, plot.fit().y]))
        flying = chart.arrivals(Overlay(self.stage, self.layout.body).shown(), starts, seen[2], flown)
        gone = hide(self.plane, self.peeled, self.shifts, self.shifts.bars)
        self.play(
            gone.during(0, 0.5), show(chart, flying, plot.points, plot.old_line, plot.wedge).during(0.5, 1)
        )
        self.play(flown.to(1.0).steadily(), run_time=2.2)
        cloud = chart.scatter(lambda: spots(plot.found(), np.arange(plot.index)))
        self.spot = chart.dots(
            lambda: spots(plot.found(), plot.index), "residual", radius=10, glow=True, z=FRONT
        )
        visited = [mark for k in range(3) for mark in chart.name("ABC"[k], seen[k, -1])]
        self.play(hide(flying), show(cloud, self.spot, visited, self.rings, self.letters), run_time=0.5)

        self.say(f"A large {D} needs both: {A} has little leverage, and {B} has no residual.")
        self.show_formula(math(f"{DISTANCE} = {SHORT_CUT}"))
        self.note(f"{self.trial.note}A, B and C are added one at a time, so each has its own fit.")
        self.play(show(chart.worry), plot.point.to(self.a), run_time=1.5)
        self.wait(1.2)
        # At B an exact table would have no noise, and so no r.
        self.play(plot.point.to(self.c if self.trial.rows.fit.exact else self.b), run_time=1.5)
        n, worry = plot.fit().n, ", and worry above 1" if chart.worry else ""
        self.say(f"As a rule of thumb, look at any {D} above 4/{math('n')}{worry}.")
        self.note(
            f"{self.trial.note}Here {math('n')} = {n} rows. The 4/{math('n')} rule often flags sound rows too."
        )
        flagged = np.flatnonzero(plot.found().cooks_distance[:-1] > 4 / n)
        flags = [plot.rings(flagged), chart.dots(spots(plot.found(), flagged), "ink", radius=12, ring=True)]
        self.play(show(chart.rule).during(0, 0.4), draw(*flags).during(0.4, 1), run_time=2)
        self.marks = [*flags, *visited]

    @beat
    def masking(self) -> None:
        """Copies of the outlier each look less guilty, while together they move the line further."""
        plot, chart = self.plot, self.map
        self.say(f"Copies of {C} mask each other: leave one out, and the rest hold the line.")
        self.note(self.trial.note)
        self.play(
            hide(self.marks, self.rings, self.letters).during(0, 0.4), plot.point.to(self.c), run_time=1.0
        )
        first, totals = plot.distance(), range(1, self.copies + 1)
        fits = [steering.with_point(plot.base, self.c, copies=total) for total in totals]
        trail = chart.trail(
            np.array([spots(ols_core.influence(fit), plot.index) for fit in fits]), plot.copies
        )
        dotted, name = plot.one_fewer(fits[-1].coefficients)
        clean = plot.reference("without any", self.before, "optimum")[1]
        self.marks = [
            plot.tag(lambda: f"C × {int(plot.copies())}", self.c),
            clean,
            dotted,
            *trail,
            *plot.copy_rings(),
        ]
        self.meanwhile(show(self.marks), run_time=0.3)
        self.meanwhile(show(name).during(0.3, 0.45), run_time=4.0)
        more = plot.copies.to(self.copies, geometric) & chart.n.to(float(plot.index + self.copies))
        self.play(more, run_time=4.0)
        self.say(
            f"The line moves further, yet a copy’s {D} falls from {score(first)} to {score(plot.distance())}."
        )
        self.marks.append(name)

    @beat
    def own_rows(self) -> None:
        """The table's own most influential rows, and any that mask each other."""
        data, found = self.data, ols_core.influence(self.data.fit)
        pinned, top = np.flatnonzero(found.leverage == 1)[:1], found.most_influential(3)
        own = Suspects(self.stage, (self.main, self.side), data, self.drawn, found, self.map.side)
        group = top[:0] if len(pinned) else steering.masked_group(found)
        flagged = top[found.cooks_distance[top] > 4 / data.n]
        named = next((rows for rows in (pinned, group, flagged) if len(rows)), top[:1])
        if len(pinned):
            self.say(f"In the original data, {own.row_name(pinned[0])} has leverage 1, the most possible.")
        elif len(top):
            largest = found.cooks_distance[top[0]]
            verdict = "no worry" if not len(flagged) else "a worry" if largest > 1 else "worth a look"
            masked = f"no {D} is above {score(largest)}, but {len(group)} rows mask each other"
            alone = f"{own.row_name(top[0])} has the largest {D}, {score(largest)}: {verdict}"
            self.say(f"In the original data, {masked if len(group) else alone}.")
        else:
            self.say("The original data is fitted exactly, so leaving a row out changes nothing.")
        self.note(
            f"With no residuals, {math('r')} is drawn as 0." if data.fit.exact else numbering(data, named)
        )
        self.return_to(own)
        self.play(own.point_out(named), run_time=0.8)
        if len(pinned):
            self.say(f"Move it, and the fit follows all the way. It has no {math('r')} and no {D}.")
            self.play(*own.wiggle(pinned[0]), run_time=4.2)
        elif len(group):
            self.show_formula(math(DISTANCE))
            self.leave_out(own, group, f"those {len(group)} rows", f"{D} of all {len(group)}")
        elif len(top):
            self.leave_out(own, top[:1], own.row_name(top[0]), f"its {D}")
        self.say("Far-out points off the trend steer the line. Look before you delete.")

    def return_to(self, own: Suspects) -> None:
        """Take the added points away, and bring in every row and predictor."""
        plot, chart, x, y = self.plot, self.map, own.plot.x_axis, own.plot.y_axis
        self.readouts()
        added = hide(self.marks, self.spot, plot.handle, plot.old_line, plot.wedge)
        self.play(added.during(0, 0.3), plot.copies.to(0.0).during(0.3, 1), run_time=1.0)
        if plot.rows is self.data:
            zoom = plot.zoom((x.low, x.high), (y.low, y.high)) & chart.look_at(own.seen)
            self.play(zoom, chart.n.to(float(self.data.n)), run_time=1.4)
            # The new panels now look just like the old, so they take over in one frame.
            self.play(show(own) & hide(plot, chart), rate_func=np.ceil, run_time=0.1)
        else:
            self.play(hide(plot, chart).during(0, 0.4), show(own).during(0.4, 1), run_time=1.4)

    def leave_out(self, own: Suspects, rows: Indices, name: str, whose: str) -> None:
        """Leave real rows out, and follow the slope that changes most."""
        full, end = self.data.fit, steering.leave_out(own.found, rows)
        term = steering.most_changed_slope(full, end)
        was, now, slope = full.coefficients[term], end[term], "slope"
        if not own.plot.has_line:
            slope = f"slope of {short_name(full.terms[term], 14)}"
            self.note(f"Green rings predict from every column, without {name}. {numbering(self.data, rows)}")
        self.say(f"Without {name}, the {slope} {change(was, now, ('fit', 'optimum'))}.")
        distance = score(steering.distance_from(full, end))
        self.readouts(
            Readout(slope, lambda: own.without()[term], "optimum", max(abs(was), abs(now))),
            Readout(whose, lambda: distance, "surface"),
        )
        self.play(*own.leave_out(rows), run_time=3.2)
