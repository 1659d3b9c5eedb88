"""The bytes of a file or of standard input, and the text that they spell."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from olsanim.data.limits import MAX_BYTES, check_bytes
from olsanim.data.wording import fold, quote
from olsanim.errors import UserError

STANDARD_INPUT = "-"
NOT_A_TABLE = "Save the table as CSV, TSV, xlsx, xls or ods."

# What spreadsheets and editors save, so that a few accents are not taken for some rare code page.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp850", "mac-roman", "iso8859-2", "koi8-r", "gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_HEAD_BYTES = 200_000


def read_bytes(source: str) -> bytes:
    if source == STANDARD_INPUT:
        if sys.stdin.isatty():
            raise UserError("DATA is -, but nothing is piped in. Pipe a table in, or name a file.")
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        path = Path(source).expanduser()
        try:
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise UserError(f"Cannot read {source!r}: {error.strerror}. Name a table file.") from None
    check_bytes(len(data))
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS
    if not data or data.isspace():
        raise UserError("The input is empty. Export the table again.")
    return data


def as_utf8(data: bytes, encoding: str | None, names: Sequence[str]) -> tuple[bytes, str]:
    """The text in UTF-8, which Arrow reads, and the encoding that it was in."""
    encoding = encoding or _likeliest_encoding(data, names)
    if encoding == "ascii" and data.isascii():
        return data, encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except LookupError:
        raise UserError(f"{quote(encoding)} is no text encoding. Try --encoding utf-8 or cp1252.") from None
    except UnicodeError:
        raise UserError(
            f"The file is not valid {encoding} text. Name its encoding with --encoding."
        ) from None


def _likeliest_encoding(data: bytes, names: Sequence[str]) -> str:
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        max_bytes=_HEAD_BYTES if data.isascii() else len(data),
    )
    encodings = [guess["encoding"] for guess in guesses if guess["encoding"]]
    if not encodings:
        raise UserError(f"This is not a table: it is neither text nor a workbook. {NOT_A_TABLE}")
    head = data[:_HEAD_BYTES]
    # A table of numbers has too few letters to show its language. So the reading that spells the user's
    # column names wins, and after that, lone accents are taken for Western ones.
    is_western = guesses[0]["confidence"] < 0.2 and not re.search(rb"[\x80-\xff]{3}", head)
    foreign = [fold(name) for name in names if not name.isascii()]

    def doubt(encoding: str) -> tuple[int, bool]:
        text = fold(head.decode(encoding, "replace")) if foreign else ""
        return sum(name not in text for name in foreign), is_western and encoding not in (
            "utf-8",
            "Windows-1252",
        )

    return min(encodings, key=doubt)
