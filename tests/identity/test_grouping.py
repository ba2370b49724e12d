from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.formats.records.fields import to_paper
from explorer.identity import grouping
from explorer.identity.comparing import compare
from explorer.identity.grouping import BY_HAND, doubtful_pairs, group
from tests.identity.examples import ARTICLE, CORAL, JOURNAL, ONE_PAPER, POSTER, RUIZ, TITLE, TWO_PAPERS

RECORDS = [to_paper({"title": TITLE} | row) for pair in (ONE_PAPER | TWO_PAPERS).values() for row in pair]


def records(*rows):
    return [to_paper({"title": TITLE} | row) for row in rows]


def members(papers, **decisions):
    return [each.members for each in group(papers, **decisions)]


def contents(papers):
    return sorted(sorted(repr(papers[position]) for position in each.members) for each in group(papers))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data(), st.lists(st.sampled_from(RECORDS), min_size=2, max_size=30))
def test_groups_are_the_same_in_any_order_and_hold_no_contradiction(data, papers):
    assert contents(data.draw(st.permutations(papers))) == contents(papers)
    assert sorted(position for each in members(papers) for position in each) == list(range(len(papers)))
    for each in group(papers):
        assert not any(compare(papers[one], papers[other]).against for one, other in combinations(each.members, 2))
        assert set(each.reasons) == (set(each.members) if len(each.members) > 1 else set())


def test_a_record_that_fits_two_papers_joins_neither():
    papers = records(ARTICLE, ARTICLE | {"volume": "13"}, RUIZ | {"id": "x"}, RUIZ | {"id": "y"}, ARTICLE | {"id": "z"})

    assert members(papers) == [(0, 4), (1,), (2, 3)]
    assert [pair[:2] for pair in doubtful_pairs(papers[:3])] == [(0, 1), (0, 2), (1, 2)]


def test_a_record_joins_the_paper_that_it_fits_better():
    papers = records(ARTICLE | {"doi": "10.1000/x"}, ARTICLE | {"volume": "13"}, RUIZ | {"doi": "10.1000/x"})

    assert members(papers) == [(0, 2), (1,)]


def test_a_bare_doi_does_not_join_the_abstracts_of_a_supplement():
    papers = records(POSTER, POSTER | {"title": "Jellyfish stings"}, {"title": "", "doi": POSTER["doi"]})

    assert members(papers) == [(0,), (1,), (2,)]


def test_a_third_record_can_show_that_two_are_one():
    rows = {"title": "Bleached reefs", "arxiv_id": "2301.10140"}, {"doi": "10.1000/x"}
    for papers in permutations(records(*rows, rows[0] | rows[1] | {"title": TITLE})):
        (only,) = group(papers)
        assert set(only.reasons.values()) == {"the same arXiv id", "the same DOI and title"}


def test_a_blurb_under_many_titles_joins_none_of_them():
    assert len(group(records(*(RUIZ | {"title": sea, "abstract": CORAL} for sea in ("Java", "Cuba", "Fiji"))))) == 3


def test_the_users_decisions_come_first():
    papers = records(ARTICLE, ARTICLE | {"id": "copy"}, {"title": "Distant quasars"}, ARTICLE | {"id": "third"})

    assert members(papers, apart=[{0, 1}]) in ([(0, 3), (1,), (2,)], [(0,), (1, 3), (2,)], [(0,), (1,), (2,), (3,)])
    (only,) = group(papers, together=[{1, 2}])
    assert only.reasons[2] == BY_HAND


def test_a_merge_by_hand_still_takes_copies_of_either_part():
    other = ARTICLE | {"volume": "13"}

    assert members(records(ARTICLE, other, other, ARTICLE), together=[{0, 1}]) == [(0, 1, 2, 3)]


CROWDS = {
    "editorials": (lambda n: JOURNAL | {"title": "Editorial", "volume": n // 12 + 1, "issue": n % 12 + 1}, 600),
    "a title with many DOIs": (lambda n: {"doi": f"10.1000/{n}"}, 600),
    "a DOI with many titles": (lambda n: POSTER | {"title": f"Reef number {n}"}, 600),
    "an id with many titles": (lambda n: {"id": "1", "title": f"Reef number {n}"}, 600),
    "copies": (lambda n: ARTICLE | {"id": f"copy{n}"}, 1),
}


@pytest.mark.parametrize(("row", "papers"), CROWDS.values(), ids=CROWDS)
def test_a_crowd_needs_few_comparisons_and_its_copies_are_still_found(monkeypatch, row, papers):
    compared = []
    judge = grouping.judge
    monkeypatch.setattr(grouping, "judge", lambda pair: compared.append(1) or judge(pair))

    assert len(group(records(*map(row, [*range(600), 7, 300])))) == papers
    assert len(compared) < 10 * 600
