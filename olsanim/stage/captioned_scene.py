"""A Manim scene whose time follows its captions."""

import math
from collections.abc import Callable
from typing import Any

from manim import Scene, Wait

from olsanim.stage import timing
from olsanim.stage.engine.renderer import Renderer
from olsanim.stage.margins import Margins
from olsanim.stage.marks import Group
from olsanim.stage.markup import plain
from olsanim.stage.recorder import FrameRecorder
from olsanim.stage.signals import Tween
from olsanim.stage.timing import Duration


class CaptionedScene(Scene):
    """Every length of time that it is given is divided by the renderer's speed."""

    renderer: Renderer

    def __init__(self, root: Group, margins: Margins, recorder: FrameRecorder) -> None:
        self.margins = margins
        self.recorder = recorder
        self._script = root.script
        self._beat = ""
        self._background: list[tuple[Tween, float, float]] = []
        self._read_by = 0.0
        self._time_follows_words = False
        self._caption_was_filmed = True
        self._caption_is_spent = False
        super().__init__(renderer=Renderer(root, recorder, self._advance_background))

    # Captions

    def tell(self, key: str, /, **values: object) -> None:
        """Caption what plays next with a sentence from this beat's part of the script."""
        key = f"{self._beat}.{key}"
        self._caption(self._script.text(key, **values), timing.study_time, self._script.spoken(key, **values))
        self._time_follows_words = True

    def conclude(self, key: str, /, *emphasis: Tween, **values: object) -> None:
        """Caption a result once it is on screen, and hold both. `emphasis` may point it out meanwhile."""
        self._hold_until(self._settled_by())
        self.tell(key, **values)
        self._read_by = max(self._read_by, self._after(timing.PAYOFF_HOLD))
        if emphasis:
            self.play(*emphasis)
        self.finish_reading()

    def ask(self, key: str, /, **values: object) -> None:
        """Put a question to the class, and leave time to think."""
        self.tell(key, **values)
        self._read_by += timing.THINKING_TIME / self.renderer.speed

    def say(self, caption: str, *, spoken: str | None = None) -> None:
        """Once the last caption has been read, bring in this one. It appears during what plays next."""
        self._caption(caption, timing.subtitle_time, spoken)
        self._time_follows_words = False

    def finish_reading(self) -> None:
        """Hold until the caption has been read. A sentence of the script then leaves with the next motion."""
        self._hold_for_reading()
        self._caption_is_spent = self._time_follows_words

    def _caption(self, caption: str, time_to_read: Callable[[str], float], spoken: str | None) -> None:
        """`spoken` is for a narrator to say, where that is not the caption itself."""
        for page in self.margins.caption_pages(caption):
            self._hold_for_reading()
            self._change_caption(page)
            self._read_by = self._after(time_to_read(page))

    def _change_caption(self, markup: str) -> None:
        if not self._caption_was_filmed:
            self.margins.caption.become("").finish()
        self._caption_was_filmed = not self.renderer.leaving_out
        self._caption_is_spent = False
        self.meanwhile(self.margins.caption.become(markup))
        self.recorder.say(plain(markup))

    # Time

    def play(self, *animations: Any, **options: Any) -> None:
        """As in Manim. After `tell`, a motion with no `run_time` lasts as long as the sentence."""
        if not any(isinstance(animation, Wait) for animation in animations):
            if self._caption_is_spent:
                self._change_caption("")
            if self._time_follows_words:
                options.setdefault("run_time", self._rest_of_sentence())
        super().play(*animations, **options)

    def _rest_of_sentence(self) -> float:
        shortest, longest = timing.STRETCH_LIMITS
        left = (self._read_by - self.time) * self.renderer.speed - timing.REST_AFTER_MOTION
        return min(max(left, shortest), longest)

    def meanwhile(self, *tweens: Tween, run_time: float = Duration.BRIEF) -> None:
        """Start tweens that run on beside whatever plays next, or at once before the film has begun."""
        for tween in tweens:
            tween.begin()
            if self.time == 0:
                tween.finish()
            else:
                self._background.append((tween, self.time, run_time / self.renderer.speed))

    def _advance_background(self, time: float) -> None:
        for tween, start, length in self._background:
            tween.interpolate((time - start) / length)
        self._background = [running for running in self._background if time < running[1] + running[2]]

    def _settle(self) -> None:
        """Hold until everything has come to rest, and the caption has been read."""
        self._hold_for_reading(at_least=self._settled_by() + timing.CLOSING_HOLD / self.renderer.speed)

    def _settled_by(self) -> float:
        return max((start + length for _, start, length in self._background), default=self.time)

    def _after(self, seconds: float) -> float:
        return self.time + seconds / self.renderer.speed

    def _hold_for_reading(self, at_least: float = 0.0) -> None:
        # A bare figure has nothing to read, so it only pauses.
        if self.recorder.settings.bare:
            self._read_by = min(self._read_by, self._after(timing.CLOSING_HOLD))
        self._hold_until(max(self._read_by, at_least))

    def _hold_until(self, time: float) -> None:
        rate = self.recorder.settings.frame_rate
        if (frames := math.ceil((time - self.time) * rate - 1e-6)) > 0:
            self.wait(max(frames * self.renderer.speed, 1) / rate)
