"""Confirm or finish any other run, by L-BFGS in whitened weights: see ``convergence``."""

from math import inf

import autograd
import numpy as np

from nlc._inputs.functions import Guarded
from nlc.features import Array
from nlc.model import Pair
from nlc.optimizers import Run, Stop
from nlc.training.convergence import WHITENED, Flaw, blur, whitening
from nlc.training.lbfgs import LBFGS
from nlc.training.methods import Smooth
from nlc.training.objective import Objective
from nlc.training.periodogram import bulk
from nlc.training.theta import unflatten


def finish(g: Objective, minimized: Smooth, run: Run, steps: int, worth: float) -> Stop | Flaw:
    """Go on from the best weights of ``run``, until its cost falls by less than ``worth``."""
    quiet, scale = 0, abs(g.unpenalized(np.zeros((g.K, len(g.y))))) or 1.0
    for turn in range(30):  # with the points that pull hard, and then with all, by turns
        view, inner = Whitened(g, minimized, run.weights, 0 if turn % 2 else 1e-3, scale), Run()
        origin = np.zeros(view.size)
        if len(run.cost_history) == 1 and not turn:  # while W is random, it would mislead v
            view.maps[::2] = [0 * T for T in view.maps[::2]]
        if np.sum(view.value_and_grad(origin)[1] ** 2) > worth / 100:
            LBFGS(min(steps, 200)).search(view, origin, inner)
        before = run.cost
        for u, cost in zip(inner.weight_history[1:], inner.cost_history[1:], strict=True):
            run._record(view.weights(u), cost * scale)
            steps -= 1
        quiet = quiet + 1 if before - run.cost < worth * scale else 0
        if quiet == 2 or steps <= 0:
            break
    if run.cost > 1e-6 * scale and (view.lost or view.noise > 1e-5 or out_of_reach(g)):
        return Flaw.ROUNDING
    return Stop.CONVERGED if quiet else Stop.UNFINISHED


def out_of_reach(g: Objective) -> bool:
    """Whether a point lies so far out that it blocks every step that a line search can see."""
    near = bulk(g.x)
    for transform, f in zip(g.transforms, g.f, strict=True):
        if not (near.all() or transform.tuned or len(f) > WHITENED):
            F = np.vstack([np.ones(len(near)), f]).T
            if np.abs(F @ whitening(F[near] / len(F) ** 0.5)[0]).max() > 1e8:
                return True
    return False


class Whitened:
    """A function near the weights ``w``, in coordinates that move the scores equally."""

    floor, units, alike = -inf, 1.0, None

    def __init__(self, g: Objective, minimized: Smooth, w: Array, least: float, scale: float):
        self.minimized, self.w, self.scale, self.zeros = minimized, w, scale, g.zeros
        theta = unflatten(w, g.zeros)
        pull = np.nan_to_num(np.abs(g.slopes(g.scores(theta))).max(axis=0)) / scale
        root = np.sqrt(np.where(pull > least * min(pull.max(), 1), pull, 0) / len(pull))
        self.maps: list[Array] = []  # for each v and each W: a matrix, or only its diagonal
        self.lost, self.noise = False, 0.0
        for transform, f, (v, W) in zip(g.transforms, g.f, theta, strict=True):
            f = transform(g.x, v) if transform.tuned else f
            J = (np.vstack([np.ones(len(pull)), f]) * root).T
            bends = np.r_[0, np.full(len(f), 2 * g.l2 / scale)]
            if len(W) <= WHITENED:
                T, lost = whitening(np.vstack([J, np.diag(np.sqrt(bends))]))
            else:
                T, lost = inverse(np.sqrt(np.sum(J**2, axis=0) + bends)), False
            self.maps += [inner_mapping(transform, g.x, (v, W), root), T]
            self.lost |= lost and not transform.tuned  # tuned features may well be nearly alike
            self.noise += blur(W, f, pull)
        self.columns = [columns for _, W in theta for columns in (1, W.shape[1])]
        ends = np.cumsum([T.shape[-1] * n for T, n in zip(self.maps, self.columns, strict=True)])
        self.cuts, self.size = ends[:-1], ends[-1]

    def weights(self, u: Array) -> Array:
        each = zip(self.maps, np.split(u, self.cuts), self.columns, strict=True)
        return self.w + np.concatenate([times(T, part.reshape(-1, n)) for T, part, n in each])

    def value_and_grad(self, u: Array) -> tuple[float, Array]:
        cost, gradient = self.minimized.value_and_grad(self.weights(u))
        parts = [part for pair in unflatten(gradient, self.zeros) for part in pair]
        each = zip(self.maps, parts, self.columns, strict=True)
        gradient = np.concatenate([times(T.T, part.reshape(-1, n)) for T, part, n in each])
        return cost / self.scale, gradient / self.scale

    def hessian(self, u: Array) -> Array:
        raise NotImplementedError


def inverse(size: Array) -> Array:
    return 1 / np.where(size > 0, size, inf)


def times(T: Array, part: Array) -> Array:
    return (T @ part if T.ndim == 2 else T[:, None] * part).ravel()


def inner_mapping(transform: Guarded, x: Array, pair: Pair, root: Array) -> Array:
    """Whiten v by random sums of the features' slopes, which do about as well as all of them."""
    v, W = pair
    if not v.size:
        return v.ravel()
    pullback, f = autograd.make_vjp(lambda v: transform(x, v))(v)
    effect = np.maximum(np.abs(W[1:]).max(axis=1), inverse(np.abs(f).max(axis=1)))[:, None] * root
    count, rng = 2 * v.size + 4 if v.size <= WHITENED / 10 else 30, np.random.default_rng(0)
    J = np.array([pullback(effect * rng.standard_normal(f.shape)).ravel() for _ in range(count)])
    J = np.where(np.isfinite(J), J, 0) / count**0.5
    return whitening(J)[0] if count > v.size else inverse(np.linalg.norm(J, axis=0))
