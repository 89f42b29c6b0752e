import json
import runpy

import numpy as np
import pytest
from playwright.sync_api import expect

from nlc import widgets
from nlc.datasets import Dataset, load
from tests.browser.keys import retype
from tests.notebooks import ROOT

pytestmark = pytest.mark.both_browsers
PIXELS = "() => document.querySelector('canvas').toDataURL()"


def train(page, hundreds=2):
    for _ in range(hundreds):
        page.get_by_role("button", name="100 steps").click()
    return float(page.get_by_role("status").get_attribute("data-cost"))


def address(page):
    page.wait_for_timeout(450)  # it changes at most every 0.4 s
    return page.evaluate("location.href")


def repeat_in_python(page, folder, monkeypatch):
    page.get_by_text("Repeat this fit in Python").click()
    for label in ("Save the points", "Save the code"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(folder / download.value.suggested_filename)
    monkeypatch.chdir(folder)
    return runpy.run_path("playground.py")


@pytest.mark.parametrize(
    "query",
    [
        "?data=moons&features=10.01.30.12&alpha=0.3&seed=7",
        "?data=layers&features=10.01.20.11.02&strategy=joint&l2=0.001",
        "?data=layers&features=20.02.22.40&strategy=ova&alpha=0.1&l2=0.01",
        "?data=stripes&features=s1.s2.su.cu.b1.b5.b9&frequency=3.8&angle=38",
    ],
)
def test_the_browser_trains_as_python_does(query, show, tmp_path, monkeypatch):
    page = show(widgets.playground(), query=query)
    cost = train(page)
    script = repeat_in_python(page, tmp_path, monkeypatch)
    fit, x, held = script["fit"], script["x"], ~script["train"]
    assert len(fit.cost_history) == 201
    assert abs(fit.cost_history[-1] - cost) < 1e-9
    assert np.array_equal(x, load(query[6:].split("&")[0]).x)
    labels = np.searchsorted(fit.classes, script["y"][held])
    if "ova" not in query:
        unseen = -np.log(fit.probabilities(x[:, held])[labels, np.arange(len(labels))]).mean()
        shown = page.get_by_role("status").get_attribute("data-validation-cost")
        assert abs(float(shown) - unseen) < 1e-9
    validation = fit.errors(x[:, held], script["data"].y[held])
    counts = f"{fit.errors()} of {len(fit.y)} training points, {validation} of {held.sum()} valid"
    assert counts in page.get_by_role("status").inner_text()
    assert f"{abs(fit.weights[1, 0]):.2f}" in page.locator(".nlc-formula").inner_text()


def test_painting_five_classes_and_linking_to_them(show, visit, touch, tmp_path, monkeypatch):
    page = show(widgets.playground(), has_touch=True)
    page.get_by_label("Data").select_option("paint")
    assert "at least two classes" in page.get_by_role("status").inner_text()
    canvas = page.locator("canvas").first
    for c in range(4):
        page.get_by_label("Paint class").select_option(str(c))
        for n in range(4):
            place = {"x": 80 + 60 * c, "y": 40 + 30 * n + 9 * c}
            touch(canvas, **place) if c % 2 else canvas.click(position=place)
    page.get_by_label("Paint class").select_option("4")
    for key in ("ArrowDown", "ArrowDown", "Enter", "ArrowLeft", "Enter", "Enter"):
        canvas.press(key)
    page.get_by_role("button", name="Undo").click()
    cost = train(page)
    assert train(visit(address(page))) == cost
    script = repeat_in_python(page, tmp_path, monkeypatch)
    assert np.bincount(script["data"].y).tolist() == [4, 4, 4, 4, 2]
    assert abs(script["fit"].cost_history[-1] - cost) < 1e-9
    page.get_by_role("button", name="Clear").click()
    assert "points=" not in address(page)
    page.get_by_role("button", name="Undo").click()
    assert train(page) == cost


def test_every_setting_changes_the_fit_and_the_address(show, visit):
    page = show(widgets.playground(), query="?data=layers&features=10.01.su")
    changes = [box.click for box in page.get_by_role("checkbox").all()[2::3]]
    for label, value in [
        ("Many classes", "ova"),
        ("Step size", "0.1"),
        ("Penalty", "0.1"),
        ("Data", "xor"),
    ]:
        changes.append(
            lambda label=label, value=value: page.get_by_label(label).select_option(value)
        )
    for label, value in [("Waves", "2.5"), ("Angle", "100")]:
        changes.append(lambda n=label, v=value: page.get_by_role("slider", name=n).fill(v))
    changes.append(lambda: retype(page.get_by_label("Seed"), "5"))
    seen = []
    for change in changes:
        change()
        seen.append((train(page, 1), address(page), page.evaluate(PIXELS)))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(changes)] * 3
    assert train(visit(address(page)), 1) == seen[-1][0]


def test_a_damaged_link_says_what_it_left_out(show):
    page = show(widgets.playground(), query="?data=<b>&alpha=3&features=99&constructor=1")
    assert "data and features" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Step size").input_value() == "3"
    for box in page.get_by_role("checkbox").all():
        box.uncheck()
    assert "Tick at least one" in page.get_by_role("status").inner_text()
    page.get_by_text("Repeat this fit in Python").click()
    assert page.get_by_role("button", name="Save the code").is_disabled()
    assert "Tick at least one" in page.locator("details").inner_text()


def test_released_links_give_the_fits_that_they_gave(show):
    page = show(widgets.playground())
    base, released = page.url, (ROOT / "tests/released/playground_links.json").read_text()
    for link, (cost, counts) in json.loads(released).items():
        page.goto(f"{base}?{link}")
        assert train(page, 1) == pytest.approx(cost, rel=1e-9), link
        assert counts in page.get_by_role("status").inner_text()


