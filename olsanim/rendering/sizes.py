"""Frame sizes for each quality and aspect, and file sizes in bytes."""

import re
from dataclasses import dataclass, replace

from olsanim.errors import UserError

ASPECTS = {"16:9": (16, 9), "4:3": (4, 3), "1:1": (1, 1), "9:16": (9, 16)}
QUALITIES = ("l", "m", "h", "k")
GITHUB_LIMIT = 10_000_000


@dataclass(frozen=True)
class FrameSize:
    width: int
    height: int
    rate: int


@dataclass(frozen=True)
class QualityPresets:
    """Pixels along one side and frames a second, best first: a size limit is met by stepping down."""

    steps: tuple[tuple[int, int], ...]
    qualities: dict[str, tuple[int, int]]
    default: str
    measures_long_side: bool

    @property
    def is_timed(self) -> bool:
        return len({rate for _, rate in self.steps}) > 1

    def sizes(self, quality: str | None, aspect: str) -> list[FrameSize]:
        shape = ASPECTS[aspect]
        measured = max(shape) if self.measures_long_side else min(shape)
        across, down = (side / measured for side in shape)
        first = self.steps.index(self.qualities[quality or self.default])
        return [
            FrameSize(_even(side * across), _even(side * down), rate) for side, rate in self.steps[first:]
        ]


# 4K has 30 frames a second, because 60 needs H.264 level 5.2, and Windows' own decoder stops at 5.1.
VIDEO = QualityPresets(
    steps=((2160, 30), (1080, 60), (1080, 30), (720, 30), (480, 30), (480, 15)),
    qualities={"l": (480, 15), "m": (720, 30), "h": (1080, 60), "k": (2160, 30)},
    default="h",
    measures_long_side=False,
)
# PowerPoint is reported to stop playing near the thirtieth 1080p clip of a deck.
SLIDES = replace(VIDEO, default="m")
LOOP = QualityPresets(
    steps=((1920, 25), (1280, 25), (1024, 20), (800, 20), (720, 20), (640, 20), (720, 10), (640, 10)),
    qualities={"l": (640, 10), "m": (800, 20), "h": (1280, 25), "k": (1920, 25)},
    default="m",
    measures_long_side=True,
)
# For a still, the rate only sets how finely a moment can be chosen.
STILL = QualityPresets(
    steps=((2160, 30), (1080, 30), (720, 30), (480, 30)),
    qualities={"l": (480, 30), "m": (720, 30), "h": (1080, 30), "k": (2160, 30)},
    default="h",
    measures_long_side=False,
)
TILE = QualityPresets(
    steps=((3840, 30), (1920, 30), (960, 30), (640, 30)),
    qualities={"l": (640, 30), "m": (960, 30), "h": (1920, 30), "k": (3840, 30)},
    default="m",
    measures_long_side=True,
)


def _even(length: float) -> int:
    return round(length / 2) * 2


def parse_bytes(size: int | str) -> int:
    """Bytes, from a number or from text such as 10MB, 500k or 2.5 MiB."""
    found = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)\s*(?:([kmg])(i?))?b?", str(size).strip().lower())
    if found is None or float(found[1]) == 0:
        raise UserError(f"{size!r} is not a file size. Write one such as 10MB or 500kB.")
    number, prefix, binary = found.groups()
    return round(float(number) * float(1024 if binary else 1000) ** " kmg".index(prefix or " "))


def format_bytes(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} bytes"
    return f"{size / 1e3:.0f} kB" if size < 999_500 else f"{size / 1e6:.1f} MB"
