"""Cutting one square into tiles of given areas, and moving tiles about with no change of area.

A rectangle is a row of four numbers: the x and y of its centre, its width and its height.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices


class Strip(NamedTuple):
    """A row or column of tiles."""

    tiles: Indices
    along: int  # the axis that it runs along

    @property
    def across(self) -> int:
        return 1 - self.along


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

    strips: tuple[Strip, ...]

    @classmethod
    def of(cls, areas: ArrayLike) -> "Mosaic":
        shares = _shares(areas) + 1e-9
        waiting = np.argsort(-shares, kind="stable")
        free = np.ones(2)
        strips = []
        while len(waiting):
            along = int(free[1] < free[0])
            depths = np.cumsum(shares[waiting]) / free[along]
            worst_aspects = np.maximum(shares[waiting[0]] / depths**2, depths**2 / shares[waiting])
            taken = int(worst_aspects.argmin()) + 1
            strip = Strip(waiting[:taken], along)
            strips.append(strip)
            free[strip.across] *= shares[waiting[taken:]].sum() / shares[waiting].sum()
            waiting = waiting[taken:]
        return cls(tuple(strips))

    @property
    def ranks(self) -> Indices:
        """Each tile's place in the order of laying, largest first."""
        return np.argsort(np.concatenate([strip.tiles for strip in self.strips]))

    def tiles(self, areas: ArrayLike) -> Floats:
        """Rectangles that fill the unit square, in proportion to `areas`."""
        shares = _shares(areas)
        centres = np.zeros((len(shares), 2))
        sizes = np.zeros((len(shares), 2))
        free = np.ones(2)
        strip_shares = np.array([shares[strip.tiles].sum() for strip in self.strips])
        still_to_lay = np.cumsum(strip_shares[::-1])[::-1]
        for strip, share, remaining in zip(self.strips, strip_shares, still_to_lay, strict=True):
            if share == 0:
                continue
            lengths = free[strip.along] * shares[strip.tiles] / share
            depth = free[strip.across] * share / remaining
            centres[strip.tiles, strip.along] = 1 - free[strip.along] + np.cumsum(lengths) - lengths / 2
            centres[strip.tiles, strip.across] = 1 - free[strip.across] + depth / 2
            sizes[strip.tiles, strip.along] = lengths
            sizes[strip.tiles, strip.across] = depth
            free[strip.across] -= depth
        return np.hstack([centres, sizes])


def _shares(areas: ArrayLike) -> Floats:
    sizes = np.asarray(areas, dtype=float)
    return np.asarray(sizes / (sizes.sum() or 1))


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
