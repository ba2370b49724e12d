import csv
import io
import json
import os

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from explorer import Paper, read_papers
from explorer.errors import ExplorerError, InvalidArgument
from explorer.formats.records.citation import CITATION_FIELDS, TYPES
from explorer.formats.records.fields import tidy
from explorer.formats.write_papers import TEXT_FORMATS, write_papers
from explorer.storage.exporting import export_file
from tests.formats.library import SAMPLES

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 40))
PIECES = [*"\\{}$%&#~^_@=+-'\"`,;|*<>[]\n\téßα中😀. ", " and ", "ER  - ", "Reef", "van", "DNA", "N/A", "12"]
SIGNS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
TEXT = SIGNS | st.text(max_size=10)
LIST = st.lists(TEXT, max_size=3).map(tuple)
NAME = st.sampled_from(["Paz Soldan, Ana", "{Reef Watch}", "山田, 花子", "Li, Wei", "King, Jr., Martin", "Li W"])
COLUMN = st.sampled_from(
    [
        "volume",
        "note",
        "Rating",
        "title",
        "Summary",
        "date",
        "AU",
        "file",
        "entrytype",
        "my column",
        "references",
        "type",
        "editor",
        "number",
        "isbn",
        "series",
        "citation.page",
        "annote",
        "TY",
        "A2",
        "groups",
        "month",
    ]
)
PAPERS = (
    st.builds(
        Paper,
        id=TEXT.filter(str.isprintable),
        title=TEXT,
        abstract=TEXT,
        authors=st.lists(TEXT | NAME, max_size=3).map(tuple),
        year=st.none() | st.integers(1600, 2030),
        venue=TEXT,
        url=st.just("") | TEXT.map("https://example.org/{}".format),
        doi=st.sampled_from(["", "10.1234/a_b<c>;2-#", "10.1234/x"]),
        arxiv_id=st.sampled_from(["", "0704.0010", "hep-th/9901001"]),
        pmid=st.sampled_from(["", "123"]),
        openreview_id=st.sampled_from(["", "-r1_x"]),
        keywords=LIST,
        aliases=LIST,
        mark=st.sampled_from([None, "liked"]),
        date=st.sampled_from(["", "2021-03", "2021-03-14"]),
        collections=LIST,
        note=TEXT,
        references=st.lists(st.sampled_from(["10.1234/a;2-X", "pmid:1", "a b", "a,b", "W1"]), max_size=3).map(tuple),
        citation_count=st.none() | st.integers(0, 9),
        citation=st.dictionaries(
            st.sampled_from(CITATION_FIELDS), TEXT.map(str.strip) | NAME | st.sampled_from([*TYPES]), max_size=4
        ),
        extra=st.dictionaries(COLUMN, SIGNS.map(str.strip), max_size=3),
    )
    .map(tidy)
    .filter(lambda paper: paper.text)
)
AWKWARD = [
    Paper(
        id="a b,c", title="100% of R&D {in C# at $5_x^2 ~ \\ <α> ß", authors=("Łukasz Erdős Jr.", "Reef and Sea Trust")
    ),
    Paper(id="KEY", title="DNA", authors=("A, B, C, D",), venue="ICML", year=2020, url="https://example.org/a_b%20}"),
    Paper(id="key", title="Ünïcode", abstract="@article{x, }} " * 3000, venue="A & B", extra={"My note": "50% {"}),
]


def written(papers, format, **options):
    out = io.StringIO()
    write_papers(papers, out, format, **options)
    return out.getvalue()


@pytest.mark.parametrize("suffix", ["bib", "ris", "csv", "json", "jsonl.gz", "parquet"])
@settings(max_examples=EXAMPLES, phases=[Phase.generate])
@given(papers=st.lists(PAPERS, min_size=1, max_size=3))
def test_an_export_is_read_back_as_the_same_papers(tmp_path_factory, suffix, papers):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"

    assert export_file(path, lambda: papers, private=True) == len(papers)
    assert list(read_papers(path)) == papers


@pytest.mark.parametrize("title", ["=1+1", "+ve charge", "-80 °C storage", "@home", "'=quoted"])
def test_a_csv_cell_is_never_a_formula(read, title):
    paper = Paper(id=title, title=title, extra={title: title})

    text = written([paper], "csv")

    assert [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(tuple("=+-@"))] == []
    assert read(text) == [paper]


