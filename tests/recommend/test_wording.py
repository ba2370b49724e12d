import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from explorer.recommend.wording import Wording
from explorer.storage.derived.keyword import indexed_text
from explorer.text.terms import terms_of

SENTENCES = st.lists(st.sampled_from(["reward", "hacking", "models", "model", "the", "reef"]), max_size=8).map(" ".join)
TEXTS = st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(TEXTS, TEXTS)
def test_the_cosines_are_those_of_scikit_learn_s_counts(candidates, examples):
    texts = [" ".join(terms_of(indexed_text(*text))) for text in [*candidates, *examples]]
    counts = CountVectorizer(ngram_range=(1, 2)).fit_transform([*texts, "never empty"]).toarray()[:-1]
    rarity = np.log((len(texts) + 1) / np.maximum((counts > 0).sum(axis=0), 1))
    vectors = normalize((np.log(np.maximum(counts, 1)) + (counts > 0)) * rarity)

    expected = vectors[: len(candidates)] @ vectors[len(candidates) :].T

    np.testing.assert_allclose(Wording().cosines(candidates, examples), expected, atol=1e-6)
