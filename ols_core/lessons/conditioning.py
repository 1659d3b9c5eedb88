"""Nearly parallel columns: what they do to the answer, and how many digits each plain solver keeps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.digits import ALL_DIGITS, correct_digits, slope_digits
from ols_core.direct import solve_normal_equations, solve_qr, solve_svd
from ols_core.fitting import Fit, fit
from ols_core.formulas import unit_vectors
from ols_core.line_sums import LineSums
from ols_core.problem import Problem

DECIMALS = 16  # that a double holds of a number near 1
_VISIBLE_MISS = 0.15  # a line is plainly wrong once it misses the true one by this share of the range of y


def unit_columns(angle: float) -> Floats:
    """Two unit vectors, as rows, that lie `angle` radians apart on either side of the first axis."""
    return unit_vectors([angle / 2, -angle / 2])


def correlation_at(angle: float) -> float:
    """cos θ, for two centred columns."""
    return math.cos(angle)


def condition_at(angle: float) -> float:
    """κ = cot(θ / 2), for two columns of one length. That of XᵀX is its square.

    >>> round(condition_at(math.pi / 2), 9)
    1.0
    """
    return 1 / math.tan(angle / 2)


def digits_left(condition: ArrayLike, *, power: int) -> Floats:
    """The rule of thumb: a solver that meets κ to this power loses log₁₀ of it in digits."""
    return np.asarray(ALL_DIGITS - power * np.log10(condition))


class StoredCosine(NamedTuple):
    """The digits of cos θ as a double holds them.

    >>> StoredCosine.of(0.001).informative
    10
    """

    whole: str
    decimals: str

    @classmethod
    def of(cls, angle: float) -> "StoredCosine":
        return cls(*f"{correlation_at(angle):.{DECIMALS}f}".split("."))

    @property
    def informative(self) -> int:
        """How many decimals follow the leading nines, and so tell of the angle."""
        return len(self.decimals.lstrip("9")) if self.whole == "0" else 0


class Sensitivities(NamedTuple):
    """How far β moves, across the loss's valley and along it, for each unit by which y is perturbed."""

    across: float
    along: float


class SolverDigits(NamedTuple):
    """The correct digits of each solver, at each of some condition numbers."""

    normal_equations: Floats
    qr: Floats
    svd: Floats


@dataclass(frozen=True, eq=False)
class CollinearPair:
    """Two noisy copies of x, at any angle: the standardised x, plus and minus some perpendicular noise.

    `basis` spans those two with perpendicular columns, each with mean 0 and mean square 1. The noise is
    perpendicular to y as well, except with three rows, where the part of y along it is left out. x lies
    `lean` radians nearer to the first copy than midway, which makes the two coefficients unequal.

    >>> pair = CollinearPair.of([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])
    >>> round(pair.correlation_with_y, 9), pair.bowl(math.pi / 3).optimum.round(3)
    (0.8, array([0.462, 0.462]))
    """

    basis: Floats
    correlation_with_y: float
    lean: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, seed: int = 0, lean: float = 0.0) -> "CollinearPair":
        x, y = (np.asarray(column, dtype=float) - np.mean(np.asarray(column)) for column in (x, y))
        noise = np.random.default_rng(seed).standard_normal(len(x))
        q, _ = np.linalg.qr(np.column_stack([np.ones(len(x)), x, y, noise]))
        along_x = q[:, 1]
        along_noise = q[:, -1]
        correlation = float(along_x @ y / np.linalg.norm(y))
        basis = np.column_stack([math.copysign(1, correlation) * along_x, along_noise]) * math.sqrt(len(x))
        turn = unit_vectors([lean, lean + math.pi / 2])
        return cls(frozen(basis @ turn), min(abs(correlation), 1.0), lean)

    def columns(self, angle: float) -> Floats:
        return self.basis @ unit_columns(angle).T

    @property
    def fitted(self) -> Floats:
        """ŷ of the standardised y, in the coordinates of `basis`. No angle changes it."""
        return self.correlation_with_y * unit_vectors(self.lean)

    def refit(self, angle: float, perturbation: ArrayLike = (0, 0), *, penalty: float = 0.0) -> Floats:
        """The β that minimises RSS + λ‖β‖², once y is perturbed by a vector in the coordinates of `basis`."""
        moments = (self.fitted + np.asarray(perturbation)) @ unit_columns(angle).T
        return np.asarray(moments @ np.linalg.inv(self._gram(angle, penalty)))

    def _gram(self, angle: float, penalty: float) -> Floats:
        """(XᵀX + λI) / n."""
        columns = unit_columns(angle)
        return np.asarray(columns @ columns.T + penalty / len(self.basis) * np.eye(2))

    def sensitivities(self, angle: float, *, penalty: float = 0.0) -> Sensitivities:
        moves = self.refit(angle, np.eye(2), penalty=penalty) - self.refit(angle, penalty=penalty)
        return Sensitivities(*np.linalg.norm(moves, axis=1).tolist())

    def bowl(self, angle: float, *, penalty: float = 0.0) -> Problem:
        """(RSS + λ‖β‖²) / n."""
        best = self.refit(angle, penalty=penalty)
        factor = np.asarray(np.linalg.cholesky(self._gram(angle, penalty)).T, dtype=float)
        explained = float(self.fitted @ (best @ unit_columns(angle)))
        return Problem(frozen(factor), frozen(best), max(0.0, 1 - explained))

    def digits(self, conditions: Floats) -> SolverDigits:
        """Measure each solver at the angles that have these condition numbers."""
        return SolverDigits(*np.transpose([self._digits_at(condition) for condition in conditions]))

    def _digits_at(self, condition: float) -> Floats:
        columns = self.columns(2 * math.atan(1 / condition))
        # y lies in the columns' plane, since a residual would cost QR and the SVD further digits.
        y = columns @ (math.pi, math.e)
        exact = fit(columns, y, intercept=False).coefficients
        found = [solve_normal_equations(columns, y), solve_qr(columns, y), solve_svd(columns, y).coefficients]
        return np.array([correct_digits(beta, exact) for beta in found])


