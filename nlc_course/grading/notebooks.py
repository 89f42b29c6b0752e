"""A submitted notebook, read leniently: its kernel, outputs and tests do not matter."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nlc_course.grading.master import ANSWER, Assignment, tagged

STAMP = "# nlc: "  # repeats the metadata in the data cell, since some editors drop metadata
CHECK = re.compile(r"""\s*grader\.check\(["']\w+["']\)\s*""")
TYPED_ID = re.compile(r"""^student_id\s*=\s*["'](.+?)["']""", re.MULTILINE)
PLACEHOLDER = "_Type your answer here, replacing this text._"


@dataclass(frozen=True)
class Cell:
    kind: str
    id: str
    source: str


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    stamp: dict[str, Any]
    """What the release wrote in it. Empty if that is gone."""

    @property
    def code(self) -> list[str]:
        """The cells to run. The checks are run apart, from the master."""
        sources = [cell.source for cell in self.cells if cell.kind == "code"]
        return ["" if CHECK.fullmatch(source) else source for source in sources]

    @property
    def claimed_id(self) -> str:
        typed = TYPED_ID.findall("\n".join(self.code))
        return str(self.stamp.get("id") or (typed[-1] if typed else ""))


def parse(content: bytes) -> Notebook | None:
    try:
        stored = json.loads(content)
        cells = [
            Cell(cell["cell_type"], str(cell.get("id")), "".join(cell.get("source") or ""))
            for cell in stored["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    stamps = []
    with suppress(KeyError, TypeError):
        stamps.append(stored["metadata"]["nlc"])
    for text in re.findall(f"^{STAMP}(.*)", "\n".join(c.source for c in cells), re.MULTILINE):
        with suppress(ValueError, RecursionError):
            stamps.append(json.loads(text))
    return Notebook(cells, next((stamp for stamp in stamps if isinstance(stamp, dict)), {}))


def written_answers(notebook: Notebook, assignment: Assignment) -> dict[str, str]:
    """All that the student added between each written question and the next heading of ours."""
    handed = {
        cell.source.partition("\n")[0]: cell.source
        for cell in assignment.blank.cells
        if cell.cell_type == "markdown" and not tagged(cell, ANSWER)
    }
    begins = {q.prompt.partition("\n")[0]: q.name for q in assignment.written}
    places = {f"answer-{q.name}": q.name for q in assignment.written}
    parts: dict[str, list[str]] = {q.name: [] for q in assignment.written}
    current = None
    for cell in notebook.cells:
        text = cell.source.strip()
        heading = text.partition("\n")[0].strip()
        if cell.kind == "markdown" and heading in handed:
            current, ours = begins.get(heading), handed[heading].splitlines()
            text = "\n".join(line for line in text.splitlines() if line not in ours)
        current = places.get(cell.id, current)
        if current and (text := text.replace(PLACEHOLDER, "").strip()):
            parts[current].append(f"[code] {text}" if cell.kind == "code" else text)
    return {name: "\n\n".join(texts) for name, texts in parts.items()}
