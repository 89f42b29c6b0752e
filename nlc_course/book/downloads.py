"""A Sphinx extension: a page's download button gives the student's notebook, not its source."""

from pathlib import Path
from typing import Any

import nbformat

from nlc_course.lessons import student


def prepare(app: Any) -> None:
    app.nlc_notebooks = {f"chapters/{name}": book for name, book in student.notebooks()}


def offer(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """The theme makes its button from these, and Sphinx copies only a source that they name."""
    if page in app.nlc_notebooks:
        context.update(sourcename=f"{page}.ipynb", page_source_suffix=".ipynb", ipynb_source=None)


def write(app: Any, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        for page, notebook in app.nlc_notebooks.items():
            path = Path(app.outdir, "_sources", f"{page}.ipynb")
            path.write_text(nbformat.writes(notebook), encoding="utf-8")


def setup(app: Any) -> dict[str, Any]:
    app.connect("builder-inited", prepare)
    app.connect("html-page-context", offer)
    app.connect("build-finished", write)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
