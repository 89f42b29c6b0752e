"""From a cost's derivatives in the scores to its derivatives in the flat weights, fast.

Nothing here knows the labels or the penalty. ``charge(points)`` gives the function from the scores
of those points to their costs and its derivatives.
"""

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

import autograd
import numpy as np

from nlc._inputs.functions import Guarded
from nlc.features import Array, Sinusoid
from nlc.model import Theta
from nlc.training.derivatives import Derivatives, Hessian
from nlc.training.theta import flatten, places, unflatten

BLOCK = 4096  # points: a block's scores and features stay in the processor's cache

Charge: TypeAlias = Callable[[slice], Callable[[Array], Derivatives]]
Pullback: TypeAlias = Callable[[Array], Array]  # from the slope in the features to the slope in v


class Blocks:
    """For fixed features: one matrix, or one per class, taken a block of points at a time.

    With ``centre``, which weighs each point, the features' means are taken out and the biases
    absorb them. That is the same problem, better conditioned; ``shift`` moves weights in (+1) and
    out (−1).
    """

    def __init__(self, f: list[Array], K: int, charge: Charge, centre: Array | None) -> None:
        stacked = f[0] if len(f) == 1 else np.vstack(f)
        B, self.P = stacked.shape
        self.shape = (B + 1, K)
        self.free = places([len(each) for each in f]) if len(f) > 1 else slice(None)
        self.shared = len(f) == 1
        self.mean = np.zeros(B)
        if (
            centre is not None
        ):  # a constant feature must become exactly 0, whatever the rounding of its mean
            constant = stacked.min(axis=1) == stacked.max(axis=1)
            self.mean = np.where(constant, stacked[:, 0], stacked @ centre / self.P)
        self.blocks = []
        for first in range(0, self.P, BLOCK):
            points = slice(first, min(first + BLOCK, self.P))
            F = np.empty((B + 1, points.stop - first))
            F[0] = 1.0
            np.subtract(stacked[:, points], self.mean[:, None], out=F[1:])
            self.blocks.append((F, charge(points)))
        self.last: Array | None = None
        self.hessians: list[Hessian | None] = []  # of each block, at the last weights
        self.H: Array | None = None  # their mean, once it is asked for

    def value_and_grad(self, w: Array) -> tuple[float, Array]:
        if w is self.last:
            return self.result
        self.last, self.hessians, self.H = w, [], None
        Wt = self.matrix(w).T
        value, gradient = 0.0, None
        for F, derivatives in self.blocks:
            costs, slope, hessian = derivatives(Wt.dot(F))
            value += np.add.reduce(costs, None)
            part = F.dot(slope.T)
            gradient = part if gradient is None else gradient + part
            self.hessians.append(hessian)
        assert gradient is not None
        self.result: tuple[float, Array] = value / self.P, gradient.ravel()[self.free] / self.P
        return self.result

    def hessian(self, w: Array) -> Array:
        self.value_and_grad(w)
        if self.H is None:
            each = zip(self.blocks, self.hessians, strict=True)
            self.H = reduce(np.add, (hessian(F) for (F, _), hessian in each if hessian)) / self.P
        return (
            self.H.copy() if isinstance(self.free, slice) else self.H[np.ix_(self.free, self.free)]
        )

    def squares(self) -> Array:
        """For each weight, the mean square of the feature that it multiplies."""
        squares = sum(np.einsum("bp,bp->b", F, F) for F, _ in self.blocks) / self.P
        return np.repeat(squares, self.shape[1])[self.free]

    def shift(self, w: Array, sign: int) -> Array:
        W = self.matrix(w).copy()
        W[0] += sign * self.mean.dot(W[1:])
        return W.ravel()[self.free]

    def matrix(self, w: Array) -> Array:
        if self.shared:
            return w.reshape(self.shape)
        W = np.zeros(self.shape)
        W.flat[self.free] = w
        return W


class Whole:
    """For any features, and all points at once. autograd is used only inside an own transform."""

    def __init__(
        self, x: Array, transforms: list[Guarded], f: list[Array], like: Theta, charge: Charge
    ) -> None:
        self.x, self.like, self.derivatives = x, like, charge(slice(None))
        self.parts = list(zip(transforms, f, strict=True))

    def value_and_grad(self, w: Array) -> tuple[float, Array]:
        theta, P = unflatten(w, self.like), self.x.shape[1]
        each = [
            (W, *self.features(*part, v)) for part, (v, W) in zip(self.parts, theta, strict=True)
        ]
        scores = np.concatenate([W[:1].T + W[1:].T @ f for W, _, f in each])
        costs, slope, _ = self.derivatives(scores)
        slopes = (slope / P).reshape(len(each), -1, P)
        gradient = [
            (pullback(W[1:] @ own) if pullback else np.empty(0), np.vstack([own.sum(1), f @ own.T]))
            for (W, pullback, f), own in zip(each, slopes, strict=True)
        ]
        return costs.sum() / P, flatten(gradient)

    def features(self, transform: Guarded, f: Array, v: Array) -> tuple[Pullback | None, Array]:
        x = self.x
        if not transform.tuned:
            return None, f
        if type(transform.f) is not Sinusoid:
            return autograd.make_vjp(lambda v: transform(x, v))(v)
        angle = v[0] + v[1:] @ x

        def pullback(slope: Array) -> Array:
            inner = slope[0] * np.cos(angle)
            return np.concatenate([[inner.sum()], x @ inner])

        return pullback, np.sin(angle)[None, :]
