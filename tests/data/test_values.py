"""Numbers, dates and groups, as people write them."""

import csv
import io
from calendar import month_abbr
from datetime import datetime

import pytest
from babel import Locale
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from olsanim.data.date_normalisation import LANGUAGES, month_names
from olsanim.data.messages import fold
from olsanim.errors import UserError

REUSES_FILE = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


def table(cells, separator="\t", name="x"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [(name, "y"), *((cell, i % 7) for i, cell in enumerate(cells))]
    )
    return text.getvalue()


def days(*stamps):
    return [
        (datetime.fromisoformat(stamp) - datetime(1970, 1, 1)).total_seconds() / 86400 for stamp in stamps
    ]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-.18", "+2", "3.", "1E-3", " 7 "], [-0.18, 2, 3, 0.001, 7]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000.000"], [1234.5, 12, 1e6]),
        (["1,234", "2,5", "1,5E+03"], [1.234, 2.5, 1500]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1,234", "950", "12,500"], [1234, 950, 12500]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1 234,5", "2\u00a0000", "3\u202f000,25"], [1234.5, 2000, 3000.25]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (
            ["$65,548 ", "-$1,000", "$-2,000", "($3,000)", "4,000", "$ -"],
            [65548, -1000, -2000, -3000, 4000, 0],
        ),
        (["12,50 €", "1.200,00 €"], [12.5, 1200]),
        (["R$ 5,50", "R$ 6"], [5.5, 6]),
        (["USD 5", "USD 6.5"], [5, 6.5]),
        (["42.10%", "-3 %", "0"], [42.1, -3, 0]),
        (["12 kg", "13.5kg"], [12, 13.5]),
        (["20 °C", "-3 °C"], [20, -3]),
        (["−1.5", "(2)", "3-", "–4", "1.5e−2"], [-1.5, -2, -3, -4, 0.015]),
        (["125 b", "80", ": c", "64 ep", "7 E", "8 (r)"], [125, 80, 64, 7, 8]),
        (["8 / 10", "6.5 / 10"], [8, 6.5]),
        (["１２．５", "3"], [12.5, 3]),
        (['="007"', "'8", "9*", "10[2]", "11 (p)", "12#"], [7, 8, 9, 10, 11, 12]),
        (["1", "NA", "n/a", "", ".", "***", "#DIV/0!", "—", "(D)", "inf", "NaN", "2"], [1, 2]),
        (["5", "-999", "7", "-999.0"], [5, 7]),
        (["315.7", "-99.99", "317.5"], [315.7, 317.5]),
        (["-1200", "-999", "300"], [-1200, -999, 300]),
        (["1", "2", "9999"], [1, 2, 9999]),
    ],
)
def test_numbers(read, cells, numbers):
    data = read(table(cells))
    assert data.x[:, 0].tolist() == numbers
    assert data.dropped == len(cells) - len(numbers)


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["1,234", "2,345"], ",", "could be 1234 or 1.234.*--decimal"),
        (["1,234", "2,345"], ";", "--decimal"),
        (["1.234", "2.345"], ";", "--decimal"),
        (["1.234", "950", "12.500"], "\t", "--decimal"),
        *[
            (["1", odd, "3", "4"], "\t", "Row 3 has .* --missing")
            for odd in ("approx 2", "<5", "2k", "1O", "10²", "2-3", "5%")
        ],
        (["1.5", "2,5", "3.5", "4"], "\t", "Row 3 has '2,5'"),
        (["$1", "€2", "$3"], "\t", "Row 3 has '€2'"),
        (["1", "2 m", "3", "4"], "\t", "Row 3 has '2 m'"),
        (["8 / 10", "6 / 20", "7 / 10"], "\t", "too many to compare"),
        (["1 kg", "2 lb", "3 kg"], "\t", "Row 3 has '2 lb'"),
        (["1", "2", "3", "approx 4"], "\t", "Row 5 has"),
        (["1", "-99", "3"], "\t", "--missing=-99"),
        (["12", "999.9", "14"], "\t", "--missing=999.9"),
        (["03/04/2020", "05/06/2020"], ",", "--date-order dmy or --date-order mdy"),
        (["01/02/03", "01/02/04"], ",", "--date-order"),
        (["2020-01-31", "2020-02-30", "2020-03-31"], ",", "'2020-02-30'.*not a date"),
        (["13/01/2020", "01/14/2020", "15/01/2020"], ",", "not a date"),
        (["2020-01-01 10:00 IST", "2020-01-02 10:00 IST"], ",", "not a date"),
        (["2009-10", "2010-11"], ",", "spans of two years"),
        (["Ann", "Bo", "Cy"], ",", "text with 3 different values"),
    ],
)
def test_what_could_be_misread_is_refused(read, cells, separator, message):
    with pytest.raises(UserError, match=message):
        read(table(cells, separator))


