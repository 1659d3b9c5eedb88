"""Small plots with no axes: examples of patterns and of tails, and a line-up."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_plot import join, trace

from ols_core import Fit, residuals
from ols_core.arrays import Floats, Indices
from ols_core.lessons.diagnostics import (
    Pattern,
    Tails,
    example_density,
    example_pattern,
    example_qq,
    pattern_outline,
)
from olsanim.stage.kit import (
    DOT,
    DOWN,
    GROUND,
    Board,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Signal,
    TextSize,
    Tween,
    Width,
    draw,
    hide,
    lerp,
    span,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius

_BORDER = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]


class Card(Board):
    """A named card of points, which reaches `limit` above and below zero. Its dots shrink as it does."""

    def __init__(self, parent: Group, box: Box, name: str, *, places: Points, limit: float) -> None:
        super().__init__(parent, box)
        self._places = places
        self._limit = limit
        self.area(_BORDER, "floor", opacity=1.0, z=GROUND).shown()
        self.name = self.label(name, (0.5, 0), toward=DOWN, gap=Gap.TIGHT, size=TextSize.LABEL).shown()
        self.points = self.dots(lambda: self.on_card(array(places)), "residual", radius=self._radius)
        self.border = self.path(_BORDER, "data", width=Width.THICK, z=DOT + 1)

    def _radius(self) -> float:
        return dot_radius(len(array(self._places))) * min(1.2, 0.4 + self.box().height / 1000)

    def on_card(self, points: Floats) -> Floats:
        low, high = span(array(self._places)[:, 0], 0.07)
        return np.asarray((points - (low, self._limit)) / (high - low, -2 * self._limit))


class ResidualCard(Card):
    """A card of residuals about a zero line."""

    def __init__(self, parent: Group, box: Box, name: str, *, places: Points, limit: float) -> None:
        super().__init__(parent, box, name, places=places, limit=limit)
        self.segments((0, 0.5), (1, 0.5), "fit").shown()


class PatternCard(ResidualCard):
    """Simulated residuals, healthy until `amount` gives them a pattern. `in_order` puts them in row order."""

    def __init__(self, parent: Group, box: Box, name: str, pattern: Pattern) -> None:
        self.amount = Signal(0.0)
        self.in_order = Signal(0.0)
        self._fit = Derived(lambda: example_pattern(pattern, self.amount()))
        super().__init__(parent, box, name, places=Derived(self._residual_places), limit=4.0)
        self.axis_names = [
            self.label(self._axis_name, (1, 1), toward=(-1, -1)).shown(),
            self.label(self.script.text("labels.residual"), (0, 0), toward=(1, 1)).shown(),
        ]
        line_of = join if pattern == "runs" else trace
        self.outline = line_of(self, lambda: self.on_card(pattern_outline(self._fit(), pattern)))

    def _residual_places(self) -> Floats:
        fit = self._fit()
        if self.in_order() == 1:
            # The outline of runs is in row numbers.
            return np.column_stack([np.arange(fit.n), fit.residuals])
        evenly_spaced = np.linspace(fit.fitted.min(), fit.fitted.max(), fit.n)
        return np.column_stack([lerp(fit.fitted, evenly_spaced, self.in_order()), fit.residuals])

    def _axis_name(self) -> str:
        return self.script.text("labels.row_order" if self.in_order() > 0.5 else "labels.fitted_value")

    def level_band(self) -> Mark:
        """Two standard deviations of the simulated errors, on each side of zero."""
        ends = span(self._fit().fitted, 0)
        return trace(self, self.on_card(np.array([[(end, height) for end in ends] for height in (2, -2)])))

    def move_aside(self, box: Box) -> Tween:
        return hide(self.axis_names).during(0, 0.2) & self.box.to(box).during(0, 0.75)


class TailsCard(Card):
    """The Q-Q plot of normal noise, until `amount` gives it other tails. Its density is in a corner."""

    def __init__(self, parent: Group, box: Box, name: str, tails: Tails) -> None:
        self.amount = Signal(0.0)
        self._tails = tails
        super().__init__(
            parent, box, name, places=Derived(lambda: example_qq(tails, self.amount())), limit=4.6
        )
        diagonal = self.on_card(np.array([(-2.5, -2.5), (2.5, 2.5)]))
        self.path(diagonal, "ink", width=Width.THIN, dash="dotted").shown()
        density = Derived(self._density)
        self.area(density, "residual").shown()
        self.path(density, "residual", width=Width.THIN).shown()
        self.points.shown()

    def _density(self) -> Floats:
        values, heights = example_density(self._tails, self.amount()).T
        return np.column_stack([0.76 + 0.05 * np.clip(values, -4, 4), 0.94 - 0.28 * heights])


class LineUpCards(Group):
    """Numbered `cards` of simulated residuals, among which the `real` ones hide."""

    def __init__(self, parent: Group, cells: list[Box], fit: Fit, *, rows: Indices, seed: int) -> None:
        super().__init__(parent)
        line_up = residuals.line_up(fit, panels=len(cells), seed=seed)
        along = residuals.horizontal(fit)[rows]
        drawn = line_up.residuals[:, rows]
        limit = 1.3 * float(np.abs(drawn).max()) or 1.0
        self.cards: list[ResidualCard] = []
        for number, (cell, heights) in enumerate(zip(cells, drawn, strict=True), start=1):
            places = np.column_stack([along, heights])
            self.cards.append(ResidualCard(self, cell, str(number), places=places, limit=limit).shown())
        self.real = self.cards[line_up.real]
        self.real_number = line_up.real + 1
        self.simulated = [card for card in self.cards if card is not self.real]

    def fill(self) -> list[Tween]:
        """Draw each card's points, starting one card after another."""
        return [
            draw(card.points).during(index / 12, index / 12 + 0.3) for index, card in enumerate(self.cards)
        ]
