"""A lesson's words: whole sentences under stable keys, filled in with live values."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from numbers import Integral, Real
from typing import Any

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal

from olsanim.errors import UserError
from olsanim.stage.numerals import number
from olsanim.stage.template import parse
from olsanim.wording import suggestion

COMMON = "common"
NOTATION = "notation"
_LANGUAGE = "en"

# A sentence, or its plural forms by Unicode's names for them, such as "one" and "other".
Entry = str | Mapping[str, str]


@cache
def built_in(name: str) -> Mapping[str, Entry]:
    """A script that comes with olsanim, under keys such as "descent.steps_taken"."""
    path = files("olsanim.scenes").joinpath("scripts", _LANGUAGE, f"{name}.toml")
    return dict(entries_of(tomllib.loads(path.read_text(encoding="utf-8"))))


def entries_of(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for section, table in document.items():
        if isinstance(table, dict):
            for key, entry in table.items():
                yield f"{section}.{key}", entry


class Script:
    """The words that all lessons share, and those of the lesson `name`, if it has a script.

    Any sentence can use the symbols of the section [notation], and the values in `shared`. For each
    of the `variants` that describe the table, such as "several", the key KEY_several takes the place of KEY.
    """

    def __init__(self, name: str = "") -> None:
        self.entries: dict[str, Entry] = dict(built_in(COMMON))
        if name:
            self.entries.update(built_in(name))
        self.shared: dict[str, object] = {}
        self.variants: Sequence[str] = ()

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def text(self, key: str, /, **values: object) -> str:
        """A sentence as markup. Where it has plural forms, the first whole number given picks one."""
        key = next((varied for variant in self.variants if (varied := f"{key}_{variant}") in self), key)
        if key not in self.entries:
            raise UserError(f"The script has no key {key!r}.{suggestion(key, self.entries)}")
        entry = self.entries[key]
        if not isinstance(entry, str):
            amount = next(int(value) for value in values.values() if isinstance(value, Integral))
            entry = entry.get(_locale().plural_form(amount), entry["other"])
        return parse(entry).fill(lambda name: self._value(name, values, key))

    def _value(self, name: str, values: Mapping[str, object], key: str) -> str:
        for known in (values, self.shared):
            if name in known:
                return _as_markup(known[name])
        if f"{NOTATION}.{name}" in self.entries:
            return self.text(f"{NOTATION}.{name}")
        raise UserError(f"The script's {key} asks for {{{name}}}, and the lesson gives no such value.")


@cache
def _locale() -> Locale:
    return Locale.parse(_LANGUAGE)


def _as_markup(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Integral):
        return format_decimal(int(value), locale=_locale())
    if isinstance(value, Real):
        return number(float(value))
    if isinstance(value, Sequence):
        return format_list([_as_markup(item) for item in value], locale=_locale())
    raise TypeError(f"A script takes text, numbers and lists of them, not {type(value).__name__}.")
