import pytest

from tests.sources.fakes import Shelf, titled

VOLUME = """@Proceedings{TEST2025,
  title = {Proceedings of a Workshop},
  volume = 999
}
@InProceedings{pmlr-v999-editor25a, title = {Preface}, author = {Editor, First}, year = {2025}}
@InProceedings{pmlr-v999-author25a, title = {Paper 1}, author = {Author, First}, year = {2025}, abstract = {One.}}
@InProceedings{pmlr-v999-author25b, title = {Paper 2}, author = {Author, First}, year = {2025}, abstract = {Two.}}
"""


@pytest.mark.parametrize("volume", ["999", "v999", "Volume 999"])
def test_a_volume_arrives_without_its_front_matter(web, volume):
    web.replies(VOLUME)

    shelf = Shelf().fetch("pmlr", volume)

    assert [paper.id for paper in shelf.papers] == ["pmlr-v999-author25a", "pmlr-v999-author25b"]
    assert [str(skip) for skip in shelf.skipped] == ["PMLR v999, record 1: a preface, not a paper"]
    assert web.requests[0].path == "/v999/assets/bib/bibliography.bib"


def test_a_limit_counts_papers(web):
    web.replies(VOLUME)

    assert Shelf().fetch("pmlr", "999", limit=1).titles == titled([1])


def test_a_file_that_stops_in_mid_entry_is_asked_for_again(web):
    web.replies(VOLUME[:-6], VOLUME)

    assert Shelf().fetch("pmlr", "999").titles == titled([1, 2])


def test_an_unknown_volume_is_explained():
    assert "PMLR has no volume v9999" in Shelf().fetch("pmlr", "9999").failure


def test_a_real_volume_is_read_whole(web, recording):
    source = recording("pmlr/v247_editor_source.bib")
    web.replies(source)

    shelf = Shelf().fetch("pmlr", "247")

    assert len(shelf.papers) == source.lower().count(b"@inproceedings") - 1
    assert shelf.papers[0].title == "Limits of Approximating the Median Treatment Effect"
