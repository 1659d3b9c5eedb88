"""The negative log-likelihood in the middle of the frame, with the numbers of the least-squares line."""

from functools import partial

from ols_core.lessons.likelihood import SlopeProfile, negative_log_likelihood
from olsanim.stage.kit import Box, Group, number
from olsanim.stage.panels.key_formula import Example, KeyFormula, Term
from olsanim.stage.worked import operands

_written = partial(number, digits=4)


def log_likelihood_formula(parent: Group, box: Box, profile: SlopeProfile) -> KeyFormula:
    text = parent.script.text
    terms = [
        Term(text("sum.total"), text("sum.total_name")),
        Term("="),
        Term(text("sum.constant"), text("sum.constant_name"), "muted"),
        Term("+"),
        Term(text("sum.rss"), text("sum.rss_name"), "residual"),
        Term("/"),
        Term(text("sum.divisor"), text("sum.divisor_name"), "muted"),
    ]
    total = _written(negative_log_likelihood(*profile.terms))
    constant, rss, divisor = operands(negative_log_likelihood, profile.terms, _written)
    heading = text("sum.example", rows=profile.rows, estimate=number(profile.sigma, 5))
    return KeyFormula(parent, box, terms, [Example(heading, [total, "=", constant, "+", rss, "/", divisor])])
