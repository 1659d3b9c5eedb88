"""The one rule for rows: left out on conclusive evidence, asked about in real doubt, and otherwise used.

A case is a file with `|` between its lines. A line marked `>` is the one at issue.
"""

import re
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from olsanim.cli import olsanim
from olsanim.errors import UserError

SHOPS = "a,1,12|b,2,15|c,3,21|d,4,22|e,5,30"
NORTH, SOUTH = "N,a,1,12|N,b,2,15|N,c,3,21", "S,d,4,22|S,e,5,30|S,f,7,33"


def column(*values):
    """A table whose y has these values. Text marks the rows at issue."""
    lines = (f"{'>' if isinstance(value, str) else ''}{k + 11},{value}" for k, value in enumerate(values))
    return "|".join(["x,y", *lines])


LEFT_OUT = {
    "total": f"n,x,y|{SHOPS}|>Total,15,100",
    "total in capitals": f"n,x,y|{SHOPS}|>TOTAL (all shops):,15,100",
    "total in German": f"n,x,y|{SHOPS}|>Gesamtsumme,15,100",
    "total in Chinese": f"n,x,y|{SHOPS}|>合计,15,100",
    "total first": f"n,x,y|>Total,15,100|{SHOPS}",
    "total at both ends": f"n,x,y|>Total,15,100|{SHOPS}|>Total,15,100",
    "total sorted among the rows": "n,x,y|Ash,1,12|Oak,2,15|>Total,10,70|Wye,3,21|Yew,4,22",
    "rounded total": "n,x,y|a,10.4,120|b,20.4,151|c,30.4,212|>Total,61.3,484",
    "total beside a rate": "n,x,y|a,120,2.5|b,340,3.1|c,215,1.9|>Total,675,2.6",
    "total of another column": "n,size,x,y|a,1207,4,2.5|b,3401,9,3.1|c,2155,6,1.9|>Total,6763,7,2.6",
    "total that holds the means": f"n,x,y|{SHOPS}|>Total,3,20",
    "total with negative rows": "n,x,y|a,-4,12|b,2,-15|c,9,21|>Total,7,18",
    "total of sums and means": 'n,x,y|a,"$1,200",12%|b,"$2,100",15%|c,$300,21%|>Total,"$3,600",16%',
    "total of a value that is lost": "n,x,y,z|a,1,12,|b,2,15,4|c,3,21,5|>Total,6,48,11",
    "the world": "n,x,y|a,1,2|b,2,5|c,3,4|>World,6,11",
    "wider second table": "x,y|1,2|2,4|3,7||>a,b,c|>4,9,1|>5,9,2",
    "total with a gap": "n,x,y,z|a,1,12,|b,2,15,4|c,3,21,5|>Total,6,48,9",
    "total under a column of years": "year,x,y|2019,1,12|2020,2,15|2021,3,21|>Total,6,48",
    "total after a counter": "i,n,x,y|0,a,1,12|1,b,2,15|2,c,4,21|>3,Total,7,48",
    "total and a firm": f"n,x,y|{SHOPS}|Total Wine,2,9|All Saints,3,1|>Total,20,110",
    "subtotals": f"r,n,x,y|{NORTH}|>N Total,,6,48|{SOUTH}|>S Total,,16,85",
    "subtotals above their groups": f"r,n,x,y|>N,Subtotal,6,48|{NORTH}|>S,Subtotal,16,85|{SOUTH}",
    "subtotals called all": f"r,n,x,y|{NORTH}|>N,All,6,48|{SOUTH}|>S,All,16,85",
    "subtotal of one row": f"r,n,x,y|{NORTH}|>Total N,,6,48|S,d,4,22|>Total S,,4,22|>Total,,10,70",
    "subtotals by year": "t,n,x,y|2019,m,1,12|2019,f,2,15|>2019,Total,3,27"
    "|2020,m,4,22|2020,f,5,9|>2020,Total,9,31",
    "nested totals": f"r,n,x,y|{NORTH}|>N,sum,6,48|{SOUTH}|>S,sum,16,85|>UK total,,22,133|W,g,2,2|W,h,3,5"
    "|>W,sum,5,7|>Grand total,,27,140",
    "group means": f"r,n,x,y|{NORTH}|>N,Mean,2,16|{SOUTH}|>S,Mean,5.33,28.33",
    "a block of statistics": f"n,x,y|{SHOPS}|>Mean,3,20|>Std. Dev.,1.58,6.96|>Min,1,12|>Max,5,30|>N,5,5",
    "comment": "n,x,y|a,1,8|># b,7,1|c,3,6|d,4,9",
    "row switched off": "x,y|1,8|>#7,1|3,6|4,9",
    "source with a year": "x,y|1,8|3,6|4,9|>Source: Census 2020, 2021",
    "words in the first row": "n,x,y|>Al,absent,ill|Bo,8,1|Cy,3,4|Di,13,19",
    "words in the second row": "n,x,y|Al,10,19|>Bo,absent,ill|Cy,3,4|Di,13,19|Ed,17,4",
    "words twice": "x,y|10,19|>lost,lost|8,1|>n/a,broken|13,19|17,4|6,12",
    "words in double spacing": "n,x,y||Al,10,19||Bo,8,1||>Cy,absent,ill||Di,13,19||Ed,1,2",
    "units": "x,y|>kg,mol/L|1,2|2,5|3,4",
    "second table": "x,y|1,2|2,5|3,4||>Costs|>year,cost|>2001,5|>2002,6",
    "second table with a name from the first": "x,y|1,2|2,5|3,4||>x,cost|>1,50|>2,60",
    "-999": column(12, 15, "-999", 13, 17),
    "-9999.0 and -999": column(12, "-9999.0", "-999", 13, 17),
    "-99.99": column(315.7, "-99.99", 317.5, 316.1),
    "-999 among negative numbers": column(-12, 15, "-999", 3, -7),
}
ASKED = {
    "sum under another name": f"n,x,y|{SHOPS}|>Earth,15,100",
    "sum first": f"n,x,y|>Europe,15,100|{SHOPS}",
    "sum among the rows": "n,x,y|Chad,11,120|Peru,23,151|>West,83,703|Yemen,31,212|Zambia,18,220",
    "sum with no name": "x,y|1,2|2,5|3,5|4,9|5,9|>15,30",
    "rounded sum": "n,x,y|a,10.4,120|b,20.4,151|c,30.4,212|d,8.1,77|>EU,69.2,561",
    "sum beside a rate": "n,x,y|a,121,2.5|b,340,3.1|c,215,1.9|d,77,2.2|>Nation,753,2.6",
    "subtotals with no name": f"r,n,x,y|{NORTH}|>N,,6,48|{SOUTH}|>S,,16,85",
    "subtotals under their own names": f"r,n,x,y|{NORTH}|>N,North,6,48|{SOUTH}|>S,South,16,85",
    "regions above their rows": f"r,n,x,y|>,UK,22,133|>N,North,6,48|{NORTH}|>S,South,16,85|{SOUTH}",
    "regions and the world": f"r,n,x,y|{NORTH}|>N,North,6,48|{SOUTH}|>S,South,16,85|>,World,22,133",
    "total that holds weighted means": f"n,x,y|{SHOPS}|>Total,3.2,21.4",
    "an average among the rows": "n,x,y|a,1,12|b,2,15|>OECD average,3.2,21.4|c,3,21|d,4,22|e,5,30",
    "years under the names": f"n,x,y|>,2010,2020|{SHOPS}",
    "second table headed by years": f"n,x,y|{SHOPS}||>n,2010,2020|>f,7,50",
    "new names with no gap": "x,y|1,2|2,5|3,4|x,cost|>7,50|>8,60",
    "total of more than is shown": f"n,x,y|{SHOPS}|>Total,40,350",
    "total that is out of date": f"n,x,y|{SHOPS}|>Total,14,93",
    "total that is the sum in one column": f"n,x,y|{SHOPS}|>Total,15,31",
    "-250": column(1200, "-250", 350, "-250", 955),
    "-888 and -999": column(12, "-888", 13, "-999", 15),
    "999 and 9999": column(12, "999", 13, "9999", 15),
    "weighted average": f"n,x,y|{SHOPS}|>Average,3.4,22.1",
    "grand total that is wrong": f"n,x,y|{SHOPS}|>Grand Total,2,9",
    "name or comment": "n,x,y|foo,1,8|>#metoo,9,15|baz,3,6|qux,17,19",
    "same header under a new title": "By month||x,y|1,2|2,5|3,4||By year|x,y|>7,50|>8,60",
    "new names after a gap": "x,y|1,2|2,5|3,4||age,cost|>7,50|>8,60",
    "-200": column(49, "-200", 54, "-200", 35, 28),
    "-200 among negative numbers": column(-1.9, "-200", 14, "-200", 35, 28),
    "-1": column("-1", 5.1, "-1", 7.2, 8.8),
    "-1 among counts": column("-1", 0, "-1", 0, 12, "-1", 40, 3),
    "-9 and -8": column(0, 3, "-9", 25, "-8", 61, 7),
    "-9 on a scale": column(1, "-9", 2, 5, "-9", 3),
    "-99 once": column(1, "-99", 3, 2),
    "-999 once, not so far off": column(100, "-999", 380, 520),
    "-9999 among large numbers": column(120, "-9999", 25000, "-9999", 8000),
    "-32768": column(120, "-32768", 2500, 800),
    "9 on a scale": column(1, 2, "9", 5, 3, "9"),
    "99": column(2, "99", 5, "99", 4, 3),
    "98 and 99": column(2, "98", 5, "99", 4, 3),
    "88": column(2, "88", 7, "88", 4, 10),
    "999 among ages": column(21, "999", 64, 35, "999"),
    "9999.9": column(1012.5, "9999.9", 998.1, 1020.4),
    "99999 among incomes": column(21000, "99999", 64000, 35000, "99999"),
    "1e30": column(2.5, "1e30", 4, 3),
}
USED = {
    "a firm called Total": f"n,x,y|{SHOPS}|Total,7,41",
    "a firm called Total, first": f"n,x,y|Total,3,18|{SHOPS}",
    "a firm called Total, among the rows": "n,x,y|BP,70,160|Total SA,101,200|Eni,32,75|Shell,82,180",
    "a measure called total": "n,x,y|Total cholesterol,5.2,4.8|LDL,3.1,2.7|HDL,1.2,1.3|Glucose,5.5,5.4",
    "Max, who ties for the most": "n,x,y|Ann,1,2|Bo,5,5|Cy,3,4|Max,5,5",
    "the grade Average": "n,x,y|Average,1,9|Poor,1,2|Good,3,6|Average,2,4|Poor,2,1|Average,7,3|Good,4,4",
    "a scale with Average in its midst": "n,x,y|Poor,1,10|Fair,2,20|Average,3,30|Good,4,40|Great,5,50",
    "a film with Mean in its name": f"n,x,y|{SHOPS}|Mean Girls,9,70",
    "Fibonacci numbers": "x,y|1,2|2,3|3,5|5,8|8,13|13,21",
    "sum by chance": "x,y|0,1|1,0|0,1|1,0|0,0|2,2",
    "sum of small counts by chance": "x,y|1,0|0,2|1,1|1,0|0,1|3,4",
    "round doses": "x,y|10,4.1|20,7.9|30,12.5|60,22.8",
    "proportional": "x,y|1,2|2,4|3,6|6,12",
    "doubling": "x,y|" + "|".join(f"{2**k},{k * k % 7}" for k in range(11)),
    "quoted marks": 'n,x,y|foo,1,8|"# of cars",7,1|"#metoo",9,15|"% late",3,6|"// b",2,2|qux,17,19',
    "colours": "n,x,y|#ff0000,1,8|#aa00ff,7,1|#00ff00,9,15|white,3,6",
    "a lone outlier": column(2, 3, 1000000, 4),
    "a lone negative outlier": column(2, 3, -500, 4),
    "a lone 99": column(2, 3, 99, 4),
    "a lone -1": column(5.1, 7.2, -1, 8.8),
    "a loss of 999": column(4803, 9514, 925, -999, 25091),
    "a loss of 99": column(480, 951, -99, 92, 250),
    "a loss among losses": column(-1500, -999, 300, -999, -20),
    "prices": column(4.99, 99.99, 19.99, 99.99, 9.99),
    "a dear price": column(4.99, 9.99, 19.99, 999.99, 9.99),
    "whole prices": column(49, 999, 199, 999, 249, 99),
    "marks out of 100": column(55, 99, 71, 99, 93, 40),
    "marks that end in 88": column(70, 88, 74, 88, 77),
    "two nines": column(2, 5, 5, 9, 9),
    "frost": column(-1, 0, 3, -1, 2, 6),
    "a coded design": column(-1, 1, 0, -1, 1, -1, 0),
    "signs": column(-1, 1, 1, -1, 1, -1),
    "a scale about zero": column(-2, -1, 0, 1, 2, -2, -1, 2, -1),
}


