from explorer.web.guard import MAX_REQUEST

LIKE = {"ids": ["icml2025-01"], "mark": "liked"}


def test_only_loopback_names_are_answered(client):
    for host in ("papers.example", "127.0.0.1.example", "localhost:80@papers.example", "localhost.example:80"):
        assert [client.get(path, headers={"Host": host}).status_code for path in ("/", "/api/ids")] == [400, 400]
    assert client.get("/", headers={"Host": "localhost:9000"}).status_code == 200


def test_another_origin_cannot_write(client, address, library):
    for origin in ("https://papers.example", "null", "http://127.0.0.1:1", f"{address}.example"):
        assert client.put("/api/marks", json=LIKE, headers={"Origin": origin}).status_code == 403
    assert client.put("/api/marks", json=LIKE, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert library.get("icml2025-01").mark is None

    assert client.put("/api/marks", json=LIKE, headers={"Origin": address}).status_code == 204
    assert library.get("icml2025-01").mark == "liked"


def test_another_origin_can_neither_read_nor_frame(client):
    headers = client.get("/", headers={"Origin": "https://papers.example"}).headers

    assert "access-control-allow-origin" not in headers
    assert headers["content-security-policy"] == "frame-ancestors 'none'"


def test_requests_are_bounded(client):
    long = b" " * (MAX_REQUEST + 1)

    assert client.get("/api/search", params={"q": "a" * MAX_REQUEST}).status_code == 414
    for content in (long, iter([long])):  # with a declared length, and without
        assert (
            client.put("/api/marks", content=content, headers={"Content-Type": "application/json"}).status_code == 413
        )
    assert client.get("/api/search", params={"q": "reward hacking " * 2000}).status_code == 200
