"""Leverage, Cook's distance and masking. Render it with `manim render scenes/influence.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

import ols_core
from ols_core import steering
from ols_core.arrays import Indices
from olsanim.stage.kit import (
    Derived, Lesson, Readout, Signal, beat, draw, fade, hide, math, number, percent, short_name, show, tint,
)  # fmt: skip
from olsanim.stage.panels.cook import D, InfluenceMap, LinePlane, round_radii, spots
from olsanim.stage.panels.experiment import Experiment, change
from olsanim.stage.panels.lines import wedge
from olsanim.stage.panels.suspects import Suspects
from olsanim.stage.panels.tug import PIVOT, TugPlot

LEVERAGE = math("column(h_i) = Δ fit(hat(y)_i) slash Δ data(y_i)")
DISTANCE = math("residual(D_i) = ‖fit(hat(y)) - optimum(hat(y)_((i)))‖^2 #h(-0.1em) slash (p thin s^2)")
SHORT_CUT = math("residual(D_i) = (r_i^2 slash p) dot column(h_i) slash (1 - column(h_i))")
MEAN = f"mean\N{NO-BREAK SPACE}{PIVOT}"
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

    @beat
    def three_points(self) -> None:
        """Which of three odd points matters most?"""
        plot = self.plot.shown()
        self.say("Add one of these three odd points. Which would move the line most?")
        self.note(self.trial.note)
        self.play(draw(plot.points), draw(plot.model).during(0.5, 1), run_time=1.8)
        self.play(*(show(self.rings[k], self.letters[k]).during(k / 3, (k + 1) / 3) for k in range(3)), run_time=1.8)
        self.wait(1.4)

    @beat
    def lift(self) -> None:
        """Lifting a central point shifts the line, and does not tilt it."""
        plot = self.plot
        self.say(f"Lift a point from the middle up to {A}. The line rises, but does not tilt.")
        self.readouts(self.slope)
        self.play(show(plot.handle, plot.gap, plot.wedge, plot.old_line), run_time=0.7)
        self.play(plot.point.to(self.a), show(plot.names).during(0.6, 1), run_time=3.2)
        self.say(
            f"It follows {percent(plot.leverage())} of the way. That share is the point’s {tint('column', 'leverage')}."
        )
        self.show_formula(LEVERAGE)
        self.readouts(self.slope, self.leverage)
        self.play(plot.close_up(), show(plot.share, plot.rest).during(0.7, 1), run_time=2.2)

    @beat
    def slide(self) -> None:
        """A point far out along the line has leverage, and does no harm."""
        plot = self.plot
        self.say(f"Slide it along the line to {B}. It pulls on nothing, so the line stays put.")
        self.play(plot.zoom(), hide(plot.share, plot.rest).during(0, 0.3), run_time=1.2)
        self.play(plot.point.to(plot.mean), hide(plot.names).during(0, 0.4), run_time=1.1)
        self.reach = [*plot.reach(), plot.pivot]
        self.play(
            show(self.reach).during(0, 0.15),
            plot.point.to(self.b),
            hide(self.letters[1]).during(0.7, 0.9),
            run_time=3.6,
        )
        self.say(f"But leverage grows away from the {MEAN}. The line follows {percent(plot.leverage())} of a nudge.")
        self.play(plot.point.through(self.b + plot.nudge, self.b - plot.nudge, self.b), run_time=4.2)

    @beat
    def pull(self) -> None:
        """Off the line as well, the point takes the line with it."""
        plot, distances = self.plot, self.trial.distances
        self.say(f"Now pull it to {C}. The slope {change(self.before[1], self.after[1], ('optimum', 'fit'))}.")
        self.readouts(self.slope, self.leverage, Readout(f"Cook’s {D}", plot.distance, "residual", like=1.0))
        self.play(hide(self.reach), show(self.letters), run_time=0.5)
        self.play(plot.point.to(self.c), show(plot.share, plot.names).during(0.5, 0.9), run_time=3.4)
        self.say(f"{(A, B, C)[distances.argmax()]} matters most. Cook’s distance {D} puts a number on it.")
        self.scores = [plot.tag(f"{'ABC'[k]}: {D} = {number(distances[k])}", self.trial.places[k]) for k in range(3)]
        self.play(hide(self.letters).during(0, 0.4), show(self.scores).during(0.4, 1), run_time=1.0)

    @beat
    def leave_one_out(self) -> None:
        """Each row is left out in turn: a ghost line, and a point among the loss contours."""
        plot, found, x = self.plot, self.trial.alone[2], self.trial.rows.x[:, 0]
        lines, order, done = found.leave_one_out_coefficients, np.argsort(x), Signal(0.0)
        lengths = np.sqrt(np.nan_to_num(found.cooks_distance))
        near, far = max(lengths[:-1].max(), lengths[-1] / 100), lengths.max()
        self.say("Why a distance? Leave out each row in turn, and plot each new line as a point.")
        self.play(
            hide(self.scores, self.rings, plot.share, plot.gap, plot.wedge, plot.old_line, plot.names), run_time=0.4
        )
        self.play(plot.box.to(self.main), show(self.letters[2]), run_time=0.9)
        plot.pivot_x.set(0.0 if plot.x_range()[0] < 0 < x.min() else float(x.min()))
        self.plane = plane = LinePlane(self.stage, self.side, steering.Ruler.of(found.fit), plot.pivot_x, near)
        fine, self.radii = plane.contours(near * np.array([1, 2, 3]) / 3), round_radii(1.1 * far)
        ghosts, *blank = plot.ghosts(lines, order, done)
        cloud, latest = plane.cloud(lines[order], done)
        self.play(show(plane, fine, cloud, plot.pivot, ghosts, blank, latest), run_time=0.5)
        quickening = done.to(len(x), lambda _, end, time: end * time**2).steadily()
        self.play(quickening, hide(blank, latest).during(0.95, 1), run_time=5.5)

        verb = "leaps" if lengths[-1] > 2 * near else "moves"
        self.say(f"Leave out {C}, and the line {verb} across the contours of the loss.")
        gone = Signal(0.0)
        line = Derived(lambda: steering.leave_out(found, [plot.index], share=gone()))
        dotted, name = plot.reference("without C", line, "optimum")
        *jump, label = plane.jump(line, "without C")
        self.peeled = [ghosts, dotted, name, wedge(plot, line, plot.beta)]
        self.play(
            show(jump, dotted, self.peeled[-1]).during(0, 0.1),
            gone.to(1.0) & plane.reach_out(far) & hide(plot.handle) & show(self.rings[2]),
            (show(plane.contours(self.radii)) & hide(fine)).during(0.2, 0.8),
            show(name, label).during(0.7, 1),
            run_time=3.4,
        )

    @beat
    def distance(self) -> None:
        """The contours are made round, and Cook's distance is a squared length."""
        plot, plane, turns = self.plot, self.plane, Signal(0.0)
        self.say(f"Slide {PIVOT} to the mean, then rescale the axes until the contours are circles.")
        self.play(plot.pivot_x.to(float(plane.ruler.mean[0])), show(plot.handle), hide(self.peeled[0]), run_time=2.8)
        self.play(plane.rounded.to(1.0), run_time=2.0)
        self.say("Shifted or tilted, every line on one circle moves the predictions equally far.")
        self.shifts = plot.shifts(lambda: plane.ruler.turned(self.before, turns()))
        arc, *arm = plane.compass(self.before, turns)
        self.play(show(self.shifts, arc, arm), hide(self.peeled[2:]), fade(0.3, plot.points), run_time=0.6)
        self.play(turns.to(1.0), run_time=5.0)
        self.say(
            f"So influence is a length. Cook’s distance is its square: {tint('residual', number(plot.distance()))}."
        )
        self.show_formula(DISTANCE)
        self.note(f"{self.trial.note} {math('p = 2')} coefficients; {math('s')} is the residual SD.")
        labels = [plane.length_label(self.before), *plane.contour_labels(self.radii, self.before)]
        self.play(show(labels, self.peeled[2]), hide(arm, self.shifts[1]), fade(0.4, arc), run_time=0.8)

    @beat
    def contours(self) -> None:
        """Residual against leverage, with Cook's contours and the 4/n mark."""
        plot, alone = self.plot, self.trial.alone
        self.say(f"A large {D} takes both a {tint('residual', 'residual')} and {tint('column', 'leverage')}.")
        self.show_formula(SHORT_CUT)
        self.note(self.trial.note)
        seen = np.array([spots(found, np.arange(plot.index + 1)) for found in alone])
        self.map = chart = InfluenceMap(
            self.stage, self.side, seen.reshape(-1, 2), plot.fit(), -np.sign(seen[2, -1, 1])
        )
        chart.scatter(lambda: spots(plot.found(), np.arange(plot.index))).shown()
        self.spot = chart.dots(lambda: spots(plot.found(), plot.index), "residual", radius=10, glow=True).shown()
        self.visited = [mark for k in range(3) for mark in chart.name("ABC"[k], seen[k, -1])]
        self.play(hide(self.plane, self.peeled, self.shifts, plot.pivot), show(plot.points), run_time=0.5)
        self.play(
            show(chart, chart.levels, self.visited, self.rings, self.letters, plot.wedge, plot.old_line), run_time=0.6
        )
        self.play(plot.point.through(self.b, self.a), run_time=3.8)
        self.say(f"Past 4/{math('n')}, look at a row, but don’t just delete it: clean data strays there too.")
        self.play(show(chart.rule), run_time=0.8)
        self.play(plot.point.to(self.c), run_time=3.0)

    @beat
    def masking(self) -> None:
        """Copies of the outlier each look less guilty, while the fit gets worse."""
        plot, chart, first = self.plot, self.map, self.plot.distance()
        self.say(f"Add copies of {C}. Leave one out, and the others still hold the line.")
        one_fewer = Derived(lambda: plot.found().leave_one_out_coefficients[plot.index])
        tally = plot.tag(lambda: f"C × {round(plot.copies())}", self.c)
        _, clean = plot.reference("without any", self.before, "optimum")
        dotted, name = plot.reference("without one", one_fewer, "ink", outer=True)
        self.marks = [tally, clean, dotted, wedge(plot, one_fewer, plot.beta)]
        self.play(
            hide(self.rings, self.letters, plot.wedge, self.visited[:4]), show(self.marks).during(0.5, 1), run_time=0.6
        )
        trail = [spots(plot.found(), plot.index)]
        for total in range(2, self.copies + 1):
            grow = plot.add_copy() & chart.n.to(float(plot.index + total))
            self.play(grow, show(name).during(0.6, 1), run_time=4.2 / (self.copies - 1))
            trail.append(spots(plot.found(), plot.index))
            self.marks.append(chart.dots(trail[-1], "residual", radius=5).shown())
        last = number(plot.distance())
        self.say(f"The fit is worse, yet {D} has fallen from {number(first)} to {last}. They mask each other.")
        self.marks += [name, chart.path(trail, "residual", width=2), chart.trail_end(f"C × {self.copies}", trail[-1])]
        self.play(show(self.marks), run_time=0.6)

    @beat
    def own_rows(self) -> None:
        """The table's own most influential rows, and any that mask each other."""
        data, found = self.data, ols_core.influence(self.data.fit)
        pinned, top = np.flatnonzero(found.leverage == 1), found.most_influential(3)
        own = Suspects(self.stage, (self.main, self.side), data, self.drawn, found, self.map.side)
        if len(pinned):
            self.say(f"In the table itself, {own.row_name(pinned[0])} has leverage 1: the fit must pass through it.")
        elif len(top):
            largest = number(found.cooks_distance[top[0]])
            self.say(f"In the table itself, {own.row_name(top[0])} has the largest {D}: {largest}.")
        else:
            self.say("The table itself is fitted exactly, so leaving a row out changes nothing.")
        self.return_to(own)
        self.play(own.point_out([*pinned[:1], *top][:3]), run_time=0.8)
        if len(pinned):
            self.say(f"Wherever it goes, the fit follows. No other row can check it, so it has no {D}.")
            self.note(f"The red dot is {own.row_name(pinned[0])}, moved. Its {math('r')} is 0/0, drawn as 0.")
            self.play(*own.wiggle(pinned[0]), run_time=4.6)
        elif len(group := steering.masked_group(found)):
            together = number(steering.distance_from(data.fit, steering.leave_out(found, group)))
            self.say(f"But {len(group)} rows mask each other. Left out together, their {D} is {together}.")
            self.play(own.point_out(group), run_time=0.8)
            self.leave_out(own, group, f"the {len(group)} masked rows")
        elif len(top):
            self.leave_out(own, top[:1], own.row_name(top[0]))

    def return_to(self, own: Suspects) -> None:
        """Take the added points away, and bring in every row and predictor."""
        plot, chart, x, y = self.plot, self.map, own.plot.x_axis, own.plot.y_axis
        self.note(f"Where {math('r')} is 0/0, it is drawn as 0." if own.found.fit.exact else "")
        self.readouts()
        self.play(
            hide(self.marks, self.visited, self.spot, plot.handle, plot.old_line), plot.copies.to(0.0), run_time=0.8
        )
        if plot.rows is self.data:
            zoom = plot.zoom((x.low, x.high), (y.low, y.high)) & chart.look_at(own.seen)
            self.play(zoom, chart.n.to(float(self.data.n)), run_time=1.4)
            # The new panels now look just like the old, so they take over in one frame.
            self.play(show(own) & hide(plot, chart), rate_func=np.ceil, run_time=0.1)
        else:
            self.play(hide(plot, chart).during(0, 0.4), show(own).during(0.4, 1), run_time=1.4)

    def leave_out(self, own: Suspects, rows: Indices, name: str) -> None:
        """Leave real rows out, and follow the slope that changes most."""
        full, end = self.data.fit, steering.leave_out(own.found, rows)
        term = steering.most_changed_slope(full, end)
        was, now, slope = full.coefficients[term], end[term], "slope"
        if not own.plot.has_line:
            slope = f"slope of {short_name(full.terms[term], 14)}"
            self.note(f"Every predictor is used. Green rings are the predictions without {name}.")
        self.say(f"Without {name}, the {slope} {change(was, now, ('fit', 'optimum'))}.")
        like = max(steering.distance_from(full, end), 0.01)
        self.readouts(
            Readout(slope, lambda: own.without()[term], "optimum", max(abs(was), abs(now))),
            Readout(f"Cook’s {D}", lambda: steering.distance_from(full, own.without()), "residual", like),
        )
        self.play(*own.leave_out(rows), run_time=3.8)
