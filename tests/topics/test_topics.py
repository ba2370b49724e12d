import json

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.topics import grouping
from explorer.topics.topics import NO_TOPIC, current_topics, find_topics, topic_keys
from tests.subjects import add_about, add_three_subjects, direction, subjects_of


@pytest.fixture
def three(index):
    add_three_subjects(index).topics(3)
    return index


def summary(topics):
    return [(topic.id, topic.label, topic.size) for topic in topics]


def test_topics_are_named_counted_and_largest_first(three):
    topics = three.topics(3)

    assert summary(topics) == [(1, "coral bleaching", 30), (2, "dark matter", 20), (3, "gut microbiome", 10)]
    assert [subjects_of(topic.paper_ids) for topic in topics] == [{"coral"}, {"dark"}, {"gut"}]
    assert (topics[1].venues, topics[1].years) == ({"Reefs": 10, "Skies": 10}, {2024: 10, 2025: 10})
    assert json.loads(json.dumps(topics[1].to_dict()))["years"] == {"2024": 10, "2025": 10}


def test_the_most_typical_paper_comes_first(three):
    three.add([Paper(id="coral-centre", title="All about reefs")], vectors=[direction("Coral Bleaching")])

    topic = three.topics(3)[0]

    assert topic.typical[0].id == topic.paper_ids[0] == "coral-centre"


def test_the_sample_papers_on_wasserstein_distances_share_a_topic_with_that_name(seeds):
    topics = seeds.topics()
    (topic,) = (topic for topic in topics if "icml2025-10" in topic.paper_ids)

    assert "Wasserstein" in topic.label
    assert "icml2025-17" in topic.paper_ids
    assert sorted(paper_id for topic in topics for paper_id in topic.paper_ids) == sorted(paper.id for paper in seeds)


def test_the_order_of_adding_makes_no_difference(seeds, index):
    index.add(list(seeds)[::-1], vectors=seeds.vectors()[::-1])

    assert [(t.id, t.label, set(t.paper_ids)) for t in index.topics()] == [
        (t.id, t.label, set(t.paper_ids)) for t in seeds.topics()
    ]


@pytest.mark.parametrize(("papers", "count", "expected"), [(0, None, 0), (1, None, 1), (2, None, 1), (2, 9, 2)])
def test_a_tiny_index_has_what_topics_it_can(index, papers, count, expected):
    if papers:
        add_about(index, "Coral Bleaching", papers)

    assert len(index.topics(count)) == len(index.topics(count).to_dataframe()) == expected


@pytest.mark.parametrize("count", [0, -1, 2.5, 10**6])
def test_an_impossible_count_is_refused(index, count):
    with pytest.raises(InvalidArgument, match="from 1 to 500"):
        index.topics(count)


