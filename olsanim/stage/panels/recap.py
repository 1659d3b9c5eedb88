"""The closing summary of a lesson: its formula, and the terms that were learnt."""

from collections.abc import Sequence

from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, show
from olsanim.stage.markup import plain
from olsanim.stage.signals import Tween, in_turn
from olsanim.stage.text import Text
from olsanim.stage.theme import Gap, TextSize

_LEFT_ALIGNED = (0.0, 0.5)


class Recap(Group):
    """`formula` heads the script's definitions of `terms`, which appear as the captions reach them."""

    def __init__(self, parent: Group, box: Box, formula: str, terms: Sequence[str], *, is_bare: bool) -> None:
        super().__init__(parent)
        self.opacity.set(float(not is_bare))
        top, *rows = box.trim(bottom=Gap.WIDER).rows(1.2, *(len(terms) * [1.0]), gap=4)
        self.formula = Text(self, formula, top, anchor=_LEFT_ALIGNED, size=TextSize.LARGE)
        size = TextSize.BODY if box.width >= 21 * self.theme.scaled(TextSize.BODY) else TextSize.LABEL
        self._definitions = {
            term: Text(self, self.script.text(f"definitions.{term}"), row, anchor=_LEFT_ALIGNED, size=size)
            for term, row in zip(terms, rows, strict=True)
        }

    def answer(self, equation: str, box: Box) -> tuple[Text, Box]:
        """The fitted equation at the top of a box, and the rest of that box."""
        lines = 2.3 if len(plain(equation)) < 70 else 1 + len(plain(equation)) / 30
        heading = box.top_strip(lines * self.theme.scaled(TextSize.BODY))
        return Text(self, equation, heading, colour="optimum"), box._replace(top=heading.bottom)

    def define(self, *terms: str) -> Tween:
        return in_turn(*(show(self._definitions[term]).during(0, 0.5) for term in terms))
