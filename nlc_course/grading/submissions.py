"""One notebook for each student, from a folder or a zip file that is only ever read."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from nlc_course.grading import formats, naming, notebooks
from nlc_course.grading.notebooks import Notebook
from nlc_course.grading.roster import Student, folded

MAX_BYTES = 50_000_000
LITTER = {".ipynb_checkpoints", "__MACOSX", ".DS_Store", "Thumbs.db", ".OTTER_LOG", ".git"}

File = tuple[str, Callable[[], IO[bytes]]]


@dataclass
class Submission:
    student: Student
    file: str = ""
    """Empty if nothing was handed in."""
    notebook: Notebook | None = None
    """None if nothing can be graded."""
    notes: list[str] = field(default_factory=list)


def collect(
    source: Path, students: list[Student], assignment: str, fingerprint: str
) -> tuple[list[Submission], list[str]]:
    """A submission for every student, and a line for each file that is no one's."""
    found: dict[Student, list[tuple[str, Notebook | None]]] = defaultdict(list)
    unmatched = []
    for path, opener in files(source):
        if student := naming.owner(path, students):
            found[student] += contents(path, opener)
        else:
            unmatched.append(f"Unmatched file: {path}")
    submissions = [chosen(student, found[student], assignment) for student in students]
    for submission in submissions:
        check_stamp(submission, assignment)
    check_secret(submissions, fingerprint)
    note_copies(submissions)
    return submissions, unmatched


def files(source: Path) -> Iterator[File]:
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            name = path.relative_to(source).as_posix()
            if path.is_file() and not litter(name):
                yield printable(name), partial(io.FileIO, path)
        return
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, FileNotFoundError):
        raise ValueError(f"{source} is neither a folder nor a whole zip file.") from None
    with archive:
        yield from members(archive)


def members(archive: zipfile.ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not name.endswith("/") and not litter(name):
            yield printable(name), partial(archive.open, member)


def litter(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(LITTER & set(path.parts)) or path.name.startswith("._")


def printable(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name)


def contents(
    path: str, opener: Callable[[], IO[bytes]], nested: bool = False
) -> list[tuple[str, Notebook | None]]:
    """A notebook is known by its content, whatever its name. A student's own zip is opened."""
    try:
        with opener() as file:
            content = file.read(MAX_BYTES + 1)
        if not nested and content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                inside = [file for file in members(archive) if ".ipynb" in file[0].lower()][:20]
                found = [contents(f"{path}/{name}", o, nested=True)[0] for name, o in inside]
            return found or [(path, None)]
    except Exception:  # each decompressor has its own errors, and none may stop the batch
        return [(path, None)]
    return [(path, notebooks.parse(content) if len(content) <= MAX_BYTES else None)]


def chosen(
    student: Student, found: list[tuple[str, Notebook | None]], assignment: str
) -> Submission:
    def rank(file: tuple[str, Notebook | None]) -> tuple[bool, bool, int, bool, str]:
        path, notebook = file
        ours = notebook is not None and notebook.stamp.get("assignment") == assignment
        usual = PurePosixPath(path).name == f"{assignment}.ipynb"
        return notebook is not None, ours, naming.upload_number(path), usual, path

    if not found:
        return Submission(student)
    (path, notebook), *others = sorted(found, key=rank, reverse=True)
    submission = Submission(student, path, notebook)
    if notebook is None:
        submission.notes.append(
            f"{path} is damaged, is not a notebook, or is over {MAX_BYTES // 10**6} MB."
        )
    elif rivals := [name for name, other in others if other or ".ipynb" in name.lower()]:
        submission.notes.append(f"Duplicate files: took {path}, and not {', '.join(rivals)}.")
    return submission


def check_stamp(submission: Submission, assignment: str) -> None:
    if not (notebook := submission.notebook):
        return
    try:
        formats.check(notebook.stamp.get("format", 1), submission.file)
        if (other := notebook.stamp.get("assignment", assignment)) != assignment:
            raise ValueError(f"{submission.file} is a notebook of {other!r:.40}.")
        if not any(source.strip() for source in notebook.code):
            raise ValueError(f"{submission.file} holds no code.")
    except ValueError as error:
        submission.notebook = None
        submission.notes.append(str(error))
        return
    if not notebook.stamp:
        submission.notes.append("The notebook bears no mark of a release.")
    if notebook.claimed_id and folded(notebook.claimed_id) != folded(submission.student.id):
        submission.notes.append(
            f"The notebook was made for the id {notebook.claimed_id!r:.40}. "
            f"It was graded on the data of {submission.student.id}."
        )


def check_secret(submissions: list[Submission], fingerprint: str) -> None:
    """One stray notebook is that student's trouble. Many mean that the secret is the wrong one."""
    marks = [(s, s.notebook.stamp.get("fingerprint")) for s in submissions if s.notebook]
    strays = [submission for submission, mark in marks if mark and mark != fingerprint]
    if len(strays) > sum(mark == fingerprint for _, mark in marks):
        raise ValueError(
            f"The notebooks, such as {strays[0].file}, were released with a different secret. "
            "Nothing was graded. Name the file that the release used, with --secret."
        )
    for submission in strays:
        submission.notebook = None
        submission.notes.append(f"{submission.file} was released with a different secret.")


def note_copies(submissions: list[Submission]) -> None:
    alike = defaultdict(list)
    for submission in submissions:
        if submission.notebook:
            alike[tuple(cell.source for cell in submission.notebook.cells)].append(submission)
    for group in alike.values():
        for submission in group if len(group) > 1 else []:
            submission.notes.append(
                f"Duplicate notebook: {len(group)} students handed in this one."
            )
