"""A batch: find the notebooks, run those that have no stored result, and write the reports."""

import hashlib
import json
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from nlc_course.grading import formats, marking, processes, reports
from nlc_course.grading.master import Assignment
from nlc_course.grading.notebooks import Notebook
from nlc_course.grading.roster import Student
from nlc_course.grading.secret import Seed
from nlc_course.grading.submissions import collect
from nlc_course.grading.supervisor import Limits, Result, Supervisor
from nlc_course.grading.variants import Variants
from nlc_course.grading.worker import Job


def grade(
    assignment: Assignment,
    seed: Seed,
    students: list[Student],
    source: Path,
    out: Path,
    limits: Limits,
    jobs: int,
) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{out} is among the submissions. Choose a folder outside {source}.")
    submissions, unmatched = collect(source, students, assignment.name, seed.fingerprint)
    marking.read(out, assignment)  # a faulty sheet is reported before the long part
    claim(out, assignment, seed)
    notebooks = {s.student.id: s.notebook for s in submissions if s.notebook}
    results = run_all(assignment, seed, notebooks, out / "results", limits, jobs)
    marks = marking.merge(out, assignment, submissions)
    rows = reports.write(out, assignment, submissions, results, marks, unmatched)

    print((out / "report.txt").read_text(encoding="utf-8"), end="")
    counts = Counter(row["status"] for row in rows)
    print(f"Wrote {out / 'gradebook.csv'}:", ", ".join(f"{n} {s}" for s, n in counts.items()))
    if unmarked := sum(row["unmarked"] or 0 for row in rows):
        print(f"Written answers to mark: {unmarked}. Fill in {out / marking.SHEET} and run again.")


def claim(out: Path, assignment: Assignment, seed: Seed) -> None:
    """A folder holds the grades of one assignment, made with one secret."""
    path = out / "grading.json"
    ours = {"assignment": assignment.name, "fingerprint": seed.fingerprint}
    if earlier := stored(path):
        if earlier.get("assignment") != assignment.name:
            raise ValueError(f"{out} holds the grades of another assignment. Choose a new folder.")
        if earlier.get("fingerprint") != seed.fingerprint:
            raise ValueError(f"{out} was graded with a different secret. Name it with --secret.")
    formats.write(path, json.dumps({"format": formats.FORMAT, **ours}))


def stored(path: Path) -> dict[str, object]:
    """Empty if the file is absent or damaged: it can be made again."""
    try:
        content = dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    formats.check(content.get("format"), str(path))
    return content


def job_for(assignment: Assignment, variants: Variants, id: str, notebook: Notebook) -> Job:
    tests = {name: assignment.helpers + source for name, source in assignment.tests.items()}
    return Job(notebook.code, tests, variants.given(id), variants.key(id))


def digest(assignment: Assignment, seed: Seed, id: str, notebook: Notebook, limits: Limits) -> str:
    """Of all that a result depends on."""
    code = [assignment.helpers, assignment.personal, assignment.generator, assignment.tests]
    inputs = [code, seed.fingerprint, id, notebook.code, asdict(limits)]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def read_result(path: Path) -> tuple[object, Result]:
    """A stored result, after the digest of what it was made from."""
    content = stored(path)
    try:
        return content["digest"], Result(**content["result"])  # type: ignore[arg-type]
    except (KeyError, TypeError):
        return None, Result()


def run_all(
    assignment: Assignment,
    seed: Seed,
    notebooks: dict[str, Notebook],
    folder: Path,
    limits: Limits,
    jobs: int,
) -> dict[str, Result]:
    digests = {id: digest(assignment, seed, id, nb, limits) for id, nb in notebooks.items()}
    earlier = {id: read_result(folder / f"{id}.json") for id in notebooks}
    results = {
        id: result for id, (made_from, result) in earlier.items() if made_from == digests[id]
    }
    waiting = [id for id in notebooks if id not in results]
    if results:
        print(f"Kept {len(results)} results from an earlier run.", file=sys.stderr)
    if not waiting:
        return results
    print(f"Running {len(waiting)} notebooks. Their code has your rights.", file=sys.stderr)
    variants, stop = Variants(assignment, seed), threading.Event()

    def run(id: str) -> Result:
        result = Supervisor(job_for(assignment, variants, id, notebooks[id]), limits, stop).run()
        content = {"format": formats.FORMAT, "digest": digests[id], "result": asdict(result)}
        formats.write(folder / f"{id}.json", json.dumps(content, indent=1))
        return result

    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(run, id): id for id in waiting}
        for future in tqdm(as_completed(futures), "Grading", len(futures), unit="notebook"):
            results[futures[future]] = future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        processes.end_fork_server()
    return results
