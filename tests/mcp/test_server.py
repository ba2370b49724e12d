"""The server as a real process, through the SDK's own client."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from explorer import Paper, PaperIndex
from tests.conftest import ROOT

LONG = Paper(
    id="long",
    title="Coral reefs " + "and their fishes " * 300,
    abstract="Corals bleach when the sea warms. " * 2000,
    authors=tuple(f"Author{number} Name{number}" for number in range(3000)),
    doi="10.1234/reef",
    year=2019,
    collections=("thesis",),
)
SERVER = [sys.executable, "-m", "explorer", "mcp"]


@pytest.fixture(scope="module")
def environment(tmp_path_factory, seeds_folder):
    """A home with the sample papers as `conferences`, and a small `library`."""
    home = tmp_path_factory.mktemp("served")
    with PaperIndex.open(seeds_folder) as seeds, PaperIndex.open(home / "conferences", create=True) as conferences:
        conferences.add(list(seeds), vectors=seeds.vectors())
        conferences.mark("icml2025-08", "liked")
        conferences.edit("icml2025-08", note="Scoops us")
    with PaperIndex.open(home / "library", create=True) as library:
        library.add([LONG])
    return os.environ | {"PAPER_EXPLORER_HOME": str(home), "PYTHONPATH": str(ROOT)}


@contextmanager
def connected(environment, *arguments):
    launch = StdioServerParameters(command=SERVER[0], args=[*SERVER[1:], *arguments], env=environment)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(launch)) as client:

        def call(tool, *, fails=False, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            (content,) = result.content
            assert result.is_error == fails, content.text
            assert len(content.text) < 12_000
            return content.text if fails else json.loads(content.text)

        call.tools = portal.call(client.list_tools).tools
        yield call


@pytest.fixture(scope="module")
def call(environment):
    with connected(environment) as call:
        yield call


def ids(reply):
    return [paper["id"] for paper in reply["papers"]]


def test_all_tools_only_read(call):
    names = {"search", "similar", "related", "recommend", "survey", "people", "show", "indexes"}
    assert {tool.name for tool in call.tools} == names
    assert all(tool.annotations.read_only_hint and not tool.annotations.open_world_hint for tool in call.tools)


def test_a_hit_can_be_cited(call, seeds):
    best = call("search", text="making a model forget some of its training data")["papers"][0]

    paper = seeds.get("iclr2025-05")
    assert (best["id"], best["title"], best["url"], best["index"]) == (paper.id, paper.title, paper.url, "conferences")
    assert paper.title in call("show", id=best["id"])["bibtex"].replace("{", "").replace("}", "")


def test_the_tools_agree_with_the_library_and_take_its_filters(call, seeds):
    def expected(hits):
        return [hit.paper.id for hit in hits]

    seeds.mark("icml2025-08", "liked")
    shared = {"index": "conferences", "k": 3}
    draft = "We remove the influence of chosen training data from a trained language model."

    found = call("search", text="alignment", venue=["icml"], without="reward", **shared)
    assert ids(found) == expected(seeds.search("alignment", 3, venue="icml", without="reward"))
    assert ids(call("similar", ids=["icml2025-10"], **shared)) == expected(seeds.similar("icml2025-10", 3))
    assert ids(call("related", text=draft, **shared)) == expected(seeds.related(draft, 3))
    assert ids(call("recommend", **shared)) == expected(seeds.recommend(k=3))
    assert ids(call("search", text="alignment", collection="thesis")) == ["long"]


def test_a_survey_and_its_people_are_those_of_the_library(call, seeds):
    survey = call("survey", text="language model alignment", index="conferences", like="")
    people = call("people", like="icml2025-10", reviewers=True, k=3, index="conferences")

    expected = seeds.survey("language model alignment")
    assert survey["years"] == {"2025": len(expected.papers)}
    assert [each["read_first"][0]["id"] for each in survey["subtopics"]] == [
        each.paper_ids[0] for each in expected.subtopics
    ]
    reviewers = seeds.people(like="icml2025-10", reviewers=True, k=3)
    assert [each["name"] for each in people["people"]] == [each.name for each in reviewers] != []
    assert "only a name" in people["caveat"]


def test_a_long_outline_is_shortened(call):
    reply = call("people", text="language models", k=100, index="")

    assert 10 < len(reply["people"]) < 100
    assert reply["notices"][-1]["kind"] == "cut_short"


def test_a_citation_holds_nothing_private(call):
    paper = call("show", id="icml2025-08")

    assert (paper["mark"], paper["note"]) == ("liked", "Scoops us")
    assert "liked" not in paper["bibtex"]
    assert "Scoops" not in paper["bibtex"]


def test_the_indexes_are_listed(call):
    listed = call("indexes")["indexes"]

    assert [(each["name"], each["papers"]) for each in listed] == [("conferences", 38), ("library", 1)]
    assert listed[1]["collections"] == "thesis"


def test_notices_reach_the_assistant(call):
    notices = call("search", text="medieval pottery glazes", index="conferences")["notices"]

    assert "nothing_close" in [each["kind"] for each in notices]


def test_a_long_reply_is_cut_and_says_how_to_go_on(call):
    first = call("search", text="learning", k=39)
    offset = len(first["papers"])
    second = call("search", text="learning", k=39 - offset, offset=offset)

    assert f"offset={offset}" in first["notices"][-1]["text"]
    assert [paper["rank"] for paper in first["papers"] + second["papers"]] == list(range(1, 40))
    whole = call("show", id="10.1234/reef")
    assert (whole["url"], whole["abstract"][-1]) == ("https://doi.org/10.1234/reef", "…")


def test_no_file_is_read_and_nothing_is_looked_up(call, tmp_path, seeds_folder):
    secret = tmp_path / "secret.tex"
    secret.write_text("Adversarial machine unlearning makes a model forget its training data.")

    for text in (str(secret), rf"\documentclass{{article}}\begin{{document}}Reefs bleach. \input{{{secret}}}"):
        assert "makes a model forget" not in json.dumps(call("related", text=text))
    assert "is served" in call("search", text="reefs", index=str(seeds_folder), fails=True)
    assert "No paper '2406.01234'" in call("similar", ids=["2406.01234"], fails=True)


def test_a_mistake_gets_a_message_and_the_server_goes_on(call):
    assert "The query is empty" in call("search", text=" ", fails=True)
    assert "no argument 'yaer'" in call("search", text="reefs", yaer=2019, fails=True)
    assert "not a year" in call("search", text="reefs", year="last", fails=True)
    assert ids(call("search", text="reefs", year=2019)) == ["long"]


def test_only_the_given_indexes_are_served_and_stdout_is_only_protocol(environment):
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    search = {"name": "search", "arguments": {"text": "medieval pottery", "index": "library"}}
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": search},
        {"id": 3, "method": "tools/call", "params": search | {"arguments": {"text": "medieval pottery"}}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*SERVER, "-i", "conferences"], env=environment, encoding="utf-8", **pipes) as server:
        replies = []
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            if "id" in message:
                replies.append(json.loads(server.stdout.readline())["result"])
        rest, _ = server.communicate()

    assert [reply.get("isError") for reply in replies] == [None, True, False]
    assert (rest, server.returncode) == ("", 0)
