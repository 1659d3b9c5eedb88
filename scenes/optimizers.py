"""Six optimisers race down one valley. Render it with `manim render scenes/optimizers.py`."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.optimizers.adam import AdamMove, MoveBars
from olsanim.scenes.figures.optimizers.conjugate_gradients import ConjugateWalk
from olsanim.scenes.figures.optimizers.convergence_plot import ConvergencePlot
from olsanim.scenes.figures.optimizers.fixed_rate import ACROSS, ALONG, FactorPlot, FixedRateDescent
from olsanim.scenes.figures.optimizers.lanes import Lanes
from olsanim.scenes.figures.optimizers.mini_batches import BatchWalk, NoisePlot
from olsanim.scenes.figures.optimizers.momentum import PLOTTED_STEPS, MomentumWalk, PushPlots, PushTrace
from olsanim.scenes.figures.optimizers.styles import STYLES, passes_text
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import Walk

from ols_core.arrays import Floats
from ols_core.lessons.optimizers import (
    Optimizer,
    OptimizerComparison,
    TunedRun,
    pushes_add_up,
    ranking,
    valley_tilt,
)
from ols_core.tuning import best_rate
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOT,
    Box,
    Count,
    Duration,
    Lesson,
    Mark,
    Readout,
    Role,
    Seed,
    Signal,
    Switch,
    Tween,
    Window,
    beat,
    count,
    draw,
    fade,
    hide,
    math,
    number,
    percent,
    show,
    span,
    tint,
)
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, dot_radius, y_axis
from olsanim.stage.panels.progress import run_to

DESCENT = STYLES[Optimizer.GRADIENT_DESCENT]
MOMENTUM = STYLES[Optimizer.MOMENTUM]
NESTEROV = STYLES[Optimizer.NESTEROV]
ADAM = STYLES[Optimizer.ADAM]
CONJUGATE = STYLES[Optimizer.CONJUGATE_GRADIENTS]
ETA = math("η")
LARGEST_BATCH = 500
Share = Annotated[float, msgspec.Meta(gt=0, lt=1)]


class Optimizers(Lesson):
    """Momentum, mini-batches, Adam and conjugate gradients race gradient descent down one valley."""

    title = "A race down one valley"
    formula = math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))")
    order = 5

    momentum: Annotated[
        Share | None, "the share carried over where arrows are shown; the race tunes its own"
    ] = None
    batch_size: Annotated[Count | None, "rows in a mini-batch; by default a tenth of them, from 2 to 32"] = (
        None
    )
    seed: Annotated[Seed, "for dealing the batches"] = 0

    def setup(self) -> None:
        self.space = CoefficientSpace.of(self.data)
        self.problem = self.space.problem
        self.comparison = OptimizerComparison(
            self.problem,
            design=np.column_stack([np.ones(self.data.n), self.space.rescaling.apply(self.data.x)]),
            y=self.data.y,
            excess=float(self.data.y.var()),
            batch_size=self.rows_in_a_batch(),
            seed=self.seed,
        )
        self.start = self.comparison.start
        main, self.side = self.layout.body.split(0.58, 0.42)
        self.make_map(main)
        self.make_plot_and_readouts()
        self.make_fixed_rate_figures()
        self.make_momentum_figures()
        self.make_batch_figures()
        self.make_adam_figures()
        self.conjugate_walk = ConjugateWalk(
            self.map, self.comparison.conjugate_gradients.run, CONJUGATE.colour
        )
        self.standing_note(self.space.note)

    def rows_in_a_batch(self) -> int:
        size = self.batch_size or int(np.clip(self.data.n // 10, 2, 32))
        most = min(self.data.n - 1, LARGEST_BATCH)
        if size > most:
            raise UserError(f"batch_size can be at most {most} for this table, not {size}.")
        return size

    def make_map(self, box: Box) -> None:
        self.rim = self.comparison.excess / 0.8
        self.map = ValleyMap(self.stage, box, self.space, self.rim).shown()
        self.valley_window = self.map.window_from(self.start)

    def make_plot_and_readouts(self) -> None:
        """They show whichever walk the lesson follows."""
        self.beta: Switch[Floats] = Switch(self.start)
        self.step: Switch[float] = Switch(0.0)
        self.colour = Signal[Role]("fit")
        y = y_axis(self.drawn, *span(self.comparison.design @ self.start, 0))
        self.plot = DataPlot(
            self.stage,
            self.side,
            self.drawn,
            self.beta,
            rescaling=self.space.rescaling,
            colour=self.colour,
            y=y,
        )
        self.plot.make_room_for(self.start)
        self.step_readout = Readout("step", lambda: f"{int(self.step()):,}", like="4,000")
        self.loss_readout = Readout(
            "loss", lambda: self.problem.loss(self.beta()), "residual", like=self.comparison.excess / 10
        )

    def make_fixed_rate_figures(self) -> None:
        self.fixed_rate = FixedRateDescent(self.map, self.problem, self.start)
        self.factor_plot = FactorPlot(self.stage, self.side, self.problem, self.fixed_rate.rate)

    def make_momentum_figures(self) -> None:
        self.momentum_settings = self.comparison.stable_settings(self.momentum)
        momentum_run = self.comparison.momentum_run(self.momentum_settings)
        nesterov_run = self.comparison.momentum_run(self.momentum_settings, nesterov=True)
        self.momentum_walk = MomentumWalk(self.map, momentum_run, MOMENTUM.colour, slow_steps=3)
        self.nesterov_walk = MomentumWalk(self.map, nesterov_run, NESTEROV.colour, slow_steps=2)
        self.momentum_names = [
            *self.nesterov_walk.name_below(NESTEROV.name),
            self.momentum_walk.name_at_peak(MOMENTUM.name),
        ]
        boxes = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(1, 1)
        self.push_plots = PushPlots(self.stage, boxes, self.map, momentum_run)

    def make_batch_figures(self) -> None:
        self.noisy = self.comparison.noisy_run()
        self.batch_walk = BatchWalk(self.map, self.noisy, slow_steps=3)
        excess = self.problem.excess(self.noisy.run.path)
        self.noise_plot = NoisePlot(self.stage, self.side, excess, self.batch_walk)

        def rows_in_the_plot() -> Floats:
            rows = self.batch_walk.batch()
            return np.column_stack([self.plot.horizontal(self.beta, self.data.x[rows]), self.data.y[rows]])

        size = self.comparison.batch_size
        self.batch_rows = self.plot.dots(
            rows_in_the_plot, "residual", radius=dot_radius(2 * size), glow=size < 12, z=DOT + 5
        )

    def make_adam_figures(self) -> None:
        self.adam_step = Signal(0.0)
        self.adam_walk = Walk(self.map, self.comparison.adam.run, self.adam_step, ADAM.colour)
        self.adam_name = self.adam_walk.name_at_peak(ADAM.name)
        self.adam_move = AdamMove(self.map, self.comparison, self.adam_step)

    def follow(self, walk: Walk) -> None:
        """Hand the line in the data plot, and the readouts, to a walk."""
        self.step.set(walk.step)
        self.colour.set(walk.colour)
        self.beta.set(walk.coefficients)

    def reframe(self, window: Window) -> Tween:
        """Zoom the map to hold a window, and keep its stretch."""
        width, height = self.valley_window.size
        return self.map.look_at(window.widened(width / height))

    @beat
    def best_fixed_rate(self) -> None:
        """Each part of the error shrinks by its own factor, which gives the best fixed rate."""
        self.follow(self.fixed_rate.walk)
        self.show_the_valley_and_level_it()
        self.shrink_each_part()
        self.find_the_best_rate()

    def show_the_valley_and_level_it(self) -> None:
        view = self.map
        descent = self.fixed_rate
        start_marker = view.marker(view.coordinates(self.start))
        view.from_the_side().finish()
        self.plot.with_model().shown()
        self.say("What is the quickest way to the bottom of this valley?")
        self.readouts(self.loss_readout)
        self.play(
            draw(view.surface, self.plot.points),
            show(start_marker, view.optimum).during(0.6, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(self.flourish(view.turn(10, 40)), run_time=Duration.MEDIUM)

        self.say("Turn and stretch the map. The error has two parts: along the valley, and across.")
        self.play(
            hide(view.surface, start_marker).during(0, 0.4),
            show(descent.walk.marks, view.optimum_label).during(0.6, 1),
            view.from_above(),
            view.look_at(lambda: view.one_scale(view.whole())),
            run_time=Duration.MEDIUM,
        )
        self.play(view.levelled.to(1.0), draw(view.principal_axes()), run_time=Duration.MEDIUM)
        self.play(view.look_at(self.valley_window), run_time=Duration.MEDIUM)
        self.play(draw(*descent.arrows), show(descent.arrow_names).during(0.5, 1), run_time=Duration.SHORT)

    def shrink_each_part(self) -> None:
        descent = self.fixed_rate
        self.say(f"A step of {DESCENT.tinted_name} multiplies each part by its own factor.")
        self.show_formula(math('"factor" = 1 - η × "curvature"'))
        self.readouts(
            Readout(ETA, descent.rate, like=self.problem.rate_limit),
            descent.factor_readout(ALONG),
            descent.factor_readout(ACROSS),
        )
        self.play(descent.step.through(1.0, 2.0).during(0.2, 1), run_time=Duration.LONG)
        self.play(run_to(descent.step, descent.steps), run_time=Duration.MEDIUM)

    def find_the_best_rate(self) -> None:
        rate = self.fixed_rate.rate
        self.say(f"A higher rate {ETA} helps along the valley, but overshoots across it.")
        self.meanwhile(
            hide(self.plot).during(0, 0.5), show(self.factor_plot).during(0.5, 1), run_time=Duration.SHORT
        )
        self.play(rate.to(1.012 * self.problem.rate_limit).during(0.2, 1), run_time=Duration.LONGER)

        best = best_rate(self.problem)
        gain = percent(1 - abs(ACROSS.factor(self.problem, best)))
        self.say(f"At the best rate, both parts shrink by {gain} a step.")
        self.play(rate.to(best), show(self.factor_plot.best), run_time=Duration.LONG)

    @beat
    def momentum_and_nesterov(self) -> None:
        """A move is what is carried over plus the gradient's push, so pushes add up or cancel."""
        momentum = self.momentum_walk
        nesterov = self.nesterov_walk
        rate, share = self.momentum_settings
        self.say(
            f"With {MOMENTUM.tinted_name}, a move {math('v')} keeps {percent(share)} of the last, "
            "plus a push downhill."
        )
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β)), quad fit(β) ← fit(β) + v"))
        self.readouts(
            Readout(ETA, lambda: number(rate)), Readout(math("μ"), lambda: number(share)), self.step_readout
        )
        self.play(hide(self.fixed_rate.marks, self.factor_plot), run_time=Duration.BRIEF)
        arrows = momentum.arrows()
        trace = self.take_slow_steps(momentum, arrows, run_time=Duration.LONGER)

        if pushes_add_up(self.problem, momentum.run):
            self.say("Along the valley the pushes add up. Across it they keep changing sign.")
        else:
            self.say("In this bowl the pushes soon change sign, so little speed builds up.")
        descent = Walk(self.map, self.comparison.gradient_descent.run, momentum.step, DESCENT.colour)
        self.pull_back_and_run_on(
            momentum, hide(arrows) & fade(0.55, descent.marks), run_time=Duration.LONGER
        )
        names = [
            *descent.name_below(f"{DESCENT.name},\nat its best rate"),
            momentum.name_above(MOMENTUM.name),
        ]
        self.play(show(names), run_time=Duration.BRIEF)

        self.say(f"{NESTEROV.tinted_name} reads the push at the end of the carry, and so brakes sooner.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β) + μ v), quad fit(β) ← fit(β) + v"))
        self.play(
            fade(0.3, momentum.trail, trace.move_lines),
            hide(momentum.head, descent.marks, names, trace.push_bars, trace.names),
            run_time=Duration.BRIEF,
        )
        arrows = [*nesterov.arrows(), nesterov.look_ahead_ring()]
        self.take_slow_steps(nesterov, arrows, run_time=Duration.LONG)
        self.pull_back_and_run_on(
            nesterov, hide(arrows) & fade(0.75, momentum.trail), run_time=Duration.MEDIUM
        )
        self.play(show(self.momentum_names), run_time=Duration.BRIEF)

    def take_slow_steps(self, walk: MomentumWalk, arrows: list[Mark], *, run_time: float) -> PushTrace:
        """A few steps close up, with their arrows. Returns the walk's marks in the plots of pushes."""
        self.follow(walk)
        trace = self.push_plots.trace(walk)
        self.play(
            self.map.look_at(walk.close_up()),
            show(walk.marks, arrows, self.push_plots, *trace),
            run_time=Duration.SHORT,
        )
        self.play(walk.clock.through_slow_steps(), run_time=run_time)
        return trace

    def pull_back_and_run_on(self, walk: MomentumWalk, meanwhile: Tween, *, run_time: float) -> None:
        self.play(
            (self.map.look_at(self.valley_window) & meanwhile).during(0, 0.3),
            walk.clock.to(float(PLOTTED_STEPS)).during(0.2, 1),
            run_time=run_time,
        )

    @beat
    def mini_batches(self) -> None:
        """Each step sees the bowl of a few rows, so noise sets a floor until the rate decays."""
        self.step_on_single_batches()
        if self.noisy.levels_off:
            self.reach_the_noise_floor()
        else:
            self.say(f"First it takes {count(self.noisy.hold, 'step')} at a fixed rate.")
            self.play(
                run_to(self.batch_walk.clock, self.noisy.hold),
                self.map.look_at(self.valley_window),
                run_time=Duration.LONGER,
            )
        self.let_the_rate_decay()

    def step_on_single_batches(self) -> None:
        walk = self.batch_walk
        rows = count(self.comparison.batch_size, "row")
        self.say(f"A mini-batch step reads only {rows}, so it sees a bowl of its own.")
        self.show_formula(math('fit(β) ← fit(β) - η thin ∇residual(L)_"batch" (fit(β))'))
        self.play(
            hide(self.momentum_walk.marks, self.nesterov_walk.marks, self.momentum_names, self.push_plots),
            hide(self.plot.residuals),
            fade(0.4, self.plot.points),
            run_time=Duration.BRIEF,
        )
        self.follow(walk)
        self.readouts(Readout(ETA, walk.rate), self.step_readout)
        contours = walk.batch_contours(self.comparison)
        self.play(
            show(walk.trail, walk.head, contours, self.plot, self.batch_rows),
            self.reframe(self.map.window_from(self.start, beyond=0.7, height=4)),
            run_time=Duration.SHORT,
        )
        self.play(walk.clock.through_slow_steps(), run_time=Duration.LONGER)
        self.meanwhile(
            hide(self.plot, contours).during(0, 0.5),
            show(self.noise_plot).during(0.5, 1),
            run_time=Duration.SHORT,
        )

    def reach_the_noise_floor(self) -> None:
        walk = self.batch_walk
        hold = self.noisy.hold
        self.say("At a fixed rate it never settles: each batch pulls its own way.")
        self.play(run_to(walk.clock, 0.6 * hold), run_time=Duration.LONG)
        self.play(
            walk.clock.to(float(hold)).steadily(),
            self.reframe(walk.cloud_window()).during(0, 0.6),
            self.map.cut_at(9 * self.noisy.fixed_excess).during(0, 0.6),
            (show(walk.cloud) & hide(walk.trail)).during(0, 0.3),
            run_time=Duration.LONG,
        )

    def let_the_rate_decay(self) -> None:
        noisy = self.noisy
        walk = self.batch_walk
        if noisy.decay_helps:
            self.say("Let the rate decay, and the cloud shrinks.")
        else:
            self.say("Then its rate is left to decay.")
        before = self.noise_plot.average(noisy.fixed_excess, last=noisy.hold, steps=noisy.averaged)
        after = self.noise_plot.average(noisy.decayed_excess, last=noisy.run.steps, steps=noisy.averaged)
        self.meanwhile(show(before))
        if noisy.levels_off:
            self.meanwhile(show(walk.fixed_rate_label).during(0.3, 0.5), run_time=Duration.LONG)
        self.play(walk.clock.to(float(noisy.run.steps)).steadily(), run_time=Duration.LONG)
        self.play(show(after), run_time=Duration.BRIEF)

    @beat
    def adam(self) -> None:
        """Adam divides each coefficient's push by its usual size, which evens out their moves."""
        view = self.map
        move = self.adam_move
        tuned = self.comparison.adam
        bars = MoveBars(self.stage, self.side, move)
        self.say(
            f"{tint(DESCENT.colour, 'Gradient descent')} can move one coefficient far more than another."
        )
        self.show_formula(self.formula)
        self.readouts(self.step_readout, self.loss_readout)
        self.play(
            hide(self.batch_walk.marks, self.noise_plot, self.batch_rows),
            show(self.plot.points, self.plot.residuals),
            run_time=Duration.BRIEF,
        )
        self.follow(self.adam_walk)
        view.window.set(view.following_optimum(view.window()))
        self.play(
            view.look_at(move.close_up),
            view.levelled.to(0.0),
            view.cut_at(self.rim),
            show(self.adam_walk.marks).during(0.6, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(draw(move.arrow, move.legs), show(bars), run_time=Duration.SHORT)

        self.say("Adam divides each push by its usual size, so the first moves are equal.")
        self.show_formula(f"move = {ETA} × average push ÷ root mean square push")
        self.play(move.evened.to(1.0).during(0.3, 1), run_time=Duration.LONG)

        tilt = number(round(valley_tilt(self.problem)))
        self.say(f"That helps most if the valley runs along one coefficient. Here it is {tilt}° off.")
        self.play(
            view.look_at(lambda: view.close_up(tuned.run.path, pad=0.12)),
            hide(move.arrow, move.legs),
            run_time=Duration.SHORT,
        )
        self.play(
            run_to(self.adam_step, tuned.last_step),
            show(self.adam_name).during(0.6, 0.8),
            hide(bars).during(0.7, 0.85),
            show(self.plot).during(0.85, 1),
            run_time=Duration.LONGER,
        )

    @beat
    def conjugate_gradients(self) -> None:
        """Where the bowl is round its steps are at right angles, so it takes one for each coefficient."""
        view = self.map
        walk = self.conjugate_walk
        tuned = self.comparison.conjugate_gradients
        is_all_on_the_map = tuned.last_step == 2 and not self.space.plane.is_slice
        self.say(
            f"{tint(CONJUGATE.colour, 'Conjugate gradients')} first goes straight downhill, as low as it can."
        )
        self.show_formula(f"{math('fit(β) ← ')} the lowest point in one direction")
        self.play(hide(self.adam_walk.marks, self.adam_name, self.plot), run_time=Duration.BRIEF)
        self.play(
            view.levelled.to(1.0),
            view.look_at(view.following_optimum(self.valley_window)),
            run_time=Duration.SHORT,
        )
        self.follow(walk)
        line_search = walk.line_search() if is_all_on_the_map else []
        self.play(show(walk.marks, self.plot, line_search), run_time=Duration.BRIEF)
        self.play(walk.clock.to(1.0), run_time=Duration.LONG)

        if is_all_on_the_map:
            self.say("On a map stretched round, its second step is a right-angle turn to the bottom.")
        elif tuned.finish:
            steps = f"{tuned.finish:,}"
            self.say(f"Stretched round in every direction, its steps are at right angles. It needs {steps}.")
        else:
            self.say("Stretched round in every direction, its steps are at right angles.")
        self.play(view.look_at(view.circular_window(self.start)), run_time=Duration.LONG)
        if is_all_on_the_map:
            self.meanwhile(show(walk.right_angle()), run_time=Duration.SHORT)
        self.play(walk.clock.to(float(tuned.last_step)), run_time=Duration.LONG)

    @beat
    def the_race(self) -> None:
        """All six, each at its best settings, with the loss against passes over the data."""
        runs = self.comparison.all_runs()
        most_passes = max(tuned.passes for tuned in runs.values())
        passes = Signal(0.0)
        lanes = Lanes(self.stage, self.layout.body, self.map, runs, passes)
        batch_share = percent(self.comparison.batch_size / self.data.n)
        self.say(
            f"Now tune all six, and count passes over the data. A mini-batch is {batch_share} of a pass."
        )
        self.show_formula("finish: stay under a millionth of the excess loss")
        self.readouts(Readout("passes", lambda: f"{int(passes()):,}", like="2,000"))
        self.play(hide(self.map, self.plot), run_time=Duration.BRIEF)
        self.play(show(lanes), run_time=Duration.BRIEF)
        self.play(run_to(passes, most_passes).during(0.1, 0.92), run_time=Duration.LONGEST)

        winner = ranking(runs)[0]
        chart = ConvergencePlot(self.stage, self.layout.body, self.comparison, runs)
        self.announce(winner, runs)
        self.readouts()
        self.play(hide(lanes).during(0.3, 0.65), show(chart).during(0.65, 1), run_time=Duration.MEDIUM)
        self.play(run_to(chart.passes, most_passes), run_time=Duration.LONGER)
        if winner is Optimizer.CONJUGATE_GRADIENTS:
            unknowns = count(len(self.problem.optimum), "coefficient")
            self.say(f"It is quickest because the loss is quadratic, with only {unknowns}.")

    def announce(self, winner: Optimizer, runs: Mapping[Optimizer, TunedRun]) -> None:
        descent = runs[Optimizer.GRADIENT_DESCENT]
        result = f"First home is {STYLES[winner].tinted_name}, in {passes_text(runs[winner])}."
        if winner is Optimizer.GRADIENT_DESCENT:
            self.say(result)
        elif descent.finish:
            self.say(f"{result} Gradient descent needs {descent.last_step:,}.")
        else:
            self.say(f"{result} Gradient descent needs over {descent.last_step:,}.")
