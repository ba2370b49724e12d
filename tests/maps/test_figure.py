import math
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from explorer.errors import InvalidArgument
from explorer.maps.colours import year_colours
from explorer.maps.figure import draw_figure
from explorer.maps.subject import Subject
from tests.subjects import add_about, add_three_subjects


def test_a_png_is_the_size_of_a_slide_and_an_svg_names_the_topics(index, tmp_path):
    add_three_subjects(index).topics(3)

    index.map().save(tmp_path / "map.PNG")
    index.map().save(tmp_path / "map.svg")

    assert imread(tmp_path / "map.PNG").shape[:2] == (1080, 1920)
    assert "dark matter" in "".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())


def test_crowded_labels_neither_overlap_nor_leave_the_picture(seeds):
    seeds.topics(30)

    figure = draw_figure(Subject(seeds.store))

    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) >= 25
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


@pytest.mark.parametrize(
    ("colour", "legend"), [("venue", ["Reefs", "Skies", "other or unknown"]), ("year", ["2024", "2025", "unknown"])]
)
def test_the_legend_explains_every_colour(index, colour, legend):
    add_about(add_three_subjects(index), "Solar Wind", 2)

    figure = draw_figure(Subject(index.store), colour=colour)

    assert [text.get_text() for text in figure.legends[0].get_texts()] == legend
    assert len(set(map(tuple, figure.axes[0].collections[0].get_facecolors()))) == 3


def test_dollar_signs_stay_text_even_on_a_map_of_one_paper(index):
    add_about(index, "Coral Bleaching", 1, venue=r"_Cost $5^^ or $6")

    figure = draw_figure(Subject(index.store), colour="venue")
    figure.canvas.draw()

    assert figure.legends[0].get_texts()[0].get_text() == r"_Cost $5^^ or $6"


def test_an_empty_index_writes_nothing(index, tmp_path):
    with pytest.raises(InvalidArgument, match="paper-explorer add"):
        index.map().save(tmp_path / "map.png")

    assert not list(tmp_path.iterdir())


def test_the_years_with_most_papers_differ_most_in_colour():
    colours = year_colours([*range(1990, 2023), *[2023] * 500, *[2024] * 500, *[2025] * 500])

    def apart(one, other):
        return math.dist(*(bytes.fromhex(colours[year][1:]) for year in (one, other)))

    assert min(apart(2023, 2024), apart(2024, 2025), apart(2023, 2025)) > 80
