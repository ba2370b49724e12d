import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.formats.records.fields import to_paper
from explorer.identity.blocking import blocking_keys_of
from explorer.identity.comparing import compare, same_work
from explorer.identity.titles import same_title
from explorer.paper import Paper
from explorer.text.markup import fold
from tests.identity.examples import ARTICLE, CORAL, JOURNAL, ONE_PAPER, POSTER, QUASARS, RUIZ, TITLE, TWO_PAPERS


def record(fields, **defaults):
    return to_paper({"title": TITLE} | defaults | fields)


@pytest.mark.parametrize(("first", "second"), ONE_PAPER.values(), ids=ONE_PAPER)
def test_records_of_one_paper_are_the_same_and_find_each_other(first, second):
    first, second = record(first, id="a"), record(second, id="b")

    assert compare(first, second).kind == "same", compare(first, second)
    assert compare(second, first) == compare(first, second)
    assert blocking_keys_of(first) & blocking_keys_of(second)
    assert same_work(first, second)


@pytest.mark.parametrize(("first", "second"), TWO_PAPERS.values(), ids=TWO_PAPERS)
def test_records_of_two_papers_are_not(first, second):
    first, second = record(first), record(second)

    assert compare(first, second).kind != "same", compare(first, second)
    assert compare(second, first) == compare(first, second)


@pytest.mark.parametrize(
    ("example", "kind", "reason"),
    [
        ("two first pages", "doubtful", "the same title and authors, but different first pages"),
        ("two PMIDs", "doubtful", "the same abstract, but different PMIDs"),
        ("two abstracts on one page of a supplement", "doubtful", "the same DOI, but different titles"),
        ("an erratum", "different", "the titles of a correction and an article"),
        ("opposite signs", "different", "different signs in their titles"),
        ("other authors", "different", "no author in common"),
    ],
)
def test_a_verdict_gives_the_evidence(example, kind, reason):
    verdict = compare(*map(record, TWO_PAPERS[example]))

    assert (verdict.kind, verdict.reason, verdict.against) == (kind, reason, True)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (RUIZ | {"venue": "Reef Symposium", "year": 2012, "doi": "10.1000/talk"}, True),
        (RUIZ | {"venue": "arXiv", "abstract": QUASARS}, True),
        (RUIZ | {"title": "Reefs, as I noted it", "doi": "10.1000/x"}, True),
        ({"authors": ["Tom Berg"]}, False),
        ({"abstract": QUASARS}, False),
        ({"year": 1990}, False),
        (JOURNAL | {"year": 2021, "volume": "13", "pages": "7-19"}, False),
        (JOURNAL | {"title": f"Erratum: {TITLE}"}, False),
        (POSTER | {"title": "Jellyfish stings", "doi": "10.1000/x"}, False),
    ],
)
def test_a_reference_covers_other_versions_of_its_work_but_no_namesake(reference, expected):
    known = record(ARTICLE | {"abstract": CORAL, "doi": "10.1000/x"})

    assert same_work(known, record(reference)) is expected


WORDS = st.lists(
    st.sampled_from(["[", "]", "(", ":", "+", "-", "Reply", "Erratum", "vol 1, pg 2", "II", "reef", "é", "蜂", " "])
)
TEXT = WORDS.map(" ".join) | st.text(max_size=8)
ANY_RECORD = st.builds(
    Paper,
    title=TEXT,
    authors=st.lists(TEXT, max_size=2).map(tuple),
    venue=TEXT,
    year=st.none() | st.integers(2019, 2021),
    extra=st.dictionaries(st.sampled_from(["volume", "pages", "isbn", "type"]), TEXT | st.integers() | st.floats()),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(ANY_RECORD, ANY_RECORD)
def test_any_two_records_get_one_verdict_in_either_order(first, second):
    assert compare(first, second) == compare(second, first)
    assert all(-(2**63) <= key < 2**63 for key in blocking_keys_of(first))


@pytest.mark.parametrize("piece", ["[abstract ", "(2020) 1 (", "a: ", "reply - ", "x"])
def test_a_title_of_enormous_length_is_compared_as_it_stands(piece):
    title = f"{TITLE} {piece * 20_000}"

    assert compare(Paper(title=title), Paper(title=title.upper())).kind == "same"
    assert compare(Paper(title=title), Paper(title=f"{title} again")).kind == "different"


@given(st.text(st.characters(exclude_characters="+"), min_size=1))
def test_titles_are_compared_as_folded_text(title):
    assert same_title(title, fold(title) or title)
