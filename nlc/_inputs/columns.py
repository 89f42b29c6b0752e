"""What the inputs are, beyond their numbers: their names in a DataFrame, and dates' units."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from nlc.optimizers import FitWarning

TICKS = {"W": 604800, "D": 86400, "h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


@dataclass(frozen=True)
class Columns:
    """Those of the training points, to which new points are held."""

    names: list[str] | None
    units: list[str | None]  # such as "datetime64[ns]": see ``parts``

    @classmethod
    def of(cls, x: Any, y: Any) -> "Columns":
        check_order(x, y)
        if is_frame(x) and len(x) == len(x.columns) > 1 and words(x.columns) and not words(x.index):
            raise ValueError("x has an input per column. nlc takes a point per column: pass x.T.")
        return cls(words(x.index) if is_frame(x) else None, [unit(part) for part in parts(x)])

    def matched(self, x: Any) -> Any:
        """``x`` with its inputs in the training order, and its dates in the training units."""
        if self.names and hasattr(x, "iloc"):
            if is_frame(x) and set(self.names) <= set(x.columns):
                raise ValueError("x has an input per column. Pass x.T instead.")
            names = words(x.index) if is_frame(x) or len(self.names) > 1 else None
            if names and sorted(names) != sorted(self.names):
                raise ValueError(
                    f"The fit has the inputs {self.names}, and x has {names}. Give it the same "
                    "ones, or pass x.to_numpy() to take them by position."
                )
            x = x.loc[self.names] if names else x
        given = parts(x)
        if not any(map(unit, given)):
            return x
        wanted = self.units * len(given) if len(self.units) == 1 else self.units
        if len(given) == 1 and len(set(wanted)) == 1:
            wanted = wanted[:1]
        kinds = [(unit(part) or "")[:4] for part in given]
        if len(wanted) != len(given) or any(
            kind and kind != (old or "")[:4] for kind, old in zip(kinds, wanted, strict=True)
        ):
            raise ValueError(
                "x holds dates or durations where the training points did not. Turn them into "
                "numbers as you did for training."
            )
        each = [counted(part, old) for part, old in zip(given, wanted, strict=True)]
        return each if len(each) > 1 else each[0]


def is_frame(x: Any) -> bool:
    return hasattr(x, "iloc") and x.ndim == 2


def words(index: Any) -> list[str] | None:
    """The entries of a pandas index, if they can serve as names."""
    return list(index) if index.is_unique and all(isinstance(n, str) for n in index) else None


def check_order(x: Any, y: Any) -> None:
    if hasattr(x, "iloc") and hasattr(y, "iloc") and y.ndim == 1:
        points = x.axes[-1]
        if len(points) == len(y) and not points.equals(y.index) and set(points) == set(y.index):
            warnings.warn(
                "x and y list the same points in different orders, and are paired by position. "
                "To pair them by index, pass y.loc[x.axes[-1]].",
                FitWarning,
                stacklevel=4,
            )


def parts(x: Any) -> list[Any]:
    """The rows of a list of rows, each of which has its own unit. Anything else is one part."""
    rows = isinstance(x, list | tuple) and len(x) > 1 and hasattr(x[0], "__len__")
    return list(x) if rows else [x]


def timed(part: Any) -> Any:
    """The part as an array of dates or durations, or None if it holds none."""
    if isinstance(part, np.ndarray) and part.dtype.kind == "f":
        return None
    dtype = getattr(part, "dtype", None)  # pandas' dates with a time zone are counted in UTC
    try:
        array = np.asarray(part, getattr(dtype, "base", None) if hasattr(dtype, "tz") else None)
    except ValueError:  # ragged, which is reported later
        return None
    if array.dtype == object and any(
        isinstance(v, np.datetime64 | np.timedelta64) for v in array.flat
    ):
        raise ValueError("x mixes dates with other values. Give each input as a row of its own")
    return array if array.dtype.kind in "mM" else None


def unit(part: Any) -> str | None:
    array = timed(part)
    return None if array is None else str(array.dtype)


def counted(part: Any, units: str | None) -> Any:
    """Dates as counts of a unit from 1970, with NaN where one is missing."""
    array = timed(part)
    if array is None:
        return part
    own, wanted = (TICKS.get(str(name).partition("[")[2][:-1]) for name in (array.dtype, units))
    counts = np.where(np.isnat(array), np.nan, array.astype(float))
    if str(array.dtype) == units:
        return counts
    if not own or not wanted:  # months and years vary in length
        raise ValueError(
            f"x holds {array.dtype}. Convert it with .astype({units!r}), as in training."
        )
    return counts * (own / wanted)


def counts(x: Any) -> Any:
    """``x`` with any dates as counts of their own unit."""
    each = [counted(part, unit(part)) for part in parts(x)]
    return each if len(each) > 1 else each[0]
