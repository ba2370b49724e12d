import json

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