def test_options_and_other_columns_settle_a_mark(read):
    text = table(["1,234", "2,345"], ";")
    assert read(text, decimal="point").x[0] == 1234
    assert read(text, decimal="comma").x[0] == 1.234
    assert read("x;y\n1,234;2,5\n2,345;3\n").x[0] == 1.234
    data = read("x;y\n1.234;2,5\n2.345;3\n")
    assert data.x[0] == 1234
    assert "1.234 in 'x' is read as 1234" in data.summary


def test_missing_names_marks_and_switches_off_the_search_for_codes(read):
    assert read(table(["1", "<5", "77.0", "3"]), missing=("<5", "77")).x[:, 0].tolist() == [1, 3]
    assert read(table(["1", "-999", "3"]), missing=("none",)).x[:, 0].tolist() == [1, -999, 3]


@pytest.mark.parametrize(
    ("cells", "stamps"),
    [
        *[
            (cells.split("|"), ["2020-01-31", "2020-02-03"])
            for cells in (
                "2020-01-31|2020-02-03",
                "2020/1/31|2020/2/3",
                "31/01/2020|03/02/2020",
                "1/31/20|2/3/20",
                "31.01.2020|03.02.2020",
                "31-Jan-20|03-Feb-20",
                "31JAN2020|03FEB2020",
                "January 31st, 2020|February 3rd, 2020",
                "Fri, 31 Jan 2020|Mon, 3 Feb 2020",
                "20200131|20200203",
                "2020年1月31日|2020年2月3日",
                "2020-01-31|3 Feb 2020",
                "31. Januar 2020|3. Februar 2020",
                "31-janv.-20|03-févr.-20",
                "31 de enero de 2020|3 de febrero de 2020",
                "31 января 2020 г.|3 февраля 2020 г.",
                "2020. jan. 31.|2020. febr. 3.",
                "2020. 1. 31.|2020. 2. 3.",
                "31.1.2020.|3.2.2020.",
                "2020-W05-5|2020-W06",
                "Fri Jan 31 00:00:00 2020|Mon Feb  3 01:00:00 +0100 2020",
            )
        ],
        *[
            (cells.split("|"), ["2020-01-01", "2020-04-01"])
            for cells in (
                "2020-01|2020-04",
                "Jan 2020|Apr 2020",
                "Jan-20|Apr-20",
                "ene-20|abr-20",
                "styczeń 2020|kwiecień 2020",
                "2020M01|2020M04",
                "2020Q1|2020-Q2",
                "Q1 2020|Q2 2020",
                "01.2020|04.2020",
                "01.01.2020|01.04.2020",
            )
        ],
        (["1/31/40", "1/31/41"], ["1940-01-31", "1941-01-31"]),
        (["1/31/38", "1/31/39"], ["2038-01-31", "2039-01-31"]),
        (
            ["2024/01/15 9:01:12 AM GMT+1", "2024/01/15 1:03:40 PM GMT-11", "2024/01/15 6:00:00 AM GMT+5:30"],
            ["2024-01-15 08:01:12", "2024-01-16 00:03:40", "2024-01-15 00:30"],
        ),
        (
            ["2024/01/15 9:00:00 AM EST", "2024/07/15 9:00:00 AM EDT"],
            ["2024-01-15 14:00", "2024-07-15 13:00"],
        ),
        (["1/31/55", "1/31/99", "1/31/10"], ["1955-01-31", "1999-01-31", "2010-01-31"]),
        (["2020-01-31 06:00", "2020-01-31T18:30:15.5"], ["2020-01-31 06:00", "2020-01-31 18:30:15.5"]),
        (["2020-01-31T06:00:00+02:00", "2020-01-31T06:00:00Z"], ["2020-01-31 04:00", "2020-01-31 06:00"]),
        (["1/31/2020 12:15 AM", "1/31/2020 1:00:30 pm -0500"], ["2020-01-31 00:15", "2020-01-31 18:00:30"]),
    ],
)
def test_dates_count_days_since_1970(read, cells, stamps):
    data = read(table([*cells, "NA"]))
    assert data.x[:, 0] == pytest.approx(days(*stamps), abs=1e-9)
    assert (data.x_is_date, data.dropped) == ((True,), 1)


