"""One record for each cost: its name, its two forms, and their derivatives in closed form.

A closed form takes the scores of some points, which it may overwrite, and their targets: ±1 for
one score, and otherwise a 1 in the row of each point's class. The tests hold every one of them
to autograd on the plain definition in nlc.costs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from nlc import costs
from nlc.features import Array

Hessian: TypeAlias = Callable[[Array], Array]
"""From features F, with a row of ones on top, to the summed Hessian in the flattened W."""
Derivatives: TypeAlias = tuple[Array, Array, Hessian | None]
"""Each point's cost, the slope in each score, and the Hessian if the cost is curved."""


@dataclass(frozen=True)
class Form:
    function: costs.Cost
    derivatives: Callable[[Array, Array], Derivatives] | None = None  # None leaves it to autograd


@dataclass(frozen=True)
class Cost:
    name: str  # empty for the caller's own
    two: Form  # for one score
    many: Form  # for C scores, trained jointly
    curved: bool = False  # its closed forms give a Hessian, which Newton's method can use
    root: Callable[[Array, int], Array] | None = None  # that Hessian's square root: see exact.py
    shrinks: bool = False  # shrinking the weights lowers it, all the way to 0

    def form(self, K: int) -> Form:
        return self.two if K == 1 else self.many


def weighted(weight: Array, plain: Derivatives) -> Derivatives:
    """The derivatives when each point counts ``weight`` times."""
    value, slope, hessian = plain
    return weight * value, weight * slope, (lambda F: hessian(F * weight**0.5)) if hessian else None


def softmax(scores: Array, y: Array) -> Derivatives:
    m = y * scores
    e = np.exp(-np.abs(m))
    likelier = 1 / (1 + e)
    value = np.log1p(e) - np.minimum(m, 0)
    return value, -y * likelier * np.where(m > 0, e, 1.0), partial(outer, e * likelier**2)


def margin(scores: Array, y: Array) -> Derivatives:
    short = np.maximum(0.0, 1 - y * scores)
    return short**2, -2 * y * short, partial(outer, 2.0 * (short > 0))


def perceptron(scores: Array, y: Array) -> Derivatives:
    """At a corner the slope is the mean of the slopes that meet there, as in autograd."""
    m = y * scores
    return -np.minimum(m, 0), -y * np.heaviside(-m, 0.5), None


def multiclass_softmax(scores: Array, true: Array) -> Derivatives:
    # Ufuncs are called directly: with few points, overhead is most of the time.
    scores -= np.maximum.reduce(scores)
    p = np.exp(scores)
    total = np.add.reduce(p)
    p /= total
    scores *= true
    return np.log(total) - np.add.reduce(scores), p - true, partial(multiclass_softmax_hessian, p)


def multiclass_softmax_hessian(p: Array, F: Array) -> Array:
    """Σ (diag(p) − p pᵀ) ⊗ f fᵀ."""
    D, K = len(F), len(p)
    G = spread(p, F)
    H = G.dot(G.T)
    # Each diagonal block is minus the sum of the others, which avoids cancellation in p − p².
    own, minus = diagonal_blocks(D, K)
    flat = H.reshape(-1)
    flat[own] = 0.0
    flat[own] = H.reshape(-1, K).dot(minus)
    return np.negative(H, out=H)


@lru_cache(4)
def diagonal_blocks(D: int, K: int) -> tuple[Array, Array]:
    """For each row of K entries of the Hessian, the place where both weights are of one class."""
    rows = np.arange(D * K * D)
    return K * rows + rows // D % K, np.full(K, -1.0)


def multiclass_margin(scores: Array, true: Array) -> Derivatives:
    lead = scores - (scores * true).sum(axis=0)
    short = (1 - true) * np.maximum(0.0, 1 + lead)

    def hessian(F: Array) -> Array:
        units = np.eye(len(true))[:, :, None]
        roots = (spread((e - true) * (s > 0), F) for e, s in zip(units, short, strict=True))
        return 2 * np.asarray(sum(G @ G.T for G in roots))

    return (short**2).sum(axis=0), 2 * (short - true * short.sum(axis=0)), hessian


def multiclass_perceptron(scores: Array, true: Array) -> Derivatives:
    behind = scores.max(axis=0) - scores
    top = behind == 0
    return (behind * true).sum(axis=0), top / top.sum(axis=0) - true, None


def softmax_root(p: Array, c: int) -> Array:
    """Row c of a square root of diag(p) − p pᵀ, the curvature in the rivals' leads."""
    true = np.maximum(1 - p.sum(axis=0), 1e-8)  # the true class's probability; 0 would hide a point
    return np.sqrt(p[c]) * (np.eye(len(p))[:, [c]] - p / (1 + np.sqrt(true)))


def margin_root(slope: Array, c: int) -> Array:
    """Likewise for the margin cost, whose curvature is 2 wherever it has a slope."""
    return np.sqrt(2) * np.eye(len(slope))[:, [c]] * (slope > 0)


def outer(curvature: Array, F: Array) -> Array:
    """Σ curvature · f fᵀ: the Hessian of any cost of one score."""
    return (F * curvature) @ F.T


def spread(per_class: Array, F: Array) -> Array:
    """Each feature times each class's row, in the order of the flattened W."""
    return (F[:, None, :] * per_class).reshape(-1, F.shape[1])


SOFTMAX = Cost(
    "softmax",
    Form(costs.softmax, softmax),
    Form(costs.multiclass_softmax, multiclass_softmax),
    curved=True,
    root=softmax_root,
)
PERCEPTRON = Cost(
    "perceptron",
    Form(costs.perceptron, perceptron),
    Form(costs.multiclass_perceptron, multiclass_perceptron),
    shrinks=True,
)
MARGIN = Cost(
    "margin",
    Form(costs.margin, margin),
    Form(costs.multiclass_margin, multiclass_margin),
    curved=True,
    root=margin_root,
)
COSTS = {cost.name: cost for cost in (SOFTMAX, PERCEPTRON, MARGIN)}


def record(cost: str | costs.Cost) -> Cost:
    """The record of a name or a function. Either form of a built-in cost stands for both."""
    if isinstance(cost, str):
        return COSTS[cost]
    known = (c for c in COSTS.values() if cost is c.two.function or cost is c.many.function)
    return next(known, Cost("", Form(cost), Form(cost)))
