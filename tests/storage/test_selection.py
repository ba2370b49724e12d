from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument, UnknownPaper
from explorer.notices import collecting
from tests.cli.in_process import command  # noqa: F401
from tests.storage.made_up import add, ids, matching_ids, numbered

PAPERS = [
    {
        "id": "a",
        "title": "Reefs and the theory of mind",
        "abstract": "Language models follow WHO advice on C++ in a café.",
        "year": 2019,
        "venue": "Proceedings of ACL",
        "authors": ["José Müller", "Wei Li"],
        "doi": "10.1000/reefs",
        "collections": ["Thesis"],
    },
    {
        "id": "b",
        "title": "Quasars: theory and mind language",
        "abstract": "Model news for those who write C, or a multi-agent transformation. 大语言模型",
        "year": 2024,
        "date": "2024-03-14",
        "venue": "NAACL",
        "authors": ["Wei Müller", "李明"],
        "collections": ["Thesis", "grant"],
        "references": ["https://doi.org/10.1000/REEFS", "10.1000/elsewhere"],
    },
    {"id": "c", "title": "Yeast transformers are not new", "references": ["a", "b"]},
]
CASES = [
    ({"year": 2024}, "b"),
    ({"year": np.int64(2024)}, "b"),
    ({"year": np.float64(2024)}, "b"),
    ({"year": "2019-2024"}, "ab"),
    ({"year": "2020-"}, "b"),
    ({"year": (None, np.int32(2020))}, "a"),
    ({"venue": "acl"}, "a"),
    ({"venue": np.array(["acl", "naacl"])}, "ab"),
    ({"venue": "%"}, ""),
    ({"venue": [], "author": "", "cites": "", "with_": " "}, "abc"),
    ({"author": "MULLER"}, "ab"),
    ({"author": "Müller, J."}, "a"),
    ({"author": "wei muller"}, "b"),
    ({"author": "李明"}, "b"),
    ({"author": {"李明", "Wei Li"}}, "ab"),
    ({"author": '" OR *'}, ""),
    ({"author": "?"}, ""),
    ({"author": "wei", "year": 2019}, "a"),
    ({"added_since": date.today() - timedelta(days=1)}, "abc"),
    ({"added_since": "2999-01-01"}, ""),
    ({"with_": "THEORY"}, "ab"),
    ({"with_": "theory of mind"}, "a"),
    ({"with_": "language model"}, "a"),
    ({"with_": ["theory", "quasar"]}, "b"),
    ({"with_": "transformer"}, "c"),
    ({"with_": "news"}, "b"),
    ({"with_": "who"}, "ab"),
    ({"with_": "WHO"}, "a"),
    ({"with_": "C++"}, "a"),
    ({"with_": "cafe"}, "a"),
    ({"with_": "multi agent"}, "b"),
    ({"with_": "语言"}, "b"),
    ({"with_": "NOT"}, "c"),
    ({"with_": '"reefs OR yeast*'}, ""),
    ({"with_": "x" * 100}, ""),
    ({"without": "theory"}, "c"),
    ({"without": ("yeast", "theory of mind")}, "b"),
    ({"with_": "theory", "without": "reef"}, "b"),
    ({"collection": "thesis"}, "ab"),
    ({"collection": "grant"}, "b"),
    ({"collection": ["grant", "Thesis"]}, "ab"),
    ({"cites": "a"}, "bc"),
    ({"cites": Paper(id="b")}, "c"),
    ({"cites": "doi:10.1000/elsewhere"}, "b"),
    ({"cites": "c"}, ""),
    ({"cited_by": "c"}, "ab"),
    ({"cited_by": ["a", "b"]}, "a"),
    ({"cited_by": "c", "cites": "a"}, "b"),
    ({"published": 2019}, "a"),
    ({"published": "2019-2024"}, "ab"),
    ({"published": "2024/3"}, "b"),
    ({"published": datetime(2024, 3, 14, 9)}, "b"),
    ({"published": (date(2024, 3, 15), None)}, ""),
    ({"published": "..2024-03-14"}, "ab"),
    ({"among": ["c", "a", "unknown"]}, "ac"),
    ({"among": []}, ""),
]


