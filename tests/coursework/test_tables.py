"""The roster and the marking sheet, as spreadsheets save them."""

import csv

import pytest
from nbformat.v4 import new_markdown_cell

from nlc_course.grading import marking, notebooks, roster, sheets
from nlc_course.grading.roster import Student
from nlc_course.grading.submissions import Submission
from tests.coursework.kit import as_bytes, load, released, table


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


def handed(id, answer):
    notebook = released("hw1", id)
    next(cell for cell in notebook.cells if cell.id == "answer-q9").source = answer
    return Submission(Student(id, "Student Öne"), "f", notebooks.parse(as_bytes(notebook)))


def resave(path, rows):
    """As Excel does where the comma is the decimal mark."""
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"id": row["id"].lstrip("0")} for row in reversed(rows))


def test_marks_survive_a_spreadsheet_a_late_student_and_a_changed_answer(tmp_path):
    hw1, sheet = load("hw1"), tmp_path / "marking.csv"
    both = [handed("007", "=First\n\n<b>, a, b, c, d, e, f, g, h, i"), handed("7", "Second")]
    marking.merge(tmp_path, hw1, both)
    rows = [row | {"marker": "me"} for row in table(sheet)]
    assert rows[0]["answer"].startswith("'=First | <b>")
    assert "&lt;b&gt;" in (tmp_path / "answers.html").read_text("utf-8")
    rows[0] |= {"mark": "7,5", "comment": "Good; très"}
    rows[1] |= {"mark": "0"}
    resave(sheet, [dict.fromkeys(rows[0], "") | {"name": "Total", "mark": "7,5"}, *rows])
    typed = sheet.read_bytes()

    marks = marking.merge(tmp_path, hw1, both)
    assert [marks[p].mark for p in [("007", "q9"), ("7", "q9"), ("7", "q10")]] == [7.5, 0, None]
    assert sheet.read_bytes() == typed

    marking.merge(tmp_path, hw1, [handed("007", "Rewritten"), handed("8", "Late")])
    assert (tmp_path / "marking.1.bak").read_bytes() == typed
    marks = marking.read(tmp_path, hw1)
    assert len(marks) == 6 and (marks["007", "q9"].mark, marks["7", "q9"].mark) == (7.5, 0)
    assert marks["007", "q9"].cells.items() >= {
        ("id", "007"), ("comment", "Good; très"), ("marker", "me"), ("answer", "Rewritten"),
        ("attention", marking.CHANGED),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mark": "9"}, "row 3: the mark '9' is not a number from 0 to 8"),
        ({"mark": "07. Mai"}, "not a number"),
        ({"mark": "-1"}, "not a number"),
        ({"ref": ""}, "lost its ref"),
        ({"ref": "v2/new"}, "format 2, and this nlc reads up to 1"),
        ({"ref": "v1/hw2/q9/007/0"}, "another assignment"),
        ({"ref": "v1/hw1/q10/007/0"}, "repeats"),
    ],
)
def test_a_faulty_sheet_is_refused_and_left_alone(tmp_path, change, message):
    marking.merge(tmp_path, load("hw1"), [handed("007", "A")])
    first, second = table(sheet := tmp_path / "marking.csv")
    resave(sheet, [first | change, second])
    typed = sheet.read_bytes()
    with pytest.raises(ValueError, match=message):
        marking.merge(tmp_path, load("hw1"), [handed("007", "B")])
    assert sheet.read_bytes() == typed


def test_the_page_of_answers_formats_the_question_and_points_out_a_copy(tmp_path):
    answers = {"1": "My *own* words", "2": "Others", "3": "My  *own*\nwords"}
    marking.merge(tmp_path, load("hw1"), [handed(*pair) for pair in answers.items()])
    page = (tmp_path / "answers.html").read_text("utf-8")
    assert "<h1>Question 9" in page and "<b>Rubric.</b>" in page and "My *own* words" in page
    assert page.count("The same words") == 1  # blank answers are not copies
    assert "3, Student Öne</h2>\n<p><mark>The same words as 1." in page


def test_an_answer_is_found_in_added_cells_and_in_the_question_without_ids_or_tags():
    notebook = released("hw1", "007")
    at = [cell.id for cell in notebook.cells].index("answer-q9")
    notebook.cells[at + 1].source += "\nTyped into the question."
    notebook.cells[at + 1 : at + 1] = [new_markdown_cell("One."), new_markdown_cell("## Two")]
    for cell in notebook.cells:
        del cell["id"], cell["metadata"]
    assert notebooks.written_answers(notebooks.parse(as_bytes(notebook)), load("hw1")) == {
        "q9": "One.\n\n## Two",
        "q10": "Typed into the question.",
    }
