"""nlc start: a student's own folder of notebooks and data."""

from collections.abc import Iterator
from pathlib import Path

from nlc._installed import needs, shipped
from nlc_course.extras import EXTRAS

with needs("notebooks", "nlc start", EXTRAS):
    import nbformat

    from nlc_course.lessons import student


def write_missing(folder: Path) -> tuple[int, int]:
    """Write every file that is not there yet. Returns how many were written, and how many kept."""
    written = kept = 0
    for name, text in files():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
            written += 1
        except FileExistsError:
            kept += 1
    return written, kept


def files() -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    for name, notebook in student.notebooks():
        yield f"{name}.ipynb", nbformat.writes(notebook)
    folder = shipped("datasets")
    for path in [*sorted(folder.rglob("*.csv")), folder / "README.md"]:
        yield f"datasets/{path.relative_to(folder).as_posix()}", path.read_text(encoding="utf-8")
