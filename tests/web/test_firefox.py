import pytest

from explorer import PaperIndex
from tests.maps.browsing import HOSTILE, PAPERS
from tests.web.conftest import BIBTEX, TOKEN
from tests.web.firefox import firefox

ALT, UP, DOWN, ENTER, ESCAPE = "\ue00a", "\ue013", "\ue015", "\ue007", "\ue00c"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def text_is(selector, text):
    return f"document.querySelector({selector!r})?.textContent === {text!r}"


def test_the_served_page_searches_marks_and_opens_papers_by_keyboard(tab, address, library):
    first, second = (hit.paper for hit in library.search("reward hacking", k=2))
    tab.goto(f"{address}/?token={TOKEN}")

    tab.click("input[type=search]")
    tab.type(f"reward{ENTER} hacking")
    tab.wait_for("document.title.startsWith('reward hacking')")
    tab.type(DOWN)
    tab.type(UP, holding=ALT)
    tab.type(DOWN)
    tab.type(UP, holding=ALT)
    tab.type(ENTER)
    tab.wait_for(text_is("h2", second.title))
    tab.type(ESCAPE)

    tab.wait_for(f"document.activeElement.textContent === {second.title!r}")
    assert {paper.id for paper in library.papers(marked="liked")} == {first.id, second.id}

    tab.type("multilingual")
    tab.wait_for("document.title.startsWith('multilingual')")
    assert len(list(library.papers(marked="liked"))) == 2


def test_a_file_is_added_from_the_samples_and_a_note_is_saved(tab, serving, seeds, tmp_path):
    (tmp_path / "zotero.bib").write_text(BIBTEX, encoding="utf-8")
    with serving(seeds, named=False) as address:
        tab.goto(f"{address}/?token={TOKEN}")

        tab.choose_files("input[type=file]", tmp_path / "zotero.bib")
        tab.wait_for(text_is("h1", "default"))
        tab.wait_for("document.querySelector('.report')?.textContent.includes('2 added')")
        tab.goto(f"{address}/?paper=reef")
        tab.click(".note")
        tab.type("Read it")
        tab.click("h2")
        tab.wait_for("document.querySelector('.toast').textContent.includes('Saved your note')")

    with PaperIndex.open("default") as own:
        assert own.get("reef").note == "Read it"


def test_a_saved_map_is_drawn_and_a_lit_paper_opens_on_a_click(tab, library, tmp_path):
    tab.goto(f"{library.map().save(tmp_path / 'map.html').as_uri()}#q=polyps")
    tab.wait_for(text_is(".row .title", HOSTILE.title))
    if tab.wait_for("[document.querySelector('.apology') !== null]") == [True]:
        pytest.skip("this Firefox has no WebGL")

    tab.wait_for(f"document.querySelector('.map').dataset.points === '{PAPERS}'")
    tab.click(".bead")

    tab.wait_for(text_is("h2", HOSTILE.title))
