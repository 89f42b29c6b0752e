"""Whose file is this? Folders by id, and the names that Canvas and Moodle give to downloads."""

import re
import unicodedata
from pathlib import PurePosixPath

from nlc_course.grading.roster import Student, folded

# canvas-lms, lib/content_zipper.rb: sortable name, LATE, user id, attachment id, the file's name.
CANVAS = re.compile(r"(?P<name>.*?)_(?:LATE_|late_)?(?P<number>\d+)_(?P<upload>\d+)_.+")
# moodle, mod/assign/classes/downloader.php: full name, participant number, plugin. That is a
# folder, or the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.+")


def owner(path: str, students: list[Student]) -> Student | None:
    """The outermost part of the path that names anyone decides."""
    ids = {folded(student.id): student for student in students}
    parts = PurePosixPath(path).parts
    for part in [*parts, PurePosixPath(path).stem]:
        if folded(part) in ids:
            return ids[folded(part)]
        if match := MOODLE.fullmatch(part):
            return named(match, students, number_is_id=False)
        if part == parts[-1] and (match := CANVAS.fullmatch(part)):
            return named(match, students, number_is_id=True)
    return None


def named(match: re.Match[str], students: list[Student], number_is_id: bool) -> Student | None:
    """The service's number is its own, and may equal another student's id. So names come first."""
    number, name = match["number"], "".join(words(match["name"]))
    found = [student for student in students if student.lms_id == number]
    if not found:
        free = [student for student in students if not student.lms_id]
        found = [student for student in free if name in spellings(student.name)]
        if len(found) > 1 or (not found and number_is_id):
            found = [student for student in found or free if student.id == number]
    return found[0] if len(found) == 1 else None


def spellings(name: str) -> set[str]:
    """The words run together, starting from each: the family name may come first or last.

    >>> sorted(spellings("Student O'Ñe"))
    ['nestudento', 'onestudent', 'studentone']
    """
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def upload_number(path: str) -> int:
    """Canvas numbers its uploads in order. Elsewhere this is 0."""
    match = CANVAS.fullmatch(PurePosixPath(path).name)
    return int(match["upload"]) if match else 0
