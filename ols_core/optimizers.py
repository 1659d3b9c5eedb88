"""Refinements of gradient descent, each with its real path and its cost, and fair settings for each.

Every method starts from `start` (the origin by default). It has converged when its predictions are
`TOLERANCE` times as far from the best ones as they began.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice, pairwise, product
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.descent import BLOW_UP, Outcome, Run
from ols_core.inputs import as_start
from ols_core.problem import Problem

TOLERANCE = 1e-10

_Settings = TypeVar("_Settings")


@dataclass(frozen=True, eq=False)
class CostedRun(Run):
    """A run with the passes over the data spent on reaching each iterate."""

    passes: Floats


@dataclass(frozen=True, eq=False)
class MomentumRun(CostedRun):
    """Step k is two arrows: `path[k] + carried[k] + pushed[k]` is `path[k + 1]`."""

    carried: Floats
    pushed: Floats


@dataclass(frozen=True, eq=False)
class BatchRun(CostedRun):
    """Step k looks at the rows `batches[k]`, and moves at `rates[k]`."""

    batches: Indices
    rates: Floats


class Inertia(NamedTuple):
    """Settings for momentum, Nesterov or Adam."""

    rate: float
    momentum: float


class Schedule(NamedTuple):
    """Settings for mini-batch descent: step k moves at rate / (1 + decay × k)."""

    rate: float
    decay: float


def shrink_factors(problem: Problem, *, rate: ArrayLike) -> Floats:
    """1 − ηλᵢ: what a step of gradient descent multiplies the error by, along each of `problem.directions`.

    >>> shrink_factors(Problem.of([[1, -2], [1, 2]], [1, 3]), rate=0.2).round(9)
    array([-0.6,  0.6])
    """
    return np.asarray(1 - np.multiply.outer(rate, problem.curvatures))


def best_rate(problem: Problem) -> float:
    """2 / (λmax + λmin): the steepest and the flattest parts of the error then shrink equally fast.

    >>> round(best_rate(Problem.of([[1, -2], [1, 2]], [1, 3])), 9)
    0.2
    """
    return float(2 / (problem.curvatures[0] + problem.curvatures[-1]))


def best_momentum(problem: Problem, *, nesterov: bool = False) -> Inertia:
    """The settings under which the slowest part of the error shrinks fastest, with κ = λmax / λmin.

    Momentum: η = 4 / (√λmax + √λmin)² and μ = ((√κ − 1) / (√κ + 1))².
    Nesterov: η = 4 / (3λmax + λmin) and μ = (√(3κ + 1) − 2) / (√(3κ + 1) + 2).

    >>> np.round(best_momentum(Problem.of([[1, -2], [1, 2]], [1, 3])), 4)
    array([0.2222, 0.1111])
    """
    steep, flat = problem.curvatures[[0, -1]]
    if nesterov:
        root = np.sqrt(3 * problem.condition_number + 1)
        return Inertia(float(4 / (3 * steep + flat)), float((root - 2) / (root + 2)))
    root = np.sqrt(problem.condition_number)
    return Inertia(float(4 / (np.sqrt(steep) + np.sqrt(flat)) ** 2), float(((root - 1) / (root + 1)) ** 2))


def momentum_descent(
    problem: Problem,
    *,
    rate: float,
    momentum: float,
    nesterov: bool = False,
    start: ArrayLike | None = None,
    steps: int = 1000,
) -> MomentumRun:
    """v ← μv − η∇L(β), then β ← β + v. Nesterov's method reads the gradient at β + μv instead.

    With no momentum this is plain gradient descent.

    >>> problem = Problem.of([[1, -2], [1, 2]], [1, 3])
    >>> [momentum_descent(problem, rate=2 / 9, momentum=m).steps for m in (0, 1 / 9)]
    [89, 24]
    """
    _check(rate=rate, momentum=momentum)

    def iterates(beta: Floats) -> Iterator[Floats]:
        velocity = np.zeros_like(beta)
        while True:
            carried = momentum * velocity
            velocity = carried - rate * problem.gradient(beta + carried if nesterov else beta)
            beta = beta + velocity
            yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    moves = np.diff(path, axis=0, prepend=path[:1])
    carried = momentum * moves[:-1]
    return MomentumRun(path, loss, outcome, _each_step(path), frozen(carried), frozen(moves[1:] - carried))


def minibatch_descent(
    problem: Problem,
    design: ArrayLike,
    y: ArrayLike,
    *,
    rate: float,
    batch_size: int,
    decay: float = 0.0,
    start: ArrayLike | None = None,
    steps: int = 1000,
    seed: int = 0,
) -> BatchRun:
    """Gradient descent on a few rows at a time, at the rate η / (1 + decay × k) in step k.

    `problem` is the bowl of the whole of `design` and `y`, and gives the reported loss. The rows are
    shuffled and dealt into batches; when too few are left for one, all are shuffled again.

    >>> design, y = [[1, -2], [1, 2]], [1, 3]
    >>> minibatch_descent(Problem.of(design, y), design, y, rate=0.05, batch_size=1, steps=3).passes
    array([0. , 0.5, 1. , 1.5])
    """
    _check(rate=rate)
    columns, targets = np.asarray(design, dtype=float), np.asarray(y, dtype=float)
    if not 1 <= batch_size <= len(targets):
        raise ValueError(f"a batch must have between 1 and {len(targets)} rows, not {batch_size}")
    if not decay >= 0:
        raise ValueError(f"the decay must be zero or more, not {decay}")
    batches = _deal(len(targets), batch_size, steps + 1, seed)
    rates = rate / (1 + decay * np.arange(len(batches)))

    def iterates(beta: Floats) -> Iterator[Floats]:
        for batch, step_rate in zip(batches, rates, strict=True):
            rows = columns[batch]
            beta = beta + step_rate * 2 * (targets[batch] - rows @ beta) @ rows / batch_size
            yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    passes = frozen(_each_step(path) * batch_size / len(targets))
    taken = len(path) - 1
    return BatchRun(path, loss, outcome, passes, frozen(batches[:taken]), frozen(rates[:taken]))


def adam(
    problem: Problem, *, rate: float, momentum: float = 0.9, start: ArrayLike | None = None, steps: int = 1000
) -> CostedRun:
    """β ← β − η m / (√v + ε), where m and v are running means of the gradient and of its square.

    ε is 1e-8 of the first gradient's length, so that the path does not depend on the units of y.

    >>> adam(Problem.of([[1, -2], [1, 2]], [1, 3]), rate=0.1, steps=1).coefficients.round(6)
    array([0.1, 0.1])
    """
    _check(rate=rate, momentum=momentum)
    if momentum == 1:
        raise ValueError("Adam never moves with a momentum of 1: choose a smaller one")
    memory = 0.999

    def iterates(beta: Floats) -> Iterator[Floats]:
        epsilon = 1e-8 * np.linalg.norm(problem.gradient(beta))
        mean = square = np.zeros_like(beta)
        for k in count(1):
            gradient = problem.gradient(beta)
            mean = momentum * mean + (1 - momentum) * gradient
            square = memory * square + (1 - memory) * gradient**2
            # Both means start at zero; dividing by the weight gathered so far undoes that.
            beta = beta - rate * mean / (1 - momentum**k) / (np.sqrt(square / (1 - memory**k)) + epsilon)
            yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    return CostedRun(path, loss, outcome, _each_step(path))


def conjugate_gradients(problem: Problem, *, start: ArrayLike | None = None, steps: int = 1000) -> CostedRun:
    """Go to the lowest point along each of a series of directions that undo none of the earlier ones.

    Rounding apart, p coefficients take p steps. Each costs a pass, and the first gradient one more.

    >>> run = conjugate_gradients(Problem.of([[1, -2], [1, 2]], [1, 3]))
    >>> run.steps, run.coefficients.round(9), run.passes
    (2, array([2. , 0.5]), array([0., 2., 3.]))
    """

    def iterates(beta: Floats) -> Iterator[Floats]:
        gradient = problem.gradient(beta)
        direction = -gradient
        while (steepness := gradient @ gradient) and direction.any():
            curvature = 2 * np.sum((problem.factor @ direction) ** 2)
            beta = beta - gradient @ direction / curvature * direction
            gradient = problem.gradient(beta)
            direction = -gradient + gradient @ gradient / steepness * direction
            yield beta
        yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    done = _each_step(path)
    return CostedRun(path, loss, outcome, frozen(done + (done > 0)))


def tune_adam(problem: Problem, *, start: ArrayLike | None = None, steps: int = 200) -> Inertia:
    """The best of 21 settings over a run of `steps`. Adam's rate is a length, so it scales with the trip."""
    first = as_start(start, coefficients=len(problem.optimum))
    trip = float(np.abs(problem.optimum - first).max()) or 1.0
    candidates = [Inertia(trip / 2**k, momentum) for k, momentum in product(range(7), (0.5, 0.7, 0.9))]
    return _winner(
        problem,
        candidates,
        lambda s: adam(problem, rate=s.rate, momentum=s.momentum, start=start, steps=steps),
    )


