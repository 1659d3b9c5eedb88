"""The theorem's key formula: a rival's variance is that of least squares, and some more."""

from olsanim.stage.kit import Box, Group, math, number
from olsanim.stage.panels.key_formula import Example, KeyFormula, Term


def variance_rule(parent: Group, box: Box, *, ours: float, theirs: float) -> KeyFormula:
    text = parent.script.text
    terms = [
        Term(text("rule.theirs"), text("rule.theirs_name"), "rival"),
        Term(math("=")),
        Term(text("rule.ours"), text("rule.ours_name"), "optimum"),
        Term(math("+")),
        Term(text("rule.extra"), text("rule.extra_name"), "residual"),
    ]
    cells = [number(theirs), math("≈"), number(ours), math("+"), number(theirs - ours)]
    return KeyFormula(parent, box, terms, [Example(text("rule.example"), cells)])
