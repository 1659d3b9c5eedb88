"""The singular value decomposition of the design. Render it with `manim render scenes/svd.py`."""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.svd import factors
from olsanim.scenes.figures.svd.bunching import BunchingPlot
from olsanim.scenes.figures.svd.drawn_units import DrawnUnits
from olsanim.scenes.figures.svd.level_rings import LevelRings
from olsanim.scenes.figures.svd.moves import CIRCLE, MovesView
from olsanim.scenes.figures.svd.patterns import PatternPlot
from olsanim.scenes.figures.svd.readings import Readings

from ols_core import sampling
from ols_core.singular import Svd2D, Weakening, compass, off_plane
from olsanim.stage.equation import equation
from olsanim.stage.kit import (
    FRONT,
    Derived,
    Lesson,
    Overlay,
    Readout,
    Role,
    Seed,
    Signal,
    Switch,
    beat,
    draw,
    fade,
    geometric,
    hide,
    math,
    number,
    show,
    tint,
)  # fmt: skip

V1, V2, S1, S2, U1, U2, U, X, Y = map(math, ("v_1", "v_2", "σ_1", "σ_2", "u_1", "u_2", "U", "X", "data(y)"))
BARS = tint("column", "bars")
TURN = 2 * np.pi
REFITS, LINES, SHAKES = 120, 30, 4


