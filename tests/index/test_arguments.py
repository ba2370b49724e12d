"""Whatever a notebook has at hand works, and anything else is an InvalidArgument."""

import numpy as np
import pandas as pd
import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.search.hits import Hits


def ids(hits):
    return [hit.paper.id for hit in hits]


def test_papers_hits_and_columns_name_papers(seeds):
    hits = seeds.search("reward hacking", 3)
    expected = ids(seeds.similar(ids(hits)))

    for given in (hits, tuple(hit.paper for hit in hits), hits.to_dataframe().id, np.array(ids(hits)), iter(hits)):
        assert ids(seeds.similar(given)) == expected
    for one in (hits[0], hits[0].paper, np.str_(hits[0].paper.id)):
        assert ids(seeds.similar(one)) == ids(seeds.similar(hits[0].paper.id))
        assert one in seeds
        assert seeds.get(one) == hits[0].paper
    assert [paper.mark for paper in seeds.mark(hits, "seen")] == ["seen"] * 3


def test_a_pmid_can_be_a_number(index):
    index.add([Paper(title="Coral reefs", pmid="31452104")])

    for pmid in (31452104, np.int64(31452104), pd.Series([31452104, None])[0]):
        assert index.get(pmid).title == "Coral reefs"
        assert pmid in index
    assert 12 not in index
    assert [paper.title for paper in index.remove(pd.Series([31452104]))] == ["Coral reefs"]


def test_numpy_numbers_and_lists_serve_as_options(seeds):
    table = seeds.search("alignment", 38).to_dataframe()

    hits = seeds.search("alignment", np.int64(4), year=table.year.max(), venue=table.venue.unique())

    assert ids(hits) == list(table.id[:4])
    assert ids(seeds.search("alignment", min_similarity=np.float32(-1), venue=["ICML", "ICLR"])) == list(table.id[:10])


@pytest.mark.parametrize("wrong", [None, 2406.0123, float("nan"), True, b"icml2025-01", {"id": 1}, [[1]], object()])
def test_anything_else_is_an_invalid_argument(seeds, wrong):
    for attempt in (seeds.get, seeds.similar, seeds.remove, seeds.search, lambda k: seeds.search("alignment", k)):
        with pytest.raises(InvalidArgument):
            attempt(wrong)


def test_a_whole_table_is_told_to_give_its_ids(seeds):
    with pytest.raises(InvalidArgument, match="column of ids"):
        seeds.similar(seeds.search("alignment").to_dataframe())


def test_a_slice_of_hits_is_hits_with_the_same_notices(seeds):
    hits = seeds.search("medieval pottery glazes")

    assert isinstance(hits[:3], Hits)
    assert (hits[:3].notices, hits[:3].nothing_close) == (hits.notices, True)


def test_showing_an_index_does_not_create_it(tmp_path):
    assert repr(PaperIndex(tmp_path / "new")) == "<PaperIndex 'new': 0 papers>"
    assert not (tmp_path / "new").exists()


def test_a_title_that_two_papers_have_is_in_the_index(index):
    index.add([Paper(id=name, title="Annual report of the reef survey", doi=f"10.1234/{name}") for name in "ab"])

    assert (len(index), "Annual report of the reef survey" in index) == (2, True)
