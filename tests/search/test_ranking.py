"""Ranking over made-up papers with ready vectors, so that there can be more of them than one pool of candidates."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from tests.storage.made_up import add_as_own

MODES = ["hybrid", "dense", "keyword"]
COUNT = 2300


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    random = np.random.default_rng(0)
    themes = random.integers(12, size=COUNT)
    vectors = random.normal(size=(12, 384))[themes] + 1.5 * random.normal(size=(COUNT, 384))
    papers = [
        Paper(
            id=f"p{number}",
            title=f"Study {number} of theme{theme}",
            abstract=" ".join(f"word{each}" for each in random.zipf(1.3, 40) % 300),
            year=2000 + number % 25,
            venue="Rare" if number % 400 == 0 else "Common",
        )
        for number, theme in enumerate(themes)
    ]
    with PaperIndex.open(tmp_path_factory.mktemp("many") / "index", create=True) as index:
        add_as_own(index, papers, vectors)
        yield index


def ids(hits):
    return [hit.paper.id for hit in hits]


@settings(max_examples=12)
@given(k=st.integers(1, 600), mode=st.sampled_from(MODES), diverse=st.booleans(), by_text=st.booleans())
def test_a_papers_place_and_score_do_not_depend_on_k(many, k, mode, diverse, by_text):
    def ask(count):
        options = {"k": count, "mode": mode, "diverse": diverse}
        return many.search("theme3 word2", **options) if by_text else many.similar(["p1", "p2"], **options)

    everything = ask(10**12)

    assert ask(k) == everything[:k]
    assert [hit.rank for hit in everything] == list(range(1, len(everything) + 1))
    assert [hit.score for hit in everything] == sorted((hit.score for hit in everything), reverse=True)
    assert len(set(ids(everything))) == len(everything)


@pytest.mark.parametrize("text", ["theme3 word2", "theme3 theme4 word2 word9 word30 word77 word120"])
def test_no_paper_is_ranked_below_one_with_a_lower_score(many, text):
    for hits in (many.search(text, k=COUNT), many.similar([f"p{n}" for n in range(7)], k=COUNT, unlike="p9")):
        sums = [hit.why.dense + hit.why.keyword for hit in hits]

        assert sums == pytest.approx([hit.score for hit in hits], abs=1e-6)
        assert sums == pytest.approx(sorted(sums, reverse=True), abs=1e-6)


def test_dense_mode_is_plain_cosine(many):
    cosines = many.vectors() @ many.vectors()[7]
    expected = np.argsort(-cosines)[1:301]

    hits = many.similar("p7", k=300, mode="dense")

    assert [hit.similarity for hit in hits] == pytest.approx(cosines[expected], abs=1e-3)
    assert ids(hits[:20]) == [f"p{number}" for number in expected[:20]]
    assert [hit.score for hit in hits] == pytest.approx([hit.similarity for hit in hits])


@pytest.mark.parametrize("mode", ["hybrid", "dense"])
def test_asking_for_more_than_there_are_gives_all_but_the_example(many, mode):
    assert set(ids(many.similar("p7", k=5000, mode=mode))) == {f"p{number}" for number in range(COUNT)} - {"p7"}


@pytest.mark.parametrize("mode", MODES)
def test_a_filter_finds_papers_that_rank_far_below_the_top(many, mode):
    assert set(ids(many.search("study of theme5", mode=mode, venue="rare"))) == {f"p{n}" for n in range(0, COUNT, 400)}
    assert [hit.paper.year for hit in many.similar("p7", k=40, mode=mode, year=2003)] == [2003] * 40


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("least", [-1, 0.02, 0.3, 0.99])
def test_min_similarity_leaves_out_exactly_the_less_similar(many, mode, least):
    everything = many.similar(["p7", "p8"], k=COUNT, mode=mode)

    kept = many.similar(["p7", "p8"], k=COUNT, mode=mode, min_similarity=least)

    assert set(ids(kept)) == {hit.paper.id for hit in everything if hit.similarity >= least}


def test_equal_scores_keep_the_order_of_adding(index):
    twins = [Paper(id=name, title="Editorial", doi=f"10.1000/{name}") for name in "cab"]
    index.add(twins)

    for mode in MODES:
        assert ids(index.search("editorial", mode=mode)) == ["c", "a", "b"]


def test_keyword_mode_returns_only_papers_that_share_a_word(many):
    with_word = {paper.id for paper in many if paper.title.endswith("theme11")}

    assert len(with_word) > 100
    assert set(ids(many.search("theme11", k=COUNT, mode="keyword"))) == with_word
    assert many.search("zebra", mode="keyword") == []


def test_an_empty_index_has_no_hits(index):
    assert index.search("anything") == []
    index.add([Paper(id="only", title="Coral reefs")])
    assert index.similar("only") == []
    index.remove("only")
    assert [index.search("coral", mode=mode) for mode in MODES] == [[], [], []]


@pytest.mark.parametrize(("options", "message"), [({"k": 0}, "at least 1"), ({"mode": "fuzzy"}, "not a mode")])
def test_a_request_that_cannot_be_met_is_refused(many, options, message):
    with pytest.raises(InvalidArgument, match=message):
        many.search("theme1", **options)


def test_words_count_for_less_where_the_recorded_scale_of_the_cosines_is_narrow(index):
    random = np.random.default_rng(0)
    own = random.normal(size=(30, 384))
    own[1] = own[0] + random.normal(size=384)
    shared = "alpha beta gamma delta"
    titles = [f"{shared} epsilon", "near in meaning", f"{shared} zeta", *(f"filler {n}" for n in range(27))]
    vectors = own / np.linalg.norm(own, axis=1, keepdims=True) + 2 * np.eye(384)[0]
    index.add([Paper(id=f"p{n}", title=title) for n, title in enumerate(titles)], vectors=vectors)

    assert ids(index.similar("p0", k=2)) == ["p2", "p1"]
    assert 0 < index.store.db.setting("unrelated_cosine") < 0.15
    with index.store.db.transaction():
        index.store.db.set("unrelated_cosine", 0.8)
    assert ids(index.similar("p0", k=2)) == ["p1", "p2"]


def test_a_vector_finds_the_papers_in_the_order_of_their_cosines(many):
    vector = many.vectors()[7]

    for form in (vector, 3 * vector[None], vector.tolist()):
        assert ids(many.search(form, 30)) == ["p7", *ids(many.similar("p7", 29, mode="dense"))]
    assert {hit.paper.year for hit in many.search(vector, year=2003)} == {2003}


@pytest.mark.parametrize(
    ("vector", "message"),
    [
        ([0.5, 0.5], "has 2 numbers"),
        ([0] * 384, "not all of them zero"),
        ([np.nan] * 384, "finite"),
        (np.eye(384), "one row"),
    ],
)
def test_a_vector_that_cannot_be_compared_is_refused(many, vector, message):
    with pytest.raises(InvalidArgument, match=message):
        many.search(vector)
