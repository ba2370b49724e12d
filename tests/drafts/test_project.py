import io
import zipfile

import pytest

from explorer.drafts import archive
from explorer.drafts.bibliography import named_entries
from explorer.drafts.manuscript import read_draft
from explorer.errors import UnreadableFile
from explorer.notices import collecting

BIB = "@article{ruiz, title={Decoding the waggle dance}}"
MAIN = r"""\documentclass{article}
\begin{document}Bees dance \cite{ruiz}. \input{parts/more} \bibliography{refs}\end{document}"""
REACHING = {
    "tex": r"\section{Bees} Public words. \input{NAME.txt} \bibliography{NAME}",
    "qmd": "---\nbibliography: NAME.bib\n---\n# Bees\n\nPublic words.\n\n{{< include NAME.txt >}}",
    "typ": '= Bees\nPublic words.\n#include "NAME.txt"\n#bibliography("NAME.bib")',
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def prose(draft):
    return " ".join(each.text for each in draft.passages)


def entry_ids(draft):
    return [each.id for entries in named_entries(draft).values() for each in entries]


@pytest.mark.parametrize("way", ["text", "files", "zip"])
@pytest.mark.parametrize("name", ["../private", "ABSOLUTE", "link"])
@pytest.mark.parametrize("suffix", REACHING)
def test_text_uploads_and_archives_read_nothing_from_the_disk(tmp_path, monkeypatch, suffix, name, way):
    source = REACHING[suffix].replace("NAME", name.replace("ABSOLUTE", (tmp_path / "private").as_posix()))
    write(tmp_path, {"private.txt": "Private words.", "private.bib": BIB, f"paper/main.{suffix}": source})
    for ending in ("txt", "bib"):
        (tmp_path / f"paper/link.{ending}").symlink_to(tmp_path / f"private.{ending}")
    (tmp_path / "paper/all.zip").write_bytes(zipped({f"main.{suffix}": source}))
    monkeypatch.chdir(tmp_path / "paper")
    given = {
        "text": source,
        "files": {f"main.{suffix}": source.encode()},
        "zip": tmp_path / "paper/all.zip",
    }

    with collecting() as notices:
        draft = read_draft(given[way])
        assert (prose(draft), entry_ids(draft)) == ("Public words.", [])
    assert "draft_files_missing" in [each.kind for each in notices]


@pytest.mark.parametrize("name", ["../refs", "~/refs.bib", "ABSOLUTE/refs"])
def test_a_draft_on_disk_may_share_a_bibliography_with_others(tmp_path, monkeypatch, name):
    monkeypatch.setenv("HOME", str(tmp_path))
    source = rf"Bees dance \cite{{ruiz}}. \bibliography{{{name.replace('ABSOLUTE', tmp_path.as_posix())}}}"
    write(tmp_path, {"refs.bib": BIB, "paper/main.tex": source})

    assert entry_ids(read_draft(tmp_path / "paper/main.tex")) == ["ruiz"]


@pytest.mark.parametrize("folder", ["", "My paper/", "./", "source\\"])
def test_an_overleaf_project_is_read_from_its_main_file(tmp_path, folder):
    files = {
        "letter.tex": r"\documentclass{letter}\begin{document}Dear editor," + " please" * 30 + r"\end{document}",
        "figure.tex": r"\documentclass{standalone}" + "%" * 999,
        "paper.tex": MAIN,
        "parts/more.tex": "Wasps sting. " * 20,
        "refs.bib": BIB,
        "old.bib": "@article{old, title={An unused list}}",
        "README.md": "How to build it.",
        "__MACOSX/._main.tex": "\0",
    }
    (tmp_path / "project.zip").write_bytes(zipped({folder + name: text for name, text in files.items()}))

    with collecting() as notices:
        draft = read_draft(tmp_path / "project.zip")

    assert prose(draft) == "Bees dance." + " Wasps sting." * 20
    assert (draft.keys, entry_ids(draft)) == ({"ruiz"}, ["ruiz"])
    assert [name.rpartition("/")[2] for each in notices for name in each.facts["others"]] == ["letter.tex"]


def test_files_that_were_picked_one_by_one_are_found_without_their_folders():
    draft = read_draft({"main.tex": MAIN.encode(), "more.tex": b"Wasps sting.", "refs.bib": BIB.encode()})

    assert (prose(draft), entry_ids(draft)) == ("Bees dance. Wasps sting.", ["ruiz"])


@pytest.mark.parametrize("name", ["draft.txt", "project.zip"])
def test_a_bibliography_that_comes_with_a_draft_is_its_own_whatever_its_name(name):
    data = zipped({"main.tex": MAIN}) if name.endswith(".zip") else MAIN.encode()

    assert entry_ids(read_draft({name: data, "My library.bib": BIB.encode()})) == ["ruiz"]


@pytest.mark.parametrize("name", ["../main.tex", "/main.tex", "C:\\main.tex", "a/../../main.tex"])
def test_a_member_that_points_outside_the_archive_is_left_out(name):
    with collecting() as notices:
        draft = read_draft({"project.zip": zipped({name: MAIN, "paper.tex": "Wasps sting."})})

    assert (prose(draft), [each.kind for each in notices]) == ("Wasps sting.", ["archive_paths_outside"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({f"{number}.tex": "" for number in range(21)}), "over 20 files"),
        (zipped({"main.tex": "Bees. " * 999}), "unpacks to over"),
        (zipped({"main.tex": MAIN}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"main.tex": MAIN})[:-30], "damaged or cut short"),
        (zipped({"main.tex": MAIN}, zipfile.ZIP_STORED).replace(b"Bees", b"Ants"), "damaged or cut short"),
        (zipped({"data.csv": "a,b", "inner.zip": zipped({"main.tex": MAIN})}), "no draft in"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), r"Word \(\.docx\)"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "not a Word document"),
        (zipped({"main.pdf": "%PDF-1.5 and no more"}), r"Cannot read main\.pdf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_used_is_explained(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(archive, "MOST_MEMBERS", 20)
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 5000)
    (tmp_path / "project.zip").write_bytes(data)

    with pytest.raises(UnreadableFile, match=message):
        read_draft(tmp_path / "project.zip")


def test_a_quarto_project_with_includes_and_a_shared_bibliography(tmp_path):
    write(
        tmp_path,
        {
            "_quarto.yml": "project:\n  type: default\nbibliography: lists/refs.bib",
            "lists/refs.bib": BIB,
            "_shared.qmd": "---\ntitle: Not this\n---\nAnts march [@li] {{< pagebreak >}}\n\n{{< include paper.qmd >}}",
            "paper/parts/_one.qmd": 'Wasps sting, by @lem-sting.\n\n{{< include "/_shared.qmd" >}}',
            "paper/paper.qmd": "---\ntitle: Bees\nreferences:\n- {id: li, title: Ant trails}\n---\n"
            "Bees dance [@ruiz].\n\n"
            "<!-- {{< include _cut.qmd >}} -->\n\n{{< include parts/_one.qmd >}}\n\n```{python}\nprint(bees)\n```",
        },
    )

    with collecting() as notices:
        draft = read_draft(tmp_path / "paper/paper.qmd")

    assert (draft.title, prose(draft), notices) == ("Bees", "Bees dance. Wasps sting, by. Ants march", [])
    assert (draft.keys, entry_ids(draft)) == ({"ruiz", "li"}, ["ruiz"])
    assert [(each.id, each.title) for each in draft.entries] == [("li", "Ant trails")]
