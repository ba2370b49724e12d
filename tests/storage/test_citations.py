from datetime import date

import numpy as np
import pytest

from explorer import Paper
from explorer.ingest.lookup import find_key
from tests.storage.made_up import ids, vector_of


def add(index, *papers):
    index.add(papers, vectors=np.array([vector_of(paper.text) for paper in papers]))


def cited_by(index, name):
    return ids(index.store.db.papers(index.store.db.keys_cited_by(find_key(index.store.db, name))))


def citing(index, name):
    return ids(index.store.db.papers(index.store.db.keys_citing(find_key(index.store.db, name))))


@pytest.mark.parametrize(
    "reference",
    ["ruiz", "https://doi.org/10.1000/X", "arXiv:2301.10140v2", "PMID: 123456", "https://openalex.org/W77", "W77"],
)
def test_a_reference_resolves_when_its_paper_arrives(index, reference):
    db = index.store.db
    add(index, Paper("citer", "Kelp forests", references=(reference,)))
    assert db.references_of([1]) == {1: list(index.get("citer").references)}

    add(index, Paper("ruiz", "Coral reefs", doi="10.1000/x", arxiv_id="2301.10140", pmid="123456", aliases=("W77",)))

    assert (cited_by(index, "citer"), citing(index, "ruiz")) == (["ruiz"], ["citer"])


def test_a_large_add_merges_the_runs_of_the_reference_index_and_a_small_one_does_not(index):
    def add_citers(numbers):
        add(index, *(Paper(f"p{n}", f"Kelp forest {n}", references=("ruiz",)) for n in numbers))
        return index.store.db.value("SELECT count(DISTINCT segid) FROM citing_idx")

    add(index, Paper("ruiz", "Coral reefs"))

    assert [add_citers(range(40)), add_citers([40]), add_citers(range(41, 50))] == [1, 2, 1]
    assert len(citing(index, "ruiz")) == 50


def test_a_doi_that_several_works_share_cites_none_of_them(index):
    abstracts = [Paper(title=title, doi="10.1000/supplement") for title in ("Coral reefs", "Distant quasars")]
    add(index, *abstracts, Paper("citer", "Kelp forests", references=("10.1000/supplement",)))

    assert (index.store.db.references_of([3]), citing(index, "Coral reefs")) == ({3: []}, [])


def test_a_removed_paper_cites_nothing(index):
    add(index, Paper("a", "Coral reefs"), Paper("b", "Kelp forests", references=("a", "a", "b")))
    assert index.store.db.references_of([1, 2]) == {2: [1]}

    index.remove("b")

    assert (citing(index, "a"), index.store.db.has_references()) == ([], False)


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("2025-01-01", "2025-12-31", ["2025", "2025-03", "2025-03-14"]),
        ("2025-03-01", "2025-03-31", ["2025-03", "2025-03-14"]),
        ("2025-03-01", "2025-03-30", ["2025-03-14"]),
        ("2025-03-02", "2025-12-31", ["2025-03-14"]),
        ("2025-03-15", "9999-12-31", ["2026-01"]),
    ],
)
def test_a_paper_is_published_in_a_period_that_holds_all_its_possible_days(index, first, last, expected):
    days = ["2025", "2025-03", "2025-03-14", "2026-01"]
    add(index, *(Paper(day, f"Study of word{n}", year=int(day[:4]), date=day) for n, day in enumerate(days)))
    db = index.store.db

    assert ids(db.papers(db.keys_published(date.fromisoformat(first), date.fromisoformat(last)))) == expected
