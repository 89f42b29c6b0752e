"""The default optimizer for a smooth cost, and what any attempt ends with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import autograd.numpy as np

from nlc.features import MAX_NUMBERS, Sinusoid
from nlc.optimizers import Run, Stop
from nlc.training import exact, periodogram, whitened
from nlc.training.convergence import NEGLIGIBLE, WHITENED, Flaw, whitening
from nlc.training.lbfgs import LBFGS
from nlc.training.methods import Method
from nlc.training.newton import NEWTON_WEIGHTS, Newton
from nlc.training.objective import Objective
from nlc.training.starts import Init, badly_scaled, from_sample, start, tamed
from nlc.training.theta import unflatten

NewRun: TypeAlias = Callable[[], Run]


@dataclass
class Solution:
    method: Method
    run: Run
    stop: Stop | Flaw
    errors: list[float] | None = None  # at each step, where these pick the step that is kept

    @property
    def kept(self) -> int:
        """The step whose weights are the answer."""
        measures = self.errors or self.run.cost_history
        return measures.index(min(measures))

    @property
    def rank(self) -> tuple[float, float]:
        """Lower is better, among restarts."""
        return min(self.errors or [0]), self.run.cost_history[self.kept]

    @property
    def warning(self) -> str:
        stop = self.stop
        return stop.value if isinstance(stop, Flaw) else self.method.warning(stop, self.run)


def smooth(g: Objective, init: Init, rng: np.random.Generator, new_run: NewRun) -> Solution:
    """Newton's method where the Hessian is known and small, and L-BFGS otherwise."""
    if g.has_hessian:
        return convex(g, init, rng, new_run())
    w, run, method = start(g, init, rng), new_run(), LBFGS()
    if init is None and any(isinstance(t.f, Sinusoid) for t in g.transforms):
        bulk = periodogram.bulk(g.x)
        if not bulk.all():  # the phase at a stray point would ripple the cost, and trap the run
            w = smooth(g.sample(bulk), unflatten(w, g.zeros), rng, new_run).run.weights
            init = unflatten(w, g.zeros)
    if badly_scaled(g) or not g(w) < 1e3:
        w = w if isinstance(init, list) else tamed(g, w)
        run._record(w, g(w))
    else:
        stop = method.search(g, w, run)
        if len(run.cost_history) > method.steps and any(t.tuned for t in g.transforms):
            return Solution(method, run, stop)
    return Solution(method, run, finish(g, run))


def convex(g: Objective, init: Init, rng: np.random.Generator, run: Run) -> Solution:
    """Fixed features and a cost with a Hessian."""
    w, centred = start(g, init, rng), replace(g, centre=True)
    few = w.size <= NEWTON_WEIGHTS
    method = Newton(steps=100) if few else LBFGS(min(LBFGS.steps, MAX_NUMBERS // 5 // w.size))
    if few and init is None:
        w = from_sample(centred, w, rng)
    stop = method.search(centred, centred.blocks.shift(w, +1), run)
    if few and stop is not Stop.CONVERGED and np.any(w):
        # Far from the minimum the cost has no curvature to go by. It is convex, so start afresh.
        stop = method.search(centred, 0 * w, run)
    sure = few and stop is Stop.CONVERGED and exact.plainly_converged(centred, run.weights)
    for step, weights in enumerate(run.weight_history):  # in place: a history can be large
        run.weight_history[step] = centred.blocks.shift(weights, -1)
    if sure:
        return Solution(method, run, stop)
    del centred
    if not abs(g(run.weights) - run.cost) < NEGLIGIBLE:  # the run has fitted rounding errors
        run.weight_history[:], run.cost_history[:] = [0 * w], [g(0 * w)]
    return Solution(method, run, finish(g, run))


def finish(g: Objective, run: Run) -> Stop | Flaw:
    """Go on to the minimum if ``run`` has stopped short of it. Otherwise leave it as it is."""
    steps, cost = len(run.cost_history), run.cost
    if g.cost.name and cost < NEGLIGIBLE:
        return Stop.CONVERGED
    if g.cost.root and exact.applies(g, run.weights):
        stop = exact.finish(g, run)
    else:
        stop = whitened.finish(g, g, run, LBFGS.steps, 1e-7)
        if exact.applies(g, run.weights):  # an own cost may have corners, which this cannot pass
            before, second = run.cost, exact.finish(g, run)
            if run.cost < before - 1e-4 * abs(before) or second is Stop.CONVERGED:
                stop = second
    if stop is Stop.CONVERGED and drowned(g) and run.cost > 1e-6 * abs(g(0 * run.weights)):
        stop = Flaw.ROUNDING
    if cost - run.cost <= NEGLIGIBLE * min(1, abs(run.cost_history[0])):
        del run.weight_history[steps:], run.cost_history[steps:]
    return stop


def drowned(g: Objective) -> bool:
    """Whether a far point has crowded the rest so closely that rounding hides a feature of theirs.

    A run cannot tell: while the far point pulls at all, it makes up for the feature that is lost.
    """
    if g.l2 or (near := periodogram.bulk(g.x)).all():
        return False
    spread, size = np.ptp(g.x[:, near], axis=1), np.abs(g.x[:, near]).max(axis=1)
    if not np.any((spread > 0) & (spread < 1e-4 * size)):
        return False
    fixed = [
        f for t, f in zip(g.transforms, g.f, strict=True) if not t.tuned and len(f) <= WHITENED
    ]
    return any(whitening(np.vstack([np.ones(near.sum()), f[:, near]]).T)[1] for f in fixed)
