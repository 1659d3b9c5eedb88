"""Finding a Piper voice's two files, and downloading them on first use."""

import hashlib
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from olsanim.errors import UserError
from olsanim.output.files import whole_or_nothing
from olsanim.stage.narration.cache import cache_folder
from olsanim.stage.narration.voice import MODEL_ENDING, files_of

REPOSITORY = "rhasspy/piper-voices"

_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")
_SHA256 = re.compile("[0-9a-f]{64}")


def find_model(voice: str, example: str) -> Path:
    """The model of a voice that is given by its file or by its name."""
    path = Path(voice).expanduser()
    if path.suffix.lower() == MODEL_ENDING:
        for file in files_of(path):
            if not file.is_file():
                raise UserError(
                    f"There is no file {file}. A Piper voice is a model with its settings beside it."
                )
        return path
    name = _NAME.fullmatch(voice)
    if not name:
        raise UserError(
            f"There is no voice or folder {voice!r}. Give a Piper voice's name, such as {example}, "
            f"its {MODEL_ENDING} file, or a folder of recordings."
        )
    model = cache_folder() / "voices" / (voice + MODEL_ENDING)
    if not all(file.is_file() for file in files_of(model)):
        _download(voice, "/".join(name.group("language", "locale", "speaker", "quality")), model)
    return model


def _download(voice: str, remote_folder: str, model: Path) -> None:
    """Both files appear, complete and checked, or neither does."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError

    with _without_request_logs(), whole_or_nothing() as drafts:
        wanted = {f"{remote_folder}/{file.name}": drafts.of(file) for file in files_of(model)}
        try:
            listed = {
                name: get_hf_file_metadata(hf_hub_url(REPOSITORY, name), token=False) for name in wanted
            }
            megabytes = sum(one.size or 0 for one in listed.values()) / 1e6
            tqdm.write(f"Downloading the voice {voice} ({megabytes:.0f} MB) to {model.parent}.", sys.stderr)
            for name, draft in wanted.items():
                # Forced, so that a damaged copy in the hub's own cache cannot fail every attempt.
                fetched = hf_hub_download(
                    REPOSITORY, name, local_dir=draft.parent, token=False, force_download=True
                )
                Path(fetched).replace(draft)
                _require_intact(draft, listed[name].etag or "")
        except RemoteEntryNotFoundError as error:
            raise UserError(
                f"There is no Piper voice {voice}. They are listed at https://huggingface.co/{REPOSITORY}."
            ) from error
        # The hub lets through the errors of whichever HTTP library it uses, and they share no other base.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise UserError(
                f"Cannot download the voice {voice} from Hugging Face: {cause}. "
                f"Check the network and try again, or give --voice a Piper voice's {MODEL_ENDING} file."
            ) from error


@contextmanager
def _without_request_logs() -> Iterator[None]:
    """Manim makes the root logger print, which would put each HTTP request on standard output."""
    root = logging.getLogger()
    level = root.level
    root.setLevel(max(level, logging.WARNING))
    try:
        yield
    finally:
        root.setLevel(level)


def _require_intact(file: Path, etag: str) -> None:
    """The hub tags a large file with its SHA-256."""
    if _SHA256.fullmatch(etag) and digest_of(file) != etag:
        raise OSError(f"{file.name} arrived damaged")


def digest_of(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
