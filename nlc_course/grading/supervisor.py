"""Runs one notebook within limits.

Whatever stops a step, be it time, memory or a crash, the cure is the same: kill the worker, and
start another that leaves that step out. So nothing depends on the student's code giving way.
"""

import json
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nlc_course.grading import worker
from nlc_course.grading.processes import Tree
from nlc_course.grading.worker import Job

WAITING = 3  # a step that sleeps or waits gets this many times its limit, by the clock
WHOLE = 20  # a whole notebook gets this many times the limit of one step
START_SECONDS = 300
POLL_SECONDS = 0.05
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "NLC_PROGRESS": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


@dataclass(frozen=True)
class Limits:
    seconds: int
    megabytes: int


@dataclass
class Result:
    points: dict[str, float] = field(default_factory=dict)
    """A question that was never reached has no entry."""
    hints: dict[str, list[str]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """By cell."""
    stops: list[str] = field(default_factory=list)
    timed_out: bool = False

    def record(self, kind: str, *content: Any) -> None:
        """Take in one of the worker's messages."""
        if kind == "question":
            question, self.points[question], self.hints[question] = content
        elif kind == "error":
            self.errors[f"Code cell {content[0] + 1}"] = content[1]


class Stopped(Exception):
    """The batch was interrupted."""


def context() -> Any:
    """Workers fork from a server that has done the imports, and that never holds the secret."""
    os.environ.update(ENVIRONMENT)
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    multiprocessing.set_forkserver_preload(worker.PRELOAD)
    return multiprocessing.get_context("forkserver")


class Supervisor:
    def __init__(self, job: Job, limits: Limits, stop: threading.Event) -> None:
        self.job, self.limits, self.stop = job, limits, stop
        self.result = Result()
        self.step: list[Any] = []  # ["cell", number, statement] or ["test", question, number]
        self.spent = 0.0  # by the steps that are over

    def run(self) -> Result:
        result, cuts = self.result, dict[int, int]()
        while left := {q: test for q, test in self.job.tests.items() if q not in result.points}:
            if self.spent > WHOLE * self.limits.seconds:
                result.timed_out = True
                result.stops.append(f"The notebook ran out of time. Not graded: {', '.join(left)}.")
                break
            trouble = self.attempt(replace(self.job, tests=left, cuts=cuts))
            if not trouble:
                continue
            if not self.step:
                raise ValueError(f"Grading cannot start: before any cell ran, it {trouble}.")
            kind, where, index = self.step
            if kind == "cell":
                cuts[where] = index
                result.stops.append(f"Code cell {where + 1} {trouble}.")
            else:
                result.stops.append(f"A test of {where} {trouble}.")
                if where not in result.points:
                    result.record("question", where, 0.0, [f"A test {trouble} in your code."])
        return result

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
        began, used, looked = time.monotonic(), 0.0, 0.0

        def seconds() -> float:
            return max(tree.seconds() - used, (time.monotonic() - began) / WAITING)

        try:
            while not self.stop.is_set():
                try:
                    ready = receiver.poll(POLL_SECONDS)
                    kind, *content = json.loads(receiver.recv_bytes(10**5)) if ready else [""]
                except (EOFError, OSError, ValueError):
                    return "crashed Python"
                if kind == "done":
                    return ""
                self.result.record(kind, *content)
                if kind in ("cell", "test"):
                    if kind == "test" or [kind, content[0]] != self.step[:2]:
                        self.spent += seconds() if self.step else 0
                        began, used = time.monotonic(), tree.seconds()
                    self.step = [kind, *content]
                    if self.spent > WHOLE * self.limits.seconds:
                        return ""
                if ready and time.monotonic() - looked < POLL_SECONDS:
                    continue
                looked = time.monotonic()
                if tree.megabytes() > self.limits.megabytes:
                    return f"went over the memory limit of {self.limits.megabytes} MB"
                if seconds() > (self.limits.seconds if self.step else START_SECONDS):
                    self.result.timed_out = True
                    return f"went over the time limit of {self.limits.seconds} s"
                if not process.is_alive() and not receiver.poll():
                    return "crashed Python"
            raise Stopped
        finally:
            self.spent += seconds() if self.step else 0
