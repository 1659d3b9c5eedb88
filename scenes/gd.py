"""Gradient descent on the loss surface. Render it with `manim render scenes/gd.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.gd.downhill import CrossSection, GradientArrow, RescaledRuler
from olsanim.scenes.figures.gd.terrain import Terrain

import ols_core
from ols_core import loss_geometry
from ols_core.arrays import Floats
from olsanim.errors import UserError
from olsanim.stage.equation import equation
from olsanim.stage.kit import (
    RIGHT,
    Count,
    Derived,
    Lesson,
    Mark,
    Positive,
    Readout,
    Role,
    Signal,
    Switch,
    beat,
    count,
    draw,
    fade,
    hide,
    math,
    number,
    percent,
    show,
    tint,
)  # fmt: skip
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import LossPlot, run_to, so_far

LOSS = math('residual(L) = "mean"(residual(e)^2), quad residual(e) = data(y) - fit(hat(y))')
GRADIENT = math('∇residual(L) = -2 thin ("mean"(residual(e)), thick "mean"(data(x) thin residual(e)))')
UPDATE = math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))")
ETA = math("η")
RATES = {0.05: 20, 0.9: 20, 1.05: 9}  # shares of the stable limit, and how many steps to take at each
DECENT = 0.05  # a fit looks right once its excess loss is this share of the variance of y


class GradientDescent(Lesson):
    """Walk downhill on the loss surface, one step at a time."""

    title = "Gradient descent"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 4

    learning_rate: Annotated[Positive | None, "on the surface as drawn; by default 0.9 of the limit"] = None
    start: Annotated[tuple[float, ...] | None, "the first intercept and slopes, in the table's units"] = None
    steps: Annotated[Count | None, "by default, until 0.1% of the way is left, and 20,000 at most"] = None

    def setup(self) -> None:
        self.space = space = CoefficientSpace.of(self.data)
        self.problem, self.variance = space.problem, float(self.data.y.var())
        self.first = self.starting_point()
        self.rate = self.learning_rate or 0.9 * self.problem.rate_limit
        self.run = self.descend(self.rate, self.steps)
        self.trials = [self.descend(share * self.problem.rate_limit, steps) for share, steps in RATES.items()]
        self.narrow = self.problem.condition_number > 9
        self.model = "model" if space.plane.is_slice else "line"

        main, self.side = self.layout.body.split(0.65, 0.35)
        self.rim = float(self.problem.excess(self.first)) / 0.9
        self.bowl = bowl = Terrain(self.stage, main, space, self.rim)
        self.beta: Switch[Floats] = Switch(self.first)
        self.point = Derived(lambda: bowl.place(self.beta()))
        self.step, self.eta, self.raised, self.colour = (
            Signal(0.0),
            Signal(0.0),
            Signal(0.0),
            Signal[Role]("fit"),
        )
        self.marker = bowl.marker(self.point, self.colour, raised=self.raised)
        rows, box, y = self.drawn, self.layout.body, y_axis(self.drawn, pad=0.2)
        self.plot = DataPlot(
            self.stage, box, rows, self.beta, rescaling=space.rescaling, colour=self.colour, y=y
        )
        self.plot.make_room_for(self.run.path[: 1 if self.run.diverged else 2])
        name = f"{self.x_name}, standardised"
        self.ruler = RescaledRuler(self.plot, name, self.beta, lambda: space.rescaling, bowl.change)

        self.landed: Switch[Floats] = Switch(self.beta)  # the numbers of a run change only at whole steps
        self.numbers = space.readouts(lambda: bowl.place(self.landed()))
        self.loss = Readout("loss", lambda: self.problem.loss(self.landed()), "residual", like=self.rim / 10)
        self.rate_readout = Readout(f"learning rate {ETA}", lambda: number(self.eta()), like="0.00000")
        self.counter = Readout("step", lambda: f"{int(self.step()):,}", like=f"{self.run.steps:,}")
        self.show_formula(space.model)

    def starting_point(self) -> Floats:
        if self.start is None:
            return loss_geometry.start_point(self.problem, 2 * self.variance, along=0.6)
        if len(self.start) != len(self.problem.optimum):
            raise UserError(
                f"start needs {len(self.problem.optimum)} numbers: the intercept, then each slope."
            )
        first, plane = self.space.rescaling.from_original(self.start), self.space.plane
        if not 1e-9 < plane.bowl.excess(plane.project(first)) / self.variance < 1e12:
            raise UserError("start is at the answer already, or too far from it to draw. Choose another.")
        return first

    def descend(self, rate: float, steps: int | None) -> ols_core.Run:
        if steps is None:
            return loss_geometry.descend_until_close(self.problem, rate=rate, start=self.first)
        return ols_core.gradient_descent(self.problem, rate=rate, start=self.first, steps=steps, tolerance=0)

    def walk_along(self, path: Floats, step: float = 0.0) -> None:
        """From now on the line and its point follow a path, as far as the step counter."""
        self.step.set(step)
        self.beta.set(lambda: so_far(path, self.step())[-1])
        self.landed.set(lambda: path[min(int(self.step()), len(path) - 1)])

    @beat
    def line_and_point(self) -> None:
        """A line on one side is a point on the other."""
        bowl, plot, plane, point = self.bowl, self.plot.shown(), self.space.plane, tint("fit", "point")
        self.say(f"Which {self.model} fits best, and can we find it by feel?")
        self.play(draw(plot.points), run_time=1.6)
        self.play(draw(plot.model), run_time=1.2)
        if plane.is_slice:
            self.say(f"Each choice of coefficients is one {point}. Move it, and the predictions move.")
        else:
            self.say(f"A line is an intercept and a slope, so it is also a {point} on a map.")
        self.note(self.space.note)
        self.readouts(*self.numbers)
        self.guides = [bowl.guides(self.point), *self.ruler.intercept]
        arriving = show(bowl, self.marker, self.guides).during(0.7, 1)
        self.play(plot.box.to(self.side).during(0, 0.7), arriving, run_time=1.6)
        across, up = np.diag(np.copysign(bowl.whole().size * (0.3, 0.25), plane.bowl.optimum - self.point()))
        for move in (across, across + up, 0 * up):
            self.play(self.beta.to(self.first + move @ plane.axes), run_time=1.2)

    @beat
    def loss_surface(self) -> None:
        """Trial points rise to their loss until the bowl appears."""
        bowl, plane, loss = self.bowl, self.space.plane, tint("residual", "loss")
        self.say(f"Raise each {self.model}’s point to its {loss}: the mean of its squared residuals.")
        self.show_formula(LOSS)
        self.readouts(*self.numbers, self.loss)
        self.play(bowl.from_the_side(), hide(self.guides), draw(self.plot.residuals), run_time=1.6)
        self.play(self.raised.to(1.0), run_time=1.0)
        trials, tried = loss_geometry.scatter(plane.bowl, self.rim, 260), list[Mark]()
        for trial in trials[[110, 14]]:
            tried += bowl.stems(self.point())
            self.play(show(tried).during(0, 0.1), self.beta.to(plane.lift(trial)), run_time=1.25)

        self.say(
            f"Together they make a bowl. Its {tint('optimum', 'lowest point')} is the best {self.model}."
        )
        wave, delays = Signal(0.0), np.linspace(0, 1.5, len(trials))
        cloud = bowl.dots(
            lambda: bowl.on_surface(trials, np.clip(wave() - delays, 0, 1)), "surface", radius=3.8
        )
        self.play(show(cloud).during(0, 0.15), wave.to(2.5).steadily(), run_time=1.7)
        self.play(draw(bowl.surface), show(bowl.contours), hide(cloud, tried).during(0.5, 1), run_time=1.5)
        self.play(show(bowl.optimum), self.beta.to(self.first), run_time=0.9)

    @beat
    def one_step(self) -> None:
        """From above, the gradient is flipped and scaled into one step."""
        bowl, (before, after) = self.bowl, self.run.loss[:2]
        self.gradient = gradient = GradientArrow(bowl, self.point(), self.rate)
        self.say(f"The {tint('residual', 'gradient')} points uphill, at a right angle to the contour.")
        self.play(hide(bowl.surface), run_time=0.4)
        zoom = bowl.look_at(lambda: bowl.one_scale(gradient.window)).during(0.4, 1)
        self.play(bowl.from_above().during(0, 0.6), zoom, run_time=2.0)
        self.note(f"The arrow for {math('∇L')} is not drawn at its full length.")
        self.play(show(gradient.contour), run_time=0.4)
        self.play(draw(gradient.arrow), show(gradient.corner, gradient.name).during(0.6, 1), run_time=1.3)
        if not self.space.plane.is_slice:
            self.say("Its parts say how fast the loss changes as the line lifts, and as it tilts.")
            self.show_formula(GRADIENT)
            for leg, name, nudge in zip(gradient.legs, gradient.leg_names, gradient.nudges, strict=True):
                self.play(draw(leg), show(name), self.beta.to(self.first + nudge), run_time=1.5)
                self.play(self.beta.to(self.first), run_time=1.0)

        self.say(f"Flip it, and scale it by the learning rate {ETA} = {number(self.rate)}.")
        self.show_formula(UPDATE)
        self.note(self.space.note)
        leaving = hide(gradient.name, gradient.corner, gradient.legs, gradient.leg_names)
        self.play(gradient.flip(), leaving.during(0, 0.4), run_time=1.4)
        self.play(gradient.scale(), show(gradient.move), run_time=1.4)
        if self.rate > self.problem.rate_limit / 2:
            change = "but the loss falls" if after < before else "and the loss goes"
            self.say(f"The step jumps the valley floor, {change} from {number(before)} to {number(after)}.")
        else:
            self.say(f"The step takes the loss from {number(before)} to {number(after)}.")
        self.floor = bowl.valley_floor(gradient.window)
        self.beta.set(lambda: self.run.at(self.step()))
        self.play(show(self.floor), run_time=0.6)
        self.play(self.step.to(1.0), run_time=2.6)

    @beat
    def descent(self) -> None:
        """The real iterates on the turning bowl, with the line and the loss in step."""
        bowl, run, gradient, share = self.bowl, self.run, self.gradient, self.rate / self.problem.rate_limit
        self.pause_at = loss_geometry.first_step_within(self.problem, run, DECENT * self.variance)
        if share >= 1:
            self.pause_at = min(run.steps, 12)
            self.say("Step after step overshoots, and at this rate the bouncing never dies down.")
        elif share <= 0.6:
            self.say("The steps run down the wall, and shorten as the ground levels out.")
        elif self.narrow:
            self.say("The steps bounce from wall to wall, and then creep towards the bottom.")
        else:
            self.say("Step after step overshoots, but each lands lower than the last.")
        self.readouts(self.counter, *self.numbers, self.loss)
        self.walk_along(run.path, 1.0)
        data_box, loss_box = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(0.6, 0.4)
        self.losses = LossPlot(
            self.stage, loss_box, self.pause_at, run.loss[: self.pause_at + 1], self.problem.minimum
        )
        self.walk, self.climb = (bowl.route(run.path, self.step, lifted=lifted) for lifted in (False, True))
        goal = bowl.name("best", self.problem.optimum, "optimum")
        self.play(
            hide(gradient.contour, gradient.arrow, gradient.move, self.floor), show(self.walk), run_time=0.3
        )
        self.play(bowl.look_at(bowl.whole), self.plot.box.to(data_box), run_time=0.7)
        self.play(bowl.turn(44, 38), show(bowl.surface, self.climb).during(0.2, 0.8), run_time=1.2)
        arriving = show(goal, self.losses, self.losses.curve(run, self.step)).during(0, 0.08)
        turning = self.flourish(bowl.turn(18, 32))
        self.play(run_to(self.step, self.pause_at), arriving, turning, run_time=6.2)

    @beat
    def stall(self) -> None:
        """The line looks decent while its coefficients are still far off."""
        bowl, run, best = self.bowl, self.run, self.problem.optimum
        here, left = run.path[self.pause_at], loss_geometry.distance_left(self.problem, run.path)
        excess, after = float(self.problem.excess(here)), f"After {count(self.pause_at, 'step')}"
        if excess > DECENT * self.variance:
            loss, least = number(run.loss[self.pause_at]), number(self.problem.minimum)
            self.say(f"{after} the loss is {loss}, and the least possible is {least}.")
        elif self.space.plane.is_slice:
            self.say(
                f"{after} the fit looks decent, with {percent(left[self.pause_at])} of the way still to go."
            )
        else:
            worst = int(np.argmax(np.abs(here - best)))
            found, wanted = tint("fit", number(here[worst])), tint("optimum", number(best[worst]))
            name = ("intercept", "slope")[worst]
            self.say(f"{after} the line looks decent. Its {name} is {found}; the best is {wanted}.")
        self.readouts(self.counter, *self.numbers)
        self.play(hide(self.losses).during(0, 0.4), self.plot.box.to(self.side).during(0.3, 1), run_time=1.3)
        self.play(draw(self.plot.best(best)), run_time=1.6)

        times = number(np.sqrt(self.problem.condition_number), 2)
        shape = f"a valley, {times} times as long as wide" if self.narrow else "fairly round"
        self.say(f"With both axes at one scale, the bowl is {shape}.")
        flat = hide(bowl.surface, self.climb).during(0.1, 0.4)
        self.play(bowl.from_above().during(0, 0.6), flat, bowl.map_of().during(0.5, 1), run_time=2.9)
        if self.pause_at < run.steps and not run.diverged:
            reason, share = "Its floor is nearly flat: it" if self.narrow else "It", percent(1 - left[-1], 3)
            self.say(f"{reason} takes {count(run.steps, 'step')} to get {share} of the way.")
            self.play(bowl.map_of(*(trial.path for trial in self.trials)), run_time=1.0)
            self.play(run_to(self.step, run.steps), run_time=3.0)

    @beat
    def three_rates(self) -> None:
        """A cut across the valley shows the stable limit. Three fractions of it crawl, zigzag and blow up."""
        limit, rate, downhill = self.problem.rate_limit, self.eta, -self.problem.gradient(self.first)
        self.section = CrossSection(self.stage, self.side, self.problem, self.trials[-1])
        question = "Why not take longer steps?" if self.rate < limit else "How long can a step be?"
        self.say(f"{question} At {ETA} = {number(limit)}, a step just hops from wall to wall.")
        rate.set(min(self.rate, limit))
        self.readouts(self.rate_readout)
        room = self.bowl.map_of(*(trial.path for trial in self.trials)) & self.beta.to(self.first)
        self.play(
            hide(self.walk, self.plot).during(0, 0.4), room, show(self.section).during(0.5, 1), run_time=1.0
        )
        self.trial = [*self.section.trial(self.first, self.beta), self.bowl.line_along(self.first, 0)]
        self.play(
            show(self.trial).during(0, 0.3),
            self.beta.to(lambda: self.first + rate() * downhill),
            run_time=1.5,
        )
        self.play(rate.to(limit), run_time=1.6)
        self.say(f"The steep walls set that limit{', so the flat floor is slow going' * self.narrow}.")
        self.show_formula(f"{math('η < 2')} / curvature = 2 / {number(self.problem.curvatures[0])}")
        self.play(show(self.section.curvature), run_time=1.0)
        self.trails, self.shares, self.hops = list[Mark](), list[Mark](), self.trial[3:]
        self.try_rate(0, "column", "it crawls")
        self.try_rate(1, "fit", "it zigzags")
        self.try_rate(2, "rival", "it blows up")

    def try_rate(self, index: int, colour: Role, outcome: str) -> None:
        run, share, step = self.trials[index], list(RATES)[index], Signal(0.0)
        self.say(f"At {percent(share, 3)} of the limit, {tint(colour, outcome)}.")
        self.readouts(self.rate_readout, self.counter)
        self.meanwhile(hide(self.hops, self.section.curvature), fade(0.35, self.trails))
        self.hops, trail = self.section.hops(run, step, colour), self.bowl.route(run.path, step, colour)
        name = self.bowl.name_end(percent(share, 3), run.coefficients, colour, (-1, 1) if index else RIGHT)
        self.eta.set(share * self.problem.rate_limit)
        self.colour.set(colour)
        self.walk_along(run.path)
        advance = [run_to(counter, run.steps) for counter in (step, self.step)]
        self.play(show(self.hops, trail).during(0, 0.05), *advance, show(name).during(0.85, 1), run_time=2.6)
        self.trails += trail
        self.shares.append(name)

    @beat
    def rescale(self) -> None:
        """Centring and scaling make the valley round."""
        bowl, columns, shape = self.bowl, self.x_name, "With one predictor, the bowl is then round"
        if self.space.plane.is_slice:
            columns, shape = "each predictor", "Only correlation can then keep the bowl narrow"
        self.say(f"So centre and scale {columns}. {shape}.")
        self.show_formula(math('data(x) ← (data(x) - "mean") slash "standard deviation"'))
        self.readouts(*self.numbers, self.loss)
        self.colour.set("fit")
        self.landed.set(self.beta)
        swap = hide(self.trails, self.shares, self.section).during(0, 0.4), show(self.plot).during(0.5, 1)
        self.play(*swap, show(self.ruler.intercept), bowl.map_of(), self.beta.to(self.first), run_time=1.0)
        self.note(f"The map now shows the coefficients of {columns}, standardised.")
        self.play(bowl.centred.to(1.0), *self.ruler.swap(), run_time=1.6)
        self.play(bowl.scaled.to(1.0), run_time=1.4)

        problem, start = bowl.slice().problem, bowl.standard.from_original(self.first)
        self.eta.set(problem.rate_limit / 2)
        run = loss_geometry.descend_until_close(problem, rate=self.eta(), start=start)
        if run.steps == 1:
            self.say(
                f"Downhill now points straight at the best. With {ETA} = {number(self.eta())}, one step lands there."
            )
        else:
            verdict = "gets 99.9% of the way in" if run.converged else "is still not there after"
            self.say(f"At half of the new limit, gradient descent {verdict} {count(run.steps, 'step')}.")
        self.show_formula(UPDATE)
        self.readouts(self.rate_readout, self.counter, self.loss)
        self.walk_along(path := bowl.standard.to_original(run.path))
        self.play(draw(bowl.arrow(*bowl.on_floor(bowl.place(path[:2])))), run_time=1.4)
        self.play(
            show(bowl.route(path, self.step)).during(0, 0.05), run_to(self.step, run.steps), run_time=2.4
        )
        answer = tint("optimum", equation(self.data, self.data.fit.coefficients, 3))
        self.say(f"In the table’s units, {answer} fits best.")
