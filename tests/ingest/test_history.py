from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from explorer.errors import InvalidArgument
from explorer.ingest import adding
from explorer.ingest.embedding import Embedding
from explorer.paper import Paper, Record
from explorer.storage.sql import history
from tests.ingest.works import PREPRINT, PUBLISHED, QUASARS, RECORDS, add_file, everything, new_index
from tests.storage.made_up import add, ids, matching_ids, nearest_ids, numbered, vector_of

CHANGES = {
    "add": lambda index, paper, other, number: add(index, *RECORDS[number:], {"id": paper.id, "year": 1990 + number}),
    "remove": lambda index, paper, other, number: index.remove(paper),
    "edit": lambda index, paper, other, number: index.edit(paper, title=f"Title {number}", note="A note."),
    "collect": lambda index, paper, other, number: index.collect("Thesis", [paper, other], remove=number < 2),
    "merge": lambda index, paper, other, number: index.merge([paper, other]),
    "split": lambda index, paper, other, number: index.split(paper),
}


@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(st.tuples(st.sampled_from(sorted(CHANGES)), st.integers(0, 7)), min_size=4, max_size=7))
def test_any_sequence_of_changes_undone_gives_back_each_earlier_state(steps):
    with new_index() as index:
        add(index, *RECORDS[::2], *numbered(5), PUBLISHED)
        index.mark(["pre", "p0"], "liked")
        states = {}
        for name, number in steps:
            states[len(index.history())], papers = everything(index), list(index)
            with suppress(InvalidArgument):  # such as splitting a paper with one record
                CHANGES[name](index, papers[number % min(3, len(papers))], papers[-1], number)

        while len(index.history()) > 1:
            index.undo()
            assert everything(index) == states[len(index.history())]

        assert index.check() == []
        index.undo()
        assert list(index) == []


def test_a_removed_paper_comes_back_whole_and_is_found_again(index):
    add(index, *numbered(3))
    index.mark("p1", "liked")
    index.remove("p1")

    change = index.undo()

    assert (change.action, change.subject, change.removed) == ("remove", "p1", 1)
    assert ids(index) == ["p0", "p1", "p2"]
    assert matching_ids(index, "word1", marked="liked") == nearest_ids(index, vector_of("Study of word1"), 1) == ["p1"]


def test_a_mark_given_after_a_change_outlives_its_undoing(index):
    add(index, *numbered(2))
    index.edit("p0", year=2020)
    index.mark("p0", "liked")

    index.undo()

    assert (index.get("p0").year, index.get("p0").mark) == (None, "liked")


def test_undoing_an_add_names_the_marks_that_go_with_it(index, caplog):
    add(index, *numbered(2))
    index.mark("p1", "liked")

    index.undo()

    assert "had a mark: p1." in caplog.text
    with pytest.raises(InvalidArgument, match="nothing to undo"):
        index.undo()


def test_a_paper_restored_after_a_reindex_gets_a_vector_like_the_others(index):
    add(index, *numbered(2))
    index.remove("p0")
    index.reindex()

    index.undo()

    first, second = index.vectors()
    assert first @ second > 0.5  # their made-up vectors were unrelated


def test_a_command_that_changes_nothing_is_no_step(index):
    for _ in range(2):
        add_file(index, "a.jsonl", PREPRINT, PUBLISHED)
        index.collect("Thesis", "pre")

    assert [(each.action, each.added, each.updated) for each in index.history()] == [("collect", 0, 1), ("add", 1, 0)]


@pytest.mark.parametrize("resumed", [False, True])
def test_an_interrupted_add_is_undone_whole(index, monkeypatch, resumed):
    add(index, PREPRINT)
    before, records = everything(index), [PUBLISHED, *numbered(4)]
    monkeypatch.setattr(adding, "BATCH_RECORDS", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(index.store, "refresh_keywords", lambda: (_ for _ in ()).throw(KeyboardInterrupt))
        add_file(index, "many.jsonl", *records)
    if resumed:
        add_file(index, "many.jsonl", *records)

    change = index.undo()

    assert (change.finished, change.added) == (resumed, 4 if resumed else 1)
    assert (everything(index), index.check()) == (before, [])


def test_undoing_a_download_restores_where_it_had_got_to(index):
    target = adding.Target(index.path, lambda: index.store, lambda *_: None)
    for page in (1, 2):
        record = Record(Paper(f"p{page}", f"Study of word{page}"), "service", page, vector_of(str(page)))
        adding.add_batches(target, iter([([record], {"checkpoint": page})]), Embedding(), action="fetch")

    index.undo()

    assert (ids(index), index.store.db.setting("checkpoint")) == (["p1"], 1)


@pytest.mark.parametrize("limit", ["MOST_CHANGES", "MOST_REPLACED"])
def test_the_history_is_bounded(index, monkeypatch, limit):
    monkeypatch.setattr(history, limit, 2)
    add(index, *numbered(4))

    for name in ("p0", "p1", "p2"):
        index.remove(name)

    assert [change.subject for change in index.history()] == ["p2", "p1"]


def test_clearing_the_history_leaves_no_trace_of_what_was_removed(index):
    add(index, *numbered(100))
    secret = {"id": "zyzzyva1", "title": "Zyzzyva", "authors": ["Ann Zyzzyva"], "references": ["zyzzyva2"]}
    add_file(index, "zyzzyva.jsonl", secret)
    add_file(index, "kept.jsonl", QUASARS)
    index.remove("zyzzyva1")

    def traces():
        return [path.name for path in index.path.rglob("*") if path.is_file() and b"zzyva" in path.read_bytes()]

    assert traces()
    assert index.history(clear=True) == []
    assert (traces(), index.check()) == ([], [])
    assert index.records("far")[0].source.endswith("kept.jsonl")
