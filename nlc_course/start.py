"""nlc start: a student's own folder of notebooks and data."""

import re
from collections.abc import Iterator
from pathlib import Path

from nlc._installed import needs, shipped
from nlc_course.extras import EXTRAS

with needs("notebooks", "nlc start", EXTRAS):
    import jupytext
    import nbformat

CHAPTERS = shipped("chapters", Path(__file__).parent)
PAGES = ("notation", "textbook")  # plain Markdown; the other pages need the book to read well
INCLUDE = re.compile(r"```\{literalinclude\} \.\./nlc/(\w+)\.py.*?```", re.DOTALL)
LINK = re.compile(r"\[([^\]]+)\]\((\w+)\.(?:md|ipynb)(#[^)]*)?\)")
HTML_LINK = re.compile(r'<a href="(?:\w+\.html|\.\./nlc-)[^>]*>(.*?)</a>', re.DOTALL)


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
    """Each file's name and text. Lessons that the book keeps as Markdown become notebooks."""
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(CHAPTERS.glob("[a-z]*.*"))}
    notebooks = [p for p, text in texts.items() if p.suffix == ".ipynb" or "```{code-cell}" in text]
    names = {p.stem: f"{p.stem}.ipynb" for p in notebooks} | {page: f"{page}.md" for page in PAGES}

    def outside_the_book(text: str) -> str:
        text = INCLUDE.sub(r"*To see this code, run `nlc.\1??` in a cell.*", text)
        text = HTML_LINK.sub(r"\1", text)
        return LINK.sub(lambda m: f"[{m[1]}]({names[m[2]]})" if m[2] in names else m[1], text)

    for path in notebooks:
        notebook = jupytext.reads(texts[path], "ipynb" if path.suffix == ".ipynb" else "md:myst")
        notebook.metadata.pop("jupytext", None)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = outside_the_book(cell.source)
            elif "solution" in cell.metadata.get("tags", []):
                cell.metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
        yield names[path.stem], nbformat.writes(notebook)
    for page in PAGES:
        yield names[page], outside_the_book(texts[CHAPTERS / names[page]])
    for path in [*sorted(shipped("datasets").glob("*.csv")), shipped("datasets") / "README.md"]:
        yield f"datasets/{path.name}", path.read_text(encoding="utf-8")
