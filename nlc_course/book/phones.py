"""A Sphinx extension that keeps a narrow page legible.

Printed tables and wide figures scroll, and no line breaks between a formula and its punctuation.
"""

import html
import re
from pathlib import Path
from typing import Any

from PIL import Image

PRINTED = re.compile(r'(<div class="output (?:stream|text_plain).*?<pre)(>.*?</pre>)', re.DOTALL)
COLUMNS = re.compile(r"\S {2,}\S")
FORMULA = re.compile(r'\(?<span class="math[^"]*">[^<]*</span>[.,;:?)]*')
FIGURE = re.compile(r'<img [^>]*src="[./]*_images/([^"]+\.png)"[^>]*>')
WIDEST = 560  # pixels: a figure up to this wide is legible on a phone as a whole
SCALE = 0.75  # of the others, at which labels of 10 points are 10 pixels high


def mark(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    def table(match: re.Match[str]) -> str:
        text = html.unescape(re.sub("<.*?>", "", match[2][1:]))
        if not COLUMNS.search(text):
            return match[0]
        return f'{match[1]} class="nlc-table" tabindex="0"{match[2]}'

    def figure(match: re.Match[str]) -> str:
        with Image.open(Path(app.srcdir, sources[match[1]])) as image:
            if image.width <= WIDEST:
                return match[0]
            return (
                f'<span class="nlc-wide" tabindex="0" style="--width: {SCALE * image.width:.0f}px">'
                f"{match[0]}</span>"
            )

    if "body" in context:
        sources = {name: source for source, name in app.builder.images.items()}
        body = FIGURE.sub(figure, PRINTED.sub(table, context["body"]))
        context["body"] = FORMULA.sub(r'<span class="nlc-unbroken">\g<0></span>', body)


def setup(app: Any) -> dict[str, Any]:
    app.connect("html-page-context", mark)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
