"""What stands round the figure: the title, the formula, the readouts, the caption and the footnote."""

from collections.abc import Sequence

from olsanim.stage.layout import Layout
from olsanim.stage.marks import Group
from olsanim.stage.readouts import ReadoutRow
from olsanim.stage.signals import Live, Signal, Tween, read
from olsanim.stage.text import Text, pages
from olsanim.stage.theme import TextSize

LEFT_ALIGNED = (0.0, 0.5)
CENTRED = (0.5, 0.5)


class Margins(Group):
    def __init__(self, parent: Group, layout: Layout, *, captions: bool) -> None:
        super().__init__(parent)
        self.layout = layout
        self.title = Text(self, "", layout.title, anchor=LEFT_ALIGNED, size=TextSize.LABEL).shown()
        self.formula = Text(self, "", layout.formula, anchor=LEFT_ALIGNED, size=TextSize.BODY).shown()
        self.readouts = ReadoutRow(self, layout.readouts).shown()
        self.caption = Text(self, "", layout.caption, size=TextSize.BODY)
        self.caption.opacity.set(float(captions))
        self.footnote = Text(self, "", layout.note, size=TextSize.SMALL, colour="muted").shown()
        self.footnote_text = Signal[Live[str]]("")
        self.standing_note = Signal[Sequence[Live[str]]](())
        self.passing_note = Signal[Sequence[Live[str]]](())

    def caption_pages(self, caption: str) -> list[str]:
        """A caption, in as many parts as it takes for each to fit its box at full size."""
        return pages(caption, self.theme, self.layout.caption, TextSize.BODY)

    def refresh_footnote(self, *last: str) -> Tween:
        """Change to the standing note, then the passing one, then `last`."""
        sentences = [*self.standing_note(), *self.passing_note(), *last]

        def joined() -> str:
            said = (read(sentence).strip() for sentence in sentences)
            return " ".join(dict.fromkeys(filter(None, said)))

        self.footnote_text.set(joined)
        return self.footnote.become(joined)

    def title_to_centre(self) -> Tween:
        return self.title.move_to(self.layout.body, anchor=CENTRED, size=TextSize.TITLE)

    def title_to_corner(self) -> Tween:
        return self.title.move_to(self.layout.title, anchor=LEFT_ALIGNED, size=TextSize.LABEL)
