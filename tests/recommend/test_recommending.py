from collections import Counter

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from tests.subjects import add_about, subjects_of


@pytest.fixture
def conference(index):
    for subject in ("Coral Bleaching", "Dark Matter", "Gut Microbiome", "Roman Coins", "Sorting Networks"):
        add_about(index, subject, 60, year=2025)
    return index


@pytest.fixture
def library():
    with PaperIndex.open("library", create=True) as library:
        for subject, count in (("Coral Bleaching", 80), ("Dark Matter", 15), ("Gut Microbiome", 5)):
            add_about(library, subject, count, first=1000)
        yield library


def ids(hits):
    return [hit.paper.id for hit in hits]


def test_every_interest_gets_its_share_under_its_own_name(conference, library):
    hits = conference.recommend(library, k=40)

    assert Counter(name.split("-")[0] for name in ids(hits)) == {"coral": 32, "dark": 6, "gut": 2}
    for hit in hits:
        subject = hit.paper.id.split("-")[0]
        assert subject in hit.interest.lower()
        assert subjects_of(paper.id for paper in hit.closest) == {subject}


def test_a_short_list_is_the_start_of_a_long_one_and_has_the_small_interest(conference, library):
    long, short = conference.recommend(library, k=1000), conference.recommend(library, k=10)

    assert short == long[:10]
    assert subjects_of(ids(short)) == {"coral", "dark", "gut"}
    assert len(set(ids(long))) == len(long) == 300
    assert [hit.score for hit in long] == sorted((hit.score for hit in long), reverse=True)


def test_filters_apply_before_the_list_is_cut(conference, library):
    add_about(conference, "Roman Coins", 3, first=60, year=2019)

    assert set(ids(conference.recommend(library, year=2019))) == {"roman-60", "roman-61", "roman-62"}


def test_papers_i_have_never_appear_under_whatever_id(seeds):
    first, second, third = map(seeds.get, ["icml2025-10", "icml2025-17", "iclr2025-06"])
    mine = [
        Paper(id="wang24", title=first.title.upper(), year=2021, venue="arXiv", doi="10.1000/draft"),
        Paper(id="lahn", abstract=second.abstract),
        {"title": "An earlier title", "url": third.url},
    ]

    assert set(ids(seeds.recommend(mine, k=100))) == {paper.id for paper in seeds} - {first.id, second.id, third.id}


def test_a_library_of_titles_works_and_says_so(seeds, caplog):
    (hit,) = seeds.recommend([Paper(id="mine", title="Making models forget: a survey of unlearning")], k=1)

    assert hit.paper.id == "iclr2025-05"
    assert hit.to_dict()["closest"] == [{"id": "mine", "title": "Making models forget: a survey of unlearning"}]
    assert "no abstract" in caplog.text


def test_with_no_library_the_marks_are_one(conference):
    conference.mark(["coral-1", "coral-2", "dark-1"], "liked")
    conference.mark("coral-3", "disliked")
    conference.mark("coral-4", "seen")

    everything = set(ids(conference.recommend(k=1000)))

    assert subjects_of(ids(conference.recommend(k=12, mode="dense"))) == {"coral", "dark"}
    assert {paper.id for paper in conference} - everything == {"coral-1", "coral-2", "dark-1", "coral-3"}
    assert everything - set(ids(conference.recommend(k=1000, unseen=True))) == {"coral-4"}


def test_a_disliked_paper_takes_its_neighbours_down(seeds):
    seeds.mark("iclr2025-06", "liked")
    before = ids(seeds.recommend(k=38)).index("icml2025-17")
    seeds.mark("icml2025-10", "disliked")

    assert ids(seeds.recommend(k=38)).index("icml2025-17") > before + 1


def test_with_nothing_to_go_on_the_message_says_what_to_do(conference):
    with pytest.raises(InvalidArgument, match="--as liked"):
        conference.recommend()
    with pytest.raises(InvalidArgument, match="library has no papers"):
        conference.recommend([])


def test_a_remembered_file_still_reports_its_skips_and_is_read_again_once_changed(seeds, tmp_path, caplog):
    file = tmp_path / "library.jsonl"
    file.write_text('{"title": "Machine unlearning", "authors": ["A. B"]}\n{"title": \n')
    first = seeds.recommend(file, k=3)
    caplog.clear()

    assert seeds.recommend(file, k=3) == first
    assert "Skipped 1 of 2" in caplog.text
    file.write_text('{"title": "Wasserstein distances"}\n')
    assert "Wasserstein" in seeds.recommend(file)[0].paper.title
