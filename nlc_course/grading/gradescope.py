"""An autograder for Gradescope: the same grader, packed with one assignment and its seed."""

import json
import sys
import threading
import zipfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nlc
from nlc._installed import shipped
from nlc_course.grading import formats, master, processes, submissions
from nlc_course.grading.batch import job_for
from nlc_course.grading.naming import spellings, words
from nlc_course.grading.notebooks import written_answers
from nlc_course.grading.reports import troubles
from nlc_course.grading.roster import Student, folded
from nlc_course.grading.secret import Seed
from nlc_course.grading.supervisor import Limits, Supervisor
from nlc_course.grading.variants import Variants

LIBRARIES = (
    "numpy scipy autograd matplotlib pandas beautifulsoup4 otter-grader ipython nbformat "
    "platformdirs psutil tqdm"
)

UNUSED = {"__pycache__", "_datasets", "_chapters", "book"}  # folders that are not packed

SETUP = """#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y python3-venv
# The image's own Python may be too old, so uv fetches the one that made this file.
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
/opt/uv/bin/uv venv --python {python} /opt/nlc
/opt/uv/bin/uv pip install --python /opt/nlc/bin/python -r /autograder/source/requirements.txt
"""

RUN = """#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
cd "$root/source"
export PYTHONPATH="$root/source"
exec "${AUTOGRADER_PYTHON:-/opt/nlc/bin/python}" -m nlc_course.grading.gradescope "$root"
"""


def export(
    assignment: master.Assignment, seed: Seed, students: list[Student], limits: Limits, out: Path
) -> None:
    settings = {
        "format": formats.FORMAT,
        "assignment": assignment.name,
        "seed": seed.value.hex(),  # of this assignment alone: the secret stays at home
        "limits": asdict(limits),
        "roster": [[student.id, student.name] for student in students],
    }
    texts = {
        "setup.sh": SETUP.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": RUN,
        "requirements.txt": "".join(f"{name}=={version(name)}\n" for name in LIBRARIES.split()),
        "settings.json": json.dumps(settings),
    }
    path = out / f"{assignment.name}-autograder.zip"
    out.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            archive.writestr(member, text)
        archive.write(assignment.path, f"coursework/{assignment.path.name}")
        for package in (Path(nlc.__file__).parent, Path(__file__).parents[1]):
            for file in sorted(package.rglob("*")):
                name = file.relative_to(package.parent).as_posix()
                if file.is_file() and not UNUSED & set(name.split("/")):
                    archive.write(file, name)
        for file in sorted(shipped("datasets").glob("*.csv")):
            archive.write(file, f"nlc/_datasets/{file.name}")
    print(f"Wrote {path}. It holds the solutions and the hidden tests: keep it from the class.")


def id_of(user: dict[str, Any], roster: list[list[str]]) -> str:
    """Gradescope's student ID or, with a roster, the row that has it, the email or the name."""
    sid, email, name = (str(user.get(field) or "").strip() for field in ("sid", "email", "name"))
    if not roster:
        return sid
    found = [id for id, _ in roster if folded(id) in (folded(sid), folded(email))]
    found = found or [id for id, listed in roster if "".join(words(name)) in spellings(listed)]
    return found[0] if len(found) == 1 else ""


def results(root: Path) -> dict[str, Any]:
    """The content of results.json. What cannot be graded gets no score, rather than a 0."""
    settings = json.loads((root / "source/settings.json").read_bytes())
    formats.check(settings["format"], "This autograder")
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []
    if len(users) != 1 or not (id := id_of(users[0], settings["roster"])):
        return {"output": "Not graded: your id could not be found. Tell your instructor."}
    assignment = master.load(settings["assignment"], root / "source/coursework")
    seed = Seed(bytes.fromhex(settings["seed"]))
    files = submissions.files(root / "submission")
    found = [notebook for file in files for notebook in submissions.contents(*file)]
    submission = submissions.chosen(Student(id, ""), found, assignment.name)
    submissions.check_stamp(submission, assignment.name)
    try:
        submissions.check_secret([submission], seed.fingerprint)
    except ValueError:
        return {"output": "Not graded: the notebook was released with a different secret."}
    if not submission.notebook:
        return {"output": " ".join(["Not graded: no notebook was read.", *submission.notes])}

    job = job_for(assignment, Variants(assignment, seed), id, submission.notebook)
    result = Supervisor(job, Limits(**settings["limits"]), threading.Event()).run()
    answers = written_answers(submission.notebook, assignment)
    tests = []
    for question in assignment.questions:
        # Shown at once, the hidden tests could be probed by handing in again and again.
        test: dict[str, Any] = {"name": question.name, "visibility": "after_published"}
        if question.written:
            test["output"] = answers[question.name] or "(No answer was found.)"
        elif question.name in result.points:
            test["score"], test["max_score"] = (
                round(result.points[question.name], 2),
                question.points,
            )
            test["output"] = "\n".join(result.hints[question.name])
        tests.append(test)
    if trouble := troubles(result):
        tests.append(
            {"name": "Errors", "output": "\n".join(trouble), "visibility": "after_published"}
        )
    return {"output": " ".join(["Received.", *submission.notes]), "tests": tests}


if __name__ == "__main__":
    try:
        formats.write(
            Path(sys.argv[1], "results/results.json"), json.dumps(results(Path(sys.argv[1])))
        )
    finally:
        processes.end_fork_server()
