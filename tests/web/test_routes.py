import threading
import time
from urllib.parse import quote

import pytest

from explorer import read_papers
from explorer.web import live_map
from tests.maps.browsing import HOSTILE, PAPERS


def ids(reply):
    return [paper["id"] for paper in reply.raise_for_status().json()]


def wait_for_scene(client, wanted):
    for _ in range(1200):
        reply = client.get("/api/map")
        if reply.status_code == 200 and wanted(reply.json()):
            return reply.json()
        time.sleep(0.05)
    raise AssertionError(reply.text[:300])


def test_routes_give_the_same_json_as_the_library(client, library):
    search = client.get("/api/search", params={"q": "reward hacking", "k": 5})
    similar = client.get("/api/similar", params={"id": ["icml2025-08", "icml2025-02"], "unlike": "iclr2025-15", "k": 3})

    assert search.json() == [hit.to_dict() for hit in library.search("reward hacking", k=5)]
    assert ids(similar) == [
        hit.paper.id for hit in library.similar(["icml2025-08", "icml2025-02"], unlike="iclr2025-15", k=3)
    ]
    assert client.get("/api/papers/icml2025-08").json() == library.get("icml2025-08").to_dict()
    assert ids(client.get("/api/papers", params={"id": ["icml2025-02", "gone", "icml2025-01"]})) == [
        "icml2025-02",
        "icml2025-01",
    ]


def test_an_id_may_hold_slashes_escaped_or_not(client):
    for safe in ("/", ""):
        assert client.get(f"/api/papers/{quote(HOSTILE.id, safe=safe)}").json()["title"] == HOSTILE.title


def test_filters_reach_the_index(client, library):
    topic = library.topics()[0]

    assert ids(client.get("/api/search?q=language+models&year=-2000")) == [HOSTILE.id]
    assert {hit["venue"] for hit in client.get("/api/similar?id=icml2025-08&venue=iclr").json()} == {"ICLR"}
    assert set(client.get(f"/api/ids?topic={topic.id}").json()) == set(topic.paper_ids)


def test_bad_input_gets_a_4xx_that_names_the_cause(client):
    for path, status, cause in [
        ("search", 422, "q: Field required"),
        ("search?q=+", 400, "empty"),
        ("search?q=a&k=0", 422, "k: "),
        ("search?q=a&k=1001", 422, "1000"),
        ("search?q=a&k=many", 422, "integer"),
        ("search?q=a&mode=psychic", 422, "'hybrid'"),
        ("search?q=a&year=soon", 400, "2020-2024"),
        ("search?q=a&topic=999", 400, "No topic"),
        ("similar?id=icml2025-99", 404, "Did you mean"),
        ("papers/missing", 404, "No paper 'missing'"),
        ("recommend", 400, "like"),
    ]:
        reply = client.get(f"/api/{path}")
        assert (path, reply.status_code) == (path, status)
        assert cause in reply.json()["detail"]


@pytest.mark.filterwarnings("error")
def test_odd_text_is_never_a_server_error(client):
    for text in ["%00", "%ff%fe", "%ED%A0%80", "%22NOT+(", "%F0%9F%AA%B8", "9" * 5000, "%C2%B2"]:
        for route in ("search?q=", "similar?id=", "papers/", "ids?author=", "ids?venue=", "ids?topic=", "ids?year="):
            assert client.get(f"/api/{route}{text}").status_code in (200, 400, 404), route + text[:20]
    for body in (b'{"ids": ["\\ud800"], "mark": "liked"}', b"[" * 30_000, b"\xff"):
        reply = client.put("/api/marks", content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code in (400, 404, 422)


def test_a_public_id_is_never_looked_up(client, address, monkeypatch, caplog):
    monkeypatch.setenv("PAPER_EXPLORER_ARXIV_URL", address)  # so that even a failure stays on loopback

    assert client.get("/api/similar?id=arXiv:1706.03762").status_code == 404
    assert "looking it up" not in caplog.text


def test_marks_are_saved_rerank_and_download_as_bibtex(client, library, tmp_path):
    def ranking():
        return ids(client.get("/api/search?q=language+models&k=39&feedback=true"))

    before = ranking()
    client.put("/api/marks", json={"ids": [before[20]], "mark": "liked"}).raise_for_status()

    assert library.get(before[20]).mark == "liked"
    assert ranking().index(before[20]) < 20
    assert len(ids(client.get("/api/recommend?k=4"))) == 4
    (tmp_path / "liked.bib").write_bytes(client.get("/api/liked.bib").content)
    assert [paper.title for paper in read_papers(tmp_path / "liked.bib")] == [library.get(before[20]).title]

    client.put("/api/marks", json={"ids": [before[20]], "mark": None}).raise_for_status()
    assert ranking() == before


def test_search_does_not_wait_for_the_map(client, monkeypatch):
    release, build = threading.Event(), live_map.build_scene
    monkeypatch.setattr(
        live_map, "build_scene", lambda *given, **options: release.wait(60) and build(*given, **options)
    )

    assert client.get("/api/map").status_code == 202
    assert len(ids(client.get("/api/search?q=coral"))) == 10
    assert client.get("/api/status").json()["map"]["task"]
    release.set()
    wait_for_scene(client, lambda scene: len(scene["ids"]) == PAPERS)


def test_map_follows_a_change_in_the_number_of_topics(client, library):
    before = wait_for_scene(client, bool)
    library.topics(count=2)

    assert len(before["topics"]) > 2
    assert wait_for_scene(client, lambda scene: len(scene["topics"]) == 2)["x"] == before["x"]
