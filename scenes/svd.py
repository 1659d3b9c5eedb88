"""The singular value decomposition of the design. Render it with `manim render scenes/svd.py`."""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from ols_core import sampling
from ols_core.singular import Moves, ResponseUnits, Weakening, compass
from ols_core.valley import Plane
from olsanim.stage.kit import (
    FRONT, Derived, Lesson, Readout, Role, Seed, Signal, Switch,
    beat, count, draw, geometric, hide, math, number, show, tint,
)  # fmt: skip
from olsanim.stage.panels import factors
from olsanim.stage.panels.bunching import BunchingPlot
from olsanim.stage.panels.coefficients import CoefficientSpace, equation, rescaled_name
from olsanim.stage.panels.level_rings import LevelRings
from olsanim.stage.panels.moves import CIRCLE, MovesView

V1, V2, S1, S2, U1, U2, X, Y = map(math, ("v_1", "v_2", "σ_1", "σ_2", "u_1", "u_2", "X", "data(y)"))
REFITS, LINES = 120, 30


class SingularValues(Lesson):
    """Take the design apart into a turn, a stretch and a laying down, and run them backwards to fit."""

    title = "The singular value decomposition"
    formula = math("fit(hat(y)) = X fit(β)")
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
        self.point, self.colour = Switch(self.best), Signal[Role]("fit")

        self.main, side = self.layout.body.split(0.64, 0.36)
        self.view = MovesView(self.stage, self.main, self.svd, space.axis_names).shown()
        self.rings, self.marker = LevelRings(self.view, self.now), self.view.marker(self.point, self.colour)
        self.plot = BunchingPlot(
            self.stage, side, self.drawn, space, point=self.point, share=self.share, units=units, colour=self.colour
        ).shown()
        self.values = [Readout(S1, lambda: self.now().values[0]), Readout(S2, lambda: self.now().values[1])]
        spread = float(self.data.y.var()) / 10
        self.loss = Readout("loss", lambda: self.now().bowl.loss(self.point()) * units.scale**2, "residual", spread)
        self.small_print = factors.small_print(space, units)
        self.note(self.small_print)

    def weakened(self, share: float) -> Moves:
        return Moves.of(self.weakening.bowl(share), rows=self.data.n, like=self.svd)

    def widen(self, alone: bool) -> None:
        """The paper takes the data's room, or gives it back, unless the frame is tall enough for both."""
        if not self.layout.is_tall:
            box = self.view.box.to(self.layout.body if alone else self.main)
            first, then = (hide(self.plot), box) if alone else (box, show(self.plot))
            self.meanwhile(first.during(0, 0.5), then.during(0.5, 1), run_time=1.2)

    @beat
    def changes(self) -> None:
        """Every change of length 1 is tried, to find those that move the predictions most and least."""
        view, (most, least), swept, grown = self.view, self.svd.values, Signal(0.0), Signal(0.0)
        angle = Derived(lambda: self.svd.angle + 2 * np.pi * swept())
        self.point.set(lambda: self.best + grown() * compass(angle()))
        self.say("Change the coefficients by a step of length 1. Which way moves the predictions most?")
        self.readouts(
            Readout("predictions move by", lambda: grown() * self.svd.movement(compass(angle())), "residual", least)
        )
        self.tried = [*view.probe(angle, lambda: min(swept(), 1)), *self.plot.movements()]
        name = view.lobes_name("how far\nthey move")
        self.play(draw(view.rim, self.plot.model), show(view.disc), run_time=1.2)
        self.play(show(self.tried), grown.to(1.0), run_time=0.8)
        self.play(swept.to(1.0), show(name).during(0.5, 0.6), run_time=4.8)
        if most < 1.05 * least:
            self.say(f"Here it hardly matters: {V1} moves them by {number(most)}, and {V2} by {number(least)}.")
        else:
            self.say(f"{V1} moves them most: {number(most)}. At a right angle, {V2} moves them least: {number(least)}.")
        self.play(draw(view.arrows[0]), show(view.names[0]), run_time=1.2)
        self.wait(0.8)
        self.play(swept.to(1.25), run_time=1.8)
        self.play(draw(view.arrows[1]), show(view.names[1], view.pennant), run_time=1.0)
        self.tried += name

    @beat
    def turn(self) -> None:
        """Vᵀ turns the two directions on to the axes, and the flag shows that nothing is mirrored."""
        view, whole, degrees = self.view, not self.space.plane.is_slice, abs(np.degrees(self.svd.angle))
        self.say(f"{X} acts in three moves. First, {math('V^⊤')} turns {V1} and {V2} on to the axes.")
        self.show_formula(factors.forwards("V"))
        self.readouts(Readout("turned by", lambda: f"{degrees * view.turned():.0f}°", like="180°"))
        names = "ones", rescaled_name(self.data, self.space.rescaling, 15)
        self.columns, self.steps, self.step_names = (*view.columns(names), view.step_names()) if whole else ([], [], [])
        self.widen(not self.layout.is_wide)
        self.play(hide(self.tried), self.point.to(self.best), show(self.steps, self.step_names), run_time=1.2)
        self.play(view.legend.become(factors.v_matrix(self.svd) * whole), view.named.to(0.0), run_time=0.6)
        self.play(view.turned.to(1.0), run_time=2.4)

    @beat
    def stretch(self) -> None:
        """Σ stretches the circle into an ellipse whose half-axes are the singular values."""
        view, (large, small) = self.view, self.svd.values
        sizes = f"{number(large)} and {number(small)}{'. It is a needle' * bool(large > 40 * small)}"
        self.say(f"Then {math('Σ')} stretches each axis by its singular value: {sizes}.")
        self.show_formula(factors.forwards("Σ"))
        self.readouts(*self.values)
        self.widen(True)
        self.ghost, room = view.ghost(), view.look_at(self.svd.carry(CIRCLE), 0.1)
        legend = view.legend.become(factors.sigma_matrix(self.svd))
        self.play(room, legend, hide(view.names, self.step_names).during(0, 0.4), run_time=1.6)
        self.play(view.stretched.to(1.0), show(self.ghost), run_time=2.4)
        self.play(show(view.stretched_names, self.step_names), run_time=0.6)

    @beat
    def lay_down(self) -> None:
        """U lays the ellipse, unchanged, in the column plane, where it lands on the columns of X."""
        view, n, legend = self.view, self.data.n, self.view.legend
        self.say(f"Last, {math('U')} lays it, unchanged, in a plane among the {n:,} dimensions of the predictions.")
        self.show_formula(factors.forwards("U"))
        leaving = hide(self.ghost, view.stretched_names) & legend.become("")
        self.play(leaving.during(0, 0.4), view.step_back(), view.orbit(14, 17), run_time=1.9)
        numbers = legend.become(factors.u_matrix(self.svd, self.space) * self.layout.is_wide)
        self.play(show(self.columns, view.ground_name), numbers, run_time=0.8)
        leaving = hide(self.step_names) & legend.become("")
        self.play(view.laid.to(1.0), view.orbit(22, 27), leaving.during(0.35, 0.6), run_time=3.4)
        if self.columns:
            steps = f"{math('column(β_0)')} and {math('column(β_1)')}"
            self.say(f"The steps in {steps} land on the {tint('column', 'columns')}: together, the moves are {X}.")
        self.upright = view.upright(count(n - 2, "other dimension"))
        rise = view.peak.to(np.array([0, 0, 0.62 * view.window().size[1]]))
        self.play(show(view.laid_names, self.upright), rise, self.flourish(view.orbit(12, 30)), run_time=2.6)

    @beat
    def read_y(self) -> None:
        """y is off the plane. Uᵀ reads it along the plane's two axes, and drops the residual."""
        view, y, exact = self.view, self.svd.y, self.data.fit.exact
        self.say(f"To fit, start from {Y} and undo each move. Here {Y} {'lies in' if exact else 'is off'} the plane.")
        self.show_formula(factors.backwards())
        self.response, room = view.response(), view.follow([*CIRCLE, self.best], 0.08, lag=1.7)
        self.play(hide(self.columns, self.steps, view.laid_names, self.upright), run_time=0.4)
        self.play(room, view.peak.to(y * (1, 1, 1.14)), view.orbit(20, 20), run_time=1.5)
        self.play(draw(*self.response[:2]), show(self.response[2]).during(0.7, 1), run_time=1.4)
        width = view.window().size[0]
        if not exact and y[2] < width / 20:
            self.note(f"Zoomed in on the tip of {Y}. {self.small_print}")
            self.meanwhile(view.close_up(y * (1, 1, 0.5), max(5 * y[2], width / 40)), run_time=1.6)
        self.play(view.orbit(8, 4), hide(view.ground_name).during(0, 0.4), run_time=1.6)

        dropped = "there is no residual to drop" if exact else f"drops the {tint('residual', 'residual')}"
        self.say(f"{math('U^⊤')} reads {Y} along {U1} and {U2}, and {dropped}.")
        self.show_formula(factors.backwards("U"))
        foot, (self.guides, self.readings, self.numbers) = Signal(y), view.readings()
        self.gap, self.pointer = [] if exact else view.residual(foot), view.pointer(self.best)
        falling = view.dots(foot, "fit", radius=10, z=FRONT + 2)
        self.play(show(self.gap[:2], falling).during(0, 0.1), foot.to(y * (1, 1, 0)), run_time=1.2)
        self.play(show(self.gap, self.marker, self.pointer), hide(falling), run_time=0.5)
        self.note(self.small_print)
        self.play(view.step_back(), view.orbit(22, 20), run_time=1.4)
        self.play(draw(*self.guides), show(self.readings, view.ground_name).during(0.5, 1), run_time=1.3)
        self.wait(0.6)

    @beat
    def divide(self) -> None:
        """Each reading is divided by its singular value."""
        view = self.view
        self.say(f"{math('Σ^(-1)')} divides those two readings by {S1} and {S2}. The ellipse is a circle again.")
        self.show_formula(factors.divisions(self.svd))
        self.play(hide(self.response, self.gap, view.ground_name, self.readings), run_time=0.4)
        self.play(view.laid.to(0.0), view.face_on(), show(self.numbers).during(0, 0.3), run_time=1.9)
        self.play(view.stretched.to(0.0), run_time=2.8)
        self.widen(False)
        self.plot.model.opacity.set(float(self.layout.is_tall))

    @beat
    def turn_back(self) -> None:
        """V turns the result back, on to the least-squares answer."""
        view, arc, fit = self.view, self.view.swing(self.best), tint("optimum", "least-squares fit")
        answer = "" if self.space.plane.is_slice else f": {equation(self.data, self.data.fit.coefficients, 3)}"
        self.say(f"{math('V')} turns it back, on to the {fit}{answer}.")
        self.show_formula(factors.backwards("V"))
        trail = view.path(lambda: view.on_paper(arc), "fit", width=2.5, dash="dotted")
        self.landing = [view.target(self.best), view.tag(math("hat(β)"), self.best, "optimum", gap=34), trail]
        room = view.look_at([*arc, *CIRCLE], 0.14)
        self.play(hide(self.guides, self.numbers).during(0, 0.4), room, show(self.landing[0]), run_time=1.2)
        self.play(view.turned.to(0.0), draw(trail), run_time=2.2)
        self.colour.set("optimum")
        self.readouts(*(replace(readout, colour="optimum") for readout in self.space.readouts(self.point)))
        self.play(view.named.to(1.0), show(self.landing, view.names, self.plot.model), run_time=0.8)

    @beat
    def contours(self) -> None:
        """The loss contours are circles in the column plane, so their lengths are the reciprocals."""
        view, rings, angle = self.view, self.rings, Signal(-np.pi / 2)
        self.say(
            f"The same moves make the {tint('surface', 'loss contours')} round: equal loss is equal distance from {Y}."
        )
        self.show_formula(math("residual(L) = 1/n norm(data(y) - X fit(β))^2"))
        self.readouts(*self.values, self.loss)
        self.colour.set("fit")
        cone, leaving = rings.cone(self.point), hide(view.figure, view.names, self.landing, self.pointer)
        self.play(leaving.during(0, 0.5), view.follow(rings.ring(), 0.08), draw(rings.contours), run_time=1.4)
        self.play(
            view.named.to(0.0).during(0, 0.2),
            view.turned.to(1.0).during(0, 0.5),
            view.stretched.to(1.0).during(0.5, 1),
            run_time=2.0,
        )
        view.peak.set(self.svd.y + np.array([0, 0, rings.gap()]))
        self.play(view.laid.to(1.0) & view.snug.to(1.0), view.step_back(), view.orbit(28, 22), run_time=1.3)
        self.play(show(cone, self.plot.residuals), self.point.to(lambda: rings.on_ring(angle())), run_time=0.8)
        self.play(angle.to(1.25 * np.pi), run_time=2.6)

        self.say(f"So the contours lie along {V1} and {V2} too, but with lengths as 1/{S1} to 1/{S2}.")
        self.half_axes, home = rings.half_axes(), self.point.to(self.best) & hide(cone, self.plot.residuals)
        self.play(home, run_time=0.5)
        self.play(view.laid.to(0.0) & view.snug.to(0.0), view.face_on(), show(self.half_axes[:2]), run_time=1.2)
        self.play(view.stretched.to(0.0).during(0, 0.55), view.turned.to(0.0).during(0.55, 1), run_time=2.6)
        self.play(show(self.half_axes), view.named.to(1.0), run_time=0.6)

    @beat
    def noise(self) -> None:
        """As the small singular value shrinks, noise is magnified along one direction."""
        view, level, share = self.view, sampling.noise_level(self.data.fit), self.weakening.share_for(self.shrink)
        shocks, grown = level / self.units.scale * sampling.noise(2, draws=REFITS, seed=self.seed), Signal(0.0)
        refits = Derived(lambda: self.now().refits(grown() * shocks))
        where = "alike in every direction" if self.svd.values[0] < 1.05 * self.svd.values[1] else f"most along {V2}"
        self.say(f"Noise in {Y} is divided by {S1} and {S2} too, so refits scatter {where}.")
        self.show_formula(math("Δ hat(β) = V thin Σ^(-1) thin U^⊤ thin data(Δ y)"))
        self.note(f"Simulated noise of size {number(level)}. {self.small_print}")
        self.readouts(*self.values)
        dots = view.dots(lambda: view.at(refits), "fit", radius=4, opacity=0.75)
        self.cloud = [dots, *self.rings.weak_direction(), *self.plot.fan(lambda: refits()[:LINES])]
        room = view.look_at([*self.weakened(share).refits(shocks), *self.svd.refits(shocks)], 0.05)
        gap = self.rings.gap.to(level / self.units.scale)
        self.play(hide(self.half_axes, self.marker).during(0, 0.3), room, gap, run_time=1.4)
        self.play(show(self.cloud).during(0, 0.2), grown.to(1.0), run_time=1.8)
        cause = "Weaken that direction" if self.space.plane.is_slice else f"Bunch up {self.x_name}"
        self.say(f"{cause}: {S2} shrinks {number(self.shrink)} times, and the scatter grows as much.")
        self.play(self.share.to(share, geometric), run_time=4.0)

    @beat
    def pseudoinverse(self) -> None:
        """At zero a whole line of coefficients fits equally well, and the pseudoinverse picks the shortest."""
        view, rings, flat = self.view, self.rings, self.weakened(0.0)
        shortest, along, near = flat.shortest, flat.directions[1], max(float(np.hypot(*flat.shortest)), 0.5)
        offset = float((self.best - shortest) @ along)
        reach = np.copysign(max(abs(offset), near), offset)
        self.say(f"At {S2} = 0 we cannot divide. A whole {tint('optimum', 'line of answers')} has the same loss.")
        self.note(f"The rows have been moved. {self.small_print}")
        length = Readout(f"length of {math('β')}", lambda: np.linalg.norm(self.space.plane.lift(self.point())), "fit")
        self.readouts(self.values[1], self.loss, length)
        room = view.look_at([0 * along, shortest + reach * along, shortest - 0.7 * reach * along], 0.16)
        gap = rings.gap.to(near * flat.values[0] / 10)
        self.play(hide(self.cloud).during(0, 0.5), self.share.to(0.0), room, gap, show(self.marker), run_time=2.2)
        self.play(show(rings.solutions(np.copysign(0.8 * near, reach), "equally good")), run_time=0.6)
        self.play(self.point.to(shortest - 0.7 * reach * along), run_time=2.4)

        self.say(f"The pseudoinverse skips that division, and so picks the {tint('fit', 'shortest')} of them.")
        self.show_formula(math("hat(β) = X^+ data(y) = V thin fit(Σ^+) thin U^⊤ thin data(y)"))
        self.play(show(rings.length(self.point)), run_time=0.8)
        room = view.look_at([0 * along, shortest + near * along, shortest - near * along], 0.26)
        self.play(self.point.to(shortest), room, run_time=2.4)
        self.play(show(rings.foot(math("X^+ y"))), run_time=0.7)
