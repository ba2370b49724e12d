import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from explorer import PaperIndex
from explorer.errors import InvalidArgument
from explorer.ingest import adding
from explorer.ingest.embedding import Embedding
from explorer.paper import Paper, Record
from explorer.storage.sql import history
from tests.ingest.works import PREPRINT, PUBLISHED, QUASARS, RECORDS, add_file, everything, new_index
from tests.storage.made_up import add, ids, matching_ids, nearest_ids, numbered, vector_of

MARKS = ["liked", "disliked", "seen", None]
CHANGES = {
    "add": lambda index, paper, other, number: add(index, *RECORDS[number:], {"id": paper.id, "year": 1990 + number}),
    "remove": lambda index, paper, other, number: index.remove(paper),
    "edit": lambda index, paper, other, number: index.edit(paper, title=f"Title {number}", note="A note."),
    "collect": lambda index, paper, other, number: index.collect("Thesis", [paper, other], remove=number < 2),
    "merge": lambda index, paper, other, number: index.merge([paper, other]),
    "split": lambda index, paper, other, number: index.split(paper),
    "mark": lambda index, paper, other, number: index.mark([paper, other], MARKS[number % 4]),
}


@settings(max_examples=10, phases=[Phase.generate])
@given(
    st.lists(st.tuples(st.sampled_from([*CHANGES, "undo", "undo", "redo"]), st.integers(0, 7)), min_size=8, max_size=12)
)
def test_any_sequence_of_changes_undone_and_redone_gives_back_each_state(steps):
    with new_index() as index:
        add(index, *RECORDS[::2], *numbered(5), PUBLISHED)
        states, place = [[], everything(index)], 1

        def move(step):
            nonlocal place
            place += step
            index.undo() if step < 0 else index.redo()
            assert (len(index.history()), everything(index)) == (place, states[place])

        for name, number in steps:
            if name == "undo" and place > 1:
                move(-1)
            elif name == "redo" and place < len(states) - 1:
                move(+1)
            elif name in CHANGES:
                papers = list(index)
                with index.recording() as made, suppress(InvalidArgument):  # as for splitting a single record
                    CHANGES[name](index, papers[number % min(3, len(papers))], papers[-1], number)
                if made:
                    place += 1
                    states[place:] = [everything(index)]
                assert everything(index) == states[place]

        while place:
            move(-1)
        while index.history(undone=True):
            move(+1)
        assert (place, index.check()) == (len(states) - 1, [])


def test_a_removed_paper_comes_back_whole_and_is_found_again(index):
    add(index, *numbered(3))
    index.mark("p1", "liked")
    index.remove("p1")

    change = index.undo()

    assert (change.action, change.subject, change.removed) == ("remove", "p1", 1)
    assert ids(index) == ["p0", "p1", "p2"]
    assert matching_ids(index, "word1", marked="liked") == nearest_ids(index, vector_of("Study of word1"), 1) == ["p1"]


def test_undo_takes_back_a_wrong_like_and_nothing_else(index):
    add(index, *numbered(3))
    index.mark(["p0", "p1"], "liked")
    index.mark(["p1", "p2"], "liked")

    change = index.undo()

    assert (change.action, change.subject, change.updated) == ("mark", "liked: p2", 1)
    assert [paper.mark for paper in index] == ["liked", "liked", None]
    assert (index.redo(), index.get("p2").mark) == (change, "liked")


def test_a_like_on_a_merged_paper_does_not_outlive_undo(index):
    add(index, *numbered(2))
    index.merge("p0", "p1")
    index.mark("p1", "liked")

    assert [index.undo().action, index.undo().action] == ["mark", "merge"]
    assert [(paper.id, paper.mark) for paper in index] == [("p0", None), ("p1", None)]


def test_marks_push_only_older_marks_out_of_the_history(index, monkeypatch):
    monkeypatch.setattr(history, "MOST_CHANGES", 2)
    monkeypatch.setattr(history, "MOST_MARKINGS", 3)
    add(index, *numbered(5))
    index.edit("p0", year=2020)
    for paper in list(index):
        index.mark(paper, "liked")

    assert [index.undo().action for _ in range(4)] == ["mark", "mark", "mark", "edit"]
    assert (index.get("p0").year, ids(index.papers(marked="liked"))) == (None, ["p0", "p1"])


@pytest.mark.parametrize("way_back", ["redo", "add"])
def test_marks_that_the_history_lacks_come_back_with_their_papers(index, caplog, monkeypatch, way_back):
    monkeypatch.setattr(history, "MOST_MARKINGS", 0)
    add(index, *numbered(2), {"id": "p2", "title": "Seen before", "mark": "seen"})
    index.mark(["p0", "p1"], "liked")

    index.undo()

    assert "had a mark: p0, p1." in caplog.text
    if way_back == "redo":
        index.redo()
        assert [paper.mark for paper in index] == ["liked", "liked", "seen"]
    else:
        add(index, *numbered(1), {"id": "p1", "title": "Another work"}, {"id": "p2", "title": "Seen before"})
        assert [paper.mark for paper in index] == ["liked", None, None]


