import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.survey.foundations import is_review
from explorer.survey.key_phrases import phrases_of
from explorer.survey.subtopics import is_new
from tests.cli.in_process import command  # noqa: F401
from tests.storage.made_up import ids
from tests.subjects import subjects_of
from tests.survey.field import CORAL, papers


def kinds(result):
    return [notice.kind for notice in result.notices]


@pytest.mark.parametrize(
    "asked",
    [{"text": "coral bleaching"}, {"text": "the whitening and death of reefs"}, {"like": ["heat-3", "algae-1"]}],
)
def test_a_subject_is_found_whole_by_its_name_by_other_words_or_by_examples(field, asked):
    found = field.survey(**asked)

    assert set(ids(found.papers)) == CORAL | {"review"}
    assert found.key_phrase.lower() == "coral bleaching"


def test_each_paper_is_in_one_subtopic_named_by_what_tells_it_apart(field):
    found = field.survey("coral bleaching")

    assert sorted(each for subtopic in found.subtopics for each in subtopic.paper_ids) == sorted(ids(found.papers))
    assert all(len(subjects_of(subtopic.paper_ids) - {"review"}) <= 1 for subtopic in found.subtopics)
    assert not any("coral bleaching" in subtopic.label.lower().split(", ") for subtopic in found.subtopics)
    assert {hit.subtopic for hit in found.papers} == {subtopic.label for subtopic in found.subtopics}


def test_the_paper_that_a_subtopic_cites_is_read_first_and_a_late_subtopic_is_new(field):
    subtopics = field.survey("coral bleaching").subtopics

    assert "heat-0" in [subtopic.paper_ids[0] for subtopic in subtopics]
    assert subjects_of(each for subtopic in subtopics if subtopic.new for each in subtopic.paper_ids) == {"nursery"}


def test_growth_is_a_share_of_the_papers_that_pass_the_filters(field):
    whole, at_one_venue = field.survey("coral bleaching"), field.survey("coral bleaching", venue="Reefs")

    assert (whole.years[2016], whole.shares[2016], whole.years[2025], whole.shares[2025]) == (2, 2 / 6, 7, 7 / 11)
    assert set(at_one_venue.shares.values()) == {1}


def test_foundations_are_what_the_subject_cites_and_not_what_everyone_does(field):
    found = field.survey("coral bleaching", year="2016-")

    assert ids(found.foundations) == ["polyps", "heat-0"]
    assert found.foundations[0].note == "Cited by 30 of the subject's 30 papers with references."
    assert [notice.facts["ids"] for notice in found.notices] == [["10.1000/absent"]]
    assert ids(found.surveys) == ["review"]


def test_few_papers_or_none_are_said_to_be_so(field):
    absent, few = field.survey("medieval trade routes"), field.survey("coral bleaching", year=2016)
    filtered_out = field.survey("coral bleaching", venue="Letters")

    assert (absent.to_dict()["papers"], absent.subtopics, kinds(absent)[-1]) == ([], (), "nothing_close")
    assert (sorted(ids(few.papers)), len(few.subtopics), kinds(few)[0]) == (["algae-0", "heat-0"], 1, "few_papers")
    assert (filtered_out.papers, kinds(filtered_out)) == ([], ["narrow_filter"])
    assert "No papers" in absent.to_html() and "No papers" in absent.to_markdown()


def test_a_wider_subject_does_not_silently_stand_in_for_the_one_typed(field):
    found = field.survey("coral bleaching and antibiotics")

    assert "nearest_subject" in kinds(found)


def test_an_index_that_is_all_on_one_subject_is_surveyed_whole(field, index):
    index.add([field.get(each) for each in sorted(CORAL)])

    assert set(ids(index.survey("coral bleaching").papers)) == CORAL


def test_an_empty_index_has_no_subjects_and_no_people(index):
    assert (index.survey("coral").papers, index.people("coral")) == ([], [])


