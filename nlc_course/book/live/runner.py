"""Run a reader's code. This module runs in the page, where ``send`` posts an output to a box."""

import ast
import builtins
import io
import json
import linecache
import os
import sys
import traceback
import warnings
from base64 import b64decode
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import stand_ins

sys.modules["anywidget"] = sys.modules["traitlets"] = stand_ins
os.environ["NLC_PROGRESS"] = "0"

from verdict import verdict  # noqa: E402

import nlc  # noqa: E402
from nlc.widgets._explorer import Explorer, State  # noqa: E402
from nlc.widgets._panel import Panel, picture  # noqa: E402
from nlc.widgets._upload import Upload  # noqa: E402

FILE = "your code"
MAX_TEXT = 20_000  # characters from one run
ELSEWHERE = (
    "This page has numpy, autograd, and nlc without its plots and estimator. To draw, end with a "
    "fit or with one of nlc.widgets. For anything else, use the notebook."
)
shown: dict[str, Explorer] = {}  # by box


class Output(io.TextIOBase):
    def __init__(self, send: Callable[..., None]) -> None:
        self.send, self.room = send, MAX_TEXT

    def write(self, text: str, kind: str = "text") -> int:
        if self.room >= 0:
            self.room -= len(text)
            cut = (
                f"{text[: self.room]}\n[More than {MAX_TEXT:,} characters: the rest is not shown.]"
            )
            self.send(kind=kind, text=text if self.room >= 0 else cut)
        return len(text)


def no_input(*_: object) -> str:
    raise OSError("input() cannot ask here. Write the value in the code.")


builtins.input = no_input


def answer(request: str, post: Callable[[str], None]) -> None:
    """Run a box's code, or pass a change of its controls to the widget that it shows."""
    given = json.loads(request)
    box = given["box"]

    def send(**message: Any) -> None:
        post(json.dumps(message))

    output = Output(send)
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        warnings.simplefilter("default")
        warnings.showwarning = lambda text, *_: bool(output.write(f"Warning: {text}\n", "warning"))  # type: ignore[assignment]
        try:
            if "code" in given:
                run(box, given["code"], given.get("check"), given["upload"], output)
            else:
                save(given["changes"].get("_file"))
                for name, value in given["changes"].items():
                    setattr(shown[box], name, value)
                traits = shown[box]._drawn()
                replaced = ["_result", *["values"] * ("_file" in given["changes"])]
                send(kind="traits", traits={name: traits[name] for name in replaced})
        except BaseException as error:  # exit() too
            send(kind="error", **explained(error))


def save(file: State | None) -> None:
    """Let the reader's code open an upload by its name. The page's files are only in memory."""
    if file:
        Path(Path(file["name"]).name).write_bytes(b64decode(file["content"]))


def run(box: str, code: str, check: str | None, upload: State, output: Output) -> None:
    """``upload`` has the file and settings of the box's last panel, for the next to keep."""
    shown.pop(box, None)
    save(upload.get("_file"))
    linecache.cache[FILE] = (len(code), None, code.splitlines(True), FILE)
    tree, variables = ast.parse(code, FILE), {"__name__": "__main__"}
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, FILE, "exec"), variables)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), FILE, "eval"), variables)
        if isinstance(value, nlc.Fit):
            output.write(f"{value!r}\n")
            value = Explorer("explorers/result", picture(value))
        if isinstance(value, Panel) and upload.get("_file"):
            value._file = upload["_file"]
            value.values = value.values | {k: upload["values"][k] for k in Upload.CHOICES}
        if isinstance(value, Explorer):
            shown[box] = value
            output.send(kind="widget", entry=value._entry, traits=value._drawn())
        elif value is not None and value is not ...:
            output.write(f"{value!r}\n")
    if check:
        right, text = verdict(check, variables)
        output.send(kind="right" if right else "hint", text=text[:MAX_TEXT])


def explained(error: BaseException) -> dict[str, Any]:
    """The reader's own lines, innermost last, and the message."""
    frames = [*traceback.extract_tb(error.__traceback__)]
    if error.__cause__:  # nlc's advice about a line of the reader's
        frames += traceback.extract_tb(error.__cause__.__traceback__)
    lines = [frame.lineno or 0 for frame in frames if frame.filename == FILE]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        lines, message = [error.lineno or 1], error.msg
    elif isinstance(error, ModuleNotFoundError):
        message = f"{error.name} is not here. {ELSEWHERE}"
    elif isinstance(error, FileNotFoundError):
        message += "\nThis page sees only a file that you give to a panel, with Upload CSV."
    elif isinstance(error, MemoryError):
        message += " The page has run out of memory. Use fewer points or features."
    places = [f"Line {n}: {linecache.getline(FILE, n).strip()}" for n in dict.fromkeys(lines)]
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return {"text": "\n".join([*places[-5:], f"{kind}: {message.strip()}"[:MAX_TEXT]])}
