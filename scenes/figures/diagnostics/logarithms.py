"""A table with the logarithm of every column in its place."""

import numpy as np

from olsanim.data import Dataset
from olsanim.data.expressions import Call, Name
from olsanim.data.terms import Term
from olsanim.stage.kit import short_name

_LONGEST_TITLE = 44  # the axis adds that its scale is logarithmic


def in_logarithms(table: Dataset) -> Dataset | None:
    """None unless every column is positive, and is neither a date nor made from others."""
    terms = []
    for name in (*table.x_names, table.y_name):
        term = table.term(name)
        match term.parts:
            case (Name() as column,):
                title = term.titled().name
                if len(title) > _LONGEST_TITLE:
                    title = short_name(title, _LONGEST_TITLE)
                terms.append(Term((Call("log", column),), ((column.name, title),)))
            case _:
                return None
    if any(table.x_is_date) or min(table.x.min(), table.y.min()) <= 0:
        return None
    x = np.log(table.x)
    y = np.log(table.y)
    # Far from zero, logarithms change nothing that could be seen, and lose the figures that differ.
    if min(np.ptp(x, axis=0).min(), np.ptp(y)) < 0.01:
        return None
    *predictors, response = terms
    names = [term.name for term in predictors]
    return Dataset(x, y, x_names=names, y_name=response.name, terms={term.name: term for term in terms})