def test_filters_pass_exactly_the_papers_that_they_describe(index):
    add(index, *PAPERS)

    assert [(filters, "".join(ids(index.papers(**filters)))) for filters, _ in CASES] == CASES


def test_filters_work_on_an_empty_index(index):
    assert list(index.papers(with_="reef", without="yeast", published="2024-03")) == []


@pytest.mark.parametrize(
    "filters",
    [
        *({"year": year} for year in ("24", "2024-2020", "-", 2024.5, True, np.array([2023, 2024]), float("nan"))),
        *({"published": day} for day in ("..", "2024-13", "2024-02-30", "2025..2024", "03/2024", "2023..2024..2025")),
        *({"venue": venue} for venue in (2024, ["ACL", None], b"ACL", {"name": "ACL"})),
        {"added_since": "01/02/2026"},
        {"marked": "good"},
        {"marked": 1},
        {"unseen": "no"},
        {"with_": "?"},
        {"topic": [1]},
        {"cites": 2.5},
    ],
    ids=str,
)
def test_a_malformed_filter_is_refused(index, filters):
    with pytest.raises(InvalidArgument):
        index.papers(**filters)


def test_an_unknown_collection_or_paper_is_named(index):
    add(index, *PAPERS)

    with pytest.raises(InvalidArgument, match=r"No collection 'theses'(.|\n)*Thesis, grant"):
        index.papers(collection=["grant", "theses"])
    for name in ("cites", "cited_by"):
        with pytest.raises(UnknownPaper, match="nobody"):
            index.papers(**{name: "nobody"})


def test_a_paper_without_a_reference_list_is_not_taken_to_cite_nothing(index):
    add(index, *PAPERS)

    assert [notice.kind for notice in index.similar("b", cited_by="a").notices] == ["no_reference_lists"]


PERIODS = {
    "2023": ("2023-01-01", "2023-12-31"),
    "2024": ("2024-01-01", "2024-12-31"),
    "2023-12": ("2023-12-01", "2023-12-31"),
    "2024-01": ("2024-01-01", "2024-01-31"),
    "2024-02": ("2024-02-01", "2024-02-29"),
    **{day: (day, day) for day in ("2023-12-31", "2024-01-01", "2024-01-02", "2024-02-28", "2024-02-29", "2024-03-01")},
}


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    with PaperIndex.open(tmp_path_factory.mktemp("dated"), create=True) as index:
        papers = zip(numbered(len(PERIODS)), PERIODS, strict=True)
        add(index, *(paper | {"id": period, "date": period, "year": int(period[:4])} for paper, period in papers))
        yield index


@given(st.sampled_from(["", *PERIODS]), st.sampled_from(["", *PERIODS]))
def test_a_paper_passes_if_its_whole_period_is_in_range_and_is_counted_if_only_part_is(dated, start, end):
    first, last = PERIODS[start][0] if start else "0", PERIODS[end][1] if end else "9"
    if first > last or not (start or end):
        return
    inside = [name for name, days in PERIODS.items() if first <= days[0] and days[1] <= last]
    touching = [name for name, days in PERIODS.items() if first <= days[1] and days[0] <= last]

    with collecting() as notices:
        assert ids(dated.papers(published=f"{start}..{end}")) == inside

    assert sum(notice.facts["count"] for notice in notices) == len(touching) - len(inside)
    for notice in notices:
        assert set(touching) <= set(ids(dated.papers(published=notice.facts["years"])))


@pytest.mark.parametrize("passing", [3, 100])
def test_a_filter_finds_keyword_matches_that_rank_below_all_others(index, passing):
    add(index, *numbered(200, abstract="Reef reef.", year=2024), *numbered(passing, 200, abstract="Reef.", year=2019))

    found = matching_ids(index, "reef", 3, year=2019)

    assert [index.get(name).year for name in found] == [2019] * 3


