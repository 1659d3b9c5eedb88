"""Writing a file so that it appears whole or not at all."""

import base64
import os
import secrets
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from olsanim.errors import UserError


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Let a request to terminate leave by an exception, as Ctrl-C does, so that drafts are removed."""
    asked = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    on_main_thread = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in asked if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` if the block ends well."""
    target = Path(path).resolve()
    draft = target.with_name(f".olsanim-{secrets.token_hex(6)}{Path(path).suffix}")
    new_folders = [folder for folder in target.parents if not os.path.lexists(folder)]
    try:
        if target.is_dir():
            raise UserError(f"{path} is a folder. Give the name of a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
    except OSError as error:
        raise _unwritable(path, error) from error
    try:
        with unwinding_on_termination():
            yield draft
        try:
            draft.replace(target)
        except OSError as error:
            raise _unwritable(path, error) from error
    finally:
        draft.unlink(missing_ok=True)
        # Folders made for a file that never came. One with anything in it stays.
        with suppress(OSError):
            for folder in new_folders:
                folder.rmdir()


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def data_address(media_type: str, content: bytes) -> str:
    """A file's content as a URL, for a page that must stand alone."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror}. Choose another name or folder.")
