"""Six optimisers race down one valley. Render it with `manim render scenes/optimizers.py`."""

from typing import Annotated

import msgspec
import numpy as np

import ols_core
from ols_core.arrays import Floats, Indices
from ols_core.optimizers import ADAM_MEMORY, MomentumRun, pushes_add_up, shrink_factors
from ols_core.race import Race, first_home
from ols_core.tuning import Inertia, best_rate
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Count, Derived, Lesson, Mark, Mix, Readout, Role, Seed, Signal, Switch, Text, Tween,
    beat, count, draw, fade, hide, lerp, math, number, percent, show, span,
)  # fmt: skip
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, dot_radius, y_axis
from olsanim.stage.panels.lanes import Lanes, Method, passes_of
from olsanim.stage.panels.progress import run_to, so_far
from olsanim.stage.panels.pushes import MoveBars, PushPlots
from olsanim.stage.panels.standings import FactorPlot, NoisePlot, RacePlot
from olsanim.stage.panels.valley_map import PARTS, ValleyMap, stepped

METHODS = DESCENT, MOMENTUM, NESTEROV, BATCHES, ADAM, CONJUGATE = (
    Method("gradient descent", "fit"), Method("momentum", "rival"), Method("Nesterov", "column"),
    Method("mini-batches", "fit"), Method("Adam", "ink"), Method("conjugate gradients", "rival"),
)  # fmt: skip
ETA, MU = math("η"), math("μ")
LARGEST_BATCH = 500
ROLLED_STEPS = 20
Share = Annotated[float, msgspec.Meta(gt=0, lt=1)]


