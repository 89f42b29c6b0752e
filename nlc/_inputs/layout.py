"""Which cells of a grid are the title, which the header, and which the points."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from nlc._inputs.cells import NUMBER
from nlc.features import Array

Column = str | int
TOP = 200  # rows that are searched for the header
GAP = re.compile(r"#?n/?a|<na>|nan|null|none|missing|[-–—?.]+|#\w.*[!?]", re.IGNORECASE)
WORD = re.compile(r"\W*[^\W\d]")


@dataclass
class Table:
    """Cells with a point per row, and the places that they have in the spreadsheet."""

    cells: Array
    rows: Array
    columns: Array
    turned: bool  # the file has a point per column
    header: list[str] | None = None

    @property
    def line(self) -> str:
        return "Column" if self.turned else "Row"

    def name(self, n: int) -> str:
        return self.header[n] if self.header and self.header[n] else f"x{n + 1}"

    def where(self, p: int, n: int) -> str:
        named = f" ({self.header[n]!r})" if self.header and self.header[n] else ""
        if self.turned:
            return f"row {self.columns[n]}{named}, column {self.rows[p]}"
        return f"row {self.rows[p]}, column {self.columns[n]}{named}"

    def find(self, column: Column) -> int:
        width = len(self.columns)
        names = [self.name(n) for n in range(width)]
        if isinstance(column, Integral) and -width <= int(column) < width:
            return int(column) % width
        matches = [n for n, name in enumerate(names) if name == str(column).strip()]
        if len(matches) != 1:
            raise ValueError(
                f"The table has {len(matches) or 'no'} columns named {column!r}. Give one of "
                f"{names[:40]}, or a position from 0 to {width - 1}."
            )
        return matches[0]


def is_number(cells: Array) -> Array:
    return np.vectorize(lambda cell: bool(NUMBER.fullmatch(cell)), otypes=[bool])(cells)


def trimmed(cells: Array, turned: bool) -> Table:
    """The rows and columns that are used, with a point per row."""
    rows, columns = (np.flatnonzero((cells != "").any(axis=axis)) for axis in (1, 0))
    cells = cells[np.ix_(rows, columns)]
    if len(columns) < 2:
        raise ValueError(
            "The table has one column. It needs inputs and a label, separated by commas, "
            "semicolons, tabs or spaces."
            if cells.size
            else "The file is empty."
        )
    first = np.argmax((cells != "").sum(axis=1) > len(columns) / 2)  # below any title
    if turned:
        return Table(cells[first:].T, columns + 1, rows[first:] + 1, turned)
    if has_point_per_column(cells[first:]):
        raise ValueError(
            f"This table has {len(rows) - first} rows of {len(columns)} values, and its last row "
            "looks like labels. If each column is a point, as in the textbook's files, pass "
            'points="columns".'
        )
    return Table(cells, rows + 1, columns + 1, turned)


def has_point_per_column(cells: Array) -> bool:
    rows, width = cells.shape
    if not 2 <= rows < width or not is_number(cells[0, 1:]).all():
        return False
    last = cells[:, -1]
    measured = len(set(last)) == rows or any(re.search(r"[.,]0*[1-9]", cell) for cell in last)
    return measured and 2 <= len(set(cells[-1, 1:])) <= (width + 1) / 2


def below_header(table: Table, header: bool | None, label: Column, wanted: list[Column]) -> Table:
    """The points, without any title, and with the header apart."""
    top = table.cells[:TOP]
    numeric, filled = is_number(top), top != ""
    if not numeric.any():
        raise ValueError("The table has no numbers. It needs a row of numbers for each point.")
    usual = np.flatnonzero(filled[len(top) // 2 :].mean(axis=0) >= 0.5)  # columns that points fill
    measured = numeric.sum(axis=0) >= numeric.sum(axis=0).max() / 2

    # A title stands above the first whole row of numbers, and is short or has an empty row below.
    counts = filled.sum(axis=1)
    end = int(np.argmax((counts >= len(usual)) & (numeric[:, measured].mean(axis=1) > 0.5)))
    full = [r for r in range(end) if counts[r] >= max(2, len(usual) - 1, counts[:end].max())]
    joined = [r for r in full if table.rows[r + 1] == table.rows[r] + 1]
    damaged = [r for r in range(end) if numeric[r, 0] or top[r, -1] in {*top[end:, -1]} - {""}]
    first = next(iter(joined or full[-1:] or damaged), end)
    if header is None:
        n = (
            table.find(label)
            if isinstance(label, Integral) and label != -1
            else usual.max(initial=0)
        )
        header = any(name in top[first] for name in wanted) or is_header(table, first, measured, n)

    cells, rows = table.cells[first + header :], table.rows[first + header :]
    if not len(cells):
        raise ValueError("The table has a header and no points.")
    used = cells != ""
    named = filled[first] if header else used.mean(axis=0) >= 0.5
    width = np.flatnonzero(named).max(initial=0) + 1
    if used[:, width:].any():
        raise ValueError(
            f"{table.line} {rows[used[:, width:].any(axis=1).argmax()]} has more cells than the "
            f"{'header' if header else 'others'}. Look for a missing heading, or a separator "
            "inside a number or a label: such a cell needs quotation marks."
        )
    keep = np.flatnonzero((used.any(axis=0) | named)[:width])
    names = [" ".join(name.split()) for name in top[first, keep]] if header else None
    return Table(cells[:, keep], rows, table.columns[keep], table.turned, names)


def is_header(table: Table, r: int, measured: Array, label: int) -> bool:
    """Whether row ``r`` is a header. If it could be either, say so."""
    row, below = table.cells[r], Counter(table.cells[r + 1 :, label])
    inputs = [cell for n, cell in enumerate(row) if measured[n] and n != label and cell]
    words = [cell for cell in inputs if WORD.match(cell) and not GAP.fullmatch(cell)]
    known, counting = row[label] in below, row[0] == "0" and counts_rows(row)
    figures = any(map(NUMBER.fullmatch, [*inputs, row[label]] if known else inputs))

    numbered = counts_rows(row[1:]) or counts_rows(table.cells[r + 1 :, 0])
    if (numbered and not row[0] and all(row[1:])) or (len(words) > known and not figures):
        return True
    if not counting and (known or not row[label]) and (figures or not words):
        return False
    odd = not NUMBER.fullmatch(row[label]) and all(map(NUMBER.fullmatch, below))
    likely = bool(words) or (not known and (counting or odd or not figures))
    doubt = (
        f"{table.line} {table.rows[r]} ({', '.join(row[:8])}) could be a header or a point. "
        "Pass header=True or header=False."
    )
    if (
        not (likely or NUMBER.fullmatch(row[label]))
        and below.total() >= 8
        and min(below.values()) > 1
    ):
        raise ValueError(doubt)
    warnings.warn(f"{doubt} It was read as a {'header' if likely else 'point'}.", stacklevel=5)
    return likely


def counts_rows(column: Array) -> bool:
    """Whether a column holds whole numbers that rise by one."""
    if len(column) < 2 or not column[0].isdecimal():
        return False
    return all(cell == str(n) for n, cell in enumerate(column, int(column[0])))
