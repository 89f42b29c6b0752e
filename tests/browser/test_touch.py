"""A finger that scrolls changes nothing. Only Chromium can be given a real swipe."""

import pytest

import nlc
from nlc import widgets

PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 600}}


def swipe(page, target, across=0, down=0):
    page.evaluate("document.body.style.minHeight = '3000px'")
    place, session = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = place["x"] + 0.3 * place["width"], place["y"] + 0.8 * place["height"]
    for n, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
        finger = [{"x": x + across * n / 10, "y": y + down * n / 10}] * (kind != "touchEnd")
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
        page.wait_for_timeout(20)
    page.wait_for_timeout(450)


@pytest.mark.parametrize("part", ["input[type=range]", "canvas"])
def test_an_explorer_lets_the_page_scroll_and_follows_a_sideways_drag(part, show):
    data = nlc.datasets.load("layers")
    page = show(widgets.fusion(nlc.fit(data.x, data.y)), **PHONE)
    slider, target = page.get_by_role("slider").first, page.locator(part).first

    def state():
        return slider.input_value(), slider.get_attribute("aria-valuetext")

    before = state()
    swipe(page, target, across=12, down=-120)
    assert page.evaluate("scrollY") > 50 and state() == before
    page.reload()
    page.evaluate("scrollTo(0, 0)")
    target.tap(position={"x": 70, "y": 16})
    tapped = state()
    assert tapped[0] != before[0] and tapped[1] != before[1]
    swipe(page, target, across=170)
    assert int(state()[0]) > int(tapped[0]) + 20


def test_a_swipe_over_a_painting_scrolls_and_a_sideways_drag_paints(show):
    page = show(widgets.playground(), query="?data=paint&points=0a0a01k0k0", **PHONE)
    canvas, before = page.locator("canvas").first, page.url
    swipe(page, canvas, down=-120)
    assert page.evaluate("scrollY") > 50 and page.url == before
    page.reload()
    page.evaluate("scrollTo(0, 0)")
    swipe(page, canvas, across=150)
    assert len(page.url.partition("points=")[2]) > 30
