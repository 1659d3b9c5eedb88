"""Gradient descent on the loss surface. Render it with `manim render scenes/gd.py`."""

from typing import Annotated

import numpy as np

import ols_core
from ols_core import valley
from ols_core.arrays import Floats
from ols_core.rescaling import Rescaling
from olsanim.errors import UserError
from olsanim.stage.kit import (
    LEFT, RIGHT, UP, Count, Derived, Lesson, Mark, Mix, Positive, Readout, Role, Signal, Switch, Window,
    beat, count, draw, hide, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.coefficients import CoefficientSpace, equation
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import LossPlot, run_to, so_far

LOSS = math("residual(L)(fit(β)) = 1/n sum_i (data(y_i) - fit(hat(y)_i))^2")
UPDATE = math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))")
ETA = math("η")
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
        self.model = "model" if space.plane.is_slice else "line"

        # The last beat changes the predictors, and with them the surface under everything else.
        self.standard = Rescaling.standard(space.rescaling.apply(self.data.x))
        self.centred, self.scaled = Signal(0.0), Signal(0.0)
        change = Derived(lambda: self.standard.partly(self.centred(), self.scaled()))
        self.plane = Derived(lambda: valley.Plane.of(change().reshape(self.problem), like=space.plane))
        self.beta: Switch[Floats] = Switch(self.first)
        self.point = Derived(lambda: self.plane().project(change().from_original(self.beta())))
        self.step, self.raised, self.colour = Signal(0.0), Signal(0.0), Signal[Role]("fit")

        main, self.side = self.layout.body.split(0.6, 0.4)
        self.rim = float(self.problem.excess(self.first)) / 0.9
        self.bowl = BowlView(self.stage, main, lambda: self.plane().bowl, self.rim, space.axis_names)
        self.marker = self.bowl.marker(self.point, self.colour, raised=self.raised)
        rows, y = self.drawn, y_axis(self.drawn, pad=0.2)
        self.plot = DataPlot(
            self.stage, self.layout.body, rows, self.beta, rescaling=space.rescaling, colour=self.colour, y=y
        )

        self.plot.make_room_for(self.run.path[: 1 if self.run.diverged else 2])

        self.numbers = space.readouts(self.point)
        loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual", like=self.rim / 10)
        counter = Readout("step", lambda: f"{int(self.step()):,}", like=f"{self.run.steps:,}")
        self.with_loss, self.with_step = [*self.numbers, loss], [counter, *self.numbers, loss]
        if space.plane.is_slice:
            self.show_formula(math("fit(hat(y)) = data(X) fit(β)"))

    def starting_point(self) -> Floats:
        if self.start is None:
            return valley.hillside(self.problem, 2 * self.variance, along=0.6)
        if len(self.start) != len(self.problem.optimum):
            raise UserError(f"start needs {len(self.problem.optimum)} numbers: the intercept, then each slope.")
        first, plane = self.space.rescaling.from_original(self.start), self.space.plane
        if not 1e-9 < plane.bowl.excess(plane.project(first)) / self.variance < 1e12:
            raise UserError("start is at the answer already, or too far from it to draw. Choose another.")
        return first

    def descend(self, rate: float, steps: int | None) -> ols_core.Run:
        if steps is None:
            return valley.descend_until_close(self.problem, rate=rate, start=self.first)
        return ols_core.gradient_descent(self.problem, rate=rate, start=self.first, steps=steps, tolerance=0)

    @beat
    def line_and_point(self) -> None:
        """A line on one side is a point on the other."""
        bowl, plot, plane = self.bowl, self.plot.shown(), self.space.plane
        self.say(f"Which {self.model} fits best, and can we find it by feel?")
        self.play(draw(plot.points), run_time=1.6)
        self.play(draw(plot.model), run_time=1.2)
        point = tint("fit", "point")
        if plane.is_slice:
            self.say(f"Each choice of coefficients is one {point}. Move it, and the predictions move.")
        else:
            self.say(
                f"A {tint('fit', 'line')} is two numbers, so it is also a {point}: across for intercept, up for slope."
            )
        self.note(self.space.note)
        self.readouts(*self.numbers)
        self.guides = bowl.guides(self.point)
        self.play(
            plot.box.to(self.side).during(0, 0.7), show(bowl, self.marker, self.guides).during(0.7, 1), run_time=1.6
        )
        across, up = np.diag(np.copysign(bowl.whole().size * (0.3, 0.25), plane.bowl.optimum - self.point()))
        for move in (across, across + up, 0 * up):
            self.play(self.beta.to(self.first + move @ plane.axes), run_time=1.7)

    @beat
    def loss_surface(self) -> None:
        """Trial points rise to their loss until the bowl appears."""
        bowl, plane = self.bowl, self.space.plane
        self.say(f"Raise each point to its {tint('residual', 'loss')}: the mean of its squared residuals.")
        self.show_formula(LOSS)
        self.readouts(*self.with_loss)
        self.play(bowl.from_the_side(), hide(self.guides), draw(self.plot.residuals), run_time=2.0)
        self.play(self.raised.to(1.0), run_time=1.0)
        trials, tried = valley.scatter(plane.bowl, self.rim, 260), list[Mark]()
        for trial in trials[[110, 14]]:
            tried += bowl.stems(self.point())
            self.play(show(tried).during(0, 0.1), self.beta.to(plane.lift(trial)), run_time=1.3)

        self.say(f"Together they make a bowl. Its {tint('optimum', 'lowest point')} is the least-squares {self.model}.")
        wave, delays = Signal(0.0), np.linspace(0, 1.5, len(trials))
        cloud = bowl.dots(lambda: bowl.on_surface(trials, np.clip(wave() - delays, 0, 1)), "surface", radius=3.8)
        self.play(show(cloud).during(0, 0.15), wave.to(2.5).steadily(), run_time=2.0)
        self.play(draw(bowl.surface), show(bowl.contours), hide(cloud, tried).during(0.5, 1), run_time=2.0)
        self.play(show(bowl.optimum), self.beta.to(self.first), run_time=1.2)

    @beat
    def one_step(self) -> None:
        """From above, the gradient is flipped and scaled into one step."""
        bowl, flat, here = self.bowl, self.space.plane.bowl, self.point()
        gradient = flat.gradient(here)
        stride, uphill = min(self.rate, 1.5 * flat.rate_limit) * gradient, 0.4 * flat.rate_limit * gradient
        close_up = Window.around([here + uphill, here - stride, here - 2 * uphill], pad=0.12)
        self.say(f"Seen from above, the {tint('residual', 'gradient')} points uphill, at a right angle to the contour.")
        zoom = bowl.look_at(lambda: bowl.one_scale(close_up))
        self.play(
            hide(bowl.surface).during(0, 0.4), bowl.from_above().during(0, 0.6), zoom.during(0.5, 1), run_time=2.8
        )

        tip, flipped, foot = Signal(here + uphill), Signal(0.0), bowl.on_floor(here)
        level = bowl.path(lambda: bowl.clipped(flat.contours(flat.excess(here), 721)[0]), "surface", width=4)
        arrow = bowl.arrow(foot, lambda: bowl.on_floor(tip()), lambda: Mix("residual", "fit", flipped()))
        sideways = bowl.on_floor(here + uphill[::-1] * (1, -1))
        corner = bowl.right_angle(foot, bowl.on_floor(here + uphill), sideways, size=38)
        name = bowl.label(math("∇L"), bowl.on_floor(here + 0.8 * uphill), "residual", toward=RIGHT, gap=26, size=40)
        self.note(f"The arrow for {math('∇L')} shows only its direction.")
        self.play(show(level), run_time=0.8)
        self.play(draw(arrow), show(corner, name).during(0.6, 1), run_time=1.4)

        self.say(f"Flip it, scale it by the learning rate {ETA} = {number(self.rate)}, and step.")
        self.show_formula(UPDATE)
        self.note(self.space.note)
        move = bowl.label(math("-η thin ∇L"), bowl.on_floor(here - stride / 2), "fit", toward=RIGHT, gap=26, size=40)
        self.play(tip.to(here - uphill), flipped.to(1.0), hide(name, corner), run_time=1.1)
        self.play(tip.to(here - self.rate * gradient), show(move), run_time=1.0)
        self.readouts(*self.with_step)
        self.beta.set(lambda: self.run.at(self.step()))
        self.play(self.step.to(1.0), run_time=1.6)
        self.step_marks = [level, arrow, move]

    @beat
    def descent(self) -> None:
        """The real iterates on the turning bowl, with the line and the loss in step."""
        bowl, run, share = self.bowl, self.run, self.rate / self.problem.rate_limit
        self.pause_at = valley.first_step_within(self.problem, run, DECENT * self.variance)
        self.narrow = self.problem.condition_number > 9
        if share >= 1:
            self.pause_at = min(run.steps, 12)
            self.say("Now repeat. At this rate each step overshoots, and the bouncing never dies down.")
        elif share <= 0.6:
            self.say("Now repeat. The steps run down the wall, and shorten as the ground levels out.")
        elif self.narrow:
            self.say(
                "Now repeat. The valley is narrow, so the steps bounce from wall to wall and creep along its floor."
            )
        else:
            self.say("Now repeat. Each step overshoots, but lands lower than the last.")
        data_box, loss_box = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(0.55, 0.45)
        self.losses = LossPlot(self.stage, loss_box, run.steps, run.loss[: self.pause_at + 1], self.problem.minimum)
        self.walk = self.follow(run, self.step, lifted=True)
        pull_back = bowl.look_at(bowl.whole) & self.plot.box.to(data_box) & hide(self.step_marks) & show(self.walk)
        self.play(pull_back, run_time=1.1)
        self.play(bowl.turn(50, 36), show(bowl.surface, self.losses).during(0.3, 1), run_time=1.5)
        self.play(run_to(self.step, self.pause_at), self.flourish(bowl.from_the_side()), run_time=7.0)

    def follow(
        self, run: ols_core.Run, step: Signal[float], colour: Role = "fit", *, lifted: bool, z: float = 0
    ) -> list[Mark]:
        """A run's marks in every panel."""
        path = self.plane().project(run.path)
        walked = Derived(lambda: so_far(path, step()))
        marks = [*self.bowl.trail(walked, colour, z=z), *self.losses.curve(run, step, colour)]
        return [*marks, *self.bowl.trail(walked, colour, lifted=True)] if lifted else marks

    @beat
    def stall(self) -> None:
        """The line looks decent while its coefficients are still far off."""
        bowl, run, best = self.bowl, self.run, self.problem.optimum
        here, left = run.path[self.pause_at], valley.distance_left(self.problem, run.path)
        excess, after = float(self.problem.excess(here)), f"After {count(self.pause_at, 'step')}"
        if excess > DECENT * self.variance:
            loss, least = number(run.loss[self.pause_at]), number(self.problem.minimum)
            self.say(f"{after} the loss is {loss}, and the least possible is {least}.")
        elif self.space.plane.is_slice:
            self.say(
                f"{after} the predictions look decent, with {percent(left[self.pause_at])} of the way still to go."
            )
        else:
            worst = int(np.argmax(np.abs(here - best)))
            found, wanted = tint("fit", number(here[worst])), tint("optimum", number(best[worst]))
            name = ("intercept", "slope")[worst]
            self.say(f"{after} the line looks decent. Its {name} is {found}; the best is {wanted}.")
        self.goal = bowl.label("best", lambda: bowl.on_surface(bowl.problem().optimum), "optimum", toward=UP, gap=26)
        zoom = bowl.cut_at(float(np.clip(2.2 * excess, self.rim / 200, self.rim)))
        self.play(zoom, show(self.plot.best(best), self.goal), run_time=3.2)
        if self.pause_at < run.steps and not run.diverged:
            reason = "The floor is nearly flat. " if self.narrow else ""
            remaining = percent(left[-1], 1 if run.converged else 2)
            self.say(f"{reason}After {count(run.steps, 'step')}, {remaining} of the way is left.")
            self.play(run_to(self.step, run.steps), run_time=3.6)

    @beat
    def three_rates(self) -> None:
        """Three fractions of the stable limit: a crawl, a zigzag and a blow-up."""
        bowl, limit, plane = self.bowl, self.problem.rate_limit, self.space.plane
        crawl, zigzag, blow_up = (self.descend(share * limit, n) for share, n in ((0.05, 20), (0.9, 20), (1.05, 9)))
        seen = Window.around(plane.project(np.vstack([zigzag.path, blow_up.path])), pad=0.14)
        self.say(f"Why not take longer steps? This bowl has a speed limit: {ETA} = {number(limit)}.")
        self.show_formula(math("η < 2") + " / steepest curvature")
        self.play(hide(self.walk, self.goal, self.marker, bowl.surface), run_time=0.6)
        self.step.set(0.0)
        self.beta.set(self.run.path[self.pause_at if self.run.diverged else -1])
        self.play(bowl.from_above(), bowl.cut_at(self.rim), self.beta.to(self.first), run_time=1.5)
        self.play(bowl.look_at(seen), self.losses.refit(20, blow_up.loss), show(self.marker), run_time=1.2)
        self.race = [
            *self.try_rate(crawl, "column", "5%", "it crawls", z=3),
            *self.try_rate(zigzag, "fit", "90%", "it zigzags, but gains", z=2),
            *self.try_rate(blow_up, "rival", "105%", "each bounce grows: it blows up", z=1),
        ]

    def try_rate(self, run: ols_core.Run, colour: Role, share: str, outcome: str, z: float) -> list[Mark]:
        step, end = Signal(0.0), self.bowl.on_floor(self.space.plane.project(run.coefficients))
        self.say(f"At {share} of the limit, {tint(colour, outcome)}.")
        marks = self.follow(run, step, colour, lifted=False, z=z)
        name = self.bowl.label(share, end, colour, toward=RIGHT if z == 3 else LEFT, gap=30, size=36)
        self.step.set(0.0)
        self.colour.set(colour)
        self.beta.set(lambda: run.at(step()))
        advance = [run_to(counter, run.steps) for counter in (step, self.step)]
        self.play(show(marks).during(0, 0.05), *advance, show(name).during(0.85, 1), run_time=3.0)
        return [*marks, name]

    @beat
    def rescale(self) -> None:
        """Centring and scaling make the valley round."""
        bowl, columns = self.bowl, "each predictor" if self.space.plane.is_slice else self.x_name
        self.say(f"Now centre and scale {columns}: the same {self.model}s, in other coordinates.")
        self.show_formula(math("data(x) ← (data(x) - macron(x)) slash s_x"))
        self.readouts(*self.with_loss)
        self.colour.set("fit")
        whole = bowl.look_at(lambda: bowl.one_scale(bowl.whole())) & bowl.relief.to(0.68)
        self.play(hide(self.race).during(0, 0.3), self.beta.to(self.first), whole, run_time=1.4)
        self.note(f"The coefficients are now those of {columns}, standardised.")
        self.play(self.centred.to(1.0), run_time=2.0)
        self.play(self.scaled.to(1.0), run_time=1.8)

        problem = self.plane().problem
        run = valley.descend_until_close(
            problem, rate=problem.rate_limit / 2, start=self.standard.from_original(self.first)
        )
        if run.steps == 1:
            self.say("The bowl is round, and half the limit lands in one step.")
        else:
            verdict = "arrives in" if run.converged else "is not there after"
            self.say(f"Correlated predictors keep it oval: half the limit {verdict} {count(run.steps, 'step')}.")
        self.show_formula(UPDATE)
        self.readouts(*self.with_step)
        self.step.set(0.0)
        self.beta.set(lambda: self.standard.to_original(run.at(self.step())))
        self.play(
            bowl.from_the_side(),
            show(bowl.surface).during(0.3, 1),
            self.losses.refit(run.steps, run.loss),
            run_time=1.8,
        )
        self.play(
            show(self.follow(run, self.step, lifted=True)).during(0, 0.05), run_to(self.step, run.steps), run_time=2.2
        )
        answer = equation(self.data, self.data.fit.coefficients)
        self.say(f"In the original units, {tint('optimum', answer)} fits best.")
        self.play(self.flourish(bowl.turn(46, 36)), run_time=3.0)
