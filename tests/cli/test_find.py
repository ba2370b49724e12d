import csv
import io
import json

import pytest

from explorer import Paper, __version__, read_papers

FORGETTING = "making a model forget some of its training data"
HEAVY = {"torch", "transformers", "sentence_transformers", "pandas", "pyarrow", "bibtexparser", "pypdfium2", "httpx"}
HEAVY |= {"python_calamine", "huggingface_hub", "sklearn", "scipy", "matplotlib", "fastapi", "dask", "onnx", "chardet"}


def imported(cli, *arguments):
    lines = cli(*arguments, python=["-X", "importtime"]).stderr.splitlines()
    return {line.rpartition("|")[2].strip().split(".")[0] for line in lines if line.startswith("import time")}


def test_a_first_search_builds_the_sample_index_and_says_so(cli, home):
    done = cli("search", FORGETTING, "--format", "json")

    hits = json.loads(done.stdout)
    assert [hit["rank"] for hit in hits] == list(range(1, 11))
    assert (hits[0]["id"], hits[0]["title"]) == ("iclr2025-05", "Adversarial Machine Unlearning")
    assert {"abstract", "authors", "year", "venue", "url", "doi", "score", "similarity", "why"} <= hits[0].keys()
    assert "sample index" in done.stderr
    assert [path.name for path in home.iterdir()] == ["seeds"]


def test_the_table_fits_eighty_columns_and_explains(cli, seeds):
    shown = cli("similar", "icml2025-10", "iclr2025-01", "-k", 38, "--explain").stdout

    assert max(map(len, shown.splitlines())) <= 80
    assert "\x1b" not in shown
    for part in ("icml2025-17 · ICML 2025", "dense 0.", "keyword 0.", "shared terms: ", "nearest example: icml2025-10"):
        assert part in shown


def test_a_title_is_neither_markup_nor_a_terminal_command(cli, index):
    index.add([Paper(id="odd", title="[re] [bold]Bleaching[/bold] \x1b]0;owned\x07 corals")])

    shown = cli("search", "corals", "-i", "mine").stdout

    assert "[re] [bold]Bleaching[/bold]" in shown
    assert "\x1b" not in shown


def test_every_format_gives_the_same_hits(cli, seeds):
    def output(kind):
        return cli("similar", "icml2025-10", "-k", 3, "--venue", "iclr", "--format", kind).stdout

    expected = [hit.paper for hit in seeds.similar("icml2025-10", k=3, venue="ICLR")]
    names = [paper.id for paper in expected]

    assert output("ids").split() == names
    assert [json.loads(line)["id"] for line in output("jsonl").splitlines()] == names
    assert [row["id"] for row in csv.DictReader(io.StringIO(output("csv").lstrip("\ufeff")))] == names
    for kind in ("bibtex", "ris"):
        assert [each.title for each in read_papers(io.BytesIO(output(kind).encode()))] == [p.title for p in expected]
    assert expected[0].title in output("markdown")


def test_a_query_can_come_from_standard_input(cli, seeds):
    assert cli("search", "-", "-k", 1, "-f", "ids", stdin=seeds.get("icml2025-03").abstract).stdout == "icml2025-03\n"


def test_no_hits_is_a_success(cli, seeds):
    done = cli("search", "alignment", "--year", "1990-1999", "--format", "json")

    assert json.loads(done.stdout) == []
    assert "No papers match" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search", "  "], 1, "query is empty"),
        (["search", "x", "-i", "nowhere"], 1, "No index 'nowhere'"),
        (["similar", "icml2025-100"], 1, "Did you mean icml2025-10"),
        (["recommend", "--like", "missing.bib"], 1, "missing.bib"),
        (["search", "x", "-k", "0"], 2, "-k"),
        (["search", "x", "--year", "soon"], 2, "not a year"),
    ],
)
def test_a_mistake_gets_a_message_and_no_output(cli, seeds, arguments, status, message):
    done = cli(*arguments, status=status)

    assert message in done.stderr
    assert not done.stdout


def test_a_search_loads_nothing_heavy_and_a_query_by_id_no_model(cli, seeds):
    by_text, by_id = imported(cli, "search", "reward"), imported(cli, "similar", "icml2025-10")

    assert {"onnxruntime", "faiss", "tantivy"} <= by_text
    assert not by_text & HEAVY
    assert not by_id & (HEAVY | {"onnxruntime", "tokenizers"})
    assert not imported(cli, "--help") & (HEAVY | {"faiss", "numpy"})


def test_the_version_and_a_completion_script_are_printed(cli, monkeypatch):
    assert cli("--version").stdout == f"paper-explorer {__version__}\n"
    monkeypatch.setenv("_PAPER_EXPLORER_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "paper-explorer rec")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert cli().stdout.split() == ["recommend"]


def test_recommend_reads_a_file_or_an_index_and_writes_a_reading_list(cli, seeds, index, tmp_path):
    index.add([Paper(id="mine", title="Sinkhorn distances: computing optimal transport quickly")])
    index.export(tmp_path / "library.bib")

    from_file = cli("recommend", "--like", "library.bib", "-i", "seeds", "-k", 3, "-f", "markdown")

    assert "Wasserstein" in from_file.stdout
    assert "Sinkhorn distances" in from_file.stdout
    assert "no abstract" in from_file.stderr
    assert cli("recommend", "--like", "mine", "-i", "seeds", "-k", 3, "-f", "markdown").stdout == from_file.stdout
    assert not imported(cli, "recommend", "--like", "library.bib", "-i", "seeds") & {"onnxruntime", "bibtexparser"}
