"""A web server on loopback that stands in for every service, and a clock that does not really wait."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from explorer.sources import client

SERVICES = ("ARXIV", "OPENALEX", "PMLR", "PUBMED", "CONFERENCE", "SEMANTIC_SCHOLAR")
RECORDINGS = Path(__file__).parents[3] / "shared" / "api-replies"


@dataclass
class Web:
    """`answer(request)` gives a body, or `(status, body, headers)`; None drops the connection."""

    url: str = ""
    requests: list = field(default_factory=list)
    waits: list = field(default_factory=list)
    answer: object = None

    def replies(self, *replies):
        """Give these in turn, and the last from then on."""
        queue = list(replies)
        self.answer = lambda request: queue.pop(0) if len(queue) > 1 else queue[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, address = self.server.web, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = self.headers.get("Content-Type") == "application/json"
        request = SimpleNamespace(
            address=self.path,
            path=unquote(address.path),
            query=dict(parse_qsl(address.query) + parse_qsl("" if is_json else sent)),
            json=json.loads(sent) if is_json else None,
            headers=self.headers,
        )
        web.requests.append(request)
        reply = web.answer(request)
        if reply is None:
            return
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        body = json.dumps(body) if isinstance(body, dict | list) else body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def web(home, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.web = web = Web(f"http://127.0.0.1:{server.server_port}")
    web.replies((404, "", {}))
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()

    def stop():
        server.shutdown()
        server.server_close()

    def use_tls(context):
        accept = server.get_request
        server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))

    web.stop, web.use_tls = stop, use_tls
    for service in SERVICES:
        monkeypatch.setenv(f"PAPER_EXPLORER_{service}_URL", web.url)
    for name in ("NCBI_API_KEY", "OPENALEX_API_KEY", "SEMANTIC_SCHOLAR_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    clock = SimpleNamespace(sleep=web.waits.append, monotonic=lambda: sum(web.waits), time=client.time.time)
    monkeypatch.setattr(client, "time", clock)
    monkeypatch.setattr(client, "_last_request", {})
    yield web
    stop()


@pytest.fixture
def recording():
    if not RECORDINGS.is_dir():
        pytest.skip("the recorded replies in ../shared/api-replies are absent")
    return lambda name: (RECORDINGS / name).read_bytes()
