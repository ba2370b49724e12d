from datetime import date, timedelta

import pytest

from explorer.errors import InvalidArgument
from tests.storage.made_up import add, ids, matching_ids, numbered

PAPERS = [
    {"id": "a", "title": "Reefs", "year": 2019, "venue": "Proceedings of ACL", "authors": ["José Müller", "Wei Li"]},
    {"id": "b", "title": "Quasars", "year": 2024, "venue": "NAACL", "authors": ["Wei Müller", "李明"]},
    {"id": "c", "title": "Yeast"},
]
CASES = [
    ({"year": 2024}, "b"),
    ({"year": "2019-2024"}, "ab"),
    ({"year": "2020-"}, "b"),
    ({"year": (None, 2020)}, "a"),
    ({"venue": "acl"}, "a"),
    ({"venue": "%"}, ""),
    ({"author": "MULLER"}, "ab"),
    ({"author": "Müller, J."}, "a"),
    ({"author": "wei muller"}, "b"),
    ({"author": "李明"}, "b"),
    ({"author": '" OR *'}, ""),
    ({"author": "?"}, ""),
    ({"author": "wei", "year": 2019}, "a"),
    ({"added_since": date.today() - timedelta(days=1)}, "abc"),
    ({"added_since": "2999-01-01"}, ""),
]


def test_filters_pass_exactly_the_papers_that_they_describe(index):
    add(index, *PAPERS)

    assert [(filters, "".join(ids(index.papers(**filters)))) for filters, _ in CASES] == CASES


@pytest.mark.parametrize(
    "filters", [{"year": "24"}, {"year": "2024-2020"}, {"year": "-"}, {"added_since": "01/02/2026"}, {"marked": "good"}]
)
def test_a_malformed_filter_is_refused(index, filters):
    with pytest.raises(InvalidArgument):
        index.papers(**filters)


@pytest.mark.parametrize("passing", [3, 100])
def test_a_filter_finds_keyword_matches_that_rank_below_all_others(index, passing):
    add(index, *numbered(200, abstract="Reef reef.", year=2024), *numbered(passing, 200, abstract="Reef.", year=2019))

    found = matching_ids(index, "reef", 3, year=2019)

    assert [index.get(name).year for name in found] == [2019] * 3
