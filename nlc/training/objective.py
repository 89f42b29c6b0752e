"""What training minimizes: g(Θ) = cost(model(x, Θ), y) + l2 · penalty(Θ).

Only this module brings together the points, their labels and weights, the cost and the penalty.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import autograd
import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive

from nlc._inputs.functions import Guarded
from nlc.costs import penalty
from nlc.features import Array, Transform
from nlc.model import Theta, decide, model
from nlc.training.chain_rule import Blocks, Whole
from nlc.training.derivatives import Cost, Derivatives, weighted
from nlc.training.theta import unflatten


@dataclass(frozen=True)
class Objective:
    x: Array  # normalized
    y: Array  # ±1 if there is one score, and otherwise 0 to K − 1
    transforms: list[Guarded]  # one that the scores share, or one for each
    f: list[Array]  # their features of x; for one with weights of its own, at any v
    K: int  # how many scores
    cost: Cost
    l2: float
    weight: Array | None = None  # how many times each point counts, above 0
    centre: bool = False  # whether the flat weights are for centred features: see Blocks

    @cached_property
    def zeros(self) -> Theta:
        columns = self.K // len(self.f)
        each = zip(self.transforms, self.f, strict=True)
        return [(np.zeros(t.shape), np.zeros((len(f) + 1, columns))) for t, f in each]

    def scores(self, theta: Theta) -> Array:
        each = zip(self.transforms, self.f, strict=True)
        return model(self.x, [t if t.tuned else known(f) for t, f in each], theta)

    @cached_property
    def share(self) -> Array:
        """Each point's weight, scaled to a mean of 1."""
        return np.ones(len(self.y)) if self.weight is None else self.weight / self.weight.mean()

    def unweighted(self, scores: Array) -> float:
        return anp.sum(self.cost.form(self.K).function(scores, self.y.copy()))

    def unpenalized(self, scores: Array) -> float:
        return self.unweighted(scores) if self.weight is None else weighted_mean(scores, self)

    def slopes(self, scores: Array) -> Array:
        """The slope of each point's own cost in its scores."""
        if self.cost.form(self.K).derivatives:
            return self.whole(scores.copy())[1]
        return len(self.y) * autograd.grad(self.unweighted)(scores)

    def errors(self, scores: Array) -> float:
        wrong = decide(scores) != (self.y > 0 if self.K == 1 else self.y)
        return float(wrong.sum() if self.weight is None else self.weight @ wrong)

    def value(self, theta: Theta) -> float:
        """The definition. The methods below give it and its derivatives for flat weights."""
        value = self.unpenalized(self.scores(theta))
        return value + self.l2 * penalty(theta) if self.l2 else value

    def sample(self, points: Array) -> "Objective":
        f = [each[:, points] for each in self.f]
        weight = None if self.weight is None else self.weight[points]
        return replace(self, x=self.x[:, points], y=self.y[points], f=f, weight=weight)

    def __call__(self, w: Array) -> float:
        return self.value(unflatten(w, self.zeros))

    def value_and_grad(self, w: Array) -> tuple[float, Array]:
        if self.chain is None:
            return autograd.value_and_grad(self)(w)
        value, gradient = self.chain.value_and_grad(w)
        for rows in self.penalized:
            W = w[rows]
            value += self.l2 * W.dot(W)
        return value, gradient + self.bends * w if self.l2 else gradient

    def hessian(self, w: Array) -> Array:
        if not self.has_hessian:
            return autograd.hessian(self)(w)
        H = self.blocks.hessian(w)
        H.ravel()[:: len(H) + 1] += self.bends
        return H

    @property
    def floor(self) -> float:
        """Near a cost of 0, rounding error swamps the closed-form Hessian."""
        return 0.0 if self.has_hessian else -np.inf

    @cached_property
    def level(self) -> Array:
        """Adding the same to every score changes nothing. These are the places of such weights.

        They form a row for the biases and, without a penalty, one for each shared feature.
        """
        if len(self.f) > 1:
            return np.cumsum([[0, *(len(f) + 1 for f in self.f[:-1])]], axis=1)
        rows = 0 if self.K == 1 else 1 if self.l2 else len(self.f[0]) + 1
        return np.arange(rows * self.K).reshape(rows, self.K)

    @cached_property
    def alike(self) -> Array | None:
        if not self.has_hessian:
            return None
        alike = np.zeros((len(self.bends),) * 2)
        alike[self.level[:, None], self.level[..., None]] = 1
        return alike

    @property
    def units(self) -> Array | float:
        """For each weight, a size in which the curvature is about 1, if that is known."""
        if not self.has_hessian:
            return 1.0
        # Near the minimum few points still bend the cost, so the penalty counts for more.
        curvature = self.blocks.squares() + 5e3 * self.bends
        return 1 / np.sqrt(np.where(curvature > 0, curvature, 1.0))

    @cached_property
    def has_hessian(self) -> bool:
        """Whether it is known in closed form."""
        return self.cost.curved and not any(transform.tuned for transform in self.transforms)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.f, self.K, self.charge, self.share if self.centre else None)

    @cached_property
    def chain(self) -> Blocks | Whole | None:
        if self.has_hessian:
            return self.blocks
        if self.cost.form(self.K).derivatives:
            return Whole(self.x, self.transforms, self.f, self.zeros, self.charge)
        return None

    def charge(self, points: slice) -> Callable[[Array], Derivatives]:
        derivatives, y = self.cost.form(self.K).derivatives, self.y[points]
        assert derivatives is not None
        targets = y if self.K == 1 else (np.arange(self.K)[:, None] == y).astype(float)
        if self.weight is None:
            return lambda scores: derivatives(scores, targets)
        share = self.share[points]  # a closure that held self would keep the features in memory
        return lambda scores: weighted(share, derivatives(scores, targets))

    @cached_property
    def whole(self) -> Callable[[Array], Derivatives]:
        return self.charge(slice(None))

    @cached_property
    def penalized(self) -> list[slice]:
        """The stretches of the flat weights that the penalty reaches: each W below its biases."""
        ends = accumulate(v.size + W.size for v, W in self.zeros)
        each = zip(self.zeros, ends, strict=True)
        return [slice(end - W[1:].size, end) for (_, W), end in each] if self.l2 else []

    @cached_property
    def bends(self) -> Array:
        """The penalty's second derivative in each flat weight."""
        bends = np.zeros(sum(v.size + W.size for v, W in self.zeros))
        for rows in self.penalized:
            bends[rows] = 2 * self.l2
        return bends


@primitive
def weighted_mean(scores: Array, g: Objective) -> float:
    """The plain costs give only a mean, so each point's cost comes from the closed form."""
    return float(g.whole(scores.copy())[0].mean())


defvjp(
    weighted_mean,
    lambda _, scores, g: lambda slope: slope * g.share * autograd.grad(g.unweighted)(scores),
)


def known(f: Array) -> Transform:
    return lambda _: f


def objectives(
    x: Array,
    index: Array,
    transforms: list[Guarded],
    f: list[Array],
    cost: Cost,
    l2: float,
    ova: bool,
    weight: Array | None = None,
) -> list[Objective]:
    """One objective or, for One-versus-All, one per class. ``index`` numbers the classes from 0."""
    C = int(index.max()) + 1
    if C > 2 and not ova:
        return [Objective(x, index, transforms, f, C, cost, l2, weight)]

    def against_rest(c: int) -> Objective:
        y, own = np.where(index == c, 1, -1), c % len(f)
        return Objective(x, y, [transforms[own]], [f[own]], 1, cost, l2, weight)

    return [against_rest(c) for c in (range(C) if ova else [1])]
