"""Judge an answer to an exercise. The page and the notebook both run this."""

import inspect
import io
import traceback
import warnings
from contextlib import redirect_stdout
from typing import Any

CHECK = "<check>"


def verdict(source: str, answer: dict[str, Any]) -> tuple[bool, str]:
    """Whether the variables in ``answer`` pass, and what to tell the learner.

    ``source`` defines ``check``. Its parameters name the variables that it judges, and the message
    of a failed ``assert`` is the hint.
    """
    scope: dict[str, Any] = {}
    exec(compile(source, CHECK, "exec", optimize=0), scope)
    names = inspect.signature(scope["check"]).parameters
    for name in names:
        if name not in answer:
            return False, f"Not yet. The check looks for `{name}`. Define it, and run your code."
        if answer[name] is ...:
            return False, f"Not yet. `{name}` is still `...`. Put your answer in its place."
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            scope["check"](*(answer[name] for name in names))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, AssertionError) and frames[-1].filename == CHECK:
            return False, f"Not yet. {error}"
        return False, f"Not yet. Trying your answer raised {type(error).__name__}: {error}"
    return True, "Right."
