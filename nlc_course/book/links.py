"""A Sphinx extension: glossary terms can be searched for, and a dropped page breaks no link."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

PAGE_LINK = re.compile(r'<a href="([\w-]+)\.html[^>]*>(.*?)</a>', re.DOTALL)


def index_terms(app: Any, doctree: Any) -> None:
    """A main entry of the index is the first result of a search for its words."""
    for term in list(doctree.findall(nodes.term)) if app.env.docname == "chapters/notation" else []:
        anchor = nodes.make_id(f"term {term.astext()}")
        term["ids"].append(anchor)
        term += addnodes.index(entries=[("single", term.astext(), anchor, "main", None)])


def dropped(app: Any, page: str) -> bool:
    """Whether the page exists, and is not in _toc.yml. A link to no file is still an error."""
    files = (Path(app.srcdir, page + suffix) for suffix in (".md", ".ipynb"))
    master = Path(app.srcdir, page.replace("chapters/assignments/", "coursework/") + ".ipynb")
    return page not in app.env.found_docs and any(path.exists() for path in [*files, master])


def unlink(app: Any, doctree: Any) -> None:
    folder = Path(app.env.docname).parent
    for link in list(doctree.findall(addnodes.pending_xref)):
        page = link["reftarget"]
        if link["refdomain"] != "doc":  # the page of an assignment is written only if it is listed
            page = (folder / page.removesuffix(".md")).as_posix()
        if link["reftype"] == "myst" and dropped(app, page):
            link.replace_self(link.children)


def unlink_html(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if page.startswith("chapters/") and "body" in context:
        context["body"] = PAGE_LINK.sub(
            lambda link: link[2] if dropped(app, f"chapters/{link[1]}") else link[0],
            context["body"],
        )


def setup(app: Any) -> dict[str, Any]:
    app.connect("doctree-read", index_terms, priority=400)
    app.connect("doctree-read", unlink)
    app.connect("html-page-context", unlink_html)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
