"""Axes, markers and text, the same in every picture."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from nlc._scene import REST, colour, marker


def plain(text: str) -> str:
    """A user's text, in which $ is a dollar sign and not the start of mathematics."""
    return text.replace("$", r"\$")


def look(style: int) -> dict[str, Any]:
    edge = "#555555" if style == REST else "#1a1a1a"
    return {"color": colour(style), "marker": marker(style), "edgecolors": edge, "linewidths": 0.5}


def tint(style: int, strength: float = 0.25) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - part) for part in to_rgb(colour(style)))


def axes(ax: Any, solid: bool = False, height: float = 3.9) -> Any:
    """The given axes, or new ones; 3-D if ``solid``."""
    if ax is None:
        ax = plt.figure(figsize=(5.4, 4.4 if solid else height), layout="constrained").add_subplot()
    if np.ndim(ax):
        raise ValueError("This picture needs one axes, not several. Pass, say, ax=axes[0].")
    if not isinstance(ax, Axes):
        raise ValueError(f"ax must be matplotlib's axes, as from plt.subplots(), not {ax!r}.")
    if solid and ax.name != "3d":
        flat, ax = ax, ax.figure.add_subplot(ax.get_subplotspec(), projection="3d")
        ax.set_title(flat.get_title())
        flat.remove()
    return ax


def panels(ax: Any, count: int) -> list[Any]:
    """``count`` axes: the given ones, or those of a new figure."""
    if ax is None:
        columns = 2 if count in (2, 4) else min(count, 3)
        rows = -(-count // columns)
        figure = plt.figure(figsize=(4.3 * columns, 3.8 * rows), layout="constrained")
        return [figure.add_subplot(rows, columns, n + 1) for n in range(count)]
    if np.size(ax) != count:
        raise ValueError(f"This picture has {count} panels, so ax must hold {count} axes.")
    return list(np.ravel(ax))


def legend(ax: Any, handles: Sequence[Any], labels: Sequence[str], **options: Any) -> None:
    """A legend that shows each label as typed, even one that starts with an underscore."""
    box = ax.legend(handles, ["-"] * len(handles), fontsize="small", **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(plain(label))
