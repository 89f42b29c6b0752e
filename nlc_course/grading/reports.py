"""The gradebook, the feedback, and the list of what needs a look."""

from pathlib import Path
from typing import Any

from nlc_course.grading import formats, sheets
from nlc_course.grading.marking import Place, Row
from nlc_course.grading.master import Assignment
from nlc_course.grading.submissions import Submission
from nlc_course.grading.supervisor import Result

UNGRADED = {
    "missing": "No file of yours was found.",
    "unreadable": "Your file arrived, but is damaged or is not your notebook for this assignment.",
}


def write(
    out: Path,
    assignment: Assignment,
    submissions: list[Submission],
    results: dict[str, Result],
    marks: dict[Place, Row],
    unmatched: list[str],
) -> list[dict[str, Any]]:
    rows = []
    for submission in submissions:
        id = submission.student.id
        own = {question: row for (whose, question), row in marks.items() if whose == id}
        rows.append(row := entry(assignment, submission, results.get(id), own))
        text = feedback(assignment, row, results.get(id), own)
        formats.write(out / "feedback" / f"{id}.txt", text)
    questions = [question.name for question in assignment.questions]
    columns = ["id", "name", "status", *questions, "total", "unmarked", "notes", "format"]
    lines = [*unmatched, *(f"{row['id']}: {row['notes']}" for row in rows if row["notes"])]
    gradebook, as_written = out / "gradebook.csv", out / "results" / "gradebook.written"
    if gradebook.exists() and not (
        as_written.exists() and as_written.read_bytes() == gradebook.read_bytes()
    ):
        lines.append(
            f"gradebook.csv had been edited, and is kept as {formats.back_up(gradebook).name}. "
            "Only the marks in marking.csv are merged."
        )
    for path in (gradebook, as_written):
        sheets.write(path, columns, rows)
    formats.write(out / "report.txt", "".join(f"{line}\n" for line in lines))
    return rows


def entry(
    assignment: Assignment, submission: Submission, result: Result | None, marks: dict[str, Row]
) -> dict[str, Any]:
    """A row of the gradebook. None is an empty cell."""
    notes, points = list(submission.notes), dict[str, float]()
    typed = {question: row.mark for question, row in marks.items() if row.mark is not None}
    if result is None:
        status = "unreadable" if submission.file else "missing"
        if typed:
            notes.append("The marking sheet has marks from an earlier run. They are not counted.")
    else:
        status = "timed out" if result.timed_out else "graded"
        points = {q: round(value, 2) for q, value in (result.points | typed).items()}
        notes += result.stops
        if result.errors:
            notes.append(f"Cells with errors: {len(result.errors)}.")
        notes += [
            f"{q}: {row.cells['attention']}"
            for q, row in marks.items()
            if row.cells.get("attention")
        ]
    return {
        "id": submission.student.id,
        "name": submission.student.name,
        "status": status,
        **points,
        "total": sum(points.values()) if points else None,
        "unmarked": len(assignment.written) - len(typed) if result else None,
        "notes": " ".join(notes),
        "format": formats.FORMAT,
    }


def feedback(
    assignment: Assignment, row: dict[str, Any], result: Result | None, marks: dict[str, Row]
) -> str:
    lines = [f"{assignment.name}: {row['name']} ({row['id']})", f"Status: {row['status']}"]
    if result is None:
        return "\n".join([*lines, f"{UNGRADED[row['status']]} Speak to your instructor.", ""])
    if row["total"] is not None:
        most = sum(question.points for question in assignment.questions)
        lines.append(
            f"Total: {row['total']:g} of {most:g}" + (" so far" if row["unmarked"] else "")
        )
    for question in assignment.questions:
        title = question.prompt.partition("\n")[0].lstrip("# ")
        earned = row.get(question.name)
        absent = "not marked yet" if question.written else "not graded"
        score = absent if earned is None else f"{earned:g} of {question.points:g}"
        lines += ["", f"{title} ({score})"]
        lines += [f"  - {hint}" for hint in result.hints.get(question.name, [])]
        if question.name in marks and (comment := marks[question.name].cells.get("comment")):
            lines.append(f"  - {comment}")
    if trouble := troubles(result):
        lines += ["", "When your notebook ran:", *(f"  - {line}" for line in trouble)]
    return "\n".join([*lines, ""])


def troubles(result: Result) -> list[str]:
    return [*result.stops, *(f"{cell}: {error}" for cell, error in result.errors.items())]
