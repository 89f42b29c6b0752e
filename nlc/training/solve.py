"""Minimize one objective: choose the method, run it from each start, and keep the best weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, TypeAlias

import autograd.numpy as np

from nlc.costs import errors
from nlc.features import MAX_NUMBERS, Array
from nlc.model import Theta
from nlc.optimizers import GradientDescent, Run, Stop
from nlc.training.derivatives import SOFTMAX
from nlc.training.lbfgs import LBFGS
from nlc.training.methods import Automatic, Descent, Method
from nlc.training.newton import Newton
from nlc.training.objective import Objective
from nlc.training.starts import Init, from_sample, start
from nlc.training.theta import flatten, unflatten

NEWTON_WEIGHTS = 1000  # beyond this, the Hessian costs more than it saves

NewRun: TypeAlias = Callable[[], Run]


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


def method_of(optimizer: Any) -> Method | None:
    """The caller's ``optimizer``, checked."""
    if isinstance(optimizer, GradientDescent):
        return Descent(optimizer)
    if optimizer is None or isinstance(optimizer, Method):
        return optimizer
    raise ValueError(
        "optimizer must be None or made as in nlc.optimizers.GradientDescent(alpha=1, "
        f"steps=1000), not {optimizer!r}."
    )


def solve(
    g: Objective, method: Method | None, init: Init, restarts: int, seed: int, new_run: NewRun
) -> Solution:
    """The best of the runs: the first from ``init``, and the others from random weights."""
    rng, size = np.random.default_rng(seed), flatten(g.zeros).size
    if isinstance(method, Descent) and size * method.steps > MAX_NUMBERS:
        raise ValueError(
            f"The history of {method.steps:,} steps of {size:,} weights would pass the limit of "
            f"{MAX_NUMBERS:,} numbers. Take fewer steps, or leave the optimizer to the library."
        )

    def attempt(init: Init) -> Solution:
        if method is None:
            return (held_to_size if g.cost.shrinks else smooth)(g, init, rng, new_run)
        run = new_run()
        solution = Solution(method, run, method.search(g, start(g, init, rng), run))
        return pocket(g, solution) if g.cost.shrinks else solution

    with np.errstate(all="ignore"):  # each method looks out for overflow itself
        best = min(map(attempt, [init, *["random"] * (restarts - 1)]), key=lambda s: s.rank)
    if not g.has_hessian and not best.warning:
        best.stop = flaw(g, best) or best.stop
    return best


def smooth(g: Objective, init: Init, rng: np.random.Generator, new_run: NewRun) -> Solution:
    """Newton's method where the Hessian is known and small, and L-BFGS otherwise."""
    w, run = start(g, init, rng), new_run()
    if not g.has_hessian:
        return Solution(LBFGS(), run, LBFGS().search(g, w, run))
    g, few = replace(g, centre=True), w.size <= NEWTON_WEIGHTS
    method = Newton() if few else LBFGS(min(LBFGS.steps, MAX_NUMBERS // 5 // w.size))
    if few and init is None:
        w = from_sample(g, w, rng)
    stop = method.search(g, g.blocks.shift(w, +1), run)
    if few and stop is not Stop.CONVERGED and np.any(w):
        # Far from the minimum the cost has no curvature to go by. It is convex, so start afresh.
        stop = method.search(g, 0 * w, run)
    for step, centred in enumerate(run.weight_history):  # in place: a history can be large
        run.weight_history[step] = g.blocks.shift(centred, -1)
    return Solution(method, run, stop)


def held_to_size(g: Objective, init: Init, rng: np.random.Generator, new_run: NewRun) -> Solution:
    """Minimize a perceptron cost among weights whose scores have a mean size of 1.

    The cost falls to 0 when all weights shrink, so its scale has to be held. The start is
    the fit of its smooth relative, the softmax cost.
    """
    w = smooth(replace(g, cost=SOFTMAX), init, rng, new_run).run.weights

    def held(w: Array) -> Theta:
        theta = unflatten(w, g.zeros)
        s = g.scores(theta)
        size = np.mean(np.abs(s) if g.K == 1 else np.max(s, axis=0) - np.mean(s, axis=0))
        factor = 1 / size if size > 1e-9 else 1.0
        return [(v, factor * W) for v, W in theta]

    method, run = LBFGS(steps=500), new_run()
    stop = method.search(Automatic(lambda w: g.value(held(w))), flatten(held(w)), run)
    run.weight_history = [flatten(held(w)) for w in run.weight_history]
    # At a corner of the cost the gradient never vanishes: judge by the progress that is left.
    recent = run.cost_history[-20:]
    if len(run.cost_history) <= method.steps or recent[0] - recent[-1] < 1e-4 * recent[0]:
        stop = Stop.CONVERGED
    # A class that lies far off can hold the size alone, while the other scores shrink to a tie.
    wrong = [errors(g.scores(unflatten(w, g.zeros)), g.y) for w in run.weight_history]
    most = max(1.15 * wrong[0], wrong[0] + 5)  # any more is clearly worse than the start
    last = max(step for step, count in enumerate(wrong) if count <= most)
    if last == len(wrong) - 1:
        return Solution(method, run, stop)
    del run.weight_history[last + 1 :], run.cost_history[last + 1 :]
    return Solution(method, run, Flaw.ERRORS_LEFT)


def pocket(g: Objective, solution: Solution) -> Solution:
    """Keep the first step with the fewest errors: a cost that shrinks cannot pick the step."""
    scores = (g.scores(unflatten(w, g.zeros)) for w in solution.run.weight_history)
    solution.errors = [errors(s, g.y) if np.any(s) else np.inf for s in scores]
    if solution.stop is Stop.ROSE or not solution.warning:  # a rise is natural, from near zero
        solution.stop = Flaw.ERRORS_LEFT if min(solution.errors) else Stop.CONVERGED
    return solution


def flaw(g: Objective, solution: Solution) -> Flaw | None:
    """Whether the run ended at, or never left, all-zero weights."""
    theta = unflatten(solution.run.weight_history[solution.kept], g.zeros)
    scores = g.scores(theta)
    gaps = np.abs(scores) if g.K == 1 else np.ptp(scores, axis=0)
    if np.max(gaps) < 1e-3 and g.unpenalized(0 * scores) <= g.unpenalized(scores):
        return Flaw.ZERO_SCORES
    tuned = [pair for pair, f in zip(theta, g.transforms, strict=True) if f.tuned]
    stuck = any(not np.any(v) and not np.any(W[1:]) for v, W in tuned)
    return Flaw.NEVER_MOVED if stuck and len(solution.run.cost_history) > 1 else None
