"""Six optimisers race down one valley. Render it with `manim render scenes/optimizers.py`."""

from typing import Annotated

import msgspec
import numpy as np

import ols_core
from ols_core.arrays import Floats, Indices
from ols_core.optimizers import shrink_factors
from ols_core.race import Entrant, Race
from ols_core.tuning import best_rate
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Axis, Count, Derived, Lesson, Mark, Readout, Role, Seed, Signal, Switch,
    beat, count, draw, fade, geometric, hide, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, dot_radius, y_axis
from olsanim.stage.panels.progress import run_to, so_far
from olsanim.stage.panels.standings import FactorPlot, NoisePlot, RacePlot, standings, step_after
from olsanim.stage.panels.valley_map import PARTS, ValleyMap, stepped

NAMES = "plain descent", "momentum", "Nesterov", "mini-batches", "Adam", "conjugate gradients"
COLOURS: tuple[Role, ...] = "fit", "rival", "column", "residual", "ink", "data"
BIBS = "PMNBAC"
PLAIN, MOMENTUM, NESTEROV, BATCHES, ADAM, CONJUGATE = range(6)
ETA = math("η")
LARGEST_BATCH = 500
Share = Annotated[float, msgspec.Meta(gt=0, lt=1)]


def named(method: int) -> str:
    return tint(COLOURS[method], NAMES[method])


def steps_needed(entrant: Entrant) -> str:
    return f"{'' if entrant.finish else 'over '}{entrant.last_step:,}"


