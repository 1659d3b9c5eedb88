"""Sentences that have been spoken, kept so that an edit speaks only what changed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from olsanim.errors import UserError
from olsanim.output.files import atomic
from olsanim.stage.narration.voice import Utterance

FOLDER_VARIABLE = "OLSANIM_CACHE"
MOST_BYTES = 500_000_000

_ENDING = ".speech"


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("olsanim")).expanduser()


class SpeechCache:
    """It only saves time, so a damaged entry is spoken again, and a failure to write is ignored."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "speech"

    def get(self, key: str) -> Utterance | None:
        path = self._path(key)
        try:
            checksum, utterance = msgspec.msgpack.decode(path.read_bytes(), type=tuple[bytes, Utterance])
        except (OSError, msgspec.DecodeError):
            return None
        with suppress(OSError):
            os.utime(path)
        return utterance if checksum == _checksum(utterance) else None

    def put(self, key: str, utterance: Utterance) -> None:
        with suppress(OSError, UserError):
            # The sentences hold the names and numbers of the user's tables.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic(self._path(key)) as draft:
                draft.write_bytes(msgspec.msgpack.encode((_checksum(utterance), utterance)))

    def trim(self) -> None:
        """Forget whatever has gone unused for longest, until the rest fits."""
        with suppress(OSError):
            entries = {path: path.stat() for path in self.folder.glob(f"*{_ENDING}")}
            kept = 0
            for path in sorted(entries, key=lambda path: entries[path].st_mtime, reverse=True):
                kept += entries[path].st_size
                if kept > MOST_BYTES:
                    path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / (hashlib.sha256(key.encode()).hexdigest() + _ENDING)


def _checksum(utterance: Utterance) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(utterance)).digest()
