import gzip
import io
import json
import unicodedata

import pytest

from explorer import read_papers
from explorer.errors import InvalidArgument, UnreadableFile
from explorer.paper import Skipped
from tests.formats.library import ABSTRACTS, AUTHORS, DOIS, SAMPLES, TEXT_SAMPLES, TITLES, VENUES, YEARS, sample

SAVED_AGAIN = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "empty lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252", errors="ignore"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "copied from a terminal": lambda text: text.replace("\n", "\n\x1b[0m", 1).encode(),
    "copied from a chat": lambda text: f"```text\n{text}```\n".encode(),
}


@pytest.mark.parametrize(
    "name", [*(name for name in TEXT_SAMPLES if name != "list.txt"), "sheet.xlsx", "sheet.xls", "sheet.ods"]
)
def test_every_format_gives_the_same_papers_under_any_name(read, name):
    papers = read((SAMPLES / name).read_bytes(), "download")

    assert [(paper.title, paper.abstract, paper.authors, paper.year) for paper in papers] == [
        *zip(TITLES, ABSTRACTS, AUTHORS, YEARS, strict=True)
    ]
    if not name.startswith("openreview"):
        assert [paper.doi for paper in papers] == DOIS
    if not name.startswith(("openreview", "arxiv")):
        assert [paper.venue for paper in papers] == VENUES


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_a_file_saved_another_way_gives_the_same_papers(read, name):
    expected = read(sample(name), name)

    assert [way for way, save in SAVED_AGAIN.items() if read(save(sample(name)), name) != expected] == []


@pytest.mark.parametrize(
    "name", ["library.bib", "library.ris", "medline.nbib", "sheet.csv", "csl.json", "wos_tagged.txt"]
)
def test_exports_that_were_joined_give_all_their_papers(titles, name):
    assert titles(sample(name).encode("utf-8-sig") * 2, name) == TITLES * 2


def test_a_guessed_encoding_is_named_and_can_be_overruled(titles, caplog):
    data = "title\nПамять и сон у студентов первого курса\n".encode("koi8-r")

    titles(data, "a.csv")

    assert "encoding=" in caplog.text
    assert titles(data, "a.csv", encoding="koi8-r") == ["Память и сон у студентов первого курса"]


def test_one_late_accent_decides_the_encoding(titles):
    text = "title,year\n" + "A plain title,2020\n" * 15_000 + "Über die Größe,2021\n"

    assert titles(text.encode("cp1252"), "a.csv")[-1] == "Über die Größe"


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InvalidArgument, match="Unknown encoding"):
        read("title\nA\n", encoding="rot13")


def test_a_stream_can_be_read_twice():
    reading = read_papers(io.BytesIO(gzip.compress(sample("library.ris").encode())))

    assert [paper.title for paper in (*reading, *reading)] == TITLES * 2


def test_a_folder_accounts_for_each_file_but_hidden_ones(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.bib").write_text(sample("library.bib"), encoding="utf-8")
    for name in ("empty.ris", "script.py", ".DS_Store", "~$sheet.xlsx"):
        (tmp_path / name).write_text("" if name == "empty.ris" else "not a paper")

    *papers, empty, script = read_papers(tmp_path).records()

    assert [record.paper.title for record in papers] == TITLES
    assert empty == Skipped(str(tmp_path / "empty.ris"), 1, "it is empty.")
    assert "add it by name" in script.reason


def test_a_missing_file_and_an_empty_folder_are_failures(tmp_path):
    with pytest.raises(UnreadableFile, match="There is no file"):
        read_papers(tmp_path / "absent.bib")
    with pytest.raises(UnreadableFile, match="holds no papers"):
        list(read_papers(tmp_path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"title,abstract\n", "no papers"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "binary"),
        (b"BZh91AY&SY" + bytes(100), "archive"),
        (b"PK\x03\x04" + bytes(100), "not a workbook"),
        (b"\x1f\x8b\x08" + bytes(range(100)), "damaged"),
        (b"PAR1" + bytes(100), "damaged"),
        (b"%PDF-1.4\nnothing more", "damaged"),
        (b"<!DOCTYPE html><html><p>Please sign in</p></html>", "web page"),
        (b"{\\rtf1\\ansi Some words}", "not a list of papers"),
        (b"Scopus\nEXPORT DATE: 1 May 2024\n\nLi W.\nA title\n(2020) A journal\n", "for printing"),
        (b"1. Sleep. 2020 May;4(2):1-9.\n\nA title.\n\nLi W.\n\nPMID: 12345\n", "for printing"),
        (b"Record #1 of 1\nID: CN-1\nTI: A title\n", "for printing"),
    ],
    ids=range(14),
)
def test_a_file_without_papers_is_refused_with_its_cause(refusal, content, cause):
    assert cause in refusal(content)


def test_a_download_that_was_cut_short_keeps_its_start_and_says_so(titles):
    data = gzip.compress("".join(f'{{"title": "Paper {number**3}"}}\n' for number in range(2000)).encode())

    *kept, reason = titles(data[: len(data) // 2], "a.jsonl.gz")

    assert kept[:500] == [f"Paper {number**3}" for number in range(500)]
    assert "cut short" in reason


def test_add_reads_standard_input_and_accounts_for_every_record(cli):
    lines = sample("papers.jsonl") + '{"title": "Cut sho\n'

    report = json.loads(cli("add", "-", "--format", "json", stdin=lines).stdout)

    assert (report["read"], report["added"]) == (4, 3)
    assert [(skip["source"], skip["position"]) for skip in report["skipped"]] == [("standard input", 4)]
