import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from explorer import read_papers
from explorer.errors import ExplorerError, UnknownPaper
from explorer.notices import collecting

PAPERS = [
    {"id": "reefs", "title": "Coral reefs recover faster near seagrass", "authors": "Ada Okafor", "year": 2021}
    | {"venue": "Coast", "doi": "10.1234/reefs", "note": "Weak", "collections": "thesis"},
    {"id": "bees", "title": "Bees count to four – at most", "authors": "Jürgen Müller", "year": 2020},
    {"id": "tides", "title": "潮汐表的读法", "year": 2019},
]
MINE = "% Mine\n@Article{okafor:21,\n  title = {Coral Reefs Recover Faster Near Seagrass},\n"
MINE += "  author = {Okafor, A.}, year=2021}"


@pytest.fixture
def library(index):
    index.add(PAPERS, vectors=np.eye(3, 384))
    return index


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_only_what_the_file_lacks_is_added_and_what_it_had_stays_byte_for_byte(library, tmp_path, encoding, line_end):
    path, old = (
        tmp_path / "refs.bib",
        MINE.replace("Mine", "Für meine Prüfung – März").replace("\n", line_end).encode(encoding),
    )
    path.write_bytes(old)

    first = library.cite(["bees", "reefs", "bees"], to=path)
    new = path.read_bytes()
    again = library.cite(["bees", "reefs"], to=path)

    assert first.keys == again.keys == {"bees": "bees", "reefs": "okafor:21"}
    assert (first.added, again.added, path.read_bytes()) == (["bees"], [], new)
    assert new.startswith(old)
    assert new.decode(encoding).count("\n") == new.decode(encoding).count(line_end)
    assert [paper.title for paper in read_papers(path)][1:] == [PAPERS[1]["title"]]


@pytest.mark.parametrize(
    "other",
    [
        "@book{BEES, title={Keeping bees}, author={Li, Wei}, year=1990}",
        "@book{hives, ids={bees}, title={Keeping bees}}",
        "@xdata{bees, publisher={A Press}}\n@book{hives, title={Keeping bees}}",
        "@book{bees, title={Keeping bees} year=1990}\n@book{hives, title={Hives}}",
    ],
)
def test_a_key_that_the_file_gives_to_something_else_is_not_used(library, tmp_path, other):
    (tmp_path / "refs.bib").write_text(other)

    keys = [library.cite("bees", to=tmp_path / "refs.bib").keys for _ in range(2)]

    assert keys == [{"bees": "bees-2"}] * 2
    assert (tmp_path / "refs.bib").read_text("utf-8").count("bees-2") == 1


@pytest.mark.parametrize(("name", "old"), [("a.bib", None), ("a.bib", "% Mine\n@string{c = {Coast}}"), ("a.ris", "")])
def test_a_new_bibliography_gets_citations_with_nothing_private_and_is_then_the_users(library, tmp_path, name, old):
    if old is not None:
        (tmp_path / name).write_text(old)

    for _ in range(2):
        library.cite(["reefs", "tides"], to=tmp_path / name)

    assert [(paper.id, paper.note, paper.extra) for paper in read_papers(tmp_path / name)] == [
        ("reefs", "", {}),
        ("tides", "", {}),
    ]
    with pytest.raises(ExplorerError, match="--force"):
        library.export(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "old", "options", "cause"),
    [
        ("a.json", b"[]", {}, r"\.bib or \.ris"),
        ("a.bib", MINE.encode(), {"format": "ris"}, "holds bibtex"),
        ("a.bib", b"TY  - JOUR\nTI  - Reefs\nER  - \n", {}, "not in the bibtex format"),
        ("a.bib", MINE.replace("Mine", "Für meine Prüfung").encode("cp1252"), {}, "Save it as UTF-8"),
    ],
)
def test_a_file_that_cannot_take_the_citation_stays_as_it_is(library, tmp_path, name, old, options, cause):
    (tmp_path / name).write_bytes(old)

    with pytest.raises(ExplorerError, match=cause):
        library.cite("tides", to=tmp_path / name, **options)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_one_unknown_id_adds_nothing(library, tmp_path):
    with pytest.raises(UnknownPaper):
        library.cite(["bees", "wasps"], to=tmp_path / "a.bib")
    assert list(tmp_path.iterdir()) == []


def test_a_preprint_in_the_file_keeps_its_key_with_a_word_that_it_is_published(library, tmp_path):
    (tmp_path / "a.bib").write_text(MINE.replace("year=2021", "year=2020, journal={bioRxiv}"))

    with collecting() as notices:
        assert library.cite("reefs", to=tmp_path / "a.bib").keys == {"reefs": "okafor:21"}
    assert [notice.kind for notice in notices] == ["preprint_cited"]


def test_a_process_that_dies_while_it_writes_leaves_the_file_as_it_was(library, tmp_path):
    (tmp_path / "a.bib").write_text(MINE)
    script = (
        "import explorer, os, sys; os.fsync = os._exit; explorer.PaperIndex.open('mine').cite('bees', to=sys.argv[1])"
    )

    subprocess.run([sys.executable, "-c", script, tmp_path / "a.bib"], check=False)

    assert ((tmp_path / "a.bib").read_text(), len(list(tmp_path.iterdir()))) == (MINE, 2)
    library.cite("bees", to=tmp_path / "a.bib")
    assert [path.name for path in tmp_path.iterdir()] == ["a.bib"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no lock on a folder")
def test_citing_twice_at_once_loses_neither(library, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: library.cite(name, to=tmp_path / "a.bib"), ["reefs", "bees", "tides"] * 2))

    assert sorted(paper.id for paper in read_papers(tmp_path / "a.bib")) == ["bees", "reefs", "tides"]


def test_hits_are_cited_and_added_like_papers(seeds, index):
    hits = seeds.search("reward hacking", 2)

    assert index.add(hits).added == 2
    assert index.add(hits[0]).unchanged == 1
    assert str(index.cite(hits, format="ris")).count("TY  - ") == 2
