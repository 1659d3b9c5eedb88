"""Optimisers on one valley from one start: the runs that show how each works, and a fair race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ols_core import optimizers, tuning
from ols_core.arrays import Floats, frozen
from ols_core.optimizers import BatchRun, CostedRun, MomentumRun
from ols_core.problem import Problem
from ols_core.tuning import Inertia, Schedule

MOST_PASSES = 2000
_MOST_BATCHES = 6000


@dataclass(frozen=True, eq=False)
class Entrant:
    """A run, its settings if it has any, and the step at which it finished if it did."""

    run: CostedRun
    settings: Inertia | Schedule | None
    finish: int | None

    @property
    def last_step(self) -> int:
        return self.finish or self.run.steps

    @property
    def passes(self) -> float:
        """The work done by its last step."""
        return float(self.run.passes[self.last_step])

    def step_after(self, passes: float) -> float:
        """How far it has come when so much work has been done. It stops at the finish."""
        spent = self.run.passes[: self.last_step + 1]
        return float(np.interp(passes, spent, np.arange(len(spent))))


def ranking(field: Sequence[Entrant]) -> list[int]:
    """The entrants' indices: those that finish, by their work, and then the rest."""
    return sorted(range(len(field)), key=lambda index: (not field[index].finish, field[index].passes))


@dataclass(frozen=True, eq=False)
class NoisyRun:
    """Mini-batches at a fixed rate for `hold` steps, and at a decaying rate for as many more.

    `floor` and `lowered` are the mean loss above the least over the last `averaged` steps of each half.
    `levels_off` says whether noise is what keeps the first of them up.
    """

    run: BatchRun
    hold: int
    averaged: int
    floor: float
    lowered: float
    levels_off: bool


@dataclass(frozen=True, eq=False)
class Race:
    """`problem` is the bowl of `design` and `y`. Every run starts `excess` above the least loss.

    >>> design, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 4]]), np.array([1.0, 3, 2, 5])
    >>> race = Race(Problem.of(design, y), design, y, excess=2.0, batch_size=2, seed=0)
    >>> race.conjugate.finish, race.conjugate.passes
    (2, 3.0)
    """

    problem: Problem
    design: Floats
    y: Floats
    excess: float
    batch_size: int
    seed: int

    @cached_property
    def start(self) -> Floats:
        """Far back along the valley and a little up its side, with some error in every other direction."""
        half_axes = self.problem.half_axes
        shares = np.full(len(half_axes), 0.1 / max(len(half_axes) - 2, 1))
        shares[[0, -1]] = 0.15, 0.85
        lengths = np.sqrt(self.excess * shares / shares.sum())
        lengths[-1] *= -1
        return frozen(self.problem.optimum + lengths @ half_axes)

    def _entered(self, run: CostedRun, settings: Inertia | Schedule | None = None) -> Entrant:
        return Entrant(run, settings, tuning.finishing_step(self.problem, run))

    def rolling(self, settings: Inertia, *, nesterov: bool = False) -> MomentumRun:
        rate, momentum = settings
        return optimizers.momentum_descent(
            self.problem, rate=rate, momentum=momentum, nesterov=nesterov, start=self.start, steps=MOST_PASSES
        )

    def gentle(self, momentum: float | None = None) -> Inertia:
        """Settings that are stable with and without Nesterov's look ahead, so that the two can be compared.

        The default momentum is (1 − √(ηλmin))², the least at which the slowest part no longer creeps.
        """
        rate = 0.6 * self.problem.rate_limit
        critical = (1 - math.sqrt(rate * self.problem.curvatures[-1])) ** 2
        return Inertia(rate, momentum or min(0.99, max(0.3, round(critical, 2))))

    @cached_property
    def plain(self) -> Entrant:
        settings = Inertia(tuning.best_rate(self.problem), 0.0)
        return self._entered(self.rolling(settings), settings)

    def _tuned_momentum(self, *, nesterov: bool) -> Entrant:
        settings = tuning.best_momentum(self.problem, nesterov=nesterov)
        return self._entered(self.rolling(settings, nesterov=nesterov), settings)

    @cached_property
    def adam(self) -> Entrant:
        rate, momentum = settings = tuning.tune_adam(self.problem, start=self.start)
        run = optimizers.adam(self.problem, rate=rate, momentum=momentum, start=self.start, steps=MOST_PASSES)
        return self._entered(run, settings)

    @cached_property
    def conjugate(self) -> Entrant:
        return self._entered(
            optimizers.conjugate_gradients(self.problem, start=self.start, steps=MOST_PASSES - 1)
        )

    def _batches(self, schedule: Schedule, steps: int) -> BatchRun:
        return optimizers.minibatch_descent(
            self.problem, self.design, self.y, rate=schedule.rate, decay=schedule.decay, hold=schedule.hold,
            batch_size=self.batch_size, start=self.start, steps=steps, seed=self.seed,
        )  # fmt: skip

    def noisy(self) -> NoisyRun:
        rate = tuning.steady_rate(self.design, batch_size=self.batch_size, seed=self.seed)
        hold = int(np.clip(round(7 / (rate * self.problem.curvatures[-1]), -2), 100, _MOST_BATCHES / 3))
        run = self._batches(Schedule(rate, 30 / hold, hold), 2 * hold)
        excess, hold = self.problem.excess(run.path), min(hold, run.steps)
        late = 3 * hold // 4
        floor, lowered = float(excess[late : hold + 1].mean()), float(excess[late - hold - 1 :].mean())
        parts = self.problem.directions @ (self.start - self.problem.optimum)
        shrunk = parts * optimizers.shrink_factors(self.problem, rate=rate) ** late
        noiseless = float(np.sum(self.problem.curvatures * shrunk**2) / 2)
        is_exact = self.problem.minimum <= 1e-12 * self.excess
        levels_off = floor > 3 * noiseless and not (is_exact or run.converged)
        return NoisyRun(run, hold, hold - late, floor, lowered, levels_off)

    def field(self) -> list[Entrant]:
        """Gradient descent, momentum, Nesterov, mini-batches, Adam and conjugate gradients, each tuned."""
        momentum, nesterov = (self._tuned_momentum(nesterov=ahead) for ahead in (False, True))
        others = [self.plain, momentum, nesterov, self.adam, self.conjugate]
        allowed = max(entrant.passes for entrant in others)
        steps = int(min(_MOST_BATCHES, allowed * len(self.y) / self.batch_size))
        schedule = tuning.tune_minibatch(
            self.problem,
            self.design,
            self.y,
            batch_size=self.batch_size,
            start=self.start,
            steps=steps,
            seed=self.seed,
        )
        return [*others[:3], self._entered(self._batches(schedule, steps), schedule), *others[3:]]
