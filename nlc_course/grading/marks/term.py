"""The term's totals, from the folder of grades of each assignment."""

import hashlib
from pathlib import Path
from typing import Any

from nlc_course.grading import formats, sheets
from nlc_course.grading.intake.roster import folded
from nlc_course.grading.marks import gradebook
from nlc_course.grading.marks.marking import SHEET

SETTINGS = "grading.json"


def sheet_digest(folder: Path) -> str:
    path = folder / SHEET
    return hashlib.sha256(path.read_bytes()).hexdigest()[:20] if path.exists() else ""


def graded(folder: Path) -> tuple[dict[str, Any], dict[str, gradebook.Line]]:
    """A folder's settings, and its gradebook by id. It must hold all that has been typed."""
    settings, lines = (
        formats.stored(folder / SETTINGS),
        gradebook.lines(folder / gradebook.AS_WRITTEN),
    )
    if not settings or not lines:
        raise ValueError(f"{folder} holds no grades. Name the folders that grade wrote.")
    if settings.get("sheet") != sheet_digest(folder) or any(gradebook.edits(folder)):
        raise ValueError(
            f"{folder} has been edited, or nlc updated, since it was graded. Run its grade command "
            "again, so that every mark counts."
        )
    return settings, {folded(line["id"]): line for line in lines}


def total(folders: list[Path], out: Path) -> None:
    found = list(map(graded, folders))
    books = {settings["assignment"]: book for settings, book in found}
    open_steps = {settings["assignment"]: settings["open"] for settings, _ in found}
    if len(books) < len(folders):
        raise ValueError("Two of these folders are of one assignment. Name each assignment once.")
    if out.suffix.lower() != ".csv" or out.name in (gradebook.BOOK, SHEET):
        raise ValueError(f"--out names a new CSV file, such as term.csv, not {out}.")
    rows = []
    for id, first in {id: line for book in books.values() for id, line in book.items()}.items():
        row: dict[str, object] = {"id": first["id"], "name": first["name"]}
        earned, most, notes = 0.0, 0.0, []
        for name, book in books.items():
            line = book.get(id) or {**next(iter(book.values())), "status": "not on the roster"}
            row[name] = points = sheets.number(line["total"]) if id in book else None
            earned, most = earned + (points or 0), most + float(line["out_of"])
            if points is None:
                notes.append(f"{name}: {line['status']}, counted as 0.")
            elif to_do := open_steps[name].get(line["id"]):
                notes.append(f"{name}: still to {to_do}.")
        percent = 100 * earned / most if most else None
        rows.append(
            row | {"total": earned, "out_of": most, "percent": percent, "notes": " ".join(notes)}
        )
    if out.exists():
        print(f"The earlier {out.name} is kept as {formats.back_up(out).name}.")
    sheets.write(out, list(rows[0]), rows)
    for row in rows:
        if row["notes"]:
            print(f"{row['id']}: {row['notes']}")
    print(f"Wrote {out}: {len(rows)} students, {', '.join(books)}.")
