"""What the tags on a lesson's cells mean. docs/lessons.md tells an author how to use them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext


def read(path: Path) -> Any:
    text = path.read_text(encoding="utf-8")
    return jupytext.reads(text, "ipynb" if path.suffix == ".ipynb" else "md:myst")


def is_notebook(path: Path) -> bool:
    return path.suffix == ".ipynb" or (
        path.suffix == ".md" and "```{code-cell}" in path.read_text(encoding="utf-8")
    )


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


def named(cell: Any, kind: str) -> str | None:
    """The name in a tag such as starter-circle."""
    return next((t.removeprefix(f"{kind}-") for t in tags(cell) if t.startswith(f"{kind}-")), None)


@dataclass(frozen=True)
class Exercise:
    name: str
    starter: str
    solution: str
    check: str
    in_page: bool  # if not, it needs a library that only the notebook has


def exercises(notebook: Any) -> list[Exercise]:
    checks = {named(cell, "check"): cell.source for cell in notebook.cells}
    found = []
    for n, cell in enumerate(notebook.cells):
        if name := named(cell, "starter"):
            solution = next(c.source for c in notebook.cells[n:] if "solution" in tags(c))
            in_page = "notebook-only" not in tags(cell)
            found.append(Exercise(name, cell.source, solution, checks[name], in_page))
    return found


def without_trials(check: str) -> str:
    """A check without its RIGHT and WRONG, which only the tests need."""
    return re.split(r"^(?:RIGHT|WRONG) =", check, flags=re.MULTILINE)[0].strip()