def tune_minibatch(
    problem: Problem,
    design: ArrayLike,
    y: ArrayLike,
    *,
    batch_size: int,
    start: ArrayLike | None = None,
    steps: int = 200,
    seed: int = 0,
) -> Schedule:
    """The best of 18 decaying schedules over a run of `steps`."""

    def run(schedule: Schedule) -> Run:
        rate, decay = schedule
        return minibatch_descent(
            problem,
            design,
            y,
            rate=rate,
            decay=decay,
            batch_size=batch_size,
            start=start,
            steps=steps,
            seed=seed,
        )

    # No batch's bowl is steeper than its steepest row's, so the last rate is always stable.
    safe = 0.5 / np.max(np.sum(np.asarray(design, dtype=float) ** 2, axis=1))
    rates = np.geomspace(best_rate(problem), safe, 6)
    candidates = [Schedule(float(rate), fall / max(steps, 1)) for rate, fall in product(rates, (1, 4, 16))]
    return _winner(problem, candidates, run)


def _winner(problem: Problem, candidates: list[_Settings], run: Callable[[_Settings], Run]) -> _Settings:
    """The soonest to converge; failing that, the lowest over its last quarter, so no lucky step wins."""

    def rank(settings: _Settings) -> tuple[int, float]:
        tried = run(settings)
        if tried.converged:
            return 0, tried.steps
        return 1 + tried.diverged, float(problem.excess(tried.path[3 * tried.steps // 4 :]).mean())

    return min(candidates, key=rank)


def _follow(
    problem: Problem, iterates: Callable[[Floats], Iterator[Floats]], start: ArrayLike | None, steps: int
) -> tuple[Floats, Floats, Outcome]:
    """Record a method's path and loss until it converges, blows up or runs out of steps."""
    path = [as_start(start, coefficients=len(problem.optimum))]
    first = problem.excess(path[0])
    outcome: Outcome = "out of steps" if first else "converged"
    goal = TOLERANCE**2 * first
    # Momentum can pass through the optimum, so an iterate has arrived only if the next one stays.
    for here, ahead in islice(pairwise(iterates(path[0])), max(steps, 0) if first else 0):
        path.append(here)
        excess = problem.excess(here)
        if excess <= goal and problem.excess(ahead) <= goal:
            outcome = "converged"
            break
        if not excess < BLOW_UP * first:
            outcome = "diverged"
            break
    return frozen(np.array(path)), frozen(problem.loss(path)), outcome


def _each_step(path: Floats) -> Floats:
    return frozen(np.arange(len(path), dtype=np.float64))


def _deal(rows: int, size: int, batches: int, seed: int) -> Indices:
    rng = np.random.default_rng(seed)
    per_shuffle = rows // size
    shuffles = [rng.permutation(rows)[: per_shuffle * size] for _ in range(batches // per_shuffle + 1)]
    return np.concatenate(shuffles).reshape(-1, size)[:batches].copy()


def _check(*, rate: float, momentum: float = 0.0) -> None:
    if not 0 < rate < np.inf:
        raise ValueError(f"the learning rate must be a positive number, not {rate}")
    if not 0 <= momentum <= 1:
        raise ValueError(f"the momentum must be between 0 and 1, not {momentum}")
