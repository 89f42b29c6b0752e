"""Which cells of a file are the title, which the header, and which the points."""

import re
import warnings
from collections import Counter
from numbers import Integral

import numpy as np

from nlc._inputs.cells import GAP, is_number
from nlc.features import Array

Column = str | int
TOP = 200  # rows that are searched for the header
WORD = re.compile(r"\W*[^\W\d]")


class Table:
    """The points of a grid, one per row, with their places in the spreadsheet and their header."""

    def __init__(self, grid: Array, turned: bool, header: bool | None, *wanted: Column) -> None:
        """``turned`` means a point per column. ``wanted`` is the label, and then any inputs."""
        self.cells, self.turned, line = grid, turned, "Column" if turned else "Row"
        self.rows, self.columns = (np.arange(size) + 1 for size in grid.shape)
        self.cut(0)
        if len(self.columns) < 2:
            needs = "It needs inputs and a label, separated by commas, semicolons, tabs or spaces."
            raise ValueError(f"The table {'has one column' if grid.any() else 'is empty'}. {needs}")
        title = int(np.argmax((self.cells != "").mean(axis=1) > 0.5))
        if turned:
            self.cut(title)
            self.cells, self.rows, self.columns = self.cells.T, self.columns, self.rows
        else:
            check_point_per_row(self.cells[title:])
        self.cut(start(self.cells[:TOP], self.rows))

        first = self.cells[0]
        if header is None:
            named = any(name in first for name in wanted)
            header = named or is_header(self.cells, wanted[0], f"{line} {self.rows[0]}")
        self.cells, self.rows, self.headed = self.cells[header:], self.rows[header:], header
        self.header = [" ".join(name.split()) if header else "" for name in first]
        self.names = [name or f"x{n}" for n, name in enumerate(self.header, 1)]
        if not len(self.rows):
            raise ValueError("The table has a header and no points.")
        used = self.cells != ""
        width = (
            np.flatnonzero(first != "" if header else used.mean(axis=0) >= 0.5).max(initial=0) + 1
        )
        if len(long := self.rows[used[:, width:].any(axis=1)]):
            raise ValueError(
                f"{line} {long[0]} has more cells than the {'header' if header else 'others'}. "
                "Look for a missing heading, or a separator inside a number or a label: such a "
                "cell needs quotation marks."
            )

    def cut(self, top: int) -> None:
        """Leave out the first ``top`` rows, and then every empty row and column."""
        used = self.cells[top:] != ""
        rows, columns = top + np.flatnonzero(used.any(axis=1)), used.any(axis=0)
        self.cells = self.cells[np.ix_(rows, columns)]
        self.rows, self.columns = self.rows[rows], self.columns[columns]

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


def check_point_per_row(cells: Array) -> None:
    (rows, width), last = cells.shape, cells[:, -1]
    wide = 2 <= rows < width and is_number(cells[0, 1:]).all()
    varied = wide and (len(set(last)) == rows or re.search(r"[.,]0*[1-9]", " ".join(last)))
    if varied and 2 <= len(set(cells[-1, 1:])) <= (width + 1) / 2:
        raise ValueError(
            f"This table has {rows} rows of {width} values, and its last row looks like labels. If "
            'each column is a point, as in the textbook\'s files, pass points="columns".'
        )


def measured(top: Array) -> Array:
    """Which columns hold numbers."""
    counts = is_number(top).sum(axis=0)
    if not counts.any():
        raise ValueError("The table has no numbers. It needs a row of numbers for each point.")
    return counts >= counts.max() / 2


def start(top: Array, rows: Array) -> int:
    """The first row below any title."""
    counts, numeric = (top != "").sum(axis=1), is_number(top)
    usual = np.sum((top[len(top) // 2 :] != "").mean(axis=0) >= 0.5)
    # A title stands above the first whole row of numbers, and is short or has an empty row below.
    end = int(np.argmax((counts >= usual) & (numeric[:, measured(top)].mean(axis=1) > 0.5)))
    full = [r for r in range(end) if counts[r] >= max(2, usual - 1, counts[:end].max())]
    joined = [r for r in full if rows[r + 1] == rows[r] + 1]
    damaged = [r for r in range(end) if numeric[r, 0] or top[r, -1] in {*top[end:, -1]} - {""}]
    return (joined or full[-1:] or damaged or [end])[0]


def is_header(cells: Array, label: Column, place: str) -> bool:
    """A header has words where the points have numbers. A point has a label that others have."""
    row = cells[0]
    n = int(label) % len(row) if isinstance(label, Integral) else len(row) - 1
    inputs, below = np.delete(row, n)[np.delete(measured(cells[:TOP]), n)], Counter(cells[1:, n])
    words = {cell for cell in inputs if WORD.match(cell) and not GAP.fullmatch(cell)}
    numeric, named = is_number(inputs).any(), not is_number(row[n])
    counting = row[0] == "0" and counts_rows(row)
    if not row[0] and all(row[1:]) and (counts_rows(row[1:]) or counts_rows(cells[1:, 0])):
        return True  # as pandas writes it
    if row[n] in below or not row[n]:  # a point, or a class has the name of its column
        header = not numeric and len(words) >= (1 if named else 2)
        sure = len(words) >= 2 if header else not counting
    else:  # a label that no other row has
        odd = named and is_number([*below]).all()
        header, sure = bool(words or counting or odd or not numeric), bool(words) and not numeric
    if not sure:
        doubt = f"{place} ({', '.join(row[:8])}) could be a header or a point."
        doubt += " Pass header=True or header=False."
        if named and not header and below.total() >= 8 and min(below.values()) > 1:
            raise ValueError(doubt)
        warnings.warn(f"{doubt} It was read as a {'header' if header else 'point'}.", stacklevel=5)
    return header


def counts_rows(column: Array) -> bool:
    """Whether a column holds whole numbers that rise by one."""
    if len(column) < 2 or not column[0].isdecimal():
        return False
    return all(cell == str(n) for n, cell in enumerate(column, int(column[0])))