def text_and_rows(case):
    lines = case.split("|")
    at_issue = [number for number, line in enumerate(lines, 1) if line.startswith(">")]
    return "\n".join(line.removeprefix(">") for line in lines) + "\n", at_issue


def not_used(data):
    return sorted(row for entry in data.left_out for row in entry.rows.tolist())


def fit(path, *options):
    return CliRunner().invoke(
        olsanim, ["fit", str(path), "-x", "x", "-y", "y", *options], catch_exceptions=False
    )


@pytest.mark.parametrize("case", LEFT_OUT)
def test_conclusive_evidence_leaves_a_row_out_and_reports_it(read, case):
    text, at_issue = text_and_rows(LEFT_OUT[case])
    data = read(text)
    assert not_used(data) == at_issue
    assert data.n + len(at_issue) + 1 == len([line for line in text.splitlines() if line])


@pytest.mark.parametrize("case", ASKED)
def test_real_doubt_stops_with_an_option_for_each_reading(tmp_path, case):
    text, at_issue = text_and_rows(ASKED[case])
    path = tmp_path / "table.csv"
    path.write_text(text)
    question = re.search(r"Pass (--.*?) to .*, or (--.*) to use", fit(path).stderr)
    assert question
    fewer, more = (fit(path, *shlex.split(options)).stderr for options in question.groups())
    used = [int(re.search(r"(\d+) rows used", summary)[1]) for summary in (fewer, more)]
    assert used[1] - used[0] == len(at_issue)
    assert used[1] == len(re.findall(r"\d$", text, re.MULTILINE))


