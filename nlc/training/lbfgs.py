"""L-BFGS, for many weights or no Hessian."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any, TypeAlias

import numpy as np

from nlc.features import Array
from nlc.optimizers import Evaluate, Run, Stop
from nlc.training.methods import Method, Smooth

FALL, SLOPE, MEMORY, TRIALS = 1e-13, 1e-8, 30, 50

Record: TypeAlias = Callable[[Array, float], None]


@dataclass(frozen=True)
class LBFGS(Method):
    """L-BFGS, which estimates the curvature from recent gradients: SciPy's, if SciPy is there.

    It has converged when a step lowers the cost by less than 1e-13, or no entry of the
    gradient exceeds 1e-8 in size.

    >>> LBFGS().minimize(lambda w: (w - 3) ** 2, 0).weights.round(6).tolist()
    3.0
    """

    name = "L-BFGS"
    steps: int = 2000

    def search(self, g: Smooth, w: Array, run: Run) -> Stop:
        unit = g.units
        run._record(w, g.value_and_grad(w)[0])
        if not self.steps:
            return Stop.UNFINISHED

        def flat(u: Array) -> tuple[float, Array]:
            cost, gradient = g.value_and_grad((u * unit).reshape(w.shape))
            if not isfinite(cost + np.sum(gradient)):  # too long a step: the search backs off
                return run.cost + 1e3, 0 * u
            return cost, np.ravel(gradient) * unit

        def record(u: Array, cost: float) -> None:
            run._record((u * unit).reshape(w.shape), cost)

        try:
            ended, gradient = compiled(flat, w.ravel() / unit, self.steps, record)
        except ModuleNotFoundError as error:  # as in the book's pages
            if not str(error.name).startswith("scipy"):
                raise
            ended, gradient = plain(flat, w.ravel() / unit, self.steps, record)
        # A line search that fails where the ground is level has met rounding error.
        return Stop.CONVERGED if ended or np.all(np.abs(gradient) < 1e-6) else Stop.UNFINISHED


def compiled(g: Evaluate, w: Array, steps: int, record: Record) -> tuple[bool, Array]:
    """Whether it met a test of convergence, and its last gradient."""
    from scipy.optimize import minimize  # `import nlc` does not load SciPy

    def callback(intermediate_result: Any) -> None:
        record(intermediate_result.x, intermediate_result.fun)

    limits = {"maxiter": steps, "ftol": FALL, "gtol": SLOPE, "maxcor": MEMORY, "maxls": TRIALS}
    end = minimize(g, w, jac=True, method="L-BFGS-B", callback=callback, options=limits)
    return end.success, end.jac


def plain(g: Evaluate, w: Array, steps: int, record: Record) -> tuple[bool, Array]:
    """The same in numpy alone."""
    cost, gradient = g(w)
    recent: deque[tuple[Array, Array, float]] = deque(maxlen=MEMORY)
    for _ in range(steps):
        if np.abs(gradient).max(initial=0) < SLOPE:
            return True, gradient
        step, shares = -gradient, []  # the two loops multiply it by the inverse Hessian's estimate
        for moved, turned, curve in reversed(recent):
            shares.append(moved.dot(step) / curve)
            step = step - shares[-1] * turned
        step *= recent[-1][2] / np.sum(recent[-1][1] ** 2) if recent else np.sum(step**2) ** -0.5
        for (moved, turned, curve), share in zip(recent, reversed(shares), strict=True):
            step += (share - turned.dot(step) / curve) * moved

        slope, low, size, high, best = gradient.dot(step), 0.0, 1.0, inf, None
        for _ in range(TRIALS):  # a step that falls enough, to where the slope has eased
            lower, ahead = g(w + size * step)
            if not lower <= cost + 1e-4 * size * slope:
                high = size
            else:
                low, best = size, (size * step, lower, ahead)
                if ahead.dot(step) > 0.9 * slope:
                    break
            size = (low + high) / 2 if high < inf else 4 * size
        if best is None:
            if not recent:
                break
            recent.clear()
            continue
        moved, lower, ahead = best
        if (curve := moved.dot(ahead - gradient)) > 0:
            recent.append((moved, ahead - gradient, curve))
        fall, w, cost, gradient = cost - lower, w + moved, lower, ahead
        record(w, cost)
        if fall <= FALL * max(1, abs(cost)):
            return True, gradient
    return False, gradient
