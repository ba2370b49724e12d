import subprocess
import sys
from datetime import date

import pytest

from explorer.errors import FetchFailed, InvalidArgument
from explorer.identity.identifiers import Identifier, parse_identifier
from explorer.paper import Record
from explorer.sources.services import fetch_pages, look_up
from tests.sources.fakes import OpenAlex, SemanticScholar, articles, arxiv, preprint, pubmed, scholarly, titled, work


def outcomes(*typed):
    results = list(look_up([parse_identifier(text) for text in typed]))
    assert [result.position for result in results] == list(range(1, len(typed) + 1))
    return [result.paper.title if isinstance(result, Record) else None for result in results]


@pytest.mark.parametrize(
    ("source", "query", "options"),
    [
        ("scholar", "bees", {}),
        ("arxiv", " ", {}),
        ("icml", "last year", {}),
        ("pmlr", "../267", {}),
        ("pubmed", "bees", {"limit": 0}),
        ("iclr", "2025", {"since": date(2025, 1, 1)}),
        ("arxiv", "cs.LG", {"since": date(2999, 1, 1)}),
    ],
)
def test_bad_arguments_fail_before_any_request(web, source, query, options):
    with pytest.raises(InvalidArgument):
        fetch_pages(source, query, **options)
    assert web.requests == []


def test_importing_the_front_loads_no_http_client():
    code = "import sys, explorer.sources.services; sys.exit('httpx' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_each_id_gets_one_result_in_order_from_few_requests(web):
    def answer(request):
        if request.path.startswith("/works"):
            return OpenAlex([7])(request)
        return (pubmed([5]) if "eutils" in request.path else arxiv([preprint(2), preprint(1)]))(request)

    web.answer = answer

    found = outcomes(
        "arXiv:2401.00001", "PMID:5", "2401.00009", "10.1234/W7", "2401.00002v3", "10.1234/no", "PMID:6", "2401.00001"
    )

    assert found == ["Paper 1", "Paper 5", None, "Paper 7", "Paper 2", None, None, "Paper 1"]
    assert len(web.requests) == 4


def test_one_id_that_arxiv_rejects_does_not_sink_the_batch(web):
    known = arxiv([preprint(1), preprint(2)])
    web.answer = lambda request: (400, "", {}) if "2401.00009" in request.query["id_list"] else known(request)

    assert outcomes("2401.00001", "2401.00009", "2401.00002") == ["Paper 1", None, "Paper 2"]


def test_a_doi_with_reserved_characters_arrives_whole(web):
    doi = "10.1002/(sici)1097<1::aid>3.0.co;2-#"

    list(look_up([Identifier("doi", doi)]))

    assert web.requests[0].path == f"/works/doi:{doi}"


def test_a_failing_service_is_not_an_unknown_id(web):
    web.replies((503, "", {}))

    with pytest.raises(FetchFailed, match="503"):
        outcomes("10.1234/w7")


def test_looking_up_dois_costs_no_credits(web):
    web.answer = OpenAlex(range(5), credits=0)

    assert outcomes(*(f"10.1234/w{number}" for number in range(5))) == [f"Paper {number}" for number in range(5)]


def test_every_kind_of_id_in_a_reference_list_can_be_looked_up(web):
    openalex, scholar = OpenAlex([2741809807]), SemanticScholar([scholarly(5), scholarly(6)])
    web.answer = lambda request: (openalex if request.path.startswith("/works") else scholar)(request)

    found = outcomes("W2741809807", "https://openalex.org/W2741809808", "s2:5", "s2:7", f"s2:{6:040x}")

    assert found == ["Paper 2741809807", None, "Paper 5", None, "Paper 6"]
    assert outcomes("s2:7") == [None]


def test_a_work_that_was_merged_into_another_answers_to_the_id_asked_for(web):
    web.replies(work(2000001))

    (record,) = look_up([parse_identifier("W1000001")])

    assert (record.paper.id, record.paper.aliases) == ("W2000001", ("W1000001",))


def test_pubmeds_passing_400_is_tried_again_and_only_its_empty_list_means_unknown(web):
    def error(text):
        return 400, f"<eFetchResult><ERROR>{text}</ERROR></eFetchResult>", {}

    web.replies(error("Error occurred: cannot get document summary; proxy_stream() failed"), articles([5]))
    assert outcomes("PMID:5") == ["Paper 5"]

    web.replies(error("ID list is empty! Possibly it has no correct IDs."))
    assert outcomes("PMID:5") == [None]

    web.replies(error("Something else"))
    with pytest.raises(FetchFailed, match="Something else"):
        outcomes("PMID:5")


def test_a_failing_service_loses_neither_its_earlier_papers_nor_the_other_services(web):
    def answer(request):
        if "eutils" in request.path:
            return pubmed([5])(request)
        return OpenAlex([1])(request) if request.path.endswith("w1") else (503, "", {})

    web.answer = answer
    arrived = []

    with pytest.raises(FetchFailed, match=r"2 of the 4 ids could not be looked up.*503"):
        arrived.extend(
            look_up([parse_identifier(text) for text in ("10.1234/w1", "10.1234/w2", "10.1234/w3", "PMID:5")])
        )

    assert {record.paper.title for record in arrived} == titled([1, 5])


def test_an_openreview_id_causes_no_request(web):
    (result,) = look_up([Identifier("openreview", "7HVADbW8fh")])

    assert "fetch the conference" in result.reason
    assert web.requests == []


@pytest.mark.parametrize(
    ("file", "typed", "titles"),
    [
        ("arxiv/two_ids_one_missing.xml", ["0808.0539", "1707.08567"], [None, "Proceedings of Workshop AEW10"]),
        ("arxiv/title_is_zero.xml", ["2104.12255v1"], ["0"]),
        ("arxiv/old_style_id.xml", ["quant-ph/0201082v1"], ["Quantum Computers and Quantum"]),
        ("arxiv/empty_unknown_id.xml", ["2401.00001"], [None]),
        (
            "openalex/work_journal.json",
            ["https://doi.org/10.1371/journal.pone.0000030"],
            ["Triose Phosphate Isomerase De"],
        ),
        ("pubmed/efetch1.xml", ["PMID:9997", "PMID:1"], ["Magnetic studies of Chromatiu", None]),
    ],
)
def test_recorded_look_ups_are_matched_by_id(web, recording, file, typed, titles):
    web.replies(recording(file))

    assert [title and title[:29] for title in outcomes(*typed)] == titles


def test_add_keeps_the_papers_that_arrived_before_a_look_up_failed(web, index):
    web.answer = lambda request: OpenAlex([1])(request) if request.path.endswith("w1") else (503, "", {})

    with pytest.raises(FetchFailed):
        index.add(["10.1234/w1", "10.1234/w2", {"title": "Given after the ids"}])

    assert {hit.paper.title for hit in index.search("Paper 1")} >= {"Paper 1"}
    assert {paper.title for paper in index} == {"Paper 1", "Given after the ids"}