@pytest.mark.parametrize("case", USED)
def test_any_other_row_is_used(read, case):
    text, _ = text_and_rows(USED[case])
    data = read(text)
    assert (data.left_out, data.n) == ((), text.count("\n") - 1)


@pytest.mark.parametrize("case", ["total", "subtotals", "comment", "-999", "a block of statistics"])
def test_keep_rows_overrules_the_evidence(read, case):
    text, at_issue = text_and_rows(LEFT_OUT[case])
    assert set(at_issue) <= set(read(text, keep_rows=at_issue).row_numbers)


def test_a_wrong_subtotal_among_right_ones_is_asked_about(read):
    text, _ = text_and_rows(f"r,n,x,y|{NORTH}|N Total,,6,48|{SOUTH}|S Total,,11,52")
    with pytest.raises(UserError, match="--skip-rows 9 "):
        read(text)


def test_totals_are_found_throughout_a_long_table(read):
    rng = np.random.default_rng(0)
    groups = rng.integers(1, 99, (4000, 3, 2))
    lines = (
        "".join(f"shop,{x},{y}\n" for x, y in group) + "Subtotal,{},{}\n".format(*group.sum(axis=0))
        for group in groups
    )
    assert read("n,x,y\n" + "".join(lines)).y.tolist() == groups[..., 1].ravel().tolist()


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    groups=st.lists(
        st.lists(st.tuples(st.integers(11, 870), st.integers(11, 870)), min_size=2, max_size=4),
        min_size=1,
        max_size=3,
    ),
    label=st.sampled_from(["Total,", "East total,", "East,Subtotal", ",SUM"]),
    is_above=st.booleans(),
)
def test_any_subtotals_leave_just_the_rows(read, groups, label, is_above):
    lines = []
    for group in groups:
        rows = [f"East,shop,{x}.5,{y}.25" for x, y in group]
        x, y = np.sum(group, axis=0) + np.array([0.5, 0.25]) * len(group)
        lines += [f"{label},{x},{y}", *rows] if is_above else [*rows, f"{label},{x},{y}"]
    assert read("\n".join(["r,n,x,y", *lines])).y.tolist() == [y + 0.25 for group in groups for _, y in group]