class SingularValues(Lesson):
    """Take the design apart into a turn, a stretch and a laying down, and run them backwards to fit."""

    title = "The singular value decomposition"
    formula = math("Δ hat(y) = X thin Δ β")
    order = 6

    shrink: Annotated[
        float, msgspec.Meta(ge=1.5, le=20), "how many times to shrink the small singular value"
    ] = 4.0
    seed: Annotated[Seed, "for the simulated noise"] = 0

    def setup(self) -> None:
        self.units = units = DrawnUnits.of(self.data)
        self.plane = plane = units.space.plane
        self.svd, self.best = Svd2D.of(plane.bowl, rows=self.data.n), plane.bowl.optimum
        self.is_round = self.svd.values[0] < 1.05 * self.svd.values[1]
        self.weakening, self.share = Weakening(plane), Signal(1.0)
        self.now = Derived(lambda: self.weakened(self.share()))
        self.point, self.tone, self.angle = Switch(self.best), Signal[Role]("fit"), Signal(0.0)
        self.noise_level = sampling.noise_level(self.data.fit) / units.response.scale
        self.shocks = self.noise_level * sampling.noise(2, draws=REFITS, seed=self.seed)

        self.main, self.side = self.layout.body.split(0.62, 0.38)
        names = units.space.axis_names if plane.is_slice else factors.CHANGE_NAMES
        self.view = MovesView(self.stage, self.main, self.svd, names).shown()
        self.marker, rows = self.view.marker(self.point, self.tone), units.convert(self.drawn)
        self.plot = BunchingPlot(
            self.stage, self.side, rows, plane, point=self.point, share=self.share, colour=self.tone
        ).shown()
        self.values = [Readout(S1, lambda: self.now().values[0]), Readout(S2, lambda: self.now().values[1])]
        self.loss = Readout(
            "loss", lambda: self.now().bowl.loss(self.point()), "residual", float(rows.y.var()) / 10
        )
        self.note(units.note)
        self.show_formula(self.formula if plane.is_slice else factors.CHANGES)

    def weakened(self, share: float) -> Svd2D:
        return Svd2D.of(self.weakening.bowl(share), rows=self.data.n, like=self.svd)

    @beat
    def changes(self) -> None:
        """Every step of length 1 is tried, to find those that move the predictions most and least."""
        view, plot, angle, (most, least), grown = (
            self.view,
            self.plot,
            self.angle,
            self.svd.values,
            Signal(0.0),
        )
        probe = Derived(lambda: grown() * compass(angle()))
        self.point.set(lambda: self.best + probe())
        self.probe, self.unmoved = [view.pointer(probe), view.marker(probe)], plot.unmoved()
        self.bars = plot.path(plot.bars, "column", width=3)
        self.say("Which step in the coefficients moves the predictions most?")
        self.play(draw(view.rim, plot.model), show(view.disc), run_time=2.2)
        self.play(fade(0.35, plot.points), show(self.unmoved), run_time=1.2)
        if plot.has_line:
            self.say(
                f"Add 1 to the intercept, and all rise by 1. Add 1 to the slope, and each rises by its {math('x')}."
            )
        self.play(show(self.probe, self.bars).during(0, 0.3), grown.to(1.0), run_time=1.6)
        if plot.has_line:
            self.wait(1.4)
            self.play(angle.to(TURN / 4), run_time=2.2)

        self.say(f"Try every step of length 1. The {BARS} show the move that it makes.")
        self.show_formula(factors.SIZE)
        self.readouts(Readout("size of the move", lambda: self.svd.movement(probe()), "column", least))
        self.play(
            angle.to(first := TURN + self.svd.angle % TURN),
            hide(self.unmoved[1:]).during(0, 0.1),
            run_time=4.6,
        )
        if self.is_round:
            self.say(
                f"Here it hardly matters: {V1} moves them by {number(most)}, and {V2} by {number(least)}."
            )
        else:
            self.say(
                f"Step {V1} moves them most: {number(most)}. At a right angle, {V2} moves them least: {number(least)}."
            )
        self.play(show(view.arrows[0], view.v_names[0]).during(0, 0.4), run_time=1.8)
        self.play(angle.to(first + TURN / 4), run_time=1.8)
        self.play(show(view.arrows[1], view.v_names[1], view.quarter), run_time=0.7)

    @beat
    def turn(self) -> None:
        """Vᵀ turns the two directions onto the axes, and the shaded quarter shows that nothing is mirrored."""
        view = self.view
        self.say(
            f"{X} acts on a step in three stages. First, {math('V^⊤')} turns {V1} and {V2} onto the axes."
        )
        self.show_formula(factors.forwards("V"))
        legend = view.legend.become(factors.v_matrix(self.svd) * (self.plot.has_line and self.layout.is_wide))
        self.play(legend, view.named.to(0.0), self.angle.to(self.angle() - TURN / 4), run_time=1.6)
        renamed = hide(view.v_names).during(0, 0.2), show(view.turned_names).during(0.8, 1)
        self.play(view.turned.to(1.0), *renamed, run_time=2.8)

    @beat
    def stretch(self) -> None:
        """Σ stretches the circle into an ellipse whose half-axes are the singular values."""
        view = self.view
        self.say(
            f"Then {math('Σ')} stretches each to the size of its move: its singular value, {S1} or {S2}."
        )
        self.show_formula(factors.forwards("Σ"))
        legend = view.legend.become(factors.sigma_matrix(self.svd) * self.layout.is_wide)
        self.play(view.follow(CIRCLE, 0.07, lag=1.25), legend, hide(view.turned_names), run_time=0.7)
        self.play(view.stretched.to(1.0), run_time=2.8)
        self.play(show(view.lengths), run_time=0.8)

    @beat
    def lay_down(self) -> None:
        """U lays the ellipse, unchanged, in the column space. Its two columns are patterns of moves."""
        view, plot, angle, flown = self.view, self.plot, self.angle, Signal(0.0)
        self.say(
            f"Last, {U} lays the ellipse in the column space, where each arrow stands for {self.data.n:,} {BARS}."
        )
        self.show_formula(factors.forwards("U"))
        leaving = hide(view.lengths) & view.legend.become("")
        self.play(leaving.during(0, 0.4), view.step_back(), view.turn(14, 24), run_time=1.2)
        self.play(view.laid.to(1.0), view.turn(14, 56), show(view.ground_name).during(0.8, 1), run_time=2.0)
        self.play(angle.to(angle() + TURN), run_time=3.2)

        self.say(f"The {BARS} of {V1} and {V2}, scaled to size 1, are the columns of {U}: {U1} and {U2}.")
        columns = self.svd.patterns(self.plane.project(np.insert(plot.rows.x, 0, 1, axis=1)))
        self.patterns = [
            PatternPlot(self.stage, box, plot, columns, k) for k, box in enumerate(self.side.split(1, 1))
        ]
        first, second = self.patterns
        self.flight = first.flight(Overlay(self.stage, self.side).shown(), flown).shown()
        arriving = show(first, view.along_u[0]).during(0.5, 1)
        self.play(
            hide(plot, view.arrows).during(0, 0.4), flown.to(1.0), draw(view.axes[0]), arriving, run_time=1.8
        )
        self.play(angle.to(angle() + TURN / 4), show(second).during(0.5, 1), run_time=1.4)
        self.play(draw(second.bars, view.axes[1]), show(view.along_u[1]), run_time=1.2)

    @beat
    def read_y(self) -> None:
        """y is off the plane. Uᵀ reads it along the plane's two axes, and drops the residual."""
        view, y, exact = self.view, self.svd.y, self.data.fit.exact
        self.say(
            f"To fit, start from {Y} and undo each stage. Here {Y} {'lies in' if exact else 'is off'} the plane."
        )
        self.show_formula(factors.backwards())
        self.readouts(*self.values)
        self.read, self.pointer = Readings(view), view.pointer(self.best)
        leaving = hide(
            self.patterns, self.flight, self.probe, self.bars, self.unmoved, view.axes, view.along_u
        )
        self.play(leaving, hide(view.ground_name, self.plot.model), view.greyed.to(1.0), run_time=0.4)
        self.point.set(self.best)
        wide = self.main if self.layout.is_tall else self.layout.body
        room = view.follow(self.read.extent, 0.04, lag=1.3) & view.look_across() & view.box.to(wide)
        self.play(room, draw(*self.read.response).during(0.3, 1), run_time=1.8)
        if not exact and y[2] < (width := view.window().size[0]) / 30:
            self.note(f"Zoomed in on the tip of {Y}.")
            self.play(view.close_up(y * (1, 1, 0.5), max(5 * y[2], width / 40)), run_time=1.0)
        self.play(draw(self.pointer, *self.read.gap), show(self.marker, self.read.fit_name), run_time=1.4)

        dropped = (
            "There is no residual to drop" if exact else f"It cannot see the {tint('residual', 'residual')}"
        )
        self.say(f"{math('U^⊤')} looks straight down, and reads {Y} along {U1} and {U2}. {dropped}.")
        self.show_formula(factors.backwards("U"))
        self.note(self.units.note)
        leaving = hide(self.read.gap, self.read.response).during(0.75, 1)
        self.play(view.step_back(), view.turn(0, 90), leaving, run_time=2.0)
        self.play(draw(*view.axes), show(view.along_u), run_time=1.0)
        self.play(draw(self.read.guides), show(self.read.named).during(0.5, 1), run_time=1.4)

    @beat
    def divide(self) -> None:
        """Each reading is divided by its singular value."""
        view, read = self.view, self.read
        self.say(f"{math('Σ^(-1)')} undoes the stretch by dividing: {factors.divisions(self.svd)}.")
        self.show_formula(factors.backwards("Σ"))
        self.play(view.pick_up(), hide(read.named, read.fit_name, view.along_u).during(0, 0.5), run_time=0.6)
        view.stand_up()
        self.play(show(read.numbers), show(self.plot.points), run_time=0.5)
        self.play(view.stretched.to(0.0), view.box.to(self.main), run_time=2.6)
        self.play(show(self.plot), run_time=0.4)

    @beat
    def turn_back(self) -> None:
        """V turns the result back, onto the least-squares answer."""
        view, space = self.view, self.units.space
        answer = ": " if self.units.as_given else ". In raw units, "
        answer += equation(self.data, self.data.fit.coefficients, 3)
        self.say(
            f"{math('V')} turns it back, onto the {tint('optimum', 'best fit')}{answer * self.plot.has_line}."
        )
        self.show_formula(factors.backwards("V"))
        self.landing = [view.target(self.best), view.tag(math("hat(β)"), self.best, "optimum", gap=34)]
        self.play(view.turned.to(0.0), view.follow(self.read.extent, 0.1), run_time=2.4)
        self.tone.set("optimum")
        view.names.set(space.axis_names)
        self.readouts(*(replace(readout, colour="optimum") for readout in space.readouts(self.point)))
        self.play(view.named.to(1.0), show(self.landing, view.along_v), draw(self.plot.model), run_time=1.0)

    @beat
    def contours(self) -> None:
        """The loss contours lie along the same two directions, with the reciprocal lengths."""
        view, read, (large, small), angle = self.view, self.read, self.svd.values, Signal(0.0)
        self.rings = rings = LevelRings(view, self.now, 3 * self.shrink * self.noise_level)
        contours, times = tint("surface", "contours"), f"{S1} ÷ {S2} = {number(large / small, 2)}"
        if self.is_round:
            self.say(f"The loss rises alike along {V1} and {V2}, so its {contours} are nearly circles.")
        else:
            self.say(
                f"The loss rises slowest along {V2}, so its {contours} are {times} times as long as wide."
            )
        self.show_formula(factors.LOSS)
        self.readouts(*self.values, self.loss)
        leaving = hide(
            view.figure, view.axes, view.along_v, self.landing, self.pointer, read.guides, read.numbers
        )
        widest = self.weakened(self.weakening.share_for(self.shrink)).refits(self.shocks) - self.best
        self.play(leaving, run_time=0.4)
        self.play(
            view.look_at([*rings.ring, *(self.best + widest), *(self.best - widest)], 0.05), run_time=0.9
        )
        self.tone.set("fit")
        self.answer = view.dots(lambda: view.at(self.best), "optimum", radius=8, z=FRONT + 1).shown()
        self.directions, self.contour = [*rings.direction(0), *rings.direction(1)], rings.trace(angle).shown()
        self.play(show(self.directions), self.point.to(lambda: rings.on_ring(angle())), run_time=0.8)
        self.play(angle.to(TURN), show(rings.inner).during(0.85, 1), run_time=3.8)

    @beat
    def noise(self) -> None:
        """As the small singular value shrinks, noise is magnified along one direction."""
        view, plot, rings, level, shaken = self.view, self.plot, self.rings, self.noise_level, Signal(0.0)
        rest = off_plane(plot.rows.x, level * sampling.noise(plot.rows.n, draws=SHAKES, seed=self.seed + 1))
        self.refits = refits = Derived(lambda: self.now().refits(self.shocks))
        where = "alike in every direction" if self.is_round else f"most along {V2}"
        self.say(f"Noise in {Y} is divided by {S1} and {S2} too, so new fits spread {where}.")
        self.show_formula(factors.NOISE)
        units = " in rescaled units" * (not self.units.as_given)
        self.note(f"Simulated noise, with standard deviation {number(level)}{units}.")
        self.readouts(*self.values)
        self.play(hide(self.contour, rings.inner), self.point.to(self.best), run_time=0.6)
        self.point.set(plot.shake(refits()[:SHAKES], rest, shaken))
        first = view.dots(lambda: view.at(refits()[: min(int(shaken()), SHAKES)]), "fit", radius=4).shown()
        self.play(shaken.through(*range(1, SHAKES + 2)), run_time=2.8)
        dots = view.dots(lambda: view.at(refits()[SHAKES:]), "fit", radius=4, opacity=0.75)
        self.cloud = [first, dots, *plot.fan(lambda: refits()[:LINES])]
        self.play(draw(dots), show(self.cloud[2:]), hide(self.marker), run_time=1.3)

        cause, times = (
            "Slide the points together" if plot.has_line else "Weaken that direction",
            number(self.shrink),
        )
        self.say(f"{cause}: {S2} shrinks {times} times, so the fits spread {times} times as far along {V2}.")
        self.note(f"The rows are moved along the fit. {self.units.note * plot.has_line}")
        self.before = rings.bracket(refits(), "before")
        self.play(show(self.before), run_time=0.9)
        self.play(self.share.to(self.weakening.share_for(self.shrink), geometric), run_time=4.0)

    @beat
    def pseudoinverse(self) -> None:
        """At zero a whole line of coefficients fits equally well, and the pseudoinverse picks the shortest."""
        view, rings, flat = self.view, self.rings, self.weakened(0.0)
        shortest, (across, along), near = (
            flat.shortest,
            flat.directions,
            max(float(np.hypot(*flat.shortest)), 0.5),
        )
        offset = float((self.best - shortest) @ along)
        aside = np.copysign(max(abs(offset), near), offset) * along
        self.say(f"When {S2} is 0, steps along {V2} move no prediction, so they all fit equally well.")
        self.show_formula(factors.NO_INVERSE)
        length = Readout(
            f"length of {math('β')}", lambda: np.linalg.norm(self.plane.lift(self.point())), "fit"
        )
        self.readouts(self.values[1], self.loss, length)
        self.play(
            hide(self.cloud, self.answer, self.before, self.directions), show(self.marker), run_time=0.4
        )
        room = view.look_at([0 * along, 1.4 * shortest, shortest + aside, shortest - 0.6 * aside], 0.14)
        self.play(self.share.to(0.0), room, run_time=1.4)
        self.play(show(rings.solutions(shortest + 0.75 * aside)), run_time=0.6)
        self.play(self.point.to(shortest - 0.6 * aside), run_time=2.4)

        self.say(
            f"The pseudoinverse {math('X^+')} takes none of {V2}, which gives the shortest {math('fit(β)')}."
        )
        self.show_formula(factors.PSEUDOINVERSE)
        arrow, circle = rings.length(self.point)
        self.play(show(arrow, circle), run_time=0.8)
        self.play(self.point.to(shortest), run_time=2.4)
        self.play(show(foot := rings.foot()), run_time=0.7)

        self.say("So the more a step moves the predictions, the better the data pin it down.")
        self.play(hide(circle, foot), run_time=0.4)
        nudge = np.copysign(0.3 * near, -across @ shortest) * across
        self.play(self.point.to(shortest + nudge), run_time=1.4)
        self.play(self.point.to(shortest), run_time=1.4)
        self.play(show(foot), run_time=0.4)
