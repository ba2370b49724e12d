"""The front door: adding papers, and making and switching indexes, with no terminal."""

import threading
from contextlib import contextmanager

import pytest

from explorer import PaperIndex
from explorer.ingest import embedding
from tests.formats.documents.test_pdf import ABSTRACT, BODY, FRONT, pdf
from tests.formats.zotero.made_up import Zotero, item
from tests.maps.browsing import NO_WEBGL, PAPERS, listed_ids, wait_for_map
from tests.sources.conftest import web  # noqa: F401 (a fixture)
from tests.sources.fakes import OpenAlex, SemanticScholar, event, programme, work
from tests.web.conftest import BIBTEX, admitted_page
from tests.web.using import click, drop, expect, port_of, settled, visit


@pytest.fixture
def bib(tmp_path):
    (tmp_path / "zotero.bib").write_text(BIBTEX, encoding="utf-8")
    return tmp_path / "zotero.bib"


@pytest.fixture
def newcomer(browser, serving, seeds):
    """The page of someone who has run `serve` and has no index."""
    with serving(seeds, named=False) as address, admitted_page(browser, address) as page:
        page.add_init_script(NO_WEBGL)
        visit(page, "/")
        yield page


def titles_in(name):
    with PaperIndex.open(name) as index:
        return sorted(paper.title for paper in index)


@contextmanager
def embedding_held_up(monkeypatch):
    """Embedding waits until the block ends."""
    go_on, embed = threading.Event(), embedding.embed_batches
    with monkeypatch.context() as patch:
        patch.setattr(embedding, "embed_batches", lambda *given, **more: go_on.wait(120) and embed(*given, **more))
        try:
            yield
        finally:
            go_on.set()


def test_a_bib_dropped_on_the_samples_starts_the_users_own_index_and_can_be_undone(newcomer, seeds, bib):
    expect(newcomer.locator("h2")).to_have_text("These are sample papers")

    drop(newcomer, bib)

    report = newcomer.locator(".report")
    expect(report).to_contain_text("Read 4 records: 2 added")
    expect(report).to_contain_text("Merged with another record of their paper: 1")
    expect(report).to_contain_text("zotero.bib, record 4")
    expect(newcomer.locator("h1")).to_have_text("default")
    assert (len(titles_in("default")), len(seeds)) == (2, 38)
    click(newcomer, "Undo this", "button")
    assert titles_in("default") == []
    click(newcomer, "Redo this", "button")
    newcomer.keyboard.type("honey")
    expect(newcomer.locator(".row .title").first).to_have_text("How honey bees choose a nest")


def test_the_samples_give_way_to_papers_added_in_a_terminal(newcomer, bib):
    with PaperIndex.open(create=True) as own:
        own.add(bib)

    expect(newcomer.locator("h1")).to_have_text("default")
    expect(newcomer.locator(".total")).to_have_text("2 papers")


def test_a_file_with_no_papers_is_explained_and_makes_no_index(newcomer, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(200))

    drop(newcomer, tmp_path / "photo.jpg")

    expect(newcomer.locator(".report")).to_contain_text("Cannot read photo.jpg")
    assert PaperIndex.names() == ["seeds"]


def test_zotero_is_read_at_the_press_of_a_button(newcomer, tmp_path, monkeypatch):
    zotero = Zotero(tmp_path / "Zotero")
    zotero.do(item("REEF", title="Coral reefs under marine heat waves"))
    monkeypatch.setenv("PAPER_EXPLORER_ZOTERO", str(zotero.path))

    newcomer.get_by_role("button", name="Read my Zotero library").click()

    expect(newcomer.locator(".report")).to_contain_text("1 added")
    assert titles_in("default") == ["Coral reefs under marine heat waves"]


