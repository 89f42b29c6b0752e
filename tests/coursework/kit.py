"""What the coursework tests share."""

import csv
import json
from functools import cache
from pathlib import Path

import nbformat

from nlc_course.grading import handout, master, notebooks, worker
from nlc_course.grading.batch import job_for
from nlc_course.grading.secret import Seed
from nlc_course.grading.supervisor import Result
from nlc_course.grading.variants import Variants

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).parent / "format_1"
NAMES = ["hw1", "hw2", "hw3"]
PERSONAL = {"hw1": {"q6", "q7", "q8"}, "hw2": {"q8"}, "hw3": {"q3", "q5"}}

load = cache(master.load)


def seed(name, secret=0):
    """Secret 0 is the stored one."""
    return Seed(Seed(bytes([secret]) * 32).derive(name))


@cache
def variants(name, secret=0):
    return Variants(load(name), seed(name, secret))


def released(name, id, solved=False, secret=0):
    return handout.notebook(load(name), seed(name, secret), variants(name, secret), id, solved)


def edited(notebook, old, new):
    (cell,) = (c for c in notebook.cells if old in c.source and "class Grader" not in c.source)
    cell.source = cell.source.replace(old, new)
    return notebook


def as_bytes(notebook):
    return json.dumps(notebook).encode()


def graded(name, notebook, id="007", secret=0):
    """Grade in this process, with no limits, and without drawing."""
    job = job_for(load(name), variants(name, secret), id, notebooks.parse(as_bytes(notebook)))
    job.cells = [cell for cell in job.cells if "plt.show()" not in cell]
    result = Result()
    worker.run(job, {}, str, result.record)
    return result


def full_marks(name):
    return {q.name: q.points for q in load(name).questions if not q.written}


def lost(name, result):
    return {q for q, points in full_marks(name).items() if result.points[q] < points - 1e-9}


def hand_in(folder, path, content):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    is_notebook = isinstance(content, nbformat.NotebookNode)
    (folder / path).write_bytes(as_bytes(content) if is_notebook else content)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
