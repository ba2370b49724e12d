from itertools import combinations

import numpy as np
import pytest

from explorer import PaperIndex
from tests.maps.browsing import (
    HOSTILE,
    NO_WEBGL,
    PAPERS,
    beads,
    ids_in_left_half,
    lasso_left_half,
    listed_ids,
    wait_for_map,
    watched_page,
)

expect = pytest.importorskip("playwright.sync_api").expect

COLOURS_DRAWN = """canvas => {
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  const counts = new Map();
  for (const pixel of pixels) if (pixel >>> 24 > 190) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  return [...counts.values()].filter(count => count > 60).length;
}"""


@pytest.fixture(scope="module")
def address(library, tmp_path_factory):
    return library.map().save(tmp_path_factory.mktemp("page") / "map.html").as_uri()


@pytest.fixture
def saved(page, address):
    page.goto(address)
    wait_for_map(page)
    return page


def test_points_are_drawn_in_the_colours_of_their_topic_or_venue(saved, library):
    def wait_for_colours(count):
        saved.wait_for_function(f"() => ({COLOURS_DRAWN})(document.querySelector('canvas')) === {count}")

    wait_for_colours(len(library.topics()))
    saved.get_by_role("button", name="year").click()
    expect(saved.locator(".legend > *")).to_have_text(["1999", "2025"])
    saved.get_by_role("button", name="venue").click()
    saved.locator(".legend").get_by_text("ICLR").click()
    assert listed_ids(saved) == [paper.id for paper in library.papers(venue="ICLR")]


def test_a_hostile_paper_stays_text_on_hover_and_on_click(saved):
    saved.get_by_role("searchbox").fill("POLYPS")
    expect(saved.locator(".row .title")).to_have_text([HOSTILE.title])
    expect(saved.locator(".bead")).to_have_count(1)

    saved.mouse.move(*beads(saved)[0])
    expect(saved.get_by_role("tooltip")).to_contain_text(HOSTILE.title)
    saved.mouse.click(*beads(saved)[0])

    expect(saved.locator("h2")).to_have_text(HOSTILE.title)
    expect(saved.locator(".abstract")).to_have_text(HOSTILE.abstract)
    expect(saved.locator(".row")).to_have_count(8)
    assert saved.locator("img, b, u, a[target], a[href^=javascript]").count() == 0


def test_lasso_lists_the_papers_inside_it_and_survives_a_reload(saved, library):
    lasso_left_half(saved)
    assert 0 < len(listed_ids(saved)) < PAPERS
    assert listed_ids(saved) == ids_in_left_half(library)

    saved.reload()
    expect(saved.locator(".row")).to_have_count(len(ids_in_left_half(library)))
    saved.go_back()
    expect(saved.locator("h3")).to_have_text("Topics")


def test_a_topic_lists_its_most_typical_papers_first(saved, library):
    saved.locator(".topics a").first.click()

    assert listed_ids(saved) == list(library.topics()[0].paper_ids)


def test_no_label_covers_another_or_a_control(saved):
    boxes = saved.locator(".label, .control").evaluate_all("all => all.map(n => n.getBoundingClientRect().toJSON())")

    assert saved.locator(".label.topic").count() > 3 < saved.locator(".label.title").count()
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_without_webgl_the_list_still_works(page, address, library):
    paper = library.get("icml2025-01")
    page.add_init_script(NO_WEBGL)
    page.goto(address)

    expect(page.get_by_text("needs WebGL")).to_be_visible()
    page.get_by_role("searchbox").fill("nothing-has-this")
    expect(page.get_by_text("No papers match")).to_be_visible()
    page.get_by_role("searchbox").fill(paper.title)
    page.get_by_role("link", name=paper.title).click()
    expect(page.locator("article a[target]")).to_have_attribute("href", paper.url)


def test_zooming_by_keyboard_brings_out_finer_names_and_then_titles(page, library, tmp_path):
    random, seeds = np.random.default_rng(0), list(library)[:38]
    papers = [{"title": f"{seed.title} {n}", "doi": f"10.1234/{seed.id}.{n}"} for seed in seeds for n in range(8)]
    with PaperIndex.open(tmp_path / "larger", create=True) as index:
        index.add(papers, vectors=library.vectors()[:38].repeat(8, axis=0) + random.normal(0, 0.05, (304, 384)))
        page.goto(index.map().save(tmp_path / "map.html").as_uri())
    wait_for_map(page, 304)
    assert page.locator(".label.title").count() == 0

    page.locator(".topics a").last.click()
    page.locator("canvas").press("0")
    seen = set()
    for _ in range(8):
        page.locator("canvas").press("+")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        seen |= set(page.locator(".label").evaluate_all("all => all.map(label => label.className)"))
    assert seen == {"label topic", "label detail", "label title"}


def test_on_a_phone_it_fits_and_a_finger_moves_the_map(browser, address):
    with watched_page(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True) as page:
        page.goto(f"{address}#q=polyps")
        wait_for_map(page)
        expect(page.locator(".bead")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        ((x, y),) = beads(page)
        shift = 40 if x < 180 else -40
        touch = page.context.new_cdp_session(page)
        for kind, points in (("Start", [{"x": 180, "y": 250}]), ("Move", [{"x": 180 + shift, "y": 250}]), ("End", [])):
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_function(f"() => Math.abs(document.querySelector('.bead').cx.baseVal.value - {x + shift}) < 1")
        page.touchscreen.tap(x + shift, y)
        expect(page.locator("h2")).to_have_text(HOSTILE.title)