def test_months_that_are_partly_spelt_as_in_english(read):
    data = read(table(["Jan 2020", "Feb 2020", "Mrz 2020", "Apr 2020", "Mai 2020"]))
    assert data.x[:, 0].tolist() == days(*(f"2020-0{month}-01" for month in range(1, 6)))


def test_no_name_of_a_month_means_two_months():
    for language in LANGUAGES:
        for widths in Locale(language).months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                assert month_names()[fold(name).rstrip(".")] == month_abbr[number].lower(), (language, name)


def test_groups_that_look_like_one_foreign_month_stay_groups(read):
    assert read(table(["Set-10", "Set-11"] * 3)).x_names == ("x = Set-11",)


def test_wide_digits_are_numbers(read):
    assert read(table(["１", "２.５", "１０"])).x[:, 0].tolist() == [1, 2.5, 10]


def test_true_and_false_are_one_and_zero_as_y(read):
    assert read("x,y\n1,TRUE\n2,False\n3,\n4,true\n").y.tolist() == [1, 0, 1]


def test_an_option_settles_the_order_of_a_date(read):
    for order, stamp in {"dmy": "2005-04-03", "mdy": "2005-03-04", "ymd": "2003-04-05"}.items():
        assert read(table(["03/04/05"]), date_order=order).x[0] == days(stamp)


def test_only_a_column_called_date_holds_spreadsheet_serials(read):
    assert read(table(["43861", "43864"], name="Date"), "date").x[:, 0].tolist() == days(
        "2020-01-31", "2020-02-03"
    )
    for name in ("x", "sales to date", "Year-to-date", "cost_to_date"):
        assert read(table(["43861", "43864"], name=name), name).x[:, 0].tolist() == [43861, 43864]


def test_a_date_is_x_wherever_it_stands(read):
    text = "price,day\n5,2020-01-01\n6,2020-01-02\n"
    assert read(text, (), None).x_names == ("day",)
    with pytest.raises(UserError, match="holds dates"):
        read(text, "price", "day")


def test_text_becomes_indicators_against_the_first_value(read):
    data = read("g,x,y\nb,1,2\na,2,3\n None ,3,5\nb ,4,4\nNA,5,9\na,6,1\n", ["x", "g"])
    assert data.x_names == ("x", "g = b", "g = None")
    assert data.x.T.tolist() == [[1, 2, 3, 4, 6], [1, 0, 0, 1, 0], [0, 0, 1, 0, 0]]
    assert "compared with 'a'" in data.summary


def test_two_spellings_of_a_group_are_asked_about(read):
    text = table(["North", "south", "NORTH", "North", "south", "south"])
    with pytest.raises(UserError, match=r"'North' and 'NORTH'.*factor\(x\)"):
        read(text)
    assert read(text, "factor(x)").x_names == ("x = North", "x = south")
    assert read(table(["AA", "Aa", "aa"] * 2)).x_names == ("x = Aa", "x = aa")


def test_repeated_codes_with_digits_are_groups(read):
    assert read(table(["1st", "2nd", "3rd"] * 3)).x_names == ("x = 2nd", "x = 3rd")


@REUSES_FILE
@given(
    cents=st.lists(st.integers(-(10**12), 10**12), min_size=3, max_size=8),
    marks=st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")]),
    unit=st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    separator=st.sampled_from(",;\t|"),
)
def test_any_convention_gives_the_same_numbers(read, cents, marks, unit, separator):
    local = str.maketrans({",": marks[0], ".": marks[1]})
    cells = [unit.format(f"{amount / 100:,.2f}".translate(local)) for amount in cents]
    assert read(table(cells, separator), missing=("none",)).x[:, 0].tolist() == [
        amount / 100 for amount in cents
    ]


@REUSES_FILE
@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1, max_size=5))
def test_floats_come_back_to_the_last_bit(read, points):
    data = read("x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in points), missing="none", keep_rows="2-")
    assert list(zip(data.x[:, 0], data.y, strict=True)) == points


PIECES = [
    *'xy,,,;\t "#%-.\n\n\n\r0123',
    "x,y\n",
    "1,2\n",
    "1 2\n",
    "Total",
    "NA",
    "2020-01-31",
    "1/2/20",
    "1,234",
    "é",
    "\0",
    "2010",
]


@settings(REUSES_FILE, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from([("x", "y"), ((), None), ("1", "2")]))
def test_any_text_is_read_or_refused(read, pieces, names):
    try:
        data = read("".join(pieces), *names)
    except UserError as refusal:
        assert 0 < len(str(refusal).splitlines()) <= 2
    else:
        assert data.n > 0
        assert "\n" not in data.summary
