"""Dates, reference lists and counts in the JSON of the services, saved as files."""

import io
import json

import pytest

from explorer import read_papers


def read(value):
    (paper,) = read_papers(io.BytesIO(json.dumps(value).encode()))
    return paper


def test_semantic_scholars_references_go_by_their_best_id():
    references = [
        {"paperId": "a" * 40, "externalIds": {"ArXiv": "1512.03385", "DOI": "10.1109/CVPR.2016.90", "CorpusId": 1}},
        {"paperId": "b" * 40, "externalIds": {"DOI": "10.48550/arXiv.2401.00001"}},
        {"paperId": "c" * 40, "externalIds": {"CorpusId": 3}},
        {"paperId": "d" * 40, "title": "Asked for without externalIds"},
        {"paperId": None, "title": "Ibid."},
    ]
    ids = {"MAG": "2963403868", "ArXiv": "1706.03762", "CorpusId": 13756489}
    counts = {"year": 2017, "publicationDate": "2017-06-12", "citationCount": 0}

    paper = read({"paperId": "e" * 40, "title": "Attention", "externalIds": ids, "references": references} | counts)

    assert paper.references == ("doi:10.1109/cvpr.2016.90", "arxiv:2401.00001", "s2:3", f"s2:{'d' * 40}")
    assert paper.aliases == (f"s2:{'e' * 40}", "s2:13756489", "W2963403868")
    assert (paper.arxiv_id, paper.date, paper.citation_count) == ("1706.03762", "2017-06-12", 0)


@pytest.mark.parametrize(
    "value",
    [
        {"id": "0704.0001", "title": "T", "authors_parsed": [], "versions": [{"created": "Mon, 2 Apr 2007 19:18 GMT"}]},
        {"id": "7HVADbW8fh", "pdate": 1175541522000, "content": {"title": {"value": "T"}}},
        {"id": "https://openalex.org/W1", "title": "T", "authorships": [], "publication_date": "2007-04-02"},
    ],
    ids=["arXiv", "OpenReview", "OpenAlex"],
)
def test_the_day_of_publication_is_kept(value):
    assert read(value).date == "2007-04-02"
