"""A fit's residuals, beside those that a true model with Gaussian noise would leave on the same x.

The work grows with rows × simulations, so fit a sample of a large table.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from ols_core.arrays import Floats, Indices, Mask, frozen
from ols_core.fitting import Fit
from ols_core.fitting import fit as least_squares

Pattern = Literal["curve", "fan", "runs"]

_MOST_FLAGGED = 5


@dataclass(frozen=True, eq=False)
class LineUp:
    """Residuals for each panel, (panels, n), to plot against the fitted values. One of them is `real`."""

    residuals: Floats
    real: int


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What is wrong with a fit: `far` rows that set the slope, `outliers`, and a `pattern` in the others."""

    far: Indices
    outliers: Indices
    pattern: Pattern | None

    @property
    def flagged(self) -> Indices:
        return np.concatenate([self.far, self.outliers])


class NoiseTrend(NamedTuple):
    """The residuals' mean and standard deviation at some places."""

    mean: Floats
    sd: Floats


def diagnose(fit: Fit, *, level: float = 0.99) -> Diagnosis:
    """What is wrong with a fit. A few rows can hide a pattern or fake one, so they are set aside first.

    >>> from ols_core import fit
    >>> x = np.arange(20)
    >>> diagnose(fit(x, x**2 + 300 * (x == 9)))
    Diagnosis(far=array([], dtype=int64), outliers=array([9]), pattern='curve')
    """
    far = _far_rows(fit)
    # A curve and an outlier hide each other, so look first with a model that can bend.
    squared = standardised(horizontal(fit)) ** 2
    curved = least_squares(np.column_stack([fit.design[:, 1:], squared]), fit.y)
    for model in (curved, fit):
        outliers = _outliers(model, far, level)
        aside = np.concatenate([far, outliers])
        found = patterns(_without(fit, aside), level=level)
        # Far rows are seen against the fitted values, where runs are not.
        pattern = next((name for name in found if name != "runs" or not len(far)), None)
        if pattern == "curve":
            break
    if len(outliers) and pattern in ("curve", "fan"):
        outliers = outliers[~_is_part_of(pattern, fit, aside)[outliers]]
    return Diagnosis(frozen(far), frozen(outliers), pattern)


def line_up(fit: Fit, *, panels: int = 9, seed: int = 0) -> LineUp:
    """The real residuals, hidden at random among simulated ones with the same sum of squares.

    >>> from ols_core import fit
    >>> line_up(fit([1, 2, 3, 4, 5], [1, 3, 2, 6, 4]), panels=4).residuals.shape
    (4, 5)
    """
    if panels < 2:
        raise ValueError(f"a line-up needs at least two panels, not {panels}")
    rng = np.random.default_rng(seed)
    residuals = null_residuals(fit, panels, rng)
    real = int(rng.integers(panels))
    residuals[real] = fit.residuals
    return LineUp(frozen(residuals), real)


def patterns(fit: Fit, *, level: float = 0.99, draws: int = 1000, seed: int = 0) -> tuple[Pattern, ...]:
    """The patterns that are stronger in the real residuals than in `level` of simulated ones, clearest first.

    A curve is a correlation with the squared fitted values, a fan is one of the residuals' sizes with the
    fitted values, and runs are a positive one with the previous row's residual. Sorting by y makes runs
    out of any noise, so they do not count in such a table.

    >>> from ols_core import fit
    >>> x = np.random.default_rng(0).uniform(0, 1, 40)
    >>> patterns(fit(x, x**2))
    ('curve',)
    """
    rows = np.vstack([fit.residuals, null_residuals(fit, draws, np.random.default_rng(seed))])
    along = standardised(horizontal(fit))
    strengths: dict[Pattern, Floats] = {
        "curve": np.abs(standardised(rows) @ along**2),
        "fan": np.abs(standardised(np.abs(rows)) @ along),
        "runs": np.sum(standardised(rows[:, 1:]) * standardised(rows[:, :-1]), axis=1),
    }
    if _is_sorted_by_y(fit):
        del strengths["runs"]
    # The margin keeps rounding from counting where the design leaves a strength no freedom.
    margin = 1e-6 * fit.n
    clarity: dict[Pattern, float] = {}
    for name, strength in strengths.items():
        real = strength[0]
        critical = np.quantile(strength[1:], level) + margin
        if real > critical:
            clarity[name] = real / abs(critical)
    if "curve" in clarity and "runs" in clarity:
        # In a sorted table a missed curve makes runs too, so it is the one to mend first.
        clarity["runs"] = 0
    return tuple(sorted(clarity, key=lambda name: -clarity[name]))


def has_trend(fit: Fit) -> bool:
    return bool(fit.r_squared > 1e-12)


def horizontal(fit: Fit) -> Floats:
    """What to plot residuals against: the fitted values or, if those are all equal, the first x."""
    return fit.fitted if has_trend(fit) else fit.design[:, 1]


def noise_trend(along: Floats, residuals: Floats, *, at: Floats) -> NoiseTrend:
    """The residuals' mean and standard deviation, each fitted as a straight line."""
    mean = least_squares(along, residuals)
    size = least_squares(along, np.abs(mean.residuals))
    # The size of Gaussian noise averages √(2/π) standard deviations.
    sd = np.sqrt(np.pi / 2) * size.predict(at)
    return NoiseTrend(mean.predict(at), np.maximum(sd, 0))


