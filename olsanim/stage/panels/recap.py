"""The closing summary of a lesson: its formula, and the terms that were learnt."""

from collections.abc import Mapping

from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, show
from olsanim.stage.markup import plain
from olsanim.stage.signals import Tween, in_turn
from olsanim.stage.text import Text
from olsanim.stage.theme import Gap, TextSize

_LEFT_ALIGNED = (0.0, 0.5)


class Recap(Group):
    """`formula` heads a list of `definitions`, which appear as the captions reach them."""

    def __init__(self, parent: Group, box: Box, formula: str, definitions: Mapping[str, str]) -> None:
        super().__init__(parent)
        top, *rows = box.trim(bottom=Gap.WIDER).rows(1.2, *(len(definitions) * [1.0]), gap=4)
        self.formula = Text(self, formula, top, anchor=_LEFT_ALIGNED, size=TextSize.LARGE)
        size = TextSize.BODY if box.width >= 21 * self.theme.scaled(TextSize.BODY) else TextSize.LABEL
        self._definitions = {
            term: Text(self, definition, row, anchor=_LEFT_ALIGNED, size=size)
            for (term, definition), row in zip(definitions.items(), rows, strict=True)
        }

    def answer(self, equation: str, box: Box) -> tuple[Text, Box]:
        """The fitted equation at the top of a box, and the rest of that box."""
        lines = 2.3 if len(plain(equation)) < 70 else 1 + len(plain(equation)) / 30
        heading = box.top_strip(lines * self.theme.scaled(TextSize.BODY))
        return Text(self, equation, heading, colour="optimum"), box._replace(top=heading.bottom)

    def define(self, *terms: str) -> Tween:
        return in_turn(*(show(self._definitions[term]).during(0, 0.5) for term in terms))
