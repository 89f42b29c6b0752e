"""The Sphinx extension of the book."""

import os
import sys
from typing import Any

from docutils import nodes

from nlc_course.book.quiz import Quiz


def drop_unused(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Leave out Thebe, and the kernel's copy of the widgets' state, which would double their size.

    Thebe needs a network, and declares its constants twice, which is an error.
    """
    for key in ("script_files", "css_files"):
        context[key][:] = [
            asset
            for asset in context[key]
            if "thebe" not in f"{asset.filename} {asset.attributes.get('body', '')[:300]}".lower()
            and "widget-state" not in asset.attributes.get("type", "")
        ]


def name_toggles(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Let a screen reader say a folded cell's visible text, which this label would replace."""
    if "body" in context:
        context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")


def fold_solutions(app: Any, doctree: Any) -> None:
    """Move each cell tagged "solution" into the <details> that ends just before it.

    A notebook cannot nest a cell in Markdown, so JupyterLab folds the two apart.
    """
    for cell in list(doctree.findall(nodes.container)):
        if "tag_solution" not in cell["classes"]:
            continue
        siblings = cell.parent
        closing = siblings[siblings.index(cell) - 1]
        if not (isinstance(closing, nodes.raw) and closing.astext().strip() == "</details>"):
            raise ValueError(f"{app.env.docname}: a solution cell must follow a line </details>.")
        siblings.remove(closing)
        siblings.insert(siblings.index(cell) + 1, closing)


def allow_parallel(app: Any, *_: Any) -> None:
    """Reading a page executes it, and jupyter-book has no option to do that side by side."""
    app.parallel = min(4, os.cpu_count() or 1) if sys.platform == "linux" else 1
    for extension in app.extensions.values():
        if extension.parallel_read_safe is None:  # MathJax, LaTeX and numbering do not say
            extension.parallel_read_safe = True


def setup(app: Any) -> dict[str, Any]:
    app.connect("env-before-read-docs", allow_parallel)
    app.add_directive("quiz", Quiz)
    app.connect("html-page-context", drop_unused, priority=900)
    app.connect("html-page-context", name_toggles)
    app.connect("doctree-read", fold_solutions)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
