"""A perceptron cost is lowest at all-zero weights, so it cannot simply be minimized."""

from dataclasses import replace

import autograd.numpy as np

from nlc.features import Array
from nlc.model import Theta
from nlc.optimizers import Stop
from nlc.training import whitened
from nlc.training.convergence import Flaw
from nlc.training.derivatives import SOFTMAX
from nlc.training.lbfgs import LBFGS
from nlc.training.methods import Automatic
from nlc.training.objective import Objective
from nlc.training.smooth import NewRun, Solution, smooth
from nlc.training.starts import Init, badly_scaled
from nlc.training.theta import flatten, unflatten


def held_to_size(g: Objective, init: Init, rng: np.random.Generator, new_run: NewRun) -> Solution:
    """Minimize a perceptron cost among weights whose scores have a mean size of 1.

    The cost falls to 0 when all weights shrink, so its scale has to be held. The start is
    the fit of its smooth relative, the softmax cost.
    """
    first = smooth(replace(g, cost=SOFTMAX), init, rng, new_run)

    def held(w: Array) -> Theta:
        theta = unflatten(w, g.zeros)
        s = g.scores(theta)
        sizes = np.abs(s) if g.K == 1 else np.max(s, axis=0) - np.mean(s, axis=0)
        size = np.mean(g.share * sizes)
        factor = 1 / size if size > 1e-9 else 1.0
        return [(v, factor * W) for v, W in theta]

    method, run, function = LBFGS(steps=500), new_run(), Automatic(lambda w: g.value(held(w)))
    stop: Stop | Flaw = method.search(function, flatten(held(first.run.weights)), run)
    # At a corner of the cost the gradient never vanishes: judge by the progress that is left.
    recent = run.cost_history[-20:]
    if len(run.cost_history) <= method.steps or recent[0] - recent[-1] < 1e-4 * recent[0]:
        stop = Stop.CONVERGED
    if badly_scaled(g) and run.cost > 0:
        stop = whitened.finish(g, function, run, LBFGS.steps, 1e-4 * run.cost)
    if first.stop is Flaw.ROUNDING:
        stop = first.stop
    run.weight_history = [flatten(held(w)) for w in run.weight_history]
    # A class that lies far off can hold the size alone, while the other scores shrink to a tie.
    wrong = [g.errors(g.scores(unflatten(w, g.zeros))) for w in run.weight_history]
    point = 1 if g.weight is None else min(1, g.weight.min())
    if wrong[-1] <= max(1.15 * wrong[0], wrong[0] + 5 * point):
        return Solution(method, run, stop)
    last = max(step for step, count in enumerate(wrong) if count <= wrong[0])
    del run.weight_history[last + 1 :], run.cost_history[last + 1 :]
    return Solution(method, run, stop if stop is Flaw.ROUNDING else Flaw.ERRORS_LEFT)


def pocket(g: Objective, solution: Solution) -> Solution:
    """Keep the first step with the fewest errors: a cost that shrinks cannot pick the step."""
    scores = (g.scores(unflatten(w, g.zeros)) for w in solution.run.weight_history)
    solution.errors = [g.errors(s) if np.any(s) else np.inf for s in scores]
    if solution.stop is Stop.ROSE or not solution.warning:  # a rise is natural, from near zero
        solution.stop = Flaw.ERRORS_LEFT if min(solution.errors) else Stop.CONVERGED
    return solution
