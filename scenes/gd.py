"""Gradient descent on the loss surface. Render it with `manim render scenes/gd.py`."""

from typing import Annotated

import numpy as np

import ols_core
from ols_core import valley
from ols_core.arrays import Floats
from ols_core.rescaling import Rescaling
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOWN, RIGHT, Colour, Count, Derived, Lesson, Mark, Mix, Positive, Readout, Signal, Switch, Window,
    beat, count, draw, fade, hide, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.coefficients import CoefficientSpace, equation, rescaled_name
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.progress import LossPlot, run_to, so_far

LOSS = math("residual(L)(fit(β)) = 1 slash n thin sum_i (data(y_i) - fit(hat(y)_i))^2")
UPDATE = math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))")
ETA = math("η")
RACE_STEPS = 30


class GradientDescent(Lesson):
    """Walk downhill on the loss surface, one step at a time."""

    title = "Gradient descent"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 3

    learning_rate: Annotated[
        Positive | None, "the rate on the surface as drawn; 0.9 of the limit if unset"
    ] = None
    start: Annotated[tuple[float, ...] | None, "the first intercept and slopes, in the table's units"] = None
    steps: Annotated[Count | None, "how many steps to take; until it arrives, or 20,000, if unset"] = None

    def setup(self) -> None:
        self.space = space = CoefficientSpace.of(self.data)
        self.problem, self.variance = space.problem, float(self.data.y.var())
        self.first = self.starting_point()
        self.rate = self.learning_rate or 0.9 * self.problem.rate_limit
        self.run = self.descend(self.rate, self.steps or 20_000)
        self.model = "model" if space.plane.is_slice else "line"

        # The last beat changes the predictors, and with them the surface under everything else.
        self.standard = Rescaling.standard(space.rescaling.apply(self.data.x))
        self.centred, self.scaled = Signal(0.0), Signal(0.0)
        self.change = Derived(lambda: self.standard.partly(self.centred(), self.scaled()))
        self.plane = Derived(lambda: valley.Plane.of(self.change().reshape(self.problem), like=space.plane))
        self.beta: Switch[Floats] = Switch(self.first)
        self.point = Derived(lambda: self.plane().project(self.change().from_original(self.beta())))
        self.step, self.raised = Signal(0.0), Signal(0.0)

        main, side = self.layout.body.split(0.59, 0.41)
        self.data_box, self.loss_box = side.columns(1, 1) if self.layout.is_tall else side.rows(0.56, 0.44)
        rim = float(self.problem.excess(self.first)) / 0.9
        self.bowl = BowlView(self.stage, main, lambda: self.plane().bowl, rim, space.axis_names)
        self.marker = self.bowl.marker(self.point, raised=self.raised)
        self.plot = DataPlot(self.stage, side, self.drawn, self.beta, rescaling=space.rescaling).shown()

        self.numbers = self.coefficient_readouts()
        self.loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual", like=rim / 10)
        self.counter = Readout("step", lambda: f"{int(self.step()):,}", like=f"{self.run.steps:,}")
        if space.plane.is_slice:
            self.show_formula(math("fit(hat(y)) = data(X) fit(β)"))

    def starting_point(self) -> Floats:
        if self.start is None:
            return valley.hillside(self.problem, 2.5 * self.variance)
        if len(self.start) != len(self.problem.optimum):
            raise UserError(
                f"start needs {len(self.problem.optimum)} numbers: the intercept, then each slope."
            )
        first = self.space.rescaling.from_original(self.start)
        slope = self.space.plane.bowl.excess(self.space.plane.project(first))
        if not 1e-9 < slope / self.variance < 1e12:
            raise UserError("start is at the answer already, or too far from it to draw. Choose another.")
        return first

    def descend(self, rate: float, steps: int) -> ols_core.Run:
        return ols_core.gradient_descent(
            self.problem,
            rate=rate,
            start=self.first,
            steps=steps,
            tolerance=1e-4 / self.problem.condition_number**0.5,
        )

    def coefficient_readouts(self) -> list[Readout]:
        names = ("flattest", "steepest") if self.space.plane.is_slice else ("intercept", "slope")
        sizes = np.abs([self.point(), self.space.plane.bowl.optimum]).max(axis=0)
        return [
            Readout(names[0], lambda: self.point()[0], "fit", sizes[0]),
            Readout(names[1], lambda: self.point()[1], "fit", sizes[1]),
        ]

    @beat
    def line_and_point(self) -> None:
        self.say(f"Which {self.model} fits best, and can we find it by feel?")
        self.play(draw(self.plot.points), run_time=1.6)
        self.play(draw(self.plot.model), run_time=1.2)
        if self.space.plane.is_slice:
            self.say(
                f"Each choice of coefficients is one {tint('fit', 'point')}. Move it, and every prediction moves."
            )
        else:
            self.say(
                f"A {tint('fit', 'line')} is two numbers, so it is also a {tint('fit', 'point')}: across for intercept, up for slope."
            )
        self.note(self.space.note)
        self.readouts(*self.numbers)
        self.play(show(self.bowl, self.marker), run_time=1.0)
        plane, here = self.space.plane, self.point()
        across, up = np.diag(np.sign(plane.bowl.optimum - here + 1e-300) * self.bowl.whole().size * 0.3)
        for move in (across, across + up, 0 * up):
            self.play(self.beta.to(self.first + move @ plane.axes), run_time=1.7)

    @beat
    def bowl_of_loss(self) -> None:
        bowl, plane = self.bowl, self.space.plane
        self.say(f"Raise each point to its {tint('residual', 'loss')}: the mean of its squared residuals.")
        self.show_formula(LOSS)
        self.readouts(*self.numbers, self.loss)
        self.play(bowl.from_the_side(), draw(self.plot.residuals), run_time=2.0)
        self.play(self.raised.to(1.0), run_time=1.0)
        trials = valley.scatter(plane.bowl, bowl.rim(), 240)
        left_behind = []
        for trial in (self.point(), trials[110], trials[14]):
            left_behind += bowl.stems(trial)
            self.play(
                self.beta.to(plane.lift(trial)),
                show(left_behind).during(0.9, 1),
                run_time=0.2 if len(left_behind) == 2 else 1.2,
            )

        self.say(
            f"Together they make a bowl. Its {tint('optimum', 'lowest point')} is the least-squares {self.model}."
        )
        wave = Signal(0.0)
        delays = np.linspace(0, 0.6, len(trials))
        cloud = bowl.dots(
            lambda: bowl.on_surface(trials, np.clip((wave() - delays) / 0.4, 0, 1)), "surface", radius=3.6
        )
        self.play(show(cloud).during(0, 0.15), wave.to(1.0).steadily(), run_time=2.0)
        self.play(
            draw(bowl.surface), show(bowl.contours), hide(cloud, left_behind).during(0.5, 1), run_time=2.0
        )
        self.play(show(bowl.optimum), self.beta.to(self.first), run_time=1.2)

    @beat
    def one_step(self) -> None:
        bowl, flat = self.bowl, self.space.plane.bowl
        here = self.point()
        gradient = flat.gradient(here)
        there = here - self.rate * gradient
        reach = min(self.rate, 1.2 * flat.rate_limit) * gradient
        uphill = gradient * 0.22 * flat.rate_limit
        close_up = Window.around(
            [here + 1.5 * uphill, here - reach, here - gradient * 0.9 * flat.rate_limit], pad=0.12
        )
        self.play(
            hide(bowl.surface).during(0, 0.6),
            bowl.from_above(),
            bowl.look_at(lambda: bowl.one_scale(close_up)).during(0.45, 1),
            run_time=2.2,
        )

        self.say(
            f"From above: the {tint('residual', 'gradient')} points uphill, at a right angle to the contour."
        )
        tip, flipped = Signal(here + uphill), Signal(0.0)
        foot = bowl.on_floor(here)
        level = bowl.path(bowl.on_floor(flat.contours(flat.excess(here), 721)), "surface", width=4)
        ahead = bowl.arrow(foot, lambda: bowl.on_floor(tip()), lambda: Mix("residual", "fit", flipped()))
        corner = bowl.right_angle(
            foot, bowl.on_floor(here + uphill), bowl.on_floor(here + uphill[::-1] * (1, -1)), size=30
        )
        name = bowl.label(
            math("∇L"), bowl.on_floor(here + 0.8 * uphill), "residual", toward=RIGHT, gap=26, size=40
        )
        self.note(f"The arrow for {math('∇L')} shows only its direction.")
        self.play(show(level), run_time=0.8)
        self.play(draw(ahead), show(corner, name).during(0.6, 1), run_time=1.4)

        self.say(f"Flip it, scale it by the learning rate {ETA} = {number(self.rate)}, and step.")
        self.show_formula(UPDATE)
        self.note(self.space.note)
        move = bowl.label(
            math("-η thin ∇L"), bowl.on_floor(here - 0.5 * reach), "fit", toward=RIGHT, gap=26, size=40
        )
        self.play(tip.to(here - uphill), flipped.to(1.0), hide(name, corner), run_time=1.1)
        self.play(tip.to(there), show(move), run_time=1.0)
        self.readouts(self.counter, *self.numbers, self.loss)
        self.beta.set(lambda: self.run.at(self.step()))
        self.play(self.step.to(1.0), run_time=1.6)
        self.step_marks = [level, ahead, move]

    @beat
    def descent(self) -> None:
        bowl, run = self.bowl, self.run
        path = self.space.plane.project(run.path)
        self.trail = [
            *bowl.trail(lambda: so_far(path, self.step())),
            *bowl.trail(lambda: so_far(path, self.step()), lifted=True),
        ]
        self.losses = LossPlot(
            self.stage,
            self.loss_box,
            max(run.steps, RACE_STEPS),
            run.loss[: 4 if run.diverged else None],
            self.problem.minimum,
        )
        self.curve = self.losses.curve(run, self.step)
        near = valley.first_step_within(self.problem, run.path[1:], 0.05 * self.variance)
        self.pause_at = run.steps if near is None else near + 1
        self.narrow = self.problem.condition_number > 9
        if self.rate >= self.problem.rate_limit:
            self.pause_at = min(run.steps, 12)
            self.say(
                "Now repeat. At this rate each step overshoots the valley floor, and the bouncing never dies down."
            )
        elif self.rate < 0.6 * self.problem.rate_limit:
            self.say("Now repeat. The steps run down the wall, and shorten as the ground levels out.")
        elif self.narrow:
            self.say(
                "Now repeat. The valley is narrow, so the steps bounce from wall to wall and creep along its floor."
            )
        else:
            self.say("Now repeat. Each step overshoots, but lands lower than the last.")
        self.play(
            hide(self.step_marks).during(0, 0.2), show(self.trail).during(0, 0.3),
            bowl.look_at(bowl.whole).during(0, 0.55), bowl.turn(52, 34), show(bowl.surface).during(0.55, 1),
            self.plot.box.to(self.data_box).during(0, 0.6), show(self.losses, self.curve).during(0.6, 1),
            run_time=2.2,
        )  # fmt: skip
        self.play(run_to(self.step, self.pause_at), self.flourish(bowl.turn(26, 30)), run_time=7.0)

    @beat
    def stall(self) -> None:
        bowl, run, best = self.bowl, self.run, self.problem.optimum
        here = run.path[self.pause_at]
        left = float(self.problem.excess(here))
        self.best = (
            self.plot.prediction(best, "optimum", width=3.5, dash="dotted")
            if self.plot.has_line
            else self.plot.positions(best, "optimum", ring=True)
        )
        self.goal = bowl.label(
            "best", lambda: bowl.on_surface(bowl.problem().optimum), "optimum", toward=DOWN
        )
        taken = count(self.pause_at, "step")
        if left > 0.05 * self.variance:
            self.say(
                f"After {taken} the loss is {number(run.loss[self.pause_at])}, and the best is {number(self.problem.minimum)}."
            )
        elif self.space.plane.is_slice:
            gone = np.linalg.norm(here - best) / np.linalg.norm(self.first - best)
            self.say(
                f"After {taken} the predictions look right, but {percent(gone)} of the distance to the {tint('optimum', 'best')} remains."
            )
        else:
            worst = int(np.argmax(np.abs(here - best)))
            found, wanted = tint("fit", number(here[worst])), tint("optimum", number(best[worst]))
            self.say(
                f"After {taken} the line looks decent. But its {('intercept', 'slope')[worst]} is {found}, and the best is {wanted}."
            )
        self.whole_rim = bowl.rim()
        self.play(
            bowl.cut_at(float(np.clip(2.2 * left, self.whole_rim / 200, self.whole_rim))),
            show(self.best, self.goal),
            run_time=3.0,
        )
        if self.pause_at < run.steps and not run.diverged:
            ending = "Arriving takes" if run.converged else "It is still on its way after"
            self.say(
                f"{'The floor is nearly flat. ' if self.narrow else ''}{ending} {count(run.steps, 'step')}."
            )
            self.play(run_to(self.step, run.steps), run_time=3.4)

    @beat
    def three_rates(self) -> None:
        bowl, limit, plane = self.bowl, self.problem.rate_limit, self.space.plane
        self.say(f"Why not stride out? Because this bowl has a speed limit: {ETA} = {number(limit)}.")
        self.show_formula(math("η < 2 slash λ_max (2 X^⊤ X slash n)"))
        self.play(
            hide(self.trail, self.curve, self.marker, self.goal).during(0, 0.25), hide(bowl.surface).during(0.3, 0.8),
            bowl.cut_at(self.whole_rim).during(0, 0.7), bowl.from_above().during(0.2, 1), self.beta.to(self.first),
            self.step.to(0.0).during(0.3, 0.31), show(self.marker).during(0.8, 1), run_time=2.4,
        )  # fmt: skip
        self.race = [mark for rate in (
            self.try_rate(0.04, "column", "crawl", "it crawls"),
            self.try_rate(0.9, "fit", "zigzag", "it zigzags, and gains"),
            self.try_rate(1.03, "rival", "blow-up", "every bounce grows, and it blows up"),
        ) for mark in rate]  # fmt: skip

    def try_rate(self, share: float, colour: Colour, name: str, outcome: str) -> list[Mark]:
        bowl, run, step = self.bowl, self.descend(share * self.problem.rate_limit, RACE_STEPS), Signal(0.0)
        path = self.space.plane.project(run.path)
        self.say(f"At {percent(share)} of the limit, {tint(colour, outcome)}.")
        marks = [*bowl.trail(lambda: so_far(path, step()), colour), *self.losses.curve(run, step, colour)]
        self.step.set(0.0)
        self.beta.set(lambda: run.at(step()))
        self.play(
            show(marks).during(0, 0.05), run_to(step, run.steps), run_to(self.step, run.steps), run_time=3.0
        )
        return marks

    @beat
    def rescale(self) -> None:
        bowl, is_slice = self.bowl, self.space.plane.is_slice
        self.say(
            f"The cure is to centre and scale {'the predictors' if is_slice else self.x_name}: the same {self.model}s, in other coordinates."
        )
        self.show_formula(math("data(x) ← (data(x) - macron(x)) slash s_x"))
        self.readouts(*self.numbers, self.loss)
        self.play(
            hide(self.race).during(0, 0.3),
            self.beta.to(self.first).during(0, 0.5),
            bowl.look_at(lambda: bowl.one_scale(bowl.whole())),
            run_time=1.5,
        )
        self.note("Each predictor now has mean 0 and standard deviation 1.")
        self.play(self.centred.to(1.0), run_time=2.0)
        self.play(self.scaled.to(1.0), run_time=1.8)

        problem = self.plane().problem
        run = ols_core.gradient_descent(
            problem,
            rate=problem.rate_limit / 2,
            start=self.standard.from_original(self.first),
            steps=20_000,
            tolerance=1e-4 / problem.condition_number**0.5,
        )
        path = self.plane().project(run.path)
        if run.steps == 1:
            self.say("Now the bowl is round, and half the limit lands in one step.")
        else:
            self.say(
                f"Correlation keeps it oval: half the limit {'arrives in' if run.converged else 'is not there after'} {count(run.steps, 'step')}."
            )
        self.show_formula(UPDATE)
        self.step.set(0.0)
        self.beta.set(lambda: self.standard.to_original(run.at(self.step())))
        self.readouts(self.counter, *self.numbers, self.loss)
        self.play(bowl.from_the_side(), show(bowl.surface).during(0.3, 1), run_time=1.8)
        walk = [
            *bowl.trail(lambda: so_far(path, self.step()), lifted=True),
            *self.losses.curve(run, self.step),
        ]
        self.play(show(walk).during(0, 0.05), run_to(self.step, run.steps), run_time=2.2)
        self.say(
            f"In the original units, the best is {tint('optimum', equation(self.data, self.data.fit.coefficients))}."
        )
        self.play(self.flourish(bowl.turn(48, 34)), run_time=3.0)
