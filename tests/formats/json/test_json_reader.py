import json

import pytest

from tests.formats.library import TITLES, sample

ROWS = [json.loads(line) for line in sample("papers.jsonl").splitlines()]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        ",\n".join(map(json.dumps, ROWS)),
        "// saved on Monday\n" + json.dumps(ROWS, indent=2),
        "# saved on Monday\n" + sample("papers.jsonl"),
        json.dumps({"status": "ok", "message": {"items": ROWS}}),
        json.dumps({"title": "My library", "papers": ROWS}),
        json.dumps({row["id"]: {name: row[name] for name in row if name != "id"} for row in ROWS}),
        json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}),
        json.dumps({"columns": list(ROWS[0]), "data": [list(row.values()) for row in ROWS]}),
        json.dumps([{name.upper(): value for name, value in row.items()} for row in ROWS]),
    ],
    ids=range(12),
)
def test_papers_are_found_in_whatever_wraps_them(read, text, name):
    assert read(text, name) == read(sample("papers.jsonl"))


def test_a_broken_line_is_reported_and_the_rest_is_read(titles):
    found = titles('{"title": "Cut sho\n' + sample("papers.jsonl") + "42\n", "a.jsonl")

    assert found[1:4] == TITLES
    assert "line 1 is not valid JSON" in found[0]
    assert "42 is not a JSON object" in found[4]


def test_damage_in_an_array_spares_what_is_before_it_and_says_that_the_rest_is_unread(titles):
    first, reason = titles(json.dumps(ROWS, indent=2).replace('"p2"', "p2"))

    assert first == TITLES[0]
    assert "nothing after it was read" in reason


def test_the_arxiv_snapshot_keeps_new_and_old_ids(read):
    papers = read(sample("arxiv_snapshot.json"), "a.json")

    assert [paper.id for paper in papers] == [paper.arxiv_id for paper in papers]
    assert [paper.id for paper in papers] == ["2103.99990", "2303.99991", "q-bio/9803999"]


def test_an_openreview_review_is_not_a_paper(titles):
    notes = json.loads(sample("openreview_v2.json"))["notes"]
    review = {"id": "R", "forum": "Note1", "replyto": "Note1", "content": {"title": {"value": "A fine paper"}}}

    assert titles(json.dumps([*notes, review])) == [*TITLES, "a review or comment, not a paper"]


def test_an_openalex_work_without_a_title_is_still_one_paper(read):
    works = json.loads(sample("openalex.json"))["results"]
    del works[0]["title"]

    assert [paper.id for paper in read(json.dumps(works))] == ["W1", "W2", "W3"]


def test_the_references_of_a_paper_are_not_added_with_it(read):
    row = {"paperId": "x", "title": "A", "year": 2020, "externalIds": {"ArXiv": "2001.00001"}, "references": ROWS}

    assert [(paper.title, paper.arxiv_id) for paper in read(json.dumps(row))] == [("A", "2001.00001")]


def test_unrecognised_keys_are_listed_and_can_be_named(titles, refusal):
    text = '{"heading": "Reefs near seagrass meadows recover"}\n{"heading": "B"}\n'

    assert "Found: heading" in refusal(text)
    assert titles(text, columns={"title": "heading"}) == ["Reefs near seagrass meadows recover", "B"]


def test_an_array_that_opens_with_null_is_still_json(titles):
    assert titles('[null, {"title": "Reefs"}]') == ["null is not a JSON object", "Reefs"]
