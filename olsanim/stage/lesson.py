"""The base class of every lesson: named beats, captions, live numbers and typed settings."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from manim import Scene

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.output.manifest import Manifest
from olsanim.output.summary import fit_json
from olsanim.stage.engine.files import play_into_files, progress_bar, settings_from_flags
from olsanim.stage.engine.renderer import Renderer
from olsanim.stage.layout import Layout
from olsanim.stage.marks import Group
from olsanim.stage.markup import plain, short_name
from olsanim.stage.readouts import Readout, ReadoutRow
from olsanim.stage.recorder import FrameRecorder, Progress, RenderSettings
from olsanim.stage.settings import Setting, declared, resolve
from olsanim.stage.signals import Live, Tween
from olsanim.stage.text import SMALL, Text
from olsanim.stage.theme import DARK, Theme

READING_SPEED = 15.0  # characters a second
ROWS_DRAWN = 1000
_CHANGE_TIME = 0.5
_CLOSING_HOLD = 0.6

Method = TypeVar("Method", bound=Callable[[Any], None])


def beat(method: Method) -> Method:
    """Mark a method as a beat. Beats play in the order in which they are written."""
    vars(method)["is_beat"] = True
    return method


class Lesson(Scene):
    """Make the panels in `setup`, and tell the story in `@beat` methods."""

    title: ClassVar[str] = ""
    formula: ClassVar[str] = ""
    order: ClassVar[int] = 100  # the lesson's place in the course
    default_data: ClassVar[str] = "line"
    data: Dataset
    theme: Theme = DARK
    renderer: Renderer

    def __init__(
        self,
        renderer: object = None,
        *,
        data: Dataset | None = None,
        settings: Mapping[str, object] | None = None,
        take: RenderSettings | None = None,
    ) -> None:
        if renderer is not None:
            raise SystemExit("A lesson has its own renderer. Leave out --renderer=opengl.")
        self._asked = data, settings or {}
        self._under_manim = take is None
        self.take = take or settings_from_flags()
        self.theme = self.take.theme or self.theme
        self.layout = Layout.of(self.take.width, self.take.height)
        self.stage = Group(self.theme).shown()
        background = self.theme.rgba("background", 0.0 if self.take.transparent else 1.0)
        self.recorder = FrameRecorder(self.take, self.layout.frame, background)
        self.on_progress: Progress = lambda *_: None
        self._background: list[tuple[Tween, float, float]] = []
        self._read_by = 0.0
        self._note: Live[str] = ""
        super().__init__(renderer=Renderer(self.stage, self.recorder, self._advance_background))

    @classmethod
    def summary(cls) -> str:
        return (inspect.getdoc(cls) or "").partition("\n")[0]

    @classmethod
    def beat_names(cls) -> list[str]:
        members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
        return list(dict.fromkeys(name for name, member in members if hasattr(member, "is_beat")))

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return declared(cls)

    def manifest(self) -> Manifest:
        return self.recorder.manifest(plain(self.title), self.summary(), fit_json(self.data))

    def render(self, preview: bool = False) -> bool:
        if not self._under_manim:
            self._prepare()
            return super().render()
        try:
            self._prepare()
            with progress_bar() as self.on_progress:
                play_into_files(self, self.renderer, self.manifest, preview)
        except UserError as error:
            raise SystemExit(f"Error: {error}") from None
        return False

    def _prepare(self) -> None:
        data, settings = self._asked
        vars(self).update(resolve(self.settings(), settings))
        for name in set(self.take.beats) - set(self.beat_names()):
            raise UserError(f"This lesson has no beat {name!r}. It has: {', '.join(self.beat_names())}.")
        self.data = data or getattr(self, "data", None) or Dataset.builtin(self.default_data)
        self.data.require_teachable()
        stage, layout = self.stage, self.layout
        Text(stage, self.title, layout.title, anchor=(0, 0.5), size=min(54, layout.title.height)).shown()
        self._formula = Text(stage, self.formula, layout.formula, anchor=(0, 0.5), size=40).shown()
        self._readouts = ReadoutRow(stage, layout.readouts).shown()
        self._caption = Text(stage, "", layout.caption, size=42 if layout.is_tall else 38)
        self._caption.opacity.set(float(self.take.captions))
        self._footnote = Text(stage, "", layout.note, size=SMALL, colour="muted").shown()

    def construct(self) -> None:
        names = self.beat_names()
        chosen = [name for name in names if name in self.take.beats] or names
        for name in names[: names.index(chosen[-1]) + 1] if names else ():
            self.renderer.leaving_out = name not in chosen
            if name in chosen:
                self.on_progress(chosen.index(name), len(chosen), name)
            self.next_section(name)
            self.recorder.begin_beat(name)
            getattr(self, name)()
            self._close_beat()
        self.on_progress(len(chosen), len(chosen), "")

    def _close_beat(self) -> None:
        settled = max((start + length for _, start, length in self._background), default=self.time)
        self._hold_until(max(settled + _CLOSING_HOLD, self._read_by))
        if not self.renderer.leaving_out:
            self.recorder.end_beat(self.renderer.snapshot())

    def tear_down(self) -> None:
        # A lesson with its own `construct`, as in plain Manim, is one beat.
        if not self.beat_names():
            self.finish_reading()
            self.recorder.end_beat(self.renderer.snapshot())

    @property
    def x_name(self) -> str:
        """The first predictor's name, short enough for a caption."""
        return short_name(self.data.x_names[0])

    @property
    def y_name(self) -> str:
        return short_name(self.data.y_name)

    @cached_property
    def drawn(self) -> Dataset:
        """The rows to draw: all of them, or a sample that keeps the influential ones. Using it says so."""
        rows = self.data.sample(ROWS_DRAWN)
        vars(self)["drawn"] = rows
        self.note(self._note)
        return rows

    def say(self, caption: str) -> None:
        """Once the last caption has been read, bring in this one. It appears during what plays next."""
        self.finish_reading()
        self.meanwhile(self._caption.become(caption))
        self.recorder.say(plain(caption))
        self._read_by = self.time + len(plain(caption)) / READING_SPEED + _CHANGE_TIME / 2

    def finish_reading(self) -> None:
        """Hold until the caption has been on screen long enough."""
        self._hold_until(self._read_by)

    def _hold_until(self, time: float) -> None:
        if (frames := math.ceil((time - self.time) * self.take.frame_rate - 1e-6)) > 0:
            self.wait(frames / self.take.frame_rate)

    def note(self, words: Live[str]) -> None:
        """The small print at the foot, for saying that data is scaled, sampled, added to or simulated."""
        self._note = words
        rows = vars(self).get("drawn", self.data)
        sampled = f"{rows.n:,} of {self.data.n:,} rows are drawn." if rows.n < self.data.n else ""
        live = words if callable(words) else lambda: words
        self.meanwhile(self._footnote.become(lambda: f"{live()} {sampled}".strip()))

    def show_formula(self, formula: Live[str]) -> None:
        """Transform the formula under the title."""
        self.meanwhile(self._formula.morph(formula), run_time=1.0)

    def readouts(self, *readouts: Readout) -> None:
        """Replace the live numbers. Four fit in any frame."""
        self.meanwhile(*self._readouts.replace(readouts), run_time=0.9)

    def meanwhile(self, *tweens: Tween, run_time: float = _CHANGE_TIME) -> None:
        """Start tweens that run on beside whatever plays next, or at once before the film has begun."""
        for tween in tweens:
            tween.begin()
            if self.time == 0:
                tween.finish()
            else:
                self._background.append((tween, self.time, run_time))

    def _advance_background(self, time: float) -> None:
        for tween, start, length in self._background:
            tween.interpolate((time - start) / length)
        self._background = [running for running in self._background if time < running[1] + running[2]]

    def flourish(self, tween: Tween) -> Tween:
        """A camera move that is only there for depth. It is left out of GIFs, where it costs megabytes."""
        return Tween([]) if self.take.skip_camera_moves else tween
