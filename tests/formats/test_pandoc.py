"""Our citations against those that pandoc makes from the same real files, in ../shared."""

import shutil
import subprocess
from pathlib import Path

import pytest

from explorer import read_papers, write_papers
from explorer.text.markup import clean, fold

SHARED = Path(__file__).resolve().parents[3] / "shared"
if not (SHARED / "exports").is_dir() or not shutil.which("pandoc"):
    pytest.skip("needs pandoc and ../shared/exports", allow_module_level=True)

FILES = [
    path.relative_to(SHARED).as_posix()
    for folder in ("exports", "more-exports", "real")
    for path in sorted((SHARED / folder).rglob("*"))
    if path.suffix == ".bib" or path.name.endswith("csl.json")
]
FIELDS = ("author", "editor", "title", "container", "year", "pages")
STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text"
  version="1.0" demote-non-dropping-particle="never">
<info><title/><id/><updated>2020-01-01T00:00:00+00:00</updated></info>
<citation><layout><text variable="title"/></layout></citation>
<bibliography><layout>
  <names variable="author"><name form="short" delimiter="¤"/></names><text value="¦"/>
  <names variable="editor"><name form="short" delimiter="¤"/></names><text value="¦"/>
  <text variable="title"/><text value="¦"/>
  <text variable="container-title"/><text value="¦"/>
  <date variable="issued"><date-part name="year"/></date><text value="¦"/>
  <text variable="page"/>
</layout></bibliography></style>"""

# Where we are right and pandoc is not: the family name of Bart De Win, and the "C" of "pre\-{C}olumbian".
CORRECTIONS = {
    "win": "dewin",
    "fleeceimperialmetabolisminthepreolumbianandes": "fleeceimperialmetabolismintheprecolumbianandes",
}


def reference_list(path, tmp_path):
    """Each reference's fields as letters and digits, in the file's order; None if pandoc cannot read the file."""
    (tmp_path / "style.csl").write_text(STYLE, "utf-8")
    command = ["pandoc", "--citeproc", "--csl=style.csl", "--bibliography", path, "--to=plain", "--wrap=none"]
    done = subprocess.run(command, input="---\nnocite: '@*'\n---", cwd=tmp_path, capture_output=True, encoding="utf-8")
    lines = (line.split("¦") for line in done.stdout.splitlines() if "¦" in line)
    return None if done.returncode else [dict(zip(FIELDS, map(letters, line), strict=True)) for line in lines]


def letters(text):
    parts = (fold(clean(part)).replace(" ", "") for part in text.split("¤"))
    return "|".join(CORRECTIONS.get(part, part) for part in parts)


@pytest.mark.parametrize("name", FILES)
def test_our_export_gives_the_reference_list_that_the_original_gives(name, tmp_path):
    if (expected := reference_list(SHARED / name, tmp_path)) is None:
        pytest.skip("pandoc cannot read it")
    with (tmp_path / "ours.bib").open("w", encoding="utf-8") as file:
        write_papers(read_papers(SHARED / name), file, "bibtex")

    ours = reference_list("ours.bib", tmp_path)

    # Where a container stands in a field that its entry's type does not have, pandoc drops it and we do not.
    ours += [reference | {"container": ""} for reference in ours]
    assert expected
    assert [reference for reference in expected if reference["title"] and reference not in ours] == []
