"""Nearly parallel columns: what they do to the answer, and how many digits each plain solver keeps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.digits import ALL_DIGITS, correct_digits, slope_digits
from ols_core.direct import solve_normal_equations, solve_qr, solve_svd
from ols_core.fitting import Fit, fit
from ols_core.formulas import unit_vectors
from ols_core.lessons.normal_equations import Sums
from ols_core.problem import Problem

VISIBLY = 0.15  # a line is plainly wrong once it misses the true one by this share of the range of y


def scissors(angle: float) -> Floats:
    """Two unit vectors, as rows, that lie `angle` radians apart on either side of the first axis."""
    along, across = math.cos(angle / 2), math.sin(angle / 2)
    return np.array([[along, across], [along, -across]])


def condition_at(angle: float) -> float:
    """κ = cot(θ / 2), for two columns of one length. That of XᵀX is its square.

    >>> round(condition_at(math.pi / 2), 9)
    1.0
    """
    return 1 / math.tan(angle / 2)


def digits_left(condition: ArrayLike, *, power: int) -> Floats:
    """The rule of thumb: a solver that meets κ to this power loses log₁₀ of it in digits."""
    return np.asarray(ALL_DIGITS - power * np.log10(condition))


@dataclass(frozen=True, eq=False)
class Trial:
    """A straight line found by the textbook's 2 × 2 inverse and by QR, beside `fit`'s answer.

    `found` and `digits` have an entry for each. Digits are those of the slope, for x as it is stored.

    >>> trial = Trial.of(np.array([0.0, 1, 2]), np.array([1.0, 3, 2]))
    >>> trial.found.round(9).tolist(), min(trial.digits) > 14
    ([[1.5, 0.5], [1.5, 0.5]], True)
    """

    reference: Fit
    found: Floats
    digits: tuple[int, ...]

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Trial":
        reference = fit(x, y)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = np.array([Sums.of(x, y).solution, solve_qr(reference.design, y)])
        exact, typical = float(reference.coefficients[1]), float(y.std() / x.std())
        digits = (round(slope_digits(slope, exact, typical=typical)) for slope in found[:, 1])
        return cls(reference, frozen(found), tuple(digits))

    @property
    def trips_svd_cutoff(self) -> bool:
        """Whether the SVD, with the usual cutoff, takes the small singular value for zero."""
        return solve_svd(self.reference.design, self.reference.y).rank < 2

    @property
    def angle(self) -> float:
        """Between the lines of the columns, in radians. The QR factor keeps it even when it is tiny."""
        _, (along, across) = np.abs(self.reference.problem.factor).T
        return math.atan2(across, along)

    def heights(self) -> Floats:
        """Each solver's line at the least and greatest x, with no rounding but the solver's own."""
        ends = [Fraction(float(end(self.reference.x))) for end in (np.min, np.max)]
        return np.array(
            [
                [float(Fraction(beta[0]) + Fraction(beta[1]) * x) for x in ends]
                if np.isfinite(beta).all()
                else [math.nan] * 2
                for beta in self.found
            ]
        )

    def misses(self) -> Floats:
        """How far each line strays from the true one, as a share of the range of y. No answer is NaN."""
        true = self.reference.predict([self.reference.x.min(), self.reference.x.max()])
        return np.asarray(np.abs(self.heights() - true).max(axis=1) / np.ptp(self.reference.y))


@dataclass(frozen=True, eq=False)
class Twins:
    """Two noisy copies of x, at any angle: the standardised x, plus and minus some perpendicular noise.

    `basis` spans those two with perpendicular columns, each with mean 0 and mean square 1. The noise is
    perpendicular to y as well, except with three rows, where the part of y along it is left out. x lies
    `lean` radians nearer to the first copy than midway, which makes the two coefficients unequal.

    >>> twins = Twins.of([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])
    >>> round(twins.correlation, 9), twins.bowl(math.pi / 3).optimum.round(3)
    (0.8, array([0.462, 0.462]))
    """

    basis: Floats
    correlation: float
    lean: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, seed: int = 0, lean: float = 0.0) -> "Twins":
        x, y = (np.asarray(column, dtype=float) - np.mean(np.asarray(column)) for column in (x, y))
        noise = np.random.default_rng(seed).standard_normal(len(x))
        q = np.linalg.qr(np.column_stack([np.ones(len(x)), x, y, noise]))[0]
        correlation = float(q[:, 1] @ y / np.linalg.norm(y))
        basis = q[:, [1, -1]] * (math.copysign(1, correlation), 1) * math.sqrt(len(x))
        turn = unit_vectors(np.array([lean, lean + math.pi / 2]))
        return cls(frozen(basis @ turn), min(abs(correlation), 1.0), lean)

    def columns(self, angle: float) -> Floats:
        return self.basis @ scissors(angle).T

    @property
    def fitted(self) -> Floats:
        """ŷ of the standardised y, in the coordinates of `basis`. No angle changes it."""
        return self.correlation * unit_vectors(self.lean)

    def refit(self, angle: float, jiggle: ArrayLike = (0, 0), *, penalty: float = 0.0) -> Floats:
        """The β that minimises RSS + λ‖β‖², after `jiggle`, in the coordinates of `basis`, is added to y."""
        moments = (self.fitted + np.asarray(jiggle)) @ scissors(angle).T
        return np.asarray(moments @ np.linalg.inv(self._gram(angle, penalty)))

    def _gram(self, angle: float, penalty: float) -> Floats:
        """(XᵀX + λI) / n."""
        return np.asarray(scissors(angle) @ scissors(angle).T + penalty / len(self.basis) * np.eye(2))

    def swing(self, angle: float, *, penalty: float = 0.0) -> float:
        """How far β moves for each unit of jiggle across the columns."""
        moved = self.refit(angle, (0, 1), penalty=penalty) - self.refit(angle, penalty=penalty)
        return float(np.linalg.norm(moved))

    def bowl(self, angle: float, *, penalty: float = 0.0) -> Problem:
        """(RSS + λ‖β‖²) / n."""
        columns, best = scissors(angle), self.refit(angle, penalty=penalty)
        factor = np.asarray(np.linalg.cholesky(self._gram(angle, penalty)).T, dtype=float)
        return Problem(frozen(factor), frozen(best), max(0.0, 1 - float(self.fitted @ (best @ columns))))

    def digits(self, condition: float) -> Floats:
        """The correct digits of the normal equations, QR and the SVD, at the angle with this κ.

        y lies in the columns' plane, since a residual would cost QR and the SVD further digits.
        """
        columns = self.columns(2 * math.atan(1 / condition))
        y = columns @ (math.pi, math.e)
        exact = fit(columns, y, intercept=False).coefficients
        found = solve_normal_equations(columns, y), solve_qr(columns, y), solve_svd(columns, y).coefficients
        return np.array([correct_digits(beta, exact) for beta in found])


@dataclass(frozen=True, eq=False)
class Shifting:
    """x plus ever larger round numbers, until the 2 × 2 inverse plainly misses, and then centred.

    `trials` go with `shifts`, which start at 0. `centring` takes the last column, rounded as it was stored,
    and brings its mean to 0 a little at a time.
    """

    shifts: tuple[float, ...]
    trials: tuple[Trial, ...]
    centring: tuple[Trial, ...]

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Shifting":
        shifts, trials, width = [0.0], [Trial.of(x, y)], float(np.ptp(x))
        least = max(width, float(np.abs(x).max()))
        for shift in _round_numbers(least, max(width * 1e10, 20 * least)):
            if fit(x + shift, y).dependent:
                break
            shifts.append(shift)
            trials.append(Trial.of(x + shift, y))
            if trials[-1].misses()[0] > VISIBLY:
                break
        stored = x + shifts[-1]
        centred = stored - stored.mean()
        centred -= centred.mean()  # the first mean was itself rounded
        means = [*np.geomspace(max(abs(stored.mean()), width), 3 * width, 12)[1:]]
        means += [*width * np.geomspace(2, 0.01, 24), 0.0]
        centring = trials[-1], *(Trial.of(centred + mean, y) for mean in means)
        return cls(tuple(shifts), tuple(trials), centring)


def _round_numbers(low: float, high: float) -> Iterator[float]:
    """1, 2 and 5 times the powers of ten between two sizes."""
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high))):
        yield from (value for digit in (1, 2, 5) if (value := float(f"{digit}e{power}")) >= low)
