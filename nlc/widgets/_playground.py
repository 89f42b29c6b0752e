"""The data sets and features that the playground offers. It trains in js/playground."""

from itertools import product

import numpy as np

from nlc import _scene, datasets
from nlc.features import Array, Polynomial
from nlc.widgets import _shapes
from nlc.widgets._explorer import Explorer, State

DATA_SETS = ["rings", "ellipse", "xor", "moons", "noisy_moons", "layers", "stripes"]
INPUTS = ["x₁", "x₂"]
DEGREE = 4
WAVES: list[State] = [
    {"id": "s1", "name": "sin kx₁", "wave": "sin", "along": 0},
    {"id": "s2", "name": "sin kx₂", "wave": "sin", "along": 1},
    {"id": "su", "name": "sin ku", "wave": "sin"},
    {"id": "cu", "name": "cos ku", "wave": "cos"},
]
BUMPS: list[State] = [
    {"id": f"b{n}", "name": f"bump {n}", "centre": [across, up]}
    for n, (up, across) in enumerate(product([1.2, 0, -1.2], [-1.2, 0, 1.2]), 1)
]
PROMPT = (
    "press Play. Then tick other features, or paint data of your own.",
    "the cost function and the descent never change. Only the features decide what shape the "
    "boundary can take.",
)


def playground(setup: str = "") -> Explorer:
    """Choose or paint data, tick features, and train by gradient descent in the browser.

    ``setup`` is a link to the book's playground, or its part after the question mark.
    """
    if not isinstance(setup, str):
        raise ValueError(f'setup must be text, such as "data=xor&features=11", not {setup!r}.')
    sets = {}
    for name in DATA_SETS:
        data = datasets.load(name)
        scene = _scene.of_data(data.x, data.y, INPUTS, None)
        pairs = zip(data.x.T.tolist(), scene.index.tolist(), strict=True)
        sets[name] = offer(scene.limits, scene.labels, [{"x": x, "label": c} for x, c in pairs])
    sets["paint"] = offer(np.array([[0, 10], [0, 10]]), list("01234"), [])

    polynomial, features = Polynomial(DEGREE), list[State]()
    for term, name in zip(polynomial._terms(2), polynomial.names(INPUTS), strict=True):
        powers = [term.count(0), term.count(1)]
        features.append({"id": "{}{}".format(*powers), "name": name, "powers": powers})
    return Explorer(
        "playground/playground",
        {
            "sets": sets,
            "features": features + WAVES + BUMPS,
            "prompt": PROMPT,
            "setup": setup.rpartition("?")[2].partition("#")[0],
        },
    )


def offer(limits: Array, labels: list[str], points: list[State]) -> State:
    axes = [_shapes.axis(*pair) for pair in zip(INPUTS, limits, strict=True)]
    return {
        "axes": axes,
        "styles": _shapes.styles(labels, range(len(labels))),
        "limits": limits.tolist(),
        "points": points,
    }