def test_several_indexes_are_surveyed_as_one_and_a_copy_counts_once(field, index):
    extra = Paper(id="extra", title="Coral bleaching and marine heatwaves in the Red Sea", references=("polyps",))
    index.add([*list(papers())[:3], extra])

    with PaperIndex.open(["field", "mine"]) as both:
        found = both.survey("coral bleaching")

    assert sorted(ids(found.papers)) == sorted(CORAL | {"review", "extra"})
    assert found.foundations[0].note == "Cited by 31 of the subject's 31 papers with references."
    assert len(found.people[0].papers) == 5


def test_a_survey_changes_nothing_in_the_index(field):
    def files():
        return {path: path.read_bytes() for path in field.path.rglob("*") if path.is_file() and "-shm" not in path.name}

    field.search("coral")
    before = files()

    first, second = field.survey("coral bleaching"), field.survey("coral bleaching")
    first.to_html()

    assert (files(), first.to_dict()) == (before, second.to_dict())


@pytest.mark.parametrize("asked", [{}, {"text": "coral", "like": "heat-0"}, {"text": " "}, {"text": 3}])
def test_the_subject_must_be_given_in_one_way(field, asked):
    with pytest.raises(InvalidArgument):
        field.survey(**asked)


def test_every_part_is_a_data_frame(field):
    found = field.survey("coral bleaching")

    assert found.to_dataframe().groupby("subtopic").size().to_dict() == {s.label: s.size for s in found.subtopics}
    assert found.to_dataframe("years").papers.sum() == found.to_dataframe("subtopics")["size"].sum() == 31
    assert found.to_dataframe("foundations").id[0] == "polyps"
    assert found.to_dataframe("people").name[0] == "Ana Reyes"


def test_the_command_fits_a_screen_and_gives_other_formats(field, command):  # noqa: F811
    lines = command("survey", "coral", "bleaching", "-i", "field").out.splitlines()
    data = json.loads(command("survey", "--like", "heat-3", "algae-1", "-i", "field", "-f", "json").out)

    assert len(lines) <= 45 and max(map(len, lines)) <= 80
    assert {"Foundations", "Surveys", "People"} < set(lines)
    assert {"subject", "papers", "subtopics", "years", "foundations", "people"} < data.keys()
    assert set(command("survey", "coral bleaching", "-i", "field", "-f", "ids").out.split()) == CORAL | {"review"}
    assert "not both" in command("survey", "coral", "--like", "heat-3", "-i", "field", status=2).err


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("A Comprehensive Survey of Graph Learning", True),
        ("Statins in the elderly: a systematic review and meta-analysis", True),
        ("Review of Particle Physics", True),
        ("A Dataset for Peer Review", False),
        ("Peer review and its discontents", False),
        ("Learning from Survey Data", False),
        ("A Benchmark for Code Review", False),
        ("The Sloan Digital Sky Survey", False),
    ],
)
def test_a_review_is_told_by_its_title(title, expected):
    assert is_review(Paper(title=title)) == expected


def test_a_subtopic_is_new_only_if_older_papers_were_to_be_expected():
    subject = {2022: 30, 2023: 30, 2024: 30, 2025: 30}

    assert is_new({2023: 1, 2025: 12}, subject)
    assert not is_new({2025: 3}, subject)
    assert not is_new({2022: 5, 2025: 8}, subject)
    assert not is_new({2025: 20}, {2025: 90})


@given(
    st.lists(
        st.sampled_from(["Privacy", "of", "out-of-core", "GANs", "C++", "naïve", ":", "Models", "大语言", "(", "dying"])
    )
)
def test_a_title_has_every_phrase_that_is_taken_from_it(words):
    title = " ".join(words)

    assert all(phrase.occurs_in(title) for phrase in phrases_of(title))


def test_a_stop_word_in_a_name_counts(index):
    uses = ("Evaluation", "Learning in Games", "Actor-Critic Methods", "Gradients for Robots", "Bandits")
    index.add([Paper(id=f"{kind}-{use}", title=f"{kind}-Policy {use}") for kind in ("Off", "On") for use in uses])

    assert [index.survey(text).key_phrase for text in ("off-policy", "on-policy")] == ["Off-Policy", "On-Policy"]
