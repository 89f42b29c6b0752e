"""A Sphinx extension that writes each assignment, without its solutions, as a page of the book."""

from pathlib import Path
from typing import Any

from nlc_course.grading import master
from nlc_course.grading.notebooks import CHECK

PAGES = "chapters/assignments"
NOTE = """```{{note}}
This page is for reading. Work in the notebook that your instructor hands out, which holds your
data and the checks. To study alone, make one from a checkout of the course:
`nlc coursework release {name} --out my_work`.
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
    masters, pages = Path(app.srcdir) / "coursework", Path(app.srcdir) / PAGES
    pages.mkdir(parents=True, exist_ok=True)
    for path in sorted(masters.glob("*.ipynb")):
        text = page(master.load(path.stem, masters))
        (pages / f"{path.stem}.md").write_text(text, encoding="utf-8")


def setup(app: Any) -> dict[str, Any]:
    app.connect("config-inited", write_pages, priority=100)  # before the contents are read
    return {"parallel_read_safe": True, "parallel_write_safe": True}
