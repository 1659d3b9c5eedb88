"""Six optimisers race down one valley. Render it with `manim render scenes/optimizers.py`."""

from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.optimizers.lanes import Lanes, Method, passes_of
from olsanim.scenes.figures.optimizers.pushes import MoveBars, PushPlots
from olsanim.scenes.figures.optimizers.standings import FactorPlot, NoisePlot, RacePlot
from olsanim.scenes.figures.optimizers.valley_map import PARTS, ValleyMap, stepped

import ols_core
from ols_core.arrays import Floats, Indices
from ols_core.lessons.optimizers import Race, ranking
from ols_core.optimizers import MomentumRun, pushes_add_up, shrink_factors, valley_tilt
from ols_core.tuning import Inertia, best_rate
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Count,
    Derived,
    Lesson,
    Mark,
    Mix,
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
    lerp,
    math,
    number,
    percent,
    show,
    span,
    tint,
)  # fmt: skip
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, dot_radius, y_axis
from olsanim.stage.panels.progress import run_to, so_far

METHODS = DESCENT, MOMENTUM, NESTEROV, _, ADAM, CONJUGATE = (
    Method("gradient descent", "fit"), Method("momentum", "rival"), Method("Nesterov", "column"),
    Method("mini-batches", "data"), Method("Adam", "ink"), Method("conjugate gradients", "rival", "dashed"),
)  # fmt: skip
ETA, MU, V = map(math, "ημv")
LARGEST_BATCH = 500
ROLLED_STEPS = 20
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
        data, self.space = self.data, CoefficientSpace.of(self.data)
        self.problem, self.size = self.space.problem, self.batch_size or int(np.clip(data.n // 10, 2, 32))
        if self.size > (most := min(data.n - 1, LARGEST_BATCH)):
            raise UserError(f"batch_size can be at most {most} for this table, not {self.size}.")
        design = np.column_stack([np.ones(data.n), self.space.rescaling.apply(data.x)])
        self.race = race = Race(self.problem, design, data.y, float(data.y.var()), self.size, self.seed)

        self.main, self.side = self.layout.body.split(0.58, 0.42)
        self.rim = race.excess / 0.8
        self.map = ValleyMap(self.stage, self.main, self.space, self.rim).shown()
        self.beta: Switch[Floats] = Switch(race.start)
        self.step: Switch[float] = Switch(0.0)
        self.colour = Signal[Role]("fit")
        y, rescaling = y_axis(self.drawn, *span(design @ race.start, 0)), self.space.rescaling
        self.plot = DataPlot(
            self.stage, self.side, self.drawn, self.beta, rescaling=rescaling, colour=self.colour, y=y
        )
        self.plot.make_room_for(race.start)
        self.counter = Readout("step", lambda: f"{int(self.step()):,}", like="4,000")
        self.loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual", like=race.excess / 10)
        self.note(self.space.note)

    def set_off(self, colour: Role, run: ols_core.Run, *, slowly: int = 0) -> Signal[float]:
        """Hand the line and the counter to a run. Returns its clock, whose first steps may wait their turn."""
        clock = Signal(0.0)
        self.now = now = Derived(lambda: stepped(clock()) if clock() < slowly else clock())
        self.step.set(now)
        self.colour.set(colour)
        self.beta.set(lambda: run.at(now()))
        self.marks: list[Mark] = self.map.walk(run, now, colour)
        return clock

    def reframe(self, window: Window) -> Tween:
        """Zoom the map to hold a window, and keep its stretch."""
        return self.map.look_at(window.widened(self.home.size[0] / self.home.size[1]))

    @beat
    def best_fixed_rate(self) -> None:
        """Each part of the error shrinks by its own factor, which gives the best fixed rate."""
        view, problem, start, limit = self.map, self.problem, self.race.start, self.problem.rate_limit
        rate, step = Signal(0.15 * limit), Signal(0.0)
        steps = int(np.clip(problem.condition_number / 4, 2, 24))
        run = Derived(lambda: ols_core.gradient_descent(problem, rate=rate(), start=start, steps=steps))
        self.beta.set(lambda: run().at(step()))
        self.marks, axes = view.walk(run, step, "fit"), view.ellipse_axes()
        view.from_the_side().finish()
        perched = view.marker(view.at(start))
        self.say("What is the quickest way to the bottom of this valley?")
        self.readouts(self.loss)
        self.plot.with_model().shown()
        self.play(
            draw(view.surface, self.plot.points), show(perched, view.optimum).during(0.6, 1), run_time=1.8
        )
        self.play(self.flourish(view.turn(10, 40)), run_time=1.6)

        self.say("Turn and stretch the map. The error has two parts: along the valley, and across.")
        flatten = hide(view.surface, perched).during(0, 0.4), show(self.marks, view.goal()).during(0.6, 1)
        self.play(
            *flatten, view.from_above(), view.look_at(lambda: view.one_scale(view.whole())), run_time=1.3
        )
        self.play(view.levelled.to(1.0), draw(axes), run_time=1.3)
        self.home, parts = view.track(start), view.error_parts(self.beta)
        self.play(view.look_at(self.home), run_time=1.3)
        self.play(draw(*parts[:2]), show(parts[2:]).during(0.5, 1), run_time=1.3)

        self.say(f"A step of {DESCENT} multiplies each part by its own factor.")
        self.show_formula(math('"factor" = 1 - η × "curvature"'))
        self.factors = FactorPlot(self.stage, self.side, problem, rate)
        factors = Derived(lambda: shrink_factors(problem, rate=rate())[[-1, 0]])
        digits = int(np.clip(np.log10(problem.condition_number) + 1, 3, 6))
        along = Readout("along ×", lambda: factors()[0], PARTS["along"], like=0.1, digits=digits)
        across = Readout("across ×", lambda: factors()[1], PARTS["across"], like=0.1, digits=digits)
        self.readouts(Readout(ETA, rate, like=limit), along, across)
        self.play(step.through(1.0, 2.0).during(0.25, 1), run_time=3.0)
        self.play(run_to(step, steps), run_time=1.3)
        self.say(f"A higher rate {ETA} helps along the valley, but overshoots across it.")
        self.meanwhile(hide(self.plot).during(0, 0.5), show(self.factors).during(0.5, 1), run_time=0.9)
        self.play(rate.to(1.012 * limit).during(0.2, 1), run_time=4.2)
        best = best_rate(problem)
        gain = percent(1 - abs(shrink_factors(problem, rate=best)[0]))
        self.say(f"At the best rate, both parts shrink by {gain} a step.")
        self.play(rate.to(best), show(self.factors.best), run_time=2.0)
        self.marks += parts

    @beat
    def momentum_and_nesterov(self) -> None:
        """A move is what is carried over plus the gradient's push, so pushes add up or cancel."""
        view, race, (rate, share) = self.map, self.race, self.race.gentle(self.momentum)
        heavy, ahead = (race.rolling(Inertia(rate, share), nesterov=looks) for looks in (False, True))
        self.say(f"With {MOMENTUM}, a move {V} keeps {percent(share)} of the last, plus a push downhill.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β)), quad fit(β) ← fit(β) + v"))
        self.readouts(Readout(ETA, lambda: number(rate)), Readout(MU, lambda: number(share)), self.counter)
        self.play(hide(self.marks, self.factors), run_time=0.4)
        boxes = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(1, 1)
        self.pushes = PushPlots(self.stage, boxes, *view.pushes_and_moves(heavy, ROLLED_STEPS))
        clock, trace = self.roll(MOMENTUM, heavy, slowly=3)

        rival = view.walk(race.plain.run, self.now, DESCENT.colour)
        if pushes_add_up(self.problem, heavy):
            self.say("Along the valley the pushes add up. Across it they keep changing sign.")
        else:
            self.say("In this bowl the pushes soon change sign, so little speed builds up.")
        self.roll_on(clock, fade(0.55, rival), run_time=3.6)
        names = view.tag(f"{DESCENT.name},\nat its best rate", race.plain.run, ROLLED_STEPS, DESCENT.colour)
        names.append(
            view.label(MOMENTUM.name, view.place(heavy.at(ROLLED_STEPS)), MOMENTUM.colour, gap=30, size=36)
        )
        self.play(show(names), run_time=0.5)

        self.say(f"{NESTEROV} reads the push at the end of the carry, and so brakes sooner.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β) + μ v), quad fit(β) ← fit(β) + v"))
        *kept, head = self.marks
        self.play(fade(0.3, kept, trace[3:5]), hide(trace[:3], trace[5], names, rival, head), run_time=0.4)
        clock, _ = self.roll(NESTEROV, ahead, slowly=2)
        self.roll_on(clock, fade(0.75, kept), run_time=1.8)
        names = view.tag(NESTEROV.name, ahead, ROLLED_STEPS, NESTEROV.colour)
        names.append(view.name_peak(MOMENTUM.name, heavy, MOMENTUM.colour))
        self.play(show(names), run_time=0.5)
        self.marks += [*kept, *names]

    def roll(self, method: Method, run: MomentumRun, *, slowly: int) -> tuple[Signal[float], list[Mark]]:
        """A few steps close up, with their arrows. Returns the clock, and the marks in the plots of pushes."""
        view, clock = self.map, self.set_off(method.colour, run, slowly=slowly)
        self.arrows = view.momentum_arrows(run, clock, slowly, ahead=method is NESTEROV)
        trace = self.pushes.trace(*view.pushes_and_moves(run, ROLLED_STEPS), self.now, method.colour)
        close_up = view.close_up(run.path[: slowly + 1], run.path[:slowly] + run.carried[:slowly], pad=0.14)
        self.play(view.look_at(close_up), show(self.marks, self.arrows, self.pushes, trace), run_time=0.9)
        self.play(clock.to(slowly - 0.001).steadily(), run_time=1.45 * slowly)
        return clock, trace

    def roll_on(self, clock: Signal[float], beside: Tween, *, run_time: float) -> None:
        pull_back = self.map.look_at(self.home) & hide(self.arrows) & beside
        self.play(pull_back.during(0, 0.3), clock.to(float(ROLLED_STEPS)).during(0.2, 1), run_time=run_time)

    @beat
    def mini_batches(self) -> None:
        """Each step sees the bowl of a few rows, so noise sets a floor until the rate decays."""
        view, race, noisy = self.map, self.race, self.race.noisy()
        run, hold, colour = noisy.run, noisy.hold, DESCENT.colour
        self.say(f"A mini-batch step reads only {count(self.size, 'row')}, so it sees a bowl of its own.")
        self.show_formula(math('fit(β) ← fit(β) - η thin ∇residual(L)_"batch" (fit(β))'))
        self.play(
            hide(self.marks, self.pushes, self.plot.residuals), fade(0.4, self.plot.points), run_time=0.4
        )
        clock = self.set_off(colour, run, slowly=3)
        k = Derived(lambda: min(int(clock()), run.steps - 1))
        self.readouts(Readout(ETA, lambda: run.rates[k()]), self.counter)
        self.noise = noise = NoisePlot(self.stage, self.side, self.problem.excess(run.path), clock, colour)
        radius, bowl = dot_radius(2 * self.size), view.batch_contours(race, run, clock, 3)
        lit = Derived(lambda: self.rows_at(run.batches[k()]))
        self.lit = self.plot.dots(lit, "residual", radius=radius, glow=self.size < 12, z=15)
        widen = self.reframe(view.track(race.start, beyond=0.7, height=4))
        self.play(show(self.marks, self.plot, self.lit, bowl), widen, run_time=0.8)
        self.play(clock.to(2.999).steadily(), run_time=3.4)

        self.meanwhile(hide(self.plot, bowl).during(0, 0.5), show(noise).during(0.5, 1), run_time=0.9)
        floor, names = noise.average((hold - noisy.averaged, hold), noisy.floor), []
        if noisy.levels_off:
            self.say("At a fixed rate it never settles: each batch pulls its own way.")
            self.play(run_to(clock, 0.6 * hold), run_time=2.2)
            *swarm, name = view.swarm(run, clock, hold, colour)
            closer = self.reframe(view.round_the_bottom(run.path[2 * hold // 3 :])) & view.cut_at(
                9 * noisy.floor
            )
            swap = show(swarm) & hide(self.marks[:2])
            self.play(
                clock.to(float(hold)).steadily(), closer.during(0, 0.6), swap.during(0, 0.3), run_time=2.2
            )
            self.marks, names = [*self.marks, *swarm, name], [name]
        else:
            self.say(f"First it takes {count(hold, 'step')} at a fixed rate.")
            self.play(run_to(clock, hold), view.look_at(self.home), run_time=4.2)
        calms = noisy.levels_off and noisy.lowered < noisy.floor / 2
        self.say("Let the rate decay, and the cloud shrinks." if calms else "Then its rate is left to decay.")
        self.meanwhile(show(floor))
        self.play(clock.to(float(run.steps)).steadily(), show(names).during(0.3, 0.5), run_time=2.6)
        self.play(show(noise.average((run.steps - noisy.averaged, run.steps), noisy.lowered)), run_time=0.5)

    def rows_at(self, rows: Indices) -> Floats:
        """Where some rows of the table lie in the data plot."""
        x = self.data.x[rows]
        return np.column_stack(
            [x[:, 0] if self.plot.has_line else self.plot.predict(self.beta, x), self.data.y[rows]]
        )

    @beat
    def adam(self) -> None:
        """Adam divides each coefficient's push by its usual size, which evens out their moves."""
        view, start, run, evened = self.map, self.race.start, self.race.adam.run, Signal(0.0)
        push, moves, last = (
            self.race.plain.run.path[1] - start,
            np.diff(run.path, axis=0),
            self.race.adam.last_step,
        )
        colour = Derived(lambda: Mix(DESCENT.colour, ADAM.colour, evened()))
        self.say(
            f"{tint(DESCENT.colour, 'Gradient descent')} can move one coefficient far more than another."
        )
        self.show_formula(self.formula)
        self.readouts(self.counter, self.loss)
        self.play(
            hide(self.marks, self.noise, self.lit), show(self.plot.points, self.plot.residuals), run_time=0.4
        )
        clock = self.set_off(ADAM.colour, run)
        move = Derived(lambda: lerp(push, moves[min(int(clock()), last - 1)], evened()))
        self.bars = MoveBars(self.stage, self.side, move, float(np.abs([push, *moves]).max()), colour)
        arrow = view.move(start, lambda: lerp(push, moves[0], evened()), colour)
        view.window.set(view.following(view.window()))
        first = view.look_at(lambda: view.close_up(run.path[:2], start + push, pad=0.3))
        self.play(
            first, view.levelled.to(0.0), view.cut_at(self.rim), show(self.marks).during(0.6, 1), run_time=1.6
        )
        self.play(draw(*arrow), show(self.bars), run_time=1.2)

        self.say("Adam divides each push by its usual size, so the first moves are equal.")
        self.show_formula(f"move = {ETA} × average push ÷ root mean square push")
        self.play(evened.to(1.0).during(0.3, 1), run_time=3.0)
        tilt = number(round(valley_tilt(self.problem)))
        self.say(f"That helps most if the valley runs along one coefficient. Here it is {tilt}° off.")
        name = view.name_peak(ADAM.name, run, ADAM.colour)
        self.play(view.look_at(lambda: view.close_up(run.path, pad=0.12)), hide(arrow), run_time=1.0)
        swap = hide(self.bars).during(0.7, 0.85), show(self.plot).during(0.85, 1)
        self.play(run_to(clock, last), show(name).during(0.6, 0.8), *swap, run_time=3.2)
        self.marks.append(name)

    @beat
    def conjugate_gradients(self) -> None:
        """Where the bowl is round its steps are at right angles, so it takes one for each coefficient."""
        view, entrant, colour = self.map, self.race.conjugate, CONJUGATE.colour
        run, is_flat = entrant.run, entrant.last_step == len(self.problem.optimum) == 2
        self.say(f"{tint(colour, 'Conjugate gradients')} first goes straight downhill, as low as it can.")
        self.show_formula(math("fit(β) ← ") + " the lowest point in one direction")
        self.play(hide(self.marks, self.plot), run_time=0.4)
        self.play(view.levelled.to(1.0), view.look_at(view.following(self.home)), run_time=1.1)
        clock = self.set_off(colour, run)
        self.marks.append(view.path(lambda: view.place(so_far(run.path, clock())), colour, width=6))
        search = view.line_search(run, clock) if is_flat else []
        self.play(show(self.marks, self.plot, search), run_time=0.6)
        self.play(clock.to(1.0), run_time=2.2)

        if is_flat:
            self.say("On a map stretched round, its second step is a right-angle turn to the bottom.")
        else:
            needed = f" It needs {entrant.last_step:,}." if entrant.finish else ""
            self.say(f"Stretched round in every direction, its steps are at right angles.{needed}")
        self.play(view.look_at(view.rounded(self.race.start)), run_time=2.2)
        corner = [view.square_corner(run)] if is_flat else []
        self.play(clock.to(float(entrant.last_step)), show(corner).during(0.1, 0.4), run_time=2.4)

    @beat
    def the_race(self) -> None:
        """All six, each at its best settings, with the loss against passes over the data."""
        view, field, layout, passes, charted = (
            self.map,
            self.race.field(),
            self.layout,
            Signal(0.0),
            Signal(0.0),
        )
        last, share = max(entrant.passes for entrant in field), percent(self.size / self.data.n)
        self.say(f"Now tune all six, and count passes over the data. A mini-batch is {share} of a pass.")
        self.show_formula("finish: stay under a millionth of the excess loss")
        self.readouts(Readout("passes", lambda: f"{int(passes()):,}", like="2,000"))
        self.play(hide(view, self.plot), run_time=0.5)
        lanes = Lanes(self.stage, layout.body, view, dict(zip(METHODS, field, strict=True)), passes)
        self.play(show(lanes), run_time=0.7)
        self.play(run_to(passes, last).during(0.08, 1), run_time=6.0)
        self.wait(0.6)

        winner = ranking(field)[0]
        verdict = f" Gradient descent needs {'' if field[0].finish else 'over '}{field[0].last_step:,}."
        self.say(f"First home is {METHODS[winner]}, in {passes_of(field[winner])}.{verdict * bool(winner)}")
        chart = RacePlot(self.stage, layout.body, self.problem, field, METHODS, charted)
        self.readouts()
        self.play(hide(lanes).during(0.3, 0.65), show(chart).during(0.65, 1), run_time=1.4)
        self.play(run_to(charted, last), run_time=3.4)
        if METHODS[winner] is CONJUGATE:
            unknowns = count(len(self.problem.optimum), "coefficient")
            self.say(f"It is quickest because the loss is quadratic, with only {unknowns}.")
