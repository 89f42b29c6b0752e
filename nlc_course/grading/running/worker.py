"""The process in which a student's code runs. It announces each step before it takes it."""

import __future__

import ast
import copy
import json
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from nlc_course.grading.running.examine import Send, described, examine
from nlc_course.grading.running.job import Job
from nlc_course.grading.running.outputs import Outputs, catching
from nlc_course.grading.running.statements import is_replaced, statements, stub_for

# What a worker or a notebook would spend seconds importing.
PRELOAD = [__name__, "IPython", "nlc.plots", "scipy.optimize"]
TRIES = 3  # of a question in one pass: a row of checks must not try a row of guesses


def main(job: Job, folder: str, connection: Any) -> None:
    leave_the_terminal()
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

    for module in PRELOAD:  # Windows cannot fork, and this must not count as the student's time
        import_module(module)
    shell = ipython()
    Player(job, shell.user_ns, send).run(shell.transform_cell)
    send("done")
    threading.Event().wait()  # while it lives, its children can be found


def leave_the_terminal() -> None:
    """The instructor's Ctrl-C must not reach the notebook, where it would pass for an error."""
    if sys.platform == "win32":  # the whole console gets it
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)  # children ignore it too
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    else:
        os.setsid()  # a group of its own, which can also be killed as one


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


class Player:
    """One pass through a notebook, which goes on after any error.

    A pass that tests in place reports no errors or outputs: they could quote the hidden points.
    """

    def __init__(self, job: Job, names: dict[str, Any], send: Send) -> None:
        self.job, self.names, self.send = job, names, send
        self.asked: list[str] = []  # by grader.check, in the statement that is running
        self.tested: set[str] = set()  # since the last statement that could change an answer
        self.tries = dict.fromkeys(job.tests, TRIES)
        self.flags = 0  # of `from __future__ import …`

    def run(self, translate: Callable[[str], str]) -> None:
        job = self.job
        self.names["given"] = SimpleNamespace(**copy.deepcopy(job.given))
        self.names["grader"] = SimpleNamespace(check=self.asked.append, check_all=lambda: None)
        with warnings.catch_warnings(action="ignore"):
            for c, source in enumerate(job.cells):
                with catching(c in job.shown and not job.in_place) as outputs:
                    self.cell(c, source, translate, outputs)
                if outputs.caught:
                    self.send("outputs", c, outputs.caught)
                if job.in_place:
                    self.test([question for question, ends in job.ends.items() if c in ends])
            if not job.in_place:
                self.test(list(job.tests))

    def cell(self, c: int, source: str, translate: Callable[[str], str], outputs: Outputs) -> None:
        def step(number: int, action: Callable[[], Any]) -> Any:
            if (c, number) in self.job.skipped:
                return None
            self.send("cell", c, number)
            try:
                return action()
            except BaseException as error:
                if not self.job.in_place:
                    self.send("error", c, described(error))
                return None

        found, value = step(0, lambda: list(statements(source, translate))) or [], None
        for number, statement in enumerate(found, 1):
            if c in self.job.ours and isinstance(statement, ast.stmt) and is_replaced(statement):
                continue
            if (name := stub_for(statement)) and name in self.names:  # answered above the stub
                continue
            value = step(number, partial(self.execute, statement))
            if not (self.asked and isinstance(statement, ast.Expr)):
                self.tested.clear()
            if self.job.in_place:
                self.test(self.asked)
            self.asked.clear()
        step(-1, partial(outputs.end, None if source.rstrip().endswith(";") else value))

    def execute(self, statement: ast.stmt | SyntaxError) -> Any:
        if isinstance(statement, SyntaxError):
            raise statement
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), "<cell>", "eval", self.flags)
        else:
            code = compile(ast.Module([statement], []), "<cell>", "exec", self.flags)
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
        return eval(code, self.names)

    def test(self, questions: list[str]) -> None:
        for question in self.job.tests:
            if question in questions and question not in self.tested and self.tries[question]:
                self.tested.add(question)
                self.tries[question] -= 1
                examine(self.job, question, self.names, self.send)
