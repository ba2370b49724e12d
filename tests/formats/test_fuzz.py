"""Damaged copies of the samples. Set FUZZ_EXAMPLES for a longer run."""

import contextlib
import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import read_papers
from explorer.errors import UnreadableFile
from explorer.formats.records.fields import tidy
from explorer.paper import Record
from tests.formats.library import SAMPLES

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 25))
SYNTAX = [*'{}[]()"\\,;:|#@%&<>=-\t\r\n\0 ', "\n\n", "null", "[]", "{}", "\nER  - \n", "\nTitle: ", "\n1. ", "9" * 30]
EDIT = st.tuples(st.integers(0, 10_000), st.sampled_from([0, 0, 1, 5, 50, 5000]), st.sampled_from(["", *SYNTAX]))
KEYS = (
    "id title abstract authors author year date issued doi url keywords aliases extra original content forum name "
    "value authors_parsed versions authorships abstract_inverted_index locations citation-key externalIds columns data"
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from([*SYNTAX, "A title", "['a', 1]", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=8,
)


def assert_read_or_refused(data):
    with contextlib.suppress(UnreadableFile):
        records = list(read_papers(io.BytesIO(data)).records())
        assert [record.position for record in records] == list(range(1, len(records) + 1))
        for paper in (record.paper for record in records if isinstance(record, Record)):
            assert json.dumps(paper.to_dict(), ensure_ascii=False, allow_nan=False).encode()
            assert tidy(paper).text == paper.text


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
@settings(max_examples=EXAMPLES)
@given(edits=st.lists(EDIT, min_size=1, max_size=8))
def test_a_damaged_file_gives_storable_papers_or_a_message(name, edits):
    data = bytearray((SAMPLES / name).read_bytes())
    for place, removed, inserted in edits:
        start = place % (len(data) + 1)
        data[start : start + removed] = inserted.encode()

    assert_read_or_refused(data)


@settings(max_examples=4 * EXAMPLES)
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=8))
def test_json_of_any_shape_gives_storable_papers_or_a_message(value):
    assert_read_or_refused(json.dumps(value).encode())