@pytest.mark.parametrize("width", [360, 760, 1280])
def test_a_longer_status_moves_no_button(width, show):
    page = show(widgets.playground(), query="?alpha=10", viewport={"width": width, "height": 700})
    place = page.get_by_role("button", name="Step", exact=True).bounding_box()
    for _ in range(4):
        page.mouse.click(place["x"] + 9, place["y"] + 9)
    assert page.get_by_role("status").inner_text().startswith("Step 4:")


def test_an_unstable_run_says_so(show):
    query = "?data=layers&features=10.01.20.11.02&strategy=ova&alpha="
    for alpha, unstable in [(10, True), (1, False)]:
        page = show(widgets.playground(), query=f"{query}{alpha}")
        train(page)
        assert ("unstable" in page.get_by_role("status").inner_text()) == unstable
        assert ("unstable" in page.locator("details pre").text_content()) == unstable


def test_odd_input_leaves_an_address_that_reopens_the_same(show):
    page = show(widgets.playground(), query="?data=paint&points=" + "0a0a0" * 199 + "1k0k0" * 200)
    canvas, before = page.locator("canvas").first, address(page)
    canvas.click(button="right")
    page.keyboard.press("Escape")
    assert address(page) == before
    for x in (100, 200):
        canvas.click(position={"x": x, "y": 100})
    assert page.get_by_text("The sheet is full").is_visible()
    retype(page.get_by_label("Seed"), "3.0")
    cost = train(page, 1)
    assert "seed=3&" in address(page) and len(address(page).partition("points=")[2]) == 2000
    page.reload()
    assert train(page, 1) == cost and page.get_by_role("alert").count() == 0


def test_a_fast_scribble_rewrites_the_address_seldom_and_whole(show):
    page = show(widgets.playground(), query="?data=paint")
    page.evaluate("""() => {
        const replace = history.replaceState.bind(history);
        window.times = [];
        history.replaceState = (...given) => (times.push(performance.now()), replace(...given));
    }""")
    place = page.locator("canvas").first.bounding_box()
    page.mouse.move(place["x"] + 80, place["y"] + 50)
    page.mouse.down()
    for n in range(1, 30):
        page.mouse.move(place["x"] + 80 + 100 * (n % 2), place["y"] + 50 + 5 * n)
    page.mouse.up()
    page.wait_for_function("new URLSearchParams(location.search).get('points').length === 150")
    assert np.all(np.diff(page.evaluate("times")) > 350)


def test_thumbnails_shading_and_the_feature_space(show):
    page = show(widgets.playground(), query="?data=rings&features=20.02")
    plane, tile = page.get_by_text("feature space", exact=True), page.locator(".nlc-tiles label")
    assert len({each.locator("canvas").evaluate("c => c.toDataURL()") for each in tile.all()}) == 27
    corner = "c => c.getContext('2d').getImageData(70, 20, 1, 1).data[3]"
    page.get_by_role("button", name="Step", exact=True).click()
    unsure = page.locator("canvas").first.evaluate(corner)
    train(page)
    assert 0 < unsure < page.locator("canvas").first.evaluate(corner)
    weight = tile.nth(2).locator(".nlc-weight").inner_text()
    assert f"{weight[1:]}\xa0x₁²" in page.locator(".nlc-formula").inner_text()
    assert plane.is_visible()
    page.get_by_role("checkbox", name="bump 5").check()
    assert not plane.is_visible()


def test_play_goes_on_when_a_wave_moves(show):
    page = show(widgets.playground(), query="?data=stripes&features=su.cu")
    page.get_by_role("button", name="Play").click()
    for name in ("Waves", "Angle"):
        page.get_by_role("slider", name=name).fill("4")
        assert page.get_by_role("button", name="Pause").is_visible()
        expect(page.get_by_role("status")).not_to_contain_text("Step 0:")


@pytest.mark.parametrize("width", [360, 1280])
def test_large_weights_stay_in_their_tiles(width, show):
    query = "?data=moons&features=10.01.30.03.40&alpha=10&l2=0.1"
    page = show(widgets.playground(), query=query, viewport={"width": width, "height": 700})
    spills = "all => all.filter(w => w.scrollWidth > w.parentNode.clientWidth).length"
    for hundreds in (1, 4, 10):
        train(page, hundreds)
        assert page.locator(".nlc-weight").evaluate_all(spills) == 0


def test_an_empty_sheet_asks_for_two_features_only_if_it_lacks_them(show):
    page = show(widgets.playground(), query="?data=paint&features=10.01")
    hint = page.get_by_text("Tick exactly two")
    assert not hint.is_visible() and not page.get_by_text("feature space", exact=True).is_visible()
    page.get_by_role("checkbox", name="bump 5").check()
    assert hint.is_visible()


def test_the_panel_shortens_long_names_and_no_number(show):
    names = [f"How many hours do you usually {verb}" for verb in ("sleep at night?", "study?")]
    data = Dataset(np.array([[0, 1, 2], [0, 2e-4, 1e-4]]), np.array([0, 1, 0]), names, "y")
    page = show(widgets.panel(data), viewport={"width": 390, "height": 700})
    page.add_init_script("""window.drawn = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => drawn.push(text);""")
    page.reload()
    short = {
        text for text in page.wait_for_function("drawn[0] && drawn").json_value() if "…" in text
    }
    assert {(text[:3], text[-4:]) for text in short} == {("How", "ght?"), ("How", "udy?")}
