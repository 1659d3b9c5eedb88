"""Fair settings for each optimiser: the best in theory where that is known, and else the best of a search."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.descent import Run
from ols_core.optimizers import adam, batch_steps, decayed_rate, draw_batches
from ols_core.problem import Problem

# The finishing line, as a share of the first loss above the least.
FINISH = 1e-6


class MomentumSettings(NamedTuple):
    """Settings for momentum, Nesterov or Adam."""

    rate: float
    momentum: float


class Schedule(NamedTuple):
    """Settings for mini-batch descent: k steps after the first `hold`, it moves at rate / (1 + decay × k)."""

    rate: float
    decay: float
    hold: int = 0


def best_rate(problem: Problem) -> float:
    """2 / (λmax + λmin): the steepest and the flattest parts of the error then shrink equally fast.

    >>> round(best_rate(Problem.of([[1, -2], [1, 2]], [1, 3])), 9)
    0.2
    """
    return float(2 / (problem.curvatures[0] + problem.curvatures[-1]))


def best_momentum(problem: Problem, *, nesterov: bool = False) -> MomentumSettings:
    """The settings under which the slowest part of the error shrinks fastest, with κ = λmax / λmin.

    Momentum: η = 4 / (√λmax + √λmin)² and μ = ((√κ − 1) / (√κ + 1))².
    Nesterov: η = 4 / (3λmax + λmin) and μ = (√(3κ + 1) − 2) / (√(3κ + 1) + 2).

    >>> np.round(best_momentum(Problem.of([[1, -2], [1, 2]], [1, 3])), 4)
    array([0.2222, 0.1111])
    """
    steep, flat = problem.curvatures[[0, -1]]
    if nesterov:
        root = np.sqrt(3 * problem.condition_number + 1)
        return MomentumSettings(float(4 / (3 * steep + flat)), float((root - 2) / (root + 2)))
    root = np.sqrt(problem.condition_number)
    return MomentumSettings(
        float(4 / (np.sqrt(steep) + np.sqrt(flat)) ** 2), float(((root - 1) / (root + 1)) ** 2)
    )


def finishing_step(problem: Problem, run: Run) -> int | None:
    """The step at which a run crosses the finishing line to stay, or None. A lucky dip does not count.

    To stay is to keep below the line for ten steps and a quarter as long again, or until converging.

    >>> halving = 0.5 ** np.arange(30)[:, None]
    >>> finishing_step(Problem(np.eye(1), np.zeros(1), 0.0), Run(halving, halving**2, "out of steps"))
    10
    """
    excess = problem.excess(run.path)
    above = np.flatnonzero(~(excess <= FINISH * excess[0]))
    next_above = np.append(above[1:], np.inf if run.converged else len(excess))
    stays = above[next_above > 1.25 * (above + 1) + 10]
    return int(stays[0]) + 1 if len(stays) else None


def tune_adam(problem: Problem, *, start: Floats, steps: int = 200) -> MomentumSettings:
    """The best of 21 settings over `steps`. Adam's rate is a length, so it scales with the distance to go."""

    def rank(settings: MomentumSettings) -> tuple[float, float]:
        run = adam(problem, rate=settings.rate, momentum=settings.momentum, start=start, steps=steps)
        return finishing_step(problem, run) or np.inf, float(_late_excess(problem, run.path))

    distance = float(np.abs(problem.optimum - start).max()) or 1.0
    rates = [distance / 2**halvings for halvings in range(7)]
    candidates = [MomentumSettings(rate, momentum) for rate, momentum in product(rates, (0.5, 0.7, 0.9))]
    return min(candidates, key=rank)


def stable_batch_rate(design: Floats, *, batch_size: int, seed: int = 0) -> float:
    """Three quarters of a rate that is stable on the bowl of every one of a few hundred batches."""
    batches = design[draw_batches(len(design), size=batch_size, batches=300, seed=seed)]
    return float(0.75 * batch_size / np.max(np.sum(batches**2, axis=(1, 2))))


def tune_minibatch(
    problem: Problem, design: Floats, y: Floats, *, batch_size: int, start: Floats, steps: int, seed: int = 0
) -> Schedule:
    """The best of 105 decaying schedules over a run of `steps`. They are run side by side."""
    safe = stable_batch_rate(design, batch_size=batch_size, seed=seed)
    first_rates = [safe, *np.geomspace(best_rate(problem), safe / 3, 6)]
    tried = list(product(first_rates, 4.0 ** np.arange(1, 6) / steps, (0, steps // 3, steps // 2)))
    rate, decay, hold = np.array(tried).T
    rates = decayed_rate(np.arange(steps)[:, None], rate=rate, decay=decay, hold=hold)[..., None]
    batches = draw_batches(len(y), size=batch_size, batches=steps, seed=seed)
    with np.errstate(over="ignore", invalid="ignore"):
        paths = np.array(list(batch_steps(design, y, batches, rates, np.tile(start, (len(rate), 1)))))
        # A schedule that flies off before it recovers is passed over.
        is_stable = problem.excess(paths).max(axis=0) <= 3 * problem.excess(start)
        late_excess = np.nan_to_num(_late_excess(problem, paths), nan=np.inf)
    best = np.lexsort([late_excess, ~is_stable])[0]
    return Schedule(float(rate[best]), float(decay[best]), int(hold[best]))


def _late_excess(problem: Problem, path: Floats) -> Floats:
    """The mean over the last quarter of a run, so that no lucky step wins."""
    return np.asarray(problem.excess(path[3 * len(path) // 4 :]).mean(axis=0))
