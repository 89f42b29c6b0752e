"""Confirm or finish a run on fixed features and a cost with a Hessian: see ``convergence``.

The cost of a point is a sum of *terms*, one for each rival class, and a term's *pull* is the
cost's slope in that rival's lead. The Hessian is never formed here, because that would square
the rounding errors: Newton's step comes from a matrix J of which it is JᵀJ.
"""

from typing import Any

import numpy as np

from nlc.features import Array
from nlc.optimizers import Run, Stop
from nlc.training.chain_rule import BLOCK
from nlc.training.convergence import NEGLIGIBLE, Flaw, blur, whitening
from nlc.training.derivatives import SOFTMAX, softmax_root
from nlc.training.newton import NEWTON_WEIGHTS, newton_step
from nlc.training.objective import Objective
from nlc.training.theta import matrix, places, unflatten

STEPS = 500
WALLS = 100


def plainly_converged(g: Objective, w: Array) -> bool:
    """The usual case, seen at little cost: the Hessian is sound, and its step moves no score."""
    W = abs(g.blocks.matrix(w))
    if not abs(g.blocks.mean).dot(W[1:]).max() < 1e6:  # uncentred, these weights lose digits
        return False
    cost, gradient = g.value_and_grad(w)
    if cost < NEGLIGIBLE:
        return True
    step, spare = newton_step(g.hessian(w), gradient, g.alike)
    if g.cost is not SOFTMAX or spare.size:
        return False
    step = g.blocks.matrix(step).T
    return all(np.abs(step.dot(F)).max() < 0.1 for F, _ in g.blocks.blocks)


def applies(g: Objective, w: Array) -> bool:
    """Whether the features are fixed and few, and the cost rises with each lead as ours do."""
    if w.size > NEWTON_WEIGHTS or any(transform.tuned for transform in g.transforms):
        return False
    if g.cost.root:
        return True
    terms = Terms(g)
    slopes, pull = g.slopes(terms.scores(w)), terms.pulls(terms.scores(w))
    only_leads = g.K == 1 or np.abs(slopes.sum(axis=0)).max() < 1e-9
    return bool(only_leads and pull.min() >= 0 and g(w) >= 0 and 0.01 < g(0 * w) < 100)


