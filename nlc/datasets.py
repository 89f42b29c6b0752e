"""The course's data sets, and tables of your own."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from nlc._inputs import arrays
from nlc._installed import shipped
from nlc.features import Array

__all__ = ["Dataset", "load", "read_csv"]


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Labelled points, with the names of their inputs."""

    x: Array
    """The points, shape (N, P)."""
    y: Array
    """The labels, shape (P,)."""
    input_names: list[str]
    """The name of each row of ``x``."""
    label_name: str
    """The name of the label."""

    def split(self, held_out: float = 0.3, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Training points and held-out points, drawn at random from each class in proportion."""
        if not 0 < held_out < 1:
            raise ValueError(f"held_out is a fraction between 0 and 1, not {held_out!r}.")
        rng = np.random.default_rng(seed)
        out = np.zeros(len(self.y), dtype=bool)
        for label in np.unique(self.y):
            members = rng.permutation(np.flatnonzero(self.y == label))
            out[members[: min(round(held_out * len(members)), len(members) - 1)]] = True
        if not out.any():
            raise ValueError("No point would be held out. Add points, or raise held_out.")
        train, rest = (replace(self, x=self.x[:, part], y=self.y[part]) for part in (~out, out))
        return train, rest

    def __repr__(self) -> str:
        labels, counts = np.unique(self.y, return_counts=True)
        found = dict(zip(labels.tolist(), counts.tolist(), strict=True))
        shown = found if len(found) <= 12 else f"{len(found)} different values"
        return (
            f"Dataset({len(self.y)} points, inputs {self.input_names}, {self.label_name}: {shown})"
        )


def load(name: str, inputs: list[str] | None = None) -> Dataset:
    """One of the course's data sets, with all of its inputs or the named ones.

    >>> load("ellipse")
    Dataset(150 points, inputs ['x1', 'x2'], y: {-1: 92, 1: 58})
    """
    tables = {path.stem: path for path in sorted(shipped("datasets").glob("*.csv"))}
    if name not in tables:
        raise ValueError(
            f"There is no data set {name!r}. The course has {', '.join(tables)}. "
            "For a file of your own, use read_csv."
        )
    (*names, label), *rows = csv.reader(tables[name].read_text(encoding="utf-8").splitlines())
    chosen = names if inputs is None else [inputs] if isinstance(inputs, str) else list(inputs)
    if unknown := [n for n in chosen if n not in names]:
        raise ValueError(f"{name} has no input {unknown[0]!r}. It has {', '.join(names)}.")
    x = np.array([[float(row[names.index(n)]) for row in rows] for n in chosen])
    y = np.array([row[-1] for row in rows])
    whole = all(text.removeprefix("-").isdigit() for text in y)
    return Dataset(x, y.astype(int) if whole else y, chosen, label)


def read_csv(
    path: str | Path | IO[Any],
    label: str | int | None = None,
    inputs: Sequence[str | int] | None = None,
    points: str = "rows",
    *,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a table of up to 100 MB, as a spreadsheet or a person saved it.

    Commas, semicolons or tabs may separate the cells. A title, empty rows, stray spaces and a
    first column with no heading (row numbers) are passed over, and the header is optional. A cell
    that is empty or not a number is an error that gives its row and column.

    Args:
        path: The file's path, or an open file.
        label: The label's column, by name or by position from 0. By default the last.
        inputs: The input columns, likewise. By default all the others.
        points: ``"rows"``, or ``"columns"`` for a file with a point per column and the labels in
            its last row, as the textbook's files are.
        decimal: ``"."`` or ``","``. Needed only where the file leaves 1,234 open.
        encoding: Needed only for a file that is not UTF-8, UTF-16 or Windows-1252.
    """
    from nlc._inputs import cells, table  # these need an extra

    arrays.choice("points", points, ("rows", "columns"))
    if decimal is not None:
        arrays.choice("decimal", decimal, (".", ","))
    return Dataset(
        *table.read(cells.text_of(path, encoding), label, inputs, points == "columns", decimal)
    )
