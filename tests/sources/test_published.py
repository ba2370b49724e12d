from datetime import date

import pytest

from explorer.formats.records.fields import to_paper
from explorer.sources.published import published

THIS_YEAR = date.today().year


@pytest.mark.parametrize(
    "row",
    [
        {"venue": "ICML", "year": 2024},
        {"venue": "Advances in Neural Information Processing Systems", "year": 2017},
        {"venue": "Proceedings of the 37th International Conference on Machine Learning", "year": 2020},
        {"venue": "ICLR Poster", "year": THIS_YEAR, "openreview_id": "7HVADbW8fh"},
        {"url": "https://proceedings.mlr.press/v267/a25a.html"},
    ],
)
def test_the_title_of_a_conference_paper_may_be_sent(row):
    assert published(to_paper({"title": "Bees", **row})).by_title


@pytest.mark.parametrize(
    "row",
    [
        {},
        {"id": "W12", "year": 2024, "url": "file:///drafts/bees.pdf"},
        {"venue": "Lab meeting", "year": 2024},
        {"venue": "ICML"},
        {"venue": "ICML", "year": 2024, "authors": ["Anonymous Authors"]},
        {"doi": "10.5281/zenodo.1", "type": "unpublished"},
        {"venue": "NeurIPS", "year": THIS_YEAR},
        {"venue": "ICLR 2024 Conference Submission", "year": 2024, "openreview_id": "7HVADbW8fh"},
        {"venue": "ICML (under review)", "year": 2024},
        {"venue": "ICML", "year": 2024, "type": "unpublished"},
        {"venue": "ICML", "year": 2024, "extra": {"itemType": "manuscript"}},
        {"venue": "ICML", "year": 2024, "extra": {"note": "In preparation"}},
        {"venue": "ICML", "year": 2024, "Status": "rejected"},
        {"url": "https://openreview.net/forum?id=7HVADbW8fh", "year": 2024},
        {"url": "https://example.org/proceedings.mlr.press/"},
    ],
)
def test_nothing_is_sent_of_a_paper_that_may_be_unpublished(row):
    assert published(to_paper({"title": "Bees", **row})) is None


@pytest.mark.parametrize(
    "row",
    [
        {"doi": "10.1234/x", "venue": "Oncotarget"},
        {"doi": "10.1234/x", "venue": "Manuscripta Mathematica"},
        {"arxiv_id": "2401.00001", "venue": "Submitted to ICML", "year": 2024},
    ],
)
def test_the_id_of_a_public_paper_may_be_sent(row):
    assert not published(to_paper({"title": "Bees", **row})).by_title


def test_a_public_id_does_not_make_a_title_public():
    public = published(to_paper({"id": "mine", "title": "My working title", "doi": "10.1234/x"}))

    assert ([str(each) for each in public.ids.values()], public.by_title) == (["doi:10.1234/x"], False)
