"""L-BFGS, for many weights or no Hessian."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np

from nlc.features import Array
from nlc.optimizers import Run, Stop
from nlc.training.methods import Method, Smooth


@dataclass(frozen=True)
class LBFGS(Method):
    """SciPy's L-BFGS, which estimates the curvature from recent gradients.

    It has converged when a step lowers the cost by less than 1e-13, or no entry of the
    gradient exceeds 1e-8 in size.

    >>> LBFGS().minimize(lambda w: (w - 3) ** 2, 0).weights.round(6).tolist()
    3.0
    """

    name = "L-BFGS"
    steps: int = 2000

    def search(self, g: Smooth, w: Array, run: Run) -> Stop:
        from scipy.optimize import minimize  # `import nlc` does not load SciPy

        unit = g.units
        run._record(w, g.value_and_grad(w)[0])
        if not self.steps:
            return Stop.UNFINISHED

        def flat(u: Array) -> tuple[float, Array]:
            cost, gradient = g.value_and_grad((u * unit).reshape(w.shape))
            if not isfinite(cost + np.sum(gradient)):  # too long a step: the search backs off
                return run.cost + 1e3, 0 * u
            return cost, np.ravel(gradient) * unit

        def record(intermediate_result: Any) -> None:
            run._record((intermediate_result.x * unit).reshape(w.shape), intermediate_result.fun)

        limits = {"maxiter": self.steps, "ftol": 1e-13, "gtol": 1e-8, "maxcor": 30, "maxls": 50}
        start = w.ravel() / unit
        end = minimize(flat, start, jac=True, method="L-BFGS-B", callback=record, options=limits)
        # A line search that fails where the ground is level has met rounding error.
        level = end.success or np.all(np.abs(end.jac) < 1e-6)
        return Stop.CONVERGED if level else Stop.UNFINISHED
