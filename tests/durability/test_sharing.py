"""Sharing an index: between processes, and with another person."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow.parquet

from explorer import PaperIndex
from tests.conftest import ROOT
from tests.storage.made_up import add, ids, matching_ids, numbered

WRITER = """
import sys
from explorer import PaperIndex
from tests.storage.made_up import add, numbered

first = int(sys.argv[2])
with PaperIndex.open(sys.argv[1], create=True) as index:
    for start in range(first, first + 80, 10):
        add(index, *numbered(10, start))
        index.remove([f"p{n}" for n in range(start, start + 5)])
"""


def python(*arguments, **pipes):
    return subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, text=True, **pipes)


def test_a_second_writer_says_who_it_waits_for_while_readers_and_marks_do_not_wait(index):
    add(index, *numbered(3))

    with index.store.writing():
        second = python("-m", "explorer", "remove", "p0", "-i", "mine", stderr=subprocess.PIPE)
        assert f"Waiting for process {os.getpid()}" in second.stderr.readline()
        with PaperIndex.open("mine") as reader:
            reader.mark("p1", "liked")
            assert ids(reader.similar("p2", marked="liked")) == ["p1"]
            assert len(reader) == 3

    second.communicate()
    assert (second.returncode, ids(index)) == (0, ["p1", "p2"])


def test_readers_see_whole_states_while_two_processes_make_and_change_an_index(tmp_path):
    writers = [python("-c", WRITER, tmp_path / "shared", first) for first in (0, 1000)]
    index = PaperIndex.open(tmp_path / "shared", create=True)

    def read(_):
        sizes = set()
        while any(writer.poll() is None for writer in writers):
            if index.store.model:
                with index.store.view() as view:
                    keys = view.db.keys()
                    near = view.dense.search(np.ones((1, 384), np.float32), 500)[0]
                    assert np.array_equal(np.sort(near[near >= 0]), keys)
                    matching = view.keyword.search({"studi": 1}, 500)[0]
                    assert set(matching) <= set(keys)
                    assert len(matching) in (len(keys), len(keys) - 5)  # a removal may be a moment ahead
                    sizes.add(len(keys))
        return sizes

    with index, ThreadPoolExecutor(2) as readers:
        sizes = set().union(*readers.map(read, range(2)))
        assert [writer.wait() for writer in writers] == [0, 0]
        assert {size % 5 for size in sizes} == {0}
        assert (len(index), index.check()) == (80, [])


def test_papers_are_found_by_their_words_before_the_writer_has_indexed_them(index, monkeypatch):
    add(index, *numbered(20, abstract="Coral reefs."))
    monkeypatch.setattr(index.store, "refresh_keywords", lambda **_: None)
    add(index, *numbered(2, 19, abstract="Distant quasars."))
    index.remove("p0")

    with index.store.writing(), PaperIndex.open("mine") as reader:
        assert matching_ids(reader, "quasar") == ["p19", "p20"]
        assert sorted(matching_ids(reader, "reef")) == sorted(f"p{n}" for n in range(1, 19))


def test_papers_and_vectors_can_be_given_to_someone_else_with_nothing_private(index, tmp_path):
    library = tmp_path / "zyzzyva.bib"
    library.write_text(
        """@article{ruiz24, title = {Recovery of coral reefs}, author = {Ruiz, Ana}, journal = {Seas}, volume = {7},
        annote = {zyzzyva}, groups = {zyzzyva}, keywords = {zyzzyva}, file = {/home/zyzzyva/reefs.pdf}}
        @article{berg20, title = {Distant quasars}, comment = {zyzzyva}}"""
    )
    index.add(library)
    index.mark("ruiz24", "disliked")
    index.edit("berg20", note="A zyzzyva.")
    index.collect("For the zyzzyva", "berg20")

    index.export(tmp_path / "shared.parquet", private=False)

    with PaperIndex.open("theirs", create=True) as theirs:
        assert theirs.add(tmp_path / "shared.parquet").embedded == 0
        assert np.array_equal(theirs.vectors(), index.vectors())
        assert [(paper.title, paper.citation, paper.mark) for paper in theirs] == [
            (paper.title, paper.citation, None) for paper in index
        ]
    assert b"zyzzyva" not in (theirs.path / "papers.sqlite").read_bytes()
    assert "zyzzyva" not in str(pyarrow.parquet.read_table(tmp_path / "shared.parquet").to_pylist())
