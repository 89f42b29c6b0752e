"""Pictures of points, regions and steps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from nlc import _scene
from nlc.plots._style import panels, plain
from nlc.plots._views import draw, level_curve
from nlc.training import Fit

Names: TypeAlias = Sequence[str] | None
Inputs: TypeAlias = Sequence[int] | None


def data(
    x: Any,
    y: Any,
    *,
    view: str = "separator",
    names: Names = None,
    inputs: Inputs = None,
    ax: Any = None,
) -> Any:
    """The labelled points. ``inputs`` picks the rows to show (default: the first two)."""
    return draw(_scene.of_data(x, y, names, inputs), view, ax)


def regions(
    fit: Fit,
    x: Any = None,
    y: Any = None,
    *,
    names: Names = None,
    inputs: Inputs = None,
    ax: Any = None,
) -> Any:
    """The separator view: the predicted regions, under the training points or ``x`` and ``y``.

    With more than two inputs it is a slice along ``inputs``, the others held at their means.
    A point is not in that slice, so it may lie on another colour and yet be classified well.
    """
    return draw(_scene.of_fit(fit, names, inputs, x, y), "separator", ax)


def step(fit: Fit, *, names: Names = None, inputs: Inputs = None, ax: Any = None) -> Any:
    """The regression view: tanh(model) as a curve over one input or a surface over two.

    With many classes the height is the predicted class.
    """
    return draw(_scene.of_fit(fit, names, inputs), "regression", ax)


def feature_space(fit: Fit, *, view: str = "separator", names: Names = None, ax: Any = None) -> Any:
    """The transformed points, and the flat boundary between them.

    More than two features are projected on a plane that shows the boundaries edge on. With more
    than three classes no such plane exists, and only the projected points are drawn.
    """
    return draw(_scene.of_features(fit, names), view, ax)


def spaces(fit: Fit, *, view: str = "separator", names: Names = None, ax: Any = None) -> list[Any]:
    """The input space beside the feature space. ``ax`` holds two axes."""
    scenes = {
        "input space": _scene.of_fit(fit, names),
        "feature space": _scene.of_features(fit, names),
    }
    return titled(list(scenes.items()), view, ax)


def one_versus_all(
    fit: Fit, *, view: str = "separator", names: Names = None, ax: Any = None
) -> list[Any]:
    """Each class's own classifier, then their fusion. ``ax`` holds C + 1 axes."""
    scene = many_classes(fit, names)
    each = [
        (f"{label} against the rest", scene.against_rest(c)) for c, label in enumerate(scene.labels)
    ]
    return titled([*each, ("fused", scene)], view, ax)


def boundaries(fit: Fit, *, names: Names = None, ax: Any = None) -> Any:
    """Before fusion: the curve on which each class's score is 0, in that class's colour."""
    scene = many_classes(fit, names)
    if len(scene.x) == 1:
        raise ValueError("boundaries needs two inputs. For one, use one_versus_all.")
    ax = draw(replace(scene, scores=None), "separator", ax)
    grid = scene.grid(200)
    for style, scores in zip(scene.styles, scene.scores_on(grid), strict=True):
        level_curve(ax, grid, scores, _scene.colour(style), 2.0)
    return ax


def many_classes(fit: Fit, names: Names) -> _scene.Scene:
    scene = _scene.of_fit(fit, names)
    if len(fit.classes) == 2:
        raise ValueError("Two classes have a single classifier. Draw it with regions.")
    return scene


def titled(scenes: list[tuple[str, _scene.Scene]], view: str, ax: Any) -> list[Any]:
    drawn = []
    for (title, scene), panel in zip(scenes, panels(ax, len(scenes)), strict=True):
        drawn.append(draw(scene, view, panel))
        drawn[-1].set_title(plain(title))
    return drawn