def test_a_new_change_ends_what_can_be_redone(index):
    add(index, *numbered(2))
    index.remove("p0")
    index.undo()
    index.mark("p1", None)  # which changes nothing
    assert [change.action for change in index.history(undone=True)] == ["remove"]

    index.mark("p1", "liked")

    with pytest.raises(InvalidArgument, match="nothing to redo"):
        index.redo()


def test_undo_and_redo_refuse_a_change_other_than_the_one_that_is_meant(index):
    add(index, *numbered(2))
    with index.recording() as mine, ThreadPoolExecutor(1) as elsewhere:
        index.mark("p0", "liked")
        elsewhere.submit(index.remove, "p1").result()

    assert [change.subject for change in mine] == ["liked: p0"]
    with pytest.raises(InvalidArgument, match="the next to undo is 3, remove p1"):
        index.undo(mine[0])
    removal = index.undo()
    assert index.undo(mine[0].number) == mine[0]
    with pytest.raises(InvalidArgument, match="the next to redo is 2"):
        index.redo(removal)
    assert (ids(index), index.get("p0").mark) == (["p0", "p1"], None)


def test_a_mark_is_undone_and_redone_while_another_writer_works(index):
    add(index, *numbered(1))

    with index.store.writing():
        index.mark("p0", "liked")
        assert (index.undo().action, index.get("p0").mark) == ("mark", None)
        assert (index.redo().action, index.get("p0").mark) == ("mark", "liked")


def test_the_history_gives_the_counts_that_each_add_reported(index):
    reports = [
        add_file(index, "a.jsonl", PREPRINT, PUBLISHED, QUASARS),
        add_file(index, "b.jsonl", PREPRINT, QUASARS | {"year": 2021}, *numbered(2)),
        add_file(index, "c.jsonl", PREPRINT),
    ]

    counts = [(each.added, each.updated, each.removed) for each in reversed(index.history())]
    assert counts == [(each.added, each.updated, 0) for each in reports] == [(2, 1, 0), (2, 1, 0), (0, 0, 0)]


def test_an_add_that_another_thread_stops_leaves_a_whole_index_and_can_be_undone(index):
    class Stopped(Exception):
        pass

    under_way, stop = threading.Event(), threading.Event()

    def progress(task, done, total):
        if task == "Embedding" and done:
            under_way.set()
            stop.wait(60)
            raise Stopped

    def job():
        with PaperIndex(index.path, progress=progress) as own, own.recording() as made, suppress(Stopped):
            own.add(numbered(70, 1))
        return made

    add(index, *numbered(1))
    before = everything(index)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        assert under_way.wait(120)
        stop.set()
        (change,) = running.result()

    assert (change.finished, change.added, index.info().pending) == (False, 70, 6)
    assert matching_ids(index, "word70") == ["p70"]
    assert index.check() == ["6 of the papers wait to be embedded."]
    index.undo(change)
    assert (everything(index), index.check()) == (before, [])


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

    assert [(each.action, each.added, each.updated) for each in index.history()] == [("collect", 0, 1), ("add", 1, 1)]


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
    index.redo()
    assert (ids(index), index.store.db.setting("checkpoint")) == (["p1", "p2"], 2)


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


def test_clearing_the_history_erases_replaced_notes_emptied_collections_and_queries(index):
    target = adding.Target(index.path, lambda: index.store, lambda *_: None)
    page = [Record(Paper("new", "A fetched paper"), "arxiv", 1)], {"fetch arxiv zyzzyva": {"start": 1}}
    adding.add_batches(target, iter([page]), Embedding(), action="fetch", subject="arxiv zyzzyva")
    imported = QUASARS | {"note": "A zyzzyva. " * 2000, "collections": ["Zyzzyva 1", "Kept"]}
    add_file(index, "a.jsonl", imported, PREPRINT | {"note": "Still mine."}, *numbered(1))
    index.edit("p0", note="Another zyzzyva. " * 2000)
    index.collect("Zyzzyva 2", "p0")
    for paper, collection in (("far", "Zyzzyva 1"), ("p0", "Zyzzyva 2")):
        index.edit(paper, note="")
        index.collect(collection, paper, remove=True)
    before = list(index)

    index.history(clear=True)

    assert not [path for path in index.path.rglob("*") if path.is_file() and b"zzyva" in path.read_bytes()]
    assert (list(index), index.check()) == (before, [])
    index.collect("Later", ["far", "pre"])  # which makes them from their records again
    assert [(each.note, each.collections) for each in index][1:3] == [
        ("", ("Kept", "Later")),
        ("Still mine.", ("Later",)),
    ]
