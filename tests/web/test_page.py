import pytest

from explorer import PaperIndex
from explorer.errors import StorageFailed
from explorer.maps import paper_map
from tests.maps.browsing import HOSTILE, NO_WEBGL, PAPERS, expect_list, ids_in_left_half, lasso_left_half, wait_for_map

expect = pytest.importorskip("playwright.sync_api").expect


def test_typing_lists_and_lights_the_hits_and_back_retraces_each_step(page, library):
    hits = library.search("reward hacking", k=30)
    page.goto("/")
    wait_for_map(page)

    page.keyboard.type("reward hacking")
    expect_list(page, hits)
    expect(page.locator(".bead")).to_have_count(30)
    page.locator(".row .title").first.click()
    expect_list(page, library.similar(hits[0].paper.id))
    expect(page.locator(".row .why")).to_have_count(10)

    page.reload()
    expect(page.locator("h2")).to_have_text(hits[0].paper.title)
    page.go_back()
    expect_list(page, hits)
    expect(page.get_by_role("searchbox")).to_have_value("reward hacking")
    page.go_back()
    expect(page.locator("h3")).to_have_text("Topics")


def test_a_hostile_paper_stays_text_and_can_be_liked_and_downloaded(page, library):
    page.goto("/?q=coral+polyps")
    wait_for_map(page)
    row = page.locator(".row").first
    expect(row.locator("mark")).to_have_text(["coral", "polyps"])

    row.locator(".title").click()
    expect(page.locator("h2")).to_have_text(HOSTILE.title)
    expect(page.locator(".abstract")).to_have_text(HOSTILE.abstract)
    assert page.locator("img, b, u, a[target], a[href^=javascript]").count() == 0

    page.locator("article").get_by_role("button", name="Like", exact=True).click()
    page.get_by_role("link", name="Liked 1").click()
    expect(page.locator("h3")).to_have_text("1 paper")
    with page.expect_download() as download:
        page.get_by_role("button", name="BibTeX").click()
    assert "polyps" in download.value.path().read_text(encoding="utf-8")


def test_for_you_recommends_from_the_liked_papers_and_says_which(page, plain, library):
    page.goto("/?tab=recommended")
    expect(page.get_by_text("No liked papers yet")).to_be_visible()

    (liked,) = library.mark("icml2025-10", "liked")

    expect_list(page, library.recommend(k=30))
    expect(page.locator(".because").first).to_contain_text(liked.title)


def test_filters_and_the_lasso_narrow_the_list(page, library):
    inside = [library.get(each) for each in ids_in_left_half(library)]
    page.goto("/?topic=1")
    expect_list(page, [library.get(each) for each in library.topics()[0].paper_ids])
    page.goto("/")
    wait_for_map(page)

    lasso_left_half(page)
    expect_list(page, inside[:30])
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Venue").select_option("ICLR")
    expect_list(page, [paper for paper in inside if paper.venue == "ICLR"])
    page.get_by_role("searchbox").fill("alignment")
    expect_list(page, library.search("alignment", k=30, venue="ICLR", among=inside))
    page.get_by_role("combobox", name="To", exact=True).select_option("1999")
    expect(page.get_by_text("No papers match")).to_be_visible()


def test_an_empty_index_says_so_and_fills_without_a_reload(page, serving, library, tmp_path):
    with PaperIndex.open(tmp_path / "new", create=True) as index, serving(index) as address:
        page.goto(address)
        expect(page.get_by_text("This index is empty")).to_be_visible()

        with PaperIndex.open(tmp_path / "new") as other:
            other.add(list(library)[:3], vectors=library.vectors()[:3])
        expect(page.locator(".total")).to_have_text("3 papers")
        wait_for_map(page, 3)
    expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_failures_are_shown_and_leave_search_working(page, monkeypatch):
    def fail(*_, **__):
        raise StorageFailed("The disk is unwell.")

    monkeypatch.setattr(paper_map, "build_scene", fail)
    page.goto("/?paper=icml2025-99")

    expect(page.locator(".notice")).to_contain_text("No paper 'icml2025-99'")
    expect(page.locator(".waiting")).to_contain_text("The disk is unwell.")
    page.get_by_role("searchbox").fill("coral")
    expect(page.locator(".row .title").first).to_have_text(HOSTILE.title)


def test_a_phone_without_webgl_gets_the_list_in_either_theme(page):
    page.add_init_script(NO_WEBGL)
    page.set_viewport_size({"width": 340, "height": 640})
    page.emulate_media(color_scheme="dark")
    page.goto("/?q=coral")

    expect(page.get_by_text("needs WebGL")).to_be_visible()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".row")).to_have_count(PAPERS)
    assert page.evaluate("[document.documentElement.scrollWidth, document.querySelector('main').scrollWidth]") == [
        340,
        340,
    ]

    expect(page.locator(".explorer")).to_have_css("background-color", "rgb(26, 28, 32)")
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    expect(page.locator(".explorer")).to_have_css("background-color", "rgb(255, 255, 255)")
