"""RANSAC's trials and their votes, and a scorecard of all four fits."""

import numpy as np
from olsanim.scenes.figures.robust.resistance import METHODS, RANSAC, ContestPlot

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.lessons.robust import Verdict
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import RIGHT, Board
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Switch
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis

CONTENDERS = {**METHODS, "ransac": RANSAC}
_COLOURS: dict[Verdict, Role] = {"resists": "ink", "shifts": "muted", "follows": "residual"}


class Trials:
    """RANSAC's trial number `now` on a plot: its `pair` of rows, its `line`, and the `band` that votes."""

    def __init__(self, plot: ContestPlot, found: robust.Consensus) -> None:
        self.found, self.now, self.tried = found, Signal(0.0), Signal(0.0)
        self._banded: Switch[int] = Switch(self._trial)
        rows = Derived(lambda: plot.table()[found.samples[self._trial()]])
        self.pair = plot.dots(rows, "ink", radius=16, ring=True, z=FRONT + 2)
        self.line = plot.path(lambda: plot.ends(found.lines[self._trial()]), "ink", width=3, z=DOT + 1)
        self.band = plot.band(lambda: found.lines[self._banded()], found.threshold, RANSAC.colour)

    def _trial(self) -> int:
        return int(self.now())

    def leader(self) -> int:
        """The best of the trials that have been `tried`."""
        return int(self.found.leaders[max(0, int(self.tried()) - 1)])

    def keep_leader(self) -> None:
        """From now on, the band stays with the leader."""
        self._banded.set(self.leader)

    def voters(self) -> Floats:
        return np.asarray(self.found.inliers[self._banded()], dtype=float)


def vote_chart(parent: Group, box: Box, trials: Trials) -> Plot:
    """A bar for each trial so far, with the leader marked."""
    votes, leader = trials.found.votes, trials.leader
    rows = trials.found.inliers.shape[1]
    across, up = (
        Axis("trial", 0.3, len(votes) + 0.7, "whole"),
        Axis("rows in the band", 0, 1.15 * rows, "whole"),
    )
    chart = Plot(parent, box, across, up)
    corners = np.array([[-0.38, 0], [0.38, 0], [0.38, 1], [-0.38, 1]])

    def bars() -> Floats:
        heights = votes * np.clip(trials.tried() - np.arange(len(votes)), 0, 1)
        return np.stack(
            [corners[:, 0] + 1 + np.arange(len(votes))[:, None], np.outer(heights, corners[:, 1])], -1
        )

    chart.area(bars, "muted", opacity=0.4).shown()
    chart.area(lambda: bars()[leader()], RANSAC.colour, opacity=1).shown()
    best = Derived(lambda: f"most: {votes[leader()]}" if trials.tried() >= 1 else "")
    chart.label(best, lambda: (leader() + 1, votes[leader()]), RANSAC.colour).shown()
    return chart


class Scorecard(Board):
    """A column of `verdicts` on the four fits for each wild point."""

    def __init__(self, parent: Group, box: Box, scores: dict[str, dict[str, Verdict]]) -> None:
        super().__init__(parent, box)
        top, *rows = 0.5 + (np.arange(5) - 2) * min(0.19, 100 / box.height)
        rules = [[(0, y), (1, y)] for y in np.array(rows) - (rows[0] - top) / 2]
        self.path(rules, "grid", width=2).shown()
        size = 40 if box.width > 600 else 32
        for method, y in zip(CONTENDERS.values(), rows, strict=True):
            self.label(method.name, (0, y), method.colour, toward=RIGHT, gap=0, size=size).shown()
        self.verdicts: list[list[Mark]] = []
        for (axis, score), x in zip(scores.items(), (0.5, 0.83), strict=True):
            self.label(f"wild {math(axis)}", (x, top), "ink", toward=(0, 0), size=size).shown()
            cells = zip((score[key] for key in CONTENDERS), rows, strict=True)
            self.verdicts.append(
                [self.label(word, (x, y), _COLOURS[word], toward=(0, 0), size=size) for word, y in cells]
            )
