"""Typing, as a reader does it."""


def retype(box, text):
    """Playwright's `fill` adds to what a number box holds in Firefox, so press the keys."""
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    box.press("Tab")
