"""What people type: authors' names, misspellings, acronyms, and two things at once."""

import shutil

import pytest

from explorer import Paper, PaperIndex

PAPERS = [
    Paper("ants", "Trail laying in ants", "Scouts mark a path to food.", ("Zoë Müller-Okafor", "Li Wei")),
    Paper("wasps", "Nest building in wasps", "Queens chew wood into paper.", ("Zoë Müller-Okafor",)),
    Paper("trails", "Ant trails", "Ant trails branch, and ant trails fade.", ("Tomas J. Brandvold",)),
    Paper("walks", "Monte Carlo sampling", "Monte Carlo methods draw random samples.", ("Ann Green",)),
    Paper("chains", "Faster Monte Carlo chains", "We speed up mixing.", ("Li Wei",)),
    Paper("hotels", "The history of hotels", "Guests arrived by train.", ("Monte Carlo",)),
    Paper("leaves", "Why leaves are green", "Green pigment absorbs red light.", ("Ravi Natarajan",)),
    Paper("visions", "Hallucination in chatbots", "Hallucinations are fluent and false.", ("Ravi Natarajan",)),
    Paper("acronym", "Notes on care", "Gardens need water, sun and soil. We also tried QXZ on the roses in spring."),
]


@pytest.fixture(scope="module")
def library(seeds_folder, tmp_path_factory):
    with PaperIndex.open(shutil.copytree(seeds_folder, tmp_path_factory.mktemp("typed") / "library")) as index:
        index.add(PAPERS)
        yield index


def ids(hits):
    return [hit.paper.id for hit in hits]


def kinds(hits):
    return [each.kind for each in hits.notices]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Müller-Okafor ant trails",
        "ant trails zoe muller okafor",
        "papers by Muller-Okafor, Zoe on ant trails",
        "Z. Okafor's ant trails",
        "Okafor et al. ant trails",
    ],
)
def test_a_name_finds_its_authors_paper_on_the_topic(library, text):
    hits = library.search(text)

    assert ids(library.search("ant trails"))[0] == "trails"
    assert set(ids(hits)[:2]) == {"ants", "trails"}
    assert [hit.paper.id for hit in hits if hit.why.author] == ["ants", "wasps"]
    assert "unknown_word" not in kinds(hits)


def test_a_name_alone_lists_its_authors_papers(library):
    hits = library.search("Ravi Natarajan")

    assert set(ids(hits)[:2]) == {"leaves", "visions"}
    assert (hits[0].note, hits.notices) == ("By Ravi Natarajan.", [])
    assert ids(library.search("Tomas Brandvold", 1)) == ["trails"]


@pytest.mark.parametrize("text", ["Monte Carlo sampling", "Green pigment", "green pigment", "Ravi Wei"])
def test_words_are_not_taken_for_the_name_of_an_author_who_is_not_meant(library, text):
    lifted = {hit.paper.id for hit in library.search(text, 100) if hit.why.author}

    assert lifted.isdisjoint({"hotels", "walks", "leaves"})


def test_an_authors_papers_must_still_pass_the_filters(library):
    assert {"leaves", "visions"}.isdisjoint(ids(library.search("Ravi Natarajan", year=2025)))


def test_a_match_of_an_acronym_says_why_its_similarity_is_low(library):
    hits = library.search("QXZ")

    assert (hits[0].paper.id, hits.notices) == ("acronym", [])
    assert hits[0].similarity < 0.35
    assert hits[0].note == "Found by its words, whatever the similarity: QXZ."


def test_a_least_similarity_does_not_drop_an_exact_match_silently(library, caplog):
    hits = library.search("QXZ", min_similarity=0.5)

    assert [(each.kind, each.facts["ids"]) for each in hits.notices] == [("exact_matches_left_out", ["acronym"])]
    assert 'mode="keyword"' in caplog.text


def test_a_filter_is_blamed_only_when_it_hides_the_close_papers(library):
    hidden = library.search("optimal transport", author="Monte Carlo")

    assert (kinds(hidden), hidden.nothing_close) == (["narrow_filter"], True)
    assert kinds(library.search("QXZ", author="Monte Carlo")) == ["narrow_filter"]
    assert "narrow_filter" not in kinds(library.search("medieval French poetry", author="Li Wei"))
    assert "narrow_filter" in kinds(
        library.related("We study reward hacking in language models.", author="Monte Carlo")
    )


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_the_only_paper_with_both_words_is_above_many_about_one(index, mode):
    about_one = [
        Paper(f"{word}{n}", f"{word} {n}", f"{word} studies. More on {word}, and {word} again.")
        for word in ("diffusion", "protein")
        for n in range(8)
    ]
    filler = "We describe the apparatus, the samples, the results and their limits at some length. " * 2
    index.add([*about_one, Paper("both", "A new method", f"{filler} It uses diffusion to shape a protein.")])

    assert ids(index.search("diffusion protein", 1, mode=mode)) == ["both"]


@pytest.mark.parametrize(
    "text", ["making models forget training data", "making a model forget some of its training data"]
)
def test_a_paper_is_not_rewarded_for_having_a_query_s_filler_word(index, text):
    about = Paper("about", "Machine unlearning", "Models should forget part of their training data on request.")
    beside = Paper("beside", "Decision making for robots", "We train models on traffic data. Drivers forget signs.")
    index.add([about, beside, *(Paper(f"other{n}", f"Models of reef {n}", "Training data.") for n in range(8))])

    assert ids(index.search(text, 1)) == ["about"]


def test_marks_bring_no_words_of_their_own_to_highlight(seeds):
    seeds.mark("icml2025-10", "liked")

    shown = {word.lower() for hit in seeds.search("transport", 38, feedback=True) for word in hit.why.terms}

    assert shown
    assert all(word.startswith("transport") for word in shown)
