"""A Scene as the plain lists that js/types.d.ts describes."""

from base64 import b64encode
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, hypot, log10
from typing import Any

import numpy as np
from contourpy import contour_generator

from nlc._scene import Scene, colour, drawn, leads, marker
from nlc.features import Array
from nlc.model import decide
from nlc.widgets._explorer import State

MAX_POINTS = 1000
PLUS = [0.6, 0.27, 0.6] * 4
MARKERS = {  # matplotlib's, as the distance of each corner and the angle of the first
    "o": ([0.45] * 12, 0), ".": ([0.29] * 8, 0), "s": ([0.64] * 4, 45), "D": ([0.64] * 4, 0),
    "^": ([0.7] * 3, 90), "v": ([0.7] * 3, 270), "<": ([0.7] * 3, 180), ">": ([0.7] * 3, 0),
    "P": (PLUS, 15), "X": (PLUS, 60), "*": ([0.62, 0.25] * 5, 90), "p": ([0.57] * 5, 90),
    "H": ([0.57] * 6, 0), "d": ([0.49, 0.75] * 2, 0),
}  # fmt: skip


def floats(values: Array) -> str:
    with np.errstate(over="ignore"):
        return b64encode(np.asarray(values, "<f4").tobytes()).decode()


def line(places: Array, decimals: int = 0) -> list[float]:
    """Places of shape (2, n), as x0, y0, x1, y1, …"""
    rounded = np.clip(np.nan_to_num(places), -30_000, 30_000).round(decimals).T.ravel()
    return (rounded if decimals else rounded.astype(int)).tolist()


def simplified(places: Array) -> list[float]:
    """The same line without the corners that no eye would see."""
    corners = places.T.tolist()
    kept, ahead, reach = corners[:1], (0.0, 0.0), 0.0
    for before, (x, y) in pairwise(corners):
        across, up = x - kept[-1][0], y - kept[-1][1]
        along = across * ahead[0] + up * ahead[1]
        if reach and (abs(across * ahead[1] - up * ahead[0]) > 0.4 or along < reach):
            kept.append(before)
            across, up, reach = x - before[0], y - before[1], 0.0
        if reach:
            reach = along
        elif reach := hypot(across, up):
            ahead = across / reach, up / reach
    return line(np.reshape(kept + corners[1:][-1:], (-1, 2)).T)


def blend(colours: Sequence[str], at: Array) -> Array:
    """Red, green and blue, on the last axis, along a scale from 0 to 1 through the colours."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    return np.stack([np.interp(at, np.linspace(0, 1, len(colours)), c) for c in channels], -1)


def placed(x: Array, limits: Array) -> Array:
    """Values as places from 0 to 1000. A single input lies along the middle."""
    places = 1000 * (x - limits[:, :1]) / (limits[:, 1:] - limits[:, :1])
    return places if len(x) == 2 else np.vstack([places, np.full_like(places, 500)])


def values(places: Array, limits: Array) -> Array:
    return limits[:, :1] + places[: len(limits)] / 1000 * (limits[:, 1:] - limits[:, :1])


def number(value: float, digits: int = 6) -> str:
    return f"{value + 0:.{digits}g}".replace("-", "−")


def origin(limits: Sequence[float] | Array) -> float:
    """What to subtract, for labels to be short and to differ: 0, except for timestamps and such."""
    low, high = limits
    digits = -floor(log10(high - low)) - 1
    return float(round(low, digits)) if min(abs(low), abs(high)) > 1000 * (high - low) else 0.0


def axis(name: str, limits: Sequence[float] | Array, integer: bool = False) -> State:
    if zero := origin(limits):
        name = f"{name} {'−' if zero > 0 else '+'} {abs(zero):.15g}"
    low, high = np.subtract(limits, zero)
    power = 10.0 ** floor(log10((high - low) / 5))
    step = max(integer, next(n * power for n in (1, 2, 5, 10) if 5.001 * n * power >= high - low))
    inside = [n * step for n in range(ceil(low / step), floor(high / step) + 1)]
    return {
        "name": name,
        "ticks": [[round(1000 * (t - low) / (high - low)), number(t)] for t in inside],
    }


def outline(symbol: str) -> list[float]:
    radii, turn = MARKERS[symbol]
    angles = np.radians(turn + np.linspace(0, 360, len(radii), endpoint=False))
    return (np.array([np.cos(angles), np.sin(angles)]) * radii).T.round(2).ravel().tolist()


def styles(labels: Sequence[str], numbers: Sequence[int]) -> list[State]:
    return [
        {"label": label[:60], "colour": colour(c), "marker": outline(marker(c))}
        for c, label in zip(numbers, labels, strict=True)
    ]


def heights(scene: Scene) -> Array:
    return np.linspace(100, 900, len(scene.labels))


def backdrop(scene: Scene, limits: Array | None = None, raised: bool = True) -> State:
    """The axes and points. With one input, ``raised`` puts each point at its label's height."""
    limits = scene.limits if limits is None else limits
    some = drawn(scene.index, MAX_POINTS)
    places = placed(scene.x[:, some], limits)
    axes = [axis(*pair) for pair in zip(scene.names, limits, strict=True)]
    if len(axes) == 1 and raised:
        places[1] = heights(scene)[scene.index[some]]
        ticks = [
            [h, label[:60]] for h, label in zip(heights(scene).tolist(), scene.labels, strict=True)
        ]
        axes.append({"name": "label", "ticks": ticks})
    elif len(axes) == 1:
        axes.append({"name": "", "ticks": []})
    sample = (
        f"{len(some):,} of {len(scene.index):,} points drawn"
        if len(some) < len(scene.index)
        else ""
    )
    return {
        "axes": axes,
        "styles": styles(scene.labels, scene.styles),
        "points": line(places),
        "classes": scene.index[some].tolist(),
        "note": "; ".join(filter(None, [scene.note, sample])),
    }


