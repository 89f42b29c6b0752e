"""A grid of cells as labelled points. A cell that cannot be read stops it: none is dropped."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from nlc._inputs.cells import NUMBER, decimal_mark, grid, numbers, separator_of
from nlc.features import Array

Column = str | int
TOP = 200  # rows that are searched for the header


@dataclass
class Table:
    """The rows below the header, with a point per row."""

    body: Any
    header: list[str] | None
    turned: bool  # the file has a point per column

    def name(self, n: int) -> str:
        return self.header[n] if self.header and self.header[n] else f"x{n + 1}"

    def where(self, p: int, n: int) -> str:
        row, column = self.body.index[p], self.body.columns[n]
        named = f" ({self.header[n]!r})" if self.header and self.header[n] else ""
        if self.turned:
            return f"row {column}{named}, column {row}"
        return f"row {row}, column {column}{named}"

    def find(self, column: Column) -> int:
        width = self.body.shape[1]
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


def read(
    text: str,
    label: Column | None,
    inputs: Sequence[Column] | None,
    turned: bool,
    decimal: str | None,
) -> tuple[Array, Array, list[str], str]:
    """x, y, the inputs' names and the label's name."""
    separator = separator_of(text)
    cells = grid(text, separator)
    if cells.shape[1] < 2:
        raise ValueError(
            "The table has one column. It needs inputs and a label, separated by commas, "
            "semicolons or tabs."
        )
    untitled = cells[((cells != "").sum(axis=1) > cells.shape[1] / 2).cummax()]
    if not turned and has_point_per_column(untitled):
        raise ValueError(
            f"This table has {len(untitled)} rows of {cells.shape[1]} values, and its last row "
            "looks like labels. If each column is a point, as in the textbook's files, pass "
            'points="columns".'
        )
    table = locate(untitled.T if turned else cells, label, turned)
    target = table.find(-1 if label is None else label)
    if inputs is None:  # pandas and R write row numbers under an empty first heading
        numbered = table.header is not None and not table.header[0]
        chosen = [n for n in range(int(numbered), table.body.shape[1]) if n != target]
    else:
        chosen = [table.find(n) for n in ([inputs] if isinstance(inputs, str) else inputs)]
    if not chosen or target in chosen:
        raise ValueError("Choose at least one input, and a label that is not among the inputs.")

    mark = decimal or decimal_mark(table.body.iloc[:, chosen], separator)
    x = np.array([numbers(table.body.iloc[:, n], mark, told=bool(decimal)) for n in chosen])
    if np.isnan(x).any():
        raise ValueError(unreadable(table, chosen, np.isnan(x)))
    y = labels(table, target, mark)
    return x, y, [table.name(n) for n in chosen], table.name(target) if table.header else "y"


def is_number(cells: Any) -> Array:
    return np.vectorize(lambda cell: bool(NUMBER.fullmatch(cell)), otypes=[bool])(cells)


def has_point_per_column(cells: Any) -> bool:
    rows, width = cells.shape
    if not 2 <= rows < width or not is_number(cells.iloc[0, 1:]).all():
        return False
    last = cells.iloc[:, -1]
    measured = last.nunique() == rows or last.str.contains(r"[.,]0*[1-9]").any()
    return bool(measured and 2 <= cells.iloc[-1, 1:].nunique() <= (width + 1) / 2)


def locate(cells: Any, label: Column | None, turned: bool) -> Table:
    """Tell title, header and points apart."""
    top = cells.iloc[:TOP].to_numpy(dtype=object)
    numeric, filled = is_number(top), top != ""
    if not numeric.any():
        raise ValueError("The table has no numbers. It needs a row of numbers for each point.")
    counts = filled.sum(axis=1)
    width = int(np.median(counts[len(counts) // 2 :]))
    last = int(np.flatnonzero(filled[len(top) // 2 :].mean(axis=0) >= 0.5)[-1:].sum())
    measures = numeric.sum(axis=0) >= numeric.sum(axis=0).max() / 2

    def is_point(r: int) -> bool:
        """A row of numbers, or a damaged one that carries a label used further down."""
        if counts[r] >= width and numeric[r, measures].mean() > 0.5:
            return True
        damaged = all(
            not re.match(r"[^\W\d_]", c) or c.lower() in ("na", "nan") for c in top[r, :last]
        )
        return bool(
            filled[r, last] and top[r, last] in top[r + 1 :, last] and (damaged or numeric[r].any())
        )

    first = next((r for r in range(len(top)) if is_point(r)), int(numeric.any(axis=1).argmax()))
    worded = [r for r in range(first) if (filled[r] & ~numeric[r]).any()]
    full = [r for r in worded if counts[r] >= max(2, width - 1, counts[worded].max())]
    apart = [r for r in full if cells.index[r + 1] == cells.index[r] + 1]  # no empty row follows
    heading = next(iter(apart or full[-1:]), None)
    if heading is None and is_numbered_header(top[first:], last, label):
        heading = first
    if heading is None:  # what has a number in it is a point, however damaged
        start = min([first, *np.flatnonzero(numeric[:, 0])[:1]])
        header = None
    else:
        start, header = heading + 1, [" ".join(name.split()) for name in top[heading]]
    body = cells.iloc[start:]
    if body.empty:
        raise ValueError("The table has a header and no points.")

    used = (body != "").to_numpy()
    named = filled[heading] if header else used.mean(axis=0) >= 0.5
    end = int(np.flatnonzero(named)[-1]) + 1
    if used[:, end:].any():
        raise ValueError(
            f"{'Column' if turned else 'Row'} {body.index[used[:, end:].any(axis=1).argmax()]} has "
            f"more cells than the {'header' if header else 'others'}. Look for a missing heading, "
            "or a comma inside a number or a label: such a cell needs quotation marks."
        )
    keep = np.flatnonzero((used.any(axis=0) | named)[:end])
    return Table(body.iloc[:, keep], [header[n] for n in keep] if header else None, turned)


def is_numbered_header(rows: Array, last: int, label: Column | None) -> bool:
    """Whether a first row of numbers is a header, as in "2019,2020,trend" or "0,1,2"."""
    first, below = rows[0], rows[1:, last]
    if len(below) < 4 or first[last] in below:
        return False
    if first.tolist() == [str(n) for n in range(len(first))]:
        return True
    if NUMBER.fullmatch(first[last]) or not first[last]:
        return False
    if first[last] == label or is_number(below).all():
        return True
    if len(below) >= 8 and np.unique(below, return_counts=True)[1].min() > 1:
        raise ValueError(
            f"The first row may be a header or a point, since {first[last]!r} is on no other row. "
            f"If it is a header, pass label={first[last]!r}. If not, add a header above it."
        )
    return False


def unreadable(table: Table, chosen: list[int], bad: Array) -> str:
    """The first few cells that are not numbers, and what to do."""
    lines = []
    for k, n in enumerate(chosen):
        if bad[k].all() and not is_number(table.body.iloc[:TOP, n]).any():
            return (
                f"The column {table.name(n)!r} does not hold numbers: {table.where(0, n)} is "
                f"{table.body.iat[0, n]!r}. Name the columns to use with inputs=[...], and the "
                "label with label=..."
            )
    for p, k in np.argwhere(bad.T)[:5]:
        cell = table.body.iat[p, chosen[k]]
        problem = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", cell):
            problem = f'{cell!r} can be read two ways; pass decimal="," or decimal="."'
        lines.append(f"  {table.where(p, chosen[k])}: {problem}")
    total = int(bad.sum())
    return "\n".join([
        f"{total} cell{'s' if total > 1 else ''} cannot be read:", *lines,
        "Correct the cells, delete those points, or leave the input out with inputs=[...].",
    ])  # fmt: skip


def labels(table: Table, n: int, mark: str | None) -> Array:
    """The labels as numbers if they all are, and otherwise as they are written."""
    column = table.body.iloc[:, n]
    text = column.to_numpy(dtype=str)
    if np.any(text == ""):
        raise ValueError(
            f"The label in {table.where(int(np.argmax(text == '')), n)} is empty. "
            "Label that point or delete it."
        )
    if not column.str.match(r"0\d").any():  # 007 is a name
        for decimal in (mark, ","):
            values = numbers(column, decimal, told=False)
            if np.all(np.abs(values) < 2**53):
                return values.astype(int) if np.all(values % 1 == 0) else values
    spellings: dict[str, str] = {}
    for label in np.unique(text).tolist():
        if (twin := spellings.setdefault(label.casefold(), label)) != label:
            message = (
                f"The labels {twin!r} and {label!r} differ only in case: they are two classes."
            )
            warnings.warn(message, stacklevel=4)
            break
    return text
