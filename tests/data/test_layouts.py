"""Finding the table in a text file. Every file here holds the same four points."""

import pytest

from olsanim.errors import UserError

X, Y = [1, 2, 3, 5], [2.5, 4, 7.25, 8]
ROWS = "1,2.5\n2,4\n3,7.25\n5,8\n"
NAMED = "a,1,2.5\nb,2,4\nc,3,7.25\nd,5,8\n"
GERMAN = "1;2,5\n2;4\n3;7,25\n5;8\n"
SPACED = ROWS.replace(",", " ")

TWO_COLUMNS = {
    "clean": "x,y\n" + ROWS,
    "windows line ends": ("x,y\n" + ROWS).replace("\n", "\r\n"),
    "old mac line ends": ("x,y\n" + ROWS).replace("\n", "\r"),
    "doubled line ends": ("x,y\n" + ROWS).replace("\n", "\r\r\n"),
    "no last line end": "x,y\n" + ROWS.rstrip(),
    "dos end of file": "x,y\n" + ROWS + "\x1a",
    "tabs": ("x,y\n" + ROWS).replace(",", "\t"),
    "uneven tabs": "x\t\ty\n1\t\t2.5\n2\t4\n3\t\t\t7.25\n5\t8\n",
    "bars": ("x,y\n" + ROWS).replace(",", "|"),
    "spaces": "x y\n" + SPACED,
    "aligned": "   x      y\n   1    2.5  \n   2      4\n   3   7.25\n   5      8\n",
    "underlined": "x   y\n--- -----\n" + SPACED,
    "semicolons and decimal commas": "x;y\n" + GERMAN,
    "tabs and decimal commas": "x\ty\n" + GERMAN.replace(";", "\t"),
    "spaces and decimal commas": "x y\n" + GERMAN.replace(";", " "),
    "quoted decimal commas": 'x,y\n1,"2,5"\n2,4\n3,"7,25"\n5,8\n',
    "excel's hint": "sep=;\nx;y\n" + GERMAN,
    "space after commas": '"x", "y"\n1, "2.5"\n2, 4\n3, 7.25\n5, 8\n',
    "whole lines in quotes": "".join(f'"{line}"\n' for line in ("x,y\n" + ROWS).split()),
    "markdown": "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 2 | 4 |\n| 3 | 7.25 |\n| 5 | 8 |\n",
    "colour codes": "\x1b[1mx\x1b[0m,\x1b[1my\x1b[0m\n" + ROWS,
    "code fence": "```csv\nx,y\n" + ROWS + "```\n",
    "title": "Trial 7, run of 2020\n\nx,y\n" + ROWS,
    "padded title": "Trial 7,\n,\nx,y\n" + ROWS,
    "export details": "Station,Oslo\nLatitude,59.9\nExported,2024-01-31\n\nx,y\n" + ROWS,
    "numeric export details": "Gain,10\nRate,200\nRange,5\nPoints,4\nx,y\n" + ROWS,
    "title with commas above semicolons": "Bericht, Stand 3.1.2020, Seite 1\nx;y\n" + GERMAN,
    "comments": '# 1, 2\n# "open\nx,y\n1,2.5\n# 9,9\n2,4\n#7,7\n3,7.25\n5,8\n# end\n',
    "many comments": "# a note, 1, 2\n" * 600 + "x,y\n" + ROWS,
    "other comments": "% made in 2020\nx,y\n1,2.5\n% 9,9\n2,4\n// 7,7\n3,7.25\n5,8\n",
    "comment after a row": "x y\n1 2.5 # first try\n2 4\n3 7.25\n5 8\n",
    "numpy's header": "# x y\n" + SPACED,
    "numpy's header with commas": "# x,y\n" + ROWS,
    "units": "x,y\ns,m\n" + ROWS,
    "no units": "x,y\n-,-\n" + ROWS,
    "units with digits": "x,y\n(m2),1000 t\n" + ROWS,
    "numbered columns": "x,y\n(1),(2)\n" + ROWS,
    "empty rows": "x,y\n\n1,2.5\n,\n2,4\n   \n3,7.25\n5,8\n,\n\n",
    "footnotes": "x,y\n" + ROWS + "\nSource: Census 2020, table 4\n1) Revised in 2021\n(c) 2022\n",
    "footnote with a year": "x,y\n" + ROWS + "Source: Bureau of the Census, 2020\n",
    "more footnotes than rows": "x,y\n" + ROWS + "".join(f"Note {mark}: see, too\n" for mark in "abcdef"),
    "remark after a row": "x y\n1 2.5\n2 4\n3 7.25\n5 8 Provisional\n",
    "statistics apart": "name,x,y\n" + NAMED + "\nSD,1.5,2.3\n",
    "row count": "x,y\n" + ROWS + "(4 rows)\n",
    "total": "x,y\n" + ROWS + "Total,21.75\n",
    "statistics": "x,y\n" + ROWS + "\nMean,5.44\nSD,2.61\n",
    "heading between rows": "x,y\n1,2.5\n2,4\nDay 2\n3,7.25\n5,8\n",
    "joined files": "x,y\n1,2.5\n2,4\n\ufeffx,y\n3,7.25\n5,8\n",
    "second table": "x,y\n" + ROWS + "\nCosts\nyear,cost\n2001,5\n2002,6\n",
    "trailing separator": "x,y,\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in the rows only": "x,y\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in the header only": "x,y,\n" + ROWS,
    "pandas index": ",x,y\n0,1,2.5\n1,2,4\n2,3,7.25\n3,5,8\n",
    "pandas print": "   x     y\n0  1  2.50\n1  2  4.00\n2  3  7.25\n3  5  8.00\n",
    "r write.table": '"x" "y"\n"1" 1 2.5\n"2" 2 4\n"3" 3 7.25\n"4" 5 8\n',
    "r write.table with tabs": '"x"\t"y"\n"a b"\t1\t2.5\n"c"\t2\t4\n"d"\t3\t7.25\n"e"\t5\t8\n',
    "r write.csv2": '"";"x";"y"\n"1";1;2,5\n"2";2;4\n"3";3;7,25\n"4";5;8\n',
    "bare row names": "x,y\n" + NAMED,
    "names with spaces": (
        "town      x     y\nNew York  1   2.5\nRio       2     4\nLa Paz    3  7.25\nUlm       5     8\n"
    ),
    "aligned with holes": "x  note     y\n1  ok     2.5\n2           4\n3  so so 7.25\n5           8\n",
    "labelled total": "name,x,y\n" + NAMED + "TOTAL:,11,21.75\n",
    "total first": "name,x,y\nAll regions,11,21.75\n" + NAMED,
    "subtotals": (
        "name,x,y\na,1,2.5\nb,2,4\nEast Total,3,6.5\nc,3,7.25\n"
        "d,5,8\nWest Total,8,15.25\nGrand Total,11,21.75\n"
    ),
    "a person called max": "name,x,y\nAnn,1,2.5\nBo,2,4\nCy,3,7.25\nMax,5,8\n",
    "a grade called average": "grade,x,y\nAverage,1,2.5\nGood,2,4\nPoor,3,7.25\nAverage,5,8\n",
    "ranks": "rank,x,y\n#a,1,2.5\n#b,2,4\n#c,3,7.25\n#d,5,8\n",
    "one name with a hash": "name,x,y\na,1,2.5\n#1 Deli,2,4\nc,3,7.25\nd,5,8\n",
    "group names above": "Who,Values,\nname,x,y\n" + NAMED,
    "line break in a cell": 'name,x,y\n"a\nb",1,2.5\n"b,""c""",2,4\n5" nail,3,7.25\nd,5,8\n',
    "semicolons in text": "name,x,y\n" + NAMED.replace(",", ";z,", 1),
    "comma in a last note": "x,y,note\n1,2.5,fine\n2,4,wet, cold\n3,7.25\n5,8,fine\n",
}


