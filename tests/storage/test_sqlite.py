from pathlib import PurePosixPath, PureWindowsPath

import pytest

from explorer.storage.sql.sqlite import file_uri


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\my papers\a.sqlite"), "file:////server/share/my%20papers/a.sqlite"),
        (PureWindowsPath(r"C:\papers\a.sqlite"), "file:///C:/papers/a.sqlite"),
        (PurePosixPath("/papers/what?/a.sqlite"), "file:///papers/what%3F/a.sqlite"),
    ],
)
def test_a_database_s_uri_names_no_host(path, uri):
    assert file_uri(path) == uri
