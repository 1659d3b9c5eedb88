"""What can be asked of a render, checked before any work is done."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypedDict

from olsanim.errors import UserError
from olsanim.rendering.sizes import ASPECTS, QUALITIES, parse_bytes

if TYPE_CHECKING:
    from olsanim.stage.theme import Theme

# Called with the number of beats done, the number in all, and the name of the one in hand.
Progress = Callable[[int, int, str], None]

CLOSEST_MOMENTS = 0.1


class Keywords(TypedDict, total=False):
    """The fields of `Options`, as the keywords of `render` and `sheet`."""

    quality: str | None
    theme: "Theme | str | os.PathLike[str] | None"
    aspect: str
    beats: str | Sequence[str]
    settings: Mapping[str, object]
    max_size: int | str | None
    transparent: bool
    captions: bool
    at: float | None
    every: float | None
    progress: Progress | None


@dataclass(frozen=True, kw_only=True)
class Options:
    quality: str | None = None
    theme: "Theme | str | os.PathLike[str] | None" = None
    aspect: str = "16:9"
    beats: str | Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    max_size: int | str | None = None
    transparent: bool = False
    captions: bool = True
    at: float | None = None
    every: float | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.quality not in (None, *QUALITIES):
            raise UserError(f"There is no quality {self.quality!r}. Choose from {', '.join(QUALITIES)}.")
        if self.aspect not in ASPECTS:
            raise UserError(f"There is no aspect {self.aspect!r}. Choose from {', '.join(ASPECTS)}.")
        if self.at is not None and not 0 <= self.at < math.inf:
            raise UserError(f"--at is {self.at}. Give the seconds from the start of the film.")
        if self.every is not None and not CLOSEST_MOMENTS <= self.every < math.inf:
            raise UserError(f"--every is {self.every}. Give {CLOSEST_MOMENTS} seconds or more.")
        if self.max_size is not None:
            parse_bytes(self.max_size)

    @property
    def beat_names(self) -> tuple[str, ...]:
        return (self.beats,) if isinstance(self.beats, str) else tuple(self.beats)
