"""Other axes for a plot, for when its values are shifted or scaled and its marks stay put."""

from collections.abc import Callable

from olsanim.stage.kit import Axis, Box, Derived, Plot, Tween, Window, hide, show


class Ruler(Plot):
    """Axes that lie over `plot`, and tick the window that `convert` makes of the plot's own."""

    def __init__(self, plot: Plot, x: Axis, y: Axis, convert: Callable[[Window], Window]) -> None:
        self._plot = plot
        super().__init__(plot, plot.box(), x, y)
        self.box = plot.box
        self.window = Derived(lambda: convert(plot.window()))

    def frame(self) -> Box:
        return self._plot.frame()

    def swap(self) -> list[Tween]:
        """Take the place of the plot's own axes."""
        return [hide(self._plot.axes).during(0, 0.2), show(self).during(0.2, 0.4)]
