"""Finding one's way in the page's lists: filters, Back, scrolling and downloads."""

from explorer import read_papers
from explorer.web.live_map import LiveMap
from tests.maps.browsing import HOSTILE, expect_list, listed_ids
from tests.storage.made_up import add_as_own
from tests.web.conftest import CITED
from tests.web.using import MORE, click, downloaded, downloaded_ids, expect, press, settled, visit


def test_a_filter_that_hides_the_close_papers_is_blamed_and_can_be_removed(plain, library):
    plain.goto("/?q=reward+hacking&to=1999")

    expect_list(plain, [HOSTILE])
    expect(plain.locator(".aside").first).to_contain_text("filter")
    expect(plain.locator("main")).not_to_contain_text("Nothing in this index is close")
    plain.get_by_role("link", name="Remove the filters").click()
    expect_list(plain, library.search("reward hacking", k=30))


def test_the_filters_are_shown_and_kept_alike_in_search_more_like_this_and_for_you(plain, library):
    filters = {"venue": "ICLR", "without": ["diffusion", "safety"], "mode": "dense", "k": 30}
    library.mark("icml2025-10", "liked")
    hits = library.search("language models", **filters)
    plain.goto("/?q=language+models")
    plain.get_by_role("button", name="Filters").click()

    plain.get_by_label("Venue").select_option("ICLR")
    plain.get_by_label("Match by").select_option("dense")
    plain.get_by_label("Without the words").fill("diffusion; safety")
    plain.keyboard.press("Enter")
    expect_list(plain, hits)
    plain.get_by_role("button", name="More like this").first.click()
    expect_list(plain, library.similar(hits[0].paper.id, **filters))
    plain.get_by_role("link", name="For you").click()
    expect_list(plain, library.recommend(**filters))

    plain.get_by_role("link", name="Without “safety”").click()
    expect(plain.get_by_label("Without the words")).to_have_value("diffusion")
    plain.go_back()
    expect(plain.get_by_label("Without the words")).to_have_value("diffusion; safety")
    expect(plain.get_by_label("Venue")).to_have_value("ICLR")


def test_more_like_this_has_a_way_out_and_back_skips_no_step(plain, library):
    first, second = (library.search(text, k=30) for text in ("reward", "coral"))
    neighbour = library.similar(second[0].paper.id)[0].paper
    back = plain.get_by_role("link", name="Back", exact=True)
    plain.goto("/")

    plain.keyboard.type("reward")
    for _ in "reward":
        plain.keyboard.press("Backspace")
    plain.keyboard.type("coral")
    expect_list(plain, second)
    plain.locator(".row .title").first.click()
    plain.get_by_role("link", name=neighbour.title).click()
    expect(plain.locator("h2")).to_have_text(neighbour.title)
    plain.keyboard.press(MORE)
    expect(plain.get_by_role("link", name="More like “")).to_be_visible()

    back.click()
    expect(plain.locator("h2")).to_have_text(neighbour.title)
    back.click()
    expect(plain.locator("h2")).to_have_text(second[0].paper.title)
    back.click()
    expect_list(plain, second)
    expect(plain.locator(".row .title").first).to_be_focused()
    plain.go_back()
    expect_list(plain, first)


def test_a_notice_offers_the_search_as_typed_or_without_what_it_negates(plain, library):
    visit(plain, "/?q=reward+hackking")
    expect_list(plain, library.search("reward hacking", k=30))
    click(plain, "Search for “reward hackking”")
    expect_list(plain, library.search("reward hackking", k=30, as_typed=True))

    visit(plain, "/?q=language+models+without+reward")
    click(plain, "Leave them out")
    expect_list(plain, library.search("language models", k=30, without="reward"))


def test_a_slow_search_says_so_and_does_not_hold_up_the_next(plain, library):
    held = []
    visit(plain, "/?q=reward")
    plain.route("**/api/search", lambda route: held.append(route), times=1)

    plain.get_by_role("searchbox").fill("slow")
    expect(plain.locator(".slow")).to_be_visible()
    expect(plain.locator(".papers").first).to_have_css("pointer-events", "none")
    plain.get_by_role("searchbox").fill("coral")
    expect_list(plain, library.search("coral", k=30))

    with plain.expect_response("**/api/search"):
        held[0].continue_()
    press(plain, "ArrowDown")
    expect_list(plain, library.search("coral", k=30))


