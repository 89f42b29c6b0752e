"""A file of slides/ as a reveal.js page. docs/lessons.md describes the file."""

import re
from contextlib import suppress
from html import escape

from nlc_course.book.slides.pieces import Book, Dropped, html

PIECE = re.compile(r"^!\[\]\((.*)\)$", re.MULTILINE)
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="reveal/reveal.css"><link rel="stylesheet" href="slides.css">
</head><body><main class="reveal"><div class="slides">{slides}</div></main>
<script src="reveal/reveal.js"></script><script src="reveal/notes.js"></script>
<script src="slides.js"></script><script src="../_static/mathjax/tex-chtml.js"></script>
</body></html>
"""


def slide(text: str, book: Book) -> str:
    body, _, note = text.partition("\nNote:")
    steps, notes = [], [html(note.strip())]
    for step in body.split("\n. . .\n"):
        parts = PIECE.split(step)
        for n, part in enumerate(parts):
            parts[n], added = book.piece(part) if n % 2 else (html(part), "")
            notes.append(added)
        steps.append("".join(parts))
    later = "".join(f'<div class="fragment">{step}</div>' for step in steps[1:])
    aside = f'<aside class="notes">{"".join(notes)}</aside>'
    return f'<section><div class="sheet">{steps[0]}{later}</div>{aside}</section>'


def title(text: str) -> str:
    return escape(re.findall("^# (.*)", text, re.MULTILINE)[0])


def page(text: str, book: Book) -> str:
    """A slide that draws on a dropped lesson is left out."""
    slides = []
    for part in text.split("\n---\n"):
        with suppress(Dropped):
            slides.append(slide(part, book))
    return PAGE.format(title=title(text), slides="\n".join(slides))
