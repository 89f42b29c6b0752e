"""What the ways of minimizing have in common."""

import warnings
from abc import ABC, abstractmethod
from math import inf
from typing import ClassVar, Protocol

import autograd
import numpy as np
from numpy.typing import ArrayLike

from nlc.features import Array
from nlc.optimizers import FitWarning, Function, GradientDescent, Run, Stop, check_steps


class Smooth(Protocol):
    """A function of flat weights, as a method sees it."""

    @property
    def floor(self) -> float:
        """A value that it cannot go below."""

    @property
    def units(self) -> Array | float:
        """The natural size of each weight."""

    @property
    def alike(self) -> Array | None:
        """If it is known to be convex: which weights can rise together and change nothing."""

    def value_and_grad(self, w: Array, /) -> tuple[float, Array]: ...

    def hessian(self, w: Array, /) -> Array: ...


class Automatic:
    """Any function as a Smooth one. What it does not bring itself comes from autograd."""

    alike = None

    def __init__(self, g: Function) -> None:
        self.floor, self.units = getattr(g, "floor", -inf), getattr(g, "units", 1.0)
        self.value_and_grad = getattr(g, "value_and_grad", None) or autograd.value_and_grad(g)
        self.hessian = getattr(g, "hessian", None) or autograd.hessian(g)


class Method(ABC):
    name: ClassVar[str]
    steps: int

    def __post_init__(self) -> None:
        check_steps(self.steps)

    @abstractmethod
    def search(self, g: Smooth, w: Array, run: Run) -> Stop:
        """Go downhill from ``w``, record each step in ``run``, and say why it ended."""

    def warning(self, stop: Stop, run: Run) -> str:
        if stop is Stop.CONVERGED:
            return ""
        return (
            f"{self.name} stopped after {len(run.cost_history) - 1} steps without converging. The "
            "best weights are kept. Normalized inputs, fewer features or a larger penalty (l2) may "
            "help."
        )

    def minimize(self, g: Function, w: ArrayLike) -> Run:
        """As :meth:`GradientDescent.minimize`."""
        run = Run()
        with np.errstate(all="ignore"):
            stop = self.search(Automatic(g), np.array(w, dtype=float), run)
        run.converged = stop is Stop.CONVERGED
        if warning := self.warning(stop, run):
            warnings.warn(warning, FitWarning, stacklevel=2)
        return run


class Descent(Method):
    """The book's gradient descent, fed with the fast gradients."""

    def __init__(self, plain: GradientDescent) -> None:
        self.plain, self.steps = plain, plain.steps

    def search(self, g: Smooth, w: Array, run: Run) -> Stop:
        return self.plain._descend(g.value_and_grad, w, run)

    def warning(self, stop: Stop, run: Run) -> str:
        return self.plain._warning(stop)