class Optimizers(Lesson):
    """Momentum, mini-batches, Adam and conjugate gradients race plain descent down one valley."""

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
        self.upper, self.lower = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(0.47, 0.53)
        self.rim = race.excess / 0.8
        self.map = ValleyMap(self.stage, self.main, self.space, self.rim).shown()
        self.beta: Switch[Floats] = Switch(race.start)
        self.step: Switch[float] = Switch(0.0)
        self.colour = Signal[Role]("fit")
        y, rescaling = y_axis(self.drawn, pad=0.25), self.space.rescaling
        self.plot = DataPlot(self.stage, self.side, self.drawn, self.beta, rescaling=rescaling, colour=self.colour, y=y)
        self.plot.make_room_for(race.start)
        steps = Axis("step", 0.5, 1.5 * max(race.plain.last_step, race.adam.last_step, 60), "log")
        self.losses = RacePlot(self.stage, self.lower, self.problem, race.excess, steps)
        counter = Readout("step", lambda: f"{int(self.step()):,}", like="4,000")
        loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual", like=race.excess / 10)
        self.numbers = counter, loss
        self.tags: list[Mark] = []
        self.note(self.space.note)

    def set_off(self, method: int, run: ols_core.Run, *, slowly: int = 0) -> Signal[float]:
        """Hand the line and the counter to a run. Returns its clock, whose first steps may wait their turn."""
        clock = Signal(0.0)
        self.now = now = Derived(lambda: stepped(clock()) if clock() < slowly else clock())
        self.step.set(now)
        self.colour.set(COLOURS[method])
        self.meanwhile(self.beta.to(lambda: run.at(now())))
        self.marks: list[Mark] = self.map.walk(run, now, COLOURS[method])
        return clock

    def chart(self, method: int, entrant: Entrant) -> None:
        """Add the current run to the loss plot, where its name takes over from the last run's."""
        curve = self.losses.curve(entrant, self.now, COLOURS[method], NAMES[method].split()[0])
        self.meanwhile(hide(self.tags), show(curve))
        self.tags = curve[-1:]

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
        self.readouts(self.numbers[1])
        self.plot.with_model().shown()
        self.play(draw(view.surface, self.plot.points), show(perched, view.optimum).during(0.6, 1), run_time=1.8)
        self.play(self.flourish(view.turn(10, 40)), run_time=1.6)

        self.say("Turn the map and stretch it. Now split the error: along the valley, and across it.")
        flatten = hide(view.surface, perched).during(0, 0.4), show(self.marks, view.goal()).during(0.6, 1)
        self.play(*flatten, view.from_above(), view.look_at(lambda: view.one_scale(view.whole())), run_time=1.5)
        self.play(draw(axes), run_time=0.8)
        self.play(view.levelled.to(1.0), run_time=1.5)
        self.home = view.track(start)
        self.play(view.look_at(self.home), self.plot.box.to(self.upper), run_time=1.6)
        parts, self.factors = view.error_parts(self.beta), FactorPlot(self.stage, self.lower, problem, rate)
        self.play(draw(*parts[:2]), show(parts[2:], self.factors).during(0.5, 1), run_time=1.4)

        self.say(f"Each step multiplies each part by its own factor, which depends on the rate {ETA}.")
        self.show_formula("part ← " + math('(1 - η × "curvature") thin "part"'))
        factors = Derived(lambda: shrink_factors(problem, rate=rate())[[-1, 0]])
        digits = int(np.clip(np.log10(problem.condition_number) + 1, 3, 6))
        along = Readout("along ×", lambda: factors()[0], PARTS["along"], like=0.1, digits=digits)
        across = Readout("across ×", lambda: factors()[1], PARTS["across"], like=0.1, digits=digits)
        self.readouts(Readout(ETA, rate, "fit", like=limit), along, across)
        self.play(run_to(step, steps), run_time=2.2)
        self.play(rate.to(1.012 * limit), run_time=3.4)
        best = best_rate(problem)
        gain = percent(1 - abs(shrink_factors(problem, rate=best)[0]))
        self.say(f"The best fixed rate is {number(best)}, where both parts shrink by {gain} a step.")
        self.play(rate.to(best), show(self.factors.best), run_time=2.0)
        self.marks += parts

    @beat
    def momentum_and_nesterov(self) -> None:
        """Each step is two arrows: what is carried over, and the gradient's push."""
        view, race, (rate, share) = self.map, self.race, self.race.gentle(self.momentum)
        self.say(f"{tint('rival', 'Momentum')} carries over {percent(share)} of the last move, and then adds a push.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β)), quad fit(β) ← fit(β) + v"))
        self.readouts(Readout(ETA, lambda: number(rate)), Readout(math("μ"), lambda: number(share)), *self.numbers)
        self.losses.backdrop(race.plain, "fit", "plain")
        self.play(hide(self.marks, self.factors), run_time=0.5)
        self.meanwhile(show(self.losses))
        heavy = self.roll(MOMENTUM, slowly=4)

        self.say(f"{tint('column', 'Nesterov')} looks ahead: it reads the gradient at the end of the carry.")
        self.show_formula(math("v ← μ v - η thin ∇residual(L)(fit(β) + μ v), quad fit(β) ← fit(β) + v"))
        *kept, head = self.marks
        self.play(fade(0.45, kept), hide(head), run_time=0.4)
        ahead = self.roll(NESTEROV, slowly=3)
        tally = {MOMENTUM: heavy, NESTEROV: ahead, PLAIN: race.plain}.items()
        self.say(f"Steps to the finish: {', '.join(f'{named(method)} {steps_needed(one)}' for method, one in tally)}.")
        kept += [view.name_peak("momentum", heavy.run, "rival"), view.name_floor("Nesterov", ahead.run, "column")]
        self.play(show(kept), run_time=0.8)
        self.marks += kept

    def roll(self, method: int, *, slowly: int) -> Entrant:
        """A few steps close up with their arrows, and then the rest."""
        view, ahead = self.map, method == NESTEROV
        entrant, run = self.race.rolling(self.race.gentle(self.momentum), nesterov=ahead)
        clock = self.set_off(method, run, slowly=slowly)
        arrows = view.momentum_arrows(run, clock, slowly, ahead=ahead)
        self.chart(method, entrant)
        close_up = view.holding(run.path[: slowly + 1], run.path[:slowly] + run.carried[:slowly], pad=0.24)
        self.play(view.look_at(close_up), show(self.marks, arrows), run_time=1.0)
        self.play(clock.to(slowly - 0.001).steadily(), run_time=1.4 * slowly)
        pull_back = view.look_at(self.home).during(0, 0.4), hide(arrows).during(0, 0.15)
        self.play(*pull_back, run_to(clock, max(entrant.last_step, slowly)).during(0.25, 1), run_time=2.9)
        return entrant

    @beat
    def mini_batches(self) -> None:
        """Each step sees the bowl of a few rows, so noise sets a floor until the rate decays."""
        view, race, noisy = self.map, self.race, self.race.noisy()
        run, colour = noisy.run, COLOURS[BATCHES]
        self.say(f"A {tint(colour, 'mini-batch')} step reads only {count(self.size, 'row')}, so it sees its own bowl.")
        self.show_formula(math('fit(β) ← fit(β) - η thin ∇residual(L)_"batch" (fit(β))'))
        self.play(hide(self.marks, self.losses, self.plot.residuals), run_time=0.5)
        clock = self.set_off(BATCHES, run, slowly=4)
        k = Derived(lambda: min(int(clock()), run.steps - 1))
        self.readouts(Readout(ETA, lambda: run.rates[k()]), *self.numbers)
        self.noise = NoisePlot(self.stage, self.lower, self.problem.excess(run.path), clock, colour)
        radius, bowl = dot_radius(2 * self.size), view.batch_contours(race, run, clock, 4)
        lit = self.plot.dots(lambda: self.rows_at(run.batches[k()]), colour, radius=radius, glow=self.size < 12, z=15)
        widen = view.look_at(view.track(race.start, beyond=0.7, height=5)) & self.plot.box.to(self.side)
        self.play(show(self.marks, lit, bowl), fade(0.4, self.plot.points), widen, run_time=0.9)
        self.play(clock.to(3.999).steadily(), run_time=4.4)

        floor, lowered = number(noisy.floor, 2), number(noisy.lowered, 2)
        self.meanwhile(self.plot.box.to(self.upper).during(0, 0.6), show(self.noise).during(0.6, 1), run_time=1.0)
        if noisy.levels_off:
            self.say(f"At a fixed rate it never settles: the loss hovers about {floor} above the least.")
            self.play(run_to(clock, 0.6 * noisy.hold), hide(bowl).during(0, 0.15), run_time=2.2)
            *swarm, name = view.swarm(run, clock, noisy.hold, colour)
            closer = view.look_at(view.round_the_bottom(run.path[2 * noisy.hold // 3 :])) & view.cut_at(9 * noisy.floor)
            swap = show(swarm, self.noise.level(noisy.floor, "noise floor")) & hide(self.marks[:2])
            self.play(clock.to(float(noisy.hold)).steadily(), closer.during(0, 0.6), swap.during(0, 0.3), run_time=2.4)
            self.marks += [*swarm, name]
        else:
            self.say(f"After {count(noisy.hold, 'step')} at a fixed rate, the loss is about {floor} above the least.")
            self.play(run_to(clock, noisy.hold), hide(bowl).during(0, 0.1), view.look_at(self.home), run_time=4.6)
        self.say(f"Let the rate decay, and the steps calm down. The loss ends about {lowered} above the least.")
        self.play(clock.to(float(run.steps)).steadily(), show(self.marks[-1]).during(0.3, 0.5), run_time=4.5)
        self.marks.append(lit)

    def rows_at(self, rows: Indices) -> Floats:
        """Where some rows of the table lie in the data plot."""
        x = self.data.x[rows]
        return np.column_stack([x[:, 0] if self.plot.has_line else self.plot.predict(self.beta, x), self.data.y[rows]])

    @beat
    def adam(self) -> None:
        """Adam has momentum, and gives each coefficient a step size of its own."""
        view, adam = self.map, self.race.adam
        self.say(f"Adam divides each coefficient’s push by its usual size. Steps needed: {steps_needed(adam)}.")
        self.show_formula(math('fit(β) ← fit(β) - η thin "mean"(∇residual(L)) slash sqrt("mean"(∇residual(L)^2))'))
        self.readouts(*self.numbers)
        self.play(hide(self.marks, self.noise), show(self.plot.points, self.plot.residuals), run_time=0.5)
        clock = self.set_off(ADAM, adam.run)
        self.chart(ADAM, adam)
        seen = view.holding(adam.run.path, self.race.conjugate.run.path, pad=0.14)
        self.play(view.look_at(seen), view.cut_at(self.rim), show(self.losses, self.marks), run_time=1.2)
        self.marks.append(view.name_peak("Adam", adam.run, COLOURS[ADAM]))
        self.play(run_to(clock, adam.last_step), show(self.marks[-1]).during(0.6, 0.8), run_time=3.4)

    @beat
    def conjugate_gradients(self) -> None:
        """No direction spoils an earlier one, so it takes one step for each coefficient."""
        view, entrant, colour, kept = self.map, self.race.conjugate, COLOURS[CONJUGATE], self.marks
        name, steps = tint(colour, "Conjugate gradients"), steps_needed(entrant)
        self.say(f"{name} goes as low as one direction allows, and never undoes that. Steps: {steps}.")
        self.show_formula(math("d_k^⊤ X^⊤ X d_j = 0") + " for each earlier direction " + math("d_j"))
        clock = self.set_off(CONJUGATE, entrant.run)
        self.chart(CONJUGATE, entrant)
        self.marks.append(view.path(lambda: view.place(so_far(entrant.run.path, clock())), colour, width=6))
        self.play(fade(0.55, kept[:2]), hide(kept[2]), show(self.marks), run_time=0.6)
        self.play(clock.to(1.0), run_time=1.6)
        self.marks += [*kept, view.name_floor(NAMES[CONJUGATE], entrant.run, colour)]
        self.play(clock.to(float(entrant.last_step)), show(self.marks[-1]).during(0.6, 1), run_time=2.4)

    @beat
    def the_race(self) -> None:
        """All six, each at its best settings, with the loss against passes over the data."""
        view, field, share = self.map, self.race.field(), self.size / self.data.n
        first, last, passes = 0.7 * share, max(entrant.passes for entrant in field), Signal(0.0)
        self.say(f"Steps are not equal work: a mini-batch step is {percent(share)} of a pass over the data.")
        self.show_formula("finish: " + math('residual(L) - optimum(L_"min") ≤ 10^(-6) (L_"start" - optimum(L_"min"))'))
        self.readouts(Readout("passes", lambda: number(passes(), max(2, len(f"{passes():.0f}"))), like="0.000001"))
        self.play(hide(self.marks, self.plot, self.losses), run_time=0.5)
        (map_box, table_box), chart_box = self.main.rows(0.6, 0.4), self.side
        if not (self.layout.is_wide or self.layout.is_tall):
            top, table_box = self.layout.body.rows(0.64, 0.36)
            map_box, chart_box = top.columns(1, 1)
        table = standings(self.stage, table_box, field, BIBS, NAMES, COLOURS, passes)
        work = Axis("passes over the data", first, 1.8 * last, "log")
        chart = RacePlot(self.stage, chart_box, self.problem, self.race.excess, work)
        seen = view.holding(*(entrant.run.path[:100] for entrant in field), pad=0.07)
        self.play(view.box.to(map_box), view.look_at(seen), show(chart).during(0.5, 1), run_time=1.4)
        self.runners: list[Mark] = []
        for entrant, bib, colour in zip(field, BIBS, COLOURS, strict=True):
            step = step_after(entrant, passes)
            self.runners += view.runner(entrant, step, colour, bib)
            self.runners += chart.curve(entrant, step, colour, bib, by_work=True)
        self.play(show(table), show(self.runners).during(0.5, 1), run_time=1.2)
        passes.set(first)
        self.play(passes.to(1.0, geometric), run_time=2.8)
        self.say("So race them by passes, from one start, each tuned for this valley.")
        self.play(passes.to(last, geometric).steadily(), run_time=9.0)
        winner = min(range(6), key=lambda method: (not field[method].finish, field[method].passes))
        took = number(field[winner].passes, 4)
        verdict = "" if winner == PLAIN else f" Plain descent needs {steps_needed(field[PLAIN])}."
        self.say(f"First home is {named(winner)}, in {took} pass{'es' * (took != '1')}.{verdict}")
