"""Choosing a GIF's colours: the flat ones exactly, and the rest where they remove the most error."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

# A colour is one integer, 0xRRGGBB.
Colours = NDArray[np.uint32]

CLEAR = 255  # the palette's last entry, which lets the frame before show through
MOST_FLAT_COLOURS = 24
MOST_CANDIDATES = 40_000
# An error in smooth shading shows as a band, where the same error on an edge cannot be seen.
SMOOTH_WEIGHT = 20


def channels(colours: Colours) -> NDArray[np.float64]:
    return np.stack([colours >> 16, colours >> 8 & 255, colours & 255], axis=-1).astype(np.float64)


class Census:
    """How often each colour was seen, and how often inside a flat area."""

    def __init__(self) -> None:
        self._seen = np.zeros(1 << 24, np.float32)
        self._flat: dict[int, float] = {}

    def count(self, picture: Colours) -> None:
        green = (picture >> 8 & 255).astype(np.int16)
        slope = abs(np.diff(green, axis=0, prepend=green[:1])) + abs(np.diff(green, prepend=green[:, :1]))
        smooth = slope <= 2
        for pixels, weight in ((picture[smooth], SMOOTH_WEIGHT), (picture[~smooth], 1)):
            colours, counts = np.unique(pixels, return_counts=True)
            self._seen[colours] += weight * counts
        corner = picture[:-2, :-2]
        flat = (corner == picture[2:, :-2]) & (corner == picture[:-2, 2:]) & (corner == picture[2:, 2:])
        for colour, count in zip(*np.unique(corner[flat], return_counts=True), strict=True):
            self._flat[int(colour)] = self._flat.get(int(colour), 0) + int(count)

    def choose(self) -> NDArray[np.float64]:
        """Up to 255 colours, by weighted k-means round the commonest flat colours, which stay put."""
        colours = np.flatnonzero(self._seen).astype(np.uint32)
        if len(colours) <= CLEAR:
            return channels(colours)
        flattest = sorted(self._flat, key=self._flat.__getitem__, reverse=True)[:MOST_FLAT_COLOURS]
        pinned = channels(np.array(flattest or [int(colours[0])], np.uint32))
        weights = self._seen[colours].astype(np.float64)
        points = channels(colours)
        if len(colours) > MOST_CANDIDATES:
            draws = np.random.default_rng(0).multinomial(MOST_CANDIDATES * 8, weights / weights.sum())
            points, weights = points[draws > 0], draws[draws > 0].astype(np.float64)
        return _refine(_spread(pinned, points, weights), len(pinned), points, weights)


def _spread(
    pinned: NDArray[np.float64], points: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Add, one at a time, the colour that is worst served so far."""
    chosen = list(pinned)
    error = KDTree(pinned).query(points)[0] ** 2
    while len(chosen) < CLEAR:
        chosen.append(points[np.argmax(error * weights**0.75)])
        gap = points - chosen[-1]
        error = np.minimum(error, np.einsum("ij,ij->i", gap, gap))
    return np.array(chosen)


def _refine(
    centres: NDArray[np.float64], pinned: int, points: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    for _ in range(6):
        nearest = KDTree(centres).query(points)[1]
        mass = np.bincount(nearest, weights, len(centres))
        sums = np.column_stack([np.bincount(nearest, weights * axis, len(centres)) for axis in points.T])
        free = (mass > 0) & (np.arange(len(centres)) >= pinned)
        centres[free] = sums[free] / mass[free, None]
    return centres.round()


class Palette:
    """Maps colours to their nearest entry, with no dithering, looking each one up only once."""

    def __init__(self, entries: NDArray[np.float64]) -> None:
        self._tree = KDTree(entries)
        self._nearest = np.full(1 << 24, CLEAR, np.uint8)
        self.argb = np.zeros((256, 4), np.uint8)
        self.argb[:CLEAR, 0] = 255
        self.argb[: len(entries), 1:] = entries

    def index(self, picture: Colours) -> NDArray[np.uint8]:
        indices = self._nearest.take(picture)
        unknown = indices == CLEAR
        if unknown.any():
            colours = np.unique(picture[unknown])
            self._nearest[colours] = self._tree.query(channels(colours))[1]
            indices[unknown] = self._nearest.take(picture[unknown])
        return indices
