"""The theorem's assumptions, as a numbered list."""

from olsanim.stage.kit import Box, Gap, Group, Text, TextSize

ASSUMPTIONS = ("linear", "fixed_x", "zero_mean", "equal_variance", "uncorrelated")


def assumption_list(parent: Group, box: Box) -> list[Text]:
    lines = box.trim(top=Gap.WIDE, bottom=Gap.WIDE).grid(1, len(ASSUMPTIONS), gap=0)
    size = TextSize.BODY if box.width >= 18 * parent.theme.scaled(TextSize.BODY) else TextSize.LABEL
    return [
        Text(parent, parent.script.text(f"conditions.{name}"), line, anchor=(0, 0.5), size=size)
        for name, line in zip(ASSUMPTIONS, lines, strict=True)
    ]
