"""Find and start a browser, for the printed book and the tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


class NoBrowser(Exception):
    def __str__(self) -> str:
        return (
            "No Chromium was found. Install it with your package manager (apt install chromium) "
            "or with `.venv/bin/playwright install chromium`, or set NLC_CHROMIUM to its path."
        )


def launch(playwright: Playwright) -> Browser:
    found = filter(None, map(shutil.which, NAMES))
    path = os.environ.get("NLC_CHROMIUM") or next(found, playwright.chromium.executable_path)
    if not Path(path).is_file():
        raise NoBrowser
    return playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright)
