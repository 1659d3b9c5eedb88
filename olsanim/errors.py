"""The one error that is the user's to mend, and finding the line of their own lesson that caused it."""

import errno
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

_STORAGE_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS}
_LIBRARIES = {"olsanim", "ols_core", "manim", *sys.stdlib_module_names}


class UserError(ValueError):
    """A mistake in a table, an option or a setting. The message names the cause and the remedy."""


class SourceLine(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        path = Path(self.file)
        name = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        linecache.checkcache(self.file)
        return f"{name}, line {self.number}: {linecache.getline(self.file, self.number).strip()}"


def is_storage_fault(error: BaseException) -> bool:
    """Whether a disk is full or failing, whichever line happened to find that out."""
    return isinstance(error, OSError) and error.errno in _STORAGE_FAULTS


def user_line() -> SourceLine | None:
    """The line of the user's own code that is running."""
    return _first_of_users(traceback.walk_stack(sys._getframe()))


def blame(error: Exception, origin: SourceLine | None) -> None:
    """Trace an error to the line that asked for the work, when the work was done later."""
    vars(error).setdefault("_user_line", _raised_at(error) or origin)


@contextmanager
def lesson_mistakes() -> Iterator[None]:
    """Turn an error that the user's own lesson caused into a UserError that shows its line."""
    caller = user_line()
    try:
        yield
    except Exception as error:
        blamed = vars(error).get("_user_line")
        line = next((one for one in (blamed, _raised_at(error)) if one not in (None, caller)), None)
        if line is None or is_storage_fault(error):
            raise
        raise UserError(f"{_describe(error)}\n{line}") from error


def _describe(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def _raised_at(error: Exception) -> SourceLine | None:
    if isinstance(error, SyntaxError) and error.filename and error.lineno and Path(error.filename).is_file():
        return SourceLine(error.filename, error.lineno)
    return _first_of_users(reversed(list(traceback.walk_tb(error.__traceback__))))


def _first_of_users(frames: Iterable[tuple[FrameType, int]]) -> SourceLine | None:
    for frame, number in frames:
        file = frame.f_code.co_filename
        if _is_users(frame.f_globals.get("__name__", ""), frame.f_globals.get("__file__", file)):
            return SourceLine(file, number)
    return None


@cache
def _is_users(module: str, file: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return not is_installed and module.partition(".")[0] not in _LIBRARIES
