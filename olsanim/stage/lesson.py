"""The base class of every lesson: named beats, captions, live numbers and typed settings."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, ClassVar

from manim import Scene, Wait, config

from olsanim.data import Dataset
from olsanim.options import Progress
from olsanim.output.manifest import Manifest
from olsanim.output.summary import fit_json
from olsanim.stage import timing
from olsanim.stage.beats import SHORT_CUT, Beat, Replacements, chosen_beats, original_beats
from olsanim.stage.dissolve import frame_over
from olsanim.stage.engine.files import exiting_on_mistakes, play_into_files, progress_bar
from olsanim.stage.engine.mobjects import drawn_in_ink
from olsanim.stage.engine.renderer import Renderer
from olsanim.stage.engine.settings import on_manims_background, settings_from_flags
from olsanim.stage.layout import Layout
from olsanim.stage.margins import Margins
from olsanim.stage.marks import Group, Mark, hide, show
from olsanim.stage.markup import plain, short_name
from olsanim.stage.overrides import formula_is_pinned, own_data
from olsanim.stage.readouts import Readout
from olsanim.stage.recorder import FrameRecorder, RenderSettings
from olsanim.stage.script import Script
from olsanim.stage.settings import Setting, declared, resolve
from olsanim.stage.shapes import Layer
from olsanim.stage.signals import Journal, Live, Tween
from olsanim.stage.theme import DARK, Theme, load_theme
from olsanim.stage.timing import Duration
from olsanim.stage.typeset import typeset

ROWS_DRAWN = 1000
_CLOSING_HOLD = 0.6


class Lesson(Scene):
    """Make the panels in `setup`, and tell the story in `@beat` methods."""

    title: ClassVar[str] = ""
    formula: ClassVar[str] = ""
    order: ClassVar[int] = 100  # the lesson's place in the course
    default_data: ClassVar[str] = "line"
    script_name: ClassVar[str] = ""  # of its file in scenes/scripts
    data: Dataset
    theme: Theme = DARK
    renderer: Renderer

    def __init__(
        self,
        renderer: object = None,
        *,
        data: Dataset | None = None,
        settings: Mapping[str, object] | None = None,
        render_settings: RenderSettings | None = None,
    ) -> None:
        if renderer is not None:
            raise SystemExit("A lesson has its own renderer. Leave out --renderer=opengl.")
        self._asked_data = data
        self._asked_settings = settings or {}
        self._under_manim = render_settings is None
        with exiting_on_mistakes() if self._under_manim else nullcontext():
            self._set_the_stage(render_settings or settings_from_flags())

    def _set_the_stage(self, given: RenderSettings) -> None:
        asked = given.with_defaults(self._own_option)
        self.render_settings = asked
        self.theme = load_theme(given.theme or on_manims_background(load_theme(asked.theme)))
        self.script = Script(self.script_name)
        self.layout = Layout.of(asked.width, asked.height)
        self._root = Group(self.theme, self.script).shown()
        self.stage = Group(self._root).shown()
        self.margins = Margins(self._root, self.layout, captions=asked.captions is not False).shown()
        background = self.theme.rgba("background", config.background_opacity)
        self.recorder = FrameRecorder(asked, self.layout.frame, background)
        self.replacements = Replacements(type(self), self._play_unseen)
        self.on_progress: Progress = lambda *_: None
        self._background: list[tuple[Tween, float, float]] = []
        self._beat = ""
        self._read_by = 0.0
        self._time_follows_words = False
        self._caption_was_filmed = True
        self._first_frame: list[Layer] | None = None
        super().__init__(renderer=Renderer(self._root, self.recorder, self._advance_background))

    @classmethod
    def _own_option(cls, name: str) -> Any:
        """An option given as an attribute. A setting or a method that has the same name is not one."""
        value = getattr(cls, name, None)
        return None if name in cls.settings() or callable(value) else value

    @classmethod
    def display_title(cls) -> str:
        if cls.script_name and not cls.title:
            return Script(cls.script_name).text("lesson.title")
        return cls.title

    @classmethod
    def summary(cls) -> str:
        """The first line of its own docstring, or of the lesson that it changes."""
        for base in cls.__mro__[: cls.__mro__.index(Lesson)]:
            if base.__doc__:
                return inspect.cleandoc(base.__doc__).partition("\n")[0]
        return ""

    @classmethod
    def beat_names(cls) -> list[str]:
        return list(original_beats(cls))

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return declared(cls)

    def manifest(self) -> Manifest:
        title = plain(self.display_title()) or type(self).__name__
        return self.recorder.manifest(title, self.summary(), fit_json(self.data))

    # Playing the beats

    def render(self, preview: bool = False) -> bool:
        with drawn_in_ink(self.theme):
            if not self._under_manim:
                self._prepare()
                return super().render()
            with exiting_on_mistakes():
                self._prepare()
                with progress_bar() as self.on_progress:
                    play_into_files(self, self.renderer, self.manifest, preview)
        return False

    def _prepare(self) -> None:
        vars(self).update(resolve(self.settings(), self._asked_settings))
        self._chosen = chosen_beats(type(self), self.render_settings, is_loop=self.render_settings.is_loop)
        self.data = (
            self._asked_data or own_data(self, self.recorder.inputs) or Dataset.builtin(self.default_data)
        )
        self.data.require_teachable()
        # A name that no font can draw is refused now, rather than minutes into the film.
        for name in (self.x_name, self.y_name):
            typeset(name, self.theme.font)
        self.script.shared.update(x=self.x_name, y=self.y_name)
        self.margins.title.become(self.display_title()).finish()
        self.margins.formula.become(self.formula).finish()

    def construct(self) -> None:
        chosen = self._chosen
        names = chosen if chosen == [SHORT_CUT] else self.beat_names()
        last_filmed: list[Layer] = []
        try:
            for name in names[: names.index(chosen[-1]) + 1] if chosen else ():
                follows_a_gap = self.renderer.leaving_out and name in chosen
                self.renderer.leaving_out = name not in chosen
                if name in chosen:
                    self.on_progress(chosen.index(name), len(chosen), name)
                if follows_a_gap and last_filmed:
                    self._dissolve_from(last_filmed)
                self._play_beat(name)
                if name in chosen:
                    last_filmed = self.renderer.snapshot()
                    self.recorder.end_beat(last_filmed)
        finally:
            self.replacements.close()
        if chosen == [SHORT_CUT] and self._first_frame:
            self.play(show(self._frame_over(self._first_frame)), run_time=Duration.BRIEF)
        self.on_progress(len(chosen), len(chosen), "")

    def _play_beat(self, name: str) -> None:
        self.next_section(name)
        self.recorder.begin_beat(name, plain(self._heading(name)))
        self.replacements.before(name)
        self._begin(name)
        getattr(self, name)()
        self._close_beat()

    def _heading(self, beat: str) -> str:
        key = f"{beat}.heading"
        return self.script.text(key) if key in self.script else ""

    def _begin(self, beat: str) -> None:
        self._beat = beat
        if self.script_name:
            title = self.display_title()
            if heading := self._heading(beat):
                title = self.script.text("labels.title_and_heading", title=title, heading=heading)
            self.meanwhile(self.margins.title.morph(title), run_time=Duration.SHORT)

    def _close_beat(self) -> None:
        self._hold_until(max(self._settled_by() + _CLOSING_HOLD, self._read_by))

    def _play_unseen(self, originals: Sequence[Beat], replaced: Journal) -> None:
        """Put the stage as these beats leave it, in place of what their replacements did."""
        last_frame = self.renderer.snapshot()
        beat = self._beat
        was_leaving_out = self.renderer.leaving_out
        self._background.clear()
        replaced.undo()
        self.renderer.leaving_out = True
        for original in originals:
            self._begin(original.__name__)
            original(self)
            self._close_beat()
        self.renderer.leaving_out = was_leaving_out
        self._begin(beat)
        if self.recorder.frames and not was_leaving_out:
            self._dissolve_from(last_frame)

    def _frame_over(self, layers: Sequence[Layer]) -> Mark:
        return frame_over(self._root, layers, self.recorder.background, self.layout.frame)

    def _dissolve_from(self, layers: Sequence[Layer]) -> None:
        self.meanwhile(hide(self._frame_over(layers).shown()))

    def tear_down(self) -> None:
        # A lesson with its own `construct`, as in plain Manim, is one beat.
        if not self._chosen:
            self.finish_reading()
            self.recorder.end_beat(self.renderer.snapshot())

    def play(self, *animations: Any, **options: Any) -> None:
        """As in Manim. After `tell`, a motion with no `run_time` lasts as long as the sentence."""
        if self._beat == SHORT_CUT and self._first_frame is None:
            self._first_frame = self.renderer.snapshot()
        if self._time_follows_words and not any(isinstance(one, Wait) for one in animations):
            shortest, longest = timing.STRETCH_LIMITS
            left = self._read_by - self.time - Duration.BRIEF
            options.setdefault("run_time", min(max(left, shortest), longest))
        super().play(*animations, **options)

    def meanwhile(self, *tweens: Tween, run_time: float = Duration.BRIEF) -> None:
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

    def _settled_by(self) -> float:
        return max((start + length for _, start, length in self._background), default=self.time)

    def _hold_until(self, time: float) -> None:
        rate = self.render_settings.frame_rate
        if (frames := math.ceil((time - self.time) * rate - 1e-6)) > 0:
            self.wait(frames / rate)

    def flourish(self, tween: Tween) -> Tween:
        """A camera move that is only there for depth. It is left out of GIFs, where it costs megabytes."""
        return Tween([]) if self.render_settings.is_loop else tween

    # The table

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
        self._refresh_footnote()
        return rows

    # The words

    def tell(self, key: str, /, **values: object) -> None:
        """Caption what plays next with a sentence from this beat's part of the script."""
        self._caption(self.script.text(f"{self._beat}.{key}", **values), timing.study_time)
        self._time_follows_words = True

    def conclude(self, key: str, /, *emphasis: Tween, **values: object) -> None:
        """Caption a result once it is on screen, and hold both. `emphasis` may point it out meanwhile."""
        self._hold_until(self._settled_by())
        self.tell(key, **values)
        self._read_by = max(self._read_by, self.time + timing.PAYOFF_HOLD)
        if emphasis:
            self.play(*emphasis)
        self.finish_reading()

    def ask(self, key: str, /, **values: object) -> None:
        """Put a question to the class, and leave time to think."""
        self.tell(key, **values)
        self._read_by += timing.THINKING_TIME

    def say(self, caption: str) -> None:
        """Once the last caption has been read, bring in this one. It appears during what plays next."""
        self._caption(caption, timing.subtitle_time)
        self._time_follows_words = False

    def _caption(self, caption: str, time_to_read: Callable[[str], float]) -> None:
        for page in self.margins.caption_pages(caption):
            self.finish_reading()
            if not self._caption_was_filmed:
                self.margins.caption.become("").finish()
            self._caption_was_filmed = not self.renderer.leaving_out
            self.meanwhile(self.margins.caption.become(page))
            self.recorder.say(plain(page))
            self._read_by = self.time + time_to_read(page)

    def finish_reading(self) -> None:
        """Hold until the caption has been on screen long enough."""
        self._hold_until(self._read_by)

    def open_on_title(self) -> None:
        """Begin with the title alone in the middle of the frame, and then move it out of the way."""
        self.margins.title_to_centre().finish()
        self.wait(Duration.LONG)
        self.play(self.margins.title_to_corner(), run_time=Duration.SHORT)

    def show_formula(self, formula: Live[str]) -> None:
        """Transform the formula under the title."""
        if not formula_is_pinned(type(self), self._beat):
            self.meanwhile(self.margins.formula.morph(formula), run_time=Duration.SHORT)

    def readouts(self, *readouts: Readout) -> None:
        """Replace the live numbers. Four fit in any frame."""
        self.meanwhile(*self.margins.readouts.replace(readouts), run_time=Duration.SHORT)

    def note(self, *sentences: Live[str]) -> None:
        """Replace the footnote, which says that data is scaled, sampled, added to or simulated."""
        self.margins.passing_note.set(sentences)
        self._refresh_footnote()

    def standing_note(self, *sentences: Live[str]) -> None:
        """Replace the part of the footnote that stays while `note` changes the rest."""
        self.margins.standing_note.set(sentences)
        self._refresh_footnote()

    def _refresh_footnote(self) -> None:
        drawn = vars(self).get("drawn", self.data)
        self.meanwhile(self.margins.refresh_footnote(self.rows_drawn_note(drawn.n)))

    def first_predictor_note(self) -> str:
        """The footnote of a lesson that needs a single line. It is empty if the table has one predictor."""
        return self.script.text("notes.first_predictor") if len(self.data.x_names) > 1 else ""

    def rows_drawn_note(self, rows: int) -> str:
        """The footnote for drawing only this many rows. It is empty if they are all of them."""
        return self._sample_note("notes.rows_drawn", rows)

    def rows_used_note(self, rows: int) -> str:
        """The footnote for computing on only this many rows. It is empty if they are all of them."""
        return self._sample_note("notes.rows_used", rows)

    def _sample_note(self, key: str, rows: int) -> str:
        return self.script.text(key, rows=rows, all_rows=self.data.n) if rows < self.data.n else ""
