"""A fitted model, written out in the user's own names."""

from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.markup import math, plain, short_name
from olsanim.stage.numerals import number, signed
from olsanim.stage.script import Script

LEAST_SLOPES = 2
MOST_CHARACTERS = 80  # of the right-hand side, beyond which further slopes give way to an ellipsis


def equation(data: Dataset, coefficients: Floats, digits: int = 4, script: Script | None = None) -> str:
    """The model as a textbook writes it: predicted log(brain) = 2.55 + 0.496 log(body)."""

    def name(column: str) -> str:
        # A line can break only at a space, so a name that has none must be shorter.
        can_be_long = len(data.x_names) == 1 and " " in column
        return short_name(column, 48 if can_be_long else 24)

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
