import shutil

import pytest

from explorer import PaperIndex
from tests.survey.field import papers


@pytest.fixture(scope="session")
def field_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "field"
    with PaperIndex.open(folder, create=True) as index:
        index.add(papers())
    return folder


@pytest.fixture
def field(field_folder, home):
    """A copy of the made-up literature, as the index named field."""
    with PaperIndex.open(shutil.copytree(field_folder, home / "field")) as index:
        yield index
