"""One line of progress on standard error, once a fit has taken a few seconds."""

import os
import sys
from time import monotonic

from nlc.features import Array
from nlc.optimizers import Run

PATIENCE = 3.0  # seconds of silence at the start
INTERVAL = 0.5


class Progress:
    """Set the environment variable NLC_PROGRESS to 0 to keep it quiet."""

    def __init__(self) -> None:
        self.started = monotonic()
        self.due = (
            float("inf") if os.environ.get("NLC_PROGRESS") == "0" else self.started + PATIENCE
        )
        self.shown = False
        self.stage = ""

    def new_run(self) -> Run:
        return Watched(self)

    def show(self, step: int, cost: float) -> None:
        now = monotonic()
        self.due, self.shown = now + INTERVAL, True
        line = f"Fitting{self.stage}: step {step:,}, cost {cost:.6g}, {now - self.started:.0f} s"
        print(f"\r{line:<70}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            print(file=sys.stderr)


class Watched(Run):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress = progress

    def _record(self, w: Array, cost: float) -> None:
        if monotonic() >= self.progress.due:
            self.progress.show(len(self.cost_history), cost)
        Run._record(self, w, cost)