def test_a_new_index_is_filled_with_a_conference_and_a_bookmark_to_it_outlives_a_restart(page, serving, library, web):  # noqa: F811
    web.replies(programme(event(1), event(2), event(3)))
    with serving(library) as address:
        visit(page, address)
        click(page, "library")
        page.get_by_label("A new index's name").fill("icml 25")
        page.keyboard.press("Enter")
        expect(page.locator("h2")).to_have_text("Add papers to icml 25")

        page.get_by_label("What to fetch").fill("2025")
        page.keyboard.press("Enter")
        expect(page.locator(".report")).to_contain_text("3 added")
        wait_for_map(page, 3)

    with serving(library, port=port_of(address)):
        page.reload()
        expect(page.locator(".total")).to_have_text("3 papers")
        click(page, "icml 25")
        page.get_by_role("link", name="library").click()
        expect(page.locator(".total")).to_have_text(f"{PAPERS} papers")


def test_references_that_are_not_known_have_no_count_and_are_fetched_from_the_paper(plain, library, web):  # noqa: F811
    openalex, scholar = OpenAlex([work(1_000_001, cites=[1_000_002]), work(1_000_002)]), SemanticScholar([])
    web.answer = lambda request: (openalex if request.path.startswith("/works") else scholar)(request)
    library.add([{"id": f"a{n}", "title": f"Paper 100000{n}", "doi": f"10.1234/w100000{n}"} for n in (1, 2)])
    visit(plain, "/?paper=a1")
    expect(plain.locator(".switch a")).to_have_text(["Nearest", "Cites", "Cited by"])

    click(plain, "Cites")
    plain.get_by_role("button", name="Fetch its references").click()

    expect(plain.locator(".toast")).to_contain_text("Got a reference list for 1 of 1")
    expect(plain.locator(".aside")).to_contain_text("of its 1 reference")

    plain.get_by_role("button", name="Fetch the reference lists").click()
    expect(plain.locator(".row .title")).to_have_text(["Paper 1000002"])


def test_searching_and_liking_go_on_while_papers_are_added_and_the_add_can_be_stopped(
    plain, library, tmp_path, monkeypatch
):
    rows = "".join(f"Zebrafish study {n},10.1234/z{n}\n" for n in range(200))
    (tmp_path / "fish.csv").write_text(f"title,doi\n{rows}", encoding="utf-8")
    visit(plain, "/?panel=add")

    with embedding_held_up(monkeypatch):
        drop(plain, tmp_path / "fish.csv")
        expect(plain.locator(".job")).to_contain_text("Embedding 0 of 200")
        plain.get_by_role("searchbox").fill("reward hacking")
        plain.get_by_role("button", name="Like", exact=True).first.click()
        expect(plain.get_by_role("link", name="Liked 1")).to_be_visible()
        with plain.expect_response("**/api/stop"):
            plain.get_by_role("button", name="Stop").click()

    expect(plain.locator(".toast")).to_contain_text("Stopped")
    assert 0 < library.info().pending < 200
    click(plain, "Report", "button")
    plain.get_by_role("button", name="Finish").click()
    expect(plain.locator(".total")).to_have_text(f"{PAPERS + 200} papers")


def test_pdfs_that_might_be_a_draft_are_added_only_when_the_user_says_so(plain, library, tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    (folder / "reefs.pdf").write_bytes(pdf([*FRONT, (12, "Abstract"), *ABSTRACT, *BODY]))
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    visit(plain, "/?q=reward")

    drop(plain, folder)
    expect(plain.locator(".question")).to_contain_text("2 files")
    assert len(library) == PAPERS
    plain.get_by_role("button", name="Add to library").click()

    expect(plain.locator(".report")).to_contain_text("1 added, 0 updated, 0 unchanged, 1 skipped")
    click(plain, "Back")
    assert len(listed_ids(plain)) == 30


def test_files_past_the_limit_are_refused_before_they_are_read(newcomer, tmp_path):
    with (tmp_path / "huge.bib").open("wb") as file:
        file.truncate(151_000_000)

    drop(newcomer, tmp_path / "huge.bib")

    expect(newcomer.locator(".toast")).to_contain_text("151 MB in 1 file; the limit is 150 MB")
    settled(newcomer)
