"""Catch what a cell prints and draws, in the form in which a notebook holds it."""

import io
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

import matplotlib.pyplot as plt

MAX_TEXT = 5000  # characters of one cell
MAX_FIGURES = 4
MAX_IMAGE = 500_000  # bytes


class Outputs(io.TextIOBase):
    """Stands in for standard output, and takes any character on any system."""

    encoding = "utf-8"

    def __init__(self, wanted: bool) -> None:
        self.caught: list[dict[str, Any]] = []
        self.room, self.figures = (MAX_TEXT, MAX_FIGURES) if wanted else (0, 0)

    def write(self, text: str) -> int:
        if kept := text[: self.room]:
            self.room -= len(kept)
            if not self.caught or "text" not in self.caught[-1]:
                self.caught.append({"text": ""})
            self.caught[-1]["text"] += kept
        return len(text)

    def end(self, value: object) -> None:
        """Show the value of the cell's last line, or the figures that it left open."""
        if value is not None and self.room and not plt.get_fignums():
            with suppress(Exception):
                self.write(repr(value))
        self.show()

    def show(self) -> None:
        """Take the open figures and close them, as Jupyter does."""
        for number in plt.get_fignums()[: self.figures]:
            self.figures -= 1
            with suppress(Exception), io.BytesIO() as image:
                plt.figure(number).savefig(image, format="png", dpi=72)
                if image.tell() <= MAX_IMAGE:
                    self.caught.append(
                        {"data": {"image/png": b64encode(image.getvalue()).decode()}}
                    )
        plt.close("all")


@contextmanager
def catching(wanted: bool) -> Iterator[Outputs]:
    outputs, show = Outputs(wanted), plt.show
    plt.show = lambda *_, **__: outputs.show()  # matplotlib sets attributes on it: no method
    try:
        with redirect_stdout(outputs), redirect_stderr(Outputs(False)):
            yield outputs
    finally:
        plt.show = show
