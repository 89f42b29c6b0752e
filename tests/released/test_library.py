"""Programs and pickles of each release. make.py tells how the stored files were made."""

import pickle
import subprocess
import sys
from pathlib import Path

import autograd.numpy as anp
import numpy as np
import pytest
from matplotlib.figure import Figure

import nlc
from nlc.optimizers import LBFGS, GradientDescent, Newton

STORED = Path(__file__).parent / "6a810ee"
FITS = pickle.loads((STORED / "fits.pickle").read_bytes())


def assert_same(ours, stored):
    """The same nesting of lists and tuples, with the same arrays inside."""
    assert type(ours) is type(stored)
    if isinstance(stored, np.ndarray):
        np.testing.assert_allclose(ours, stored, rtol=1e-6, atol=1e-7, strict=True)
    else:
        for pair in zip(ours, stored, strict=True):
            assert_same(*pair)


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("again", [False, True], ids=["as stored", "pickled again"])
def test_a_pickled_fit_gives_the_results_that_it_gave(name, again):
    stored = pickle.loads(pickle.dumps(FITS[name])) if again else FITS[name]
    fit, estimator, new, results = stored.values()
    assert isinstance(fit, nlc.Fit) and repr(fit) == results["repr"]
    assert_same(fit.scores(new), results["scores"])
    assert_same(fit.transform(new), results["transform"])
    assert_same(fit.scores(new, fit.weight_history[0]), results["start"])
    assert np.array_equal(fit.predict(new), results["predict"])
    assert np.array_equal(estimator.predict(new.T), results["predict"])
    if "predict_proba" in results:
        assert_same(estimator.predict_proba(new.T), results["predict_proba"])


@pytest.mark.parametrize("name", FITS)
def test_a_pickled_estimator_trains_to_the_weights_that_it_had(name):
    stored = FITS[name]["fit"]
    fit = nlc.fit(stored.x, stored.y, **FITS[name]["estimator"].get_params())
    if name == "joint":  # rounding decides what Newton's method adds to every bias alike
        fit.weights[0] += stored.weights[0, 0] - fit.weights[0, 0]
    assert_same(fit.weights, stored.weights)
    assert_same(fit.weight_history[0], stored.weight_history[0])
    assert (fit.features, fit.converged) == (stored.features, stored.converged)
    assert fit.cost == pytest.approx(stored.cost)


def test_a_pickled_fit_can_be_drawn():
    fit = FITS["distinct"]["fit"]
    assert nlc.plots.regions(fit, ax=Figure().add_subplot()).collections
    assert nlc.widgets.by_hand(fit)._state["l2"] == 0.01


def test_pickles_open_before_nlc_is_imported():
    code = (
        "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb'))['fixed']['fit'].errors())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, STORED / "fits.pickle"])
    assert int(printed) == FITS["fixed"]["fit"].errors()


def test_a_pickled_run_and_data_set():
    run, data = pickle.loads((STORED / "others.pickle").read_bytes()).values()
    assert repr(run) == "Run(cost=0, steps=60, converged=True)"
    assert np.array_equal(data.x, nlc.datasets.load("threshold").x)


@pytest.mark.parametrize("name", FITS)
def test_the_core_takes_the_weights_of_a_fit(name):
    from nlc.model import Normalizer, combination, decide, model, transform
    from nlc.training import fit as train

    fit = FITS[name]["fit"]
    z = fit.x if name == "linear" else Normalizer.of(fit.x)(fit.x)
    assert_same(model(z, fit.features, fit.weights), fit.scores())
    assert np.array_equal(fit.classes[decide(fit.scores())], fit.predict())
    if not isinstance(fit.features, list):
        f, W = transform(z, fit.features, fit.weights), combination(fit.weights)
        assert_same(W[:1].T + W[1:].T @ f, fit.scores())
    assert train is nlc.fit


@pytest.mark.parametrize("optimizer", [GradientDescent(0.5, 5), Newton(), LBFGS()])
def test_a_function_may_bring_its_own_derivatives(optimizer):
    class Bowl:
        def __call__(self, w):
            raise AssertionError("autograd was used")

        def value_and_grad(self, w):
            return float((w - 3) ** 2), 2 * (w - 3)

        def hessian(self, w):
            return 2.0

    assert optimizer.minimize(Bowl(), 0).weights == pytest.approx(3)


@pytest.mark.parametrize("optimizer", [Newton(), LBFGS()])
def test_newton_and_lbfgs_take_an_own_cost(optimizer):
    data = nlc.datasets.load("moons")
    fit = nlc.fit(data.x, data.y, cost=lambda s, y: anp.mean((s - y) ** 2), optimizer=optimizer)
    judge = np.linalg.lstsq(np.vstack([np.ones(240), fit.transform()]).T, data.y, rcond=None)[0]
    assert fit.converged and np.allclose(fit.weights.ravel(), judge, atol=1e-5)
