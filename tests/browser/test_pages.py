"""Every page of the built book, opened from a file."""

from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
PAGES = [TOC["root"], *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
PIXELS = "w => [...w.querySelectorAll('canvas')].map(c => c.toDataURL()).join()"
WIDTHS = "images => images.map(image => [image.width, image.naturalWidth])"
WRAPPED = "all => all.map(pre => getComputedStyle(pre).whiteSpace).filter(way => way !== 'pre')"
BROKEN = """() => [...document.querySelectorAll(".nlc-scores div > :last-child, .nlc-unbroken")]
    .filter(e => e.offsetHeight > 1.6 * parseFloat(getComputedStyle(e).lineHeight))
    .map(e => e.textContent)"""
# Parts that scroll sideways and do not say so, or say so and do not scroll.
UNTOLD = """() => [...document.querySelectorAll("article.bd-article *")].filter(e => {
    if (!e.matches("pre, .nlc-wide, .pst-scrollable-table-container")) return false;
    const told = Boolean(e.nextElementSibling?.matches(".nlc-swipe:not([hidden])"));
    const beyond = e.scrollWidth - e.clientWidth; // up to 16 pixels of it are padding
    return e.checkVisibility() && (told ? beyond < 2 : beyond > 16);
}).map(e => e.textContent.slice(0, 60))"""
FAULTS = """async options => {
    const { violations } = await axe.run("article.bd-article", options);
    return violations
        .filter(v => ["serious", "critical"].includes(v.impact))
        .flatMap(v => v.nodes.slice(0, 3).map(n => [v.id, n.html.slice(0, 90), n.any[0]?.message]));
}"""
OVERFLOWING = """() => [...document.querySelectorAll("article.bd-article *")].filter(e => {
    if (e.getBoundingClientRect().right <= 375.5 || e.closest("mjx-assistive-mml")) return false;
    for (let p = e.parentElement; p.tagName !== "ARTICLE"; p = p.parentElement)
        if (getComputedStyle(p).overflowX === "auto" && p.tabIndex === 0) return false;
    return true;
}).map(e => e.outerHTML.slice(0, 120)).slice(0, 5)"""


def each_control_changes_the_drawing(widget):
    for slider in widget.get_by_role("slider").all():
        before = widget.evaluate(PIXELS)
        slider.press(
            "Home" if slider.evaluate("s => +s.value > +s.min + (s.max - s.min) / 2") else "End"
        )
        assert widget.evaluate(PIXELS) != before, slider.get_attribute("name")
    for button in widget.get_by_role("button").all():
        before = widget.evaluate(PIXELS)
        button.press("Enter")
        changed = f"([w, before]) => ({PIXELS})(w) !== before"
        widget.page.wait_for_function(changed, arg=[widget.element_handle(), before], polling=100)
        if button.inner_text() == "Pause":
            button.press("Enter")


@pytest.mark.parametrize("name", PAGES)
def test_page(name, site, visit, lacking):
    page = visit(site / f"{name}.html", viewport={"width": 375, "height": 700})
    page.evaluate("window.MathJax?.startup?.promise.then(() => {})")
    page.evaluate("document.querySelectorAll('.solution, .derivation').forEach(d => d.open = true)")
    article = page.locator("article.bd-article")
    text = article.inner_text()
    for raw in (
        "<nlc widget",
        "needs JavaScript",
        "np.float64(",
        "<Axes",
        "\\frac",
        "\\mathbf",
        "$$",
    ):
        assert raw not in text
    assert "assert " not in text or "assignments" in name
    assert article.locator("mjx-merror").count() == 0
    for alt in article.locator("img").evaluate_all("images => images.map(image => image.alt)"):
        assert len(alt.split()) >= 8

    for shown, natural in article.locator("img").evaluate_all(WIDTHS):
        assert shown > 0.55 * natural  # labels of 10 points are then 8 pixels high, or more
    assert article.locator("pre.nlc-table").evaluate_all(WRAPPED) == []
    page.wait_for_function(f"({UNTOLD})().length === 0")
    assert page.evaluate(BROKEN) == []  # scores, and formulas with their punctuation

    # The panel waits for Run, and the playground has tests of its own.
    for widget in page.locator(".nlc-widget:not(:has(fieldset:disabled), .nlc-playground)").all():
        each_control_changes_the_drawing(widget)
    for quiz in page.locator(".quiz").all():
        assert quiz.locator(".reason:visible").count() == 0
        quiz.locator("input").first.press("ArrowDown")
        quiz.locator(".wrong input").first.check()
        assert quiz.locator(".reason:visible").count() == 0
        page.keyboard.press("Enter")
        assert quiz.locator(".reason:visible").inner_text().startswith("No.")
        quiz.locator(".right input").check()
        assert quiz.locator(".reason:visible").count() == 0
        quiz.get_by_role("button", name="Check").click()
        assert quiz.locator(".reason:visible").inner_text().startswith("Right.")

    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(OVERFLOWING) == []
    if not AXE.exists():
        lacking("The accessibility check needs axe-core. Install Node.js and run `npm ci`.")
    page.add_script_tag(path=AXE)
    page.add_style_tag(content="* { transition: none !important }")
    options = {"resultTypes": ["violations"], "preload": False}  # a file cannot be preloaded
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}  # all that a theme changes
    for theme, rules in [("light", {}), ("dark", colours)]:
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert page.evaluate(FAULTS, options | rules) == [], theme
        assert article.locator(".output:empty:visible").count() == 0, theme
