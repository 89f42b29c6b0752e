"""A classifier as text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nlc._inputs import arrays, functions
from nlc._inputs.functions import Guarded
from nlc.features import Array, Sinusoid
from nlc.model import Normalizer, decide
from nlc.training.classifier import Classifier

WIDTH = 80


def equation(exact: Classifier, x: Array, names: Sequence[str] | None) -> str:
    inputs = exact.names or ([f"x{n + 1}" for n in range(len(x))] if len(x) > 1 else ["x"])
    inputs = inputs if names is None else arrays.names(names, len(x))
    classifier, lines = rounded(exact, x), []
    symbols = [name if name.isidentifier() else f"[{name}]" for name in inputs]
    if classifier.normalizes:
        each = zip(
            symbols, classifier.normalizer.mean.flat, classifier.normalizer.std.flat, strict=True
        )
        lines = [f"{name}′ = ({name} {signed(-mean)}) / {number(std)}" for name, mean, std in each]
        symbols = [f"{name}′" for name in symbols]

    labels = classifier.classes.tolist()
    scores: list[tuple[Array, list[str]]] = []
    for transform, (v, W) in zip(classifier.transforms, classifier.theta, strict=True):
        terms, definition = named(
            transform, v, len(W) - 1, symbols, len(scores) if len(classifier.theta) > 1 else None
        )
        lines += definition
        scores += [(column, terms) for column in W.T]
    if len(scores) == 1:
        lines += summed("score", *scores[0])
        return "\n".join(
            [*lines, f"Predict {labels[1]!r} if score > 0, and otherwise {labels[0]!r}."]
        )
    for label, score in zip(labels, scores, strict=True):
        lines += summed(f"score of {label!r}", *score)
    return "\n".join([*lines, "Predict the class with the highest score."])


def rounded(exact: Classifier, x: Array) -> Classifier:
    """The classifier in the fewest digits that keep the scores and the labels of the points."""
    x = x[:, :: 1 + x.shape[1] // 2000]
    scores = exact.scores(x)
    for digits in range(4, 17):
        short = np.vectorize(lambda value, n=digits: float(f"{value:.{n}g}"), otypes=[float])
        normalizer = Normalizer(short(exact.normalizer.mean), short(exact.normalizer.std))
        theta = [(short(v), short(W)) for v, W in exact.theta]
        classifier = replace(exact, normalizer=normalizer, theta=theta)
        near = classifier.scores(x)
        close = np.abs(near - scores) <= 0.01 * (np.abs(scores) + min(1, np.abs(scores).mean()))
        if close.all() and np.array_equal(decide(near), decide(scores)):
            return classifier
    return exact


def named(
    transform: Guarded, v: Array, B: int, inputs: list[str], c: int | None
) -> tuple[list[str], list[str]]:
    """The name of each feature, and the lines that say what the names stand for."""
    if isinstance(transform.f, Sinusoid):
        angle = " ".join(f"{signed(w)}·{name}" for w, name in zip(v[1:], inputs, strict=True))
        return [f"sin({number(v[0])} {angle})"], []
    if hasattr(transform.f, "names"):
        return transform.f.names(inputs), []
    terms = [f"f{b + 1}" if c is None else f"f{c}_{b + 1}" for b in range(B)]
    listed = ", ".join(terms) if B <= 3 else f"{terms[0]}, …, {terms[-1]}"
    own = f" with v = {v.tolist()}" if transform.tuned else ""
    return terms, [f"{listed} = {functions.name(transform.f)} of ({', '.join(inputs)}){own}"]


def summed(name: str, w: Array, terms: list[str]) -> list[str]:
    lines = [f"{name} = {number(w[0])}"]
    for weight, term in zip(w[1:], terms, strict=True):
        part = f" {signed(weight)}·{term}"
        if len(lines[-1]) + len(part) > WIDTH:
            lines.append("   ")
        lines[-1] += part
    return lines


def number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {number(abs(value))}"
