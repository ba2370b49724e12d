"""Typos, and the filter that "X not for Y" means."""

import shutil

import pytest

from explorer import Paper, PaperIndex

PAPERS = [
    Paper("visions", "Hallucination in chatbots", "Hallucinations are fluent and false.", ("Ana Samplin",)),
    Paper("walks", "Monte Carlo sampling", "Learning without forgetting needs sampling at every station."),
    Paper("twins", "Batches and patches", "A batch is not a patch."),
]


@pytest.fixture(scope="module")
def library(seeds_folder, tmp_path_factory):
    with PaperIndex.open(shutil.copytree(seeds_folder, tmp_path_factory.mktemp("spelling") / "library")) as index:
        index.add(PAPERS)
        yield index


def facts(hits, kind):
    return [each.facts for each in hits.notices if each.kind == kind]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rewrad hakcing", "reward hacking"),
        ("machine unlerning", "machine unlearning"),
        ("Halucinations in chatbots", "hallucinations in chatbots"),
        ("halucinnation", "hallucination"),
    ],
)
def test_a_clear_typo_gives_the_hits_of_the_right_spelling_and_says_so(library, typed, meant):
    hits = library.search(typed)

    assert [(hit.paper.id, hit.score) for hit in hits] == [(hit.paper.id, hit.score) for hit in library.search(meant)]
    assert [(each.kind, each.facts) for each in hits.notices] == [("corrected", {"typed": typed, "corrected": meant})]


def test_as_typed_only_suggests(library):
    hits = library.search("rewrad hakcing", as_typed=True)

    assert [each["suggestion"] for each in facts(hits, "unknown_word")] == ["reward", "hacking"]
    assert not any(hit.why.terms for hit in hits)


def test_the_text_of_about_is_corrected_too(library):
    assert facts(library.similar("walks", about="rewrad"), "corrected")
    assert not facts(library.similar("walks", about="rewrad", as_typed=True), "corrected")


@pytest.mark.parametrize("word", ["MODLES", "ReWrad", "by Rewrad", "samplin", "statin", "modelo", "xreward"])
def test_a_name_an_acronym_and_a_real_word_of_any_language_are_never_corrected(library, word):
    assert not facts(library.search(f"language models {word}"), "corrected")


def test_words_like_no_other_are_only_named_and_in_one_notice(library):
    assert library.search("zzyzxq MODLES models").notices[0].text == "No paper has 'zzyzxq' or 'MODLES'."


@pytest.mark.parametrize(
    "text",
    [
        "unlearning not for language models",
        "unlearning, but not in language models",
        "unlearning without language models",
        "unlearning (excluding language models)",
    ],
)
def test_a_negation_is_offered_its_filter(library, text):
    (offer,) = facts(library.search(text), "negation")

    assert (offer["topic"], offer["without"]) == ("unlearning", "language models")
    assert offer["arguments"] == "unlearning --without 'language models'"


@pytest.mark.parametrize("text", ["learning without forgetting", "attention is not explanation", "not", "to be or not"])
def test_a_statement_or_a_phrase_in_use_is_no_negation(library, text):
    assert not facts(library.search(text), "negation")
