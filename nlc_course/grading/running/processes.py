"""Watching and ending a worker, with all that it started."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil


class Tree:
    def __init__(self, pid: int, folder: Path) -> None:
        self._pid, self._folder = pid, folder
        self._seen: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._seen.add(psutil.Process(pid))

    def _members(self) -> set[psutil.Process]:
        """A process stays a member after its parent has gone."""
        self._seen = {process for process in self._seen if process.is_running()}
        for process in list(self._seen):
            with suppress(psutil.Error):
                if process.pid == self._pid or process.parent() not in self._seen:
                    self._seen.update(process.children(recursive=True))
        return self._seen

    def seconds(self) -> float:
        """The processor time so far."""
        total = 0.0
        for process in self._seen:
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    def megabytes(self) -> float:
        total = 0
        for process in self._members():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def kill(self) -> None:
        members = self._members()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
        # One that left both its parent and the group is known by the worker's private folder.
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if Path(process.cwd()).is_relative_to(self._folder):
                    members.add(process)
        for process in members:
            with suppress(psutil.Error):
                process.kill()


def end_fork_server() -> None:
    """It would otherwise outlive the command for a moment."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "multiprocessing.forkserver" in " ".join(child.cmdline()):
                child.kill()