@pytest.mark.parametrize("named", [True, False], ids=["named", "unnamed"])
@pytest.mark.parametrize("case", TWO_COLUMNS)
def test_the_same_points_are_read_with_or_without_their_names(read, case, named):
    data = read(TWO_COLUMNS[case], *(("x", "y") if named else ((), None)))
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.dropped) == (X, Y, 0)
    assert (data.x_names, data.y_name) == (("x",), "y")


@pytest.mark.parametrize(
    "text", [ROWS, GERMAN, SPACED, GERMAN.replace(";", " "), "My results\n" + ROWS, "# run 5\n" + SPACED]
)
@pytest.mark.parametrize("names", [((), None), ("1", "2")])
def test_a_table_without_a_header_keeps_its_first_row(read, text, names):
    data = read(text, *names)
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("Height , WEIGHT\n" + ROWS, "height", "weight"),
        ('"Body\nmass",y\n' + ROWS, "body mass", "y"),
        ("Cafe\u0301,y\n" + ROWS, "café", "y"),
        ("X,x\n" + ROWS, "X", "x"),
        ("Body Mass,top.speed\n" + ROWS, "body_mass", "top speed"),
        ("#$_<\\,身高\n" + ROWS, "#$_<\\", "身高"),
        ("# of cars,% late\n" + ROWS, "# of cars", "% late"),
        ("Length, mm;Mass, g\n" + GERMAN, "Length, mm", "Mass, g"),
        ("Body mass  Top speed\n" + ROWS.replace(",", "          "), "body mass", "top speed"),
        ("name,2010,2019\n" + NAMED, "2010", "2019"),
        ("name,2010,2019\n" + NAMED, (), None),
        (
            "Updated,2023-07-25\n\nname,code,1960,2020\n" + "".join(f"z,{row}\n" for row in NAMED.split()),
            "1960",
            "2020",
        ),
        ("name,100m,200m\n" + NAMED, (), None),
        ("Area,People,\n,2010,2019\n" + NAMED, "2010", "2019"),
        (",Men,Women\nname,pay,pay\n" + NAMED, "men pay", "women pay"),
        ("name,pay,pay\n" + NAMED, "2", "3"),
        ("x,y,x\n1,2.5,1\n2,4,2\n3,7.25,3\n5,8,5\nSource: us\n", "x", "y"),
        ("0,1\n" + ROWS, "0", "1"),
        ("name,x,y\n" + NAMED, "x", None),
        ("a,b\n7,7\n8,9\n9,9\n\nx,y\n" + ROWS, "x", "y"),
    ],
)
def test_columns_are_found_by_the_names_that_people_type(read, text, x, y):
    data = read(text, x, y)
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("encoding", "x"),
    [
        *[(name, "Größe €") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")],
        *[("cp1252", name) for name in ("año", "£ price", "µg/m³", "café", "temp °C")],
        *[("gbk", "年份"), ("cp932", "身長"), ("cp949", "연도")],
    ],
)
def test_the_usual_encodings_need_no_option(read, encoding, x):
    data = read(f"{x};y\n{GERMAN}".encode(encoding), (), None)
    assert (data.x_names, data.y.tolist()) == ((x,), Y)


