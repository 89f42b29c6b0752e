"""The arguments of ``nlc coursework``. The heavy libraries load only when a command runs."""

import argparse
import os
from pathlib import Path
from typing import Any

from nlc._installed import needs
from nlc_course.extras import EXTRAS


def add_to(subcommands: Any) -> None:
    coursework = subcommands.add_parser("coursework", help="hand out and grade the assignments")
    actions = coursework.add_subparsers(required=True, metavar="ACTION", dest="action")
    for action, purpose in {
        "release": "write a notebook for each student or, without a roster, one for the class",
        "grade": "write a gradebook, feedback and a marking sheet",
        "solutions": "write each student's worked solution, for the instructor",
        "gradescope": "write an autograder for Gradescope",
    }.items():
        parser = actions.add_parser(action, help=purpose, description=f"{purpose.capitalize()}.")
        parser.set_defaults(run=run)
        add = parser.add_argument
        add("assignment", help="hw1, hw2 or hw3")
        add("--out", type=path, required=True, metavar="DIR", help="the folder to write to")
        add("--roster", type=path, required=action in ("grade", "solutions"), metavar="CSV",
            help="a table with the columns id and name")  # fmt: skip
        add("--secret", type=path, metavar="FILE", default=os.getenv("NLC_SECRET_FILE") or None,
            help="default: $NLC_SECRET_FILE, or a file in your configuration folder")  # fmt: skip
        add("--masters", type=path, metavar="DIR", help="default: coursework/ in the checkout")
        if action in ("grade", "gradescope"):
            add("--time-limit", type=positive, default=20, metavar="SECONDS",
                help="processor time for one cell or one test (default: 20)")  # fmt: skip
            add("--memory-limit", type=positive, default=2000, metavar="MB",
                help="memory for one notebook (default: 2000)")  # fmt: skip
        if action == "grade":
            add("submissions", type=path, help="a folder or a zip file")
            add("--jobs", type=positive, default=min(os.cpu_count() or 1, 4), metavar="N",
                help="notebooks at a time (default: one per core, at most 4)")  # fmt: skip
            parser.epilog = "Students' code runs with your rights: it is not sandboxed."


def path(text: str) -> Path:
    return Path(text).expanduser()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def run(options: argparse.Namespace) -> None:
    with needs("coursework", "nlc coursework", EXTRAS):
        from nlc_course.grading import batch, gradescope, handout, master, roster, secret
        from nlc_course.grading.supervisor import Limits

        students = roster.read(options.roster) if options.roster else None
        assignment = master.load(options.assignment, options.masters)
    seed = secret.seed_for(
        assignment.name, options.secret, options.out, create=options.action == "release"
    )
    if options.action in ("release", "solutions"):
        handout.release(assignment, seed, students, options.out, options.action == "solutions")
        return
    limits = Limits(options.time_limit, options.memory_limit)
    if options.action == "gradescope":
        gradescope.export(assignment, seed, students or [], limits, options.out)
    else:
        batch.grade(
            assignment, seed, students or [], options.submissions, options.out, limits, options.jobs
        )