@pytest.mark.parametrize(
    ("choice", "skipped"),
    [
        (3, [3]),
        ("2,4", [2, 4]),
        ("3-5", [3, 4, 5]),
        ("2, 5-", [2, 5, 6, 7]),
        ([2, "4–5"], [2, 4, 5]),
        (range(2, 4), [2, 3]),
        (np.array([6]), [6]),
        ("row 3", [3]),
        ("B", [3]),
        ("a, e", [2, 6]),
        ("Korea, South", [7]),
    ],
)
def test_rows_are_skipped_by_number_or_by_name(read, choice, skipped):
    text, _ = text_and_rows(f'n,x,y|{SHOPS}|"Korea, South",9,9')
    data = read(text, skip_rows=choice)
    assert [(entry.rows.tolist(), entry.reason) for entry in data.left_out] == [(skipped, "skipped as asked")]
    assert (data.n, data.dropped) == (6 - len(skipped), 0)


def test_a_skipped_row_still_counts_towards_the_total(read):
    text, _ = text_and_rows(LEFT_OUT["total"])
    assert read(text, skip_rows=6).y.tolist() == [12, 15, 21, 22]


def test_a_skipped_row_may_hold_anything(read):
    assert read("x,y\n1,2\n<5,1,234\n3,4\n4,7\n", skip_rows=3).y.tolist() == [2, 4, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skip_rows": 9}, "the last row is 6"),
        ({"skip_rows": 0}, "count from 1"),
        ({"keep_rows": "5-3"}, "runs upwards"),
        ({"skip_rows": "Zed"}, "no row has that name"),
        ({"skip_rows": "2-4", "keep_rows": 3}, "Both .* row 3"),
        ({"skip_rows": "2-"}, "Every row is skipped"),
        ({"skip_rows": 1}, "header is row 1"),
    ],
)
def test_a_choice_of_rows_that_cannot_be_met_is_refused(read, options, message):
    with pytest.raises(UserError, match=message):
        read(text_and_rows(f"n,x,y|{SHOPS}")[0], **options)


