"""Draw a Scene in the separator view or the regression view."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from nlc._inputs import arrays
from nlc._scene import REST, Scene, layered, leads
from nlc.features import Array
from nlc.model import decide
from nlc.plots._style import axes, legend, look, plain, tint

INK = "#1a1a1a"
CROWD = 2000  # points; among more, a class that is drawn last would hide the others


def draw(scene: Scene, view: str, ax: Any) -> Any:
    arrays.choice("view", view, ("separator", "regression"))
    ax = separator(scene, ax) if view == "separator" else regression(scene, ax)
    ax.set_xlabel(plain(scene.names[0]))
    ax.set_xlim(*scene.limits[0])
    if len(scene.x) == 2:
        ax.set_ylabel(plain(scene.names[1]))
        ax.set_ylim(*scene.limits[1])
    if scene.note:
        write = ax.text2D if ax.name == "3d" else ax.text
        backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1.5}
        write(0.015, 0.02, scene.note, transform=ax.transAxes, fontsize=8, bbox=backing, zorder=9)
    return ax


def separator(scene: Scene, ax: Any) -> Any:
    if len(scene.x) == 1:
        ax = axes(ax, height=1.9)
        stretches(scene, ax)
        ax.set(yticks=[], ylim=(-1, 1))
        points(scene, ax, np.vstack([scene.x, np.zeros_like(scene.x)]))
        return ax
    ax = axes(ax)
    if scene.scores:
        grid = scene.grid(200)
        for c, lead in enumerate(leads(scene.scores_on(grid))):
            if np.any(lead > 0):
                ax.contourf(*grid, lead, [0, np.inf], colors=[tint(scene.styles[c])], zorder=0)
            level_curve(ax, grid, lead, INK, 1.2, 5 if len(scene.index) > CROWD else 2)
    points(scene, ax, scene.x)
    return ax


def regression(scene: Scene, ax: Any) -> Any:
    ax = axes(ax, solid=len(scene.x) == 2)
    two = len(scene.labels) == 2
    heights = np.array([-1, 1]) if two else np.arange(len(scene.labels))
    if len(scene.x) == 1:
        if scene.scores:
            grid = scene.grid(1000)
            scores = scene.scores_on(grid)
            curve = np.tanh(scores[0]) if len(scores) == 1 else decide(scores)
            ax.plot(grid[0], np.where(np.isnan(scores[0]), np.nan, curve), color=INK, lw=1.6)
        stretches(scene, ax)
        ax.set_ylim(heights[0] - 0.3, heights[-1] + 0.3)
        label_axis = ax.yaxis
    else:
        ax.computed_zorder = False  # drawn from the bottom up, and seen from above
        ax.view_init(elev=30, azim=-62)
        ax.set_box_aspect((4, 4, 2.6), zoom=1.0)
        if scene.scores:
            (surface if len(scene.scores(scene.x[:, :2])) == 1 else staircase)(scene, ax)
        ax.set_zlim(heights[0] - 0.05, heights[-1] + 0.05)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(4))
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_pane_color("white")
        ax.tick_params(labelsize=8, pad=0)
        label_axis = ax.zaxis
    label_axis.set_ticks(heights, list(map(plain, scene.labels)))
    label_axis.set_label_text("label")
    label_axis.labelpad = -4 if ax.name == "3d" and max(map(len, scene.labels)) < 3 else 6
    points(scene, ax, np.vstack([scene.x, heights[scene.index]]), key=False)
    return ax


def points(scene: Scene, ax: Any, places: Array, key: bool = True) -> None:
    size = 30 if len(scene.index) <= 150 else 20 if len(scene.index) <= 600 else 9
    handles, crowded = [], np.bool_(len(scene.index) > CROWD and ax.name != "3d")
    for c, style in enumerate(scene.styles):
        extra = {"depthshade": False, "s": 0.6 * size} if ax.name == "3d" else {"s": size}
        layer = 3 * c + 2 if ax.name == "3d" and len(scene.styles) > 2 else 4
        own = places[:, (scene.index == c) & ~crowded]
        handles.append(ax.scatter(*own, zorder=layer, **look(style), **extra))
    if crowded:
        mingled(scene, ax, places, handles)
    if key and len(handles) <= 24:
        below = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.0}
        tight = {"frameon": False, "handletextpad": 0.1, "columnspacing": 1.0, "borderpad": 0.5}
        columns = max(1, min(6, 44 // (4 + max(map(len, scene.labels)))))
        legend(ax, handles, scene.labels, ncols=columns, **below, **tight)


def mingled(scene: Scene, ax: Any, places: Array, handles: list[Any]) -> None:
    """All classes in one layer, with the markers of ``handles``, and no dark edges."""
    order = layered(scene.index)[::-1]
    index = scene.index[order]
    colours = np.array([handle.get_facecolor()[0] for handle in handles])
    dots = ax.scatter(*places[:, order], s=5, c=colours[index], linewidths=0, zorder=4)
    paths = [handle.get_paths()[0] for handle in handles]
    dots.set_paths([paths[c] for c in index])


def level_curve(
    ax: Any, grid: Array, values: Array, colour: str, width: float, layer: int = 2
) -> None:
    if np.any(values > 0) and np.any(values < 0):
        ax.contour(*grid, values, [0], colors=colour, linewidths=width, zorder=layer)


def stretches(scene: Scene, ax: Any) -> None:
    """Shade the predicted regions of a single input."""
    if scene.scores:
        grid = scene.grid(1000)
        for c, lead in enumerate(leads(scene.scores_on(grid))):
            shade = {"color": tint(scene.styles[c]), "lw": 0, "zorder": 0}
            ax.fill_between(grid[0], 0, 1, lead > 0, transform=ax.get_xaxis_transform(), **shade)
            for n in np.flatnonzero((lead[:-1] > 0) & (lead[1:] < 0)):
                ax.axvline(grid[0, n : n + 2].mean(), color="#666666", lw=1, zorder=1)


def surface(scene: Scene, ax: Any) -> None:
    """tanh(model), shading from the first class's colour to the second's."""
    grid = scene.grid(90)
    low, high = (tint(style, 0.5) for style in scene.styles[:2])
    colours = [low, (0.93, 0.93, 0.93), high]
    if scene.styles[0] == REST:  # its grey would hide the grey points, and a low hill
        colours = [tint(scene.styles[1], strength) for strength in (0.12, 0.6, 0.7)]
    shades = LinearSegmentedColormap.from_list("step", colours)
    height = np.tanh(scene.scores_on(grid)[0])
    style = {"cmap": shades, "vmin": -1, "vmax": 1, "linewidth": 0, "alpha": 0.75}
    ax.plot_surface(*grid, height, rcount=90, ccount=90, zorder=3, rasterized=True, **style)
    # A mesh shows the shape where the colour hardly changes, as on a low hill.
    ax.plot_wireframe(*grid, height, rcount=12, ccount=12, color=INK, lw=0.35, alpha=0.5, zorder=3)


def staircase(scene: Scene, ax: Any) -> None:
    """The predicted class as a height: a floor per class, with walls between."""
    grid = scene.grid(120)
    scores = scene.scores_on(grid)
    for c, lead in enumerate(leads(scores)):
        if c:
            rise = scores[c:].max(axis=0) - scores[:c].max(axis=0)
            lines: Any = contour_generator(grid[0], grid[1], np.ma.masked_invalid(rise)).lines(0)
            walls = [
                [(*a, c - 1), (*b, c - 1), (*b, c), (*a, c)]
                for line in lines
                for a, b in pairwise(line)
            ]
            if walls:
                style = {"facecolor": "#bbbbbb", "linewidth": 0, "alpha": 0.4, "zorder": 3 * c}
                ax.add_collection3d(Poly3DCollection(walls, **style))
        if np.any(lead > 0):
            style = {"colors": [tint(scene.styles[c], 0.45)], "alpha": 0.85, "zorder": 3 * c + 1}
            ax.contourf(*grid, lead, [0, 2 * np.nanmax(lead)], offset=c, **style)
