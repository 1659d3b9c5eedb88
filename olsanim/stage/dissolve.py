"""An earlier frame laid over the present one, to join two moments that do not follow each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from olsanim.stage.canvas import paint_frame
from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.shapes import Context, Layer
from olsanim.stage.theme import RGBA


@dataclass(frozen=True, eq=False)
class _Frame:
    layers: Sequence[Layer]
    background: RGBA
    box: Box

    def bounds(self) -> Box:
        return self.box

    def paint(self, context: Context, alpha: float) -> None:
        context.push_group()
        paint_frame(context, self.background, self.layers)
        context.pop_group_to_source()
        context.paint_with_alpha(alpha)


def frame_over(parent: Group, layers: Sequence[Layer], background: RGBA, box: Box) -> Mark:
    """A mark that covers everything else with a frame of these layers."""
    frame = _Frame(layers, background, box)
    return Mark(parent, lambda _: [frame], z=TEXT + 1)
