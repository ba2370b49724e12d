"""Marks, collections and notes in the page: they land on the paper that was meant, and can be undone."""

import shlex

import pytest

from explorer import PaperIndex
from tests.maps.browsing import expect_list, listed_ids
from tests.web.conftest import client_of

expect = pytest.importorskip("playwright.sync_api").expect


def marks(index):
    return {paper.id: paper.mark for paper in index if paper.mark}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saving(page, route):
    return page.expect_response(f"**/api/{route}")


@pytest.mark.parametrize("lean", ["", "&lean=1"])
def test_rows_stay_put_while_papers_are_marked(plain, library, lean):
    before = library.search("language models", k=30)
    plain.goto(f"/?q=language+models{lean}")
    expect_list(plain, before)

    press(plain, *["ArrowDown"] * 9, "l")
    expect(plain.get_by_role("link", name="Liked 1")).to_be_visible()
    press(plain, "ArrowDown", "l")
    expect(plain.get_by_role("link", name="Liked 2")).to_be_visible()
    press(plain, "Enter")
    expect(plain.locator("h2")).to_have_text(before[9].paper.title)
    press(plain, "Escape")

    expect_list(plain, before)
    assert marks(library) == {before[8].paper.id: "liked", before[9].paper.id: "liked"}
    expect(plain.get_by_role("link", name=before[9].paper.title)).to_be_focused()
    if lean:
        plain.get_by_role("button", name="Update the list").click()
        expect_list(plain, library.search("language models", k=30, feedback=True))


def test_a_paper_that_is_no_longer_liked_keeps_its_row_until_the_list_is_updated(plain, library):
    liked = library.mark(["icml2025-01", "icml2025-02"], "liked")
    plain.goto("/?tab=liked")
    like = plain.get_by_role("button", name="Like", exact=True).first

    like.click()
    update = plain.get_by_role("button", name="Update the list")
    expect(update).to_be_visible()

    expect_list(plain, liked)
    expect(like).to_be_focused()
    expect(like).to_have_attribute("aria-pressed", "false")
    update.click()
    expect_list(plain, liked[1:])


def test_typing_after_enter_lengthens_the_query_and_marks_nothing(plain, library):
    plain.goto("/")
    plain.get_by_role("searchbox").fill("reward")
    expect_list(plain, library.search("reward", k=30))

    press(plain, "Enter")
    plain.keyboard.type(" model")

    expect(plain.get_by_role("searchbox")).to_have_value("reward model")
    expect_list(plain, library.search("reward model", k=30))
    assert marks(library) == {}


def test_each_mark_has_an_undo_that_restores_the_one_before(plain, library):
    first, second = (hit.paper for hit in library.search("reward hacking", k=2))
    library.mark(first.id, "seen")
    plain.goto("/?q=reward+hacking")
    plain.locator(".row").first.wait_for()

    press(plain, "ArrowDown", "d", "ArrowDown", "l")
    expect(plain.get_by_role("link", name="Liked 1")).to_be_visible()
    expect(plain.locator(".toast")).to_contain_text(f"Liked “{second.title[:20]}")
    with saving(plain, "marks"):
        plain.get_by_role("button", name="Undo").click()
    assert marks(library) == {first.id: "disliked"}
    with saving(plain, "marks"):
        press(plain, "u")
    assert marks(library) == {first.id: "seen"}


def test_likes_change_a_search_only_when_the_switch_is_on(plain, library):
    library.mark("icml2025-10", "liked")
    plain_hits, leaning = (library.search("language models", k=30, feedback=each) for each in (False, True))
    assert [hit.paper for hit in plain_hits] != [hit.paper for hit in leaning]

    plain.goto("/?q=language+models")
    expect_list(plain, plain_hits)
    plain.get_by_label("Lean towards my likes").check()
    expect_list(plain, leaning)
    expect(plain.get_by_label("Lean towards my likes")).to_be_focused()


def test_notes_and_collections_are_saved_listed_and_undone(plain, library):
    plain.goto("/?paper=icml2025-03")

    with saving(plain, "collections"):
        plain.get_by_label("Add to a collection").fill("Thesis, ch. 2")
        press(plain, "Enter")
    plain.get_by_label("Your note").press_sequentially("<b>old</b>")
    with saving(plain, "notes"):
        plain.get_by_role("link", name="Thesis, ch. 2").click()

    paper = library.get("icml2025-03")
    assert (paper.note, paper.collections, paper.mark) == ("<b>old</b>", ("Thesis, ch. 2",), None)
    expect(plain.locator(".row .own-note")).to_have_text(["<b>old</b>"])
    plain.get_by_role("link", name="Recommend from these").click()
    expect_list(plain, library.recommend(like_collection="Thesis, ch. 2", k=30))
    with saving(plain, "notes"):
        press(plain, "u")
    with saving(plain, "collections"):
        press(plain, "u")
    assert (library.get(paper.id).note, library.get(paper.id).collections) == ("", ())


def test_a_note_that_is_being_typed_survives_the_back_button(plain, library):
    plain.goto("/?q=reward")
    plain.locator(".row .title").first.click()
    plain.get_by_label("Your note").fill("half a thought")

    with saving(plain, "notes"):
        plain.go_back()

    expect(plain.locator(".own-note")).to_have_text(["half a thought"])
    assert library.get(listed_ids(plain)[0]).note == "half a thought"


def test_with_the_server_stopped_the_advice_names_its_index_and_try_again_retries(plain, serving, library, tmp_path):
    with serving(library) as address:
        plain.goto(f"{address}/?q=reward")
        plain.locator(".row").first.wait_for()
    port, first = int(address.rpartition(":")[2]), listed_ids(plain)[0]

    press(plain, "ArrowDown", "l")
    expect(plain.locator(".toast")).to_contain_text(f"paper-explorer serve -i library --port {port}")
    expect(plain.locator(".row .liked").first).to_have_attribute("aria-pressed", "false")

    with PaperIndex.open(tmp_path / "other place", create=True) as other, serving(other, port=port):
        other.add(library.get(first), vectors=library.vectors()[:1])
        plain.get_by_role("button", name="Try again").click()
        expect(plain.locator(".toast")).to_contain_text("no index 'library'")
        command = client_of(address).get("/api/status").json()["command"]
        assert (shlex.split(command)[3], marks(other)) == (str(other.path), {})

    with serving(library, port=port), saving(plain, "marks"):
        plain.get_by_role("button", name="Try again").click()
    assert marks(library) == {first: "liked"}
