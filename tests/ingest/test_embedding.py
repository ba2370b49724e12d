import numpy as np
import pytest

from explorer import PaperIndex
from explorer.errors import ModelMismatch, ModelUnavailable
from tests.embedding.conftest import WIDTH, make_model  # noqa: F401
from tests.storage.made_up import add, ids, numbered


def interrupting(index):
    """The same index, on which Ctrl-C is pressed once some vectors are stored."""

    def progress(task, done, total):
        if task == "Embedding" and done:
            raise KeyboardInterrupt

    return PaperIndex.open(index.path, progress=progress)


def test_an_interrupted_add_is_searchable_and_resumes(index, caplog):
    with pytest.raises(KeyboardInterrupt):
        interrupting(index).add(numbered(100))
    waiting = index.info().pending

    assert 0 < waiting < 100
    assert ids(index.search("word99", mode="keyword")) == ["p99"]
    assert f"{waiting} papers still wait" in caplog.text
    assert index.add(numbered(100)).embedded == waiting
    assert index.check() == []


@pytest.mark.parametrize("other", [{"model": "all-MiniLM-L12-v2"}, {"precision": "fp32"}])
def test_another_model_is_refused_with_a_pointer_to_reindex(seeds, other):
    with pytest.raises(ModelMismatch, match="paper-explorer reindex --"):
        seeds.add(numbered(1), **other)

    assert len(seeds) == 38


def test_the_recorded_model_is_accepted_by_its_short_name(seeds):
    assert seeds.add(numbered(1), model="all-MiniLM-L6-v2").added == 1


def test_a_model_that_cannot_be_used_changes_nothing(seeds, tmp_path):
    before = seeds.info()

    with pytest.raises(ModelUnavailable):
        seeds.reindex(str(tmp_path / "no-model"))

    assert seeds.info() == before


def test_reindex_keeps_the_old_vectors_until_the_new_are_complete(index, make_model, tmp_path, monkeypatch):  # noqa: F811
    add(index, *numbered(100))
    old, neighbours, tiny = index.vectors(), ids(index.similar("p0")), str(make_model())

    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("PAPER_EXPLORER_CACHE", str(tmp_path / "cache"))
        with pytest.raises(KeyboardInterrupt):
            interrupting(index).reindex(tiny)
    assert np.array_equal(index.vectors(), old)
    assert ids(index.similar("p0")) == neighbours

    add(index, {"id": "p0", "title": "Study of word0", "abstract": "coral reef"}, *numbered(1, 100))
    index.remove("p1")
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path / "cache"))
    totals = set()
    PaperIndex.open(index.path, progress=lambda task, _, total: totals.add((task, total))).reindex(tiny)

    assert ("Embedding", 100 - 64 + 2) in totals
    assert (index.info().model.name, index.vectors().shape, index.check()) == (tiny, (100, WIDTH), [])
    with PaperIndex.open("fresh", create=True, model=tiny) as fresh:
        fresh.add(list(index))
        assert np.array_equal(index.vectors(), fresh.vectors())
