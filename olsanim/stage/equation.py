"""A fitted model, written out in the user's own names."""

from functools import partial

from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.markup import math, plain, short_name
from olsanim.stage.numerals import number, signed
from olsanim.stage.script import Script

LEAST_SLOPES = 2
MOST_CHARACTERS = 80  # of the right-hand side, beyond which further slopes give way to an ellipsis


def equation(data: Dataset, coefficients: Floats, digits: int = 4, script: Script | None = None) -> str:
    """The model as a textbook writes it: predicted log(brain) = 2.55 + 0.496 log(body)."""
    name = partial(short_name, limit=48 if len(data.x_names) == 1 else 24)
    predicted = math("hat(y)")
    if data.y_name != "y":
        response = data.term(data.y_name).printed(name, is_factor=True)
        predicted = (script or Script()).text("labels.predicted", name=response)

    model = number(coefficients[0], digits)
    for count, (slope, x_name) in enumerate(zip(coefficients[1:], data.x_names, strict=False)):
        term = data.term(x_name)
        times = " × " if term.needs_times_sign else " "
        longer = f"{model} {signed(slope, digits)}{times}{term.printed(name, is_factor=True)}"
        if count >= LEAST_SLOPES and len(plain(longer)) > MOST_CHARACTERS:
            return f"{predicted} = {model} + …"
        model = longer
    return f"{predicted} = {model}"
