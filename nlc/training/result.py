"""The result of training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nlc._inputs import arrays, functions
from nlc._inputs.columns import Columns, check_order
from nlc._inputs.weights import given
from nlc.costs import Cost
from nlc.features import Array
from nlc.model import Features, Normalizer, Weights, decide, pairs
from nlc.training.classifier import Classifier
from nlc.training.derivatives import SOFTMAX, record
from nlc.training.equation import equation


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """A trained classifier, as :func:`nlc.fit` returns it.

    Its methods take points in the original units, shape (N, P), and normalize them as the
    training points were. Without points they use the training points. ``weights=`` tries
    other weights, such as an entry of ``weight_history``.
    """

    x: Array
    """A copy of the training points, shape (N, P)."""
    y: Array
    """A copy of their labels, shape (P,)."""
    classes: Array
    """The labels, sorted."""
    features: Features
    """The transform, or a list with one per class."""
    weights: Weights
    """The weights kept, for the normalized inputs.

    They are ``W`` of shape (B + 1, 1) or (B + 1, C), with the biases in row 0; a pair ``(v, W)``
    for a parameterized transform; or a list of those, one per class, for distinct features and
    for One-versus-All with a parameterized transform.
    """
    cost: float
    """The cost at ``weights``, penalty included. For One-versus-All, the mean over the C fits."""
    converged: bool
    """Whether the optimizer reached a minimum. The default one's test does not depend on the
    features' scale. With a parameterized transform or a cost of your own, the minimum may be a
    local one. The unpenalized softmax cost of separable classes has none; the default optimizer
    then stops within about 1e-9 of zero, and counts that."""
    cost_history: Array
    """The cost at the start and after each step of the run that was kept."""
    weight_history: list[Weights]
    """The weights at the start and after each step."""
    # Pickles hold the fields by name. Rename none, and give a new one a default.
    _normalizer: Normalizer
    _cost: Cost
    _l2: float
    _ova: bool
    _sample_weight: Array | None = None
    _columns: Columns | None = None

    def transform(self, x: Any = None) -> Array | list[Array]:
        """The features, shape (B, P), or a list of them if ``features`` is a list."""
        each = checked_features(classifier_of(self), self._points(x))
        return each if len(each) > 1 else each[0]

    def scores(self, x: Any = None, weights: Any = None) -> Array:
        """Shape (1, P) for two classes, positive for ``classes[1]``; otherwise (C, P)."""
        classifier = classifier_of(self)
        if weights is not None:
            theta = given(weights, classifier.theta, classifier.transforms)
            classifier = replace(classifier, theta=theta)
        x = self._points(x)
        scores = classifier.scores(x)
        if not np.isfinite(scores).all():
            checked_features(classifier, x)  # says which feature is at fault, if one is
            raise ValueError("The scores overflow. Are these points in the training points' units?")
        return scores

    def predict(self, x: Any = None, weights: Any = None) -> Array:
        """The predicted labels, shape (P,). A zero score or a tie goes to the earlier class."""
        return self.classes[decide(self.scores(x, weights))]

    def probabilities(self, x: Any = None) -> Array:
        """Shape (C, P), with the rows in the order of ``classes``. Only the softmax cost has these.

        For One-versus-All, the classifiers' own probabilities are scaled to add up to 1.
        ``sample_weight`` shifts them, as repeating the points would.
        """
        if record(self._cost) is not SOFTMAX:
            raise ValueError("Scores stand for probabilities only with cost='softmax'.")
        scores = self.scores(x)
        logs = np.vstack([-scores, scores]) if len(scores) == 1 else scores
        logs = -np.logaddexp(0, -logs) if len(scores) == 1 or self._ova else logs
        p = np.exp(logs - logs.max(axis=0))
        p /= p.sum(axis=0)
        # Where rounding makes a tie, the predicted class stays the likeliest.
        tied = np.flatnonzero(p.argmax(axis=0) != decide(scores))
        p[decide(scores)[tied], tied] = np.nextafter(p.max(axis=0)[tied], 2)
        return p

    def equation(self, names: Sequence[str] | None = None) -> str:
        """What was learnt, as text to ``print``: the normalization, and each score term by term.

        ``names`` names the inputs. The numbers have enough digits to give the fit's own scores.
        """
        return equation(classifier_of(self), self.x, names)

    def errors(self, x: Any = None, y: Any = None) -> int:
        """The count of misclassified points. Each counts once, whatever its ``sample_weight``."""
        return int(np.sum(self._wrong(x, y)))

    def accuracy(self, x: Any = None, y: Any = None) -> float:
        """The fraction of points classified correctly."""
        return float(np.mean(~self._wrong(x, y)))

    def __repr__(self) -> str:
        C, steps = len(self.classes), len(self.cost_history) - 1
        strategy = "" if C == 2 else ", One-versus-All" if self._ova else ", joint"
        return (
            f"Fit({functions.name(self.features)}, {C} classes{strategy}:\n"
            f"    cost {self.cost:.4g}, {self.errors()} of {len(self.y)} wrong, "
            f"{steps} step{'' if steps == 1 else 's'}, "
            f"{'converged' if self.converged else 'not converged'})"
        )

    def _wrong(self, x: Any, y: Any) -> Array:
        x, y = labelled(self, x, y)
        return self.predict(x) != y

    def _points(self, x: Any) -> Array:
        if x is None:
            return self.x
        return arrays.new_points(self._columns.matched(x) if self._columns else x, len(self.x))


def classifier_of(fit: Fit) -> Classifier:
    if not isinstance(fit, Fit):
        raise ValueError(f"Give the result of nlc.fit(x, y), not {type(fit).__name__}.")
    transforms, theta = functions.guarded(fit.features, len(fit.x)), pairs(fit.weights)
    return Classifier(
        fit.classes, fit._normalizer, transforms, theta, record(fit._cost), fit._l2, fit._ova,
        fit._sample_weight, fit._columns.names if fit._columns else None,
    )  # fmt: skip


def labelled(fit: Fit, x: Any, y: Any) -> tuple[Array, Array]:
    """The caller's points and labels, checked against the fit, or else the training points."""
    classifier_of(fit)
    if x is None and y is None:
        return fit.x, fit.y
    if x is None or y is None:
        raise ValueError("Give both the points x and their labels y, or neither.")
    check_order(x, y)
    x, y = arrays.points(fit._points(x), y)
    if not set(y.tolist()) & set(fit.classes.tolist()):
        raise ValueError(
            f"None of these labels, such as {y.tolist()[0]!r}, is among the fit's classes "
            f"{fit.classes.tolist()}. Label the points as the training points were."
        )
    return x, y


def checked_features(classifier: Classifier, x: Array) -> list[Array]:
    z, each = classifier.normalizer(x), zip(classifier.transforms, classifier.theta, strict=True)
    return [functions.evaluate(f, z, v) for f, (v, _) in each]
