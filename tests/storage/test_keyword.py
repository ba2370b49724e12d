import numpy as np
import pytest

from tests.storage.made_up import add, numbered

WEIGHTS = {"reef": 1.0, "coral": 0.3, "studi": 0.1}


@pytest.fixture(params=["in the folder", "partly newer"])
def view(index, monkeypatch, request):
    """Keys 1 to 60 have "study", 1 to 30 "coral" too, and 21 to 25 and 31 to 35 "reef"."""
    add(index, *numbered(30, abstract="Coral."), *numbered(30, 30, abstract="Sand."))
    if request.param == "partly newer":
        monkeypatch.setattr(index.store, "refresh_keywords", lambda **_: None)
    add(index, *numbered(5, 20, abstract="Coral reef."), *numbered(5, 30, abstract="Sand reef."))
    with index.store.writing(), index.store.view() as view:
        yield view


def test_chosen_papers_get_the_scores_that_a_search_gives(view):
    keys, scores = view.keyword.search(WEIGHTS, 100)

    assert sorted(keys) == list(range(1, 61))
    assert view.keyword.score(WEIGHTS, keys[::-1]) == pytest.approx(scores[::-1])
    assert view.keyword.score({"reef": 1}, np.array([1, 999])).tolist() == [0, 0]


def test_coverage_adds_up_the_weights_of_the_terms_that_each_paper_has(view):
    covered = view.keyword.coverage({"coral": 1, "reef": 2, "quasar": 4}, np.array([60, 21, 1, 31]))

    assert covered.tolist() == [0, 3, 1, 2]


def test_having_gives_the_papers_with_every_term(view):
    assert view.keyword.having(["reef", "coral"]).tolist() == [21, 22, 23, 24, 25]
    assert view.keyword.having(["reef", "quasar"]).tolist() == []


@pytest.mark.parametrize("k", [10, 50])
def test_a_quick_search_has_true_scores_and_is_never_short(view, k):
    assert view.keyword.search(WEIGHTS, k, quick=True)[1] == pytest.approx(view.keyword.search(WEIGHTS, k)[1])
