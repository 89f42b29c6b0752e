"""nlc.fit as a scikit-learn classifier, with scikit-learn's layout: a point per row."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, Self

from nlc._installed import needs
from nlc.features import Array, Sinusoid
from nlc.training import fit
from nlc.training.derivatives import SOFTMAX

with needs("sklearn", "FeatureClassifier"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["FeatureClassifier"]


def uses_softmax(classifier: "FeatureClassifier") -> bool:
    if classifier.cost not in (SOFTMAX.name, SOFTMAX.two.function, SOFTMAX.many.function):
        raise AttributeError("Scores stand for probabilities only with cost='softmax'.")
    return True


def settings(features: Any) -> list[str]:
    """What a transform's constructor takes, if it is a dataclass as the built-in ones are."""
    if not is_dataclass(features) or isinstance(features, type | Sinusoid):
        return []
    return [field.name for field in fields(features) if field.init]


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

    def set_params(self, **params: Any) -> Self:
        """Set parameters, or those of the transform, such as ``features__degree``."""
        # get_params does not list those, so that nlc.fit(x, y, **get_params()) works.
        features, prefix = params.get("features", self.features), "features__"
        own = {
            n.removeprefix(prefix): params.pop(n)
            for n in [*params]
            if n.startswith(prefix) and not hasattr(features, "set_params")
        }
        if unknown := own.keys() - settings(features):
            raise ValueError(
                f"features={features!r} has no setting {unknown.pop()!r}. To search over "
                "features__degree, start from FeatureClassifier(Polynomial(2))."
            )
        return super().set_params(
            **params | ({"features": replace(features, **own)} if own else {})
        )

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the points ``X``, shape (P, N), and their labels."""
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.fit_ = fit(X.T, y, sample_weight=sample_weight, **self.get_params(deep=False))
        self.classes_ = self.fit_.classes
        return self

    def decision_function(self, X: Any) -> Array:
        """The scores: shape (P,) for two classes, otherwise (P, C)."""
        x = self._transposed(X)
        scores = self.fit_.scores(x)
        return scores[0] if len(scores) == 1 else scores.T

    def predict(self, X: Any) -> Array:
        """The predicted labels."""
        x = self._transposed(X)
        return self.fit_.predict(x)

    @available_if(uses_softmax)
    def predict_proba(self, X: Any) -> Array:
        """The transpose of :meth:`nlc.Fit.probabilities`, shape (P, C)."""
        x = self._transposed(X)
        return self.fit_.probabilities(x).T

    def _transposed(self, X: Any) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False).T
