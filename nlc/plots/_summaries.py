"""Pictures of how training went."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from nlc import _scene
from nlc.optimizers import Run
from nlc.plots._style import axes, legend, plain
from nlc.training import Fit, labelled


def cost_history(fit: Fit | Run | Mapping[str, Fit | Run], *, ax: Any = None) -> Any:
    """The cost after each step of a fit or a run, or of several in a dictionary by name."""
    named = fit if isinstance(fit, Mapping) else {"": fit}
    for each in named.values():
        if not hasattr(each, "cost_history"):
            raise ValueError(
                "Give the result of nlc.fit or of an optimizer, or a dictionary of them by name, "
                f"not {type(each).__name__}."
            )
    ax = axes(ax, height=3.2)
    lines = [
        ax.plot(each.cost_history, color=_scene.colour(n), linestyle=dashes)[0]
        for (n, each), dashes in zip(enumerate(named.values()), cycle(["-", "--", "-.", ":"]))
    ]
    ax.set(xlabel="step", ylabel="cost")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if isinstance(fit, Mapping):
        legend(ax, lines, [str(name) for name in fit])
    return ax


def confusion(fit: Fit, x: Any = None, y: Any = None, *, ax: Any = None) -> Any:
    """Counts by true and predicted label, of the training points or of ``x`` and ``y``."""
    x, y = labelled(fit, x, y)
    scene = _scene.of_points(x, y, fit.classes, [])
    counts = np.zeros((len(scene.labels), len(fit.classes)), dtype=int)
    np.add.at(counts, (scene.index, np.searchsorted(fit.classes, fit.predict(x))), 1)
    ax = axes(ax, height=3.4)
    ax.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if count > 0.6 * counts.max() else "black"
        ax.text(column, row, str(count), ha="center", va="center", color=ink)
    crowded = sum(map(len, scene.labels)) > 28
    slant = {"rotation": 40, "ha": "right"} if crowded else {}
    ax.set_xticks(
        range(counts.shape[1]), list(map(plain, scene.labels[: counts.shape[1]])), **slant
    )
    ax.set_yticks(range(len(counts)), list(map(plain, scene.labels)))
    ax.set(xlabel="predicted label", ylabel="true label")
    return ax
