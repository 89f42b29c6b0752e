"""The class list."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from nlc_course.grading import sheets

UNFIT = re.compile(r'[/\\:*?"<>|]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)$|.{101}', re.IGNORECASE)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    lms_id: str = ""
    """The number in Canvas's or Moodle's file names, where the name is not enough."""


def folded(id: str) -> str:
    """What is left of an id on a disk that ignores case."""
    return unicodedata.normalize("NFC", id).strip().casefold()


def read(path: Path) -> list[Student]:
    students: list[Student] = []
    seen: dict[str, int] = {}
    for number, row in sheets.read(path, ["id", "name"]).items():
        id, where = row["id"], f"{path}, row {number}"
        if not id:
            raise ValueError(f"{where} has no id. Fill it in, or delete the row.")
        if not row["name"]:
            raise ValueError(f"{where}: {id!r} has no name. Fill it in, or delete the row.")
        if ROUNDED.fullmatch(id):
            raise ValueError(
                f"{where}: a spreadsheet has rounded the id to {id}. Format the column as text, "
                "and enter the ids again."
            )
        if UNFIT.search(id) or not id.isprintable():
            raise ValueError(f"{where}: the id {id!r} cannot be the name of a folder.")
        if seen.setdefault(folded(id), number) != number:
            raise ValueError(f"{where}: the id {id} is also in row {seen[folded(id)]}.")
        students.append(Student(id, " ".join(row["name"].split()), row.get("lms_id", "")))
    if not students:
        raise ValueError(f"{path} lists no students.")
    return students
