"""A CSV file as a grid of text, and that text as numbers."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from nlc._installed import needs
from nlc.features import Array

with needs("tables", "Reading a CSV file"):
    import pandas as pd
    from bs4 import UnicodeDammit

MAX_BYTES = 100_000_000
ENCODINGS = ["utf-8", "windows-1252"]  # tried in this order, unless a byte order mark names one
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods, and .xls, begin
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")


def text_of(source: Any, encoding: str | None = None) -> str:
    """The text of a path or an open file."""
    if hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
    else:
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_BYTES // 10**6} MB. Use fewer rows.")
    if isinstance(content, str):
        return content.removeprefix("\ufeff")
    text = (
        UnicodeDammit(
            content, [encoding] if encoding else [], user_encodings=ENCODINGS
        ).unicode_markup
        or ""
    )
    if "\0" in text or content.startswith(WORKBOOKS):
        raise ValueError('The file is not plain text. If it is a workbook, save it as "CSV UTF-8".')
    return text


def grid(text: str, separator: str) -> Any:
    """The trimmed cells of the rows and columns that are used, numbered as in a spreadsheet."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    width = 1 + max(line.count(separator) for line in text.split("\n"))
    if not text.strip():
        raise ValueError("The file is empty.")
    try:
        cells = pd.read_csv(
            io.StringIO(separator * width + "\n" + text),  # row 0 sets the width
            sep=separator,
            header=None,
            dtype=str,
            na_filter=False,  # NA and None are labels like any other
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise ValueError(
            f'The file is not a table. Look for a quotation mark (") that is not closed. ({error})'
        ) from None
    cells = cells.fillna("").apply(lambda column: column.str.strip())
    cells.columns += 1
    filled = cells != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.empty:
        raise ValueError("The file is empty.")
    if '"' in text:
        pattern = f"\n(?:[^\n]*{separator}){{{max(cells.shape[1] - 1, 1)}}}"
        swallowed = cells.apply(lambda column: column.str.contains(pattern)).any(axis=1)
        if swallowed.any():
            raise ValueError(
                f'A quotation mark (") in row {swallowed.idxmax()} runs on over the rows below. '
                "Close it or remove it."
            )
    return cells


def separator_of(text: str, wanted: re.Pattern[str] = NUMBER) -> str:
    """The separator that sets most ``wanted`` cells apart near the top of the file."""
    lines = text[:100_000].splitlines()[:200]

    def found(separator: str) -> int:
        rows = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        )
        return sum(bool(wanted.fullmatch(cell.strip())) for row in rows if row[1:] for cell in row)

    return max(sorted("\t;,", key=lambda mark: mark not in text), key=found)


def decimal_mark(cells: Any, separator: str) -> str | None:
    """The mark that the numbers show, or None if 1,234 could be read either way."""
    sample = [cell for cell in cells.to_numpy().ravel().tolist() if "," in cell or "." in cell]
    if not any("," in cell for cell in sample):
        return "."
    sample = [cell for cell in sample[:100_000] if NUMBER.fullmatch(cell)]
    clear = [c for c in sample if not re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", c)]
    if not clear:
        return "," if separator == ";" else None
    # The last mark is the decimal mark, unless it repeats, as in 1,234,567.
    last_marks = [max(".,", key=cell.rfind) for cell in clear]
    commas = sum((m == ",") == (c.count(m) == 1) for m, c in zip(last_marks, clear, strict=True))
    return "," if 2 * commas > len(clear) else "."


def numbers(column: Any, decimal: str | None, told: bool) -> Array:
    """The column as floats, with NaN for each cell that is not clearly a number."""
    mark, other = (",", ".") if decimal == "," else (".", ",")
    values = np.full(len(column), np.nan)
    text = column.str.replace("−", "-")
    plain = rf"[-+]?(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    good = text.str.fullmatch(plain).to_numpy(dtype=bool, copy=True)
    if not good.all():
        group = f"[{other} '’\u00a0\u202f]"
        grouped = text.str.fullmatch(
            rf"[-+]?[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+(?:[{mark}][0-9]+)?"
        )
        doubtful = text.str.fullmatch(rf"[-+]?[0-9]+[{other}][0-9]{{3}}")
        if not told and not (grouped & ~doubtful).any():  # a lone 1,234 may be a slip for 1.234
            grouped &= ~doubtful
        text = text.where(~grouped, text.str.replace(group, "", regex=True))
        good |= grouped.to_numpy(dtype=bool)
    values[good] = text[good].str.replace(mark, ".").astype(float)
    return np.where(np.isfinite(values), values, np.nan)
