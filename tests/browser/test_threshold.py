"""The threshold explorer counts as scikit-learn does."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from nlc.widgets import threshold

PIXELS = "canvas => canvas.toDataURL()"


def sample(P):
    rng = np.random.default_rng(0)
    q = rng.beta(1, 3, P).round(2)  # so that many lie exactly on a threshold
    q[:2] = 0, 1
    return q, rng.random(P) < q


def test_counts_agree_with_scikit_learn(show):
    q, positive = sample(3000)
    page = show(threshold(q, positive, miss_cost=2.5))
    for t in ("0", "0.07", "0.29", "0.5", "0.57", "0.99"):
        page.get_by_role("slider").first.fill(t)
        alarm = q > float(t)
        counts = confusion_matrix(positive, alarm).ravel().tolist()
        assert [int(text.split()[0]) for text in page.locator("td").all_inner_texts()] == counts
        assert page.get_by_role("status").inner_text() == (
            f"Precision {precision_score(positive, alarm):.1%}, "
            f"recall {recall_score(positive, alarm):.1%}, "
            f"cost {(counts[1] + 2.5 * counts[2]) / 30:.1f} per 100 points"
        )
    page.get_by_role("slider").first.fill("1")
    assert "Precision undefined, recall 0.0%" in page.get_by_role("status").inner_text()


def test_each_slider_redraws_on_a_phone_and_a_million_points_stay_small(show):
    widget = threshold(*sample(1_000_000))
    assert len(widget._html().encode()) < 100_000
    page = show(widget, viewport={"width": 375, "height": 900})
    curve = page.locator("canvas").last
    for slider in page.get_by_role("slider").all():
        for key in ("ArrowRight", "End", "Home"):
            before = curve.evaluate(PIXELS)
            slider.press(key)
            assert curve.evaluate(PIXELS) != before
            assert "NaN" not in page.locator(".nlc-widget").inner_text()
            assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_classes_are_named_on_the_axis_where_the_line_cannot_cross_them(show):
    page = show(threshold(*sample(300)), viewport={"width": 390, "height": 900})
    page.evaluate("""() => {
        window.written = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
    }""")
    page.get_by_role("slider").first.fill("0.72")
    assert {t for t in page.evaluate("written") if "tive" in t} == {"negative ← % → positive"}


@pytest.mark.parametrize("q", [[0, 1], [0, 0], [1, 1], [[0.2, 0.7]]])
def test_two_points_are_enough(q, show):
    assert "cost" in show(threshold(q, [0, 1])).get_by_role("status").inner_text()


@pytest.mark.parametrize(
    ("q", "positive", "miss_cost", "advice"),
    [
        (["a", "b"], [0, 1], 1, "must be numbers"),
        ([[0.9, 0.1], [0.2, 0.8]], [0, 1], 1, "positive class alone"),
        ([-2, 3], [0, 1], 1, "In place of scores"),
        ([0.1, np.nan], [0, 1], 1, "no NaN"),
        ([0.1, 0.9], [0, 1, 1], 1, "one of each"),
        ([0.1, 0.9], [-1, 1], 1, "True or False"),
        ([0.1, 0.9], ["ok", "late"], 1, "True or False"),
        ([0.1, 0.9], [True, True], 1, "both classes"),
        ([], [], 1, "both classes"),
        ([0.1, 0.9], [0, 1], 0, "Divide the cost"),
        ([0.1, 0.9], [0, 1], "4", "Divide the cost"),
    ],
)
def test_bad_input_gets_advice(q, positive, miss_cost, advice):
    with pytest.raises(ValueError, match=advice):
        threshold(q, positive, miss_cost=miss_cost)
