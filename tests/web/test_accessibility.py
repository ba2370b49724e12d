import pytest

from tests.maps.browsing import wait_for_map
from tests.web.conftest import CITED

expect = pytest.importorskip("playwright.sync_api").expect
axe = pytest.importorskip("axe_playwright_python.sync_playwright")

OVERFLOWING = """() => [...document.querySelectorAll("header *, main *, .control, .keys > *, .messages > *")]
  .filter((node) => node.checkVisibility() && node.getBoundingClientRect().right > innerWidth)
  .map((node) => node.outerHTML.slice(0, 80))"""


def violations(page):
    found = axe.Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], [node["html"][:120] for node in each["nodes"][:3]]) for each in found]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1000), ("dark", 320)])
def test_each_view_passes_axe_and_fits_its_window(page, library, citing, scheme, width):
    def check():
        expect(page.locator(".explorer")).to_have_attribute("aria-busy", "false")
        assert violations(page) == []
        assert page.evaluate(OVERFLOWING) == []

    library.collect("thesis", CITED)
    library.mark(citing, "disliked")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 640})
    page.goto("/?q=language+models&k=4&colour=venue&from=2025&to=2025")
    wait_for_map(page)

    page.get_by_role("button", name="Like", exact=True).last.click()
    page.get_by_role("button", name="Filters").click()
    check()
    assert page.locator("main").bounding_box()["height"] > 120
    last_tab = page.get_by_role("link", name="Draft").bounding_box()
    assert last_tab["x"] + last_tab["width"] < page.locator(".toggle").bounding_box()["x"]
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("link", name="Draft").click()
    check()
    for view in (f"paper={CITED}&show=cites&cite=1", "panel=add", "panel=indexes", "q=language+models&view=survey"):
        page.goto(f"/?{view}")
        check()


def test_the_list_of_routes_passes_axe(page):
    page.goto("/docs")

    assert violations(page) == []
