"""Squared residuals as areas: the lines near the best one, and many squares made into one.

A rectangle is a row of four numbers: the x and y of its centre, its width and its height.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit


@dataclass(frozen=True, eq=False)
class Lines:
    """Every line, as a move (slide, tilt) from the best one: ŷ = best + sd(y)·(slide + tilt·z).

    z is x standardised, so a tilt pivots the line at the mean of x.

    >>> from ols_core import fit
    >>> lines = Lines.of(fit([0, 1, 2], [1, 3, 2]))
    >>> lines.total([(0, 0), lines.flat]).round(9)
    array([1.5, 2. ])
    """

    fit: Fit
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, fit: Fit) -> "Lines":
        """`fit` is a straight line through one predictor."""
        points = np.column_stack([fit.x, fit.y])
        return cls(fit, frozen(points.mean(axis=0)), frozen(points.std(axis=0)))

    @property
    def flat(self) -> Floats:
        """The move to the level line at the mean of y."""
        return np.array([0, -self.fit.coefficients[1] * self.spread[0] / self.spread[1]])

    def height_and_slope(self, move: ArrayLike) -> Floats:
        """The line's height at the mean of x, and its slope."""
        steps = np.asarray(move) * self.spread[1] / (1, self.spread[0])
        return np.asarray(np.add(steps, (self.mean[1], self.fit.coefficients[1])))

    def residuals(self, move: ArrayLike) -> Floats:
        slide, tilt = np.asarray(move) * self.spread[1]
        z = (self.fit.x[:, 0] - self.mean[0]) / self.spread[0]
        return np.asarray(self.fit.residuals - slide - tilt * z)

    def signed_total(self, move: ArrayLike) -> float:
        """Σeᵢ = −n·sd(y)·slide, whatever the tilt."""
        return float(-self.fit.n * self.spread[1] * np.asarray(move)[0])

    def total(self, move: ArrayLike) -> Floats:
        """Σeᵢ² = RSS + TSS·(slide² + tilt²), for one move or a stack of them."""
        return np.asarray(
            self.fit.rss + self.fit.n * np.sum(np.square(self.spread[1] * np.asarray(move)), axis=-1)
        )


@dataclass(frozen=True, eq=False)
class Mosaic:
    """A way to cut the unit square into strips of tiles, one tile for each area.

    The strips are chosen once, to keep the tiles nearly square (Bruls, Huizing and van Wijk 2000). Other
    areas then fill the same strips, so the tiles change smoothly.

    >>> Mosaic.of([1, 1, 1, 1]).tiles([1, 1, 3, 3])
    array([[0.25 , 0.125, 0.5  , 0.25 ],
           [0.75 , 0.125, 0.5  , 0.25 ],
           [0.25 , 0.625, 0.5  , 0.75 ],
           [0.75 , 0.625, 0.5  , 0.75 ]])
    """

    strips: tuple[tuple[Indices, int], ...]  # the tiles of each strip, and the axis that it runs along

    @classmethod
    def of(cls, areas: ArrayLike) -> "Mosaic":
        shares = _shares(np.asarray(areas, dtype=float)) + 1e-9
        waiting, free, strips = np.argsort(-shares, kind="stable"), np.ones(2), []
        while len(waiting):
            along = int(free[1] < free[0])
            depths = np.cumsum(shares[waiting]) / free[along]
            worst = np.maximum(shares[waiting[0]] / depths**2, depths**2 / shares[waiting])
            taken = int(worst.argmin()) + 1
            strips.append((waiting[:taken], along))
            free[1 - along] *= shares[waiting[taken:]].sum() / shares[waiting].sum()
            waiting = waiting[taken:]
        return cls(tuple(strips))

    @property
    def ranks(self) -> Indices:
        """Each tile's place in the order of laying, largest first."""
        return np.argsort(np.concatenate([members for members, _ in self.strips]))

    def tiles(self, areas: ArrayLike) -> Floats:
        """Rectangles that fill the unit square, in proportion to `areas`."""
        shares = _shares(np.asarray(areas, dtype=float))
        tiles, free = np.zeros((len(shares), 4)), np.ones(2)
        sums = np.array([shares[members].sum() for members, _ in self.strips])
        for (members, along), own, left in zip(self.strips, sums, np.cumsum(sums[::-1])[::-1], strict=True):
            if own > 0:
                lengths, depth = free[along] * shares[members] / own, free[1 - along] * own / left
                tiles[members, along] = 1 - free[along] + np.cumsum(lengths) - lengths / 2
                tiles[members, 1 - along] = 1 - free[1 - along] + depth / 2
                tiles[members, 2 + along], tiles[members, 3 - along] = lengths, depth
                free[1 - along] -= depth
        return tiles


def _shares(areas: Floats) -> Floats:
    return np.asarray(areas / (areas.sum() or 1))


def reshaped(start: Floats, end: Floats, amounts: Floats) -> Floats:
    """The widths and heights of rectangles part of the way between two shapes. Equal areas stay equal.

    >>> reshaped(np.array([[4.0, 4.0]]), np.array([[16.0, 1.0]]), np.array([0.5]))
    array([[8., 2.]])
    """
    return np.asarray(start ** (1 - amounts[:, None]) * end ** amounts[:, None])


def corners(rectangles: Floats, angles: ArrayLike = 0.0) -> Floats:
    """The corners, with shape (n, 4, 2), of rectangles turned about their centres.

    >>> corners(np.array([[1.0, 1.0, 2.0, 4.0]])).tolist()
    [[[0.0, -1.0], [2.0, -1.0], [2.0, 3.0], [0.0, 3.0]]]
    """
    x, y, width, height = rectangles.T[:, :, None]
    arms = width * np.array([-0.5, 0.5, 0.5, -0.5]) + 1j * height * np.array([-0.5, -0.5, 0.5, 0.5])
    turned = arms * np.exp(1j * np.reshape(angles, (-1, 1)))
    return np.stack([x + turned.real, y + turned.imag], axis=-1)


def piled(residuals: Floats) -> Floats:
    """How high each residual's top comes when the positive ones make one pile and the negative ones another.

    >>> piled(np.array([1.0, -3.0, 2.0]))
    array([1., 3., 3.])
    """
    return np.where(residuals > 0, np.cumsum(np.maximum(residuals, 0)), np.cumsum(np.maximum(-residuals, 0)))


def typical_rows(x: Floats, y: Floats, size: int, *, tries: int = 2000) -> Indices:
    """Of many seeded samples, the one whose means, spreads and correlation are nearest the whole table's.

    >>> x = np.arange(1000.0)
    >>> bool(abs(x[typical_rows(x, x % 7, 30)].mean() - x.mean()) < 20)
    True
    """
    u, v = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    edges = np.linspace(0, len(x), size + 1).astype(np.intp)
    samples = np.argsort(x)[np.random.default_rng(0).integers(edges[:-1], edges[1:], (tries, size))]
    # One sample holds the extremes, so that there is always one in which both columns vary.
    extremes = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
    samples[0] = list(dict.fromkeys([*extremes, *samples[0]]))[:size]
    us, vs, correlation = u[samples], v[samples], float(np.mean(u * v))
    noise = (vs - correlation * us) / (np.std(v - correlation * u) + 1e-9)
    misses = np.mean([us, noise, us * noise, (us**2 - 1) / 2, (noise**2 - 1) / 2], axis=2)
    varies = (np.ptp(us, axis=1) > 0) & (np.ptp(vs, axis=1) > 0)
    return np.sort(samples[np.where(varies, np.sum(misses**2, axis=0), np.inf).argmin()])
