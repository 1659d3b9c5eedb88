"""A lesson's beats: which there are, which to film, and standing in for those that a subclass replaces."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from olsanim.errors import UserError
from olsanim.options import Presentation
from olsanim.stage.signals import Journal
from olsanim.wording import suggestion

Beat = Callable[[Any], None]
Method = TypeVar("Method", bound=Beat)

SHORT_CUT = "short_cut"


def beat(method: Method) -> Method:
    """Mark a method as a beat. Beats play in the order in which they are written."""

    @wraps(method)
    def announced(lesson: Any) -> None:
        lesson.replacements.entering(announced)
        method(lesson)

    vars(announced)["is_beat"] = True
    return cast(Method, announced)


def original_beats(lesson: type) -> dict[str, tuple[type, Beat]]:
    """Each beat as it was first written, with the class that wrote it, in playing order."""
    found: dict[str, tuple[type, Beat]] = {}
    for base in reversed(lesson.__mro__):
        for name, member in vars(base).items():
            if hasattr(member, "is_beat"):
                found.setdefault(name, (base, member))
    return found


def chosen_beats(
    lesson: type, asked: Presentation, skipped_by_script: Sequence[str], *, is_loop: bool
) -> list[str]:
    """The names of the beats to film, or else of the short cut."""
    names = list(original_beats(lesson))
    _require_known([*asked.beats, *asked.skip], names)
    has_short_cut = hasattr(lesson, SHORT_CUT)
    if asked.cut == "short":
        if asked.beats:
            raise UserError("The short cut has no beats to choose from. Leave out --beat or --cut short.")
        if not has_short_cut:
            raise UserError("This lesson has no short cut. Choose part of it with --beat.")
        return [SHORT_CUT]
    if is_loop and has_short_cut and not (asked.cut or asked.beats or asked.skip):
        return [SHORT_CUT]
    wanted = asked.beats or [name for name in names if name not in skipped_by_script]
    chosen = [name for name in names if name in wanted and name not in asked.skip]
    if names and not chosen:
        raise UserError("Every beat is skipped, so there is nothing to render. Skip fewer.")
    return chosen


def _require_known(asked: Sequence[str], names: Sequence[str]) -> None:
    for name in asked:
        if name not in names:
            hint = suggestion(name, names)
            raise UserError(f"This lesson has no beat {name!r}.{hint} It has: {', '.join(names)}.")


class Replacements:
    """Lets a subclass replace any beat, with no effect on how the others look.

    A beat begins on the stage that the one before it left. So before an inherited beat follows a replaced
    one, what the replacement changed is undone, and the original is played without being filmed. A
    replacement that calls the original extends it instead, and what it changes is kept.
    """

    def __init__(self, lesson: type, play_unseen: Callable[[Sequence[Beat], Journal], None]) -> None:
        self._lesson = lesson
        self._originals = original_beats(lesson)
        self._authors = {method: author for author, method in self._originals.values()}
        self._play_unseen = play_unseen
        self._unplayed: list[Beat] = []
        self._journal = Journal()

    def before(self, name: str) -> None:
        """The beat of this name is about to play."""
        if name not in self._originals:
            return
        _, original = self._originals[name]
        if getattr(self._lesson, name) is not original:
            if not self._unplayed:
                self._journal.start()
            self._unplayed.append(original)

    def entering(self, method: Beat) -> None:
        """A beat has been called, whether by the lesson or through `super()`."""
        if self._authors.get(method) not in [self._authors[original] for original in self._unplayed]:
            return
        missed = [original for original in self._unplayed if original is not method]
        self.close()
        if missed:
            self._play_unseen(missed, self._journal)

    def close(self) -> None:
        self._unplayed = []
        self._journal.stop()
