"""Every file that a folder of grades has been given, so that late work adds to the class."""

from pathlib import Path

from nlc_course.grading import formats
from nlc_course.grading.intake.files import File

FOLDER = "submissions"
INDEX = "index.json"


def read(out: Path) -> list[File]:
    index = out / FOLDER / INDEX
    if not index.exists():
        return []
    try:
        files = []
        for entry in formats.stored(index)["files"]:
            digest = entry.pop("digest")
            content = (out / FOLDER / f"{digest}.ipynb").read_bytes() if digest else b""
            files.append(File(**entry, content=content))
    except (KeyError, TypeError, FileNotFoundError):
        raise ValueError(
            f"{out / FOLDER} is damaged. Delete that folder, and grade every download again. "
            "Your marks are safe."
        ) from None
    return files


def merged(earlier: list[File], new: list[File], late: bool) -> list[File]:
    """``late`` is said of the files that were not there before."""
    names, digests = {file.name for file in new}, {file.digest for file in new}
    readable = {file.name: file.digest for file in new if file.digest}

    def is_superseded(file: File) -> bool:
        """By a notebook put in its place, or by itself under another name."""
        if file.source not in {each.source for each in new[:1]}:
            return False
        if file.name in names:
            return readable.get(file.name, file.digest) != file.digest
        return not file.digest or file.digest in digests

    kept = [file for file in earlier if not is_superseded(file)]
    known = {(file.name, file.digest) for file in kept}
    was_late = {file.digest: file.late for file in earlier if file.digest and file not in kept}
    run = 1 + max((file.run for file in earlier), default=0)
    for file in new:
        if (file.name, file.digest) not in known:
            file.run, file.late = run, was_late.get(file.digest, late)
            kept.append(file)
    return kept


def write(out: Path, files: list[File]) -> None:
    for file in files:
        if file.digest and not (path := out / FOLDER / f"{file.digest}.ipynb").exists():
            formats.write(path, file.content)
    fields = ("source", "path", "inner", "run", "late", "digest")
    entries = [{name: getattr(file, name) for name in fields} for file in files]
    formats.store(out / FOLDER / INDEX, {"files": entries})
