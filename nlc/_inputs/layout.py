"""Which cells of a file are the title, which the header, and which the points."""

import re
import warnings
from collections import Counter
from numbers import Integral

import numpy as np

from nlc._inputs.cells import NUMBER
from nlc.features import Array

Column = str | int
TOP = 200  # rows that are searched for the header
# A missing value. The first alternative is the empty cell.
GAP = re.compile(r"|#?n/?a|<na>|nan|null|none|missing|[-–—?.]+|#\w.*[!?]", re.IGNORECASE)
WORD = re.compile(r"\W*[^\W\d]")
is_number = np.vectorize(lambda cell: bool(NUMBER.fullmatch(cell)), otypes=[bool])


class Table:
    """The points of a grid, one per row, with their places in the spreadsheet and their header."""

    def __init__(self, grid: Array, turned: bool, header: bool | None, *wanted: Column) -> None:
        """``turned`` means a point per column. ``wanted`` is the label, and then any inputs."""
        rows, columns = (np.flatnonzero((grid != "").any(axis=axis)) + 1 for axis in (1, 0))
        if len(columns) < 2:
            needs = "It needs inputs and a label, separated by commas, semicolons, tabs or spaces."
            raise ValueError(f"The table {'has one column' if len(rows) else 'is empty'}. {needs}")
        cells = grid[np.ix_(rows - 1, columns - 1)]
        title = np.argmax((cells != "").sum(axis=1) > len(columns) / 2)
        if turned:
            cells, rows, columns = cells[title:].T, columns, rows[title:]
        elif has_point_per_column(cells[title:]):
            raise ValueError(
                f"This table has {len(rows) - title} rows of {len(columns)} values, and its last "
                "row looks like labels. If each column is a point, as in the textbook's files, "
                'pass points="columns".'
            )
        self.turned, line = turned, "Column" if turned else "Row"
        first, measured, last = start(cells[:TOP], rows)
        if header is None:
            label = wanted[0] if wanted[0] in range(len(columns)) else last
            place = f"{line} {rows[first]}"
            named = any(name in cells[first] for name in wanted)
            header = named or is_header(cells[first:], measured, int(label), place)
        body, self.rows = cells[first + header :], rows[first + header :]
        if not len(body):
            raise ValueError("The table has a header and no points.")

        used = body != ""
        expected = cells[first] != "" if header else used.mean(axis=0) >= 0.5
        beyond = used[:, np.flatnonzero(expected).max(initial=0) + 1 :].any(axis=1)
        if beyond.any():
            raise ValueError(
                f"{line} {self.rows[beyond][0]} has more cells than the "
                f"{'header' if header else 'others'}. Look for a missing heading, or a separator "
                "inside a number or a label: such a cell needs quotation marks."
            )
        keep = used.any(axis=0) | expected
        self.cells, self.columns, self.headed = body[:, keep], columns[keep], header
        self.header = [" ".join(name.split()) if header else "" for name in cells[first, keep]]
        self.names = [name or f"x{n}" for n, name in enumerate(self.header, 1)]

    def where(self, p: int, n: int) -> str:
        named = f" ({self.header[n]!r})" if self.header[n] else ""
        if self.turned:
            return f"row {self.columns[n]}{named}, column {self.rows[p]}"
        return f"row {self.rows[p]}, column {self.columns[n]}{named}"

    def find(self, column: Column) -> int:
        width = len(self.names)
        if isinstance(column, Integral) and -width <= int(column) < width:
            return int(column) % width
        if (matches := self.names.count(str(column).strip())) != 1:
            raise ValueError(
                f"The table has {matches or 'no'} columns named {column!r}. Give one of "
                f"{self.names[:40]}, or a position from 0 to {width - 1}."
            )
        return self.names.index(str(column).strip())


def has_point_per_column(cells: Array) -> bool:
    rows, width = cells.shape
    if not 2 <= rows < width or not is_number(cells[0, 1:]).all():
        return False
    last = cells[:, -1]
    measured = len(set(last)) == rows or any(re.search(r"[.,]0*[1-9]", cell) for cell in last)
    return measured and 2 <= len(set(cells[-1, 1:])) <= (width + 1) / 2


def start(top: Array, rows: Array) -> tuple[int, Array, int]:
    """The first row below any title, the columns of numbers, and the last column of the points."""
    numeric, counts = is_number(top), (top != "").sum(axis=1)
    if not numeric.any():
        raise ValueError("The table has no numbers. It needs a row of numbers for each point.")
    usual = np.flatnonzero((top[len(top) // 2 :] != "").mean(axis=0) >= 0.5)
    measured = numeric.sum(axis=0) >= numeric.sum(axis=0).max() / 2
    # A title stands above the first whole row of numbers, and is short or has an empty row below.
    end = int(np.argmax((counts >= len(usual)) & (numeric[:, measured].mean(axis=1) > 0.5)))
    full = [r for r in range(end) if counts[r] >= max(2, len(usual) - 1, counts[:end].max())]
    joined = [r for r in full if rows[r + 1] == rows[r] + 1]
    damaged = [r for r in range(end) if numeric[r, 0] or top[r, -1] in {*top[end:, -1]} - {""}]
    return (joined or full[-1:] or damaged or [end])[0], measured, usual.max(initial=0)


def is_header(cells: Array, measured: Array, n: int, place: str) -> bool:
    """Whether the first row is a header, where ``n`` is the label's column. A doubt is told."""
    row, label, below = cells[0], cells[0, n], Counter(cells[1:, n])
    inputs = [cell for k, cell in enumerate(row) if measured[k] and k != n]
    words = sum(bool(WORD.match(cell)) and not GAP.fullmatch(cell) for cell in inputs)
    counting = row[0] == "0" and counts_rows(row)
    if not row[0] and all(row[1:]) and (counts_rows(row[1:]) or counts_rows(cells[1:, 0])):
        return True  # as pandas writes it
    if label in below or not label:  # a point, or a class has the name of its column
        header = words > 0 and not is_number([*inputs, label]).any()
        sure = words > 1 if header else not counting
    elif not is_number(inputs).any():
        header, sure = True, words > 0
    else:  # numbers, and a label that no other row has
        odd = not is_number(label) and bool(is_number([*below]).all())
        header, sure = words > 0 or counting or odd, False
    if not sure:
        doubt = f"{place} ({', '.join(row[:8])}) could be a header or a point."
        doubt += " Pass header=True or header=False."
        if not (header or is_number(label)) and below.total() >= 8 and min(below.values()) > 1:
            raise ValueError(doubt)
        warnings.warn(f"{doubt} It was read as a {'header' if header else 'point'}.", stacklevel=5)
    return header


def counts_rows(column: Array) -> bool:
    """Whether a column holds whole numbers that rise by one."""
    if len(column) < 2 or not column[0].isdecimal():
        return False
    return all(cell == str(n) for n, cell in enumerate(column, int(column[0])))
