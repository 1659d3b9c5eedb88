"""Marks and groups: the things on stage, and how they come and go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from olsanim.errors import blame, user_line
from olsanim.stage.geometry import Box
from olsanim.stage.script import Script
from olsanim.stage.shapes import Layer, Shape
from olsanim.stage.signals import Derived, Live, Move, Signal, Tween, read
from olsanim.stage.theme import Theme

# The draw order. Marks of equal z are drawn in the order in which they were made.
GROUND, SURFACE, LINE, DOT, FRONT, TEXT = -20, -10, 0, 10, 20, 30


class Node:
    """Anything on stage. It starts hidden, and is seen only while its parent is."""

    def __init__(self, parent: "Group | None", theme: Theme, script: Script) -> None:
        self.parent = parent
        self.theme = theme
        self.script = script
        self.opacity = Signal(0.0)
        if parent:
            parent.children.append(self)

    def shown(self) -> Self:
        """Make it visible at once, so that it appears together with its parent."""
        self.opacity.set(1.0)
        return self

    def alpha(self) -> float:
        own = self.opacity()
        return own * self.parent.alpha() if own and self.parent else own


class Group(Node):
    def __init__(self, parent: "Group | Theme", script: Script | None = None) -> None:
        if isinstance(parent, Theme):
            super().__init__(None, parent, script or Script())
        else:
            super().__init__(parent, parent.theme, parent.script)
        self.children: list[Node] = []
        self.only_child: Node | None = None  # if set, the others are never drawn

    def marks(self) -> Iterator["Mark"]:
        for child in [self.only_child] if self.only_child else self.children:
            if isinstance(child, Group):
                yield from child.marks()
            elif isinstance(child, Mark):
                yield child


class Mark(Node):
    """Shapes that are a function of signals. One mark may be thousands of dots."""

    def __init__(
        self,
        parent: Group,
        build: Callable[["Mark"], Sequence[Shape]],
        *,
        z: float = LINE,
        clip: Live[Box | None] = None,
    ) -> None:
        super().__init__(parent, parent.theme, parent.script)
        self.z = z
        self.drawn = Signal(1.0)  # how much of itself a line or a set of dots has drawn
        self.shapes = Derived(lambda: build(self))
        self._clip = clip
        self._bounds = Derived(lambda: Box.union(shape.bounds() for shape in self.shapes()))
        self._origin = user_line()
        self.layer = Derived(self._layer_or_blame)

    def _layer_or_blame(self) -> Layer | None:
        try:
            return self._layer()
        except Exception as error:
            blame(error, self._origin)
            raise

    def _layer(self) -> Layer | None:
        alpha = self.alpha()
        if alpha <= 0 or not self.shapes():
            return None
        clip, bounds = read(self._clip), self._bounds()
        if clip is None or clip.contains(bounds):
            return Layer(self.shapes(), alpha, None, bounds)
        return Layer(self.shapes(), alpha, clip, bounds.within(clip))


Nodes = Node | Iterable[Node]


def _each(nodes: Iterable[Nodes]) -> list[Node]:
    return [node for item in nodes for node in ([item] if isinstance(item, Node) else item)]


def fade(opacity: float, *nodes: Nodes) -> Tween:
    """Bring marks or panels, or lists of them, to an opacity from 0 to 1."""
    return Tween([Move(node.opacity, opacity) for node in _each(nodes)])


def show(*nodes: Nodes) -> Tween:
    """Fade in."""
    return fade(1.0, *nodes)


def hide(*nodes: Nodes) -> Tween:
    """Fade out."""
    return fade(0.0, *nodes)


def draw(*marks: Mark) -> Tween:
    """Lines and arrows grow from their starts, and dots arrive one after another."""
    at_once = [Move(mark.opacity, 1.0, lambda _start, end, _amount: end) for mark in marks]
    return Tween(at_once + [Move(mark.drawn, 1.0, lambda _start, _end, amount: amount) for mark in marks])
