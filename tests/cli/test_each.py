import csv
import io
import json

import pytest

from tests.cli.in_process import command  # noqa: F401

QUERIES = ["reward hacking", "optimal transport, “quoted”", "reward hacking"]


@pytest.fixture
def each(command, seeds, tmp_path):  # noqa: F811
    def run(text, *options, encoding="utf-8", status=0):
        (tmp_path / "queries.txt").write_bytes(text.encode(encoding))
        return command("search", "--each", "queries.txt", "-i", "seeds", "-k", 2, *options, status=status)

    return run


@pytest.mark.parametrize(("between", "encoding"), [("\n", "utf-8"), ("\r\n\r\n", "utf-16"), (" \r", "utf-8-sig")])
def test_each_line_gets_the_hits_of_its_own_search(each, seeds, between, encoding):
    hits = json.loads(each(between.join(QUERIES), "--venue", "icml", "-f", "json", encoding=encoding).out)

    expected = [(text, hit.rank, hit.paper.id) for text in QUERIES for hit in seeds.search(text, 2, venue="icml")]
    assert [(hit["query"], hit["rank"], hit["id"]) for hit in hits] == expected


def test_csv_and_the_table_say_which_query_a_hit_belongs_to(each):
    rows = csv.DictReader(io.StringIO(each("\n".join(QUERIES), "-f", "csv").out.lstrip("\ufeff")))

    assert [row["query"] for row in rows] == [text for text in QUERIES for _ in range(2)]
    assert [line for line in each("\n".join(QUERIES)).out.splitlines() if line in QUERIES] == QUERIES


def test_a_line_that_is_no_query_is_named_and_the_rest_are_answered(each):
    printed = each("<p></p>\nmedieval pottery glazes\nreward hacking", "-f", "jsonl")

    assert len(printed.out.splitlines()) == 4
    assert "“<p></p>”: Skipped" in printed.err
    assert "“medieval pottery glazes”: Nothing in this index is close" in printed.err


def test_a_missing_or_empty_file_or_a_second_query_is_refused(each, command):  # noqa: F811
    assert "has no queries" in each("\n \n", status=1).err
    assert "Give the text" in each("reward hacking", "coral", status=2).err
    assert "Cannot read nowhere.txt" in command("search", "--each", "nowhere.txt", status=1).err
    assert "--each" in command("search", status=2).err
