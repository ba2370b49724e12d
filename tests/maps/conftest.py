import pytest

from tests.maps.browsing import chromium, open_library, watched_page


@pytest.fixture(scope="module")
def library(seeds_folder, tmp_path_factory):
    with open_library(seeds_folder, tmp_path_factory.mktemp("copy")) as index:
        yield index


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page
