"""The feedback and the page of answers."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from nlc_course.grading.intake import answers, notebooks
from tests.coursework.kit import added, as_bytes, edited, hand_in, load, released, seed
from tests.coursework.leaks import leaks_in_file

GRADE = "grade hw1 in --roster roster.csv --out grades"
NASTY = '<script>alert(1)</script><img src=x onerror="alert(1)">'


def read(path):
    return BeautifulSoup(Path("grades", path).read_text("utf-8"), "html.parser")


def test_feedback_is_the_notebook_with_outputs_points_and_hints_in_place(nlc):
    notebook = edited(
        released("hw1", "007"), "def predict(scores):\n    ...", "import absent\npredict = abs"
    )
    added(notebook, "## Question 9", "print('α', 6 * 7)\nplt.plot([1, 2])\nplt.show()\n2 ** 10")
    saved = new_code_cell(
        "import seaborn_of_mine", outputs=[new_output("stream", text="As I saw it")]
    )
    notebook.cells.append(saved)
    hand_in(Path("in"), "007.ipynb", notebook)
    assert "First error, in code cell 8: ModuleNotFoundError: No module named 'absent'." in nlc(
        GRADE
    )

    page = read("feedback/007.html")
    text = page.get_text()
    order = ["predict = abs", "In grading: ModuleNot", "the model (0 of 8)", "Return -1 or +1"]
    order += ["Differentiate the cost", "α 42", "1024", "why not polynomials? (not marked yet)"]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert page.find("math") and "\\frac" not in text and "unpacked" not in text
    assert leaks_in_file("a.html", Path("grades/feedback/007.html").read_bytes()) == []
    for each in (page, read("answers.html")):
        assert "As I saw it" in each.get_text() and "α 42" in each.get_text()
        assert [image["src"][:15] for image in each("img")] == ["data:image/png;"]


def test_a_students_text_stays_text(nlc):
    notebook = released("hw1", "007")
    bundle = {"text/html": NASTY, "text/plain": NASTY}
    outputs = [new_output("display_data", each) for each in (bundle, {"image/png": f'">{NASTY}'})]
    outputs.append(new_output("display_data", {"image/svg+xml": NASTY}))
    notebook.cells += [
        new_markdown_cell(
            rf"{NASTY} $\text{{{NASTY}}} \href{{javascript:a}}{{b}}$ [a](javascript:a)"
        ),
        new_markdown_cell(rf"$$\frac{{{NASTY}$$ ![](attachment:a)", attachments={"a": bundle}),
        new_code_cell(f"raise OSError('{NASTY}\x1b[2J')", outputs=outputs),
    ]
    notebook.cells[-1]["outputs"] += [None, {"data": 5, "text": [1]}]
    hand_in(Path("in"), "007/a&amp;b.ipynb", notebook)
    assert "\x1b" not in nlc(GRADE)
    for page in map(read, ("feedback/007.html", "answers.html")):
        assert NASTY in page.get_text() and not page.select("script, [onerror], [href^=java]")
    assert "a&amp;b" in read("feedback/007.html").get_text()


def test_the_page_of_answers_shows_the_rubric_and_points_out_a_copy(nlc):
    Path("roster.csv").write_text("id,name\n1,A\n2,B\n3,C\n")
    for id, text in {"1": "My *own* words", "2": "Others", "3": "My  *own*\nwords"}.items():
        notebook = released("hw1", id)
        next(cell for cell in notebook.cells if cell.id == "answer-q9").source = text
        hand_in(Path("in"), f"{id}.ipynb", notebook)
    nlc(GRADE)
    page = read("answers.html")
    assert page.find("strong", string="Rubric.") and page.find("em", string="own")
    (copy,) = page("mark")  # blank answers are not copies
    assert (copy.find_previous("h3").text, copy.text) == ("3, C", "The same words as 1.")


@pytest.mark.parametrize("stamped", [True, False])
def test_an_answer_is_found_in_added_cells_and_in_the_question_without_ids_or_tags(stamped):
    notebook = released("hw1", "007")
    at = [cell.id for cell in notebook.cells].index("answer-q9")
    notebook.cells[at + 1].source += "\nTyped into the question."
    notebook.cells[at + 1 : at + 1] = [new_markdown_cell("One."), new_markdown_cell("## Two")]
    notebook.cells.append(new_markdown_cell("After the last cell."))
    for cell in notebook.cells:
        del cell["id"], cell["metadata"]
    parsed = notebooks.parse(as_bytes(notebook))
    parsed = parsed if stamped else notebooks.Notebook(parsed.cells, {})
    found = answers.written(parsed, answers.outline_for(parsed, load("hw1"), seed("hw1")))
    assert {question: answers.as_text(cells) for question, cells in found.items()} == {
        "q9": "One.\n\n## Two",
        "q10": "Typed into the question.\n\nAfter the last cell.",
    }
