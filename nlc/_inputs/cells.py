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
EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand, or one?
# A missing value. The first alternative is the empty cell.
GAP = re.compile(r"|#?n/?a|<na>|nan|null|none|missing|[-–—?.]+|#\w.*[!?]", re.IGNORECASE)
SPACES = " '’\u00a0\u202f"  # as in 1 234 and 1'234


def number_with(marks: str, groups: str) -> re.Pattern[str]:
    """A number with one of these decimal marks, and perhaps ``groups`` between its thousands."""
    plain = rf"(\d+([{marks}]\d*)?|[{marks}]\d+)([eE][-+−]?\d+)?"
    grouped = rf"[1-9]\d?\d?([{groups}{SPACES}]\d\d\d)+([{marks}]\d+)?"
    return re.compile(f"[-+−]?({plain}|{grouped})", re.ASCII)


NUMBER = number_with(".,", ".,")
is_number = np.vectorize(lambda cell: bool(NUMBER.fullmatch(cell)), otypes=[bool])


def text_of(source: Any, encoding: str | None = None) -> str:
    """The text of a path or an open file."""
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        with Path(source).expanduser().open("rb") as file:
            return text_of(file, encoding)
    if not hasattr(source, "read"):
        raise ValueError(f"Give the file's path or an open file, not {type(source).__name__}.")
    content = source.read(MAX_BYTES + 1)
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
            advice = 'Correct that name, leave it out, or save the file as "CSV UTF-8".'
            raise ValueError(f"The file cannot be read with {encoding=}. {advice}") from error
    if "\0" in text or content.startswith(WORKBOOKS):
        raise ValueError('The file is not plain text. If it is a workbook, save it as "CSV UTF-8".')
    return text.removeprefix("\ufeff")


def split(text: str, separator: str) -> list[list[str]]:
    """The trimmed cells of each row. Any run of spaces and tabs counts as one space."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # only 128 kB by default
    lines = io.StringIO(text.replace("\t", " ") if separator == " " else text, newline=None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def separator_of(top: str) -> str:
    """The separator that sets most numbers apart in the top of a file."""
    lines = top.splitlines()[:200]

    def found(separator: str) -> int:
        rows = (row for line in lines for row in split(line, separator) if row[1:])
        return sum(is_number(row).sum() for row in rows)

    best = max(sorted("\t;,", key=lambda mark: mark not in top), key=found)
    # Labels have spaces too. So spaces win only over nothing, or over commas inside numbers.
    weak = not found(best) or (best == "," and not re.search(r"\D,|,[^-+\d]", "\n".join(lines[1:])))
    return " " if weak and found(" ") > found(best) else best


def grid(text: str, separator: str) -> Array:
    """Every cell, in its place in the spreadsheet."""
    rows = split(text, separator)
    width = max(map(len, rows), default=0)
    if len(rows) * width > MAX_BYTES:
        raise ValueError(f"The table is over the limit of {MAX_BYTES:,} cells.")
    cells = np.array([row + [""] * (width - len(row)) for row in rows], dtype=object, ndmin=2)
    if '"' in text:
        marks = max((cells != "").any(axis=0).sum() - 1, 1)  # the separators in a whole row
        for r, row in enumerate(rows, 1):
            if any(cell.partition("\n")[2].count(separator) >= marks for cell in row):
                raise ValueError(f'A quotation mark (") in row {r} runs on. Close it or remove it.')
    return cells


def decimal_mark(cells: Array, separator: str) -> str:
    """The mark with which most cells can be read."""
    marked = [cell for cell in cells.flat if "," in cell or "." in cell]
    clear = np.array([cell for cell in marked[:100_000] if not EITHER.fullmatch(cell)], object)
    marks = ",." if separator == ";" and "," in "".join(marked) else ".,"  # the first wins a tie
    return min(marks, key=lambda mark: np.isnan(numbers(clear, mark, told=True)).sum())


def numbers(column: Array, mark: str, told: bool = False) -> Array:
    """The column as floats, with NaN for each cell that is not clearly a number."""
    group = ".,".replace(mark, "")
    form, plain = number_with(mark, group), str.maketrans(f"{mark}−", ".-", group + SPACES)
    values = np.array([float(c.translate(plain)) if form.fullmatch(c) else np.nan for c in column])
    grouped = [p for p, cell in enumerate(column) if group in cell]
    if not told and all(map(EITHER.fullmatch, column[grouped])):  # a lone 1,234 may be a slip
        values[grouped] = np.nan
    return np.where(np.isfinite(values), values, np.nan)
