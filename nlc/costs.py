"""Costs: how badly the scores fit the labels. They know nothing about models.

Two classes: ``scores`` has shape (1, P) and ``y`` holds −1 and +1.
Many classes: ``scores`` has shape (C, P) and ``y`` holds 0, …, C − 1.
"""

from collections.abc import Callable
from typing import TypeAlias

import autograd.numpy as np
from autograd.tracer import getval

from nlc.features import Array
from nlc.model import Weights, decide, pairs

__all__ = [
    "errors",
    "margin",
    "multiclass_margin",
    "multiclass_perceptron",
    "multiclass_softmax",
    "perceptron",
    "softmax",
]

Cost: TypeAlias = Callable[[Array, Array], float]


def softmax(scores: Array, y: Array) -> float:
    """The mean of log(1 + exp(−y · score)), computed without overflow.

    >>> float(softmax(np.array([[-1000.0]]), np.array([1])))
    1000.0
    """
    return np.mean(np.logaddexp(0.0, -margins(scores, y)))


def perceptron(scores: Array, y: Array) -> float:
    """The mean of max(0, −y · score). All-zero scores cost nothing.

    >>> float(perceptron(np.array([[2.0, 3.0]]), np.array([1, -1])))
    1.5
    """
    return np.mean(np.maximum(0.0, -margins(scores, y)))


def margin(scores: Array, y: Array) -> float:
    """The squared margin cost: the mean of max(0, 1 − y · score)².

    >>> float(margin(np.array([[2.0, 3.0]]), np.array([1, -1])))
    8.0
    """
    return np.mean(np.maximum(0.0, 1 - margins(scores, y)) ** 2)


def multiclass_softmax(scores: Array, y: Array) -> float:
    """The mean of log Σ exp(scores) − the true class's score, computed without overflow.

    >>> float(multiclass_softmax(np.array([[1000.0], [0.0], [-1000.0]]), np.array([1])))
    1000.0
    """
    lead = leads(scores, y)
    top = np.max(getval(lead), axis=0)  # a constant shift that keeps every exponent ≤ 0
    return np.mean(top + np.log(np.sum(np.exp(lead - top), axis=0)))


def multiclass_perceptron(scores: Array, y: Array) -> float:
    """The mean of the largest score − the true class's score. All-zero scores cost nothing.

    >>> float(multiclass_perceptron(np.array([[4.0], [1.0], [0.0]]), np.array([1])))
    3.0
    """
    return np.mean(np.max(leads(scores, y), axis=0))


def multiclass_margin(scores: Array, y: Array) -> float:
    """The mean of Σ max(0, 1 + score − the true class's score)² over the other classes.

    >>> float(multiclass_margin(np.array([[4.0], [1.0], [0.0]]), np.array([1])))
    16.0
    """
    other = np.arange(len(scores))[:, None] != np.ravel(y)
    return np.mean(np.sum(other * np.maximum(0.0, 1 + leads(scores, y)) ** 2, axis=0))


def errors(scores: Array, y: Array) -> int:
    """The count of misclassified points, for two classes or many. It has no slope to descend.

    >>> errors(np.array([[2.0, 0.0, -1.0]]), np.array([1, 1, 1]))
    2
    """
    scores, y = np.atleast_2d(scores), np.ravel(y)
    if len(scores) == 1 and set(y.tolist()) <= {0, 1}:  # a count can take these labels too
        y = np.where(y, 1, -1)
    if np.any(np.isnan((margins if len(scores) == 1 else leads)(np.sign(scores), y))):
        raise ValueError("A score is NaN, so its point is neither right nor wrong.")
    return int(np.sum(decide(scores) != (y > 0 if len(scores) == 1 else y)))


def penalty(theta: Weights) -> float:
    """The L2 penalty: the sum of squares of the combination weights, biases excluded."""
    return sum(np.sum(W[1:] ** 2) for _, W in pairs(theta))


def margins(scores: Array, y: Array) -> Array:
    """y · score for each point: positive on the right side of the boundary."""
    scores, y = np.ravel(scores), np.ravel(y)
    if scores.shape != y.shape or np.any((y != 1) & (y != -1)):
        raise ValueError("A two-class cost needs scores of shape (1, P) and P labels, −1 or +1.")
    return y * scores


def leads(scores: Array, y: Array) -> Array:
    """How far each score is ahead of the true class's score, shape (C, P)."""
    y = np.ravel(y)
    true = np.arange(len(scores))[:, None] == y
    if np.shape(scores) != true.shape or np.sum(true) != len(y):
        raise ValueError("A multiclass cost needs scores of shape (C, P) and P labels, 0 to C − 1.")
    return scores - np.sum(true * scores, axis=0)
