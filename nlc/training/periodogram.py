"""A start for Sinusoid: the wave that best matches the labels."""

from itertools import combinations

import numpy as np

from nlc.features import Array

MAX_INPUTS = 40
MAX_POINTS = 2000  # a larger data set is sampled
PERIODS = {1: 50, 2: 12, 3: 8}  # the most across each input's range, by inputs searched together
STEP = 0.25  # periods: a peak is about one period wide


def start(x: Array, targets: Array, rng: np.random.Generator) -> Array:
    """Weights (v₀, …, v_N) of the sinusoid that best matches a row of ``targets``, each ±1."""
    N, P = x.shape
    if N > MAX_INPUTS:
        raise ValueError(
            f"Sinusoid looks for its start among at most {MAX_INPUTS} inputs, not {N}. "
            "Use fewer inputs, or pass init='random' with restarts."
        )
    if P > MAX_POINTS:
        some = rng.choice(P, MAX_POINTS, replace=False)
        x, targets = x[:, some], targets[:, some]
    targets = targets - targets.mean(axis=1, keepdims=True)
    groups = [tuple(range(N))] if N <= 3 else combinations(range(N), 2)
    peaks = [(*peak(x[list(group)], t), group, t) for group in groups for t in targets]
    _, found, group, target = max(peaks, key=lambda candidate: candidate[0])
    frequency = np.zeros(N)
    frequency[list(group)] = found
    # Narrow stripes have a second harmonic nearly as strong as the first, so try half too.
    waves = [wave(x, target, frequency * factor) for factor in (1, 0.5)]
    return max(waves, key=lambda v: agreement(np.sin(v[0] + v[1:] @ x), target))


def peak(x: Array, target: Array) -> tuple[float, Array]:
    """The height and place of the top of |Σ target · exp(−i ω·x)| over a grid of ω."""
    N, P = x.shape
    axes = []
    for n, row in enumerate(x):
        values = np.unique(row)
        # On a regular grid of values, faster waves only repeat slower ones.
        most = min(PERIODS[N], (len(values) - 1) / 2, P / 4)
        steps = np.arange(-int(most / STEP) if n else 0, int(most / STEP) + 1)
        axes.append(2 * np.pi * STEP * steps / (np.ptp(values) or 1.0))
    # exp(−i ω·x) is a product over the inputs, so the whole grid is one matrix product.
    *first, last = (np.exp(-1j * np.outer(a, row)) for a, row in zip(axes, x, strict=True))
    product = target[None, :]
    for factor in first:
        product = (product[:, None, :] * factor).reshape(-1, P)
    height = np.abs(product @ last.T).reshape([len(axis) for axis in axes])
    place = np.unravel_index(height.argmax(), height.shape)
    return height[place], np.array([axis[i] for axis, i in zip(axes, place, strict=True)])


def wave(x: Array, target: Array, frequency: Array) -> Array:
    """The weights of the sinusoid of this frequency whose phase fits best."""
    angle = frequency @ x
    basis = np.column_stack([np.sin(angle), np.cos(angle), np.ones_like(angle)])
    sine, cosine, _ = np.linalg.lstsq(basis, target, rcond=None)[0]
    return np.r_[np.arctan2(cosine, sine), frequency]


def agreement(feature: Array, target: Array) -> float:
    """How well the best threshold on the feature splits the centred target."""
    return np.abs(np.cumsum(target[np.argsort(feature)])).max()
