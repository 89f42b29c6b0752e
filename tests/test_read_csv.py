import io

import numpy as np
import pytest

from nlc._inputs import cells
from nlc._installed import shipped
from nlc.datasets import load, read_csv

CLEAN = "length,mass,kind\n5.1,3750.5,Adélie\n-4.25,1200,NA\n0.5,980,None\n6,12.5,NA\n"
X, Y = [[5.1, -4.25, 0.5, 6], [3750.5, 1200, 980, 12.5]], ["Adélie", "NA", "None", "NA"]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, encoding="utf-8", **options):
    return read_csv(io.BytesIO(text.encode(encoding)), **options)


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": each_line(GERMAN, lambda s: '"' + s.replace(";", '","') + '"'),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "title": "Birds\n" + CLEAN,
    "padded title": "Birds of 2024;;\n;;\n" + GERMAN,
    "title with commas": "Birds, by mass, in grams\n\n" + CLEAN,
    "dated title": "Exported,2024\n" + CLEAN,
    "Excel's hint": "sep=;\n" + GERMAN,
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": each_line(CLEAN, lambda s: f",{s},,"),
    "spaces": each_line(CLEAN, lambda s: " " + s.replace(",", " , ") + "\u00a0"),
    "row numbers": "".join(f"{n or ''},{s}\n" for n, s in enumerate(CLEAN.splitlines())),
    "grouped": GERMAN.replace("3750", "3.750").replace("1200", "1.200").replace("-", "−"),
    "grouped by spaces": GERMAN.replace("3750", "3\u202f750"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_table(form):
    data = read(FORMS[form])
    assert (data.x.tolist(), data.y.tolist()) == (X, Y)
    assert (data.input_names, data.label_name) == (["length", "mass"], "kind")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings(encoding):
    data = read(GERMAN.replace("mass", "Größe €"), encoding)
    assert (data.y.tolist(), data.input_names) == (Y, ["length", "Größe €"])


def test_a_named_encoding():
    content = io.BytesIO(CLEAN.replace("Adélie", "пингвин").encode("cp1251"))
    assert read_csv(content, encoding="cp1251").y[0] == "пингвин"


@pytest.mark.parametrize("title", ["", "Birds\n\n"])
def test_no_header(title):
    data = read(title + CLEAN.split("\n", 1)[1])
    assert (data.x.tolist(), data.y.tolist(), data.input_names) == (X, Y, ["x1", "x2"])


@pytest.mark.parametrize("header", ["2019,2020,trend", "0,1,2"])
def test_a_header_of_numbers(header):
    assert read(header + "\n" + "1.5,2,0\n3,4,1\n" * 3).x.shape == (2, 6)


def test_columns_by_name_or_position():
    text = "kind,note,b,a\nx,fine,1,2\ny,,3,4\n"
    for options in [{"label": "kind", "inputs": ["a", "b"]}, {"label": 0, "inputs": [-1, 2]}]:
        data = read(text, **options)
        assert (data.x.tolist(), data.y.tolist()) == ([[2, 4], [1, 3]], ["x", "y"])


@pytest.mark.parametrize(
    ("written", "labels"),
    [(["1.0", "-1"], [1, -1]), (["007", "7"], ["007", "7"]), (["1", "NA"], ["1", "NA"])],
)
def test_labels(written, labels):
    assert read("x,y\n1,{}\n2,{}\n".format(*written)).y.tolist() == labels


def test_labels_that_differ_in_case_are_flagged():
    with pytest.warns(UserWarning, match="'Yes' and 'yes'"):
        read("x,y\n1,yes\n2,Yes\n3,no\n")


@pytest.mark.parametrize("name", ["threshold", "layers"])
def test_a_point_per_column(tmp_path, name):
    data, path = load(name), tmp_path / "turned.csv"
    np.savetxt(path, np.vstack([data.x, data.y]), delimiter=",")
    turned = read_csv(path, points="columns")
    assert np.array_equal(turned.x, data.x)
    assert turned.y.tolist() == data.y.tolist()
    with pytest.raises(ValueError, match='points="columns"'):
        read_csv(path)


def test_the_course_tables_read_as_they_load():
    for path in shipped("datasets").glob("*.csv"):
        assert np.array_equal(read_csv(path).x, load(path.stem).x)
        assert np.array_equal(read_csv(path).y, load(path.stem).y)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("T\n\n" + CLEAN.replace("980", ""), {}, r"row 6, column 2 \('mass'\): the cell is empty"),
        (CLEAN.replace("980", "98O"), {}, "row 4, column 2.*'98O' is not a number"),
        (CLEAN.replace("980", "inf"), {}, "row 4, column 2"),
        (CLEAN.replace("980", "1e999"), {}, "row 4, column 2"),
        (CLEAN.replace("5.1,3750.5", "5.l,375O"), {}, "row 2, column 1"),
        ("1.x,a\n2,b\n3,a\n", {}, "row 1, column 1"),
        ("abc,0\n2,1\n3,0\n", {}, "row 1, column 1"),
        (",,a\n2,1,b\n3,1,a\n", {}, "row 1, column 1"),
        ("1,2\n2,1,b\n3,1,a\n4,1,a\n", {}, "label in row 1, column 3 is empty"),
        (CLEAN.replace("None", ""), {}, "label in row 4"),
        (CLEAN.replace("0.5,980", "0,5,980"), {}, "Row 4 has more cells"),
        (CLEAN.replace("Adélie", '"Adélie'), {}, "quotation mark"),
        (CLEAN.replace("Adélie", '"Adélie').replace("None", 'None"'), {}, "mark.*in row 2"),
        (GERMAN.replace("1200", "1.200"), {}, "row 3.*two ways.*decimal="),
        ('x,y\n"1,200",a\n"3,400",b\n', {}, "two ways"),
        ("name,x,y\nann,1,a\nbob,2,b\n", {}, "'name' does not hold numbers.*inputs="),
        (CLEAN, {"label": "Kind"}, "no columns named 'Kind'.*'kind'"),
        ("a,a,y\n1,2,3\n", {"inputs": ["a"]}, "2 columns named"),
        (CLEAN, {"inputs": ["kind"]}, "not among the inputs"),
        ("1,2,x,4\n0,1,0,1\n", {"points": "columns"}, "row 1, column 3"),
        ("1 2 a\n3 4 b\n", {}, "one column"),
        ("a,b,y\n", {}, "no numbers"),
        ("\n \n", {}, "empty"),
        ("PK\3\4workbook", {}, "CSV UTF-8"),
    ],
)
def test_faults_are_located(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_decimal_settles_what_is_open():
    text = 'x,y\n"1,200",a\n"3,400",b\n'
    assert read(text, decimal=",").x.tolist() == [[1.2, 3.4]]
    assert read(text, decimal=".").x.tolist() == [[1200, 3400]]


def test_size_limit(monkeypatch):
    monkeypatch.setattr(cells, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="over the limit"):
        read(CLEAN)
