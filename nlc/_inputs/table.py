"""A grid of cells as labelled points. A cell that cannot be read stops it: none is dropped."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np

from nlc._inputs.cells import EITHER, NUMBER, decimal_mark, grid, numbers
from nlc._inputs.layout import (
    GAP,
    TOP,
    Column,
    Table,
    below_header,
    counts_rows,
    is_number,
    trimmed,
)
from nlc.features import Array

LESSON = 'For text columns and gaps, see the lesson "A messy table".'


def read(
    text: str,
    label: Column,
    inputs: Sequence[Column] | None,
    turned: bool,
    decimal: str | None,
    header: bool | None,
) -> tuple[Array, Array, list[str], str]:
    """x, y, the inputs' names and the label's name."""
    cells, separator = grid(text)
    table = trimmed(cells, turned)
    table = below_header(table, header, label, [label, *(inputs or [])])
    target = table.find(label)
    chosen = [*map(table.find, inputs)] if inputs is not None else default_inputs(table, target)
    if not chosen or target in chosen:
        raise ValueError("Choose at least one input, and a label that is not among the inputs.")

    mark = decimal or decimal_mark(table.cells[:, chosen], separator)
    x = np.array([numbers(table.cells[:, n], mark, told=bool(decimal)) for n in chosen])
    if np.isnan(x).any():
        raise ValueError(unreadable(table, chosen, np.isnan(x)))
    y = labels(table, target, mark)
    return x, y, [table.name(n) for n in chosen], table.name(target) if table.header else "y"


def default_inputs(table: Table, target: int) -> list[int]:
    """All columns but the label's and the one in which pandas and R number the rows."""
    chosen = [n for n in range(len(table.columns)) if n != target]
    numbered = table.header and table.header[0] in ("", "Unnamed: 0") and target
    if numbered and not any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in table.cells[:TOP, 0]):
        chosen.remove(0)
    for n in chosen if len(chosen) > 1 and len(table.rows) > 4 else []:
        if counts_rows(table.cells[:, n]):
            warnings.warn(
                f"The input {table.name(n)!r} counts the rows. If it is a serial number, leave it "
                "out with inputs=[...]. If it is a real input, name it there.",
                stacklevel=4,
            )
    return chosen


def unreadable(table: Table, chosen: list[int], bad: Array) -> str:
    """The first few cells that are not numbers, and what to do."""
    for k, n in enumerate(chosen):
        if bad[k].all() and not is_number(table.cells[:TOP, n]).any():
            return (
                f"The column {table.name(n)!r} does not hold numbers: {table.where(0, n)} is "
                f"{table.cells[0, n][:40]!r}. Name the columns to use with inputs=[...], and the "
                f"label with label=...\n{LESSON}"
            )
    lines = [f"{bad.sum()} cell{'s' if bad.sum() > 1 else ''} cannot be read:"]
    for p, k in np.argwhere(bad.T)[:5]:
        cell = table.cells[p, chosen[k]]
        problem = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
        if re.fullmatch(r"[-+−]?\d*[.,]\d+", cell):
            problem = f"{cell!r} has another decimal mark than the rest"
        if EITHER.fullmatch(cell):
            problem = f'{cell!r} can be read two ways; pass decimal="," or decimal="."'
        lines.append(f"  {table.where(p, chosen[k])}: {problem}")
    lines.append(
        "Correct the cells, delete those points, or leave the input out with inputs=[...]."
    )
    if bad[:, 0].any() and not table.header:
        lines.append("If the first of them is in a header, pass header=True.")
    return "\n".join([*lines, LESSON])


def labels(table: Table, n: int, mark: str | None) -> Array:
    """The labels as numbers if they all are, and otherwise as they are written."""
    column = table.cells[:, n]
    counts = Counter(column)
    words = [label for label in counts if not NUMBER.fullmatch(label)]
    gaps = [label for label in words if not label or GAP.fullmatch(label)]

    def place(label: str) -> str:
        return f"The label in {table.where([*column].index(label), n)} is"

    if "" in gaps or 0 < len(gaps) == len(words) < len(counts):
        what = repr(min(gaps)) if min(gaps) else "empty"
        raise ValueError(f"{place(min(gaps))} {what}. Label that point or delete it.")
    if not words and not any(re.match(r"0\d", label) for label in counts):  # 007 is a name
        for decimal in (mark, ","):
            values = numbers(np.array([*counts]), decimal, told=False)
            fractions = values[values % 1 != 0]  # 1 and 1.0 are one label; 3.1 and 3.10 are two
            if np.all(np.abs(values) < 2**53) and len({*fractions}) == len(fractions):
                value = dict(
                    zip(counts, values if len(fractions) else map(int, values), strict=True)
                )
                return np.array([value[label] for label in column])

    strays = words if sum(counts[word] for word in words) < len(column) / 5 else gaps
    doubts = [f"{place(s)} {s!r}, which may be a gap or a slip" for s in strays if s != "None"]
    spellings: dict[str, str] = {}
    for label in sorted(counts):
        if (twin := spellings.setdefault(label.casefold(), label)) != label:
            doubts.append(f"The labels {twin!r} and {label!r} differ only in case")
    for doubt in doubts[:3]:
        warnings.warn(f"{doubt}. Each spelling is read as a class of its own.", stacklevel=4)
    return column.astype(str)
