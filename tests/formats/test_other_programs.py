"""What we write, read by the programs that researchers use. A test is skipped where its program is not installed."""

import io
import json
import re
import shutil
import subprocess

import pytest

from explorer import write_papers
from explorer.formats.records.fields import to_paper
from explorer.storage.exporting import export_file

PAPERS = [
    to_paper(row | {"citation_names": ()})
    for row in (
        {
            "id": "signs",
            "title": "β-VAE at p<0.05 and k≤3: 100% of R&D in C# costs $5 for 10^6 a_b | ~2 {x, y}",
            "authors": ["Paz Soldán, Ana", "Van den Eng, Piet", "{Reef and Sea Trust}", "Erdős, Jr., Łukasz"],
            "venue": "Workshop on Reefs & Bees",
            "date": "2021-03-14",
            "doi": "10.1234/a_b",
            "pmid": "123",
            "note": "Ask Ada }\n50% sure",
            "collections": ["thesis"],
            "references": ["10.1234/x"],
            "extra": {
                "editor": "A, B, C, D",
                "xdata": "absent",
                "month": "MAR 14",
                "pages": "1-9",
                "isbn": "1234-5679",
            },
        },
        {"id": "a b,c", "title": "A lone { and a \\ in Ünïcode", "abstract": "@article{x, }} " * 300, "year": 2020},
        {"id": "SIGNS", "title": "DNA", "authors": ["A, B, C, D"], "url": "https://example.org/a_b%20}", "year": 2020},
    )
]


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


@pytest.fixture(params=[False, True], ids=["citations", "private"])
def run(tmp_path, request):
    export_file(tmp_path / "refs.bib", lambda: PAPERS, private=request.param)

    def command(line):
        done = subprocess.run(line.split(), cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return command


@needs("bibtex", "pdflatex")
@pytest.mark.parametrize("style", ["plain", "abbrv"])
def test_bibtex_and_latex_typeset_it_with_no_package(run, tmp_path, style):
    (tmp_path / "a.aux").write_text(f"\\citation{{*}}\n\\bibdata{{refs}}\n\\bibstyle{{{style}}}\n")
    (tmp_path / "b.tex").write_text("\\documentclass{article}\\begin{document}\\input{a.bbl}\\end{document}")

    run("bibtex a")
    run("pdflatex -draftmode -interaction=nonstopmode -halt-on-error b")

    references = " ".join((tmp_path / "a.bbl").read_text(encoding="utf-8").split())
    assert references.count("\\bibitem") == 3
    assert "{Reef and Sea Trust}" in references
    assert "Ask Ada" not in references


@needs("biber")
def test_biber_reads_every_entry_without_a_warning(run, tmp_path):
    log = run("biber --tool --output-file=read.bib refs.bib")

    assert "WARN" not in log
    assert len(re.findall(r"(?m)^@(?!PREAMBLE)", (tmp_path / "read.bib").read_text(encoding="utf-8"))) == 3


@needs("pandoc")
@pytest.mark.parametrize("format", ["biblatex", "bibtex"])
def test_pandoc_reads_the_names_and_the_date(run, format):
    first, *others = json.loads(run(f"pandoc --from={format} --to=csljson refs.bib"))

    assert len(others) == 2
    assert first["author"][0] == {"family": "Paz Soldán", "given": "Ana"}
    assert first["issued"]["date-parts"][0][:2] == [2021, 3]
    assert "100% of R&D" in first["title"]


def written(format):
    out = io.StringIO()
    write_papers(PAPERS[:1], out, format)
    return out.getvalue()


def test_bibtex_has_only_commands_that_zoteros_importer_knows():
    title = re.search(r"  title = (.*)", written("bibtex"))[1]

    assert set(re.findall(r"\$?\\[a-zA-Z]+\$?", title)) == {r"$\beta$"}
    assert "$<$" in title
    assert "≤" in title


def test_ris_has_the_tags_that_zotero_makes_a_proceedings_title_a_pmid_and_a_date_from():
    lines = set(written("ris").splitlines())

    assert {"TY  - CPAPER", "C3  - Workshop on Reefs & Bees", "M2  - PMID: 123", "DA  - 2021/03/14"} <= lines
