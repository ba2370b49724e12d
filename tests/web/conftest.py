import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from explorer.web.server import configure, listen
from tests.maps.browsing import chromium, open_library, watched_page


@contextmanager
def _serving(index):
    server = uvicorn.Server(configure(index))
    with listen(0) as listener:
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
def address(library):
    with _serving(library) as address:
        yield address


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60, verify=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    with watched_page(browser, base_url=address) as page:
        yield page