def test_papers_outside_the_sample_join_the_right_topics(index, monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE", 30)
    monkeypatch.setattr(grouping, "CHUNK", 7)

    topics = add_three_subjects(index).topics(3)

    assert summary(topics) == [(1, "coral bleaching", 30), (2, "dark matter", 20), (3, "gut microbiome", 10)]


def test_the_count_last_asked_for_holds_in_another_process(three):
    asked = three.topics(2)

    with PaperIndex.open(three.path) as other:
        assert current_topics(other.store) == asked
        other.topics(4)
    assert len(current_topics(three.store)) == 4


def test_a_few_changes_keep_numbers_and_names_even_if_the_order_changes(three):
    add_about(three, "Gut Microbiome", 7, first=10)
    three.remove([f"dark-{n}" for n in range(4)])

    assert summary(current_topics(three.store)) == [
        (1, "coral bleaching", 30),
        (3, "gut microbiome", 17),
        (2, "dark matter", 16),
    ]


def test_small_changes_add_up_to_new_topics(three):
    for first in range(0, 40, 5):
        add_about(three, "Solar Wind", 5, first=first)
        labels = [topic.label for topic in current_topics(three.store)]

    assert any("solar wind" in label for label in labels)


def test_subtopics_divide_one_topic_and_leave_the_saved_grouping_alone(three):
    two = three.topics(2)
    (mixed,) = (topic for topic in two if len(subjects_of(topic.paper_ids)) == 2)
    saved = (three.path / "topics.npz").read_bytes()

    parts = three.topics(2, within=mixed.id)

    assert [len(subjects_of(part.paper_ids)) for part in parts] == [1, 1]
    assert all(part.label.startswith(*subjects_of(part.paper_ids)) for part in parts)
    assert sorted(name for part in parts for name in part.paper_ids) == sorted(mixed.paper_ids)
    assert (parts.within, parts[:1].within, parts.notices) == ({mixed.id: mixed.label}, parts.within, [])
    assert (three.path / "topics.npz").read_bytes() == saved


def test_subtopics_take_a_name_and_filters(three):
    assert sum(part.size for part in three.topics(within="dark matter", year=2025)) == 10
    with pytest.raises(InvalidArgument, match="No topic '9'"):
        three.topics(within=9)


def test_renumbering_is_announced_with_the_count_that_goes_back(index):
    first = add_three_subjects(index).topics(3)
    assert first.notices == index.topics(3).notices == []

    (notice,) = index.topics().notices

    assert (notice.kind, notice.facts["earlier_count"]) == ("topics_renumbered", 3)
    assert index.topics(3) == first


def test_a_filter_that_regroups_a_changed_index_says_so(three):
    add_about(three, "Solar Wind", 40)

    assert "topics_renumbered" in [notice.kind for notice in three.similar("dark-1", topic=1).notices]


def test_an_edited_paper_moves_to_its_new_topic(three):
    edited = Paper(id="coral-0", title="Coral Bleaching, 0", abstract="On second thoughts, this is about galaxies.")
    three.add([edited], vectors=[direction("Dark Matter")])

    assert "coral-0" in three.topics(3)[1].paper_ids


def test_a_paper_without_a_vector_has_no_topic(three):
    keys = three.store.db.keys()
    with three.store.db.transaction():
        three.store.db.text_changed(keys[:1].tolist())

    assert current_topics(three.store).of(keys[[59, 0, 1, 30]]).tolist() == [3, NO_TOPIC, 1, 2]


def test_a_filter_changes_what_is_counted_and_not_the_numbers(three):
    assert summary(three.topics(3, year=2025)) == [(2, "dark matter", 10), (3, "gut microbiome", 10)]
    assert len(three.topics(3, year=1900)) == 0


@pytest.mark.parametrize("topic", [2, "2", " #2", "dark matter", "MATTERS", "Dark-Matter"])
def test_a_topic_is_a_filter_by_number_or_by_words(three, topic):
    ids = [paper.id for paper in three.papers(topic=topic)]

    assert (len(ids), subjects_of(ids)) == (20, {"dark"})


@pytest.mark.parametrize("topic", [0, 4, -1, "", "?", "quasars", "dark coral"])
def test_an_unknown_topic_says_how_to_list_them(three, topic):
    with pytest.raises(InvalidArgument, match="paper-explorer topics"):
        topic_keys(three.store, topic)


def test_a_near_miss_suggests_the_topic(three):
    with pytest.raises(InvalidArgument, match=r"Did you mean 3 \(gut microbiome\)"):
        topic_keys(three.store, "microbiota")


def test_shares_are_of_each_venues_papers(three):
    assert three.topics(3).to_dataframe(by="venue")[["Reefs", "Skies"]].values.tolist() == [
        [0.75, 0],
        [0.25, 0.5],
        [0, 0.5],
    ]


def test_a_title_stays_text_in_a_notebook(index):
    index.add([Paper(title="If x <y & z> w")], vectors=[direction("x")])

    assert "If x &lt;y &amp; z&gt; w" in find_topics(index.store)._repr_html_()


def test_a_filter_that_passes_a_small_part_points_to_survey(index):
    add_three_subjects(index).topics(3)

    assert [notice.kind for notice in index.topics(3, with_="microbiome").notices] == ["small_part"]
    assert index.topics(3, year=2024).notices == []
