"""A lesson's words: whole sentences under stable keys, filled in with live values."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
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
AXES = "axes"  # its keys are the names of columns
# Any key may be given again with one of these endings: for a kind of table, or as it is to be spoken.
SUFFIXES = ("several", "date", "spoken")
_COLUMN_NAMES = ("x", "y")
_LANGUAGE = "en"
_LONGEST = 4000  # characters of markup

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


def forms_of(entry: Entry) -> Mapping[str, str]:
    return {"other": entry} if isinstance(entry, str) else entry


class Script:
    """The words that all lessons share, and those of the lesson `name`, if it has a script.

    Any sentence can use the symbols of the section [notation], and the columns' names in `shared`. For each
    of the `variants` that describe the table, such as "several", the key KEY_several takes the place of KEY.
    `used` has the keys that have been asked for, in order, each with its first result.
    """

    def __init__(self, name: str = "", notation: str | None = None) -> None:
        self.name = name
        self.language = _LANGUAGE
        self.entries: dict[str, Entry] = dict(built_in(COMMON))
        if name:
            self.entries.update(built_in(name))
        for key, symbol in built_in("notations").items():
            section, _, symbol_name = key.partition(".")
            if section == notation:
                self.entries[f"{NOTATION}.{symbol_name}"] = symbol
        self._original = dict(self.entries)
        self.reworded: list[str] = []
        self.shared: dict[str, object] = {name: name for name in _COLUMN_NAMES}
        self.variants: Sequence[str] = ()
        self.used: dict[str, str] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def reword(self, key: str, entry: Entry) -> None:
        if entry != self.entries.get(key):
            self.entries[key] = entry
            self.reworded.append(key)

    def offers(self, key: str) -> bool:
        """Whether it has this key, or a variant of it that suits the table."""
        return bool(self._candidates(key))

    def _candidates(self, key: str) -> list[str]:
        return [one for one in (*(f"{key}_{variant}" for variant in self.variants), key) if one in self]

    def resolve(self, key: str) -> str:
        """The variant of a key that suits the table. The teacher's own words come before any of ours."""
        candidates = self._candidates(key)
        if not candidates:
            raise UserError(f"The script has no key {key!r}.{suggestion(key, self.entries)}")
        return next((candidate for candidate in candidates if candidate in self.reworded), candidates[0])

    def text(self, key: str, /, **values: object) -> str:
        """A sentence as markup. Where it has plural forms, the first whole number given picks one."""
        key = self.resolve(key)
        forms = forms_of(self.entries[key])
        amount = next((int(value) for value in values.values() if isinstance(value, Integral)), None)
        form = "other" if amount is None or len(forms) == 1 else _locale().plural_form(amount)

        def value_of(name: str) -> str:
            raise UserError(f"The script's {key} asks for {{{name}}}, and the lesson gives no such value.")

        markup = self._filled(forms.get(form, forms["other"]), values, value_of)
        self.used.setdefault(key, markup)
        return markup

    def spoken(self, key: str, /, **values: object) -> str | None:
        """A sentence as it is to be said, if the script has that. Rewording it makes ours stale."""
        shown = self.resolve(key)
        spoken = f"{shown}_spoken"
        if spoken in self.reworded:
            return self.text(spoken, **values)
        if shown in self.reworded:
            return None
        if f"{key}_spoken" in self.reworded:
            return self.text(f"{key}_spoken", **values)
        return self.text(spoken, **values) if spoken in self else None

    def samples(self, key: str) -> list[str]:
        """Each form of a sentence, with a stand-in for the values that only the lesson knows."""
        return [self._filled(form, {}, lambda _: "1") for form in forms_of(self.entries[key]).values()]

    def values_of(self, key: str) -> list[str]:
        """The names that a rewording of this key may use: its own values, the columns and the symbols."""
        stem = next((key.removesuffix(f"_{one}") for one in SUFFIXES if key.endswith(f"_{one}")), key)
        kin = [key, stem, *(f"{stem}_{suffix}" for suffix in SUFFIXES if suffix != "spoken")]
        sentences = [form for one in kin for form in forms_of(self._original.get(one, "")).values()]
        own = [name for sentence in sentences for name in parse(sentence).names()]
        return list(dict.fromkeys([*own, *_COLUMN_NAMES, *self.symbols()]))

    def symbols(self) -> list[str]:
        return [key.partition(".")[2] for key in self.entries if key.startswith(f"{NOTATION}.")]

    def _filled(
        self,
        sentence: str,
        values: Mapping[str, object],
        unknown: Callable[[str], str],
        inside: Sequence[str] = (),
    ) -> str:
        """`inside` names the symbols whose definitions this sentence is part of."""

        def value_of(name: str) -> str:
            for known in (values, self.shared):
                if name in known:
                    return _as_markup(known[name])
            if f"{NOTATION}.{name}" not in self:
                return unknown(name)
            if name in inside:
                raise UserError(f"The symbol {name} is defined in terms of itself.")
            definition = forms_of(self.entries[f"{NOTATION}.{name}"])["other"]
            return self._filled(definition, {}, unknown, (*inside, name))

        markup = parse(sentence).fill(value_of)
        if len(markup) > _LONGEST:
            raise UserError(f"It is over {_LONGEST:,} characters long. Shorten it.")
        return markup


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
