"""The served map: what is lit on it is what is listed, and a click means what is seen."""

import io

import pytest
from matplotlib.image import imread

from explorer import PaperIndex
from tests.maps.browsing import (
    CROWD,
    beads,
    expect_list,
    lasso_left_half,
    listed_ids,
    next_frames,
    wait_for_map,
)
from tests.storage.made_up import add_as_own
from tests.web.conftest import CITED, admitted_page
from tests.web.using import UNDO, click, downloaded_ids, expect, ids_inside, lasso, press, settled, state_of, visit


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
    press(page, "Enter")
    page.get_by_label("Show on top").select_option("kept")
    page.wait_for_function(f"() => document.querySelector('.on-top').getAttribute('d').split('M').length > {len(hits)}")
    page.locator("canvas").focus()
    press(page, UNDO)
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
        expect(page.locator("article button")).to_have_text(["Cite"])

        page.go_back()
        page.get_by_role("link", name="Recommend from these").click()
        expect_list(page, library.recommend(shelf, k=30))


def test_more_like_these_gives_papers_outside_the_lasso_after_a_search_and_after_another_lasso(crowded, crowd):
    scene = crowd.map().to_dict()
    search(crowded, "language models")

    for corners in [(0.01, 0.12, 0.5, 0.9), (0.5, 0.12, 0.99, 0.9)]:
        lasso(crowded, *corners)
        inside = set(ids_inside(scene, state_of(crowded)["area"][0]))
        assert set(listed_ids(crowded)) < inside
        click(crowded, "More like these")

        assert len(listed_ids(crowded)) == 30
        assert not inside & set(listed_ids(crowded))


def test_a_reload_keeps_the_zoom(crowded):
    search(crowded, "reward hacking")
    for key in ("+", "+", "ArrowLeft"):
        crowded.locator("canvas").press(key)
    before = beads(crowded)

    crowded.reload()

    expect(crowded.locator(".bead")).to_have_count(30)
    assert sum(beads(crowded), ()) == pytest.approx(sum(before, ()), abs=1)


def test_the_map_folds_away_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, "/?q=reward")
    before = page.locator("main").bounding_box()["height"]

    click(page, "Show the map", "button")
    page.reload()

    settled(page)
    expect(page.locator("canvas")).to_be_hidden()
    assert page.locator("main").bounding_box()["height"] > 1.5 * before


@pytest.fixture
def shelf(library, tmp_path):
    """A library with a paper of its own near each of the first twenty."""
    with PaperIndex.open(tmp_path / "mine", create=True) as index:
        papers = [{"id": f"mine{n}", "title": f"My paper {n}", "doi": f"10.1234/mine{n}"} for n in range(20)]
        add_as_own(index, papers, library.vectors()[:20])
        yield index


def diamonds(page):
    return page.locator(".on-top").get_attribute("d").count("M")


def test_a_lasso_or_a_topic_narrows_a_librarys_list(page, serving, library, shelf):
    placed = library.map(on_top=shelf).to_dict()["libraries"][0]["papers"]
    scene = {"ids": [each["id"] for each in placed]} | {axis: [each[axis] for each in placed] for axis in "xy"}
    topic = library.topics()[0]
    with serving(library, shelf) as address:
        page.goto(f"{address}/?library=mine")
        wait_for_map(page)

        lasso(page, 0.01, 0.12, 0.5, 0.9)
        inside = ids_inside(scene, state_of(page)["area"][0])
        assert 0 < len(inside) < 20
        assert (listed_ids(page), downloaded_ids(page), diamonds(page)) == (inside, inside, len(inside))

        visit(page, f"{address}/?library=mine&topic={topic.id}")
        assert listed_ids(page) == [
            f"mine{n}" for n, each in enumerate(list(library)[:20]) if each.id in topic.paper_ids
        ]


def test_for_you_starts_from_the_library_which_by_itself_has_nothing_on_top(page, serving, library, shelf):
    with serving(library, shelf) as address:
        visit(page, address)
        click(page, "For you")
        expect_list(page, library.recommend(shelf, k=30))

        visit(page, f"{address}/?library=mine")
        page.get_by_role("link", name="Explore it by itself").click()
        wait_for_map(page, 20)
        assert diamonds(page) == 0


def test_diamonds_that_overlap_do_not_erase_each_other(page, serving, library, shelf):
    with serving(library, shelf) as address:
        page.goto(address)
        wait_for_map(page)
        page.locator(".on-top").evaluate(
            "path => { for (let x = 0; x < 40; x++) path.setAttribute('d', `${x ? path.getAttribute('d') : ''}"
            "M${200 + x},200m0-5l5 5-5 5-5-5z`) }"
        )
        page.locator(".labels").evaluate("labels => labels.remove()")
        box = page.locator(".on-top").bounding_box()
        strip = page.screenshot(clip={"x": box["x"] + 10, "y": box["y"] + box["height"] / 2, "width": 25, "height": 1})

    assert imread(io.BytesIO(strip))[..., :3].max() < 0.3
