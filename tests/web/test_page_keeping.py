"""Marks, collections and notes in the page: they land on the paper that was meant, and can be undone."""

import shlex

import pytest

from explorer import PaperIndex
from tests.maps.browsing import expect_list, listed_ids
from tests.web.conftest import client_of
from tests.web.using import (
    DISLIKE,
    LIKE,
    MORE,
    REDO,
    UNDO,
    click,
    downloaded,
    downloaded_ids,
    expect,
    marks,
    port_of,
    press,
    settled,
    visit,
)


@pytest.mark.parametrize("lean", ["", "&lean=1"])
def test_rows_stay_put_while_papers_are_marked(plain, library, lean):
    before = library.search("language models", k=30)
    plain.goto(f"/?q=language+models{lean}")
    expect_list(plain, before)

    press(plain, *["ArrowDown"] * 9, LIKE)
    expect(plain.get_by_role("link", name="Liked 1")).to_be_visible()
    press(plain, "ArrowDown", LIKE)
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


def test_a_paper_that_is_no_longer_liked_keeps_its_row_but_leaves_the_count_and_the_download(plain, library):
    liked = library.mark(["icml2025-01", "icml2025-02"], "liked")
    plain.goto("/?tab=liked")
    like = plain.get_by_role("button", name="Like", exact=True).first

    like.click()
    update = plain.get_by_role("button", name="Update the list")
    expect(update).to_be_visible()

    expect_list(plain, liked)
    expect(like).to_be_focused()
    expect(like).to_have_attribute("aria-pressed", "false")
    expect(plain.locator("h3")).to_have_text("1 paper")
    assert downloaded_ids(plain) == [liked[1].id]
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


def test_no_typing_changes_a_mark_or_a_note_wherever_the_focus_is(plain, library):
    liked = library.mark(["icml2025-01", "icml2025-02"], "liked")
    visit(plain, "/?paper=icml2025-03")
    plain.get_by_label("Your note").fill("Read again")
    plain.get_by_role("button", name="More like this").first.click()

    plain.keyboard.type("robustness")
    expect_list(plain, library.similar("icml2025-03", k=30, about="robustness"))
    press(plain, "ArrowDown")
    plain.keyboard.type("multilingual")
    expect_list(plain, library.similar("icml2025-03", k=30, about="multilingual"))
    plain.get_by_role("link", name="Liked 2").click()
    click(plain, "Dislike", "button")
    plain.keyboard.type(" dull")

    settled(plain)
    assert marks(library) == {liked[0].id: "disliked", liked[1].id: "liked"}
    assert library.get("icml2025-03").note == "Read again"


def test_undo_and_redo_are_the_indexs_own_and_never_take_back_what_a_terminal_did(plain, library):
    first, second = (hit.paper for hit in library.search("reward hacking", k=2))
    library.mark(first.id, "seen")
    visit(plain, "/?q=reward+hacking")

    press(plain, "ArrowDown", DISLIKE, "ArrowDown", LIKE)
    expect(plain.locator(".toast")).to_contain_text(f"Liked “{second.title[:20]}")
    click(plain, "Undo", "button")
    assert marks(library) == {first.id: "disliked"}
    press(plain, UNDO, UNDO)
    assert (marks(library), len(library.history(undone=True))) == ({first.id: "seen"}, 2)
    expect(plain.locator('.row [aria-pressed="true"]')).to_have_count(0)

    press(plain, REDO)
    library.remove("icml2025-01")
    press(plain, UNDO)
    expect(plain.locator(".toast")).to_contain_text("remove")
    assert (marks(library), "icml2025-01" in library) == ({first.id: "disliked"}, False)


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

    plain.get_by_label("Add to a collection").fill("Thesis, ch. 2")
    press(plain, "Enter")
    plain.get_by_label("Your note").press_sequentially("<b>old</b>")
    click(plain, "Thesis, ch. 2")

    paper = library.get("icml2025-03")
    assert (paper.note, paper.collections, paper.mark) == ("<b>old</b>", ("Thesis, ch. 2",), None)
    expect(plain.locator(".row .own-note")).to_have_text(["<b>old</b>"])
    plain.get_by_role("link", name="Recommend from these").click()
    expect_list(plain, library.recommend(like_collection="Thesis, ch. 2", k=30))
    press(plain, UNDO, UNDO)
    assert (library.get(paper.id).note, library.get(paper.id).collections) == ("", ())


def test_a_note_that_is_being_typed_survives_the_back_button(plain, library):
    plain.goto("/?q=reward")
    plain.locator(".row .title").first.click()
    plain.get_by_label("Your note").fill("half a thought")

    plain.go_back()

    expect(plain.locator(".own-note")).to_have_text(["half a thought"])
    settled(plain)
    assert library.get(listed_ids(plain)[0]).note == "half a thought"


