import base64
import json
import threading
import time
from urllib.parse import quote

import pytest

from explorer import read_papers
from explorer.filters import FilterOptions
from explorer.maps import paper_map
from explorer.notices import Notice
from explorer.web.routes.replies import notices_header
from tests.maps.browsing import HOSTILE, PAPERS
from tests.web.conftest import CITED, client_of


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


def test_odd_json_is_never_a_server_error(client):
    for text in ["\ud800", "\0", "", "../..", "🪸" * 300]:
        for method, route, body in [
            ("POST", "search", {"q": text}),
            ("POST", "search", {"q": "coral", "with": text, "among": [text], "collection": text}),
            ("POST", "search", {"q": "coral", "index": text, text: 1}),
            ("POST", "similar", {"id": [text], "cites": text}),
            ("POST", "related", {"text": text}),
            ("POST", "related", {"files": {text: "UEsDBA=="}}),
            ("POST", "related", {"files": {"draft.pdf": text}}),
            ("POST", "export", {"ids": [text]}),
            ("PUT", "collections", {"name": text, "ids": [CITED]}),
            ("PUT", "notes", {"id": CITED, "note": text}),
        ]:
            headers = {"Content-Type": "application/json"}
            reply = client.request(method, f"/api/{route}", content=json.dumps(body), headers=headers)
            assert reply.status_code < 500, (route, body)
    assert client.get(f"/api/papers/{CITED}").status_code == 200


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
    release, build = threading.Event(), paper_map.build_scene
    monkeypatch.setattr(
        paper_map, "build_scene", lambda *given, **options: release.wait(60) and build(*given, **options)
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


def notices(reply):
    return {each["kind"]: each["text"] for each in json.loads(reply.raise_for_status().headers["X-Notices"])}


def test_every_filter_has_a_parameter_in_every_route_that_filters(client):
    wanted = {name.rstrip("_") for name in FilterOptions.__annotations__}
    paths = client.get("/openapi.json").json()["paths"]

    for route in ("search", "similar", "recommend", "ids"):
        assert wanted <= {each["name"] for each in paths[f"/api/{route}"]["get"]["parameters"]}


def test_filters_give_what_python_gives_by_address_and_by_body(client, library, citing):
    library.collect("thesis", citing[:2])
    for asked in [
        {"venue": ["ICLR", "<u>Reefs</u>"]},
        {"with": ["language", "reward"], "without": "hacking"},
        {"author": [paper.authors[0] for paper in list(library)[:2]]},
        {"collection": "thesis"},
        {"cites": CITED},
        {"cited_by": CITED},
        {"published": "..2000-06"},
        {"year": 1999},
        {"among": citing},
    ]:
        filters = {"with_" if name == "with" else name: value for name, value in asked.items()}
        expected = [hit.paper.id for hit in library.search("models", k=PAPERS, **filters)]
        assert 0 < len(expected) < PAPERS
        assert ids(client.get("/api/search", params={"q": "models", "k": PAPERS, **asked})) == expected
        assert ids(client.post("/api/search", json={"q": "models", "k": PAPERS, **asked})) == expected
        assert set(client.get("/api/ids", params=asked).json()) == set(expected)
    assert "venu: Extra" in client.post("/api/search", json={"q": "models", "venu": "ICLR"}).json()["detail"]


def test_prior_reaches_the_ranking(client, library, citing):
    expected = [hit.to_dict() for hit in library.search("language models", prior=True)]

    assert client.get("/api/search?q=language+models&prior=true").json() == expected
    assert client.get("/api/search?q=language+models").json() != expected


def test_similar_by_post_takes_a_selection_of_any_size(client, library):
    selection = [paper.id for paper in library][:20]

    reply = client.post("/api/similar", json={"id": selection * 400, "k": 30, "unlike": HOSTILE.id})

    assert ids(reply) == [hit.paper.id for hit in library.similar(selection, k=30, unlike=HOSTILE.id)]
    assert client.get("/api/similar", params={"id": selection * 11}).status_code == 422


def test_a_ranked_reply_carries_its_notices(client, library):
    text = "medieval Flemish tapestry weaving"
    reply = client.get("/api/search", params={"q": text})

    assert notices(reply) == {each.kind: each.text for each in library.search(text).notices}
    assert "nothing_close" in notices(reply)
    assert notices(client.get("/api/search?q=reward+hacking")) == {}


def test_long_or_odd_notices_still_fit_in_a_header():
    header = notices_header([Notice("odd", "🪸\x7f\r\n" * 5000, {"word": "x" * 20_000})] * 50)["X-Notices"]

    assert len(header) < 16_000
    assert header.isascii()
    assert header.isprintable()
    assert json.loads(header)[0]["text"].startswith("🪸\x7f\r\n")


def test_collections_and_notes_are_saved_and_a_collection_is_recommended_from(client, library):
    client.put("/api/collections", json={"name": "thesis", "ids": ["icml2025-01", CITED]}).raise_for_status()
    client.put("/api/collections", json={"name": "thesis", "ids": [CITED], "remove": True}).raise_for_status()
    client.put("/api/notes", json={"id": "icml2025-01", "note": "Read again"}).raise_for_status()

    assert [(paper.id, paper.note) for paper in library.papers(collection="thesis")] == [("icml2025-01", "Read again")]
    assert client.get("/api/status").json()["collections"] == {"thesis": 1}
    expected = [hit.paper.id for hit in library.recommend(like_collection="thesis", k=10)]
    assert ids(client.get("/api/recommend?like_collection=thesis")) == expected


def test_several_indexes_are_searched_together_and_changed_one_at_a_time(serving, library, index):
    index.add({"id": "mine", "title": "Coral polyps in aquaria"})

    with serving(library, index) as address, client_of(address) as client:
        together = client.get("/api/search?q=coral+polyps&k=2").json()
        assert {(hit["id"], hit["index"]) for hit in together} == {("mine", "mine"), (HOSTILE.id, "library")}
        assert ids(client.get("/api/search?q=coral&index=mine")) == ["mine"]
        assert ids(client.get("/api/recommend?index=library&like=mine&k=1")) == [HOSTILE.id]

        assert client.put("/api/marks", json={"ids": ["mine"], "mark": "liked"}).status_code == 400
        client.put("/api/marks", json={"ids": ["mine"], "mark": "liked", "index": "mine"}).raise_for_status()
    assert index.get("mine").mark == "liked"


def test_no_request_makes_the_server_read_a_file_or_another_index(client, library, seeds, tmp_path, monkeypatch):
    paper = library.get("icml2025-08")
    (tmp_path / "private.tex").write_text(f"\\section{{Undisclosed}}\n{paper.abstract}", encoding="utf-8")
    (tmp_path / "private.bib").write_text(f"@article{{key, title={{{HOSTILE.title}}}}}", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    paths = [str(tmp_path / "private"), "private", f"{'../' * 12}{tmp_path}/private"]
    commands = "".join(f"\\input{{{path}}} \\bibliography{{{path}}}\n" for path in paths)
    draft = f"\\documentclass{{article}}\\begin{{document}}\nOur study concerns the warm water of reefs.\n{commands}"

    for body in [
        {"text": draft},
        {"text": str(tmp_path / "private.tex")},
        {"files": {str(tmp_path / "main.tex"): base64.b64encode(draft.encode()).decode()}},
        {"files": {str(tmp_path / "private.tex"): ""}},
    ]:
        reply = client.post("/api/related", json=body)
        assert reply.status_code in (200, 400)
        assert "Undisclosed" not in reply.text
        assert "references_matched" not in reply.headers.get("X-Notices", "")
    for name in ("seeds", seeds.path, tmp_path / "private.bib"):
        assert client.get("/api/recommend", params={"like": str(name)}).status_code == 404
        assert client.get("/api/ids", params={"index": str(name)}).status_code == 404
    assert sorted(path.name for path in tmp_path.iterdir()) == ["private.bib", "private.tex"]


def test_docs_list_every_route_and_link_to_their_description(client):
    page = client.get("/docs").text

    for path, methods in client.get("/openapi.json").json()["paths"].items():
        assert all(f"<h2>{method.upper()} {path}</h2>" in page for method in methods)
    assert 'href="/openapi.json"' in page
    assert "<script" not in page
