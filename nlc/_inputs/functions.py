"""Call a student's own transform or cost, and explain what is wrong with it."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import autograd
import autograd.numpy as np
from autograd.tracer import getval

from nlc.costs import Cost, errors
from nlc.features import (
    MAX_FEATURES,
    Array,
    Linear,
    Parameterized,
    Polynomial,
    Sinusoid,
    Squares,
    Transform,
)
from nlc.model import Features, listed
from nlc.optimizers import FitWarning

BUILT_IN = (Linear, Squares, Polynomial, Sinusoid)


def name(f: Any) -> str:
    if isinstance(f, list):
        return f"[{', '.join(map(name, f))}]"
    if type(f) is Parameterized:
        return f"Parameterized({name(f.f)})"
    return getattr(f, "__name__", None) or repr(f)


def declared(features: Any, C: int) -> Features:
    """The ``features`` argument of fit(), as one transform or a list with one per class."""
    if not isinstance(features, list | tuple):
        return one_transform(features)
    if C == 2 or len(features) != C:
        wanted = "Two classes share one score, so give one transform." if C == 2 else ""
        raise ValueError(
            f"A list of features means one transform per class, and this one has {len(features)} "
            f"for {C} classes. {wanted or 'Give one for each class, in sorted order.'} To use "
            "several features together, return np.vstack([...]) from one function."
        )
    return [one_transform(f) for f in features]


def one_transform(f: Any) -> Transform:
    if f is None:
        return Linear()
    if isinstance(f, type):
        raise ValueError(f"features is the class {f.__name__}. Call it: {f.__name__}(...).")
    if not callable(f):
        raise ValueError(
            "features must be a function, such as Polynomial(2) or your own f(x), not "
            f"{type(f).__name__}. Pass the function itself, without calling it on x."
        )
    if isinstance(f, Parameterized):
        if not takes(f.f, 2):
            raise ValueError(f"{name(f.f)} must take two arguments: the inputs, then its weights.")
    elif not takes(f, 1):
        raise ValueError(
            f"{name(f)} must take one argument, x. If it has weights of its own, declare them: "
            f"features=nlc.features.Parameterized({name(f)}, shape)."
        )
    return f


def takes(f: Callable[..., Any], count: int) -> bool:
    if isinstance(f, BUILT_IN):
        return True
    try:
        inspect.signature(f).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # compiled functions have no signature to check
        pass
    return True


@dataclass(frozen=True)
class Guarded(Parameterized):
    """The one form of a transform inside the library: ``f(x, v)``, with ``v`` empty if it is fixed.

    An own transform is called on copies, and its result is held to the shape (B, P).
    """

    f: Callable[..., Any]  # as it was declared
    tuned: bool  # whether it has weights of its own

    def __call__(self, x: Array, v: Array) -> Array:
        own = [v] if self.tuned else []
        if type(self.f) in BUILT_IN:
            return self.f(x, *own)
        with np.errstate(all="ignore"):
            result = self.f(x.copy(), *(u.copy() if getval(u) is u else u for u in own))
        P = x.shape[1]
        if result is None:
            raise ValueError(f"The transform {name(self.f)} returned None. Add a return line.")
        if isinstance(result, list | tuple) and all(np.ndim(row) for row in result):
            shapes = [np.shape(row) for row in result]
            if not shapes or any(shape[-1] != P for shape in shapes):
                raise self.misshapen(f"rows of shapes {shapes}", P)
            result = np.concatenate([np.atleast_2d(row) for row in result])
        if getval(result) is result:
            result = np.asarray(result)
            if result.dtype.kind not in "biuf":
                raise ValueError(
                    f"The transform {name(self.f)} must return real numbers, not {result.dtype}."
                )
            result = result.astype(float, copy=False)
        shape = np.shape(result)
        if shape == (P,):
            return result[None, :]
        if len(shape) != 2 or shape[1] != P or shape[0] == 0:
            raise self.misshapen(f"shape {shape}", P, transposed=len(shape) == 2 and shape[0] == P)
        return result

    def misshapen(self, what: str, P: int, transposed: bool = False) -> ValueError:
        mend = "Return its transpose, .T." if transposed else "Stack the rows: np.vstack([f1, f2])."
        return ValueError(
            f"The transform {name(self.f)} returned {what} for {P} points. It must return shape "
            f"(B, {P}): a row per feature and a column per point. {mend}"
        )


def guarded(features: Features, N: int) -> list[Guarded]:
    """The declared features of N inputs, in the library's form."""
    return [
        Guarded(f, f._shape(N), True) if isinstance(f, Parameterized) else Guarded(f, 0, False)
        for f in listed(features)
    ]


