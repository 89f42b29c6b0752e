"""Time and memory of large fits, each in a new process. Memory is read from Linux's /proc."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import process_time

import nlc
from nlc.features import Polynomial


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def measure(x, y, l2, rounds):
    """Seconds, the fit's own memory, the whole process's peak, and whether it converged."""
    nlc.fit([0, 1], [0, 1])  # so that loading SciPy does not count as the fit's memory
    before, times = peak_megabytes(), []
    for _ in range(rounds):
        start = process_time()
        converged = nlc.fit(x, y, Polynomial(2), l2=l2).converged
        times.append(process_time() - start)
    return min(times), peak_megabytes() - before, peak_megabytes(), converged


def apart(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def rows():
    from sklearn.datasets import load_digits  # here, so that the measured processes stay without it

    from benchmarks.speed import L2, rings

    small, large = (apart(*rings(P), L2, 3) for P in (10**5, 10**6))
    for n, (name, unit) in enumerate([("time", "s"), ("added memory", "MB")]):
        growth = large[n] / small[n]
        text = f"{growth:.1f}× ({small[n]:.3g} {unit}, {large[n]:.3g} {unit})"
        yield f"{name}, 10⁵ to 10⁶ points", text, "about 10×", growth < 12
    yield "peak memory, 10⁶ points", f"{large[2]:.0f} MB", "500 MB", large[2] < 500 and large[3]
    X, y = load_digits(return_X_y=True)
    for l2 in (0, L2):
        seconds, _, peak, converged = apart(X.T, y, l2, 1)
        text = f"{peak:.0f} MB ({seconds:.0f} s)"
        yield f"1,797 digits at degree 2, l2={l2:g}", text, "1,000 MB", peak < 1000 and converged