def test_na_among_two_letter_codes_is_asked_about(read):
    text = "g,y\nEU,1\nNA,2\nEU,4\nNA,3\nAF,7\nAF,6\n,9\n"
    with pytest.raises(UserError, match=r"--missing=NA .* --missing=none"):
        read(text, "g")
    assert read(text, "g", missing="none").x_names == ("g = EU", "g = NA")
    assert read(text, "g", missing="NA").dropped == 3


@pytest.mark.parametrize("count", [2, 5000])
def test_a_code_is_found_in_a_long_column(read, count):
    with pytest.raises(UserError, match="--missing=99 "):
        read("x,y\n" + "1,2\n2,5\n3,1\n" * 40_000 + "4,99\n" * count + "5,3\n" * 20)


def test_one_mark_does_not_end_the_search_for_codes(read):
    assert read("x,y\n1,2\n2,<5\n3,-999\n4,7\n5,4\n", missing="<5").y.tolist() == [2, 7, 4]


BELOW = "|62.5,49.4|50.9,31.1|57.3,69.4"


@pytest.mark.parametrize(
    ("case", "names", "n"),
    [
        ("Time,Force|s,N" + BELOW, ("Time", "Force"), 3),
        ("Time,Force|seconds,newtons" + BELOW, ("Time", "Force"), 3),
        ("Lab 4||Time,Force|[s],[N]|Clock,Gauge" + BELOW, ("Time", "Force"), 3),
        ("Trial 7, second run|Time,Force" + BELOW, ("Time", "Force"), 3),
        ("Station,Oslo|Height,94|Observer,Ann|Time,Force" + BELOW, ("Time", "Force"), 3),
        ("Price,Close|Ticker,ABC|Date,|2024-01-02,10.5|2024-01-03,10.8", ("Date", "Close"), 2),
        ("Price,Close|Ticker,7203|Date,|2024-01-02,10.5|2024-01-03,10.8", ("Date", "Close"), 2),
        ("n,x,y|1,2,3|Al,10,19|Bo,8,1|Cy,3,4", ("x", "y"), 3),
        ("Made last week|Time,Force,n|62,49,a|50,31,b|57,69,c|Source: ONS, 2020", ("Time", "Force"), 3),
        ("n,x,y|,'000,($000)|Al,10,19|Bo,8,1|Cy,3,4", ("x", "y"), 3),
        ("Y,X" + BELOW, ("X", "Y"), 3),
        ("y (m),x (s)" + BELOW, ("x (s)", "y (m)"), 3),
        ("response,dose" + BELOW, ("dose", "response"), 3),
        ("2010,2020" + BELOW, ("2010", "2020"), 3),
        (",0,1|0,62,49|1,50,31|2,57,69", ("0", "1"), 3),
        ("n,2020-01-31,2020-02-29|a,1,2|b,3,5|c,4,4", ("2020-01-31", "2020-02-29"), 3),
        ("n,x,y|Al,10,19|Bo,8,1|Cy,absent,ill|Di,13,19|Ed,17,4|Fay,6,12", ("x", "y"), 5),
        ("x,y|10,19|lost,broken|13,19|17,4|6,12", ("x", "y"), 4),
        ("10,19|8,1|lost,lost|13,19|17,4|6,12", ("column 1", "column 2"), 5),
        ("1990,1954|1991,2781|1992,1601", ("column 1", "column 2"), 3),
        ("2001,2010|2002,2400|2003,2950", ("column 1", "column 2"), 3),
        ("Ann,1990,2012|Bo,1985,2007|Cy,1970,1995", ("column 2", "column 3"), 3),
        ("0,1|1,3|2,5|3,8", ("column 1", "column 2"), 4),
        ("0,1|1,0|1,1|0,0", ("column 1", "column 2"), 4),
        ("1,2|2,4.1|3,5.9|4,8.2", ("column 1", "column 2"), 4),
    ],
)
def test_the_header_is_the_first_row_of_names(read, case, names, n):
    data = read(text_and_rows(case)[0], (), None)
    assert ((*data.x_names, data.y_name), data.n) == (names, n)


