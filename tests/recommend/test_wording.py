import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import normalize

from explorer.recommend.wording import Wording, _predicted_without_each
from explorer.storage.derived.keyword import indexed_text
from explorer.text.terms import terms_of

SENTENCES = st.lists(st.sampled_from(["reward", "hacking", "models", "model", "the", "reef"]), max_size=8).map(" ".join)
TEXTS = st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=9)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(TEXTS)
def test_the_cosines_are_those_of_scikit_learn_s_counts(papers):
    texts = [" ".join(terms_of(indexed_text(*text))) for text in papers]
    counts = CountVectorizer(ngram_range=(1, 2)).fit_transform([*texts, "never empty"]).toarray()[:-1]
    rarity = np.log((len(texts) + 1) / np.maximum((counts > 0).sum(axis=0), 1))
    vectors = normalize((np.log(np.maximum(counts, 1)) + (counts > 0)) * rarity)

    expected = vectors @ vectors.T
    np.fill_diagonal(expected, 1)

    np.testing.assert_allclose(Wording().cosines(papers), expected, atol=1e-6)


def test_each_prediction_is_that_of_a_regression_fitted_without_that_text():
    points, labels = np.random.default_rng(0).normal(size=(8, 3)), np.arange(8) < 3

    fitted = [KernelRidge(alpha=2).fit(np.delete(points, n, axis=0), np.delete(labels, n)) for n in range(8)]

    expected = [model.predict(points)[n] for n, model in enumerate(fitted)]
    np.testing.assert_allclose(_predicted_without_each(points @ points.T, labels), expected, atol=1e-6)
