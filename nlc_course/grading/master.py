"""A master notebook, taken apart by otter."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

ANSWER = "otter_answer_cell"
IMPORTS = "import numpy as np\n\nimport nlc\n"
EXPORT_MARK = re.compile(r"<!-- (BEGIN|END) QUESTION -->\s*")  # for otter's PDFs, which are unused


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    written: bool
    prompt: str
    model_answer: str
    """With the rubric. Empty unless the question is written."""


@dataclass(frozen=True)
class Assignment:
    name: str
    path: Path
    questions: list[Question]
    blank: Any
    """The notebook without solutions. Its data cell is still the master's."""
    solved: Any
    """The same with the solutions."""
    checks: dict[str, str]
    """An otter test file of the public checks, for each question that is not written."""
    tests: dict[str, str]
    """The same with the hidden tests."""
    helpers: str
    """The code that every test file starts with."""
    personal: str
    """The code that takes a student's data from the pool. The class-wide notebook shows it."""
    generator: str
    """The code that draws the pool, the hidden points and the answers. No student sees it."""

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.written]


def tagged(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def find(name: str, folder: Path | None) -> Path:
    places = [folder] if folder else [Path(__file__).parents[2] / "coursework", Path("coursework")]
    found = {path.stem: path for place in places[::-1] for path in sorted(place.glob("*.ipynb"))}
    if not found:
        raise ValueError(
            "No master notebooks were found. They are not installed with nlc: run this in a "
            "checkout of the course, or name their folder with --masters."
        )
    if name not in found:
        raise ValueError(f"There is no assignment {name!r}. There are {', '.join(found)}.")
    return found[name]


def load(name: str, folder: Path | None = None) -> Assignment:
    path = find(name, folder)
    # otter takes seconds to import, so a wrong name is reported first.
    from otter.assign import Assignment as Config
    from otter.assign.notebook_transformer import NotebookTransformer
    from otter.assign.solutions import strip_solutions_and_output
    from otter.assign.tests_manager import AssignmentTestsManager
    from otter.assign.utils import AssignNotebookFormatException

    notebook = nbformat.read(path, as_version=4)
    config = Config(require_valid_keys=True)
    config.master, config.lang = path, "python"
    manager = AssignmentTestsManager(config)
    try:
        parts = NotebookTransformer(config, manager).transform_notebook(notebook)
        blank = strip_solutions_and_output(config, parts.transformed_nb)
    except (AssignNotebookFormatException, AssertionError) as error:
        raise ValueError(f"{path}: {error}") from None
    if config.tests.ok_format or config.init_cell or config.export_cell:
        raise ValueError(f"{path} must start with an ASSIGNMENT CONFIG cell like that of hw1.")

    def test_files(hidden: bool) -> dict[str, str]:
        parts.write_tests("", include_hidden=hidden, force_files=False)
        return {  # a public check earns nothing, unless it states its points
            question: source.replace("points=None, hidden=False", "points=0, hidden=False")
            for question, source in parts.nbmeta_config.tests.items()
        }

    def code(tag: str) -> str:
        sources = [cell.source for cell in notebook.cells if tagged(cell, tag)]
        if not sources and tag != "helpers":
            raise ValueError(f"{path} needs a cell tagged {tag}.")
        return "".join(f"{source.removeprefix('# IGNORE').strip()}\n\n\n" for source in sources)

    code("data")
    asked, tests = questions(notebook, path), test_files(hidden=True)
    for question in asked:
        kinds = set(re.findall(r"hidden=(True|False)", tests.get(question.name, "")))
        if len(kinds) != (0 if question.written else 2):
            needed = "no tests" if question.written else "a public check and a hidden test"
            raise ValueError(f"{path}: {question.name} must have {needed}.")
    return Assignment(
        name, path, asked, tidied(blank), tidied(parts.transformed_nb), test_files(hidden=False),
        tests, IMPORTS + code("helpers"), code("personal"), code("generator"),
    )  # fmt: skip


def questions(notebook: Any, path: Path) -> list[Question]:
    from otter.assign.blocks import BlockType, get_cell_config, is_block_boundary_cell

    def marks(end: bool) -> list[int]:
        cells = enumerate(notebook.cells)
        return [i for i, cell in cells if is_block_boundary_cell(cell, BlockType.QUESTION, end=end)]

    found = []
    for begin, end in zip(marks(end=False), marks(end=True), strict=True):
        config = get_cell_config(notebook.cells[begin])
        texts = [c.source for c in notebook.cells[begin:end] if c.cell_type == "markdown"]
        if not texts or not isinstance(config.get("points"), int | float):
            raise ValueError(f"{path}: {config['name']} needs its points, and a Markdown cell.")
        written = bool(config.get("manual"))
        model_answer = "\n\n".join(texts[1:]) if written else ""
        found.append(Question(config["name"], config["points"], written, texts[0], model_answer))
    return found


def tidied(notebook: Any) -> Any:
    for cell in notebook.cells:
        cell.source = EXPORT_MARK.sub("", cell.source).strip()
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    return notebook
