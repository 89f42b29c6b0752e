"""Whether a run that has stopped is at a minimum, whatever the scale of the features.

A method stops when its steps stop paying. That also happens far from the minimum, for two reasons:

- Features of very different sizes, or nearly alike, hide a way down. So the weights are
  *whitened*: changed to coordinates in which every direction moves the scores equally.
- A far point on its right side costs almost nothing, and yet supplies almost all the curvature.
  So such points are left out. The cost without them is lower still, so its minimum is a bound.

``exact`` does this for the costs that have a Hessian, and ``whitened`` for the rest.
"""

from enum import Enum

import numpy as np

from nlc.features import Array

NEGLIGIBLE = 1e-9  # a fall in the cost
WHITENED = 1500  # directions; more are only scaled, one by one


class Flaw(Enum):
    """Why a run that its method had no complaint about is no success."""

    ERRORS_LEFT = ""  # of a perceptron. That is usual, so nothing is said.
    ZERO_SCORES = (
        "The scores are all zero, or nearly: the cost is no lower than at all-zero weights, "
        "which classify nothing. Try cost='softmax', other features, or init='random'."
    )
    NEVER_MOVED = (
        "The weights of a parameterized transform never left zero, where the cost is level. "
        "Start elsewhere: leave init out, or pass init='random'."
    )
    SATURATED = (
        "The parameterized transform gives every point the same features, so the cost is level "
        "and this is no minimum. Normalize the inputs, and look for a point far from the rest."
    )
    ROUNDING = (
        "The minimum was not reached, or cannot be confirmed: the features differ from point to "
        "point only in their last digits, where rounding errors are. Look for a point far from "
        "the rest, or for inputs with a large offset that are not normalized. A lower degree or a "
        "penalty (l2) may also help."
    )
    TUNED_ALIKE = (
        "The minimum was not reached, or cannot be confirmed: the tuned features are so alike that "
        "rounding errors matter. Try another seed, or a penalty (l2). If that fails, look for a "
        "point far from the rest, or for inputs that are not normalized."
    )
    NO_WAVE = (
        "Sinusoid found no wave that fits the labels. It searches up to 50, 12 and 8 periods "
        "across one, two and three inputs, and among more inputs only pairs. For faster stripes, "
        "fit a shorter stretch of the data, or give the start with init=(v, W)."
    )


def whitening(J: Array) -> tuple[Array, bool]:
    """A matrix T for which J T has orthonormal columns, and whether rounding may hide one more.

    Features that truly repeat each other leave a gap in the singular values: moderate ones, then
    zeros. If the values run all the way down, the last of them were lost to rounding.
    """
    size = np.abs(J).max(axis=0, initial=0)
    size[size == 0] = np.inf
    _, values, directions = np.linalg.svd(J / size, full_matrices=False)
    values = values[: min(np.isfinite(size).sum(), J.any(axis=1).sum())]
    kept = values[values > 1e-14 * values.max(initial=0)]
    lost = len(kept) < len(values) and kept[-1] < 1e-6 * kept[0]
    return directions[: len(kept)].T / kept / size[:, None], bool(lost)


def blur(W: Array, f: Array, pull: Array) -> float:
    """How far rounding can move the cost, where ``pull`` is its slope in each point's scores."""
    return float(2e-16 * np.mean(pull * (np.abs(W[:1].T) + np.abs(W[1:].T) @ np.abs(f))))
