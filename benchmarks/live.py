"""Python in the page, in headless Chromium, from the built book opened as files."""

from statistics import median
from time import perf_counter

from nlc_course.book.chromium import chromium
from tests.browser.boxes import Box
from tests.notebooks import ROOT

SITE = ROOT / "_build/html"
# From the press of Run to the frame after the box has drawn.
TIMED = """async root => {
    const start = performance.now();
    root.querySelector(".nlc-bar button").click();
    await new Promise(done => new MutationObserver(() => root.ariaBusy === "false" && done())
        .observe(root, { attributes: true }));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
FITS = {
    "example 3": "d = load('ellipse')\nnlc.fit(d.x, d.y, lambda x: x**2, normalize=False)",
    "example 4": "d = load('stripes')\nnlc.fit(d.x, d.y, nlc.features.Sinusoid())",
    "example 6": "d = load('layers')\nnlc.fit(d.x, d.y, nlc.features.Polynomial(2))",
    "example 6, by its 1,500 steps": "d = load('layers')\n"
    "nlc.fit(d.x, d.y, nlc.features.Polynomial(2), optimizer=GradientDescent(1, 1500))",
}
IMPORTS = "import nlc\nfrom nlc.datasets import load\nfrom nlc.optimizers import GradientDescent\n"


def rows():
    sizes = {path.name: path.stat().st_size for path in (SITE / "_static/live").iterdir()}
    size = sum(sizes.values()) / 1e6
    yield "download, the editor included", f"{size:.1f} MB", "15 MB", size <= 15
    waits = []
    for _ in range(3):
        with chromium() as browser:
            page, requests = browser.new_page(), []
            page.on("request", lambda request, seen=requests: seen.append(request.url))
            page.goto((SITE / "chapters/example_3.html").as_uri(), wait_until="networkidle")
            early = [name for name in sizes if any(name in url for url in requests)]
            box, start = Box(page, "example_3/powers"), perf_counter()
            box.run()
            waits.append(perf_counter() - start)
            times = {}
            for name, code in FITS.items():
                assert "wrong" in box.run(IMPORTS + code)
                times[name] = median(box.root.evaluate(TIMED) for _ in range(9))
    text = f"{sum(sizes[name] for name in early) / 1e3:.0f} kB"
    yield "loaded by a reader who only reads", text, "no editor, no Python", early == ["boxes.js"]
    yield "from the first Run to its picture", f"{median(waits):.1f} s", "8 s", median(waits) <= 8
    for name, time in times.items():
        yield f"refit and redraw, {name}", f"{time:.0f} ms", "200 ms", time <= 200