def evaluate(transform: Guarded, x: Array, v: Array) -> Array:
    """The features of the points, which must be finite and not too many."""
    with np.errstate(all="ignore"):
        f = transform(x, v)
    if len(f) > MAX_FEATURES:
        raise ValueError(f"There are {len(f):,} features. The limit is {MAX_FEATURES:,}.")
    if not np.isfinite(f).all():
        b, p = np.argwhere(~np.isfinite(f))[0]
        raise ValueError(
            f"The transform {name(transform.f)} gave NaN or infinite values: feature {b} is "
            f"{f[b, p]} at point {p}, which it received as {x[:, p].round(4).tolist()}. Normalized "
            "inputs are negative or zero at some points, so for log, sqrt or division pass "
            "normalize=False, or keep the argument positive, as in np.log(1 + x**2)."
        )
    return f


def some_weights(transform: Guarded) -> Array:
    try:
        return np.random.default_rng(0).uniform(0.5, 1.5, np.empty(transform.shape).shape)
    except (TypeError, ValueError):
        raise ValueError(
            f"The shape of a transform's weights is a whole number or a tuple of them, such as 3 "
            f"or (8, 3), not {transform.shape!r}."
        ) from None


def examine(transform: Guarded, x: Array) -> Array:
    """Check that a transform can be trained, and give the training points' features at some v."""
    v = np.empty(0)
    if transform.tuned:
        v = some_weights(transform)
    try:
        f = evaluate(transform, x, v)
    except IndexError as error:
        if not transform.tuned:
            raise
        raise ValueError(
            f"{name(transform.f)} asked for an entry that is not there ({error}). Its inputs have "
            f"shape {x.shape}, and its weights were declared with shape={transform.shape}."
        ) from error
    if type(transform.f) in BUILT_IN:
        return f
    some = min(max(2, x.shape[1] // 2), 50)
    again = transform(x[:, :some], v)
    if again.shape != f[:, :some].shape or np.any(
        np.abs(again - f[:, :some]) > 1e-5 * np.abs(f).max(axis=1, keepdims=True)
    ):
        warnings.warn(
            f"The transform {name(transform.f)} gives a point different features in different "
            "company, so predictions for new points will be wrong. Compute each column from "
            "that point alone: move means, maxima and random numbers out of the function.",
            FitWarning,
            stacklevel=3,
        )
    if transform.tuned:
        with differentiating(f"the transform {name(transform.f)}"):
            autograd.grad(lambda u: np.sum(transform(x, u)))(v)
    return f


def examine_cost(cost: Cost, scores: Array, y: Array) -> None:
    """Check that an own cost returns one number that autograd can differentiate."""
    if cost is errors:
        raise ValueError(
            "The count of errors has no slope to descend. Train with cost='softmax', "
            "and count with fit.errors()."
        )
    if not takes(cost, 2):
        raise ValueError(f"The cost {name(cost)} must take two arguments: scores, then labels.")
    value = cost(scores.copy(), y.copy())
    if value is None or np.size(value) != 1:
        raise ValueError(
            f"The cost {name(cost)} must return one number. End it with return np.mean(...)."
        )
    with differentiating(f"the cost {name(cost)}"):
        autograd.grad(lambda s: np.sum(cost(s, y.copy())))(scores)


@contextmanager
def differentiating(what: str) -> Iterator[None]:
    """Explain the failure of a function that has just run well on plain numbers."""
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.filterwarnings("error", "Output seems independent")
            yield
    except UserWarning:
        raise ValueError(
            f"The result of {what} has no slope, so descent cannot improve it. Make it depend "
            "smoothly on the weights: use tanh in place of sign, round or a comparison."
        ) from None
    except Exception as error:
        raise ValueError(
            f"autograd cannot differentiate {what}. Start with `import autograd.numpy as np`. "
            "Write np.dot(x.T, w) in place of x.T.dot(w). Build results with np.vstack([f1, f2]) "
            "or np.where(...) in place of assigning into an array (f[0] = ..., f += ...). "
            "Use np.sin and the like, not math.sin or float()."
        ) from error
