"""The singular value decomposition of the design. Render it with `manim render scenes/svd.py`."""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from ols_core import sampling
from ols_core.singular import Moves, ResponseUnits, Weakening, compass, off_plane
from ols_core.valley import Plane
from olsanim.stage.kit import (
    FRONT, Derived, Lesson, Readout, Role, Seed, Signal, Switch,
    beat, draw, fade, geometric, hide, math, number, show, steady, tint,
)  # fmt: skip
from olsanim.stage.panels import factors
from olsanim.stage.panels.bunching import BunchingPlot
from olsanim.stage.panels.coefficients import CoefficientSpace, equation, rescaled_name
from olsanim.stage.panels.level_rings import Cone, LevelRings
from olsanim.stage.panels.movement import SIZE, MovementPlot
from olsanim.stage.panels.moves import CIRCLE, MovesView
from olsanim.stage.panels.readings import Readings

V1, V2, S1, S2, U1, U2, X, Y = map(math, ("v_1", "v_2", "σ_1", "σ_2", "u_1", "u_2", "X", "data(y)"))
B0, B1, ONES, COLUMN = map(math, ("β_0", "β_1", "column(bold(1))", "column(x)"))
TURN = 2 * np.pi
REFITS, LINES, SHAKES = 120, 30, 5


class SingularValues(Lesson):
    """Take the design apart into a turn, a stretch and a laying down, and run them backwards to fit."""

    title = "The singular value decomposition"
    formula = math("Δ hat(y) = X thin Δ β")
    order = 6

    shrink: Annotated[float, msgspec.Meta(ge=1.5, le=20), "how many times to shrink the small singular value"] = 4.0
    seed: Annotated[Seed, "for the simulated noise"] = 0

    def setup(self) -> None:
        space, n = CoefficientSpace.of(self.data), self.data.n
        self.units = units = ResponseUnits.drawable(space.problem)
        problem = units.reshape(space.problem)
        self.space = space = replace(space, problem=problem, plane=Plane.of(problem))
        self.svd, self.best = Moves.of(space.plane.bowl, rows=n), space.plane.bowl.optimum
        self.weakening, self.share = Weakening(space.plane), Signal(1.0)
        self.now = Derived(lambda: self.weakened(self.share()))
        self.point, self.tone = Switch(self.best), Signal[Role]("fit")

        self.main, self.side = self.layout.body.split(0.62, 0.38)
        names = space.axis_names if space.plane.is_slice else factors.CHANGE_NAMES
        self.view = MovesView(self.stage, self.main, self.svd, names).shown()
        self.rings, self.marker = LevelRings(self.view, self.now), self.view.marker(self.point, self.tone)
        self.plot = BunchingPlot(
            self.stage, self.side, self.drawn, space, point=self.point, share=self.share, units=units, colour=self.tone
        ).shown()
        self.values = [Readout(S1, lambda: self.now().values[0]), Readout(S2, lambda: self.now().values[1])]
        spread = float(self.data.y.var()) / 10
        self.loss = Readout("loss", lambda: self.now().bowl.loss(self.point()) * units.scale**2, "residual", spread)
        self.small_print = factors.small_print(space, units)
        self.reminder = self.small_print if space.plane.is_slice else "Units are rescaled." * bool(self.small_print)
        self.note(self.small_print)
        self.show_formula(self.formula if space.plane.is_slice else factors.CHANGES)

    def weakened(self, share: float) -> Moves:
        return Moves.of(self.weakening.bowl(share), rows=self.data.n, like=self.svd)

    @beat
    def changes(self) -> None:
        """Every step of length 1 is tried, to find those that move the predictions most and least."""
        view, layout, (most, least), angle, grown = self.view, self.layout, self.svd.values, Signal(0.0), Signal(0.0)
        probe = Derived(lambda: grown() * compass(angle()))
        self.point.set(lambda: self.best + probe())
        self.tried = [view.pointer(probe), view.marker(probe), *self.plot.movements()]
        whole = () if self.space.plane.is_slice else (0, 1)
        self.steps, self.step_names = [view.step(j) for j in whole], [view.step_name(j) for j in whole]
        self.say("Which change of the coefficients moves the predictions most?")
        self.play(draw(view.rim, self.plot.model), show(view.disc), run_time=2.2)
        self.play(show(self.tried), fade(0.4, self.plot.points), grown.to(1.0), run_time=1.6)
        if self.steps:
            self.say(f"A step in {B0} adds the column {ONES} to them. A step in {B1} adds the column {COLUMN}.")
            self.play(show(self.steps[0], self.step_names[0]).during(0, 0.3), run_time=2.2)
            self.play(angle.to(TURN / 4), show(self.steps, self.step_names).during(0.7, 1), run_time=2.0)

        self.say("Try every step of length 1, and measure the move as a root sum of squares.")
        self.readouts(Readout(SIZE, lambda: self.svd.movement(probe()), "column", least))
        boxes = layout.body.columns(0.4, 0.3, 0.3) if layout.is_wide else [self.main, *self.side.split(1, 1)]
        self.graph, first = MovementPlot(self.stage, boxes[2], self.svd, angle), TURN + self.svd.angle % TURN
        room = view.box.to(boxes[0]) & self.plot.box.to(boxes[1])
        self.play(hide(self.step_names).during(0, 0.4), room, show(self.graph).during(0.6, 1), run_time=1.0)
        self.play(angle.to(first), run_time=3.8)
        if most < 1.05 * least:
            self.say(f"Here it hardly matters: {V1} moves them by {number(most)}, and {V2} by {number(least)}.")
        else:
            self.say(f"{V1} moves them most: {number(most)}. At a right angle, {V2} moves them least: {number(least)}.")
        self.play(show(view.arrows[0], view.v_names[0], self.graph.extremes[0]), run_time=1.4)
        self.play(angle.to(first + TURN / 4), run_time=1.8)
        self.play(show(view.arrows[1], view.v_names[1], self.graph.extremes[1], view.quarter), run_time=0.7)

    @beat
    def turn(self) -> None:
        """Vᵀ turns the two directions onto the axes, and the shaded quarter shows that nothing is mirrored."""
        view, degrees = self.view, abs(np.degrees(self.svd.angle))
        self.say(f"{X} does its work in three moves. First, {math('V^⊤')} turns {V1} and {V2} onto the axes.")
        self.show_formula(factors.forwards("V"))
        self.readouts(Readout("turned by", lambda: f"{degrees * view.turned():.0f}°", like="180°"))
        leaving = hide(self.tried, self.graph, self.plot)
        self.play(leaving.during(0, 0.4), view.box.to(self.layout.body).during(0.3, 1), run_time=1.3)
        self.play(view.legend.become(factors.v_matrix(self.svd) * bool(self.steps)), view.named.to(0.0), run_time=0.5)
        self.point.set(self.best)
        self.play(view.turned.to(1.0), run_time=2.4)

    @beat
    def stretch(self) -> None:
        """Σ stretches the circle into an ellipse whose half-axes are the singular values."""
        view, (large, small) = self.view, self.svd.values
        sizes = f"{steady(large, large)} and {steady(small, small)}{'. It is a needle' * bool(large > 40 * small)}"
        self.say(f"Then {math('Σ')} stretches each axis by its singular value: {sizes}.")
        self.show_formula(factors.forwards("Σ"))
        self.readouts(*self.values)
        legend = view.legend.become(factors.sigma_matrix(self.svd))
        self.play(view.follow(CIRCLE, 0.12, lag=1.25), legend, hide(view.v_names), run_time=0.8)
        self.play(view.stretched.to(1.0), run_time=3.0)
        self.play(show(view.lengths, self.step_names), run_time=0.6)

    @beat
    def lay_down(self) -> None:
        """U lays the ellipse, unchanged, in the column plane, where the steps land on the columns of X."""
        view, legend = self.view, self.view.legend
        self.say(f"Last, {math('U')} lays it in a plane of the {self.data.n:,}-dimensional space of predictions.")
        self.show_formula(factors.forwards("U"))
        names = ONES, rescaled_name(self.data, self.space.rescaling, 15)
        self.columns = view.columns(names) if self.steps else []
        leaving = hide(view.lengths) & legend.become("")
        self.play(leaving.during(0, 0.4), view.step_back(), view.turn(14, 22), run_time=1.5)
        self.play(show(self.columns, view.ground_name), run_time=0.5)
        self.play(view.laid.to(1.0), view.turn(6, 50), hide(self.step_names).during(0.4, 0.7), run_time=3.0)
        if self.steps:
            self.say(f"The two steps land on {ONES} and {COLUMN}, so the three moves make {X}.")
            self.play(fade(0.3, view.figure), hide(view.arrows), run_time=1.0)
        self.say(f"The ellipse lies along {U1} and {U2}, the columns of {math('U')}.")
        self.play(
            draw(*view.axes), hide(view.arrows), show(view.figure), show(view.along_u).during(0.6, 1), run_time=1.6
        )

    @beat
    def read_y(self) -> None:
        """y is off the plane. Uᵀ reads it along the plane's two axes, and drops the residual."""
        view, y, exact = self.view, self.svd.y, self.data.fit.exact
        self.say(f"To fit, start from {Y} and undo each move. Here {Y} {'lies in' if exact else 'is off'} the plane.")
        self.show_formula(factors.backwards())
        self.read, self.pointer = Readings(view), view.pointer(self.best)
        leaving = hide(self.columns, self.steps, view.axes, view.along_u).during(0, 0.2)
        room = view.follow(self.read.extent, 0.04, lag=1.3) & view.look_across()
        self.play(leaving, room, draw(*self.read.response).during(0.3, 1), run_time=2.4)
        if not exact and y[2] < (width := view.window().size[0]) / 20:
            self.note(f"Zoomed in on the tip of {Y}. {self.reminder}")
            self.play(view.close_up(y * (1, 1, 0.5), max(5 * y[2], width / 40)), run_time=1.2)
        self.play(draw(self.pointer, *self.read.gap), show(self.marker, self.read.fit_name), run_time=1.4)

        dropped = "There is no residual to drop" if exact else f"The {tint('residual', 'residual')} vanishes"
        self.say(f"{math('U^⊤')} looks straight down. {dropped}, and two readings are left.")
        self.show_formula(factors.backwards("U"))
        self.note(self.small_print)
        leaving = hide(self.read.gap, self.read.response, view.ground_name)
        self.play(view.step_back(), view.turn(0, 90), leaving.during(0.75, 1), run_time=2.4)
        self.play(draw(*view.axes), show(view.along_u), run_time=0.9)
        self.play(draw(self.read.guides), show(self.read.named).during(0.5, 1), run_time=1.3)

    @beat
    def divide(self) -> None:
        """Each reading is divided by its singular value."""
        view, read = self.view, self.read
        self.say(f"{math('Σ^(-1)')} undoes the stretch by dividing: {factors.divisions(self.svd)}.")
        self.show_formula(factors.backwards("Σ"))
        self.play(view.pick_up(), hide(read.named, read.fit_name, view.along_u).during(0, 0.5), run_time=0.9)
        view.stand_up()
        self.play(show(read.numbers), run_time=0.3)
        self.play(view.stretched.to(0.0), run_time=3.2)

    @beat
    def turn_back(self) -> None:
        """V turns the result back, onto the least-squares answer."""
        view, arc = self.view, self.view.swing(self.best)
        answer = ". In the original units, " if self.small_print else ": "
        answer += equation(self.data, self.data.fit.coefficients, 3)
        self.say(f"{math('V')} turns it back, onto the {tint('optimum', 'best fit')}{answer * bool(self.steps)}.")
        self.show_formula(factors.backwards("V"))
        trail = view.path(lambda: view.on_paper(arc), "fit", width=2.5, dash="dotted")
        self.landing = [view.target(self.best), view.tag(math("hat(β)"), self.best, "optimum", gap=34), trail]
        self.meanwhile(hide(self.plot.model), show(self.plot.points), self.plot.box.to(self.side))
        room = view.look_at([*arc, *self.read.extent], 0.12) & view.box.to(self.main)
        self.play(room, show(self.landing[0], self.plot).during(0.75, 1), run_time=1.4)
        self.play(view.turned.to(0.0), draw(trail), run_time=2.2)
        self.tone.set("optimum")
        view.names.set(self.space.axis_names)
        self.readouts(*(replace(readout, colour="optimum") for readout in self.space.readouts(self.point)))
        self.play(view.named.to(1.0), show(self.landing, view.along_v, self.plot.model), run_time=0.8)

    @beat
    def contours(self) -> None:
        """The loss contours are circles in the column plane, so their lengths are the reciprocals."""
        view, rings, read, angle = self.view, self.rings, self.read, Signal(0.0)
        self.say(f"Fits of {tint('surface', 'equal loss')} are equally far from {Y}: their predictions form a circle.")
        self.show_formula(factors.LOSS)
        self.readouts(*self.values, self.loss)
        left, right = self.layout.body.split(0.55, 0.45)
        self.cone, trace = Cone(self.stage, right, self.svd, rings, self.point, angle), rings.trace(angle)
        leaving = hide(view.figure, view.axes, view.along_v, self.landing, self.pointer, read.guides, read.numbers)
        room = view.look_at(rings.ring(), 0.1) & view.box.to(left)
        self.play((leaving & hide(self.plot)).during(0, 0.4), room, show(self.cone).during(0.6, 1), run_time=1.3)
        self.tone.set("fit")
        self.answer = view.dots(lambda: view.at(self.best), "optimum", radius=8, z=FRONT + 1)
        self.play(show(self.answer, trace), self.point.to(lambda: rings.on_ring(angle())), run_time=0.6)
        self.play(angle.to(TURN), run_time=3.4)

        self.say(f"Undo the stretch, and its radius {math('r')} is divided: by {S1} one way, by {S2} the other.")
        short, long = ([*rings.half_axis(k), *self.cone.radius(k)] for k in (0, 1))
        self.play(draw(*short), show(rings.contours), run_time=1.4)
        self.play(angle.to(1.25 * TURN), run_time=1.4)
        self.play(draw(*long), run_time=1.4)
        self.traced = [trace, *short, *long]

    @beat
    def noise(self) -> None:
        """As the small singular value shrinks, noise is magnified along one direction."""
        view, level, share = self.view, sampling.noise_level(self.data.fit), self.weakening.share_for(self.shrink)
        shocks, shaken = level / self.units.scale * sampling.noise(2, draws=REFITS, seed=self.seed), Signal(0.0)
        rest = off_plane(self.drawn.x, level * sampling.noise(self.drawn.n, draws=SHAKES, seed=self.seed + 1))
        refits = Derived(lambda: self.now().refits(shocks))
        where = "alike in every direction" if self.svd.values[0] < 1.05 * self.svd.values[1] else f"most along {V2}"
        self.say(f"Noise in {Y} is divided in the same way, so refits scatter {where}.")
        self.show_formula(factors.NOISE)
        self.note(f"Simulated noise, with standard deviation {number(level)}. {self.reminder}")
        self.readouts(*self.values)
        room = view.look_at(refits(), 0.1) & view.box.to(self.main) & self.rings.gap.to(level / self.units.scale)
        leaving = hide(self.traced, self.cone).during(0, 0.4)
        self.play(leaving, room, self.point.to(self.best), show(self.plot).during(0.6, 1), run_time=1.2)
        self.point.set(self.plot.shake(refits()[:SHAKES], rest, shaken))
        first = view.dots(lambda: view.at(refits()[: min(int(shaken()), SHAKES)]), "fit", radius=5).shown()
        self.play(shaken.through(*range(1, SHAKES + 2)), run_time=3.3)
        dots = view.dots(lambda: view.at(refits()[SHAKES:]), "fit", radius=5, opacity=0.75)
        self.cloud = [first, dots, *self.rings.weak_direction(), *self.plot.fan(lambda: refits()[:LINES])]
        self.play(draw(dots), show(self.cloud[2:]), hide(self.marker), run_time=1.3)

        cause = "Weaken that direction" if self.space.plane.is_slice else "Slide the points together"
        self.say(f"{cause}: {S2} shrinks {number(self.shrink)} times, and the scatter grows as much.")
        self.note(f"The rows are moved along the fit. {self.reminder}")
        self.play(view.look_at([*self.weakened(share).refits(shocks), *refits()], 0.05), run_time=1.2)
        self.play(self.share.to(share, geometric), run_time=3.6)

    @beat
    def pseudoinverse(self) -> None:
        """At zero a whole line of coefficients fits equally well, and the pseudoinverse picks the shortest."""
        view, rings, flat = self.view, self.rings, self.weakened(0.0)
        shortest, along, near = flat.shortest, flat.directions[1], max(float(np.hypot(*flat.shortest)), 0.5)
        offset = float((self.best - shortest) @ along)
        reach = np.copysign(max(abs(offset), near), offset)
        self.say(f"At {S2} = 0 we cannot divide. A whole {tint('optimum', 'line of answers')} has the same loss.")
        self.show_formula(factors.NO_INVERSE)
        length = Readout(f"length of {math('β')}", lambda: np.linalg.norm(self.space.plane.lift(self.point())), "fit")
        self.readouts(self.values[1], self.loss, length)
        room = view.look_at([0 * along, shortest + reach * along, shortest - 0.7 * reach * along], 0.16)
        gap = rings.gap.to(near * flat.values[0] / 10)
        self.play(
            hide(self.cloud, self.answer).during(0, 0.5), self.share.to(0.0), room, gap, show(self.marker), run_time=2.2
        )
        self.play(show(rings.solutions(np.copysign(0.8 * near, reach), "equally good")), run_time=0.6)
        self.play(self.point.to(shortest - 0.7 * reach * along), run_time=2.0)

        self.say(f"The pseudoinverse {math('X^+')} sets that part to zero, which picks the {tint('fit', 'shortest')}.")
        self.show_formula(factors.PSEUDOINVERSE)
        self.play(show(rings.length(self.point)), run_time=0.8)
        room = view.look_at([0 * along, shortest + near * along, shortest - near * along], 0.26)
        self.play(self.point.to(shortest), room, run_time=2.4)
        self.play(show(rings.foot(math("X^+ y"))), run_time=0.7)
