"""The panel's Python side. tests/browser drives it in JupyterLab and in the book."""

from base64 import b64encode
from itertools import product

import numpy as np
import pytest

import nlc
from nlc import widgets
from nlc.datasets import load
from nlc.features import Polynomial
from nlc.optimizers import GradientDescent
from nlc.widgets._panel import STEPS


def choose(panel, **values):
    panel.values = panel.values | {name: str(value) for name, value in values.items()}
    return " ".join(panel._result["messages"])


def upload(panel, text, name="a.csv", encoding="utf-8"):
    panel._file = {"name": name, "content": b64encode(text.encode(encoding)).decode()}
    return " ".join(panel._result["messages"])


@pytest.mark.parametrize("name", ["interval", "layers"])
def test_it_refits_over_the_range_of_every_control(name):
    data = load(name)
    panel = widgets.panel(data, features=np.abs)
    for setting in [
        *({"features": f, "cost": c} for f, c in product(range(8), panel._state["costs"])),
        *({"features": 3, "multiclass": "ova", "alpha": a} for a in np.logspace(-3, 2, 6)),
        {"alpha": 0.001, "cost": "softmax", "normalize": "no"},
    ]:
        said = choose(panel, **setting)
        assert panel.fit is not None, said
        assert f"{panel.fit.errors()} of" in panel._result["picture"]["verdict"]
    options = {"multiclass": "ova", "normalize": False, "optimizer": GradientDescent(0.001, STEPS)}
    expected = nlc.fit(data.x, data.y, Polynomial(2), **options)
    assert np.array_equal(panel.fit.weights, expected.weights)


def test_it_shows_errors_and_warnings_in_place_and_recovers():
    def broken(x):
        raise KeyError("<b>")

    panel = widgets.panel(features=broken)
    assert "KeyError" in choose(panel) and panel.fit is None and "picture" not in panel._result
    assert choose(panel, features=1) == "" and "picture" in panel._result
    assert "diverged" in choose(panel, alpha=100)


def test_a_refused_file_is_not_shown_as_the_old_data():
    panel = widgets.panel()
    assert "row 3, column 1" in upload(panel, "x,y\n1,a\noops,b\n3,a\n", "bad.csv")
    for alpha in (1, 0.3):
        choose(panel, alpha=alpha)
        assert panel.fit is None and "picture" not in panel._result
        assert panel._result["data"] == "No data in use: bad.csv was not read."
    upload(panel, "x,y\n1,a\n2,b\n", "good.csv")
    assert panel.fit.y.tolist() == ["a", "b"]
    assert panel._result["data"] == "In use: good.csv, 2 points, label y."
    panel._file = {}
    assert np.array_equal(panel.fit.x, load("moons").x)


@pytest.mark.parametrize("text", ["", "\n\n", "x,y\n", "one\n", "PK\x03\x04\x00\x00"])
def test_a_file_without_a_table_gets_advice(text):
    panel = widgets.panel()
    assert upload(panel, text).startswith("ValueError: ") and panel.fit is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_student_picks_the_columns(encoding):
    panel = widgets.panel()
    table = "kind;name;Größe;b\r\nx;Ann;0,5;1\r\nx;Bo;1,5;2\r\ny;Cy;2,5;1\r\ny;Di;3,5;7\r\n"
    upload(panel, table, encoding=encoding)
    assert panel._result["columns"] == ["kind", "name", "Größe", "b"]
    assert choose(panel, label=0) == ""
    assert panel.fit.x.tolist() == [[0.5, 1.5, 2.5, 3.5], [1, 2, 1, 7]]
    assert panel.fit.y.tolist() == [*"xxyy"]
    choose(panel, inputs=".3")
    assert panel.fit.x.tolist() == [[1, 2, 1, 7]]
    assert "Ann" in choose(panel, inputs=".1.3")
    assert "input" in choose(panel, inputs=".") and panel.fit is None
