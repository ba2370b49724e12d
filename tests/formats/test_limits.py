"""Each limit is met in a process of its own, with a cap on its memory and processor time."""

import gzip
import json
import subprocess
import sys

import pytest

from explorer.formats.limits import DEEPEST, LARGEST_FILE, LARGEST_RECORD, LONGEST_TEXT, MB

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (300_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)
from explorer import read_papers
from explorer.errors import UnreadableFile
try:
    records = read_papers(sys.argv[1]).records()
    print(json.dumps([getattr(each, "reason", None) or each.paper.title for each in records]))
except UnreadableFile as error:
    print(json.dumps(str(error)))
"""
AROUND = {
    "jsonl": '{"title": "A"}\n{"title": "%s"}\n{"title": "B"}\n',
    "csv": "title,year\nA,2020\n%s,2020\nB,2020\n",
    "ris": "TY  - JOUR\nTI  - A\nER  - \nTY  - JOUR\nTI  - %s\nER  - \nTY  - JOUR\nTI  - B\nER  - \n",
    "bib": "@misc{a, title={A}}\n@misc{x, title={%s}}\n@misc{b, title={B}}\n",
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")


@pytest.fixture
def capped(tmp_path):
    def run(content, *, padded_to=0):
        with (tmp_path / "file").open("wb") as file:
            file.write(content if isinstance(content, bytes) else content.encode())
            file.truncate(max(padded_to, file.tell()))
        return json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path / "file"]))

    return run


@pytest.mark.parametrize("format", AROUND)
def test_a_record_beyond_the_limit_is_skipped_and_the_next_is_read(capped, format):
    first, reason, last = capped(AROUND[format] % ("x" * (LARGEST_RECORD + MB)))

    assert (first, last) == ("A", "B")
    assert "20 MB" in reason


def test_a_text_may_reach_the_limit_but_not_pass_it(titles):
    assert len(titles(AROUND["jsonl"] % ("x" * LONGEST_TEXT))[1]) == LONGEST_TEXT
    assert "longer than 1,000,000" in titles(AROUND["jsonl"] % ("x" * (LONGEST_TEXT + 1)))[1]


def test_a_file_that_cannot_be_streamed_is_refused_beyond_the_limit(capped):
    assert "500 MB at most" in capped("@misc{a, title={A}}\n" * MB, padded_to=LARGEST_FILE + 1)


@pytest.mark.parametrize("opening", ["@misc{a, title={A", '{"title": "A"}\n{"title": "'])
def test_a_file_that_unpacks_without_measure_is_stopped(capped, opening):
    packed = gzip.compress(opening.encode()) + gzip.compress(b"x" * 10 * MB) * 100

    assert "unpacks to over 200 times" in str(capped(packed))


@pytest.mark.parametrize("depth", [DEEPEST + 5, 200_000])
@pytest.mark.parametrize(
    ("layout", "opening", "closing"),
    [
        ('{"title": "A", "notes": %s1%s}', "[", "]"),
        ("<xml>%s%s</xml>", "<a>", "</a>"),
        ("@misc{a, title=%sA%s}", "{", "}"),
    ],
    ids=["JSON", "XML", "braces"],
)
def test_nesting_beyond_the_limit_is_refused(capped, layout, opening, closing, depth):
    assert "nested more than 100" in capped(layout % (opening * depth, closing * depth))


def test_a_table_beyond_the_widest_is_refused(capped):
    assert "5,000 columns" in capped("title,year" + ",x" * 100_000 + "\nA,2020" * 100_000)


def test_bibtex_strings_cannot_double_without_end(capped):
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))

    assert "A" in capped(f'@string{{s0 = "ha"}}\n{strings}@misc{{a, title={{A}}}}\n')


def test_runs_of_markup_are_cleaned_within_the_cap(capped):
    runs = ["$a ", "{", "\\frac{", "**a", "<a b=c ", "&amp;", "[a](", "``", "\u0301\u0323", " _a", "http://", ". ©"]
    rows = ({"title": "A", "abstract": run * 40_000, "authors": run * 10_000, "doi": run * 10_000} for run in runs)

    assert capped("\n".join(map(json.dumps, rows))) == ["A"] * len(runs)


@pytest.mark.parametrize("opening", [b"", b"title,year\nA,2020\n", b"TY  - JOUR\nTI  - A\n"])
def test_a_gzip_of_line_ends_is_refused_within_the_cap(capped, opening):
    assert "far more lines" in capped(gzip.compress(opening + b"\n" * 39 * MB))