def test_a_phrase_filter_applies_before_the_list_is_cut_and_follows_changes(index, tmp_path):
    add(index, *numbered(300, abstract="Coral reefs."), {"id": "far", "title": "Distant quasars"})
    assert ids(index.similar("p0", 1, with_="distant quasar")) == ids(index.similar("p0", 1, without="reef")) == ["far"]

    add(index, *numbered(1, 1, abstract="Distant quasars."))
    index.remove("far")

    assert ids(index.similar("p0", with_="distant quasar")) == ["p1"]
    assert index.export(tmp_path / "some.csv", without="reef") == 1


def test_repeated_flags_are_all_used(index, command):  # noqa: F811
    add(index, *PAPERS)

    def listed(*flags):
        return "".join(command("list", "-i", "mine", "-f", "ids", *flags).out.split())

    assert listed("--venue", "ACL", "--venue", "NAACL") == listed("--author", "Li", "--author", "李明") == "ab"
    assert listed("--with", "quasars", "--with", "theory") == listed("--without", "reef", "--without", "yeast") == "b"
    assert listed("--cited-by", "c", "--cites", "a", "--collection", "grant", "--published", "2024-03..") == "b"
    assert "2025-03..2025-06" in command("list", "-i", "mine", "--published", "March", status=2).err
    assert "only once" in command("list", "-i", "mine", "--year", "2019", "--year", "2024", status=2).err
    assert listed("--year", "2019", "--marked", "Liked") == ""


def test_the_order_of_a_name_counts_when_someone_has_exactly_that_name(index):
    names = {"a": "Liu Yang", "b": "Yang Liu", "c": "Yang Janet Liu", "d": "Wei Zhang"}
    add(index, *({"id": key, "title": f"Paper {key * 9}", "authors": [name]} for key, name in names.items()))

    def found(author):
        with collecting() as notices:
            passing = "".join(ids(index.papers(author=author)))
        return passing, [(each.facts["other"], each.facts["count"]) for each in notices]

    assert found("Liu Yang") == ("a", [("Yang Liu", 2)])
    assert found("Yang Liu") == found("Liu, Yang") == ("bc", [("Liu Yang", 1)])
    assert found(["Liu Yang", "Yang Liu"]) == found("Liu") == ("abc", [])
    assert found("Zhang Wei") == ("d", [])


def test_papers_are_sorted_with_unknown_values_last(index):
    add(index, *PAPERS, {"id": "d", "title": "Ångström waves", "year": 2024, "date": "2024-11", "citation_count": 7})

    orders = {sort: "".join(ids(index.papers(sort=sort))) for sort in ("year", "title", "citations", "added")}

    assert orders == {"year": "dbac", "title": "dbac", "citations": "dabc", "added": "dcba"}
    assert ids(index.papers(sort="citations", collection="thesis")) == ["a", "b"]
    with pytest.raises(InvalidArgument, match="Cannot sort by 'venue'"):
        index.papers(sort="venue")


def test_vectors_line_up_with_ids_and_with_filtered_papers(index):
    add(index, *PAPERS)
    every = index.vectors()

    assert np.array_equal(index.vectors(["c", "a", "c"]), every[[2, 0, 2]])
    assert np.array_equal(index.vectors("b"), every[[1]])
    assert np.array_equal(index.vectors(collection="grant"), every[[1]])
    assert index.vectors([]).shape == (0, every.shape[1])
    with pytest.raises(InvalidArgument, match="ids or filters"):
        index.vectors(["a"], year=2024)


def test_the_noted_filter_follows_notes_as_they_change(index):
    add(index, *PAPERS)
    assert ids(index.papers(noted=True)) == []

    index.edit("b", note="Read again")

    assert ids(index.papers(noted=True)) == ["b"]
