import numpy as np
import pytest

from explorer import Paper


@pytest.fixture
def papers(seeds):
    return [Paper(each.id, each.title, each.abstract) for each in list(seeds)[:8]]


def kinds(report):
    return [notice.kind for notice in report.notices]


def rotated(vectors):
    """As a model of the same size and quality would give them: with the same cosines, in another space."""
    return vectors @ np.linalg.qr(np.random.default_rng(0).normal(size=(384, 384)))[0]


def test_vectors_from_the_index_s_own_model_are_recognised(index, seeds, papers):
    report = index.add(papers, vectors=seeds.vectors()[:8])

    assert (report.embedded, kinds(report), index.store.db.foreign_vector_count()) == (0, [], 0)


def test_another_model_s_vectors_are_stored_and_known_as_such_until_they_go(index, seeds, papers):
    count = index.store.db.foreign_vector_count

    report = index.add(papers, vectors=rotated(seeds.vectors()[:8]))

    assert (report.embedded, kinds(report), count()) == (0, ["foreign_vectors"], 8)
    assert np.allclose(index.vectors(), rotated(seeds.vectors()[:8]), atol=1e-3)
    index.add(papers[:3], vectors=seeds.vectors()[:3])
    index.remove(papers[-1])
    assert count() == 4
    assert [(index.undo(), count())[1] for _ in range(3)] == [5, 8, 0]
    assert (index.redo().added, count()) == (8, 8)
    index.reindex()
    assert count() == 0


def test_another_model_s_vectors_do_not_pass_for_ours_in_a_second_index(index, seeds, papers, tmp_path):
    index.add(papers, vectors=rotated(seeds.vectors()[:8]))

    with index.open(tmp_path / "second", create=True) as second:
        assert second.add(index.path).embedded == 8
        second.undo()
        index.export(tmp_path / "all.parquet")
        assert second.add(tmp_path / "all.parquet").embedded == 8
