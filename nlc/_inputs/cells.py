"""A CSV file as a grid of text, and that text as numbers."""

import codecs
import csv
import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from bs4 import UnicodeDammit

from nlc.features import Array

MAX_BYTES = 100_000_000
ENCODINGS = ["utf-8", "windows-1252"]  # tried in this order, unless a byte order mark names one
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods, and .xls, begin
NUMBER = re.compile(r"[-+−]?(\d+([.,'’\s]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+−]?\d+)?")
EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand, or one?


def text_of(source: Any, encoding: str | None = None) -> str:
    """The text of a path or an open file."""
    if hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
    elif hasattr(source, "__fspath__") or isinstance(source, str):
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    else:
        raise ValueError(f"Give the file's path or an open file, not {type(source).__name__}.")
    if len(content) > MAX_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_BYTES // 10**6} MB. Use fewer rows.")
    if isinstance(content, str):
        return content.removeprefix("\ufeff")
    if encoding is None:
        text = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
    else:
        try:
            text = content.removeprefix(codecs.BOM_UTF8).decode(encoding)
        except (LookupError, TypeError, UnicodeError) as error:
            raise ValueError(
                f"The file cannot be read with encoding={encoding!r} ({error}). Correct that "
                'name, leave it out, or save the file as "CSV UTF-8".'
            ) from None
    if "\0" in text or content.startswith(WORKBOOKS):
        raise ValueError('The file is not plain text. If it is a workbook, save it as "CSV UTF-8".')
    return text.removeprefix("\ufeff")


def split(text: str, separator: str) -> list[list[str]]:
    """The trimmed cells of each row. Any run of spaces and tabs counts as one space."""
    lines = io.StringIO(text.replace("\t", " ") if separator == " " else text, newline=None)
    rows: list[list[str]] = []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
    except csv.Error:
        raise ValueError(
            f'Row {len(rows) + 1} has a cell with no end. Look for a quotation mark (") that is '
            "not closed."
        ) from None
    return rows


def separator_of(text: str) -> str:
    """The separator that sets most numbers apart near the top of the file."""
    top = text[:100_000]
    lines = top.splitlines()[:200]

    def found(separator: str) -> int:
        rows = (row for line in lines for row in split(line, separator) if row[1:])
        return sum(bool(NUMBER.fullmatch(cell)) for row in rows for cell in row)

    best = max(sorted("\t;,", key=lambda mark: mark not in top), key=found)
    # Labels have spaces too. So spaces win only over nothing, or over commas inside numbers.
    weak = not found(best) or (best == "," and not re.search(r"\D,|,[^-+\d]", "\n".join(lines[1:])))
    return " " if weak and found(" ") > found(best) else best


def grid(text: str) -> tuple[Array, str]:
    """Every cell, in its place in the spreadsheet, and the separator."""
    separator = separator_of(text)
    rows = split(text, separator)
    width = max(map(len, rows), default=0)
    if len(rows) * width > MAX_BYTES:
        raise ValueError(f"The table is over the limit of {MAX_BYTES:,} cells.")
    cells = np.full((len(rows), width), "", dtype=object)
    for r, row in enumerate(rows):
        cells[r, : len(row)] = row
    if '"' in text:
        marks = max(int((cells != "").any(axis=0).sum()) - 1, 1)
        for r, row in enumerate(rows):
            if any(cell.partition("\n")[2].count(separator) >= marks for cell in row):
                raise ValueError(
                    f'A quotation mark (") in row {r + 1} runs on over the rows below. '
                    "Close it or remove it."
                )
    return cells, separator


def decimal_mark(cells: Array, separator: str) -> str | None:
    """The mark that the numbers show, or None if 1,234 could be read either way."""
    sample = [cell for cell in cells.flat if "," in cell or "." in cell]
    if not any("," in cell for cell in sample):
        return "."
    clear = [c for c in sample[:100_000] if NUMBER.fullmatch(c) and not EITHER.fullmatch(c)]
    if not clear:
        return "," if separator == ";" else None
    # The last mark is the decimal mark, unless it repeats, as in 1,234,567.
    last_marks = [max(".,", key=cell.rfind) for cell in clear]
    commas = sum((m == ",") == (c.count(m) == 1) for m, c in zip(last_marks, clear, strict=True))
    return "," if 2 * commas > len(clear) else "."


def numbers(column: Array, decimal: str | None, told: bool) -> Array:
    """The column as floats, with NaN for each cell that is not clearly a number."""
    mark, other = (",", ".") if decimal == "," else (".", ",")
    group = re.compile(f"[{other} '’\u00a0\u202f]")
    plain = re.compile(rf"[-+−]?([0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)([eE][-+−]?[0-9]+)?")
    grouped = re.compile(rf"[-+−]?[1-9][0-9]{{0,2}}({group.pattern}[0-9]{{3}})+([{mark}][0-9]+)?")
    texts = [cell if plain.fullmatch(cell) else "nan" for cell in column]
    others = [p for p, text in enumerate(texts) if text == "nan" and grouped.fullmatch(column[p])]
    if told or not all(EITHER.fullmatch(column[p]) for p in others):  # a lone 1,234 may be a slip
        for p in others:
            texts[p] = group.sub("", column[p])
    values = np.array([float(text.replace("−", "-").replace(mark, ".")) for text in texts])
    return np.where(np.isfinite(values), values, np.nan)
