"""The added point's pull on each line, and the lever through which it turns them."""

import numpy as np
from olsanim.scenes.figures.robust.fits_plot import FitsPlot
from olsanim.scenes.figures.robust.methods import HUBER, LOSS_METHODS

from ols_core import robust, steering
from ols_core.arrays import Floats
from olsanim.stage.kit import FRONT, LEFT, Derived, Gap, Mark, Role, TextSize, Width
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.lines import Named

# On screen.
_SIDE_BY_SIDE = {"squared": 0.0, "absolute": -Gap.WIDE, "huber": Gap.WIDE}
_FULL_PULL = 90.0
_PIVOT = np.array([(0, 0), (-12, -22), (12, -22)])


def pull_arrows(plot: FitsPlot) -> list[Mark]:
    """Side by side, an arrow for the point's pull on each line."""

    def arrow(key: str) -> Mark:
        foot = Derived(lambda: plot.foot(key) + plot.per_pixel() * (_SIDE_BY_SIDE[key], 0))

        def tip() -> Floats:
            fits = plot.fits()
            return np.asarray(foot() + np.array([0, fits.pull(key, plot.point()) * fits.scale]))

        return plot.arrow(foot, tip, LOSS_METHODS[key].colour)

    return [arrow(key) for key in LOSS_METHODS]


class Levers:
    """The point's `own` lever about the rows' mean, with its pull, and all the `others` end to end."""

    def __init__(self, plot: FitsPlot) -> None:
        self._plot = plot
        self._mean = steering.mean_point(plot.clean.least_squares)
        row_height = plot.theme.scaled(TextSize.LABEL) + Gap.WIDE
        arm = Derived(lambda: self._arm(plot.clean.lever(plot.point()), height=Gap.NORMAL + row_height))
        self.own = [
            plot.area(lambda: self._mean + plot.per_pixel() * _PIVOT, "ink", opacity=1, z=FRONT),
            plot.segments(lambda: [self._mean, plot.point()], arm, "muted", dash="dotted"),
            *self._bar("its lever", arm, "residual"),
            *self._pull(),
        ]
        self.others = self._bar(
            "all the other levers, end to end",
            lambda: self._arm(plot.clean.total_lever, height=Gap.NORMAL),
            "data",
        )

    def _arm(self, length: float, *, height: float) -> Floats:
        """A length laid off from the rows' mean, this high on screen above the foot of the plot."""
        mean_x, _ = self._mean
        _, up = self._plot.per_pixel()
        y = self._plot.window().y_low + height * up
        return np.array([(mean_x, y), (mean_x + length, y)])

    def _bar(self, name: str, ends: Points, colour: Role) -> Named:
        return Named(
            self._plot.path(ends, colour, width=Width.HEAVY),
            self._plot.label(name, lambda: array(ends)[0], colour, toward=(1, -1)),
        )

    def _pull(self) -> Named:
        """The point's pull on Huber's line, as a share of the cap."""
        plot = self._plot
        foot = Derived(lambda: plot.kept_in_view(plot.foot("huber")) - plot.per_pixel() * (Gap.WIDER, 0))
        share = Derived(lambda: plot.fits().pull("huber", plot.point()) / robust.HUBER_TUNING)
        pull = Derived(lambda: plot.per_pixel() * (0, _FULL_PULL * share()))
        return Named(
            plot.arrow(foot, lambda: foot() + pull(), HUBER.colour),
            plot.label(
                "pull",
                lambda: foot() + 0.75 * pull(),
                HUBER.colour,
                toward=LEFT,
                gap=Gap.WIDE,
                size=TextSize.LABEL,
            ),
        )
