import pytest

from explorer.errors import FetchFailed, InvalidArgument, UnknownPaper
from explorer.sources import semantic_scholar
from tests.sources.fakes import scholarly, titled, work

W = 1_000_000


def titles(papers):
    return {paper.title for paper in papers}


@pytest.fixture(params=["openalex", "scholar"])
def centre(request, services, monkeypatch):
    """The id of paper 1, which cites 2 and 3, and which 4 to 9 cite. Pages hold two papers."""
    cites = {1: [2, 3], 2: [], 3: [2], **{number: [1, 20] for number in range(4, 10)}, 20: []}
    if request.param == "scholar":
        monkeypatch.setattr(semantic_scholar, "PAGE_SIZE", 2)
        services.scholar.papers = [scholarly(number, cited) for number, cited in cites.items()]
        return "arXiv:2401.00001"
    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    services.openalex.page = 2
    services.openalex.works = [
        work(W + number, [W + each for each in cited], title=f"Paper {number}") for number, cited in cites.items()
    ]
    return f"10.1234/w{W + 1}"


@pytest.mark.parametrize("indexed", [False, True])
def test_cited_and_citing_works_are_added_with_their_own_lists(index, centre, indexed):
    if indexed:
        index.add([{"id": "mine", "title": "Paper 1", "arxiv_id" if "arXiv" in centre else "doi": centre}])

    report = index.fetch("around", ["mine" if indexed else centre])

    assert (titles(index), len(index)) == (titled(range(1, 10)), 9)
    assert (report.added, report.asked, report.got_references) == (9 - indexed, 9, 8)
    assert titles(index.papers(cited_by=centre)) == titled([2, 3])
    assert titles(index.papers(cites=centre)) == titled(range(4, 10))
    assert titles(index.papers(cites="Paper 2")) == titled([1, 3])


def test_a_limit_is_shared_between_the_two_directions(index, centre):
    assert index.fetch("around", centre, limit=6).added == 6
    assert titles(index.papers(cited_by=centre)) == titled([2, 3])


def test_an_interrupted_run_resumes_and_a_later_one_starts_afresh(index, centre, web):
    answer = web.answer

    def is_second_page(request):
        return request.query.get("cursor") == "c2" or request.query.get("offset") == "2"

    web.answer = lambda request: (503, "", {}) if is_second_page(request) else answer(request)
    with pytest.raises(FetchFailed):
        index.fetch("around", centre)
    assert titles(index) == titled(range(1, 6))

    web.answer = answer
    resumed, again = index.fetch("around", centre), index.fetch("around", centre)
    assert (resumed.added, resumed.asked, again.added, again.asked) == (4, 5, 0, 9)


def test_a_citing_paper_whose_list_is_withheld_still_cites_the_centre(index, services):
    services.scholar.papers = [
        scholarly(1, cites=[2, 99], withheld=True),
        scholarly(2),
        scholarly(3, [1], withheld=True),
    ]

    report = index.fetch("around", "2401.00001")

    assert titles(index.papers(cites="2401.00001")) == titled([3])
    assert "no_reference_list" in [notice.kind for notice in report.notices]


def test_an_unknown_id_is_reported(index, centre):
    assert [skip.source for skip in index.fetch("around", ["10.1234/no", centre]).skipped] == ["10.1234/no"]
    with pytest.raises(FetchFailed, match=r"knows 10\.1234/no"):
        index.fetch("around", "10.1234/no")


@pytest.mark.parametrize(("names", "error"), [("draft", FetchFailed), ("A title", UnknownPaper), ([], InvalidArgument)])
def test_no_request_is_made_for_a_draft_or_a_name_that_is_no_id(index, web, names, error):
    index.add([{"id": "draft", "title": "My secret idea"}])

    with pytest.raises(error):
        index.fetch("around", names)
    assert web.requests == []


@pytest.mark.parametrize("gap", ["hidden", "null"])
def test_a_listing_goes_on_past_empty_pages_and_rows(index, services, monkeypatch, gap):
    monkeypatch.setattr(semantic_scholar, "PAGE_SIZE", 2)
    services.scholar.papers = [scholarly(1), *(scholarly(n, [1], **{gap: n < 5}) for n in range(2, 9))]

    index.fetch("around", "2401.00001")

    assert titles(index) == titled([1, 5, 6, 7, 8])
