"""Rosters, as spreadsheets and learning platforms save them."""

import csv

import openpyxl
import pytest

from nlc_course.grading import sheets
from nlc_course.grading.intake import roster
from nlc_course.grading.intake.roster import Student
from tests.coursework.exports import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    CANVAS_SPLIT,
    GERMAN,
    MOODLE,
    WORKSHEET,
)


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Student Öne\n7,Student Two\n".encode(),
        "Name;ID;Group\r\nStudent Öne;007;a,b\r\nStudent Two;7;\r\n;;\r\n".encode("cp1252"),
        "Class list\n\n id \tname\n007\tStudent  Öne\n 7\tStudent Two".encode("utf-16"),
        '"id","name"\n"007","Student Öne"\n"7","Student Two"\n'.encode("utf-8-sig"),
    ],
)
def test_a_roster_is_read_as_it_was_saved(tmp_path, content):
    (tmp_path / "r.csv").write_bytes(content)
    assert roster.read(tmp_path / "r.csv") == [
        Student("007", "Student Öne"),
        Student("7", "Student Two"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("number,name\n1,A", "columns id and name"),
        ("id,name\n", "no students"),
        ("id,name\na1,A\nA1,B", "row 3: the id A1 is also in row 2"),
        ("id,name\n,A", "row 2 has no id"),
        ("id,name\n1,A\nExported today,", "row 3: 'Exported today' has no name"),
        ("id,name\n../a,A", "name of a folder"),
        ("id;name\n1,23E+11;A", "rounded"),
        ("id,name,id\n1,A,2", "two columns"),
        ('id,name\n1,A\n2,"B\n3,C\n4,"D"', "quotation mark .* row 3"),
        ("PK\3\4", "workbook"),
    ],
)
def test_a_faulty_roster_is_refused_with_the_place(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        roster.read(tmp_path / "r.csv")


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_on(tmp_path, separator):
    texts = ["=1+1", " +1", "-1", "@A", "\t=1", "a;=1", "a,=1", 'a;"=1"', "a\n=1"]
    sheets.write(tmp_path / "t.csv", ["a", "b"], [{"a": text, "b": text} for text in texts])
    with (tmp_path / "t.csv").open(newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert cells and not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (CANVAS.encode("utf-8-sig"), "s1 s2 4413"),
        (CANVAS_SPLIT.encode(), "s1 s2"),
        (MOODLE.encode(), "s1@example.org s2@example.org s3@example.org"),
        (WORKSHEET.encode("utf-8-sig"), "s1@example.org s2@example.org s3@example.org"),
        (GERMAN.encode(), "s1@example.org s2@example.org s3@example.org"),
        (BLACKBOARD.encode("utf-16"), "s1 s2 s3"),
        (BRIGHTSPACE.encode(), "s1 s2 s3"),
    ],
    ids=["Canvas", "Canvas, split", "Moodle", "worksheet", "German", "Blackboard", "Brightspace"],
)
def test_a_platforms_export_is_a_roster(tmp_path, content, ids):
    (tmp_path / "export.xls").write_bytes(content)
    students = roster.read(tmp_path / "export.xls")
    assert [student.id for student in students] == ids.split()
    assert sorted(students[1].name.replace(",", "").split()) == ["Student", "Łwo"]


def test_a_workbook_is_a_roster(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["My class"],
        [],
        ["Name", "ID"],
        ["A One", 7],
        ["B Two", 123456789012],
        ["C", "08"],
    ]:
        book.active.append(row)
    book.active["B4"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    assert [s.id for s in roster.read(tmp_path / "r.xlsx")] == ["007", "123456789012", "08"]
    (tmp_path / "r.xlsx").write_text("id,name")
    with pytest.raises(ValueError, match="save it again"):
        roster.read(tmp_path / "r.xlsx")
