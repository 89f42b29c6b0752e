"""A Sphinx extension: each assignment, without solutions, as a page and a practice notebook."""

import io
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt
import nbformat

from nlc_course.grading import formats
from nlc_course.grading.authoring import handout, master
from nlc_course.grading.authoring.variants import Variants
from nlc_course.grading.intake.notebooks import CHECK
from nlc_course.grading.secret import PRACTICE

PAGES = "chapters/assignments"
NOTE = """```{{note}}
This page is for reading. Work in the notebook that your instructor hands out, which holds your
data and the checks. The pictures here are of the practice data. To study alone, download
<a href="{name}-practice.ipynb" download>a practice copy</a>, and
[install the course](../intro.md#three-ways-in).
```"""


LESSONS = {
    "[Ee]xamples? ([1-6])": r"example_\1.ipynb",
    r"(?<=5\]\(\.\./example_5\.ipynb\) and )6": "example_6.ipynb",
    r"\*?A classifier from scratch\*?": "from_scratch.ipynb",
    "shared and distinct features": "shared_and_distinct.ipynb",
    "choosing features": "choosing_features.ipynb",
    "(?<=on )real data": "real_data.ipynb",
    r"\*?Features that learn\*?": "learned_features.ipynb",
    r"\*?A messy table\*?": "messy_table.ipynb",
}


def linked(text: str) -> str:
    """A handout stands alone, so it only names the lessons. Its page can link to them."""
    for name, lesson in LESSONS.items():
        text = re.sub(name, rf"[\g<0>](../{lesson})", text)
    return text


def picture(assignment: master.Assignment, code: str, given: dict[str, Any]) -> bytes:
    """What a cell that the student is given draws."""
    imports = next(cell.source for cell in assignment.blank.cells if cell.cell_type == "code")
    plt.switch_backend("agg")
    exec(f"{imports}\n{code.replace('plt.show()', '')}", {"given": SimpleNamespace(**given)})
    plt.savefig(image := io.BytesIO(), format="png", bbox_inches="tight")
    plt.close("all")
    return image.getvalue()


def page(assignment: master.Assignment, given: dict[str, Any], folder: Path) -> str:
    """Plain Markdown, so that the build has nothing to execute."""
    parts = []
    for cell in assignment.blank.cells:
        if master.tagged(cell, "data") or CHECK.fullmatch(cell.source):
            continue
        if cell.cell_type == "code":
            parts.append(f"```python\n{cell.source.strip()}\n```")
            if "plt.show()" in cell.source and "..." not in cell.source:
                name = f"{assignment.name}-{len(parts)}.png"
                (folder / name).write_bytes(picture(assignment, cell.source, given))
                parts.append(
                    f"![What the code above draws, for the data of the practice copy]({name})"
                )
        elif not master.tagged(cell, master.ANSWER):
            parts.append(linked(cell.source))
    parts.insert(1, NOTE.format(name=assignment.name))
    return "\n\n".join(parts) + "\n"


def write_pages(app: Any, config: Any) -> None:
    """Only for the assignments in the table of contents: another master may be an exam."""
    root = Path(app.srcdir)
    listed = (root / "_toc.yml").read_text(encoding="utf-8")
    for name in re.findall(rf"^[^#\n]*{PAGES}/([\w-]+)", listed, re.MULTILINE):
        assignment = master.load(name, root / "coursework")
        variants = Variants(assignment, PRACTICE)
        practice = handout.notebook(assignment, PRACTICE, variants, "practice")
        (root / PAGES).mkdir(parents=True, exist_ok=True)
        text = page(assignment, variants.given("practice"), root / PAGES)
        formats.write(root / PAGES / f"{name}.md", text)
        formats.write(Path(app.outdir, PAGES, f"{name}-practice.ipynb"), nbformat.writes(practice))


def setup(app: Any) -> dict[str, Any]:
    app.connect("config-inited", write_pages, priority=100)  # before the contents are read
    return {"parallel_read_safe": True, "parallel_write_safe": True}
