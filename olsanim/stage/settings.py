"""A lesson's settings: annotated class attributes, set alike by a subclass, `--set` and course files.

steps: Annotated[Count | None, "how many steps to take"] = None
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from olsanim.errors import UserError
from olsanim.wording import suggestion

Positive = Annotated[float, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=1, le=100_000)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


@dataclass(frozen=True)
class Setting:
    name: str
    type: Any
    default: Any
    help: str

    @property
    def kind(self) -> str:
        """The type, in words."""
        return _describe(self.type)

    def parse(self, value: object) -> Any:
        """Check a Python value, or read one from text: 0.1, yes, 2,3 or auto."""
        given = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        if isinstance(given, str):
            given = given.strip()
            if given.lower() in ("auto", "none") and NoneType in get_args(self.type):
                given = None
            elif any(get_origin(option) is tuple for option in (self.type, *get_args(self.type))):
                given = [part.strip() for part in given.strip("()[]").split(",")]
            elif self.type is bool:
                given = {"yes": True, "no": False}.get(given.lower(), given)
        try:
            parsed = msgspec.convert(
                _as_numbers(given) if "number" in self.kind else given, self.type, strict=False
            )
        except msgspec.ValidationError as error:
            raise UserError(f"The setting {self.name} must be {self.kind}, not {value!r}.") from error
        parts = parsed if isinstance(parsed, tuple) else (parsed,)
        if any(isinstance(part, float) and not math.isfinite(part) for part in parts):
            raise UserError(f"The setting {self.name} must be finite, not {value!r}.")
        return parsed


def _as_numbers(given: object) -> object:
    """Text as Python reads numbers, which allows .5 and +2 where msgspec's JSON rules do not."""
    if isinstance(given, list | tuple):
        return [_as_numbers(part) for part in given]
    try:
        return float(given) if isinstance(given, str) else given
    except ValueError:
        return given


def _describe(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_describe(option) for option in arguments if option is not NoneType)
    if origin is Literal:
        return " or ".join(map(str, arguments))
    if origin is tuple:
        amount = "" if arguments[-1] is Ellipsis else f"{len(arguments)} "
        return f"{amount}{'names' if arguments[0] is str else 'numbers'} separated by commas"
    if origin is Annotated:
        phrases = {"gt": "above", "ge": "from", "le": "up to", "lt": "below"}
        limits = [(phrase, getattr(arguments[1], key, None)) for key, phrase in phrases.items()]
        return " ".join(
            [_describe(arguments[0]), *(f"{p} {limit:,}" for p, limit in limits if limit is not None)]
        )
    return {float: "a number", int: "a whole number", bool: "yes or no"}.get(kind, "text")


def declared(owner: type) -> dict[str, Setting]:
    """The settings of a class and its bases: attributes annotated with a line of help."""
    found = {}
    for base in reversed(owner.__mro__):
        if base.__module__.partition(".")[0] in ("manim", "builtins"):
            continue
        # A bare stand-in keeps Manim's own annotations, which do not resolve, out of the look-up.
        own = type("Own", (), {"__annotations__": base.__annotations__, "__module__": base.__module__})
        for name, hint in get_type_hints(own, include_extras=True).items():
            if get_origin(hint) is Annotated and isinstance(hint.__metadata__[-1], str):
                *limits, help_text = hint.__metadata__
                kind = Annotated[(hint.__origin__, *limits)] if limits else hint.__origin__
                found[name] = Setting(name, kind, getattr(owner, name), help_text)
    return found


def resolve(settings: Mapping[str, Setting], given: Mapping[str, object]) -> dict[str, Any]:
    """Every setting's checked value."""
    given = {key.replace("-", "_"): value for key, value in given.items()}
    for key in given.keys() - settings.keys():
        remedy = suggestion(key, settings) or f" It has: {', '.join(settings) or 'none'}."
        raise UserError(f"This lesson has no setting {key!r}.{remedy}")
    return {name: setting.parse(given.get(name, setting.default)) for name, setting in settings.items()}
