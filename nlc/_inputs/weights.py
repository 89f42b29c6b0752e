"""Weights as the caller writes them, to and from the library's list of pairs (v, W)."""

from typing import Any

import numpy as np

from nlc._inputs.functions import Guarded
from nlc.features import Array
from nlc.model import Pair, Theta, Weights


def public(theta: Theta, transforms: list[Guarded]) -> Weights:
    """The form of ``Fit.weights``, which has no empty ``v`` and no list of one."""
    if len(theta) == 1:
        return theta[0] if transforms[0].tuned else theta[0][1]
    return [(v, W) if f.tuned else W for (v, W), f in zip(theta, transforms, strict=True)]


def given(weights: Any, like: Theta, transforms: list[Guarded]) -> Theta:
    """A copy of the caller's weights in the shapes of ``like``. One column serves every class."""
    try:
        entries = zip(weights if len(like) > 1 else [weights], like, transforms, strict=True)
        theta = [one_pair(entry, pair, f.tuned) for entry, pair, f in entries]
    except (TypeError, ValueError):
        raise ValueError(
            f"The weights must be {described(like, transforms)}, like fit.weights: "
            "a bias in row 0, then a row per feature, and a column per score."
        ) from None
    if not all(np.isfinite(array).all() for pair in theta for array in pair):
        raise ValueError("The weights hold NaN or infinite values. Give finite numbers.")
    return theta


def one_pair(entry: Any, like: Pair, tuned: bool) -> Pair:
    v, W = entry if tuned else (like[0], entry)
    v, W = np.array(v, dtype=float), np.array(W, dtype=float)
    rows, K = like[1].shape
    if W.shape in ((rows,), (rows, 1)):
        W = np.tile(W.reshape(-1, 1), K)
    return shaped(v, like[0]), shaped(W, like[1])


def shaped(array: Array, like: Array) -> Array:
    if array.ndim > 1 and array.shape != like.shape:
        raise ValueError
    return array.reshape(like.shape)


def described(like: Theta, transforms: list[Guarded]) -> str:
    each = [
        f"a pair (v, W) of shapes {v.shape} and {W.shape}"
        if f.tuned
        else f"an array of shape {W.shape}"
        for (v, W), f in zip(like, transforms, strict=True)
    ]
    return f"a list with one entry per class ({'; '.join(each)})" if len(each) > 1 else each[0]