def test_changes_made_while_the_server_is_stopped_show_as_unsaved_and_are_saved_later(
    plain, serving, library, tmp_path
):
    with serving(library) as address:
        visit(plain, f"{address}/?paper=icml2025-03")
    port, near = port_of(address), listed_ids(plain)[0]

    plain.get_by_label("Your note").fill("Written offline")
    plain.locator(".row .liked").first.click()
    expect(plain.locator(".pending")).to_contain_text("2 changes are not saved yet")
    expect(plain.locator(".unsaved")).to_have_count(2)
    expect(plain.get_by_role("alert")).to_contain_text(f"paper-explorer serve -i library --port {port}")

    with serving(library, port=port):
        expect(plain.locator(".pending, .unsaved")).to_have_count(0)
    assert (library.get("icml2025-03").note, marks(library)) == ("Written offline", {near: "liked"})


def test_a_server_that_comes_back_with_another_index_is_not_given_this_ones_marks(plain, serving, library, tmp_path):
    with (
        PaperIndex.open(tmp_path / "one place", create=True) as one,
        PaperIndex.open(tmp_path / "two", create=True) as two,
    ):
        for index in (one, two):
            index.add(list(library)[:2], vectors=library.vectors()[:2])
        with serving(one) as address:
            visit(plain, f"{address}/?q=models")
            assert shlex.split(client_of(address).get("/api/status").json()["command"])[3] == str(one.path)
        press(plain, "ArrowDown", LIKE)

        with serving(two, port=port_of(address)):
            expect(plain.get_by_role("alert")).to_contain_text("no index 'one place'")
            click(plain, "Discard", "button")
        expect(plain.locator(".row .liked").first).to_have_attribute("aria-pressed", "false")
        assert marks(two) == {}


def test_a_long_note_is_saved_and_one_past_the_limit_stays_in_its_field_with_the_reason(plain, library):
    visit(plain, "/?paper=icml2025-03")

    for note in ("ü" * 70_000, "x " * 500_001):
        plain.get_by_label("Your note").evaluate(
            "(field, note) => { field.focus(); field.value = note; field.dispatchEvent(new Event('input')) }",
            note,
        )
        press(plain, "Tab")
        assert library.get("icml2025-03").note == "ü" * 70_000

    expect(plain.locator(".unsaved")).to_contain_text("longer than 1,000,000 characters")
    assert plain.get_by_label("Your note").input_value() == note


def test_notes_are_listed_and_searched(plain, library):
    library.edit("icml2025-01", note="Ask Zoë about the baseline")
    library.edit("icml2025-02", note="Weak baseline")
    visit(plain, "/?tab=liked")

    click(plain, "Notes")
    expect(plain.locator(".own-note")).to_have_count(2)
    plain.keyboard.type("zoe base")

    expect(plain.locator(".own-note")).to_have_text(["Ask Zoë about the baseline"])


def test_a_collection_is_left_behind_by_liked_for_you_and_more_like_this(plain, library):
    library.collect("thesis", ["icml2025-05", "icml2025-06"])
    liked = library.mark(["icml2025-01", "icml2025-02"], "liked")

    for name, expected in [("Liked 2", liked), ("For you", library.recommend(k=30))]:
        visit(plain, "/?collection=thesis")
        click(plain, name)
        expect_list(plain, expected)
    visit(plain, "/?collection=thesis")
    press(plain, "ArrowDown", MORE)
    expect_list(plain, library.similar("icml2025-05", k=30))


def test_nothing_private_is_in_a_citation_or_in_the_bibtex_of_a_list(plain, library, client, tmp_path):
    (tmp_path / "mine.bib").write_text(
        "@article{mine, title={Honey bees}, annote={SECRET}, file={/home/SECRET.pdf}, groups={SECRET}}"
    )
    library.add(tmp_path / "mine.bib")
    library.edit("mine", note="SECRET")
    library.collect("SECRET", "mine")
    library.mark("mine", "liked")
    plain.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(plain, "/?tab=liked")
    texts = [downloaded(plain, "BibTeX"), client.get("/api/liked.bib").text]

    click(plain, "Honey bees")
    click(plain, "Cite", "button")
    click(plain, "Copy", "button")
    expect(plain.locator(".toast")).to_contain_text("Copied")
    texts += [plain.evaluate("navigator.clipboard.readText()"), downloaded(plain, "RIS")]

    assert all("Honey bees" in text and "SECRET" not in text and "liked" not in text for text in texts)
