"""A race in lanes: each optimiser runs down its own copy of the valley."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.optimizers.styles import STYLES, OptimizerStyle, result_text
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap

from ols_core.arrays import Floats
from ols_core.lessons.optimizers import Optimizer, TunedRun
from ols_core.optimizers import BatchRun
from ols_core.tuning import MomentumSettings
from olsanim.stage.kit import (
    FRONT,
    GROUND,
    Box,
    Derived,
    Gap,
    Group,
    Mix,
    Radius,
    Role,
    Signal,
    Text,
    TextSize,
    Width,
    Window,
    count,
    math,
    number,
)
from olsanim.stage.panel import Panel
from olsanim.stage.panels.progress import so_far
from olsanim.stage.signals import Live
from olsanim.stage.text import words

_CONTOURS = 5
_FRAMED_STEPS = 100


class Lane(Panel):
    """A window of the levelled map, drawn as a strip of the screen."""

    def __init__(self, parent: Group, strip: Box, view: ValleyMap, window: Window) -> None:
        super().__init__(parent, strip)
        self._view = view
        self._window = window
        valley = view.problem()
        sizes = np.arange(_CONTOURS, 0, -1) / _CONTOURS
        rings = valley.contours(valley.excess((window.x_low, 0)) * sizes**2, 65)
        corners = window.low + window.size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        self.area(corners, "floor", opacity=1, z=GROUND).shown()
        for ring, size in zip(np.clip(rings, window.low, window.high), sizes, strict=True):
            self.area(ring, Mix("floor", "deep", 1.2 - size), opacity=1).shown()
        self.path(rings, "surface", width=Width.HAIRLINE, opacity=0.3).shown()
        self.dots((0, 0), "optimum", radius=Radius.HUGE, ring=True).shown()

    def to_screen(self, points: ArrayLike) -> Floats:
        strip = self.frame()
        shares = (np.asarray(points) - self._window.low) / self._window.size
        return np.asarray((strip.left, strip.bottom) + shares * (strip.width, -strip.height))

    def draw_run(self, tuned: TunedRun, style: OptimizerStyle, passes: Signal[float]) -> None:
        path = self._view.error_parts(tuned.run.path)
        walked = Derived(lambda: so_far(path, tuned.step_after(passes())))
        self.path(walked, style.colour, width=Width.THIN, dash=style.dash).shown()
        self.dots(lambda: walked()[-1], style.colour, radius=Radius.LARGE, z=FRONT).shown()


class Lanes(Group):
    """A lane of a levelled map for each optimiser, all at one scale, after `passes` of work."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        view: ValleyMap,
        runs: Mapping[Optimizer, TunedRun],
        passes: Signal[float],
    ) -> None:
        super().__init__(parent)
        self._passes = passes
        window = view.window_on_paths(*(tuned.run.path[:_FRAMED_STEPS] for tuned in runs.values()), pad=0.04)
        heading_height = self.theme.scaled(TextSize.SMALL) + Gap.TIGHT
        self._names_width = max(words(style.name, self.theme, (0, 0)).box.width for style in STYLES.values())
        rows = box.grid(1, len(runs), gap=Gap.TIGHT)
        for row, (optimizer, tuned) in zip(rows, runs.items(), strict=True):
            lane = Lane(self, row.trim(top=heading_height), view, window).shown()
            lane.draw_run(tuned, STYLES[optimizer], passes)
            self._write_heading(row.top_strip(heading_height), tuned, STYLES[optimizer])

    def _write_heading(self, box: Box, tuned: TunedRun, style: OptimizerStyle) -> None:
        """Its name and settings, and its result once it has one."""

        def write(text: Live[str], where: Box, across: float, colour: Role) -> None:
            Text(self, text, where, anchor=(across, 0.5), size=TextSize.SMALL, colour=colour).shown()

        def result() -> str:
            return result_text(tuned) if self._passes() >= tuned.passes else ""

        write(style.name, box, 0, style.colour)
        write(_settings_text(tuned), box.trim(left=self._names_width + Gap.WIDE), 0, "muted")
        write(result, box, 1, style.colour if tuned.finish else "muted")


def _settings_text(tuned: TunedRun) -> str:
    settings = tuned.settings
    if settings is None:
        return f"{count(tuned.last_step, 'step')}, and 1 pass to start"
    rate = f"{math('η')} {number(settings.rate)}"
    if isinstance(tuned.run, BatchRun):
        return f"{rate} → {number(tuned.run.rates[tuned.last_step - 1], 2)}"
    if isinstance(settings, MomentumSettings) and settings.momentum:
        return f"{rate}, {math('μ')} {number(settings.momentum, 2)}"
    return rate
