"""The contours of the sum of squares, and the tracks along which the force or the torque is zero."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.normal_equations.loads import STYLES

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.normal_equations import Load, SpringModel
from olsanim.stage.kit import (
    FRONT,
    LINE,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Signal,
    TextSize,
    Tween,
    Width,
    show,
)

_SWEEP = 0.5  # the share of a track that the dot travels
_RADII = np.linspace(0.19, 1.14, 6)  # of the contours, in standard deviations of y
_REACH = 1.2  # of the window, likewise
_CIRCLED = _RADII[2]


class Track(NamedTuple):
    """The lines without one load. `ends` are those of the part that is drawn."""

    path: Mark
    name: Mark
    ends: Signal[Floats]


class CoefficientMap(Plot):
    """The contours over a line's height at the mean and its slope, with a track for each load.

    A place on a track is a share: the track runs from −1 to 1 across the window.
    """

    def __init__(
        self, parent: Group, box: Box, model: Callable[[], SpringModel], line: Signal[Floats]
    ) -> None:
        start = model()
        self._start = start
        self._model = model
        self._line = line
        self.slope_unit = start.y_spread / start.spread
        half = _REACH * np.array([start.y_spread, self.slope_unit])
        left, bottom = start.optimum - half
        right, top = start.optimum + half
        text = parent.script.text
        x = Axis(text("labels.height_at_mean"), left, right)
        super().__init__(parent, box, x, Axis(text("labels.slope_axis"), bottom, top))
        self._side = np.copysign(1, start.mean)  # on which the track of no torque runs downwards

        levels = (start.y_spread * _RADII) ** 2
        rings = Derived(lambda: model().contours(levels, reach=1.5 * self.slope_unit))
        self.contours = [
            self.area(rings, "surface", opacity=0.06),
            self.path(rings, "surface", width=Width.HAIRLINE, opacity=0.6),
        ]
        self.tracks = {load: self._track(load) for load in Load}
        self.dots(line, "fit", radius=Radius.LARGE, glow=True, z=FRONT).shown()
        round_the_glow = 2 * Radius.LARGE
        self.crossing_ring = self.dots(start.optimum, "optimum", radius=round_the_glow, ring=True, z=FRONT)
        self.crossing_name = self.label(
            text("labels.minimum"),
            start.optimum,
            "optimum",
            toward=(self._side, -0.7),
            gap=Gap.WIDER,
            size=TextSize.LABEL,
        )

    def _lines(self, model: SpringModel, load: Load, shares: ArrayLike) -> Floats:
        return model.lines_without(load, np.multiply(_REACH, shares), slope_unit=self.slope_unit)

    def _track(self, load: Load) -> Track:
        style = STYLES[load]
        text = self.script.text
        ends = Signal(np.full(2, _SWEEP))
        is_force = load is Load.FORCE

        def words() -> str:
            """Once the tracks are one, so are their names."""
            if self._model().spread:
                return text("labels.condition", total=text(style.total))
            return text("labels.both_conditions") if is_force else ""

        path = self.path(
            lambda: self._lines(self._model(), load, ends()),
            style.colour,
            width=Width.THICK if is_force else Width.MEDIUM,
            dash="solid" if is_force else "dashed",
            z=LINE + 1,
        )
        name = self.label(
            words,
            lambda: self._lines(self._model(), load, 0.85 if is_force else -0.75),
            style.colour,
            toward=(self._side, 0 if is_force else -0.7),
            gap=Gap.WIDE,
            size=TextSize.LABEL,
        )
        return Track(path, name, ends)

    def on_ring(self, turns: float) -> Floats:
        """A line on the third contour, so many turns round from where the track of no force meets it."""
        tilt, slide = _CIRCLED * unit_vectors(2 * np.pi * turns)
        return self._start.moved(slide, tilt)

    def circle(self) -> Tween:
        """From `on_ring(0)`, once round."""
        return self._line.to(self.on_ring(0), lambda _start, _end, turns: self.on_ring(turns))

    def along(self, load: Load, share: float = _SWEEP) -> Tween:
        """Move the line to a place on a track: by default, to where `trace` starts."""
        return self._line.to(self._lines(self._start, load, share))

    def trace(self, load: Load) -> Tween:
        """Sweep along a track and leave a trail, which then runs on to the edges."""
        track = self.tracks[load]
        appear = show(track.path, track.name)
        sweep = self.along(load, -_SWEEP) & track.ends.to(np.array([_SWEEP, -_SWEEP]))
        extend = track.ends.to(np.array([2, -2]))
        return appear.during(0, 0.15) & sweep.during(0, 0.78) & extend.during(0.78, 1)
