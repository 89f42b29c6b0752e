"""The book's notebooks, and a pytest plugin that gives nbval those that are kept as Markdown."""

from pathlib import Path
from unittest import mock

import nlc_course  # noqa: F401 (it makes the next two imports quick)

# isort: split
import jupytext
from nbval.plugin import IPyNbFile

ROOT = Path(__file__).parent.parent
CHAPTERS = ROOT / "chapters"


def is_markdown_notebook(path):
    return path.suffix == ".md" and "```{code-cell}" in path.read_text(encoding="utf-8")


NOTEBOOKS = sorted([*CHAPTERS.glob("*.ipynb"), *filter(is_markdown_notebook, CHAPTERS.iterdir())])
LESSONS = [path for path in NOTEBOOKS if path.stem not in ("intro", "playground", "core")]


class MarkdownNotebook(IPyNbFile):
    def collect(self):
        notebook = jupytext.read(self.path, fmt="md:myst")
        with mock.patch("nbformat.read", return_value=notebook):  # nbval reads only JSON
            return list(super().collect())


def pytest_collect_file(file_path, parent):
    options = parent.config.option
    if (options.nbval or options.nbval_lax) and is_markdown_notebook(file_path):
        return MarkdownNotebook.from_parent(parent, path=file_path)
    return None
