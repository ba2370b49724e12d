from itertools import combinations

import pytest

from explorer import PaperIndex
from tests.maps.browsing import (
    CROWD,
    HOSTILE,
    NO_WEBGL,
    PAPERS,
    beads,
    ids_in_left_half,
    lasso_left_half,
    listed_ids,
    next_frames,
    open_crowd,
    wait_for_map,
)

expect = pytest.importorskip("playwright.sync_api").expect

COLOURS_DRAWN = """canvas => {
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  const counts = new Map();
  for (const pixel of pixels) if (pixel >>> 24 > 190) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  return [...counts.values()].filter(count => count > 60).length;
}"""


@pytest.fixture(scope="module")
def address(library, tmp_path_factory):
    return library.map().save(tmp_path_factory.mktemp("page") / "map.html").as_uri()


@pytest.fixture(scope="module")
def crowd_address(seeds_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    with open_crowd(seeds_folder, folder) as crowd:
        return crowd.map().save(folder / "map.html").as_uri()


@pytest.fixture
def saved(page, address):
    page.goto(address)
    wait_for_map(page)
    return page


def test_points_are_drawn_in_the_colours_of_their_topic_or_venue(saved, library):
    def wait_for_colours(count):
        saved.wait_for_function(f"() => ({COLOURS_DRAWN})(document.querySelector('canvas')) === {count}")

    wait_for_colours(len(library.topics()))
    saved.get_by_role("button", name="year").click()
    expect(saved.locator(".legend > *")).to_have_text(["1999", "2025"])
    saved.get_by_role("button", name="venue").click()
    saved.locator(".legend").get_by_text("ICLR").click()
    assert listed_ids(saved) == [paper.id for paper in library.papers(venue="ICLR")]


def test_a_hostile_paper_stays_text_on_hover_and_on_click(saved):
    saved.get_by_role("searchbox").fill("POLYPS")
    expect(saved.locator(".row .title")).to_have_text([HOSTILE.title])
    expect(saved.locator(".bead")).to_have_count(1)

    saved.mouse.move(*beads(saved)[0])
    expect(saved.get_by_role("tooltip")).to_contain_text(HOSTILE.title)
    saved.mouse.click(*beads(saved)[0])

    expect(saved.locator("h2")).to_have_text(HOSTILE.title)
    expect(saved.locator(".abstract")).to_have_text(HOSTILE.abstract)
    expect(saved.locator(".row")).to_have_count(8)
    assert saved.locator("img, b, u, a[target], a[href^=javascript]").count() == 0


def test_lasso_lists_the_papers_inside_it_and_survives_a_reload(saved, library):
    lasso_left_half(saved)
    assert 0 < len(listed_ids(saved)) < PAPERS
    assert listed_ids(saved) == ids_in_left_half(library)

    saved.reload()
    expect(saved.locator(".row")).to_have_count(len(ids_in_left_half(library)))
    saved.go_back()
    expect(saved.locator("h3")).to_have_text("Topics")


def test_a_topic_lists_its_most_typical_papers_first(saved, library):
    saved.locator(".topics a").first.click()

    assert listed_ids(saved) == list(library.topics()[0].paper_ids)


def test_no_label_covers_another_or_a_control(saved):
    boxes = saved.locator(".label, .control").evaluate_all("all => all.map(n => n.getBoundingClientRect().toJSON())")

    assert saved.locator(".label.topic").count() > 3 < saved.locator(".label.title").count()
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_without_webgl_the_list_still_works(page, address, library):
    paper = library.get("icml2025-01")
    page.add_init_script(NO_WEBGL)
    page.goto(address)

    expect(page.get_by_text("needs WebGL")).to_be_visible()
    page.get_by_role("searchbox").fill("nothing-has-this")
    expect(page.get_by_text("No papers match")).to_be_visible()
    page.get_by_role("searchbox").fill(paper.title)
    page.get_by_role("link", name=paper.title).click()
    expect(page.locator("article a[target]")).to_have_attribute("href", paper.url)


def test_zooming_by_keyboard_brings_out_finer_names_and_then_titles(page, crowd_address):
    page.goto(crowd_address)
    wait_for_map(page, CROWD)
    assert page.locator(".label.title").count() == 0

    seen = set()
    for _ in range(5):
        page.locator("canvas").press("+")
        next_frames(page)
        seen |= set(page.locator(".label").evaluate_all("all => all.map(label => label.className)"))
    assert seen == {"label topic", "label detail", "label title"}


def test_the_largest_topics_are_named_at_first_sight_and_a_name_opens_its_topic(page, crowd_address):
    page.set_viewport_size({"width": 760, "height": 400})
    page.goto(crowd_address)
    wait_for_map(page, CROWD)
    largest = page.locator(".topics a span:nth-child(2)").all_text_contents()[:8]

    named = {" ".join(text.split()) for text in page.locator(".label.topic").all_text_contents()}
    assert {label.split(", ")[0] for label in largest} <= named
    page.locator(".label.topic").first.click()
    expect(page.locator(".chips")).to_contain_text(largest[0])


def test_the_list_and_the_legend_have_the_colours_of_the_map(saved):
    def colours(selector, rule):
        return saved.locator(selector).evaluate_all(f"all => all.map(node => getComputedStyle(node).{rule})")

    saved.get_by_role("searchbox").fill("language")
    saved.get_by_role("button", name="venue").click()

    expect(saved.locator(".legend a")).to_have_count(3)
    assert colours(".row .dot", "backgroundColor") == colours(".bead", "fill")[::-1]
    assert set(colours(".bead", "fill")) == set(colours(".legend .dot", "backgroundColor")[:2])


def test_the_legend_of_years_says_when_there_is_one_and_has_a_step_for_each_of_many(
    page, library, crowd_address, tmp_path
):
    page.goto(library.map(year=2025).save(tmp_path / "map.html", colour="year").as_uri())
    expect(page.locator(".legend")).to_have_text("All from 2025")

    page.goto(f"{crowd_address}#colour=year")
    expect(page.locator(".legend")).to_have_text("200820162023")
    expect(page.locator(".ramp i")).to_have_count(16)


def test_the_filter_finds_an_author_by_whole_name_and_phrases_by_quotation_marks(page, index, library, tmp_path):
    crowd = [f"Author Number{n}" for n in range(30)]
    papers = [
        {"id": "his", "title": "Reward hacking", "authors": ["Bo Li", "Ann Smith"]},
        {"id": "late", "title": "Hacking the reward", "authors": [*crowd, "Bo Li", "Zoë Quist"]},
        {"id": "two", "title": "Graphs", "authors": ["Bo Wang", "Yu Li"]},
        {"id": "inside", "title": "Robots both like lifting", "authors": ["Bob Lin"]},
        {"id": "chinese", "title": "大语言模型的对齐"},
    ]
    index.add(papers, vectors=library.vectors()[:5])
    page.add_init_script(NO_WEBGL)
    page.goto(index.map().save(tmp_path / "map.html").as_uri())
    expect(page.locator(".explorer")).to_have_attribute("aria-busy", "false")

    for query, found in {
        "Bo Li": ["his", "late"],
        '"Bo Li"': ["his", "late"],
        "Li, Bo": ["his", "late"],
        "zoe quist": ["late"],
        "reward hack": ["his", "late"],
        "“reward hacking”": ["his"],
        '"reward hacking': ["his"],
        "graph": ["two"],
        "语言模型": ["chinese"],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert (query, listed_ids(page)) == (query, found)


def test_a_saved_map_has_the_citations_and_a_library_on_top(page, index, library, tmp_path):
    seeds, vectors = list(library), library.vectors()
    index.add(seeds[2:6], vectors=vectors[2:6])
    index.add({"id": seeds[2].id, "references": [seeds[3].id]})
    with PaperIndex.open(tmp_path / "shelf", create=True) as shelf:
        shelf.add(seeds[:3], vectors=vectors[:3])
        page.goto(index.map(on_top=shelf).save(tmp_path / "map.html").as_uri())

    page.get_by_role("link", name="shelf 3").click()
    assert page.locator(".on-top").get_attribute("d").count("M") == 3
    page.get_by_role("link", name=seeds[0].title).click()
    expect(page.locator(".row")).to_have_count(4)
    page.get_by_role("link", name=seeds[3].title).click()
    page.get_by_role("link", name="Cited by 1").click()
    assert listed_ids(page) == [seeds[2].id]
