"""Memory is counted in Python's allocations here; benchmarks/reading.py measures whole processes."""

import tracemalloc

import pandas as pd
import pytest

from explorer import Paper, read_papers
from explorer.formats import source
from explorer.storage.exporting import export_file
from tests.formats.library import ABSTRACTS, AUTHORS, TITLES


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "ris"])
def test_a_long_file_needs_no_more_memory_than_a_short_one(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(source, "LARGEST_RECORD", 100_000)  # also the size of the sample that tells the encoding

    def peak(count):
        papers = (Paper(id=f"p{number}", title="A", abstract=ABSTRACTS[0] * 20) for number in range(count))
        export_file(tmp_path / f"a.{suffix}", list(papers).copy)
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_papers(tmp_path / f"a.{suffix}")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports
    assert peak(1500) < 1.5 * peak(300)


def test_a_dataframe_saved_as_parquet_is_read_without_its_foreign_vectors(read):
    frame = pd.DataFrame({"Title": TITLES, "Authors": AUTHORS, "Year": [2021, None, 1998], "vector": [[0.6, 0.8]] * 3})

    assert read(frame.to_parquet()) == [
        Paper(title=title, authors=authors, year=year)
        for title, authors, year in zip(TITLES, AUTHORS, [2021, None, 1998], strict=True)
    ]
