"""The bytes of a file or of standard input, their format, and the text that they spell."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

from olsanim.data.limits import MAX_BYTES, check_bytes
from olsanim.data.messages import quoted
from olsanim.errors import UserError

STANDARD_INPUT = "-"
NOT_A_TABLE = "Save the table as CSV or xlsx."

# A file's first bytes are a better guide to its format than its suffix is.
_PACKED: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_READ = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SPSS": rb"\$FL[23]",
    "R": rb"RD[ABX][23]\r?\n|X\n\0\0\0[\x02\x03]|B\n[\x02\x03]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n",
    "Parquet": rb"PAR1[\x15-\x19]",
}
_NOT_READ = {
    "a SAS data set": rb"\0{12}\xc2\xea\x81\x60",
    "a SAS transport file": rb"HEADER RECORD\*{7}LIB",
    "an SPSS portable file": rb"(?s).{0,60}SPSS PORT FILE",
    "a Feather or Arrow file": rb"ARROW1\0|FEA1\0",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an HDF5 file": rb"\x89HDF",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "an IDL save file": rb"SR\0[\x04\x06]",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05][\x95c\]}(]",
    "an SQLite database": rb"SQLite format 3\0",
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "a tar archive": rb"(?s).{257}ustar[ \0]",
    "a 7z or RAR archive": rb"7z\xbc\xaf|Rar!\x1a",
    "packed with Zstandard": rb"\x28\xb5\x2f\xfd",
    "a PDF document": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "HTML or XML": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)",
    "JSON": rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*[\[{])',
}
# A table has too few letters to tell the one-byte code pages apart, so only the Western one is sought.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp932", "cp949"),
)
_HEAD_BYTES = 200_000


def read_bytes(source: str) -> bytes:
    """The contents of a file, unpacked if they are compressed."""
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
    data = _unpacked(data)
    if not data or data.isspace():
        raise UserError("The input is empty. Export the table again.")
    return data


def _unpacked(data: bytes) -> bytes:
    unpack = next((unpack for start, unpack in _PACKED.items() if re.match(start, data)), None)
    if unpack is None:
        return data
    try:
        with unpack(io.BytesIO(data)) as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise UserError("The file is compressed, but damaged or cut short. Fetch it again.") from None
    check_bytes(len(data))
    if any(re.match(start, data) for start in _PACKED):
        raise UserError("The file is compressed twice. Unpack it once.")
    return data


def format_of(data: bytes) -> str:
    """A key of `_READ`, or else "text". A format that is known and not read is refused by name."""
    for name, start in _NOT_READ.items():
        if re.match(start, data):
            raise UserError(f"The file is {name}, not a table that olsanim reads. {NOT_A_TABLE}")
    return next((name for name, start in _READ.items() if re.match(start, data)), "text")


def as_utf8(data: bytes, stated: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, which Arrow reads, and the encoding that it was in."""
    import chardet

    examined = _HEAD_BYTES if data.isascii() else len(data)
    encoding = stated or chardet.detect(data, max_bytes=examined, include_encodings=_ENCODINGS)["encoding"]
    encoding = encoding or "utf-8"  # chardet names none for text with many control characters
    if encoding == "ascii" and not stated:
        return data, encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except LookupError:
        raise UserError(f"{quoted(encoding)} is no text encoding. Try --encoding utf-8 or cp1252.") from None
    except UnicodeError:
        raise UserError(
            f"The file is not a table, or is not valid {encoding} text. Name its encoding with --encoding."
        ) from None
