import json

import numpy as np
import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.vectors import neighbours
from explorer.vectors.arrays import unit
from tests.identity.examples import CORAL, QUASARS, RUIZ, TITLE
from tests.storage.made_up import add
from tests.subjects import add_three_subjects, direction


def test_a_retitled_and_reworded_copy_is_the_only_pair_among_the_sample_papers(seeds):
    original = seeds.get("iclr2025-05")
    abstract = original.abstract.replace(" the ", " a ", 3) + " Code is available."
    seeds.add([Paper(id="preprint", title="Machine Unlearning against an Adversary", abstract=abstract)])

    assert [(pair.first.id, pair.second.id) for pair in seeds.duplicates()] == [("iclr2025-05", "preprint")]


@pytest.mark.parametrize("exact_up_to", [10**6, 0])
def test_pairs_are_those_that_comparing_everything_finds_most_similar_first(index, monkeypatch, exact_up_to):
    monkeypatch.setattr(neighbours, "EXACT_COMPARISONS", exact_up_to)
    originals = add_three_subjects(index).vectors()[::6]
    noisy = unit([vector + 0.06 * n * direction(str(n)) for n, vector in enumerate(originals)])
    index.add([Paper(id=f"copy-{n}", title=f"Copy {n}") for n in range(10)], vectors=noisy)
    ids, cosines = [paper.id for paper in index], np.triu(index.vectors() @ index.vectors().T, 1)
    expected = sorted(np.argwhere(cosines >= 0.93).tolist(), key=lambda pair: -cosines[tuple(pair)])

    pairs = index.duplicates(min_similarity=0.93)

    assert 3 < len(pairs) < 10
    assert [[pair.first.id, pair.second.id] for pair in pairs] == [[ids[a], ids[b]] for a, b in expected]


def test_many_copies_are_all_listed_without_listing_every_pair(index):
    index.add([Paper(id=f"n{n}", title=f"Note {n}") for n in range(100)], vectors=[direction("same")] * 100)

    pairs = index.duplicates(min_similarity=1)

    assert len({paper.id for pair in pairs for paper in (pair.first, pair.second)}) == 100
    assert len(pairs) <= 600


def test_an_empty_index_has_no_pairs(index):
    assert index.duplicates() == []


@pytest.mark.parametrize("least", [0, 92, float("nan")])
def test_an_impossible_similarity_is_refused(index, least):
    with pytest.raises(InvalidArgument, match="at most 1"):
        index.duplicates(min_similarity=least)


def test_a_second_submission_under_another_title_renames_nothing_and_is_listed(index):
    add(index, RUIZ | {"id": "12", "title": TITLE, "abstract": CORAL})
    add(index, RUIZ | {"id": "47", "title": "Fish mend reefs", "abstract": CORAL})

    (pair,) = index.duplicates()

    assert (pair.first.title, pair.second.title) == (TITLE, "Fish mend reefs")
    assert pair.evidence == "the same abstract, but different titles"


@pytest.fixture
def two_indexes(home):
    """Of the submissions, 1 is published as it is, 2 under another title, and 3 and 4 are only like each other."""
    with PaperIndex.open("submissions", create=True) as submissions:
        rows = [RUIZ | {"title": TITLE}, {"title": "Far lights", "abstract": QUASARS}]
        rows += [{"title": title, "abstract": CORAL} for title in ("Fish mend reefs", "Warm seas")]
        add(submissions, *({"id": str(number)} | row for number, row in enumerate(rows, 1)))
    with PaperIndex.open("published", create=True) as published:
        rows = [{"id": "1", "title": "Bees"}, {"id": "q", "title": "Hydrogen clouds", "abstract": QUASARS}]
        add(published, *rows, RUIZ | {"id": "r", "title": TITLE})
    return ["submissions", "published"]


@pytest.mark.parametrize("step", [1, -1])
def test_across_indexes_each_pair_has_a_paper_of_each_and_names_them(two_indexes, step):
    with PaperIndex.open(two_indexes[::step]) as both:
        pairs = both.duplicates()

    found = [((pair.first_index, pair.first.id), (pair.second_index, pair.second.id))[::step] for pair in pairs]
    assert found == [(("submissions", "1"), ("published", "r")), (("submissions", "2"), ("published", "q"))]
    assert (pairs[0].similarity, pairs[0].evidence) == (1, "the same title and authors")


def test_the_command_names_each_papers_index_and_offers_no_merge_across_them(two_indexes, cli):
    command = "duplicates", "-i", "submissions", "-i", "published"

    table, (pair, _) = cli(*command).stdout, json.loads(cli(*command, "-f", "json").stdout)

    assert (table.count("in submissions"), table.count("in published"), "merge" in table) == (2, 2, False)
    assert [pair["first"]["index"], pair["second"]["index"]] == two_indexes
