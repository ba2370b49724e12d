"""The served map: what is lit on it is what is listed, and a click means what is seen."""

import pytest

from explorer import PaperIndex
from tests.maps.browsing import (
    CROWD,
    beads,
    expect_list,
    lasso_left_half,
    listed_ids,
    next_frames,
    open_crowd,
    wait_for_map,
)
from tests.web.conftest import CITED, admitted_page

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def crowd(seeds_folder, tmp_path):
    with open_crowd(seeds_folder, tmp_path) as index:
        yield index


@pytest.fixture
def crowded(browser, serving, crowd):
    with serving(crowd) as address, admitted_page(browser, address) as page:
        page.goto("/")
        wait_for_map(page, CROWD)
        yield page


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    expect(page.locator(".bead")).to_have_count(30)


def test_more_like_a_large_lasso_gives_papers_outside_it(crowded, crowd):
    table = crowd.to_dataframe()
    inside = set(table.id[table.x < (table.x.min() + table.x.max()) / 2])
    assert len(inside) > 200

    lasso_left_half(crowded)
    crowded.get_by_role("link", name="More like these").click()

    expect(crowded.locator("h3")).not_to_have_text(f"{len(inside)} papers")
    expect(crowded.locator(".row")).to_have_count(30)
    assert not inside & set(listed_ids(crowded))
    crowded.get_by_role("link", name=f"More like {len(inside)} lassoed papers").click()
    expect(crowded.locator("h3")).to_have_text("Topics")


def test_every_lit_hit_can_be_pointed_at_and_a_click_opens_it(crowded, crowd):
    hits = crowd.search("reward hacking", k=30)
    search(crowded, "reward hacking")

    for hit, (x, y) in zip(hits, beads(crowded), strict=True):
        crowded.mouse.move(x + 2, y - 2)
        assert crowded.locator(".tip strong").text_content() == hit.paper.title
    crowded.mouse.click(x + 2, y - 2)

    expect(crowded.locator("h2")).to_have_text(hits[-1].paper.title)


def test_a_search_brings_its_hits_into_view_with_ranks_and_titles(crowded, crowd):
    for _ in range(8):
        crowded.locator("canvas").press("+")

    search(crowded, "reward hacking")

    next_frames(crowded)
    box = crowded.locator("canvas").bounding_box()
    assert all(0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"] for x, y in beads(crowded))
    assert sorted(map(int, crowded.locator(".marks .rank").all_text_contents())) == list(range(1, 11))
    assert (
        crowded.locator(".label.hit")
        .first.text_content()
        .startswith(f"1. {crowd.search('reward hacking')[0].paper.title[:6]}")
    )


def test_the_lasso_keeps_the_search_and_its_papers_can_be_collected(page, library):
    table = library.to_dataframe()
    inside = table.id[table.x < (table.x.min() + table.x.max()) / 2]
    hits = library.search("reward hacking", k=30, among=inside)
    library.collect("kept", hits[0])
    page.goto("/?q=reward+hacking")
    wait_for_map(page)

    lasso_left_half(page)
    expect_list(page, hits)

    page.get_by_label("Add all to a collection").fill("KEPT")
    with page.expect_response("**/api/collections"):
        page.keyboard.press("Enter")
    page.get_by_label("Show on top").select_option("kept")
    page.wait_for_function(f"() => document.querySelector('.on-top').getAttribute('d').split('M').length > {len(hits)}")
    with page.expect_response("**/api/collections"):
        page.locator("canvas").press("u")
    assert [paper.id for paper in library.papers(collection="kept")] == [hits[0].paper.id]


def test_an_open_paper_shows_what_it_cites_and_what_cites_it(page, library, citing):
    page.goto(f"/?paper={CITED}")
    wait_for_map(page)

    assert [page.locator(f".marks .{kind}").get_attribute("d").count("M") for kind in ("cites", "cited-by")] == [1, 3]
    page.get_by_role("link", name="Cites 1").click()
    expect_list(page, [library.get("iclr2025-15")])
    page.get_by_role("link", name="Cited by 3").click()
    expect(page.locator(".bead")).to_have_count(3)
    assert set(listed_ids(page)) == set(citing)


def test_a_library_is_shown_on_top_and_recommended_from_but_never_marked_by_mistake(page, serving, library, tmp_path):
    near = next(iter(library))
    mine = {"id": "icml2025-05", "title": "A paper of my own, with an id that the conference has too"}
    with PaperIndex.open(tmp_path / "mine", create=True) as shelf, serving(library, shelf) as address:
        shelf.add(mine, vectors=library.vectors()[:1])
        page.goto(address)

        page.get_by_role("link", name="mine 1").click()
        expect(page.locator(".on-top")).to_be_visible()
        next_frames(page)
        box = page.locator(".on-top").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("h2")).to_have_text(mine["title"])
        expect(page.locator(".row .title").first).to_have_text(near.title)
        expect(page.locator("article button")).to_have_count(0)

        page.go_back()
        page.get_by_role("link", name="Recommend from these").click()
        expect_list(page, library.recommend(shelf, k=30))
