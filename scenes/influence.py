"""Leverage, Cook's distance and masking. Render it with `manim render scenes/influence.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

import ols_core
from ols_core import steering
from ols_core.arrays import Indices
from olsanim.stage.kit import (
    Derived, Lesson, Overlay, Readout, Signal, Switch,
    beat, draw, fade, hide, lerp, math, number, percent, short_name, show, tint,
)  # fmt: skip
from olsanim.stage.panels.cook import D, LinePlane, Shifts, radii_up_to, score
from olsanim.stage.panels.experiment import Experiment, change, numbering
from olsanim.stage.panels.influence_map import InfluenceMap, spots
from olsanim.stage.panels.leverage import Lens, LeverageStrip
from olsanim.stage.panels.suspects import Suspects
from olsanim.stage.panels.tug import TugPlot

FOLLOWING = math('column(h) = "line’s move" slash "point’s move"')
DISTANCE = math('surface(D) = ∑ surface("shift")^2 slash (p thin s^2)')
SHORT_CUT = math("surface(D) = (residual(r)^2 slash p) dot column(h) slash (1 - column(h))")
STANDARDISED = r"r = e slash \(s sqrt(1 - h)\)"
UNIT = f"{math('p = 2')} coefficients; {math('s')} is the residuals’ standard deviation."
LEVERAGE, RESIDUAL = tint("column", "leverage"), tint("residual", "residual")
A, B, C = (tint("residual", name) for name in "ABC")


class Influence(Lesson):
    """Drag one point about, and measure how far it steers the line."""

    title = "One point can steer the line"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 9

    outlier: Annotated[tuple[float, float] | None, "the x and y of point C; by default far out and off the line"] = None
    row: Annotated[str | None, "a real row to play point C, by its label or its number in the file"] = None
    copies: Annotated[int, Meta(ge=2, le=8), "how many copies of C mask each other"] = 4

    def setup(self) -> None:
        self.trial = trial = Experiment.of(self.data, outlier=self.outlier, row=self.row)
        self.a, self.b, self.c = trial.places
        self.before, self.after = trial.rows.fit.coefficients, trial.alone[2].fit.coefficients
        self.main, self.side = self.layout.body.split(0.52 if self.layout.is_wide else 0.42, 0.48)
        self.plot = plot = TugPlot(self.stage, self.layout.body, trial.rows, trial.places)
        self.rings = [plot.ring(place) for place in trial.places]
        self.letters = [plot.tag(name, place) for name, place in zip("ABC", trial.places, strict=True)]
        self.slope = Readout("slope", lambda: plot.beta()[1], "fit", max(abs(self.before[1]), abs(self.after[1])))
        self.leverage = Readout(f"leverage {math('h')}", plot.leverage, "column", like=1.0)
        self.cook = Readout(f"Cook’s {D}", plot.distance, "surface", like=1.0)

    @beat
    def three_points(self) -> None:
        """Which of three odd points matters most?"""
        plot = self.plot.shown()
        self.say("Add one of these three odd points. Which would move the line most?")
        self.note(self.trial.note + self.trial.added)
        self.play(draw(plot.points), draw(plot.model).during(0.5, 1), run_time=1.8)
        self.play(*(show(self.rings[k], self.letters[k]).during(k / 3, (k + 1) / 3) for k in range(3)), run_time=1.8)
        self.wait(1.0)

    @beat
    def lift(self) -> None:
        """Lifting a central point shifts the line, and does not tilt it."""
        plot = self.plot
        self.say(f"Lift a point from the middle to {A}. The line rises, but does not tilt.")
        self.readouts(self.slope)
        self.play(show(plot.handle, plot.gap, plot.wedge, plot.old_line), run_time=0.7)
        self.play(plot.point.to(self.a), show(plot.names).during(0.6, 1), run_time=3.2)
        share = f"1/{plot.fit().n}"
        self.say(f"It follows {share} of the way. That share is the point’s {LEVERAGE}.")
        self.show_formula(FOLLOWING)
        self.readouts(self.slope, self.leverage)
        self.lens = lens = Lens(self.stage, plot, share, plot.clutter(self.trial.places))
        self.play(show(lens).during(0, 0.15), lens.open().during(0.1, 0.8), show(lens.names).during(0.8, 1), run_time=2)

    @beat
    def slide(self) -> None:
        """A point far out along the line has leverage, and does no harm."""
        plot, (above, below) = self.plot, self.layout.body.rows(0.32, 0.68, gap=0)
        self.say(f"Slide it along the line to {B}. The line stays put, but the {LEVERAGE} grows.")
        self.strip = strip = LeverageStrip(self.stage, above, plot, self.b[0])
        back = plot.point.to(plot.mean) & plot.box.to(below)
        gone = hide(self.lens, plot.names, self.rings[::2], self.letters[::2])
        self.play(gone.during(0, 0.25), back.during(0.25, 1), run_time=1.3)
        self.play(show(strip, strip.guides).during(0, 0.15), plot.point.to(self.b).during(0.1, 1), run_time=3.7)
        self.say(f"This far from the mean, the line follows {percent(plot.leverage())} of any nudge.")
        nudged = lerp(self.b, self.c, 0.65)
        self.meanwhile(strip.unroll(), hide(strip.guides[-1]), show(strip.share), run_time=0.8)
        self.play(plot.point.through(nudged, self.b, nudged), run_time=3.6)

    @beat
    def pull(self) -> None:
        """Off the line as well, the point takes the line with it, and Cook's distance measures how far."""
        plot, trial = self.plot, self.trial
        self.say(f"Now pull it to {C}. The slope {change(self.before[1], self.after[1], ('optimum', 'fit'))}.")
        back = plot.box.to(self.layout.body) & show(self.rings, self.letters)
        self.play(hide(self.strip).during(0, 0.3), back.during(0.2, 1), run_time=0.9)
        self.play(plot.point.to(self.c), show(plot.names, plot.share).during(0.3, 0.8), run_time=2.6)

        self.say(f"Square each prediction’s {tint('surface', 'shift')}, and add up the areas.")
        self.other = Switch(self.before)
        self.shifts = shifts = Shifts(self.stage, plot, self.other).shown()
        shifts.stand_clear_of(plot.clutter(trial.places))
        self.play(hide(plot.gap, plot.share, plot.wedge), fade(0.3, plot.points), draw(shifts.bars), run_time=0.9)
        self.play(shifts.grown.to(1.0).steadily(), run_time=1.2)
        self.play(shifts.poured.to(1.0).steadily(), show(shifts.rim).during(0, 0.2), run_time=2.4)

        self.say(f"Measured against the noise, that area is Cook’s distance {D}.")
        self.show_formula(DISTANCE)
        self.note(trial.note + UNIT)
        self.readouts(self.slope, self.leverage, self.cook)
        self.play(show(shifts.unit, shifts.score), shifts.melted.to(1.0), run_time=0.8)
        self.play(plot.point.through(lerp(self.b, self.c, 0.4), self.c), run_time=3.0)
        self.say(f"So {(A, B, C)[trial.distances.argmax()]} matters most.")
        self.scores = [plot.tag(f"{'ABC'[k]}: {D} = {score(trial.distances[k])}", trial.places[k]) for k in range(3)]
        self.play(hide(self.letters).during(0, 0.4), show(self.scores).during(0.4, 1), run_time=0.7)
        self.wait(0.8)

    @beat
    def leave_one_out(self) -> None:
        """Each row is left out in turn: a ghost line, and a dot among the loss contours."""
        plot, shifts, found, x = self.plot, self.shifts, self.trial.alone[2], self.trial.rows.x[:, 0]
        lines, order, done = found.leave_one_out_coefficients, np.argsort(x), Signal(0.0)
        lengths = np.sqrt(np.nan_to_num(found.cooks_distance))
        near, radii = max(lengths[:-1].max(), lengths[-1] / 100), radii_up_to(lengths.max())
        self.say("Why a distance? Leave out each row in turn, and map each new line as a dot.")
        self.readouts()
        gone = hide(self.scores, self.rings, shifts.parts, plot.old_line, plot.names)
        self.play(gone.during(0, 0.3), (plot.box.to(self.main) & show(self.letters[2], plot.points)).during(0.3, 1))
        at = 0.0 if plot.x_range()[0] < 0 < x.min() else float(x.min())
        self.plane = plane = LinePlane(self.stage, self.side, steering.Ruler.of(found.fit), at, near)
        fine = plane.contours(near * np.array([1, 2, 3]) / 3)
        self.ghosts, *blank = plot.ghosts(lines, order, done)
        cloud, latest = plane.cloud(lines[order], done)
        self.play(show(plane, fine, cloud, self.ghosts, blank, latest), run_time=0.4)
        quickening = done.to(len(x), lambda _, end, time: end * time**2).steadily()
        self.play(quickening, hide(blank, latest).during(0.95, 1), run_time=4.2)

        self.say(f"Leave out {C}: the dot {'leaps' if lengths[-1] > 2 * near else 'moves'} across the loss contours.")
        share = Signal(0.0)
        line = Derived(lambda: steering.leave_out(found, [plot.index], share=share()))
        self.peeled = dotted, name = plot.reference("without C", line, "optimum")
        *jump, label = plane.jump(line, "without C")
        self.play(
            show(jump, dotted).during(0, 0.1),
            share.to(1.0) & plane.reach_out(radii[-1]) & hide(plot.handle) & show(self.rings[2]),
            (show(plane.contours(radii)) & hide(fine)).during(0.2, 0.8),
            show(name, label, plane.contour_labels(radii, self.before)).during(0.8, 1),
            run_time=3.2,
        )

    @beat
    def distance(self) -> None:
        """Cook's distance is the same all round a contour, and a squared length once the contours are round."""
        plot, plane, shifts, turns = self.plot, self.plane, self.shifts, Signal(0.0)
        self.say("All round one contour the shifts change, but their total area stays the same.")
        self.other.set(lambda: plane.ruler.turned(self.before, turns()))
        shifts.stand_clear_of(plot.clutter(self.c[None], *plane.ruler.turned(self.before, [0.25, 0.5, 0.75])))
        roaming = [*plane.compass(self.before, turns), plot.prediction(self.other, "ink", width=3)]
        arrive = show(shifts.parts, roaming, plot.handle) & fade(0.3, plot.points)
        self.play(arrive, hide(self.ghosts, self.peeled), run_time=0.6)
        self.play(turns.to(1.0), run_time=5.2)
        length = number(np.sqrt(plot.distance()))
        self.say(f"Stretch them into circles: the arrow is {length} long, and {D} is its square.")
        self.note(f"{self.trial.note}Lengths are in units of {math('s sqrt(p)')}.")
        self.play(hide(roaming, plane.axes), show(self.peeled[0]), run_time=0.5)
        self.play(plane.rounded.to(1.0), show(plane.length_label(self.before)).during(0.8, 1), run_time=2.6)

    @beat
    def contours(self) -> None:
        """Residual against leverage, with Cook's contours and the 4/n mark."""
        plot, shifts, flown = self.plot, self.shifts, Signal(0.0)
        self.say(f"Plot each row by {LEVERAGE} and by {math('r')}, its {RESIDUAL} in standard deviations.")
        self.note(f"{self.trial.note}A residual {math('e')} gives {math(STANDARDISED)}.")
        self.readouts(self.slope, self.leverage, self.cook)
        seen = np.array([spots(found, np.arange(plot.index + 1)) for found in self.trial.alone])
        free_side = -np.sign(seen[2, -1, 1])
        self.map = chart = InfluenceMap(self.stage, self.side, seen.reshape(-1, 2), plot.fit(), free_side)
        starts = plot.to_screen(np.column_stack([plot.fit().x, plot.fit().y]))
        flying = chart.arrivals(Overlay(self.stage, self.layout.body).shown(), starts, seen[2], flown)
        gone = hide(self.plane, self.peeled, shifts.parts)
        self.play(gone.during(0, 0.5), show(chart, flying, plot.points, plot.old_line, plot.wedge).during(0.5, 1))
        self.play(flown.to(1.0).steadily(), run_time=2.8)
        cloud = chart.scatter(lambda: spots(plot.found(), np.arange(plot.index)))
        self.spot = chart.dots(lambda: spots(plot.found(), plot.index), "residual", radius=10, glow=True)
        self.visited = [mark for k in range(3) for mark in chart.name("ABC"[k], seen[k, -1])]
        self.play(hide(flying), show(cloud, self.spot, self.visited, self.rings, self.letters), run_time=0.5)

        self.say(f"A large {D} takes both: {A} lacks leverage, and {B} lacks a residual.")
        self.show_formula(SHORT_CUT)
        # At B an exact table would have no noise, and so no r.
        tour = plot.point.through(self.a, self.c if self.trial.rows.fit.exact else self.b)
        self.play(show(chart.levels).during(0, 0.2), tour.during(0.15, 1), run_time=4.6)
        n = plot.fit().n
        self.say(f"One rule flags any {D} above 4/{math('n')}, here 4/{n}. It often flags clean rows too.")
        flagged = np.flatnonzero(plot.found().cooks_distance[:-1] > 4 / n)
        self.flags = [plot.rings(flagged), chart.dots(spots(plot.found(), flagged), "ink", radius=12, ring=True)]
        self.play(show(chart.rule).during(0, 0.4), draw(*self.flags).during(0.4, 1), run_time=2)

    @beat
    def masking(self) -> None:
        """Copies of the outlier each look less guilty, while together they move the line further."""
        plot, chart = self.plot, self.map
        self.say(f"Copies of {C} mask each other: leave one out, and the rest hold the line.")
        self.note(f"{self.trial.note}The copies are added points.")
        self.play(hide(self.flags, self.visited[:4]).during(0, 0.3), plot.point.to(self.c), run_time=1.1)
        first, trail = plot.distance(), [spots(plot.found(), plot.index)]
        one_fewer = Derived(lambda: plot.found().leave_one_out_coefficients[plot.index])
        dotted, name = plot.reference("without one", one_fewer, "ink")
        clean = plot.reference("without any", self.before, "optimum")[1]
        self.marks = [plot.tag(lambda: f"C × {round(plot.copies())}", self.c), clean, dotted]
        self.meanwhile(hide(self.rings, self.letters).during(0, 0.5), show(self.marks).during(0.5, 1))
        for total in range(2, self.copies + 1):
            self.play(plot.add_copy() & chart.n.to(float(plot.index + total)), run_time=3.9 / (self.copies - 1))
            trail.append(spots(plot.found(), plot.index))
            self.marks.append(chart.dots(trail[-1], "residual", radius=5).shown())
        self.say(f"The line moves further, yet each {D} falls from {score(first)} to {score(plot.distance())}.")
        path = chart.path(trail, "residual", width=2)
        self.marks += [name, path]
        self.play(show(name).during(0, 0.3), draw(path), run_time=1.6)

    @beat
    def own_rows(self) -> None:
        """The table's own most influential rows, and any that mask each other."""
        data, found = self.data, ols_core.influence(self.data.fit)
        pinned, top = np.flatnonzero(found.leverage == 1), found.most_influential(3)
        own = Suspects(self.stage, (self.main, self.side), data, self.drawn, found, self.map.side)
        if len(pinned):
            self.say(f"In the table itself, {own.row_name(pinned[0])} has leverage 1: the fit must pass through it.")
        elif len(top):
            largest = score(found.cooks_distance[top[0]])
            self.say(f"In the table itself, {own.row_name(top[0])} has the largest {D}: {largest}.")
        else:
            self.say("The table itself is fitted exactly, so leaving a row out changes nothing.")
        named = [*pinned[:1], *top][:3]
        self.note(f"Where {math('r')} is 0/0, it is drawn as 0." if data.fit.exact else numbering(data, named))
        self.return_to(own)
        self.play(own.point_out(named), run_time=0.8)
        if len(pinned):
            self.say(f"Wherever it goes, the fit follows. No other row can check it, so it has no {D}.")
            self.note(f"The red dot is that row, moved. Its {math('r')} is 0/0, drawn as 0. {numbering(data, named)}")
            self.play(*own.wiggle(pinned[0]), run_time=4.6)
        elif len(group := steering.masked_group(found)):
            together = score(steering.distance_from(data.fit, steering.leave_out(found, group)))
            self.say(f"But {len(group)} rows mask each other. Left out together, their {D} is {together}.")
            self.show_formula(DISTANCE)
            self.play(own.point_out(group), run_time=0.8)
            self.leave_out(own, group, f"those {len(group)} rows", f"{D} of all {len(group)}")
        elif len(top):
            self.leave_out(own, top[:1], own.row_name(top[0]), f"its {D}")
        self.say("A row with influence deserves a second look, not automatic deletion.")

    def return_to(self, own: Suspects) -> None:
        """Take the added points away, and bring in every row and predictor."""
        plot, chart, x, y = self.plot, self.map, own.plot.x_axis, own.plot.y_axis
        self.readouts()
        added = hide(self.marks, self.visited, self.spot, plot.handle, plot.old_line, plot.wedge)
        self.play(added, plot.copies.to(0.0), run_time=0.8)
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
