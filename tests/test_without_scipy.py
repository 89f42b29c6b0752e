"""The book's pages lack SciPy. tests/browser/test_live.py runs nlc there."""

import sys

import autograd.numpy as anp
import numpy as np
import pytest

import nlc
from nlc.features import Parameterized, Polynomial, Sinusoid
from nlc.training import lbfgs


def logistic(scores, y):
    return anp.mean(anp.logaddexp(0, -y * scores))


def distance(x, v):
    return anp.sum((x - v) ** 2, axis=0, keepdims=True)


def rosenbrock(w):
    gap = w[1:] - w[:-1] ** 2
    gradient = np.r_[-400 * w[:-1] * gap - 2 * (1 - w[:-1]), 0] + np.r_[0, 200 * gap]
    return np.sum(100 * gap**2 + (1 - w[:-1]) ** 2), gradient


@pytest.mark.parametrize("size", [2, 30])
def test_the_substitute_finds_rosenbrocks_minimum(size):
    path = []
    ended, _ = lbfgs.plain(rosenbrock, np.zeros(size), 500, lambda w, cost: path.append(w))
    assert ended and np.allclose(path[-1], 1, atol=1e-5)
    assert not lbfgs.plain(rosenbrock, np.zeros(size), 3, lambda w, cost: None)[0]


@pytest.mark.parametrize(
    ("name", "features", "options"),
    [
        ("stripes", Sinusoid(), {}),
        ("ellipse", Parameterized(distance, (2, 1)), {}),
        ("noisy_moons", Polynomial(3), {"cost": logistic}),
        ("noisy_moons", Polynomial(5), {"cost": logistic, "l2": 1e-3}),
        ("layers", Polynomial(2), {"cost": logistic, "multiclass": "ova", "l2": 1e-3}),
        ("layers", Polynomial(25), {"l2": 1e-2, "normalize": False}),  # over 1,000 weights
    ],
)
def test_fits_reach_the_same_minima(name, features, options, monkeypatch):
    data = nlc.datasets.load(name)
    x = data.x if options.get("normalize", True) else data.x / np.abs(data.x).max()
    desktop = nlc.fit(x, data.y, features, **options)
    calls, plain = [], lbfgs.plain
    monkeypatch.setattr(lbfgs, "plain", lambda *given: calls.append(1) or plain(*given))
    for module in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, module, None)
    page = nlc.fit(x, data.y, features, **options)
    assert calls and page.converged and desktop.converged
    assert page.cost == pytest.approx(desktop.cost, abs=1e-7)
