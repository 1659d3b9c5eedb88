"""The theorem's assumptions, as a numbered list."""

from typing import NamedTuple

from olsanim.stage.kit import Box, Gap, Group, Text, math, tint


class Assumptions(NamedTuple):
    """A line of text for each of the five assumptions."""

    linear: Text
    fixed_x: Text
    zero_mean: Text
    equal_variance: Text
    uncorrelated: Text

    @classmethod
    def listed(cls, parent: Group, box: Box, *, size: float) -> "Assumptions":
        sentences = [
            f"1.  The {tint('optimum', 'truth')} is linear in {math('β')}",
            f"2.  The {math('data(x)')} values are fixed, not all equal",
            f"3.  The noise {math('residual(ε)')} averages 0 at every {math('x')}",
            f"4.  Its size {math('σ')} is equal for all rows",
            "5.  It is uncorrelated between rows",
        ]
        lines = box.trim(top=Gap.WIDER, bottom=Gap.WIDER).grid(1, len(sentences), gap=0)
        texts = [
            Text(parent, sentence, line, anchor=(0, 0.5), size=size)
            for sentence, line in zip(sentences, lines, strict=True)
        ]
        return cls(*texts)
