import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from nlc import costs
from nlc.datasets import load
from nlc.estimator import FeatureClassifier
from nlc.features import Polynomial


@parametrize_with_checks([FeatureClassifier(), FeatureClassifier(Polynomial(2), multiclass="ova")])
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["moons", "iris"])
def test_probabilities_match_logistic_regression(name):
    X, y = load(name).x.T, load(name).y
    judge = LogisticRegression(C=1 / (0.02 * len(y)), tol=1e-10, solver="newton-cholesky")
    expected = make_pipeline(StandardScaler(), judge).fit(X, y).predict_proba(X)
    assert np.allclose(FeatureClassifier(l2=0.01).fit(X, y).predict_proba(X), expected, atol=1e-4)
    assert not hasattr(FeatureClassifier(cost="margin"), "predict_proba")


def test_frames_pipelines_searches_and_displays():
    data = load("layers")
    X, y = pd.DataFrame(data.x.T, columns=["a", "b"]), pd.Series(data.y).map(dict(enumerate("pqr")))
    grid = {"featureclassifier__features": [Polynomial(1), Polynomial(2)]}
    search = GridSearchCV(make_pipeline(StandardScaler(), FeatureClassifier()), grid, cv=3).fit(
        X, y
    )
    assert search.best_params_ == {"featureclassifier__features": Polynomial(2)}
    best = FeatureClassifier(Polynomial(2)).fit(X, y)
    shown = DecisionBoundaryDisplay.from_estimator(
        best, X, response_method="predict", ax=Figure().add_subplot()
    )
    assert len(np.unique(shown.response)) == 3
    with pytest.raises(ValueError, match="same order"):
        best.predict(X[["b", "a"]])


def test_a_search_reaches_the_degree():
    data, start = load("layers"), Polynomial(1)
    search = GridSearchCV(FeatureClassifier(start), {"features__degree": [1, 2]}, cv=3)
    assert search.fit(data.x.T, data.y).best_estimator_.features == Polynomial(2)
    assert search.estimator.features is start == Polynomial(1)
    with pytest.raises(ValueError, match="no setting 'degree'"):
        FeatureClassifier().set_params(features__degree=2)


@pytest.mark.parametrize("cost", [costs.softmax, costs.multiclass_softmax])
def test_the_softmax_cost_as_a_function_has_probabilities(cost):
    X, y = load("moons").x.T, load("moons").y
    expected = FeatureClassifier().fit(X, y).predict_proba(X)
    assert np.array_equal(FeatureClassifier(cost=cost).fit(X, y).predict_proba(X), expected)
