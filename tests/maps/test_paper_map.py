import base64
import gzip
import json
import re
import subprocess
import sys

import numpy as np
import pytest

from explorer import PaperIndex
from explorer.errors import ExplorerError, InvalidArgument
from explorer.maps import portable
from tests.maps.browsing import HOSTILE


def read_page(path):
    data = json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(encoding="utf-8"))[1])
    return data, json.loads(gzip.decompress(base64.b64decode(data["texts"])))


def test_page_holds_every_paper_with_its_true_neighbours(library, tmp_path):
    data, texts = read_page(library.map().save(tmp_path / "map.html"))

    assert data["scene"]["titles"] == [paper.label for paper in library]
    assert [text["abstract"] for text in texts] == [paper.abstract for paper in library]
    cosines = library.vectors() @ library.vectors().T
    for point, text in enumerate(texts):
        assert [other for other, _ in text["near"]] == np.argsort(-cosines[point])[1:9].tolist()


def test_page_agrees_with_the_topics_command(library, tmp_path):
    scene = read_page(library.map().save(tmp_path / "map.html"))[0]["scene"]

    shown = {each: scene["topics"][code]["label"] for each, code in zip(scene["ids"], scene["topic"], strict=True)}
    assert shown == {each: topic.label for topic in library.topics() for each in topic.paper_ids}


def test_a_title_cannot_end_the_element_that_holds_it(library, tmp_path):
    path = library.map().save(tmp_path / "map.html")

    assert HOSTILE.title in read_page(path)[0]["scene"]["titles"]
    assert path.read_text(encoding="utf-8").count("</script") == 2


def test_page_is_the_same_each_time_and_carries_its_licences(library, tmp_path):
    first, second = (library.map().save(tmp_path / name).read_bytes() for name in ("a.html", "B.HTML"))

    assert first == second
    assert b"== regl-scatterplot ==" in first


def test_abstracts_over_the_budget_are_cut_and_the_reader_is_told(library, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(portable, "ABSTRACT_BUDGET", 200 * len(library))

    data, texts = read_page(library.map().save(tmp_path / "map.html"))

    assert texts[0]["abstract"] == next(iter(library)).abstract[:200] + "…"
    assert texts[-1]["abstract"] == HOSTILE.abstract
    assert "cut at 200 characters" in data["note"]
    assert data["note"] in caplog.text


@pytest.mark.parametrize("count", [1, 2, 150])
def test_few_or_identical_papers_still_make_a_page(library, tmp_path, count):
    with PaperIndex.open(tmp_path / "same", create=True) as index:
        papers = [{"title": f"Report {n}", "doi": f"10.1234/{n}"} for n in range(count)]
        index.add(papers, vectors=library.vectors()[[0] * count])
        data, texts = read_page(index.map().save(tmp_path / "map.html"))

    assert np.abs([data["scene"]["x"], data["scene"]["y"]]).max() <= 1
    assert {len(text["near"]) for text in texts} == {min(count - 1, 8)}


def test_a_picture_is_saved_by_its_suffix(library, tmp_path):
    assert library.map().save(tmp_path / "map.png", colour="venue").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "colour", "remedy"),
    [
        ("map.pdf", "topic", ".html, .png or .svg"),
        ("map.html", "red", "venue or year"),
        ("no/map.html", "year", "folder"),
    ],
)
def test_a_wrong_request_says_what_to_do_and_writes_nothing(library, tmp_path, name, colour, remedy):
    with pytest.raises(InvalidArgument, match=remedy):
        library.map().save(tmp_path / name, colour=colour)
    assert not list(tmp_path.iterdir())


def test_an_unwritable_path_is_an_expected_failure(library, tmp_path):
    (tmp_path / "map.html").mkdir()

    with pytest.raises(ExplorerError, match="Cannot write"):
        library.map().save(tmp_path / "map.html")


def test_an_empty_index_has_no_map(tmp_path):
    with PaperIndex.open(tmp_path / "empty", create=True) as index, pytest.raises(InvalidArgument, match="add FILE"):
        index.map().save(tmp_path / "map.html")


def test_saving_needs_no_notebook_extra_and_showing_names_it(library, tmp_path):
    code = (
        "import sys; sys.modules['anywidget'] = None; from explorer import PaperIndex;"
        "shown = PaperIndex.open(sys.argv[1]).map(); shown.save(sys.argv[2]); shown.widget"
    )
    done = subprocess.run([sys.executable, "-c", code, library.path, tmp_path / "map.html"], capture_output=True)

    assert (tmp_path / "map.html").exists()
    assert b'pip install ".[notebook]"' in done.stderr


def test_a_saved_page_has_no_marks_notes_or_collections(seeds, index, tmp_path):
    def saved():
        return seeds.map(on_top=index).save(tmp_path / "map.html").read_bytes()

    index.add(list(seeds)[:2], vectors=seeds.vectors()[:2])
    before = saved()
    for each in (seeds, index):
        paper = next(iter(each))
        each.mark(paper, "liked")
        each.collect("grant", paper)
        each.edit(paper.id, note="Reviewer two was right")

    assert saved() == before


def test_filters_choose_the_papers_and_leave_them_in_their_places(library, tmp_path):
    whole, part = library.map().to_dict(), library.map(venue="ICLR").to_dict()

    assert list(part["ids"]) == [paper.id for paper in library.papers(venue="ICLR")]
    assert set(zip(part["ids"], part["x"], strict=True)) < set(zip(whole["ids"], whole["x"], strict=True))
    assert [topic["size"] for topic in part["topics"]] == np.bincount(part["topic"]).tolist()
    _, texts = read_page(library.map(venue="ICLR").save(tmp_path / "map.html"))
    assert max(other for text in texts for other, _ in text["near"]) < len(texts) == len(part["ids"])


@pytest.mark.parametrize("name", ["map.html", "map.png"])
def test_filters_that_pass_nothing_leave_an_earlier_map_alone(library, tmp_path, name):
    (tmp_path / name).write_text("earlier")

    with pytest.raises(InvalidArgument, match="passes the filters"):
        library.map(year=1800).save(tmp_path / name, force=True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "earlier")]


def test_a_map_replaces_an_earlier_map_but_a_file_of_the_users_only_with_force(library, cli, tmp_path):
    (tmp_path / "map.html").write_text("my own page")

    assert "--force" in cli("map", "map.html", "-i", library.path, status=1).stderr
    assert (tmp_path / "map.html").read_text() == "my own page"

    cli("map", "map.html", "-i", library.path, "--force")
    library.map().save(tmp_path / "map.html", colour="year")
    assert read_page(tmp_path / "map.html")[0]["colour"] == "year"


def test_a_library_is_placed_by_its_nearest_papers_and_a_shared_paper_on_itself(library, index, tmp_path):
    shared, vectors = list(library)[4], library.vectors()
    index.add([shared, {"title": "A paper of my own"}], vectors=[vectors[4], vectors[9]])

    scene = library.map(on_top=index).to_dict()

    same, own = scene["libraries"][0]["papers"]
    assert (same["same"], same["x"], own["same"], own["near"][0]) == (4, scene["x"][4], None, (9, 1))
    assert np.hypot(np.subtract(scene["x"], own["x"]), np.subtract(scene["y"], own["y"])).argmin() == 9
    assert library.map(on_top=index).save(tmp_path / "map.png").stat().st_size