def _without(fit: Fit, rows: Indices) -> Fit:
    x = np.delete(fit.x, rows, axis=0)
    y = np.delete(fit.y, rows)
    return least_squares(x, y, degree=fit.degree, intercept=fit.intercept)


def _most_flagged(fit: Fit) -> int:
    """Any more would be no exception, or would leave too few rows to judge them by."""
    return min(_MOST_FLAGGED, max(1, fit.n // 6), fit.degrees_of_freedom - 3)


def _far_rows(fit: Fit) -> Indices:
    """Rows beyond Tukey's outer fences, if they alone fix the slope or clearly change it by half."""
    along = standardised(horizontal(fit))
    lower, upper = np.quantile(along, [0.25, 0.75])
    is_far = np.abs(along - (lower + upper) / 2) > 3.5 * (upper - lower) + 1e-6
    far = np.flatnonzero(is_far)
    none = np.array([], dtype=far.dtype)
    if not (fit.rss and 0 < len(far) <= _most_flagged(fit)):
        return none
    if np.sum((along[~is_far] - along[~is_far].mean()) ** 2) < 0.1 * fit.n:
        return far
    slope = least_squares(along, fit.y).coefficients[1]
    rest = least_squares(along[~is_far], fit.y[~is_far])
    is_changed = abs(rest.coefficients[1] - slope) > max(abs(slope) / 2, 3 * rest.standard_errors[1])
    return far if is_changed else none


def _outliers(fit: Fit, aside: Indices, level: float) -> Indices:
    """Drop the worst row again and again, and name all up to the last that fails Bonferroni's t test.

    Looking on past a row that passes keeps two outliers from hiding each other.
    """
    dropped = aside
    up_to_last_outlier = len(aside)
    rest = _without(fit, aside)
    while rest.rss and len(dropped) < _most_flagged(fit):
        leverages = np.sum(_basis(rest) ** 2, axis=1)
        worst = np.argmax(rest.residuals**2 / np.maximum(1 - leverages, 1e-9))
        remaining_rows = np.delete(np.arange(fit.n), dropped)
        dropped = np.append(dropped, remaining_rows[worst])
        before = rest
        rest = _without(fit, dropped)
        critical = stdtrit(rest.degrees_of_freedom, 1 - (1 - level) / (2 * before.n))
        if before.rss - rest.rss > (critical * rest.residual_sd) ** 2:
            up_to_last_outlier = len(dropped)
    return dropped[len(aside) : up_to_last_outlier]


def _is_part_of(pattern: Pattern, fit: Fit, aside: Indices) -> Mask:
    """Which rows only carry on a pattern in the others: near a curve or at its tip, or within a fan."""
    along = standardised(horizontal(fit))
    others_along = np.delete(along, aside)
    others_residuals = np.delete(fit.residuals, aside)
    if pattern == "fan":
        mean, sd = noise_trend(others_along, others_residuals, at=along)
        return np.asarray(np.abs(fit.residuals - mean) < 4 * sd)
    curve = least_squares(others_along, others_residuals, degree=2)
    is_near = np.abs(fit.residuals - curve.predict(along)) < fit.residual_sd
    is_beyond = (along < others_along.min()) | (along > others_along.max())
    bends_the_same_way = curve.coefficients[2] * fit.residuals > 0
    return np.asarray(is_near | (is_beyond & bends_the_same_way))


def _is_sorted_by_y(fit: Fit) -> bool:
    """Throughout, or within many ties of x. A y that only follows a sorted x does not count."""

    def is_one_way(steps: Floats) -> bool:
        return bool(np.all(steps >= 0) or np.all(steps <= 0))

    rises = np.diff(fit.y)
    moves = np.diff(fit.x, axis=0)
    tied = ~moves.any(axis=1)
    if tied.sum() >= fit.n / 4 and is_one_way(rises[tied]):
        return True
    return is_one_way(rises) and not any(map(is_one_way, moves.T))


def _basis(fit: Fit) -> Floats:
    return np.asarray(np.linalg.qr(fit.design[:, fit.independent])[0])


def standardised(values: Floats) -> Floats:
    """To mean 0 and standard deviation 1 along the last axis, or to zeros where nothing varies."""
    centred = values - values.mean(axis=-1, keepdims=True)
    spread = centred.std(axis=-1, keepdims=True)
    varies = spread > 1e-14 * np.abs(values).max(axis=-1, keepdims=True)
    return np.asarray(centred / np.where(varies, spread, np.inf))


def null_residuals(fit: Fit, draws: int, rng: np.random.Generator) -> Floats:
    """Residuals under the null hypothesis: (I − H)z for Gaussian z, scaled to the real residuals' length."""
    if fit.weights is not None:
        raise ValueError("these plots compare residuals of equal variance: pass an unweighted fit")
    if not fit.rss:
        return np.zeros((draws, fit.n))
    basis = _basis(fit)
    shocks = rng.standard_normal((draws, fit.n))
    residuals = shocks - shocks @ basis @ basis.T
    return np.asarray(residuals * np.sqrt(fit.rss) / np.linalg.norm(residuals, axis=1, keepdims=True))
