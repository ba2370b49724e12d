"""Finding one's way in the page's lists: filters, Back, drafts and downloads."""

import csv
import io

import pytest

from explorer import read_papers
from tests.maps.browsing import HOSTILE, expect_list
from tests.web.conftest import CITED

expect = pytest.importorskip("playwright.sync_api").expect


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_filter_that_hides_the_close_papers_is_blamed_and_can_be_removed(plain, library):
    plain.goto("/?q=reward+hacking&to=1999")

    expect_list(plain, [HOSTILE])
    expect(plain.locator(".aside")).to_contain_text("filter")
    expect(plain.locator(".aside")).not_to_contain_text("Nothing in this index is close")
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
    plain.keyboard.press("m")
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


def test_a_misspelt_word_gets_a_notice_that_corrects_it(plain, library):
    plain.goto("/?q=reward+hackking")

    plain.locator(".aside").get_by_role("link").click()

    expect(plain.get_by_role("searchbox")).to_have_value("reward hacking")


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
    rows = csv.DictReader(io.StringIO(downloaded(plain, "CSV")))
    assert [row["id"] for row in rows] == [paper.id for paper in library.papers(year=2025)]
    expect(plain.locator(".row")).to_have_count(30)


def test_a_draft_that_is_pasted_and_a_bibliography_that_is_dropped_show_what_is_not_cited(plain, library):
    cited, other = library.get("icml2025-08"), library.get("icml2025-02")
    opening = [". ".join(paper.abstract.split(". ")[:2]) for paper in (cited, other)]
    draft = f"\\section{{One}}\n{opening[0]} \\cite{{known}}.\n\n\\section{{Two}}\n{opening[1]}."
    plain.goto("/?tab=draft")

    plain.get_by_label("paste your draft").fill(draft)
    plain.get_by_role("button", name="Find what it does not cite").click()
    expect(plain.get_by_role("link", name=other.title)).to_be_visible()
    files = plain.evaluate_handle(
        "text => { const files = new DataTransfer(); files.items.add(new File([text], 'refs.bib')); return files }",
        f"@article{{known, title={{{cited.title}}}, author={{{' and '.join(cited.authors)}}}, year=2025}}",
    )
    plain.dispatch_event("main", "drop", {"dataTransfer": files})

    expect(plain.locator("main")).to_contain_text("Matched 1 of 1")
    expect(plain.get_by_role("link", name=cited.title)).to_have_count(0)
    expect(plain.locator(f'.row[data-id="{other.id}"] .because')).to_contain_text("Two: “")
    assert plain.url.endswith("/?tab=draft")
    assert other.url in downloaded(plain, "BibTeX")
