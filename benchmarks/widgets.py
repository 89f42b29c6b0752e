"""Each widget's redraw time in headless Chromium, the panel's refit time, and their sizes."""

from itertools import cycle
from time import perf_counter

import numpy as np

import nlc
from benchmarks.speed import rings
from nlc import widgets
from nlc.features import Polynomial, Sinusoid, Squares
from nlc.optimizers import GradientDescent
from nlc_course.book.chromium import chromium

# Reading a pixel back makes the browser finish painting, so that painting is timed too.
REDRAW = """() => {
    const slider = document.querySelector("[type=range]");
    const step = [...document.querySelectorAll("button")].find(b => b.textContent === "Step");
    const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    return Array.from({ length: 61 }, (_, n) => {
        const start = performance.now();
        if (slider) {
            slider.value = +slider.min + ((slider.max - slider.min) * n) / 60;
            slider.dispatchEvent(new Event("input"));
        } else if (step) step.click();
        else dispatchEvent(new Event("beforeprint"));
        for (const c of document.querySelectorAll("canvas")) pixel.drawImage(c, 0, 0, 1, 1);
        pixel.getImageData(0, 0, 1, 1);
        return performance.now() - start;
    });
}"""


def fitted(name, features, **options):
    data = nlc.datasets.load(name)
    return nlc.fit(data.x, data.y, features, optimizer=GradientDescent(1, 1000), **options)


def refit_time(panel):
    times = []
    for _, alpha in zip(range(20), cycle([0.3, 1])):
        start = perf_counter()
        panel.values = panel.values | {"alpha": str(alpha)}
        times.append(1e3 * (perf_counter() - start))
    return np.median(times)


def rows():
    ellipse, stripes = fitted("ellipse", Squares(), normalize=False), fitted("stripes", Sinusoid())
    joint, ova = (fitted("layers", Polynomial(2), multiclass=way) for way in ("joint", "ova"))
    large = nlc.fit(*rings(10**5), Polynomial(2))
    shown = {
        "training": widgets.training(joint),
        "by_hand": widgets.by_hand(ellipse),
        "lift": widgets.lift(ellipse),
        "surface": widgets.surface(stripes),
        "landscape": widgets.landscape(stripes),
        "fusion": widgets.fusion(ova, joint),
        "degree_and_penalty": widgets.degree_and_penalty(fitted("noisy_moons", None)),
        "contributions": widgets.contributions(fitted("moons", Polynomial(3))),
        "threshold": widgets.threshold(
            large.probabilities(large.x)[1], large.y == large.classes[1]
        ),
        "playground": widgets.playground(),
    }
    waits = {}
    for name in [*shown][:-2]:  # the last two take no fit
        start = perf_counter()
        getattr(widgets, name)(large)._html()
        waits[name] = perf_counter() - start
    text = ", ".join(f"`{name}` {wait:.1f} s" for name, wait in waits.items())
    yield "ready, at 100,000 points", text, "3 s", max(waits.values()) < 3
    with chromium() as browser:

        def redraw_time(widget):
            page = browser.new_page(viewport={"width": 720, "height": 900})
            page.set_content(widget._html())
            page.locator("canvas").last.wait_for()
            times = page.evaluate(REDRAW)
            page.close()
            return np.median(times)

        for name, widget in shown.items():
            time, size = redraw_time(widget), len(widget._html().encode()) / 1000
            yield (
                f"`{name}` redraw, size",
                f"{time:.1f} ms, {size:.0f} kB",
                "16 ms, 500 kB",
                time <= 16 and size <= 500,
            )
        for name, data, changes in [
            ("as it opens", "moons", {}),
            ("One-versus-All", "layers", {"multiclass": "ova"}),
            ("sinusoid", "stripes", {"features": "6"}),
        ]:
            panel = widgets.panel(nlc.datasets.load(data))
            panel.values = panel.values | changes
            time = refit_time(panel) + redraw_time(panel)
            yield f"`panel` refit and redraw, {name}", f"{time:.0f} ms", "100 ms", time <= 100
