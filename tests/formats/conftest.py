import pytest

from explorer import read_papers
from explorer.errors import UnreadableFile
from explorer.paper import Record


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file and read it: a paper for each record, or the reason why it was skipped."""

    def run(content, name="file.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        records = read_papers(tmp_path / name, **options).records()
        return [record.paper if isinstance(record, Record) else record.reason for record in records]

    return run


@pytest.fixture
def titles(read):
    """The same, with titles for papers."""
    return lambda *file, **options: [each if isinstance(each, str) else each.title for each in read(*file, **options)]


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def run(*file, **options):
        with pytest.raises(UnreadableFile) as caught:
            read(*file, **options)
        return str(caught.value)

    return run
