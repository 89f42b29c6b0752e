"""Runs one notebook within limits.

Whatever stops a step, be it time, memory or a crash, the cure is the same: kill the worker, and
start another that leaves that step out. So nothing depends on the student's code giving way.

The first pass tests every question after the last cell. If any lacks points, a second tests those
where they stand, before a later cell can change their names.
"""

import json
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any

from nlc_course.grading.running import worker
from nlc_course.grading.running.job import Job, Result, cell_name
from nlc_course.grading.running.processes import Tree

WAITING = 3  # a step that sleeps or waits gets this many times its limit, by the clock
WHOLE = 20  # a pass through a notebook gets this many times the limit of one step
HURRIED = 0.1  # the share of its limit that a step gets, once half the time to a deadline is gone
START_SECONDS = 300
POLL_SECONDS = 0.05
MAX_MESSAGE = 4_000_000  # bytes
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "NLC_PROGRESS": "0",
    "PYTHONUTF8": "1",  # so that a file can hold any character on Windows too
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


@dataclass(frozen=True)
class Limits:
    seconds: int = 20
    megabytes: int = 2000


class Stopped(Exception):
    """The batch was interrupted."""


class OutOfTime(Exception):
    """A whole pass has used its time."""


def context() -> Any:
    """Workers fork from a server that has done the imports, and that never holds the secret."""
    os.environ.update(ENVIRONMENT)
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    multiprocessing.set_forkserver_preload(worker.PRELOAD)
    return multiprocessing.get_context("forkserver")


class Supervisor:
    """``within`` is a deadline, in seconds by the clock. ``report`` hears of each new mark."""

    def __init__(
        self,
        job: Job,
        limits: Limits,
        stop: threading.Event,
        within: float = inf,
        report: Callable[[Result], None] = lambda result: None,
    ) -> None:
        self.job, self.limits, self.stop, self.report = job, limits, stop, report
        self.hurry, self.deadline = time.monotonic() + within / 2, time.monotonic() + within
        self.result = Result()
        self.step: list[Any] = []  # ["cell", number, statement] or ["test", question]
        self.spent = 0.0  # by the steps of this pass that are over

    def run(self) -> Result:
        result = self.result
        try:
            self.one_pass(self.job)
            if short := result.short(self.job):
                self.one_pass(replace(self.job, tests=short, in_place=True))
        except OutOfTime:
            left = [question for question in self.job.tests if question not in result.points]
            result.timed_out = True
            lost = f" Not graded: {', '.join(left)}." if left else ""
            result.stops.append(f"The notebook ran out of time.{lost}")
        result.stops = list(dict.fromkeys(result.stops))
        return result

    def one_pass(self, job: Job) -> None:
        result, self.spent = self.result, 0.0
        while trouble := self.attempt(job):
            if self.stop.wait(POLL_SECONDS):  # the interruption may itself have ended the worker
                raise Stopped
            if not self.step:
                raise ValueError(f"Grading cannot start: before any cell ran, it {trouble}.")
            kind, where, *number = self.step
            if kind == "cell":
                self.job = replace(self.job, skipped=self.job.skipped | {(where, *number)})
                result.stops.append(f"{cell_name(where)} {trouble}.")
            else:
                result.stops.append(f"A test of {where} {trouble}.")
                result.record("question", where, 0.0, [f"A test {trouble} in your code."], False)
            done = {where} if job.in_place else result.points
            tests = {question: each for question, each in job.tests.items() if question not in done}
            job = replace(job, tests=tests, skipped=self.job.skipped)
            if kind == "test" and not tests:
                return

    def attempt(self, job: Job) -> str:
        """Run one worker. Say what went wrong with its last step, if anything did."""
        self.step = []
        with tempfile.TemporaryDirectory(prefix="nlc-", ignore_cleanup_errors=True) as name:
            folder, processes = Path(name).resolve(), context()
            receiver, sender = processes.Pipe(duplex=False)
            process = processes.Process(target=worker.main, args=(job, str(folder), sender))
            with receiver:
                with sender:
                    process.start()
                tree = Tree(process.pid, folder)
                try:
                    return self.watch(receiver, process, tree)
                finally:
                    tree.kill()
                    process.join(10)

    def watch(self, receiver: Any, process: Any, tree: Tree) -> str:
        began, used, looked = time.monotonic(), tree.seconds(), 0.0

        def seconds() -> float:
            return max(tree.seconds() - used, (time.monotonic() - began) / WAITING)

        try:
            while not self.stop.is_set():
                if self.spent > WHOLE * self.limits.seconds or time.monotonic() > self.deadline:
                    raise OutOfTime
                try:
                    ready = receiver.poll(POLL_SECONDS)
                    kind, *content = json.loads(receiver.recv_bytes(MAX_MESSAGE)) if ready else [""]
                except (EOFError, OSError, ValueError):
                    return "crashed Python"
                if kind == "done":
                    return ""
                self.result.record(kind, *content)
                if kind == "question":
                    self.report(self.result)
                if kind in ("cell", "test"):
                    self.spent += seconds() if self.step else 0
                    began, used, self.step = time.monotonic(), tree.seconds(), [kind, *content]
                if ready and time.monotonic() - looked < POLL_SECONDS:
                    continue
                looked = time.monotonic()
                limit = self.limits.seconds * (HURRIED if looked > self.hurry else 1)
                if tree.megabytes() > self.limits.megabytes:
                    return f"went over the memory limit of {self.limits.megabytes} MB"
                if seconds() > (limit if self.step else START_SECONDS):
                    self.result.timed_out = True
                    return f"went over the time limit of {limit:g} s"
                if not process.is_alive() and not receiver.poll():
                    return "crashed Python"
            raise Stopped
        finally:
            self.spent += seconds() if self.step else 0