class Optimizers(Lesson):
    """Momentum, mini-batches, Adam and conjugate gradients race gradient descent down one valley."""

    title = "A race down one valley"
    formula = math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))")
    order = 5

    momentum: Annotated[Share | None, "the share carried over where arrows are shown; the race tunes its own"] = None
    batch_size: Annotated[Count | None, "rows in a mini-batch; by default a tenth of them, from 2 to 32"] = None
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
        self.plot = DataPlot(self.stage, self.side, self.drawn, self.beta, rescaling=rescaling, colour=self.colour, y=y)
        self.plot.make_room_for(race.start)
        self.counter = Readout("step", lambda: f"{int(self.step()):,}", like="4,000")
        self.loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual", like=race.excess / 10)
        self.note(self.space.note)

    def set_off(self, method: Method, run: ols_core.Run, *, slowly: int = 0) -> Signal[float]:
        """Hand the line and the counter to a run. Returns its clock, whose first steps may wait their turn."""
        clock = Signal(0.0)
        self.now = now = Derived(lambda: stepped(clock()) if clock() < slowly else clock())
        self.step.set(now)
        self.colour.set(method.colour)
        self.beta.set(lambda: run.at(now()))
        self.marks: list[Mark] = self.map.walk(run, now, method.colour)
        return clock

    @beat
    def best_fixed_rate(self) -> None:
        """Each part of the distance to go shrinks by its own factor, which gives the best fixed rate."""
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
        self.play(draw(view.surface, self.plot.points), show(perched, view.optimum).during(0.6, 1), run_time=1.8)
        self.play(self.flourish(view.turn(10, 40)), run_time=1.6)

        self.say("Turn the map and stretch it. The distance to go has two parts: along the valley, and across it.")
        flatten = hide(view.surface, perched).during(0, 0.4), show(self.marks, view.goal()).during(0.6, 1)
        self.play(*flatten, view.from_above(), view.look_at(lambda: view.one_scale(view.whole())), run_time=1.4)
        self.play(view.levelled.to(1.0), draw(axes), run_time=1.5)
        self.home, parts = view.track(start), view.error_parts(self.beta)
        self.play(view.look_at(self.home), run_time=1.7)
        self.play(draw(*parts[:2]), show(parts[2:]).during(0.5, 1), run_time=1.4)

        self.say(f"Each step multiplies each part by a factor, set by the rate {ETA} and how sharply the bowl curves.")
        self.show_formula(math('"factor" = 1 - η × "curvature"'))
        self.factors = FactorPlot(self.stage, self.side, problem, rate)
        factors = Derived(lambda: shrink_factors(problem, rate=rate())[[-1, 0]])
        digits = int(np.clip(np.log10(problem.condition_number) + 1, 3, 6))
        along = Readout("along ×", lambda: factors()[0], PARTS["along"], like=0.1, digits=digits)
        across = Readout("across ×", lambda: factors()[1], PARTS["across"], like=0.1, digits=digits)
        self.readouts(Readout(ETA, rate, like=limit), along, across)
        self.play(run_to(step, steps), run_time=2.0)
        self.meanwhile(hide(self.plot).during(0, 0.5), show(self.factors).during(0.5, 1), run_time=0.9)
        self.play(rate.to(1.012 * limit).during(0.2, 1), run_time=4.6)
        best = best_rate(problem)
        gain = percent(1 - abs(shrink_factors(problem, rate=best)[0]))
        self.say(f"The best fixed rate is {number(best)}, where both parts shrink by {gain} a step.")
        self.play(rate.to(best), show(self.factors.best), run_time=2.0)
        self.marks += parts

    @beat
    def momentum_and_nesterov(self) -> None:
        """A move is what is carried over plus the gradient's push, so pushes add up or cancel."""
        view, race, (rate, share) = self.map, self.race, self.race.gentle(self.momentum)
        heavy, ahead = (race.rolling(Inertia(rate, share), nesterov=looks) for looks in (False, True))
        plain, v = race.rolling(Inertia(rate, 0)), math("v")
        self.say(f"With {MOMENTUM}, each move {v} carries over {MU} = {percent(share)} of the last, then adds a push.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β)), quad fit(β) ← fit(β) + v"))
        self.readouts(Readout(ETA, lambda: number(rate)), Readout(MU, lambda: number(share)), self.counter, self.loss)
        self.play(hide(self.marks, self.factors), run_time=0.4)
        boxes = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(1, 1)
        self.pushes = PushPlots(self.stage, boxes, *view.pushes_and_moves(heavy, ROLLED_STEPS))
        clock, trace = self.roll(MOMENTUM, heavy, slowly=3)

        rival = view.walk(plain, self.now, DESCENT.colour)
        if pushes_add_up(self.problem, heavy):
            self.say(f"Along the valley the pushes add up. Across it they cancel. Compare {DESCENT} at this rate.")
        else:
            self.say(f"In this bowl the pushes soon change sign. Compare {DESCENT} at this rate.")
        self.roll_on(clock, show(rival), run_time=4.8)
        names = view.tag(DESCENT.name, plain.at(ROLLED_STEPS), DESCENT.colour)
        names.append(view.name_peak(MOMENTUM.name, heavy, MOMENTUM.colour))
        self.play(show(names), run_time=0.5)

        self.say(f"{NESTEROV} looks ahead: it reads the push at the end of the carry, and so brakes sooner.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β) + μ v), quad fit(β) ← fit(β) + v"))
        kept = [*self.marks, *rival]
        self.play(fade(0.3, kept, trace[3:5]), hide(trace[:3], trace[5], names), run_time=0.4)
        clock, _ = self.roll(NESTEROV, ahead, slowly=2)
        self.roll_on(clock, fade(0.75, kept), run_time=2.2)
        names += view.tag(NESTEROV.name, ahead.at(ROLLED_STEPS), NESTEROV.colour)
        self.play(show(names), run_time=0.5)
        self.marks += [*kept, *names]

    def roll(self, method: Method, run: MomentumRun, *, slowly: int) -> tuple[Signal[float], list[Mark]]:
        """A few steps close up, with their arrows. Returns the clock, and the marks in the plots of pushes."""
        view, clock = self.map, self.set_off(method, run, slowly=slowly)
        self.arrows = view.momentum_arrows(run, clock, slowly, ahead=method is NESTEROV)
        trace = self.pushes.trace(*view.pushes_and_moves(run, ROLLED_STEPS), self.now, method.colour)
        close_up = view.holding(run.path[: slowly + 1], run.path[:slowly] + run.carried[:slowly], pad=0.3)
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
        run, hold, colour = noisy.run, noisy.hold, BATCHES.colour
        self.say(f"A mini-batch step reads only {count(self.size, 'row')}, so it sees its own bowl.")
        self.show_formula(math('fit(β) ← fit(β) - η thin ∇residual(L)_"batch" (fit(β))'))
        self.play(hide(self.marks, self.pushes, self.plot.residuals), fade(0.4, self.plot.points), run_time=0.4)
        clock = self.set_off(BATCHES, run, slowly=3)
        k = Derived(lambda: min(int(clock()), run.steps - 1))
        self.readouts(Readout(ETA, lambda: run.rates[k()]), self.counter, self.loss)
        self.noise = noise = NoisePlot(self.stage, self.side, self.problem.excess(run.path), clock, colour)
        radius, bowl = dot_radius(2 * self.size), view.batch_contours(race, run, clock, 3)
        lit = Derived(lambda: self.rows_at(run.batches[k()]))
        self.lit = self.plot.dots(lit, "residual", radius=radius, glow=self.size < 12, z=15)
        widen = view.look_at(view.track(race.start, beyond=0.7, height=5))
        self.play(show(self.marks, self.plot, self.lit, bowl), widen, run_time=0.8)
        self.play(clock.to(2.999).steadily(), run_time=3.4)

        self.meanwhile(hide(self.plot, bowl).during(0, 0.5), show(noise).during(0.5, 1), run_time=0.9)
        floor, names = noise.average((hold - noisy.averaged, hold), noisy.floor), []
        if noisy.levels_off:
            self.say("At a fixed rate it never settles: each batch pulls its own way.")
            self.play(run_to(clock, 0.6 * hold), run_time=2.2)
            *swarm, name = view.swarm(run, clock, hold, colour)
            closer = view.look_at(view.round_the_bottom(run.path[2 * hold // 3 :])) & view.cut_at(9 * noisy.floor)
            swap = show(swarm) & hide(self.marks[:2])
            self.play(clock.to(float(hold)).steadily(), closer.during(0, 0.6), swap.during(0, 0.3), run_time=2.2)
            self.marks, names = [*self.marks, *swarm, name], [name]
        else:
            self.say(f"First it takes {count(hold, 'step')} at a fixed rate.")
            self.play(run_to(clock, hold), view.look_at(self.home), run_time=4.2)
        self.say(f"Let the rate decay, and the loss averages {number(noisy.lowered, 2)} above the least.")
        self.meanwhile(show(floor))
        self.play(clock.to(float(run.steps)).steadily(), show(names).during(0.3, 0.5), run_time=3.2)
        self.play(show(noise.average((run.steps - noisy.averaged, run.steps), noisy.lowered)), run_time=0.5)

    def rows_at(self, rows: Indices) -> Floats:
        """Where some rows of the table lie in the data plot."""
        x = self.data.x[rows]
        return np.column_stack([x[:, 0] if self.plot.has_line else self.plot.predict(self.beta, x), self.data.y[rows]])

    @beat
    def adam(self) -> None:
        """Adam divides each coefficient's push by its usual size, which evens out their moves."""
        view, start, adam, evened = self.map, self.race.start, self.race.adam, Signal(0.0)
        push, move = self.race.plain.run.path[1] - start, adam.run.path[1] - start
        colour = Derived(lambda: Mix(DESCENT.colour, ADAM.colour, evened()))
        self.say(f"A step of {DESCENT} can move one coefficient far more than another.")
        self.show_formula(self.formula)
        self.readouts(self.counter, self.loss)
        self.play(hide(self.marks, self.noise), run_time=0.4)
        clock, (above, below) = self.set_off(ADAM, adam.run), self.side.rows(0.62, 0.38)
        bars = MoveBars(self.stage, above, push, move, evened, colour)
        arrow = view.move(start, lambda: lerp(push, move, evened()), colour)
        seen = view.look_at(view.holding(adam.run.path, self.race.conjugate.run.path, pad=0.14))
        self.play(seen, view.cut_at(self.rim), show(self.marks).during(0.6, 1), run_time=1.4)
        self.play(draw(arrow), show(bars), run_time=1.2)

        self.say("Adam divides each coefficient’s push by its usual size, so all start with equal moves.")
        self.show_formula(math("fit(β)_j ← fit(β)_j - η thin m_j slash sqrt(s_j)"))
        key = f"{math('m_j')} and {math('s_j')} are running averages of {math('∂L slash ∂β_j')} and of its square. "
        key += f"Each step keeps {MU} and {ADAM_MEMORY} of them."
        self.legend = [bars, Text(self.stage, key, below, anchor=(0, 0.5), size=32, colour="muted")]
        self.play(evened.to(1.0), show(self.legend), run_time=2.4)
        name = view.name_peak(ADAM.name, adam.run, ADAM.colour)
        self.play(run_to(clock, adam.last_step), hide(arrow).during(0.1, 0.3), show(name).during(0.6, 0.8), run_time=3)
        self.marks.append(name)

    @beat
    def conjugate_gradients(self) -> None:
        """Where the bowl is round its steps are at right angles, so it takes one for each coefficient."""
        view, entrant, colour = self.map, self.race.conjugate, CONJUGATE.colour
        run, is_flat = entrant.run, entrant.last_step == len(self.problem.optimum) == 2
        self.say(f"The method of {CONJUGATE} first goes as low as one straight line allows.")
        self.show_formula(math("fit(β) ← ") + " the lowest point along a line")
        self.play(hide(self.marks, self.legend, self.lit), show(self.plot.points, self.plot.residuals), run_time=0.4)
        clock = self.set_off(CONJUGATE, run)
        self.marks.append(view.path(lambda: view.place(so_far(run.path, clock())), colour, width=6))
        search = view.line_search(run, clock) if is_flat else []
        self.play(view.look_at(self.home), show(self.marks, self.plot, search), run_time=1.0)
        self.play(clock.to(1.0), run_time=2.6)

        if is_flat:
            self.say("Stretch the bowl until it is round: a right-angle turn now points at the bottom.")
        else:
            self.say(f"On the bowl made round, all its steps are at right angles. Steps needed: {entrant.last_step}.")
        self.play(view.look_at(view.rounded(self.race.start)), run_time=2.2)
        corner = [view.square_corner(run)] if is_flat else []
        self.play(clock.to(float(entrant.last_step)), show(corner).during(0.1, 0.4), run_time=2.4)

    @beat
    def the_race(self) -> None:
        """All six, each at its best settings, with the loss against passes over the data."""
        view, field, layout, passes, charted = self.map, self.race.field(), self.layout, Signal(0.0), Signal(0.0)
        last, share = max(entrant.passes for entrant in field), percent(self.size / self.data.n)
        self.say(f"Now retune them all, and race by work done: a mini-batch step is {share} of a pass over the data.")
        self.show_formula("finish: 99.9999% of the way down, and staying there")
        self.readouts(Readout("passes", lambda: f"{int(passes()):,}", like="2,000"))
        self.play(hide(view, self.plot), run_time=0.5)
        lanes = Lanes(self.stage, layout.body, view, dict(zip(METHODS, field, strict=True)), passes)
        self.play(show(lanes), run_time=1.0)
        self.play(run_to(passes, last).during(0.08, 1), run_time=8.0)

        winner = first_home(field)
        verdict = f" Gradient descent needs {'' if field[0].finish else 'over '}{field[0].last_step:,}."
        self.say(f"First home is {METHODS[winner]}, in {passes_of(field[winner])}.{verdict * bool(winner)}")
        beside, chart_box = layout.body.split(0.54, 0.46)
        has_room = beside.width > 900 and beside.height > 560
        chart = RacePlot(self.stage, chart_box if has_room else layout.body, self.problem, field, METHODS, charted)
        make_way = lanes.box.to(beside) if has_room else hide(lanes)
        self.play(make_way.during(0, 0.6), show(chart).during(0.6, 1), run_time=1.4)
        self.play(run_to(charted, last), run_time=3.4)
        if METHODS[winner] is CONJUGATE:
            unknowns = count(len(self.problem.optimum), "coefficient")
            self.say(f"It wins because this loss is exactly quadratic, with only {unknowns}.")