def field(scene: Scene, size: int) -> Array:
    """The scores over the picture, shape (K, rows, columns). One input gives two equal rows."""
    if len(scene.x) == 2:
        return scene.scores_on(scene.grid(size))
    return np.repeat(scene.scores_on(scene.grid(2 * size - 1))[:, None], 2, axis=1)


def contours(heights: Array, **options: Any) -> Any:
    across, up = (np.linspace(0, 1000, n) for n in heights.shape[::-1])
    return contour_generator(across, up, np.ma.masked_invalid(heights), **options)


def positive(heights: Array, **options: Any) -> list[Array]:
    """The loops around the places where ``heights`` is above 0, each of shape (2, n)."""
    corners, offsets = contours(heights, fill_type="OuterOffset", **options).filled(0, np.inf)
    return [loop.T for c, o in zip(corners, offsets, strict=True) for loop in np.split(c, o[1:-1])]


def frame(scene: Scene, size: int, wrong: Array | None = None) -> State:
    """The regions, and the curve over a single input. ``wrong`` marks misclassified points."""
    scores = field(scene, size)
    result: State = {
        "regions": [[simplified(loop) for loop in positive(lead)] for lead in leads(scores)]
    }
    if len(scene.x) == 1:
        row = scores[:, 0]
        up = 500 + 400 * np.tanh(row[0]) if len(row) == 1 else heights(scene)[decide(row)]
        curve = np.array([np.linspace(0, 1000, len(up)), up])[:, np.isfinite(row[0])]
        result["curve"] = [simplified(curve)]
    if wrong is not None:
        marked = np.flatnonzero(wrong[drawn(scene.index, MAX_POINTS)])
        result["wrong"] = marked.tolist()
    return result


def cost_chart(costs: Array) -> tuple[State, Array]:
    """The chart of a cost history, and each step's place on it."""
    steps = np.arange(len(costs))
    last = max(steps[-1], 1)
    costs = np.clip(costs, -1e300, 1e300)  # room for the sums below
    low = min(0.0, costs.min())
    high = low + (1.08 * (costs.max() - low) or 1.0)
    across = 1000 * np.log1p(steps) / np.log1p(last)  # most of the fall comes early
    places = np.array([across, 1000 * (costs - low) / (high - low)])
    ticks = [0, *(10**n for n in range(len(str(last))))]
    ticks += [int(last)] if last > 3 * ticks[-1] else []
    step_axis = {
        "name": "step (log scale)",
        "ticks": [[round(1000 * np.log1p(t) / np.log1p(last)), str(t)] for t in ticks],
    }
    some = np.unique(np.geomspace(1, len(costs), 400).round().astype(int) - 1)
    return {
        "axes": [step_axis, axis("cost", (low, high))],
        "lines": [line(places[:, some])],
    }, places
