"""Refinements of gradient descent, each with its real path and its cost.

Every method starts from `start` (the origin by default). It has converged when its predictions are
`TOLERANCE` times as far from the best ones as they began.
"""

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
_ADAM_MEMORY = 0.999  # the share of its mean squared gradient that Adam keeps at each step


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
    return MomentumRun(path, loss, outcome, _each_step(path), frozen(carried), frozen(moves[1:] - carried))


def pushes_add_up(problem: Problem, run: MomentumRun) -> bool:
    """Whether the first few pushes all point one way along the valley, and both ways across it.

    >>> valley = Problem(np.diag([10.0, 1.0]), np.zeros(2), 0.0)
    >>> pushes_add_up(valley, momentum_descent(valley, rate=0.006, momentum=0.8, start=[1, 9]))
    True
    """
    along, across = np.sign(problem.directions[[-1, 0]] @ run.pushed[:4].T)
    return len(set(along)) == 1 and len(set(across)) > 1


def valley_tilt(problem: Problem) -> float:
    """The angle in degrees from the flattest direction to the nearest coefficient's axis.

    >>> round(valley_tilt(Problem.of([[1, 1], [1, 2], [2, 1]], [1, 3, 2])))
    45
    """
    return float(np.degrees(np.arccos(min(1.0, np.abs(problem.directions[-1]).max()))))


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
    columns, targets = np.asarray(design, dtype=float), np.asarray(y, dtype=float)
    if not decay >= 0:
        raise ValueError(f"the decay must be zero or more, not {decay}")
    batches = deal(len(targets), size=batch_size, batches=steps + 1, seed=seed)
    rates = rate / (1 + decay * np.maximum(np.arange(len(batches)) - hold, 0))

    path, loss, outcome = _follow(
        problem, partial(batch_steps, columns, targets, batches, rates), start, steps
    )
    passes = frozen(_each_step(path) * batch_size / len(targets))
    taken = len(path) - 1
    return BatchRun(path, loss, outcome, passes, frozen(batches[:taken]), frozen(rates[:taken]))


def batch_steps(design: Floats, y: Floats, batches: Indices, rates: Floats, beta: Floats) -> Iterator[Floats]:
    """The iterates of mini-batch descent. A stack of coefficients takes a column of rates for each step."""
    for batch, rate in zip(batches, 2 * rates / batches.shape[1], strict=True):
        rows = design[batch]
        beta = beta + rate * ((y[batch] - beta @ rows.T) @ rows)
        yield beta


def deal(rows: int, *, size: int, batches: int, seed: int) -> Indices:
    """Batches of row indices, in which no row comes twice until too few are left for a batch."""
    if not 1 <= size <= rows:
        raise ValueError(f"a batch must have between 1 and {rows} rows, not {size}")
    rng, per_shuffle = np.random.default_rng(seed), min(rows // size, batches)
    shuffles = [
        rng.choice(rows, per_shuffle * size, replace=False) for _ in range(-(-batches // per_shuffle))
    ]
    return np.concatenate(shuffles).reshape(-1, size)[:batches]


def batch_bowl(design: Floats, y: Floats, *, through: Floats, axes: Floats) -> Problem:
    """A batch's loss at `through` + c @ `axes`, as a bowl over the two numbers c.

    Rows with one x have a valley, with no single minimum. A faint pull towards c = 0 closes it far away.

    >>> tied = batch_bowl(np.ones((2, 2)), np.array([1.0, 3.0]), through=np.zeros(2), axes=np.eye(2))
    >>> tied.optimum.round(6)
    array([1., 1.])
    """
    columns = design @ axes.T
    pull = 1e-5 * np.linalg.norm(design) * np.eye(2)
    weight = np.sqrt((len(y) + 2) / len(y))
    return Problem.of(weight * np.vstack([columns, pull]), weight * np.append(y - design @ through, [0, 0]))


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
    memory = _ADAM_MEMORY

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


def _check(*, rate: float, momentum: float = 0.0) -> None:
    if not 0 < rate < np.inf:
        raise ValueError(f"the learning rate must be a positive number, not {rate}")
    if not 0 <= momentum <= 1:
        raise ValueError(f"the momentum must be between 0 and 1, not {momentum}")
