"""Playing lessons without pixels, and reading their frames."""

import itertools
import re
import warnings

import numpy as np

from olsanim.catalogue import load_lesson
from olsanim.stage.geometry import Box
from olsanim.stage.recording import RenderSettings, record
from olsanim.stage.shapes import Discs, Strokes
from olsanim.stage.theme import TextSize

ASPECTS = {"16:9": (1920, 1080), "4:3": (1440, 1080), "1:1": (1080, 1080), "9:16": (1080, 1920)}
# A footnote or a formula with very long names may shrink a little under the smallest size, to stay whole.
SMALLEST_OF_LONG_TEXT = TextSize.SMALL - 4


def rehearse(lesson, data=None, settings=None, *, aspect="16:9", every=None, sink=None, **options):
    """Record a lesson at 10 frames a second. A warning, such as numpy's for 0/0, is a failure."""
    width, height = (side // 6 for side in ASPECTS[aspect])
    lesson = load_lesson(lesson) if isinstance(lesson, str) else lesson
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        return record(
            lesson,
            data,
            settings,
            render_settings=RenderSettings(width, height, 10, **options),
            every=every,
            sink=sink,
        )


def watch(lesson, look, data=None, settings=None, **options):
    """Call `look(scene)` in every frame, and return what it returns, other than None."""
    lesson = load_lesson(lesson) if isinstance(lesson, str) else lesson
    seen = []

    class Watched(lesson):
        def setup(self):
            super().setup()
            self.recorder.wants = lambda frame: True
            self.recorder.add_frame = lambda layers: (seen.append(look(self)), self.recorder.advance(1))

    rehearse(Watched, data, settings, **options)
    return [found for found in seen if found is not None]


def drawn_lines(mark):
    """The polylines of a mark, on screen."""
    return [line for shape in mark.shapes() if isinstance(shape, Strokes) for line in shape.lines]


def drawn_dots(mark):
    """The centres of a mark's dots, on screen."""
    discs = [shape for shape in mark.shapes() if isinstance(shape, Discs)]
    return discs[-1].centres if discs else np.empty((0, 2))


def captions(recording):
    return [cue.text for cue in recording.manifest.cues]


def faults(still, smallest=SMALLEST_OF_LONG_TEXT):
    """What a lecturer would object to in a frame's layout."""
    frame, texts = Box(0, 0, *still.size).inset(8), still.texts()
    found = []
    for layer, text in texts:
        words = text.typeset.text
        if re.search(r"\b(nan|inf|None)\b", words):
            found.append(f"{words!r} shows a missing number")
        if text.size < smallest:
            found.append(f"{words!r} is too small")
        if not frame.contains(text.ink) or (layer.clip and not layer.clip.contains(text.ink)):
            found.append(f"{words!r} is cut off")
        # A column's name may be cut to 60 characters, and an equation may end in one.
        if len(words) > 64 and words.endswith("…") and "=" not in words:
            found.append(f"{words!r} is too long for its box")
    for (layer, one), (other_layer, other) in itertools.combinations(texts, 2):
        is_morphing = layer is other_layer and min(one.opacity, other.opacity) < 1
        if one.ink.overlaps(other.ink) and not is_morphing:
            found.append(f"{one.typeset.text!r} overlaps {other.typeset.text!r}")
    for layer in still.layers:
        box = layer.bounds
        if not np.isfinite(box).all() or (box.width and box.height and not frame.inset(-8).contains(box)):
            found.append(f"a {type(layer.shapes[0]).__name__} mark leaves the frame")
    return [f"{still.name} at {still.time:.1f} s: {fault}" for fault in found]


def said(recording):
    """All the captions, as one text."""
    return " ".join(captions(recording))
