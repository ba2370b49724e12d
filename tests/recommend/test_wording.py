import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from explorer.recommend.wording import shared_wording, tfidf_cosines

TEXT = st.lists(st.sampled_from(["reward", "hacking", "models", "model", "the", "reef"]), max_size=12).map(" ".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=6)


@settings(max_examples=50)
@given(TEXTS, TEXTS)
def test_the_cosines_are_those_of_scikit_learn_s_counts(candidates, examples):
    texts = [*candidates, *examples]
    counts = CountVectorizer(ngram_range=(1, 2)).fit_transform([*texts, "never empty"]).toarray()[:-1]
    idf = np.log((len(texts) + 1) / np.maximum((counts > 0).sum(axis=0), 1))
    vectors = normalize((np.log(np.maximum(counts, 1)) + (counts > 0)) * idf)

    expected = vectors[: len(candidates)] @ vectors[len(candidates) :].T

    np.testing.assert_allclose(tfidf_cosines(candidates, examples), expected, atol=1e-6)


def test_the_words_of_a_disliked_text_count_against_a_candidate():
    candidates = ["migraine trial in rats", "migraine trial in adults"]

    in_rats, in_adults = shared_wording(candidates, ["a migraine trial"], ["pain in rats"])

    assert in_rats < in_adults
