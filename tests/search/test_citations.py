"""Votes and co-citation, among papers on pruning that all build on one with older words."""

from dataclasses import replace

import pytest

from explorer import Paper, PaperIndex

QUERY = "pruning neural networks"
DRAFT = "We prune the weights of neural networks to make them sparse and fast, and compare several pruning criteria."
MISSING = "doi:10.1000/not-here"
RECENT = [
    Paper(
        f"recent{n}",
        f"Pruning neural networks for {use}",
        f"We prune weights so that networks for {use} become sparse.",
        year=2024,
        references=("classic", *([MISSING, "unfetchable"] if n < 5 else []), *(["reefs", "tides"] if n == 7 else [])),
    )
    for n, use in enumerate(["vision", "speech", "text", "graphs", "robots", "music", "maps", "games"])
]
OTHERS = [
    Paper("classic", "Optimal brain damage", "Second derivatives show which connections can be deleted.", year=1990),
    Paper("rival", "Wider neural networks", "Adding hidden units improves the fit.", year=1991),
    Paper("reefs", "Coral bleaching", "Warm water makes corals expel their algae.", year=2001),
    Paper("tides", "Tidal flats", "Mud is laid down twice a day.", year=2002),
    Paper("shores", "Sandy beaches", "Waves move sand along the coast.", year=2003),
]


def build(folder, papers):
    index = PaperIndex.open(folder, create=True)
    index.add(papers)
    return index


@pytest.fixture(scope="module")
def citing(tmp_path_factory):
    with build(tmp_path_factory.mktemp("citing") / "index", RECENT + OTHERS) as index:
        yield index


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    papers = [replace(paper, references=()) for paper in RECENT + OTHERS]
    with build(tmp_path_factory.mktemp("plain") / "index", papers) as index:
        yield index


def ids(hits):
    return [hit.paper.id for hit in hits]


def scored(hits):
    return [(hit.paper.id, pytest.approx(hit.score)) for hit in hits]


def hit_of(hits, name):
    return next(hit for hit in hits if hit.paper.id == name)


def notice_of(hits, kind):
    return next(each for each in hits.notices if each.kind == kind)


def test_prior_lifts_what_the_nearest_papers_cite_and_says_why(citing):
    ordinary, prior = citing.search(QUERY, 20), citing.search(QUERY, 20, prior=True)

    assert ids(ordinary).index("rival") < ids(ordinary).index("classic")
    assert ids(prior).index("classic") < ids(prior).index("rival")
    classic = hit_of(prior, "classic")
    assert "cited by 8 of the 8 nearest papers" in classic.note
    assert classic.score == pytest.approx(classic.why.dense + classic.why.keyword + classic.why.citations)
    assert [hit.score for hit in prior] == sorted((hit.score for hit in prior), reverse=True)


@pytest.mark.parametrize("mode", ["hybrid", "dense", "keyword"])
def test_papers_that_a_filter_leaves_out_still_vote(citing, mode):
    hits = citing.search(QUERY, prior=True, year="-1999", mode=mode)

    assert set(ids(hits)) == {"classic", "rival"}
    assert "cited by 8 of" in hit_of(hits, "classic").note


def test_an_example_votes_too_and_is_never_a_hit(citing):
    hits = citing.similar("recent7", 20, prior=True)

    assert "recent7" not in ids(hits)
    assert "cited by 1 of" in hit_of(hits, "tides").note
    assert ids(hits).index("tides") < ids(hits).index("shores")


def test_a_query_that_is_a_papers_own_abstract_does_not_silence_the_voters(citing):
    citing_only = citing.search(RECENT[0].text, 20, prior=True)

    assert hit_of(citing_only, "classic").why.citations > 0.3 * citing_only[2].score


def test_a_much_cited_work_that_is_missing_is_named_with_the_way_to_add_it(citing, caplog):
    for hits in (citing.search(QUERY, prior=True), citing.related(DRAFT)):
        assert notice_of(hits, "missing_works").facts == {"ids": [MISSING], "counts": [5], "arguments": MISSING}
    assert f"add(['{MISSING}'])" in caplog.text


def test_a_drafts_hit_says_how_many_of_the_nearest_papers_cite_it_even_those_already_cited(citing):
    hits = citing.related(DRAFT, cited=RECENT)

    assert "cited by 8 of" in hit_of(hits, "classic").note
    assert "Relates to" in hit_of(hits, "classic").note


def test_similar_lifts_a_paper_that_is_cited_together_with_the_example(citing, plain):
    assert ids(plain.similar("reefs", 20)).index("classic") > ids(citing.similar("reefs", 20)).index("classic")
    assert "Cited together with your example" in hit_of(citing.similar("reefs"), "tides").note
    assert scored(citing.similar("reefs", mode="dense")) == scored(plain.similar("reefs", mode="dense"))


def test_an_ordinary_search_ignores_references(citing, plain):
    assert scored(citing.search(QUERY, 20)) == scored(plain.search(QUERY, 20))


def test_with_no_references_prior_changes_nothing_and_says_why(plain):
    for ask in (lambda **more: plain.search(QUERY, **more), lambda **more: plain.similar("recent0", **more)):
        assert scored(ask(prior=True)) == scored(ask())
        assert "No paper in this index has a reference list" in notice_of(ask(prior=True), "no_reference_lists").text
        assert not ask().notices