def finish(g: Objective, run: Run) -> Stop | Flaw:
    """Go on from the best weights of ``run``, adding to it any step that lowers the cost."""
    terms, w, stalled = Terms(g), run.weights, 0
    for _ in range(STEPS if g.cost.root else STEPS // 5):
        if run.cost < NEGLIGIBLE:
            return Stop.CONVERGED
        step, promise, lost = terms.step(w)
        noise = blur(
            matrix(unflatten(w, g.zeros)), terms.F[1:], terms.pulls(terms.scores(w)).sum(axis=0)
        )
        if step is None or stalled > 20:
            sure = not lost and noise < 1e-5 and promise < max(noise, 1e-7)
            return Stop.CONVERGED if sure else Flaw.ROUNDING
        w = w + step
        cost = g(w)
        stalled = 0 if cost < run.cost - max(1e-15, noise / 100) else stalled + 1
        if cost < run.cost:
            run._record(w, cost)
    return Stop.UNFINISHED


class Terms:
    def __init__(self, g: Objective) -> None:
        self.g, self.P = g, len(g.y)
        self.F = np.vstack([np.ones(self.P), *g.f])
        self.free = places([len(f) for f in g.f]) if len(g.f) > 1 else slice(None)
        self.true = np.arange(g.K)[:, None] == g.y if g.K > 1 else np.zeros((1, self.P), bool)
        self.sign = -g.y if g.K == 1 else np.ones(self.P)  # of a rival's score in its lead
        self.curvature = g.cost.root or softmax_root  # a guess, for a cost of the caller's own

    def scores(self, w: Array) -> Array:
        return self.g.scores(unflatten(w, self.g.zeros))

    def leads(self, scores: Array) -> Array:
        return self.sign * (scores - (scores * self.true).sum(axis=0))

    def pulls(self, scores: Array) -> Array:
        return self.sign * ~self.true * self.g.slopes(scores)

    def rows(self, amounts: Array, points: Array) -> Array:
        """For each point, the gradient in the flat weights of Σ amount · lead."""
        slope = self.sign[points] * (amounts - self.true[:, points] * amounts.sum(axis=0))
        rows = (self.F[:, None, points] * slope).reshape(-1, len(points))[self.free]
        rows[self.g.level[:, 0]] = 0  # one of each such row is held still
        return rows.T

    def root(self, pull: Array) -> Array:
        """A triangular R for which RᵀR is the Hessian of the terms that pull."""
        g = self.g
        R: Any = np.diag(np.sqrt(g.bends))[g.bends > 0]
        for c, own in enumerate(pull):
            pulling = np.flatnonzero(own)
            for first in range(0, len(pulling), BLOCK):
                points = pulling[first : first + BLOCK]
                share = g.share[points]
                amounts = np.sqrt(share / self.P) * self.curvature(pull[:, points] / share, c)
                R = np.linalg.qr(np.vstack([R, self.rows(amounts, points)]), mode="r")
        return R

    def step(self, w: Array) -> tuple[Array | None, float, bool]:
        """The next step or None, the fall that it promises, and whether a direction is lost."""
        g, scores = self.g, self.scores(w)
        pull = self.pulls(scores)
        idle = pull < np.clip(3 * NEGLIGIBLE * self.P, 1e-7, 1e-4) * g.share
        pull[idle] = 0
        slope = self.sign * (pull - self.true * pull.sum(axis=0))
        gradient = (self.F @ slope.T).ravel()[self.free] / self.P + g.bends * w
        R, walls = self.root(pull), np.empty((0, w.size))  # idle terms that the step must not wake
        for _ in range(min(2 * w.size, WALLS)):
            step, walls, lost = newton_along(R, gradient, walls)
            promise, change = abs(gradient @ step) / 2, self.scores(step)
            # While a step still halves some pull, the cost is not the quadratic that it seems.
            if promise < NEGLIGIBLE and np.all(self.pulls(scores + change) >= pull / 2):
                break
            short, long = self.lowest(w, step, scores, change)
            if short > 0.1 or short * promise > NEGLIGIBLE / 100:
                return short * step, promise, lost
            woken = np.nan_to_num(self.pulls(scores + long * change), nan=1.0)
            resistance = idle * woken * self.leads(change)
            if not resistance.max() > 0:
                break
            c, p = np.unravel_index(resistance.argmax(), resistance.shape)
            walls = np.vstack([walls, self.rows(np.eye(g.K)[:, [c]], np.array([p]))])
        if lost:  # or is it only that the few points on some boundary lie almost in a plane?
            F = self.F[:, pull.any(axis=0)].T
            values = np.linalg.svd(
                F / np.maximum(np.abs(F).max(axis=0, initial=0), 1e-300), compute_uv=False
            )
            lost = bool(np.any((1e-14 * values[:1] < values) & (values < 1e-6 * values[:1])))
        return None, promise, lost

    def lowest(self, w: Array, step: Array, scores: Array, change: Array) -> tuple[float, float]:
        """Two fractions of the step, between which the cost is lowest. It is convex."""
        lead, bent = self.leads(change), self.g.bends * step

        def falls(t: float) -> bool:
            return (
                np.vdot(self.pulls(scores + t * change), lead) / self.P + bent @ (w + t * step) < 0
            )

        if falls(1.0):
            return 1.0, 1.0
        low, high = -128.0, 0.0  # powers of 2
        for _ in range(20):
            middle = (low + high) / 2
            low, high = (middle, high) if falls(2**middle) else (low, middle)
        return 2**low, 2**high


def newton_along(R: Array, gradient: Array, walls: Array) -> tuple[Array, Array, bool]:
    """Newton's step through no wall, the walls that it leans on, and ``whitening``'s doubt."""
    size = np.abs(R).max(axis=0, initial=0)
    while len(walls):
        heights = np.abs(walls / np.where(size > 0, size, np.inf)).max(axis=1, keepdims=True)
        T, lost = whitening(np.vstack([R, walls / np.where(heights > 0, heights, 1)]))
        normals, downhill = walls @ T, -gradient @ T
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        force = np.linalg.lstsq(normals.T, downhill, rcond=None)[0]
        if force.min() > -1e-6 * np.linalg.norm(downhill):
            away = np.linalg.lstsq(normals, np.ones(len(walls)), rcond=1e-6)[0]
            away *= 1e-13 * np.linalg.norm(downhill)  # to stay clear of rounding errors
            return T @ (downhill - force @ normals - away), walls, lost
        walls = np.delete(walls, force.argmin(), axis=0)
    T, lost = whitening(R)
    return -T @ (gradient @ T), walls, lost
