"""The notebooks that are handed out. Each holds its own data and checks, and reads no file."""

import copy
import inspect
import json
import re
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_markdown_cell

from nlc_course.grading import formats
from nlc_course.grading.master import ANSWER, Assignment, tagged
from nlc_course.grading.notebooks import STAMP
from nlc_course.grading.roster import Student
from nlc_course.grading.secret import Seed
from nlc_course.grading.variants import Variants, personal_stream

ASK_ID = """## Your id

Type your id between the quotation marks, exactly as on the class list, leading zeros included. \
Your data depends on it, and you are graded on the data of your real id."""

DATA = """# Your data. Run this cell; there is no need to read it.
{stamp}
import hashlib
import json
from types import SimpleNamespace

import numpy as np


def unpacked(text):
    return {{name: np.array(value) for name, value in json.loads(text).items()}}


"""

FROM_POOL = """if not isinstance(student_id, str) or not student_id.strip():
    raise ValueError("Type your id in the cell above, between the quotation marks, and run it.")
pool = unpacked({pool!r})
given = SimpleNamespace(**personal(pool, personal_stream({salt!r}, student_id)))"""

# otter.Notebook would look for the tests in a file of a fixed name, and fail on a renamed copy.
CHECKS = """# The public checks. Run this cell; there is no need to read it.
from otter.test_files.exception_test import ExceptionTestFile


class Grader:
    helpers = {helpers!r}
    checks = {checks!r}

    def check(self, question):
        tests = ExceptionTestFile.from_string(self.helpers + self.checks[question])
        tests.run(globals())
        for result in tests.test_case_results:
            if not result.passed:
                hint = result.message.split("\\n", 3)[-1].removeprefix("AssertionError: ")
                print(f"{{question}}: not yet. {{hint}}")
        if tests.passed_all:
            print(f"{{question}}: the public checks pass. Grading adds hidden tests.")


grader = Grader()"""


def release(
    assignment: Assignment, seed: Seed, students: list[Student] | None, out: Path, solved: bool
) -> None:
    variants, name = Variants(assignment, seed), f"{assignment.name}.ipynb"
    ids: list[str | None] = [student.id for student in students] if students else [None]
    texts = {
        out / (id or "") / name: nbformat.writes(notebook(assignment, seed, variants, id, solved))
        for id in ids
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise ValueError(
                f"{path} exists and differs: it holds someone's work, or the master or the secret "
                "has changed. Nothing was written. Choose another folder, or delete the old one."
            )
    for path, text in texts.items():
        formats.write(path, text)
    if solved:
        print(f"Wrote {len(texts)} solutions as {out / '<id>' / name}. Keep them from the class.")
    elif students:
        print(f"Wrote {len(texts)} notebooks as {out / '<id>' / name}. Give each only their own.")
    else:
        print(f"Wrote {out / name}, in which each student types their id.")


def notebook(
    assignment: Assignment, seed: Seed, variants: Variants, id: str | None, solved: bool = False
) -> Any:
    """For one student or, without an id, for the class."""
    result = copy.deepcopy(assignment.solved if solved else assignment.blank)
    cells = result.cells
    stamp = {
        "format": formats.FORMAT,
        "assignment": assignment.name,
        "fingerprint": seed.fingerprint,
        "id": id,
    }
    result.metadata["nlc"] = stamp
    at = next(i for i, cell in enumerate(cells) if tagged(cell, "data"))
    del cells[at]

    data, opening = DATA.format(stamp=STAMP + json.dumps(stamp)), []
    if id is None:
        opening = [new_markdown_cell(ASK_ID), new_code_cell('student_id = ""')]
        data += f"{inspect.getsource(personal_stream)}\n\n{assignment.personal}"
        data += FROM_POOL.format(pool=packed(variants.pool), salt=variants.salt)
    else:
        data += f"given = SimpleNamespace(**unpacked({packed(variants.given(id))!r}))"
    if solved and id is not None:  # only what the solutions read, which is not the hidden points
        read = re.findall(r"\bkey\.(\w+)", "\n".join(cell.source for cell in cells))
        key = {name: value for name, value in variants.key(id).items() if name in read}
        data += f"\nkey = SimpleNamespace(**unpacked({packed(key)!r}))"
    checks = CHECKS.format(helpers=assignment.helpers, checks=assignment.checks)
    cells[at:at] = [*opening, folded(data), folded(checks)]

    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"
    places = [cell for cell in cells if cell.cell_type == "markdown" and tagged(cell, ANSWER)]
    for cell, question in zip(places, assignment.written, strict=True):
        cell.id = f"answer-{question.name}"
    return result


def folded(source: str) -> Any:
    return new_code_cell(source, metadata={"jupyter": {"source_hidden": True}})


def packed(arrays: dict[str, Any]) -> str:
    lists = {name: np.asarray(value).tolist() for name, value in arrays.items()}
    return json.dumps(lists, separators=(",", ":"))
