"""A Sphinx extension: on a phone, printed tables and wide figures scroll, and so stay legible."""

import re
from pathlib import Path
from typing import Any

from PIL import Image

PRINTED = re.compile(r'(<div class="output (?:stream|text_plain).*?<pre)(>.*?</pre>)', re.DOTALL)
COLUMNS = re.compile(r"\S {2,}\S|\n +\S")
FIGURE = re.compile(r'<img [^>]*src="[./]*_images/([^"]+\.png)"[^>]*>')
WIDEST = 560  # pixels: a figure up to this wide is legible on a phone as a whole
SCALE = 0.75  # of the others, at which labels of 10 points are 10 pixels high


def mark(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    def table(match: re.Match[str]) -> str:
        marked = ' class="nlc-table" tabindex="0"' if COLUMNS.search(match[2]) else ""
        return match[1] + marked + match[2]

    def figure(match: re.Match[str]) -> str:
        with Image.open(Path(app.srcdir, sources[match[1]])) as image:
            if image.width <= WIDEST:
                return match[0]
            return (
                f'<span class="nlc-wide" tabindex="0" style="--width: {SCALE * image.width:.0f}px">'
                f'{match[0]}</span><span class="nlc-swipe">Swipe to see the whole figure.</span>'
            )

    if "body" in context:
        sources = {name: source for source, name in app.builder.images.items()}
        context["body"] = FIGURE.sub(figure, PRINTED.sub(table, context["body"]))


def setup(app: Any) -> dict[str, Any]:
    app.connect("html-page-context", mark)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