@dataclass(frozen=True, eq=False)
class SolvedLine:
    """One solver's intercept and slope, beside the `reference` fit to the same rows."""

    coefficients: Floats
    reference: Fit

    @property
    def has_answer(self) -> bool:
        return bool(np.isfinite(self.coefficients).all())

    @property
    def digits(self) -> int:
        """The correct digits of the slope, for x as it is stored."""
        _, slope = self.coefficients
        _, exact = self.reference.coefficients
        typical = float(self.reference.y.std() / self.reference.x.std())
        return round(slope_digits(slope, float(exact), typical=typical))

    def _ends(self) -> list[float]:
        return [float(self.reference.x.min()), float(self.reference.x.max())]

    def heights(self) -> Floats:
        """The line at the least and greatest x, with no rounding but the solver's own. No answer is NaN."""
        if not self.has_answer:
            return np.full(2, np.nan)
        intercept, slope = map(Fraction, self.coefficients)
        return np.array([float(intercept + slope * Fraction(x)) for x in self._ends()])

    @property
    def miss(self) -> float:
        """How far the line strays from the true one, as a share of the range of y."""
        errors = self.heights() - self.reference.predict(self._ends())
        return float(np.abs(errors).max() / np.ptp(self.reference.y))

    @property
    def is_visibly_wrong(self) -> bool:
        return self.miss > _VISIBLE_MISS


@dataclass(frozen=True, eq=False)
class SolverTrial:
    """A straight line found by the textbook's 2 × 2 inverse and by QR.

    >>> trial = SolverTrial.of(np.array([0.0, 1, 2]), np.array([1.0, 3, 2]))
    >>> trial.normal_equations.coefficients, trial.qr.digits > 14
    (array([1.5, 0.5]), True)
    """

    reference: Fit
    normal_equations: SolvedLine
    qr: SolvedLine

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "SolverTrial":
        reference = fit(x, y)
        with np.errstate(divide="ignore", invalid="ignore"):
            by_inverse = LineSums.of(x, y).solution
            by_qr = solve_qr(reference.design, y)
        return cls(reference, SolvedLine(frozen(by_inverse), reference), SolvedLine(by_qr, reference))

    @property
    def trips_svd_cutoff(self) -> bool:
        """Whether the SVD, with the usual cutoff, takes the small singular value for zero."""
        return solve_svd(self.reference.design, self.reference.y).rank < 2

    @property
    def angle(self) -> float:
        """Between the lines of the columns, in radians. The QR factor keeps it even when it is tiny."""
        _, (along, across) = np.abs(self.reference.problem.factor).T
        return math.atan2(across, along)


@dataclass(frozen=True, eq=False)
class ShiftExperiment:
    """x plus ever larger round numbers, until the 2 × 2 inverse plainly misses, and then centred.

    `trials` go with `shifts`, which start at 0. `centring` takes the last column, rounded as it was stored,
    and brings its mean to 0 a little at a time.
    """

    shifts: tuple[float, ...]
    trials: tuple[SolverTrial, ...]
    centring: tuple[SolverTrial, ...]

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "ShiftExperiment":
        shifts = [0.0]
        trials = [SolverTrial.of(x, y)]
        width = float(np.ptp(x))
        least = max(width, float(np.abs(x).max()))
        for shift in _round_numbers(least, max(width * 1e10, 20 * least)):
            if fit(x + shift, y).dependent:
                break
            shifts.append(shift)
            trials.append(SolverTrial.of(x + shift, y))
            if trials[-1].normal_equations.is_visibly_wrong:
                break
        centring = [SolverTrial.of(column, y) for column in _towards_centred(x + shifts[-1], width)]
        return cls(tuple(shifts), tuple(trials), (trials[-1], *centring))


def _towards_centred(x: Floats, width: float) -> list[Floats]:
    """x with ever smaller means: in long strides while the angle is too small to see, and then in short."""
    centred = x - x.mean()
    centred -= centred.mean()  # the first mean was itself rounded
    far = np.geomspace(max(abs(x.mean()), width), 3 * width, 12)[1:]
    near = width * np.geomspace(2, 0.01, 24)
    return [centred + mean for mean in (*far, *near, 0.0)]


def _round_numbers(low: float, high: float) -> Iterator[float]:
    """1, 2 and 5 times the powers of ten between two sizes."""
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high))):
        for digit in (1, 2, 5):
            value = float(f"{digit}e{power}")
            if value >= low:
                yield value
