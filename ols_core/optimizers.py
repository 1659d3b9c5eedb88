"""Refinements of gradient descent, each with its real path and its cost.

Every method starts from `start` (the origin by default). It has converged when its predictions are
`TOLERANCE` times as far from the best ones as they began.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, pairwise

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_start
from ols_core.arrays import Floats, Indices, frozen
from ols_core.descent import BLOW_UP, Outcome, Run
from ols_core.problem import Problem

TOLERANCE = 1e-10
ADAM_MEMORY = 0.999  # the share of its mean squared gradient that Adam keeps at each step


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


def shrink_factors(problem: Problem, *, rate: ArrayLike) -> Floats:
    """1 − ηλᵢ: what a step of gradient descent multiplies the error by, along each of `problem.directions`.

    >>> shrink_factors(Problem.of([[1, -2], [1, 2]], [1, 3]), rate=0.2).round(9)
    array([-0.6,  0.6])
    """
    return np.asarray(1 - np.multiply.outer(rate, problem.curvatures))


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

    With no momentum this is gradient descent.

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
    return MomentumRun(path, loss, outcome, _step_numbers(path), frozen(carried), frozen(moves[1:] - carried))


def minibatch_descent(
    problem: Problem,
    design: ArrayLike,
    y: ArrayLike,
    *,
    rate: float,
    batch_size: int,
    decay: float = 0.0,
    hold: int = 0,
    start: ArrayLike | None = None,
    steps: int = 1000,
    seed: int = 0,
) -> BatchRun:
    """Descent on a few rows at a time, at the rate η for `hold` steps and then η / (1 + decay × k).

    `problem` is the bowl of the whole of `design` and `y`, and gives the reported loss. The rows are
    shuffled and dealt into batches; when too few are left for one, all are shuffled again.

    >>> design, y = [[1, -2], [1, 2]], [1, 3]
    >>> minibatch_descent(Problem.of(design, y), design, y, rate=0.05, batch_size=1, steps=3).passes
    array([0. , 0.5, 1. , 1.5])
    """
    _check(rate=rate)
    columns = np.asarray(design, dtype=float)
    targets = np.asarray(y, dtype=float)
    if not decay >= 0:
        raise ValueError(f"the decay must be zero or more, not {decay}")
    batches = draw_batches(len(targets), size=batch_size, batches=steps + 1, seed=seed)
    rates = decayed_rate(np.arange(len(batches)), rate=rate, decay=decay, hold=hold)

    iterates = partial(batch_steps, columns, targets, batches, rates)
    path, loss, outcome = _follow(problem, iterates, start, steps)
    passes = frozen(_step_numbers(path) * batch_size / len(targets))
    taken = len(path) - 1
    return BatchRun(path, loss, outcome, passes, frozen(batches[:taken]), frozen(rates[:taken]))


def decayed_rate(step: ArrayLike, *, rate: ArrayLike, decay: ArrayLike, hold: ArrayLike) -> Floats:
    """η for the first `hold` steps, and η / (1 + decay × k) at k steps after them.

    >>> decayed_rate([0, 1, 2, 4], rate=6.0, decay=1.0, hold=1)
    array([6. , 6. , 3. , 1.5])
    """
    steps_after_hold = np.maximum(np.subtract(step, hold), 0)
    return np.asarray(np.divide(rate, 1 + np.multiply(decay, steps_after_hold)))


def batch_steps(design: Floats, y: Floats, batches: Indices, rates: Floats, beta: Floats) -> Iterator[Floats]:
    """The iterates of mini-batch descent. A stack of coefficients takes a column of rates for each step."""
    for batch, rate in zip(batches, 2 * rates / batches.shape[1], strict=True):
        rows = design[batch]
        beta = beta + rate * ((y[batch] - beta @ rows.T) @ rows)
        yield beta


def draw_batches(rows: int, *, size: int, batches: int, seed: int) -> Indices:
    """Batches of row indices, in which no row comes twice until too few are left for a batch."""
    if not 1 <= size <= rows:
        raise ValueError(f"a batch must have between 1 and {rows} rows, not {size}")
    rng = np.random.default_rng(seed)
    per_shuffle = min(rows // size, batches)
    shuffles = [
        rng.choice(rows, per_shuffle * size, replace=False) for _ in range(math.ceil(batches / per_shuffle))
    ]
    return np.concatenate(shuffles).reshape(-1, size)[:batches]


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
    memory = ADAM_MEMORY

    def iterates(beta: Floats) -> Iterator[Floats]:
        epsilon = 1e-8 * np.linalg.norm(problem.gradient(beta))
        mean = np.zeros_like(beta)
        square = np.zeros_like(beta)
        for k in count(1):
            gradient = problem.gradient(beta)
            mean = momentum * mean + (1 - momentum) * gradient
            square = memory * square + (1 - memory) * gradient**2
            # Both means start at zero; dividing by the weight gathered so far undoes that.
            beta = beta - rate * mean / (1 - momentum**k) / (np.sqrt(square / (1 - memory**k)) + epsilon)
            yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    return CostedRun(path, loss, outcome, _step_numbers(path))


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
        squared_gradient = gradient @ gradient
        while squared_gradient and direction.any():
            curvature = 2 * np.sum((problem.factor @ direction) ** 2)
            beta = beta - gradient @ direction / curvature * direction
            gradient = problem.gradient(beta)
            previous_square = squared_gradient
            squared_gradient = gradient @ gradient
            direction = -gradient + squared_gradient / previous_square * direction
            yield beta
        yield beta

    path, loss, outcome = _follow(problem, iterates, start, steps)
    done = _step_numbers(path)
    return CostedRun(path, loss, outcome, frozen(done + (done > 0)))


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


def _step_numbers(path: Floats) -> Floats:
    return frozen(np.arange(len(path), dtype=np.float64))


def _check(*, rate: float, momentum: float = 0.0) -> None:
    if not 0 < rate < np.inf:
        raise ValueError(f"the learning rate must be a positive number, not {rate}")
    if not 0 <= momentum <= 1:
        raise ValueError(f"the momentum must be between 0 and 1, not {momentum}")
