"""The map under fingers, at a phone's size."""

import math

import pytest

from tests.maps.browsing import HOSTILE, beads, next_frames, wait_for_map, watched_page

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def address(library, tmp_path_factory):
    return library.map().save(tmp_path_factory.mktemp("page") / "map.html").as_uri()


@pytest.fixture
def phone(browser, address):
    """A page on which one paper is lit."""
    with watched_page(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True) as page:
        page.goto(f"{address}#q=polyps")
        wait_for_map(page)
        expect(page.locator(".bead")).to_have_count(1)
        next_frames(page)
        yield page


def touch(page, *moments):
    """Each moment is the positions of the fingers."""
    session = page.context.new_cdp_session(page)
    for kind, fingers in [("Start", moments[0]), *(("Move", each) for each in moments[1:]), ("End", [])]:
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        next_frames(page)


def drag_bead_to(page, x, y):
    ((left, top),) = beads(page)
    detour = (220, y)  # or a short drag would be a tap
    touch(page, [(180, y)], [detour], [(180 + x - left, 2 * y - top)])


def test_a_finger_moves_the_map_and_a_tap_opens_a_paper_and_leaves_no_tooltip(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == 360

    drag_bead_to(phone, 190, 230)
    assert beads(phone) == [pytest.approx((190, 230), abs=1)]
    phone.touchscreen.tap(198, 236)  # a finger is not exact

    expect(phone.locator("h2")).to_have_text(HOSTILE.title)
    next_frames(phone)
    expect(phone.get_by_role("tooltip")).to_be_hidden()


def test_a_pinch_zooms_about_the_point_between_the_fingers(phone):
    drag_bead_to(phone, 110, 250)

    touch(phone, [(80, 270), (120, 270)], [(70, 270), (130, 270)], [(60, 270), (140, 270)])

    assert beads(phone) == [pytest.approx((120, 230), abs=1.5)]


def test_a_finger_can_lasso(phone):
    drag_bead_to(phone, 190, 230)
    phone.get_by_role("button", name="Lasso").tap()

    touch(phone, *([(190 + 40 * math.cos(turn), 230 + 40 * math.sin(turn))] for turn in range(6)))

    expect(phone.get_by_role("link", name="Lassoed area")).to_be_visible()
    expect(phone.locator(".row .title")).to_have_text([HOSTILE.title])


def test_resizing_keeps_the_whole_map_in_sight(page, address):
    def outside():
        box = page.locator("canvas").bounding_box()
        return [
            (x, y) for x, y in beads(page) if not (0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"])
        ]

    page.goto(f"{address}#q=the")
    wait_for_map(page)
    page.locator(".bead").first.wait_for()
    before = beads(page)

    page.set_viewport_size({"width": 720, "height": 900})
    next_frames(page)
    assert len(beads(page)) > 30
    assert outside() == []
    page.set_viewport_size({"width": 1000, "height": 640})
    next_frames(page)
    assert beads(page) == before


def test_a_tooltip_goes_when_the_map_moves_or_the_pointer_leaves(page, address):
    page.goto(f"{address}#q=polyps")
    wait_for_map(page)
    page.locator(".bead").wait_for()

    for leave in (lambda: page.mouse.move(100, 300), lambda: page.locator("canvas").press("ArrowLeft")):
        page.mouse.move(*beads(page)[0])
        expect(page.get_by_role("tooltip")).to_be_visible()
        leave()
        expect(page.get_by_role("tooltip")).to_be_hidden()
