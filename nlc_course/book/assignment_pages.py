"""A Sphinx extension: each assignment, without solutions, as a page and a practice notebook."""

import re
from pathlib import Path
from typing import Any

import nbformat

from nlc_course.grading import formats
from nlc_course.grading.authoring import handout, master
from nlc_course.grading.authoring.variants import Variants
from nlc_course.grading.intake.notebooks import CHECK
from nlc_course.grading.secret import PRACTICE

PAGES = "chapters/assignments"
NOTE = """```{{note}}
This page is for reading. Work in the notebook that your instructor hands out, which holds your
data and the checks. To study alone, download
<a href="{name}-practice.ipynb" download>a practice copy</a>, and
[install the course](../intro.md#three-ways-in).
```"""


def page(assignment: master.Assignment) -> str:
    """Plain Markdown, so that the build has nothing to execute."""
    parts = []
    for cell in assignment.blank.cells:
        if master.tagged(cell, "data") or CHECK.fullmatch(cell.source):
            continue
        if cell.cell_type == "code":
            parts.append(f"```python\n{cell.source.strip()}\n```")
        elif not master.tagged(cell, master.ANSWER):
            parts.append(cell.source)
    parts.insert(1, NOTE.format(name=assignment.name))
    return "\n\n".join(parts) + "\n"


def write_pages(app: Any, config: Any) -> None:
    """Only for the assignments in the table of contents: another master may be an exam."""
    root = Path(app.srcdir)
    listed = (root / "_toc.yml").read_text(encoding="utf-8")
    for name in re.findall(rf"^[^#\n]*{PAGES}/([\w-]+)", listed, re.MULTILINE):
        assignment = master.load(name, root / "coursework")
        practice = handout.notebook(
            assignment, PRACTICE, Variants(assignment, PRACTICE), "practice"
        )
        formats.write(root / PAGES / f"{name}.md", page(assignment))
        formats.write(Path(app.outdir, PAGES, f"{name}-practice.ipynb"), nbformat.writes(practice))


def setup(app: Any) -> dict[str, Any]:
    app.connect("config-inited", write_pages, priority=100)  # before the contents are read
    return {"parallel_read_safe": True, "parallel_write_safe": True}
