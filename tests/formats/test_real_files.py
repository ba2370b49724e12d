"""Real exports and corpora from ../shared, which is not part of the project."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from explorer import read_papers
from explorer.errors import UnreadableFile
from explorer.formats.records.citation import names_in
from explorer.paper import Record
from explorer.storage.exporting import export_file
from explorer.text.markup import clean

SHARED = Path(__file__).resolve().parents[3] / "shared"
if not (SHARED / "exports").is_dir():
    pytest.skip("../shared/exports is absent", allow_module_level=True)

FOLDERS = [folder for folder in (SHARED / "exports", SHARED / "more-exports") if folder.is_dir()]
EXPECTED = {
    f"{folder.name}/{name}": expected
    for folder in FOLDERS
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items()
}
MARKUP = [case for folder in FOLDERS for case in json.loads((folder / "markup-cases.json").read_bytes())]


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_gives_the_expected_papers(name, index):
    expected, probe = EXPECTED[name], EXPECTED[name]["probe"]

    records = list(read_papers(SHARED / name).records())

    papers = [record.paper for record in records if isinstance(record, Record)]
    assert len(records) == expected["records"]
    assert sum(bool(paper.title) for paper in papers) == expected["with_title"]
    assert sum(bool(paper.abstract) for paper in papers) == expected["with_abstract"]
    paper = next(paper for paper in papers if paper.title == probe["title"])
    assert paper.abstract.startswith(probe["abstract_starts"])
    assert probe["year"] in (None, paper.year)
    assert probe["first_author_family"] is None or paper.authors[0].split()[-1] == probe["first_author_family"]
    report = index.add(SHARED / name, vectors=np.ones((len(records), 384)))
    assert expected["distinct"] <= len(index) + len(report.skipped) <= expected["records"]


@pytest.mark.parametrize("case", MARKUP, ids=range(len(MARKUP)))
def test_markup_goes_and_words_stay(case):
    text = clean(case["input"])

    assert [part for part in case["must_contain"] if part not in text] == []
    assert [part for part in case["must_not_contain"] if part in text] == []


@pytest.mark.parametrize("suffix", ["bib", "ris", "csv", "jsonl", "parquet"])
def test_real_papers_come_back_from_an_export(tmp_path, suffix):
    papers = [paper for name in EXPECTED for paper in list(read_papers(SHARED / name))[:4]]

    export_file(tmp_path / f"all.{suffix}", lambda: papers, private=True)

    copies = list(read_papers(tmp_path / f"all.{suffix}"))
    if suffix == "csv":  # unknown columns come back as text
        copies, papers = ([replace(p, extra=dict.fromkeys(p.extra)) for p in each] for each in (copies, papers))
    assert copies == papers


def test_the_noisy_corpus_goes_in_whole_and_its_placeholders_are_not_abstracts(index):
    report = index.add(SHARED / "corpora/neurips-1987-2007-noisy.jsonl.gz", vectors=np.ones((3341, 384)))

    assert (report.read, report.added, len(index)) == (3341, 3341, 3341)
    assert report.without_abstract == 56  # 52 "Abstract Unavailable", a dash, and 3 of control codes alone
    assert not any("(cid:" in paper.text for paper in index)


@pytest.mark.skipif(not (SHARED / "real").is_dir(), reason="../shared/real is absent")
def test_each_name_in_pubmeds_table_is_divided_as_pubmed_prints_it():
    path = SHARED / "real/failed/pubmed_summary.csv"
    with path.open(encoding="utf-8-sig") as file:
        printed = [row["Authors"].removesuffix(".").replace(";", ",") for row in csv.DictReader(file)]

    lists = (names_in(paper, "author")[0] for paper in read_papers(path))

    assert [", ".join(" ".join(name).replace(".", "").strip() for name in names) for names in lists] == printed


@pytest.mark.skipif(not (SHARED / "real").is_dir(), reason="../shared/real is absent")
def test_real_tagged_text_in_an_unknown_format_is_refused_and_hayagriva_is_read():
    for name in ("copac.txt", "ovid_one_record.txt", "ovid_with_references.txt"):
        with pytest.raises(UnreadableFile, match="unknown format"):
            list(read_papers(SHARED / "real/failed" / name))
    assert len(list(read_papers(SHARED / "real/failed/hayagriva_basic.yml"))) == 38
