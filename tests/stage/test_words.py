"""Markup, numbers, typesetting and themes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsanim.errors import UserError
from olsanim.stage.geometry import Box
from olsanim.stage.markup import math, plain, quote, short_name, tint
from olsanim.stage.numerals import number, percent, steady
from olsanim.stage.text import paragraph, words
from olsanim.stage.theme import DARK, LIGHT, TextSize, load_theme
from olsanim.stage.typeset import typeset


def letters(markup):
    return [glyph.outline for glyph in typeset(markup, DARK.font).glyphs]


@settings(max_examples=60)
@given(st.text("#$_<>\\*`@[]{}\"'=/~-+;:.aZ9", min_size=1, max_size=12))
def test_any_name_is_set_letter_for_letter(name):
    assert letters(name) == [outline for letter in name for outline in letters(letter)]
    assert letters(tint("fit", name)) == letters(name)
    assert len(letters(math(quote(name)))) == len(name)
    assert plain(f"{tint('fit', name)} {math(quote(name))}") == f"{name} {name}"


def test_a_name_cannot_carry_markup():
    assert plain(short_name(math("#panic()") + "\n!")) == "#panic() !"


def test_symbols_take_the_colours_of_their_roles():
    glyphs = typeset(math("fit(β) = residual(e)") + tint("data", "y"), DARK.font).glyphs
    assert [glyph.role for glyph in glyphs] == ["fit", None, "residual", "data"]


def test_formulas_read_as_text_in_subtitles():
    assert plain(math("data(X)^⊤ fit(hat(β)_1) - R^2")) == "Xᵀ β̂₁ − R²"
    assert plain(math('sum_i abs(e_i) slash n, quad 2 times "sum"')) == "Σᵢ |eᵢ| / n, 2 × sum"


def test_all_digits_are_equally_wide():
    assert len({typeset(f"{digit}{digit}.{digit}", DARK.font).width for digit in range(10)}) == 1


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"), (2.444, "2.44"), (-17.579, "−17.6"), (2.5, "2.5"), (999.7, "1000"), (12345.6, "12,346"),
        (1.7e9, "1.7×10⁹"), (-1e-12, "−1×10⁻¹²"), (0.000123456, "0.000123"), (np.nan, "undefined"),
    ],
)  # fmt: skip
def test_numbers(value, text):
    assert number(value) == text


def test_live_numbers_keep_their_decimals_and_have_no_negative_zero():
    assert [steady(value, like=7.2) for value in (7.2, -0.001, 120)] == ["7.20", "0.00", "120.00"]


def test_a_share_short_of_all_is_not_shown_as_all():
    assert (percent(0.9996), percent(1.0), percent(0.905)) == ("99.96%", "100%", "90%")


def test_long_text_is_fitted_without_becoming_too_small():
    line = words("W" * 80, DARK, (0, 0), size=40, room=300)
    assert line.size >= TextSize.SMALL
    assert line.typeset.text.endswith("…")
    assert line.ink.width <= 300
    box = Box(0, 0, 700, 150)
    assert box.contains(
        paragraph("many words " * 12, DARK, box, anchor=(0.5, 0.5), size=40, colour="ink").ink
    )


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
@pytest.mark.parametrize(
    "role", ["ink", "muted", "data", "fit", "residual", "optimum", "column", "rival", "surface"]
)
def test_text_colours_have_enough_contrast(theme, role):
    def luminance(colour):
        rgb = np.array(theme.rgb(colour))
        return np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

    darker, lighter = sorted([luminance(role), luminance("background")])
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_a_theme_file_changes_its_base(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('base = "light"\nfit = "#AA0000"\n')
    assert (load_theme(path).fit, load_theme(path).background) == ("#AA0000", LIGHT.background)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('fitt = "#aa0000"', "fitt"), ('fit = "red"', "#rrggbb"), ("fit =", "not a theme file")],
)
def test_a_bad_theme_file_is_refused(tmp_path, text, cause):
    path = tmp_path / "ours.toml"
    path.write_text(text)
    with pytest.raises(UserError, match=cause):
        load_theme(path)
