import io
import json

import pytest

from explorer import read_papers
from tests.cli.in_process import command  # noqa: F401
from tests.storage.made_up import add, ids

# ruff: noqa: F811


def test_show_prints_one_paper_in_full(command, seeds):
    paper = seeds.get("icml2025-08")

    assert json.loads(command("show", paper.title, "-f", "json").out) == paper.to_dict()
    assert "".join(paper.abstract.split()) in "".join(command("show", paper.id).out.split())
    assert "Did you mean" in command("show", "icml2025-8", status=1).err


def test_list_prints_the_papers_that_pass(command, seeds):
    assert len(json.loads(command("list", "-f", "json").out)) == 38
    assert command("list", "--venue", "iclr", "-f", "ids").out.split() == [f"iclr2025-{n:02}" for n in range(1, 20)]
    assert json.loads(command("list", "--year", "1999", "-f", "json").out) == []


def test_info_says_where_the_index_is_and_what_it_holds(command, seeds, index):
    facts = json.loads(command("info", "-i", "seeds", "-f", "json").out)
    text = command("info", "-i", "seeds").out

    assert (facts["papers"], facts["venues"], facts["years"]) == (38, {"ICLR": 19, "ICML": 19}, {"2025": 38})
    assert (facts["path"], facts["other_indexes"]) == (str(seeds.path), ["mine"])
    assert all(part in text for part in (str(seeds.path), "all-MiniLM-L6-v2", "ICML (19)", "2025 (38)", "mine"))
    assert "none yet" in command("info", "-i", "mine").out


def test_a_venue_cannot_drive_the_terminal_or_be_taken_for_markup(command, index):
    add(index, {"title": "Reefs", "venue": "[red]Seas\x1b[2J"})

    text = command("info", "-i", "mine").out

    assert ("[red]Seas" in text, "\x1b" in text) == (True, False)


def test_export_writes_the_papers_that_pass(command, seeds, tmp_path):
    assert "Wrote 19 papers" in command("export", "icml.ris", "--venue", "ICML").err
    assert ids(read_papers(tmp_path / "icml.ris")) == ids(seeds.papers(venue="ICML"))
    assert ".parquet" in command("export", "icml.docx", status=1).err


def test_check_fails_until_the_index_is_repaired(command, seeds):
    next(seeds.path.glob("*.faiss")).unlink()

    faulty = command("check", status=1)

    assert ("FAISS" in faulty.out, "--repair" in faulty.err) == (True, True)
    assert "sound" in command("check", "--repair").out
    assert json.loads(command("check", "-f", "json").out) == {"ok": True, "faults": []}


def test_show_takes_several_ids_also_from_standard_input(command, seeds, monkeypatch):
    piped = f"icml2025-02\r\n\r\n{seeds.get('icml2025-03').title}\r\n".encode("utf-16")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))

    shown = json.loads(command("show", "icml2025-01", "-", "icml2025-02", "-f", "json").out)

    assert [paper["id"] for paper in shown] == ["icml2025-01", "icml2025-02", "icml2025-03"]
    assert "has no ids" in command("show", "-", status=2).err
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"icml2025-02\n")))
    assert [paper["id"] for paper in json.loads(command("show", "-", "-f", "json").out)] == ["icml2025-02"]


def test_list_sorts(command, index):
    add(index, {"id": "a", "title": "Reefs", "year": 2001}, {"id": "b", "title": "Bees", "year": 2020})

    for order, expected in ((), "a b"), (("--sort", "year"), "b a"), (("--sort", "Title"), "b a"):
        assert command("list", "-i", "mine", "-f", "ids", *order).out.split() == expected.split()


def test_output_saves_a_list_as_utf8_in_the_format_of_its_suffix(command, index, tmp_path):
    add(index, {"id": "a", "title": "Müller’s 潮汐", "note": "Weak"})
    (tmp_path / "mine.md").write_text("mine")

    for name in ("a.bib", "a.csv", "a.json.gz", "a.txt", "a.bib"):
        assert command("list", "-i", "mine", "--output", name).out == ""
    command("show", "a", "-i", "mine", "--output", "a.list", "-f", "ids")

    for name in ("a.bib", "a.csv", "a.json.gz"):
        assert [paper.title for paper in read_papers(tmp_path / name)] == ["Müller’s 潮汐"]
    assert "Weak" not in (tmp_path / "a.bib").read_text("utf-8")
    assert [(tmp_path / name).read_text("utf-8") for name in ("a.txt", "a.list")] == ["Müller’s 潮汐\n  a\n", "a\n"]
    assert "--format" in command("list", "-i", "mine", "--output", "a.docx", status=2).err
    assert "--force" in command("list", "-i", "mine", "--output", "mine.md", status=1).err
    assert "No paper" in command("show", "b", "-i", "mine", "--output", "mine.md", "--force", status=1).err
    assert (tmp_path / "mine.md").read_text() == "mine"


def test_cite_prints_citations_or_the_keys_of_those_it_added(command, seeds, tmp_path):
    printed = command("cite", "icml2025-01", "icml2025-02").out
    command("cite", "icml2025-01", "--to", "refs.bib")

    done = command("cite", "icml2025-02", "icml2025-01", "--to", "refs.bib")

    assert done.out.split() == ["icml2025-02", "icml2025-01"]
    assert "Added 1 paper to refs.bib. It already had 1." in done.err
    assert (tmp_path / "refs.bib").read_text("utf-8") == printed


@pytest.mark.parametrize("arguments", [("show", "a"), ("list",), ("export", "-"), ("edit", "a"), ("search", "reefs")])
def test_printed_json_spells_out_what_would_drive_a_terminal(command, index, arguments):
    add(index, {"id": "a", "title": "Reefs", "note": "\x9b2J \u202eevil"})

    text = command(*arguments, *["--year", "2020"] * (arguments[0] == "edit"), "-i", "mine", "-f", "json").out

    assert text.replace("\n", "").isprintable()
    assert r"\u009b2J \u202eevil" in text