def test_the_names_of_a_markdown_table_are_above_its_rule(read):
    data = read("Results:\n\n| dose | effect |\n|-----:|:---:|\n| 1 | 2.1 |\n| 2 | 3.9 |\n", (), None)
    assert (data.x_names, data.y_name, data.left_out) == (("dose",), "effect", ())


@pytest.mark.parametrize(
    "case",
    [
        "0,1" + BELOW,
        "0,1|62,49|50,31|57,69",
        "0,1|3,7|9,2|5,5",
        "0,1|-0.3,1.2|0.8,0.1|1.4,-0.7",
        "1,2|62,49|50,41|57,60",
        "n,2010,2020|a,1500,900|b,4100,3900|c,80,95",
    ],
)
def test_a_first_row_that_may_be_the_header_is_asked_about(read, case):
    text, _ = text_and_rows(case)
    with pytest.raises(UserError, match=r"--header 1 .* --keep-rows 1 "):
        read(text, (), None)
    options = ({"header": 1}, {"skip_rows": 1}, {"keep_rows": 1}, {"header": 0})
    assert [read(text, (), None, **option).n for option in options] == [3, 3, 4, 4]


def test_keep_rows_makes_data_of_a_header_of_years(read):
    assert read(text_and_rows("2010,2020" + BELOW)[0], (), None, keep_rows=1).n == 4


def test_a_table_above_the_chosen_one_is_reported(read):
    (entry,) = read("a,b\n7,7\n8,9\n\nx,y\n1,2\n2,5\n").left_out
    assert (entry.rows.tolist(), entry.reason) == ([2, 3], "above the table")


@pytest.mark.parametrize(
    ("case", "options", "name"),
    [
        (f"n,x,y|{SHOPS}|Total,15,100", {}, "a"),
        ("x,y,g,n|1,2,u,Ann|2,5,u,Bo|3,4,v,Cy", {}, "Ann"),
        ("g,x,y|u,1,2|u,2,5|v,3,4", {}, "row 2"),
        ("at,x,y|9:01,1,2|9:05,2,5|9:30,3,4", {}, "row 2"),
        (f"n,x,y|{SHOPS}", {"label": "none"}, "row 2"),
        (f"n,x,y|{SHOPS}", {"label": "y"}, "12"),
    ],
)
def test_a_column_of_distinct_names_labels_the_rows(read, case, options, name):
    assert read(text_and_rows(case)[0], **options).row_name(0) == name
