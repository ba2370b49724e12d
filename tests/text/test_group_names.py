import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.paper import Paper
from explorer.text.group_names import name_groups

BOILERPLATE = "In this paper we propose a novel model. Extensive experiments show that our method improves results."


def titled(*titles):
    return [Paper(title=title) for title in titles]


def written(*titles):
    return [Paper(title=title, abstract=BOILERPLATE) for title in titles]


HACKING = (
    "Mitigating Reward Hacking in RLHF",
    "Reward Hacking Under Distribution Shift",
    "Why RLHF Invites Reward Hacking",
)
GRAPHS = ("Oversmoothing in Graph Neural Networks", "Graph Neural Networks for Routing", "On a Graph Neural Network")


@pytest.mark.parametrize("papers", [titled, written])
def test_names_say_the_subject_and_not_what_every_abstract_says(papers):
    assert name_groups([papers(*HACKING), papers(*GRAPHS)]) == ["reward hacking, RLHF", "graph neural networks"]


def test_two_papers_are_named_for_what_they_share():
    (name,) = name_groups([titled("Coral Bleaching in the Red Sea", "Heat Waves and Coral Bleaching")])

    assert name.split(", ")[0] == "coral bleaching"


def test_a_word_that_the_papers_share_beats_a_phrase_that_only_one_has():
    group = titled("Erosion under Tidal Barrages", "Chalk Cliffs and Their Erosion", "Dune Grasses against Erosion")

    assert name_groups([group, titled("Erosion of Trust", "Voter Turnout", "Voter Turnout Abroad")])[0] == "erosion"


def test_a_name_opens_with_what_most_of_the_group_is_about():
    reefs = titled(*["On Coral Reefs"] * 16, *["Parrot Fish on Coral Reefs"] * 4)
    coasts = titled(*["Coral Reefs and Mangroves"] * 8, *["On Mangroves"] * 12)

    assert name_groups([reefs, coasts])[0] == "coral reefs, parrot fish"


def test_a_group_is_named_for_what_sets_it_apart_from_the_background():
    group = titled("Breast Cancer and Tamoxifen", "Tamoxifen in Breast Cancer", "Breast Cancer after Tamoxifen")
    background = titled(*(f"Breast Cancer in Region {n}" for n in range(20)))

    assert name_groups([group])[0].startswith("breast cancer")
    assert name_groups([group], background=background) == ["tamoxifen"]


def test_words_keep_the_case_that_they_have_in_a_sentence():
    abstract = (
        "We follow patients with Alzheimer's disease. We measure their mRNA, as in Alzheimer's disease elsewhere."
    )
    group = [Paper(title=f"MRNA IN ALZHEIMER'S DISEASE, {n}", abstract=abstract) for n in range(3)]

    assert set(name_groups([group])[0].split(", ")) == {"Alzheimer's disease", "mRNA"}


def test_a_name_does_not_say_one_thing_twice():
    titles = ("Large Language Models (LLMs) for Law", "LLMs in Court", "A Large Language Model for Tax", "LLMs at Sea")

    assert name_groups([titled(*titles)])[0] in ("large language models", "LLMs")


@pytest.mark.parametrize("term", ["mixture of experts", "vitamin D", "T cells"])
def test_a_name_can_hold_of_or_a_single_letter(term):
    (name,) = name_groups([titled(f"Trends in {term}", f"A Century with {term}")])

    assert name.split(", ")[0] == term


def test_groups_on_one_subject_open_with_different_phrases():
    first = titled("Diffusion Models for Video", "Diffusion Models of Video", "On Diffusion Models")
    second = titled("Diffusion Models for Proteins", "Proteins by Diffusion Models", "On Diffusion Models")

    assert [name.split(", ")[0] for name in name_groups([first, second])] == ["video", "proteins"]


def test_papers_without_a_usable_word_are_named_by_a_title():
    assert name_groups([titled("What is it?"), titled("What is it?")]) == ["What is it?", "What is it? (2)"]


texts = st.text(max_size=40) | st.lists(st.sampled_from(["of", "cats", "C++", "-", "a", "X-", "'s"])).map(" ".join)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.builds(Paper, title=texts, abstract=texts), max_size=3), max_size=4))
def test_any_groups_get_distinct_names_of_one_line(groups):
    names = name_groups(groups)

    assert len(set(names)) == len(groups)
    assert all(name.strip() and len(name.splitlines()) == 1 for name in names)
