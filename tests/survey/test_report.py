from dataclasses import replace

import pytest

from explorer.errors import InvalidArgument
from tests.cli.in_process import command  # noqa: F401
from tests.maps.browsing import HOSTILE, chromium, watched_page
from tests.survey.field import CORAL


def test_the_reading_list_links_every_paper_and_nothing_private_is_in_either_file(field, command, tmp_path):  # noqa: F811
    field.edit("heat-0", note="I doubt this")
    field.collect("Rejected", ["heat-0"])

    for name in ("list.md", "report.html", "list.md"):
        command("survey", "coral bleaching", "-i", "field", "--output", name)

    for text in ((tmp_path / name).read_text("utf-8") for name in ("list.md", "report.html")):
        assert all(field.get(each).url in text for each in CORAL)
        assert "I doubt this" not in text and "Rejected" not in text


def test_saving_replaces_no_file_of_the_users(field, tmp_path):
    found, own = field.survey("dark matter"), tmp_path / "own.md"
    own.write_text("My notes")

    with pytest.raises(InvalidArgument):
        found.save(own)
    with pytest.raises(InvalidArgument, match=r"\.html or \.md"):
        found.save(tmp_path / "survey.pdf")
    assert own.read_text() == "My notes"
    assert found.save(own, force=True).read_text("utf-8") == found.to_markdown()


@pytest.mark.parametrize("filters", [{"among": ["heat-0"]}, {"year": 2016}, {"year": "2016-2018"}])
def test_a_very_small_subject_still_has_a_report(field, filters):
    found = field.survey("coral bleaching", **filters)

    assert found.to_html().count("<circle") == len(found.papers) > 0
    assert "nan" not in found.to_html()


def test_the_report_draws_papers_years_and_citations_and_keeps_text_as_text(field, tmp_path):
    # Cleaning strips real tags on the way into an index, so they are put into the result.
    found, hostile = field.survey("coral bleaching"), replace(HOSTILE, year=2016)
    row = next(row for row, hit in enumerate(found.papers) if hit.paper.id == "algae-0")
    found.papers[row] = replace(found.papers[row], paper=hostile)
    found.subject = hostile.title
    found.subtopics = [
        replace(each, label=hostile.title, papers=tuple(hostile if p.id == "algae-0" else p for p in each.papers))
        for each in found.subtopics
    ]
    path = found.save(tmp_path / "report.html")

    with chromium() as browser, watched_page(browser) as page:
        page.goto(path.as_uri())
        counts = [page.locator(each).count() for each in ("circle", ".paper path", "text.year", "img, script")]
        links = page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
        text = page.locator("main").text_content()

    assert counts == [31, 10, 10, 0]
    assert all(link.startswith("https://example.org/") for link in links)
    assert hostile.title in text
