"""The marking sheet: written answers go out, and the instructor's marks come back."""

import hashlib
import html
import re
from dataclasses import dataclass
from pathlib import Path

from nlc_course.grading import formats, sheets
from nlc_course.grading.master import Assignment
from nlc_course.grading.notebooks import written_answers
from nlc_course.grading.submissions import Submission

SHEET = "marking.csv"
COLUMNS = ["id", "name", "question", "out_of", "mark", "comment", "attention", "answer", "ref"]
# A row is known by its ref, which no spreadsheet rewrites as it does an id such as 007.
REF = re.compile(r"v1/(?P<assignment>[^/]+)/(?P<question>[^/]+)/(?P<id>[^/]+)/(?P<digest>\w+)")
CHANGED = "The answer changed after it was marked. Check the mark, then clear this cell."
MAX_CHARACTERS = 4000
STYLE = (
    "body{max-width:50em;margin:auto;padding:1em;font-family:sans-serif;line-height:1.4}"
    "h2{font-size:1.1em}pre{white-space:pre-wrap;overflow-wrap:anywhere}"
)

Place = tuple[str, str]  # an id and a question


@dataclass
class Row:
    cells: dict[str, str]
    mark: float | None = None
    digest: str = ""
    """Of the answer that the row shows."""


def read(out: Path, assignment: Assignment) -> dict[Place, Row]:
    path, rows = out / SHEET, dict[Place, Row]()
    worth = {question.name: question.points for question in assignment.written}
    for number, cells in (sheets.read(path, ["mark", "ref"]) if path.exists() else {}).items():
        where = f"{path}, row {number}"
        if not cells["ref"] and "question" in cells and cells["question"] not in worth:
            continue  # a row of the instructor's own, such as a total
        if version := re.match(r"v(\d+)/", cells["ref"]):
            formats.check(int(version[1]), where)
        ref = REF.fullmatch(cells["ref"])
        if not ref:
            raise ValueError(f"{where} has lost its ref. Restore that cell, or delete the row.")
        if ref["assignment"] != assignment.name or ref["question"] not in worth:
            raise ValueError(f"{where} belongs to another assignment. Choose a new folder.")
        if (ref["id"], ref["question"]) in rows:
            raise ValueError(f"{where} repeats {ref['question']} of {ref['id']}. Delete one row.")
        mark = number_in(cells["mark"], worth[ref["question"]], where)
        rows[ref["id"], ref["question"]] = Row(cells, mark, ref["digest"])
    return rows


def number_in(text: str, most: float, where: str) -> float | None:
    """Marks are small, so a comma is a decimal comma."""
    if not text:
        return None
    if re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)", text):
        mark = float(text.replace(",", "."))
        if mark <= most:
            return mark
    raise ValueError(f"{where}: the mark {text!r} is not a number from 0 to {most:g}.")


def merge(out: Path, assignment: Assignment, submissions: list[Submission]) -> dict[Place, Row]:
    """Add the answers that are new or changed. Without any, the sheet is not touched."""
    rows, changed = read(out, assignment), False
    answers = {
        s.student: written_answers(s.notebook, assignment) for s in submissions if s.notebook
    }
    page = [f"<!doctype html><meta charset=utf-8><title>{html.escape(assignment.name)}</title>"]
    page.append(f"<style>{STYLE}</style>")
    for question in assignment.written:
        page.append(formatted(f"{question.prompt}\n\n{question.model_answer}"))
        first_with: dict[str, str] = {}
        for student, texts in answers.items():
            text = texts[question.name] or "(No answer was found.)"
            page.append(f"<h2>{html.escape(f'{student.id}, {student.name}')}</h2>")
            first = first_with.setdefault(" ".join(text.split()), student.id)
            if texts[question.name] and first != student.id:
                page.append(f"<p><mark>The same words as {html.escape(first)}.</mark></p>")
            page.append(f"<pre>{html.escape(text)}</pre>")
            digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
            row = rows.setdefault((student.id, question.name), Row({}))
            if row.digest == digest:
                continue
            changed, row.digest = True, digest
            if row.mark is not None:
                row.cells["attention"] = CHANGED
            row.cells |= {
                "name": student.name,
                "question": question.name,
                "out_of": f"{question.points:g}",
                "answer": one_line(text),
                "ref": f"v{formats.FORMAT}/{assignment.name}/{question.name}/{student.id}/{digest}",
            }
    formats.write(out / "answers.html", "\n".join(page))
    if changed or not (out / SHEET).exists():
        write(out, rows)
    return rows


def write(out: Path, rows: dict[Place, Row]) -> None:
    """The old sheet's answers and columns are all kept, and so is a copy of it."""
    if (out / SHEET).exists():
        formats.back_up(out / SHEET)
    columns = dict.fromkeys([*COLUMNS, *(name for row in rows.values() for name in row.cells)])
    table = [row.cells | {"id": id} for (id, _), row in rows.items()]
    sheets.write(out / SHEET, list(columns), table)


def one_line(text: str) -> str:
    line = " | ".join(filter(None, map(str.strip, text.splitlines())))
    line = "".join(c if c.isprintable() else " " for c in line)
    return line[:MAX_CHARACTERS] + (" (More in answers.html.)" if line[MAX_CHARACTERS:] else "")


def formatted(markdown: str) -> str:
    """A question's heading, paragraphs, code and emphasis. A formula keeps its TeX."""
    tags = {"`": "code", "$": "i", "**": "b", "*": "em"}
    text = re.sub(
        r"(`|\$|\*\*?)(\S.*?)\1",
        lambda span: f"<{tags[span[1]]}>{span[2]}</{tags[span[1]]}>",
        html.escape(markdown),
    )
    title, _, body = text.partition("\n")
    paragraphs = (f"<p>{part}</p>" for part in body.strip().split("\n\n"))
    return f"<h1>{title.lstrip('# ')}</h1>{''.join(paragraphs)}"
