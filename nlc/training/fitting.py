"""fit(): labels, normalization, and One-versus-All or joint training."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from nlc import costs
from nlc._inputs import arrays, functions
from nlc._inputs.columns import Columns
from nlc._inputs.functions import Guarded
from nlc._inputs.weights import public
from nlc.features import Array, Transform
from nlc.model import Normalizer, Weights
from nlc.optimizers import FitWarning, GradientDescent, Stop
from nlc.training.convergence import Flaw
from nlc.training.derivatives import COSTS, Cost, record
from nlc.training.objective import Objective, objectives
from nlc.training.progress import Progress
from nlc.training.result import Fit
from nlc.training.smooth import Solution
from nlc.training.solve import method_of, solve
from nlc.training.starts import inits
from nlc.training.theta import merged, unflatten


def fit(
    x: Any,
    y: Any,
    features: Transform | Sequence[Transform | None] | None = None,
    *,
    cost: str | costs.Cost = "softmax",
    multiclass: str = "joint",
    normalize: bool = True,
    optimizer: GradientDescent | None = None,
    l2: float = 0.0,
    init: Any = None,
    restarts: int = 1,
    seed: int = 0,
    sample_weight: Any = None,
) -> Fit:
    """Train a linear classifier on transformed inputs.

    Args:
        x: The points, shape (N, P), or (P,) for one input.
        y: Their labels, shape (P,) or (1, P): numbers, strings or booleans.
        features: ``None`` for the inputs themselves, a transform from :mod:`nlc.features`,
            a function ``f(x)`` that returns shape (B, P), or a list with one per class.
        cost: ``"softmax"``, ``"perceptron"``, ``"margin"``, or a function ``(scores, y)``
            with the shapes of :mod:`nlc.costs`. A perceptron cost is lowest at all-zero
            weights, so the default optimizer holds the mean size of the scores at 1, and stops
            short rather than make clearly more errors than the softmax fit that it starts from.
            With any other optimizer the first weights with the fewest errors are kept.
        multiclass: ``"joint"`` or ``"ova"`` (One-versus-All). Two classes get one score.
        normalize: Whether the transform receives (x − μ)/σ in place of x.
        optimizer: A ``GradientDescent``. ``None`` takes Newton's method for a softmax or margin
            cost with fixed features and up to 1,000 weights, and L-BFGS otherwise.
        l2: Adds ``l2`` × the sum of squares of the combination weights, biases excluded.
        init: ``None`` lets the library pick. Otherwise ``"zeros"``; ``"random"`` (normal, of
            scale 0.1 for combination weights and 1 inside a transform); or weights in the
            form of ``Fit.weights``, where a single column starts every class.
        restarts: How many runs to make, keeping the best. All but the first start at random.
        seed: Fixes the random starts. The One-versus-All classifiers all get the same draws.
        sample_weight: How many times each point counts, shape (P,), in the cost and in the
            normalization. Whole numbers give the same fit as repeating the points. Only the
            built-in costs take it. Raise it for a rare class that the fit overlooks.

    >>> from nlc.features import Polynomial
    >>> result = fit([-2, -1, 0, 1, 2], ["out", "in", "in", "in", "out"], Polynomial(2))
    >>> result.predict([0.5, 3]).tolist()
    ['in', 'out']
    """
    columns = Columns.of(x, y)
    x, y = arrays.points(x, y)
    sample_weight = arrays.sample_weight(sample_weight, len(y))
    used, labels, weight = arrays.counted(x, y, sample_weight)
    classes, index = arrays.classes(labels)
    arrays.options(multiclass, l2, restarts, seed)
    method, C = method_of(optimizer), len(classes)
    ova = C > 2 and multiclass == "ova"
    K = 1 if C == 2 or ova else C  # the scores that are trained together
    declared = functions.declared(features, C)
    chosen = chosen_cost(cost, index, K, weight)

    normalizer = Normalizer.of(used, weight) if normalize else Normalizer(np.zeros(1), np.ones(1))
    z, transforms, f = normalizer(used), functions.guarded(declared, len(x)), []
    for transform in transforms:
        f.append(functions.examine(transform, z))
    each = objectives(z, index, transforms, f, chosen, l2, ova, weight)
    if ova and callable(declared) and transforms[0].tuned:  # each classifier tunes its own copy
        declared, transforms = [declared] * C, transforms * C

    solutions = []
    with Progress() as progress:
        for c, start in enumerate(inits(init, each, transforms)):
            progress.stage = f" classifier {c + 1} of {C}" if ova else ""
            solutions.append(solve(each[c], method, start, restarts, seed, progress.new_run))
    if normalize and merges(used, z):
        solutions[0].stop = Flaw.ROUNDING
    for warning in dict.fromkeys(filter(None, (s.warning for s in solutions))):
        warnings.warn(warning, FitWarning, stacklevel=2)

    weights, kept_cost, cost_history, weight_history = gather(each, solutions, transforms)
    converged = all(solution.stop is Stop.CONVERGED for solution in solutions)
    return Fit(
        x, y, classes, declared, weights, kept_cost, converged, cost_history, weight_history,
        normalizer, chosen.form(K).function, l2, ova, sample_weight, columns,
    )  # fmt: skip


def chosen_cost(cost: str | costs.Cost, index: Array, K: int, weight: Array | None) -> Cost:
    """The caller's ``cost``, checked for K scores."""
    if not callable(cost):
        arrays.choice("cost", cost, COSTS, " or a function (scores, y)")
    chosen = record(cost)
    if weight is not None and not chosen.form(K).derivatives:
        raise ValueError(
            f"sample_weight needs a built-in cost, not {functions.name(cost)}. For a cost of your "
            "own, put the weights inside it, or repeat the points."
        )
    if not chosen.name:
        scores = 0.1 * np.random.default_rng(0).standard_normal((K, len(index)))
        y = index if K > 1 else np.where(index == 1, 1, -1)
        functions.examine_cost(chosen.form(K).function, scores, y)
    return chosen


def merges(x: Array, z: Array) -> bool:
    """Whether normalizing a far point has rounded most of an input's values to one, or nearly."""
    x, z = x[:, :: 1 + x.shape[1] // 1000], z[:, :: 1 + x.shape[1] // 1000]
    same = abs(z[:, 1:] - z[:, :-1]) <= 1e-14 * abs(z[:, 1:])
    return bool(same.any() and np.any(np.mean(same & (x[:, 1:] != x[:, :-1]), axis=1) > 0.2))


def gather(
    each: list[Objective], solutions: list[Solution], transforms: list[Guarded]
) -> tuple[Weights, float, Array, list[Weights]]:
    """The kept weights, their cost, and both histories. A run that ends early stays at its end."""
    runs, likes = [solution.run for solution in solutions], [g.zeros for g in each]
    length = max(len(run.cost_history) for run in runs)

    def padded(history: list[Any]) -> list[Any]:
        return history + history[-1:] * (length - len(history))

    def weights(flat: Iterable[Array]) -> Weights:
        return public(merged([*map(unflatten, flat, likes)], len(transforms) == 1), transforms)

    return (
        weights(s.run.weight_history[s.kept] for s in solutions),
        sum(s.run.cost_history[s.kept] for s in solutions) / len(solutions),
        np.mean([padded(run.cost_history) for run in runs], axis=0),
        list(map(weights, zip(*(padded(run.weight_history) for run in runs), strict=True))),
    )