def test_a_search_switches_to_what_it_builds_on(plain, library, citing):
    plain.goto("/?q=language+models")

    plain.get_by_label("What this builds on").check()

    expect_list(plain, library.search("language models", k=30, prior=True))
    expect(plain.locator(f'.row[data-id="{CITED}"] .because').first).to_contain_text("cited by 3 of")


def test_any_list_downloads_whole_and_in_its_order(plain, library, tmp_path):
    hits = library.search("alignment", k=30)
    plain.goto("/?q=alignment")
    (tmp_path / "hits.bib").write_text(downloaded(plain, "BibTeX"), encoding="utf-8")
    assert [paper.url for paper in read_papers(tmp_path / "hits.bib")] == [hit.paper.url for hit in hits]

    plain.goto("/?from=2025")
    assert downloaded_ids(plain) == [paper.id for paper in library.papers(year=2025)]
    expect(plain.locator(".row")).to_have_count(30)


def scrolled(page):
    return page.locator("main").evaluate("panel => panel.scrollTop")


def test_a_search_typed_again_starts_at_the_top_and_back_finds_it_where_it_was_left(plain):
    def search(text):
        plain.get_by_role("searchbox").fill(text)
        press(plain, "Enter")

    visit(plain, "/?q=reward")
    plain.locator("main").evaluate("panel => panel.scrollTo(0, 900)")
    search("coral")
    click(plain, HOSTILE.title)
    plain.go_back()
    plain.go_back()
    expect(plain.get_by_role("searchbox")).to_have_value("reward")
    settled(plain)
    assert scrolled(plain) == 900

    search("coral")
    search("reward")
    assert scrolled(plain) == 0


def test_the_arrows_go_on_after_show_more_and_a_failed_one_keeps_the_list(plain):
    visit(plain, "/?q=reward")
    before = listed_ids(plain)

    plain.route("**/api/search", lambda route: route.abort())
    click(plain, "Show more", "button")
    expect(plain.locator(".failure")).to_contain_text("not answering")
    assert listed_ids(plain) == before
    plain.unroute("**/api/search")
    click(plain, "Show more", "button")
    press(plain, "ArrowDown")

    expect(plain.locator(".row .title").nth(30)).to_be_focused()
    expect(plain.locator(".failure")).to_have_count(0)


def test_escape_leads_from_more_like_this_back_to_the_search_even_after_a_reload(plain, library):
    hits = library.search("reward", k=30)
    visit(plain, "/?q=reward")
    press(plain, "ArrowDown", MORE)
    press(plain, "ArrowDown", MORE)
    plain.reload()

    press(plain, "Escape")
    expect_list(plain, library.similar(hits[0].paper.id, k=30))
    press(plain, "Escape")
    expect_list(plain, hits)


def test_the_filters_are_blamed_only_if_something_matches_without_them(plain):
    visit(plain, "/?q=zzyzx&mode=keyword&venue=ICLR")
    expect(plain.locator(".notice")).to_contain_text("Try other words")

    visit(plain, "/?q=polyps&mode=keyword&venue=ICLR")
    expect(plain.locator(".notice")).to_contain_text("None passes the filters")


def test_a_line_marks_where_the_matches_become_weak(plain, library):
    hits = library.search("coral polyps", k=30)
    visit(plain, "/?q=coral+polyps")

    expect(plain.locator("ol:has(+ .weak) .title")).to_have_text([HOSTILE.title])
    expect_list(plain, hits)
    expect(plain.locator("main")).not_to_contain_text("-0.00")


def test_a_list_says_that_it_stops_at_a_thousand_hits(plain, library, monkeypatch):
    papers = [{"title": f"Zebrafish {n}", "doi": f"10.1234/{n}"} for n in range(1000)]
    add_as_own(library, papers)
    monkeypatch.setattr(LiveMap, "refresh", lambda live: live.status)  # no time is spent on a map

    plain.goto("/?q=zebrafish&k=1000")

    expect(plain.locator(".capped")).to_contain_text("stops at 1,000 hits")
