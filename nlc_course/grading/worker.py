"""The process in which a student's code runs. It announces each step before it takes it."""

import ast
import copy
import inspect
import json
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType, SimpleNamespace
from typing import Any

TESTS = "<tests>"
# What a worker or a notebook would spend seconds importing.
PRELOAD = [
    __name__,
    "otter.test_files",
    "IPython",
    "matplotlib.pyplot",
    "nlc.plots",
    "scipy.optimize",
]

Send = Callable[..., None]


@dataclass
class Job:
    cells: list[str]
    tests: dict[str, str]
    """An otter test file for each question that is still to be graded."""
    given: dict[str, Any]
    key: dict[str, Any]
    cuts: dict[int, int] = field(default_factory=dict)
    """For each cell that had to be stopped, how many of its statements are safe to run."""


def main(job: Job, folder: str, connection: Any) -> None:
    if sys.platform != "win32":
        os.setsid()  # a group of its own, to be killed as one
    threading.Thread(target=die_with_parent, daemon=True).start()
    os.chdir(folder)
    os.environ["IPYTHONDIR"] = folder
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)
    pid, encode = os.getpid(), json.dumps

    def send(*message: object) -> None:
        if os.getpid() != pid:  # the notebook forked
            os._exit(0)
        connection.send_bytes(encode(message).encode())

    shell = ipython()
    run(job, shell.user_ns, shell.transform_cell, send)
    send("done")
    threading.Event().wait()  # while it lives, its children can be found


def die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)


def ipython() -> Any:
    """Magics work as in Jupyter, but those that would install or open something do nothing."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.system = lambda command: None
    for magic in ("pip", "uv", "conda", "mamba", "micromamba", "matplotlib"):
        shell.register_magic_function(lambda line: None, magic_name=magic)
    return shell


def run(job: Job, names: dict[str, Any], translate: Callable[[str], str], send: Send) -> None:
    """Run the cells, going on after an error, and then the tests."""
    names["given"] = SimpleNamespace(**copy.deepcopy(job.given))  # in case the data cell is gone
    with warnings.catch_warnings(action="ignore"):
        for c, source in enumerate(job.cells):
            if job.cuts.get(c) == 0 or not source.strip():
                continue
            send("cell", c, 0)
            try:
                statements = ast.parse(translate(source), "<cell>").body
                for s, statement in enumerate(statements[: job.cuts.get(c)]):
                    send("cell", c, s)
                    exec(compile(ast.Module([statement], []), "<cell>", "exec"), names)
            except BaseException as error:
                send("error", c, described(error))
        for question in job.tests:
            send("question", question, *examine(job, question, names, send))


def examine(job: Job, question: str, names: dict[str, Any], send: Send) -> tuple[float, list[str]]:
    """The points and the hints. The tests see the roster's data, whatever the notebook holds."""
    from otter.test_files.exception_test import ExceptionTestFile

    points, hints = 0.0, []
    for t, case in enumerate(ExceptionTestFile.from_string(job.tests[question], TESTS).test_cases):
        send("test", question, t)
        data = {"given": job.given, "key": job.key}
        scope = names | {name: SimpleNamespace(**copy.deepcopy(d)) for name, d in data.items()}
        needed = inspect.signature(case.body.test_func).parameters
        if absent := [name for name in needed if name != "env" and is_blank(scope.get(name, ...))]:
            hints.append(f"{absent[0]} has no value: it was left blank, or its cell failed.")
            continue
        try:
            case.body.call_func(scope)
            points += case.points
        except BaseException as error:
            hints.append(hint(error, case.hidden))
    return points, list(dict.fromkeys(hints))


def is_blank(answer: object) -> bool:
    """Whether it is still ``...``, or a function with nothing else in it."""

    def untouched() -> None: ...

    if not isinstance(answer, FunctionType):
        return answer is ...
    code, empty = answer.__code__, untouched.__code__
    return (code.co_code, code.co_consts) == (empty.co_code, empty.co_consts)


def hint(error: BaseException, hidden: bool) -> str:
    """A test's own message. Any other error might quote the hidden points, so it is only named."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    if isinstance(error, AssertionError) and frame.f_code.co_filename == TESTS:
        return str(error)[:300] or "A test failed."
    if hidden:
        kind = next(c for c in type(error).__mro__ if c.__module__ == "builtins")
        return f"A hidden test met {kind.__name__} in your code, or in what it returned."
    return f"A public check met {described(error)}"


def described(error: BaseException) -> str:
    return " ".join(traceback.format_exception_only(error)[-1].split())[:300]
