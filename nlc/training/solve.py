"""Minimize one objective: choose the method, run it from each start, and keep the best weights."""

from typing import Any

import autograd.numpy as np

from nlc.features import MAX_NUMBERS, Sinusoid
from nlc.optimizers import GradientDescent, Run, Stop
from nlc.training import periodogram
from nlc.training.convergence import Flaw
from nlc.training.methods import Descent, Method
from nlc.training.objective import Objective
from nlc.training.perceptron import held_to_size, pocket
from nlc.training.smooth import NewRun, Solution, finish, smooth
from nlc.training.starts import Init, start
from nlc.training.theta import flatten, unflatten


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
        if g.cost.shrinks:
            return pocket(g, solution)
        if solution.stop is Stop.CONVERGED:  # look further, but keep only the steps asked for
            further = Run([run.weights], [run.cost])
            verdict = finish(g, further)
            solution.stop = verdict if further.cost > run.cost - 1e-4 else Stop.UNFINISHED
        return solution

    with np.errstate(all="ignore"):  # each method looks out for overflow itself
        best = min(map(attempt, [init, *["random"] * (restarts - 1)]), key=lambda s: s.rank)
        if not g.has_hessian:
            best.stop = flaw(g, best, searched=init is None) or best.stop
    return best


def flaw(g: Objective, solution: Solution, searched: bool) -> Flaw | None:
    """Whether the run ended somewhere level that classifies nothing."""
    theta = unflatten(solution.run.weight_history[solution.kept], g.zeros)
    scores = g.scores(theta)
    tuned = [(f, v, W) for f, (v, W) in zip(g.transforms, theta, strict=True) if f.tuned]
    waves = [f(g.x, v) for f, v, _ in tuned if isinstance(f.f, Sinusoid)]
    if searched and len(waves) == len(theta) and not periodogram.found(g, np.vstack(waves), scores):
        return Flaw.NO_WAVE
    if solution.warning:
        return Flaw.TUNED_ALIKE if tuned and solution.stop is Flaw.ROUNDING else None
    moved = len(solution.run.cost_history) > 1
    if moved and any(not np.any(v) and not np.any(W[1:]) for _, v, W in tuned):
        return Flaw.NEVER_MOVED
    features = [f(g.x, v) for f, v, _ in tuned if np.any(v)]
    if len(features) == len(theta) and all(
        np.ptp(f, axis=1).max() <= 1e-9 * np.abs(f).max() for f in features
    ):
        return Flaw.SATURATED
    gaps = np.abs(scores) if g.K == 1 else np.ptp(scores, axis=0)
    level = np.max(gaps) < 1e-3 and g.unpenalized(0 * scores) <= g.unpenalized(scores)
    return Flaw.ZERO_SCORES if level else None
