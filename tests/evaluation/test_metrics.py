import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from explorer.evaluation.metrics import average_precision, estimate, ndcg, recall

NAMES = st.sampled_from([f"d{number}" for number in range(25)])


@given(
    ranking=st.lists(NAMES, min_size=1, unique=True),
    grades=st.dictionaries(NAMES, st.integers(0, 3), min_size=1),
    least=st.integers(1, 2),
)
def test_metrics_agree_with_trec_eval(ranking, grades, least):
    judge = pytrec_eval.RelevanceEvaluator({"q": grades}, {"ndcg_cut.10", "recall.5", "map"}, relevance_level=least)
    expected = judge.evaluate({"q": {name: -float(rank) for rank, name in enumerate(ranking)}})["q"]
    relevant = {name for name, grade in grades.items() if grade >= least}

    assert ndcg(ranking, grades) == pytest.approx(expected["ndcg_cut_10"])
    assert recall(ranking, relevant, 5) == pytest.approx(expected["recall_5"])
    assert average_precision(ranking, relevant) == pytest.approx(expected["map"])


def test_the_interval_is_about_two_standard_errors_each_way():
    mean, low, high = estimate([0, 1] * 200)

    assert (low, mean, high) == pytest.approx((0.451, 0.5, 0.549), abs=0.006)
