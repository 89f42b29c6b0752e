"""The code that a handout carries, for the student's own Python. It is copied as source."""

import inspect
import warnings
from typing import Any


def is_blank(answer: object) -> bool:
    """Whether it is still ``...``, or a function with nothing else in it."""

    def untouched() -> None: ...

    if not inspect.isfunction(answer):
        return answer is ...
    code, empty = answer.__code__, untouched.__code__
    return (code.co_code, code.co_consts) == (empty.co_code, empty.co_consts)


def arguments_for(test: Any, names: dict[str, Any]) -> dict[str, Any]:
    """The names that a test asks for. LookupError says which has no value."""
    wanted = inspect.signature(test).parameters
    found = {name: names if name == "env" else names.get(name, ...) for name in wanted}
    for name, value in found.items():
        if is_blank(value):
            raise LookupError(f"{name} has no value: it was left blank, or its cell failed.")
    return found


class Grader:
    def __init__(self, helpers: str, checks: dict[str, dict[str, str]], advice: str) -> None:
        self.helpers, self.checks, self.advice = helpers, checks, advice
        self.passed: set[str] = set()

    def hints(self, question: str) -> list[str]:
        scope: dict[str, Any] = {}
        exec(self.helpers, scope)
        hints = []
        for name, source in self.checks[question].items():
            exec(source, scope)
            try:
                with warnings.catch_warnings(action="ignore"):
                    scope[name](**arguments_for(scope[name], globals()))
            except Exception as error:
                ours = type(error) in (AssertionError, LookupError) and str(error)
                hints.append(ours or f"The check met {type(error).__name__}: {error}")
        return list(dict.fromkeys(hints))

    def check(self, question: str) -> None:
        self.passed.discard(question)
        for hint in (hints := self.hints(question)):
            print(f"{question}: not yet. {hint}")
        if not hints:
            self.passed.add(question)
            print(f"{question}: the public checks pass. Grading adds hidden tests.")

    def check_all(self) -> None:
        for question in self.checks:
            if question in self.passed and self.hints(question):
                print(
                    f"{question}: passed at its own check, and a later cell has changed its names. "
                    "Grading tries both places, and keeps the better."
                )
            else:
                self.check(question)
        print(f"\n{self.advice}")


class NoId(Exception):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this line in place of the cell, which is full of digits."""
        return [str(self)]