@pytest.mark.parametrize(
    ("encoding", "x"), [("mac-roman", "Größe"), ("cp1250", "Długość"), ("cp1251", "Год")]
)
def test_a_name_in_another_encoding_leads_to_the_option(read, encoding, x):
    content = f"{x};y\n{GERMAN}".encode(encoding)
    with pytest.raises(UserError, match="--encoding"):
        read(content, x)
    assert read(content, x, encoding=encoding).x_names == (x,)


def test_western_accents_need_no_names_even_far_down_a_file(read):
    data = read(("town,x,y\n" + NAMED * 9000 + "São Paulo,£1,2\n").encode("cp1252"), label="town")
    assert (data.n, data.row_name(-1)) == (36001, "São Paulo")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_first_field_that_repeats_is_no_row_name(read, quote):
    data = read("'x','y'\n'1',2.5,9\n'1',4,9\n'3',7.25,9\n".replace("'", quote))
    assert data.y.tolist() == [2.5, 4, 7.25]


def test_an_option_settles_a_short_header(read):
    text = "x,y\n1,10,2.5\n2,20,4\n3,30,7\n"
    assert read(text, extra_field="first").y.tolist() == [2.5, 4, 7]
    assert read(text, extra_field="last").y.tolist() == [10, 20, 30]


