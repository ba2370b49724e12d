from types import SimpleNamespace

import pytest

from tests.sources.conftest import web  # noqa: F401 (a fixture)
from tests.sources.fakes import OpenAlex, SemanticScholar


@pytest.fixture
def services(web):  # noqa: F811
    """Both citation services, with no papers yet. A test can put any other answer in the place of either."""
    both = SimpleNamespace(openalex=OpenAlex([], page=100), scholar=SemanticScholar([]))
    web.answer = lambda request: (both.openalex if request.path.startswith("/works") else both.scholar)(request)
    return both
