"""nlc.fit as a scikit-learn classifier, with scikit-learn's layout: a point per row."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, log_expit, softmax

from nlc._installed import needs
from nlc.features import Array
from nlc.training import classifier_of, fit

with needs("sklearn", "FeatureClassifier"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["FeatureClassifier"]


def uses_softmax(classifier: "FeatureClassifier") -> bool:
    if classifier.cost != "softmax":
        raise AttributeError("Scores stand for probabilities only with cost='softmax'.")
    return True


class FeatureClassifier(ClassifierMixin, BaseEstimator):
    """A linear classifier on transformed inputs. The parameters are those of :func:`nlc.fit`.

    ``X`` has shape (P, N), but a transform still receives (N, P), as everywhere in the book.
    After fitting, ``fit_`` is the :class:`nlc.Fit` and ``classes_`` holds the sorted labels.

    >>> from nlc.features import Squares
    >>> X, y = [[-2], [-1], [0], [1], [2]], ["out", "in", "in", "in", "out"]
    >>> FeatureClassifier(features=Squares()).fit(X, y).predict([[0.5], [3]]).tolist()
    ['in', 'out']
    """

    def __init__(
        self,
        features: Any = None,
        *,
        cost: Any = "softmax",
        multiclass: str = "joint",
        normalize: bool = True,
        optimizer: Any = None,
        l2: float = 0.0,
        init: Any = None,
        restarts: int = 1,
        seed: int = 0,
    ) -> None:
        self.features = features
        self.cost = cost
        self.multiclass = multiclass
        self.normalize = normalize
        self.optimizer = optimizer
        self.l2 = l2
        self.init = init
        self.restarts = restarts
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the points ``X``, shape (P, N), and their labels."""
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.fit_ = fit(X.T, y, **self.get_params(deep=False))
        self.classes_ = self.fit_.classes
        return self

    def decision_function(self, X: Any) -> Array:
        """The scores: shape (P,) for two classes, otherwise (P, C)."""
        x = self._columns(X)
        scores = self.fit_.scores(x)
        return scores[0] if len(scores) == 1 else scores.T

    def predict(self, X: Any) -> Array:
        """The predicted labels."""
        x = self._columns(X)
        return self.fit_.predict(x)

    @available_if(uses_softmax)
    def predict_proba(self, X: Any) -> Array:
        """The probability of each class, shape (P, C). Only the softmax cost has these.

        For One-versus-All, the classifiers' own probabilities are scaled to add up to 1.
        """
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return expit(np.column_stack([-scores, scores]))
        return softmax(log_expit(scores) if classifier_of(self.fit_).ova else scores, axis=1)

    def _columns(self, X: Any) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False).T