def test_options_override_what_the_file_seems_to_be(read):
    assert read("x:y\n1:2\n3:5\n", separator=":").y.tolist() == [2, 5]
    assert read("10,20\n1,2\n3,5\n", (), None, header=1).x_names == ("10",)
    assert read("name,2010,2019\na,1,2\n", "2", "3", header=0).y.tolist() == [2019, 2]
    assert read("Höhe,y\n1,2\n".encode("cp850"), (), None, encoding="cp850").x_names == ("Höhe",)


def test_rows_keep_their_numbers_and_the_summary_accounts_for_each(read):
    data = read(
        "Title\n\nname,x,y\na,1,2\n\nb,NA,3\n# c,0,0\nd,3\ne,4,6\nf,,\ng,5,7\nTotal,13,18\nSource: us\n"
    )
    assert data.row_numbers.tolist() == [4, 9, 11]
    assert data.summary == (
        "Read 'y' against 'x': 3 rows used, 3 dropped (no 'x' in rows 6, 10, marked 'NA'; no 'y' in row 8); "
        "left out row 7 (comments); left out row 12 (totals or summaries); left out row 13 (notes)."
    )


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("x,y\n", {}, "no rows"),
        ("x,y\n1,\n2,\n", {}, "No row has a value"),
        ("x\n1\n2\n", {}, "two or more columns"),
        ("Dear Sam, how are you?\nLove, Jo\n", {}, "two or more columns"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "not a table"),
        (b"\x1f\x8b\x08\x00" + bytes(range(256)) * 9, {}, "compressed, but damaged"),
        ("[[1,2,3,4],\n[5,6,7,8]]", {}, "not a table"),
        ("<html><table><tr><td>1,2", {}, "not a table"),
        (b"PK\x03\x04 cut short", {}, "damaged workbook"),
        ("x,y\n1,10,2.5\n2,20,4\n3,30,7\n", {}, "--extra-field"),
        ("x,y\n1,2,5\n1,4,25\n3,7,5\n", {}, "comma in a number"),
        ("x,y\n1,987\n1,1,234\n2,2,345.5\n", {}, "--extra-field"),
        ("x,y\n1,987\n2,1,234\n3,876\n", {}, "Row 3 has 3 fields"),
        ("name,x,y\na,1,2\nLee, 3rd,2,3\nc,3,5\n", {}, "Row 3 has 4 fields"),
        ("x y z\n1 2 3\n22 4\n3 55 6\n", {}, "Row 3 has 2 fields"),
        ('x,y,note\n1,2,a\n2,3,"b\n3,4,c\n4,5,d\n', {}, "Row 3 has a quote"),
        ("x,x,y\n1,2,3\n2,5,4\n", {}, "position instead: 1 or 2"),
        ("speed,dist\n" + ROWS, {"x": "sped", "y": "dist"}, "Did you mean 'speed'"),
        ("a,b,c,d\n1,2,3,p\n", {"x": (), "y": None}, "numbers in 'a', 'b', 'c'; text in 'd'"),
        ("x,y\n" + ROWS, {"y": "x"}, "chosen twice"),
        ("x,y\n" + ROWS, {"x": "__import__('os')"}, "no column"),
        ("x,y\n" + ROWS, {"sheet": "2"}, "--sheet is for workbooks"),
        ("x,y\n" + ROWS, {"header": 9}, "has 5 rows"),
        ("x,y\n" + ROWS, {"separator": "::"}, "one character"),
        ("x,y\n" + ROWS, {"encoding": "klingon"}, "no text encoding"),
        ("x,y\n" + ROWS, {"decimal": "dot"}, "point or comma"),
        ("é,y\n".encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8"),
        pytest.param("1," * 20_000 + "\n", {}, "limit is 16,384", id="columns"),
        pytest.param("x,y\n" + "1,2\n" * 10_000_001, {}, "limit is 10,000,000", id="rows"),
    ],
)
def test_a_refusal_names_the_cause_in_two_lines(read, content, options, message):
    with pytest.raises(UserError, match=message) as refusal:
        read(content, **options)
    assert str(refusal.value).count("\n") < 2
