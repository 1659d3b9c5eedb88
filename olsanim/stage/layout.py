"""Where the title, the live numbers, the panels and the caption go, in a frame of any shape."""

from dataclasses import dataclass

from olsanim.stage.geometry import Box

SHORT_SIDE = 1080


@dataclass(frozen=True)
class Layout:
    frame: Box
    title: Box
    formula: Box
    readouts: Box
    body: Box
    caption: Box
    note: Box

    @classmethod
    def of(cls, pixel_width: int, pixel_height: int) -> "Layout":
        scale = SHORT_SIDE / min(pixel_width, pixel_height)
        frame = Box(0, 0, pixel_width * scale, pixel_height * scale)
        wide, tall = frame.width >= 1700, frame.height >= 1400
        left, right = (72, frame.right - 72) if wide else (48, frame.right - 48)
        if wide:
            middle = left + 0.5 * (right - left)
            title, formula = Box(left, 40, middle, 100), Box(left, 104, middle, 166)
            readouts = Box(middle + 24, 46, right, 132)
        elif tall:
            title, formula = Box(left, 84, right, 146), Box(left, 150, right, 216)
            readouts = Box(left, 228, right, 314)
        else:
            title, formula = Box(left, 28, right, 78), Box(left, 80, right, 132)
            readouts = Box(left, 136, right, 214)
        foot = frame.bottom - (56 if tall else 20 if wide else 14)
        note = Box(left, foot - (30 if wide else 64), right, foot)
        caption = Box(left, note.top - (190 if tall else 88 if wide else 96), right, note.top - 4)
        body = Box(
            left,
            max(formula.bottom, readouts.bottom) + (28 if tall else 12),
            right,
            caption.top - (8 if wide else 16),
        )
        return cls(frame, title, formula, readouts, body, caption, note)

    @property
    def is_tall(self) -> bool:
        """Whether `body.split` stacks its boxes."""
        return self.body.width <= 1.2 * self.body.height

    @property
    def is_wide(self) -> bool:
        """Whether there is room for three panels side by side."""
        return self.body.width >= 2 * self.body.height
