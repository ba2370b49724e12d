import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from explorer.web.access import Access
from explorer.web.server import configure, listen
from tests.maps.browsing import NO_WEBGL, chromium, open_crowd, open_library, watched_page

CITED = "icml2025-02"
TOKEN = "for-the-tests"
BIBTEX = """
@article{seeley, title={How honey bees choose a nest}, author={Seeley, Thomas}, year=2004, doi={10.1234/bees}}
@article{reef, title={Coral reefs under marine heat waves}, author={Hughes, Terry}, year=2018}
@article{again, title={How honey bees choose a nest}, author={Seeley, T.}, journal={Apidologie}, doi={10.1234/bees}}
@article{bare, year=2001}
"""


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_TOKEN", TOKEN)


def client_of(address, token=TOKEN):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=120, verify=False)


@contextmanager
def admitted_page(browser, address, **options):
    """A page that has the token, as after a first visit to the address that `serve` prints."""
    with watched_page(browser, base_url=address, **options) as page:
        page.context.add_init_script(f"if (location.port) localStorage['paper-explorer-token'] = '{TOKEN}'")
        yield page


@contextmanager
def _serving(*indexes, port=0, named=True):
    server = uvicorn.Server(configure(*indexes, access=Access(), named=named))
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
            for worker in threading.enumerate():
                if worker.name == "map":
                    worker.join()


@pytest.fixture
def serving():
    return _serving


@pytest.fixture
def library(seeds_folder, home):
    with open_library(seeds_folder, home) as index:
        yield index


@pytest.fixture
def crowd(seeds_folder, tmp_path):
    with open_crowd(seeds_folder, tmp_path) as index:
        yield index


@pytest.fixture
def address(library):
    with _serving(library) as address:
        yield address


@pytest.fixture
def client(address):
    with client_of(address) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    with admitted_page(browser, address) as page:
        yield page


@pytest.fixture
def plain(page):
    """The page without its map, which is slow to draw where there is no GPU."""
    page.add_init_script(NO_WEBGL)
    return page


@pytest.fixture
def citing(library):
    """The library, in which three papers on language models cite one on another subject, and it cites one more."""
    citers = [hit.paper.id for hit in library.search("language models", k=3)]
    library.add(
        [{"id": each, "references": [CITED, "arXiv:1706.03762"]} for each in citers]
        + [{"id": CITED, "references": ["iclr2025-15"]}]
    )
    return citers
