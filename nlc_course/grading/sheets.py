"""Tables that pass through a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nlc._inputs.cells import grid, separator_of, text_of
from nlc_course.grading import formats

# A spreadsheet that expects semicolons starts a new cell after one, quoted or not.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def read(path: Path, needed: Sequence[str]) -> dict[int, dict[str, str]]:
    """The rows below the header, by their number in a spreadsheet. Headings are in lower case."""
    try:
        text = text_of(path)
        cells = grid(text, separator_of(text, re.compile("|".join(needed), re.IGNORECASE)))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    rows = dict(zip(cells.index.tolist(), cells.to_numpy().tolist(), strict=True))
    for top, row in rows.items():
        header = [cell.lower() or f"column {n}" for n, cell in zip(cells.columns, row, strict=True)]
        if not set(needed) <= set(header):
            continue
        if twice := [name for name in header if header.count(name) > 1]:
            raise ValueError(f"{path} has two columns headed {twice[0]}. Rename one.")
        return {
            number: dict(zip(header, below, strict=True))
            for number, below in rows.items()
            if number > top and below != row
        }
    raise ValueError(f"{path} needs a header row with the columns {' and '.join(needed)}.")


def write(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    buffer = io.StringIO()
    table = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(buffer).writerows([shown(value) for value in row] for row in table)
    text = buffer.getvalue()
    # Excel reads UTF-8 only after a byte order mark, which some other readers trip over.
    formats.write(path, text if text.isascii() else "\ufeff" + text)


def shown(value: object) -> str:
    """A cell's text, which no spreadsheet takes for a formula.

    >>> [shown(value) for value in (None, 7.5, "007", "=1+1", "a;@b")]
    ['', '7.5', '007', "'=1+1", "a;'@b"]
    """
    if isinstance(value, int | float):
        return f"{round(value, 2):g}"
    return "" if value is None else FORMULA.sub(r"\1'", str(value))
