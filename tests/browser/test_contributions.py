"""The explorer's parts add up to Python's scores."""

import re

import numpy as np
import pytest

import nlc
from nlc import _scene, widgets
from nlc.datasets import load
from nlc.features import Polynomial, Sinusoid, Squares
from nlc.training import classifier_of
from nlc.widgets import _shapes

DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
PIXEL = "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"


def fitted(name, features):
    data = load(name)
    return nlc.fit(data.x, data.y, features, l2=1e-3)


def areas(regions):
    """The share of the picture that each class has."""

    def area(loop):
        x, y = np.reshape(loop, (-1, 2)).T / 1000
        return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2

    return [sum(map(area, loops)) for loops in regions]


FITS = {
    "two classes": lambda: fitted("moons", Polynomial(3)),
    "one input": lambda: fitted("interval", Polynomial(2)),
    "distinct features": lambda: fitted("layers", [None, Squares(), Polynomial(2)]),
    "weights inside": lambda: fitted("stripes", Sinusoid()),
    "more than fifty": lambda: fitted("moons", Polynomial(10)),
}


@pytest.mark.parametrize("name", FITS)
def test_each_step_adds_the_feature_that_it_names(name, show):
    fit = FITS[name]()
    explorer, classifier = widgets.contributions(fit), classifier_of(fit)
    f, W = classifier.features(fit.x), classifier.W
    page, left = show(explorer), set(range(len(f)))
    scores = np.outer(W[0], np.ones(len(fit.y)))
    for n, step in enumerate(explorer._state["steps"]):
        page.get_by_role("slider").fill(str(n))
        status = page.get_by_role("status").inner_text()
        if n > 50:
            assert f"the other {len(left)} at once" in status
            added = sorted(left)
        else:
            named = re.findall(r"^Added f(\d*)", status.translate(DIGITS))
            added = [int(b or 1) - 1 for b in named]
        for b in added:
            left.remove(b)
            scores += np.outer(W[b + 1], f[b])
        wrong = fit.classes[nlc.model.decide(scores)] != fit.y
        assert status.endswith(f", leaving {wrong.sum()} of {len(fit.y)} wrong")
        assert step["wrong"] == np.flatnonzero(wrong).tolist()
    assert not left and np.allclose(scores, fit.scores())
    whole = _shapes.frame(_scene.of_fit(fit), 97)["regions"]
    assert np.allclose(areas(step["regions"]), areas(whole), atol=0.005)


@pytest.mark.parametrize(("labels", "blue"), [((0, 1), False), ((1, 0), True)])
def test_a_feature_has_the_colour_of_the_class_that_it_favours(labels, blue, show):
    x = np.random.default_rng(0).uniform(-1, 1, (2, 40))
    fit = nlc.fit(x, np.take(labels, x[0] > 0), l2=0.01)
    page = show(widgets.contributions(fit), viewport={"width": 375, "height": 900})
    assert "f₁ = x₁" in page.get_by_role("status").inner_text()  # the one that matters is first
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    canvas = page.locator("canvas").first
    for across, is_blue in [(60, not blue), (canvas.bounding_box()["width"] - 16, blue)]:
        red, _, blueness, opacity = canvas.evaluate(PIXEL, [across, 12])
        assert opacity > 50 and (blueness > red) == is_blue


@pytest.mark.slow
def test_many_rough_features_and_many_points_stay_small():
    rng = np.random.default_rng(0)
    x, v = rng.normal(size=(2, 3000)), 3 * rng.normal(size=(80, 2))
    fit = nlc.fit(x, rng.integers(3, size=3000), lambda z: np.sin(v @ z), l2=0.01)
    assert len(widgets.contributions(fit)._html().encode()) < 500_000