def test_bibtex_keys_are_valid_and_distinct_and_special_characters_are_escaped():
    text = written(AWKWARD, "bibtex", taken_keys=["key-2"], details=[{}] * 3)

    assert [line for line in text.splitlines() if line.startswith("@")] == [
        "@misc{erdos,",
        "@inproceedings{KEY,",
        "@article{key-3,",
    ]
    assert r"100\% of {R\&D} \{\vphantom{\}}in C\# at \$5\_x\^{}2" in text
    assert r"author = {Erd{\H{o}}s, Jr., {\L}ukasz and {Reef and Sea Trust}}" in text


def test_markdown_keeps_a_title_as_text_and_links_only_to_the_web():
    paper = Paper(title="[re] <b>*x*", url="javascript:x", doi="10.1234/a(b)", authors=("Wei Li",), year=2020)

    assert (
        written([paper], "markdown")
        == "- [\\[re\\] \\<b\\>\\*x\\*](https://doi.org/10.1234/a%28b%29) · Wei Li · 2020\n"
    )


def test_parquet_carries_vectors_and_their_model(tmp_path):
    papers, vectors = list(read_papers(SAMPLES / "library.bib")), [np.array([0.6, 0.8]), None, np.array([1.0, 0.0])]
    export_file(tmp_path / "a.parquet", lambda: papers, vectors=lambda: vectors, model="a-model@1")

    first, second, _ = read_papers(tmp_path / "a.parquet").records()

    assert (first.paper, first.model, list(first.vector)) == (papers[0], "a-model@1", pytest.approx([0.6, 0.8]))
    assert second.vector is None


def test_a_parquet_export_is_added_without_embedding(seeds, index, tmp_path):
    seeds.export(tmp_path / "seeds.parquet")

    report = index.add(tmp_path / "seeds.parquet")

    assert (report.added, report.embedded) == (38, 0)
    assert list(index) == list(seeds)
    assert np.allclose(index.vectors(), seeds.vectors(), atol=1e-3)


def test_a_failed_export_leaves_the_old_file_whole(tmp_path):
    def papers():
        yield AWKWARD[0]
        raise OSError(28, "No space left on device")

    (tmp_path / "a.bib").write_text("old")

    with pytest.raises(ExplorerError, match="No space left"):
        export_file(tmp_path / "a.bib", papers, force=True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.bib", "old")]


def test_an_unknown_suffix_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InvalidArgument, match=r"\.bib, \.ris"):
        export_file(tmp_path / "a.docx", list)


HITS = [
    {"rank": 1, "query": "reefs @home", "index": "mine", "note": "near yours", "near": [{"id": "a"}], "why": {}},
    {"rank": 1, "query": "bees", "index": "icml"},
]
NOTED = [Paper(id="r", title="Reefs", note="Ask Ada.\n\n*Twice*", collections=("thesis",)), Paper(id="b", title="Bees")]


def test_csv_and_json_show_all_that_a_hit_adds_and_keep_its_note_apart_from_the_users():
    row = next(csv.DictReader(io.StringIO(written(NOTED, "csv", details=HITS))))
    value = json.loads(written(NOTED, "json", details=HITS))[0]

    assert (row["query"], row["index"], row["hit_note"]) == ("reefs @home", "mine", "near yours")
    assert json.loads(row["near"]) == value["near"] == [{"id": "a"}]
    assert (value["hit_note"], value["note"]) == ("near yours", NOTED[0].note)


def test_markdown_has_the_notes_under_a_heading_for_each_query():
    assert written(NOTED, "markdown", details=HITS).splitlines() == [
        *("# reefs @home", "", "- **Reefs** · from mine", "  - near yours", "  - Collections: thesis"),
        *("  > Ask Ada.", "  >", r"  > \*Twice\*", "", "# bees", "", "- **Bees** · from icml"),
    ]


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_a_terminal_gets_no_control_characters(format):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    text, out = "a\x1b]0;b\x07\x9b2J", Terminal()

    write_papers([Paper(id=text, title=text, note=text, extra={text: text})], out, format)

    assert "2J" in out.getvalue()
    assert out.getvalue().replace("\n", "").isprintable()


@pytest.mark.parametrize("format", ["json", "jsonl", "markdown", "bibtex", "ris"])
def test_nor_does_a_pipe_where_the_format_can_do_without(format):
    paper = Paper(title="a\x9b2J", note="\u202eb\x1b")

    text = written([paper], format, private=True)

    assert text.replace("\n", "").isprintable()
    assert format != "jsonl" or json.loads(text) == paper.to_dict()
