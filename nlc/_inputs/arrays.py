"""The caller's points, labels and options."""

from collections.abc import Collection
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np

from nlc._inputs import columns
from nlc.features import Array

MAX_CLASSES = 200


def points(x: Any, y: Any) -> tuple[Array, Array]:
    """Copies of ``x`` as (N, P) floats and ``y`` as (P,) labels."""
    x, y = numbers(x), labels(y)
    if x.shape[1] != len(y):
        if x.shape[0] == len(y):
            raise ValueError(
                f"x has shape {x.shape}, which is (P, N): a point per row. nlc takes a point per "
                "column, shape (N, P). Pass x.T instead."
            )
        raise ValueError(
            f"x has {x.shape[1]} points (columns) but y has {len(y)} labels. "
            "Give x the shape (N, P), and one label per point."
        )
    return finite(x), y


def new_points(x: Any, N: int) -> Array:
    """``x`` as (N, P) floats, for a model trained on N inputs. N numbers are one point."""
    array = numbers(x)
    if N > 1 and np.ndim(x) == 1 and array.size == N:
        array = array.T
    if len(array) != N:
        mend = "Pass x.T instead." if array.shape[1] == N else "Give one row per input."
        raise ValueError(
            f"The fit has N = {N} inputs, so x needs shape ({N}, P), not {array.shape}. {mend}"
        )
    return finite(array)


def numbers(x: Any) -> Array:
    try:
        if np.iscomplexobj(x):
            raise TypeError("they are complex")
        x = columns.counts(x)
        array = np.array(np.ma.filled(x.astype(float), np.nan) if np.ma.isMA(x) else x, float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"x must hold real numbers, in rows of equal length ({error}). "
            "Leave out inputs that are text, or code them as numbers."
        ) from None
    if array.ndim > 2:
        raise ValueError(f"x has shape {array.shape}. Reshape it to (N, P), a point per column.")
    return np.ascontiguousarray(np.atleast_2d(array))


def finite(x: Array) -> Array:
    if len(x) == 0:
        raise ValueError("x has no inputs. Give it the shape (N, P), with N at least 1.")
    if not np.isfinite(x).all():
        bad = np.argwhere(~np.isfinite(x))
        n, p = bad[0]
        raise ValueError(
            f"x holds NaN or infinite values ({len(bad)} in all): x[{n}, {p}] is {x[n, p]}. "
            "Correct them, or remove those points: keep = np.isfinite(x).all(axis=0), then "
            "x[:, keep] and y[keep]."
        )
    return x


def labels(y: Any) -> Array:
    array = np.array(y, ndmin=1)
    if array.size == 0:
        raise ValueError("There are no points: y is empty. Check how the data was loaded.")
    if array.size != max(array.shape):
        raise ValueError(
            f"y has shape {array.shape}. Give one label per point, shape (P,). "
            "For one-hot labels of shape (C, P), pass y.argmax(axis=0)."
        )
    array = array.ravel()
    missing = np.zeros(0, dtype=bool)
    if array.dtype.kind in "fmM":
        missing = ~np.isfinite(array)
    elif array.dtype == object or (array.dtype.kind == "U" and not isinstance(y, np.ndarray)):
        given = np.array(y, dtype=object).ravel()  # numpy turns NaN among strings into "nan"
        missing = np.array([is_missing(label) for label in given])
    if missing.any():
        raise ValueError(
            f"The label y[{missing.argmax()}] is missing, NaN or infinite. "
            "Label that point, or remove it from x and y."
        )
    return array


def is_missing(label: Any) -> bool:
    return not isinstance(label, str) and str(label) in (
        "None",
        "nan",
        "inf",
        "-inf",
        "<NA>",
        "NaT",
    )


def sample_weight(given: Any, P: int) -> Array | None:
    if given is None:
        return None
    try:
        weight = numbers(np.asanyarray(given))
    except ValueError:
        raise ValueError("sample_weight must hold numbers, one for each point.") from None
    if weight.shape != (1, P):
        raise ValueError(f"sample_weight has shape {np.shape(given)}. It needs shape ({P},).")
    if not (np.all(weight >= 0) and 0 < weight.sum() < inf):
        raise ValueError("sample_weight must hold finite numbers, 0 or more, and not all zero.")
    return weight[0]


def counted(x: Array, y: Array, weight: Array | None) -> tuple[Array, Array, Array | None]:
    """The same without the points of weight 0, which take no part in training."""
    if weight is None or weight.all():
        return x, y, weight
    return x[:, weight > 0], y[weight > 0], weight[weight > 0]


def classes(y: Array) -> tuple[Array, Array]:
    """The sorted labels, and each point's place among them."""
    try:
        found = np.unique(y)
    except TypeError:
        raise ValueError("The labels mix text and numbers. Pass y.astype(str).") from None
    if len(found) == 1:
        raise ValueError(
            f"There is only one class: every label is {found.tolist()[0]!r}. "
            "Add points of a second class."
        )
    if len(found) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(found):,} different labels, and the limit is {MAX_CLASSES} classes. "
            "If y is a measurement, cut it into classes first, as in y > 15."
        )
    return found, np.searchsorted(found, y)


def choice(name: str, value: Any, choices: Collection[str], other: str = "") -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}{other}, not {value!r}.")


def options(multiclass: Any, l2: Any, restarts: Any, seed: Any) -> None:
    choice("multiclass", multiclass, ("joint", "ova"))
    if not isinstance(l2, Real) or not 0 <= float(l2) < inf:
        raise ValueError(f"l2 must be a number, 0 or more, not {l2!r}.")
    if not isinstance(restarts, Integral) or restarts < 1:
        raise ValueError(f"restarts counts the runs: a whole number, 1 or more, not {restarts!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}.")


def generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}.") from None


def names(given: Any, N: int) -> list[str]:
    """One name for each input."""
    each = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if len(each) != N:
        raise ValueError(f"There are {N} inputs and {len(each)} names. Give one name per input.")
    return [str(name) for name in each]
