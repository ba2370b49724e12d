from collections import Counter

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from tests.subjects import add_about, direction, subjects_of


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


def test_an_interest_whose_hits_are_turned_down_loses_its_places(conference):
    conference.mark(["coral-1", "coral-2", "coral-3", "dark-1", "dark-2"], "liked")
    before = Counter(name.split("-")[0] for name in ids(conference.recommend(k=10)))
    conference.mark([f"coral-{n}" for n in range(10, 30)], "disliked")

    hits = conference.recommend(k=10)

    assert before == {"coral": 6, "dark": 4}
    assert sum(name.startswith("dark") for name in ids(hits)) >= 8
    assert all(hit.paper.id.split("-")[0] in hit.interest for hit in hits)
    assert hits == conference.recommend(k=100)[:10]


def test_dislikes_in_a_large_interest_leave_a_small_one_its_hit(conference, library):
    conference.mark([f"coral-{n}" for n in range(40)], "disliked")

    assert "gut" in subjects_of(ids(conference.recommend(library)))


def test_a_library_and_the_marks_are_used_together(conference, library):
    best = ids(conference.recommend(library, k=1))
    conference.mark(best, "disliked")
    conference.mark(["roman-1", "roman-2", "roman-3"], "liked")

    assert "roman" in subjects_of(ids(conference.recommend(library)))
    assert {paper.id for paper in conference} - set(ids(conference.recommend(library, k=1000))) == {
        *best,
        "roman-1",
        "roman-2",
        "roman-3",
    }


def test_a_filter_for_a_mark_ranks_those_papers_against_the_library(conference, library):
    conference.mark(["roman-1", "coral-1"], "liked")

    assert ids(conference.recommend(library, marked="liked")) == ["coral-1", "roman-1"]


def test_what_i_dislike_in_my_library_is_no_interest(conference, library):
    library.mark([paper for paper in library if paper.id.startswith("dark")], "disliked")

    assert subjects_of(ids(conference.recommend(library))) == {"coral", "gut"}


def test_a_collection_takes_the_place_of_the_likes(conference):
    conference.collect("Thesis", ["gut-1", "gut-2"])
    conference.collect("grant", ["dark-1"])
    conference.mark("coral-1", "liked")

    thesis = ids(conference.recommend(like_collection="thesis", k=58))

    assert set(thesis) == {f"gut-{n}" for n in range(60)} - {"gut-1", "gut-2"}
    assert subjects_of(ids(conference.recommend(like_collection=["thesis", "grant"]))) == {"gut", "dark"}
    with pytest.raises(InvalidArgument, match=r"collections are: .*grant"):
        conference.recommend(like_collection="review")


def test_a_remembered_digest_is_new_each_time_and_overwrites_no_mark(conference, library):
    conference.mark("coral-1", "liked")

    weeks = [ids(conference.recommend(library, k=10, remember=True)) for _ in range(3)]
    conference.recommend(library, marked="liked", remember=True)

    shown = [name for week in weeks for name in week]
    assert len(set(shown)) == 30
    assert {paper.id for paper in conference.papers(marked="seen")} == set(shown)
    assert conference.get("coral-1").mark == "liked"


def test_an_interest_with_nothing_close_gives_up_its_places_and_says_so(conference, library):
    add_about(library, "Solar Wind", 40)

    hits = conference.recommend(library, k=1000)

    (notice,) = (each for each in hits.notices if each.kind == "nothing_close")
    assert (notice.facts["interests"], hits.nothing_close) == (["solar wind"], False)
    assert "solar wind" not in {hit.interest for hit in hits}
    assert subjects_of(ids(hits[:180])) == {"coral", "dark", "gut"}


def test_an_interest_with_few_close_papers_is_not_padded(conference, library):
    add_about(library, "Solar Wind", 40, first=100)
    add_about(conference, "Solar Wind", 2)

    assert [hit.paper.id[:5] for hit in conference.recommend(library, k=40) if "solar" in hit.interest] == ["solar"] * 2


def test_a_library_with_nothing_close_at_all_gets_the_nearest_and_a_notice(conference, library):
    hits = conference.recommend(library, with_="roman")

    assert (len(hits), hits.nothing_close) == (20, True)
    assert "nothing_close" in [notice.kind for notice in hits.notices]


def test_three_papers_beside_a_large_interest_get_hits_of_their_own(index):
    def near_corals(numbers):
        papers = [Paper(id=f"kelp-{n}", title=f"Kelp Forests, {n}") for n in numbers]
        shared = direction("Coral Bleaching") + 1.5 * direction("Kelp")
        return papers, [shared + direction(paper.id) for paper in papers]

    for subject in ("Coral Bleaching", "Dark Matter", "Gut Microbiome", "Roman Coins", "Sorting Networks"):
        add_about(index, subject, 40)
    with PaperIndex.open("library", create=True) as library:
        add_about(library, "Coral Bleaching", 57, first=100)
        for target, (papers, vectors) in ((index, near_corals(range(10))), (library, near_corals(range(10, 13)))):
            target.add(papers, vectors=vectors)
        hits = index.recommend(library)

    assert [hit.interest for hit in hits if hit.paper.id.startswith("kelp")] == ["kelp forests"]


def test_among_equally_near_papers_one_with_my_phrases_comes_first(index):
    abstracts = {
        "apart": "Reward models stop the hacking of servers.",
        "phrase": "Models of servers stop reward hacking.",
    }
    others = [Paper(id=f"other-{n}", title=f"Topic {n}") for n in range(5)]
    papers = [Paper(id=name, abstract=text) for name, text in abstracts.items()]
    index.add([*papers, *others, Paper(id="mine", abstract="On reward hacking.")], vectors=[direction("same")] * 8)
    index.mark("mine", "liked")

    assert ids(index.recommend(k=2)) == ["phrase", "apart"]


def test_a_paper_cited_together_with_mine_rises(conference):
    conference.mark("coral-1", "liked")
    last = ids(conference.recommend(k=50))[-1]
    citing = [Paper(id=f"citing-{n}", title=f"Survey {n}", references=("coral-1", last)) for n in range(6)]
    conference.add(citing, vectors=[direction(paper.id) for paper in citing])

    (hit,) = conference.recommend(k=1)

    assert (hit.paper.id, "Cited together" in hit.note) == (last, True)


def test_another_paper_with_my_paper_s_title_is_not_taken_for_mine(index):
    theirs = Paper(
        id="theirs", title="Deep Learning", abstract="Pupils recall more by arguing.", authors=("Ann Lee",), year=1998
    )
    mine = Paper(id="mine", title="Deep Learning", authors=("Yann LeCun",), year=2015)
    index.add([theirs], vectors=[direction("pupils")])

    (hit,) = index.recommend([mine])

    assert (hit.paper.id, hit.closest[0].authors) == ("theirs", mine.authors)


def test_two_of_my_papers_with_one_title_both_count_and_two_copies_once(seeds):
    first = Paper(id="a", title="Deep Learning", authors=("Yann LeCun",), year=2015, doi="10.1038/nature14539")
    second = Paper(id="b", title="Deep Learning", authors=("Ann Lee",), year=1998)

    (notice,) = (each for each in seeds.recommend([first, second, first]).notices if each.kind == "no_abstracts")

    assert notice.facts["count"] == 2


def test_every_library_given_is_used(cli, conference, library, tmp_path):
    with PaperIndex.open("coins", create=True) as coins:
        add_about(coins, "Roman Coins", 30, first=500)
    file = tmp_path / "more.jsonl"
    file.write_text('{"title": "Sorting Networks, 7", "id": "sorting-7"}\n')
    libraries = ["library", coins.path, file]

    printed = cli(
        "recommend", "-i", "mine", "-k", 60, "-f", "ids", *(part for each in libraries for part in ("--like", each))
    )

    assert printed.stdout.split() == ids(conference.recommend(libraries, k=60))
    assert subjects_of(printed.stdout.split()) == {"coral", "dark", "gut", "roman", "sorting"}


def test_the_command_remembers_a_collection_s_digest(cli, conference):
    conference.collect("thesis", "gut-1")
    command = "recommend", "-i", "mine", "--like-collection", "thesis", "--remember", "-f", "ids"

    shown = cli(*command).stdout.split() + cli(*command).stdout.split()

    assert (len(set(shown)), subjects_of(shown)) == (40, {"gut"})


def test_several_indexes_give_each_paper_once_and_cannot_remember(conference, library):
    with PaperIndex.open("workshop", create=True) as workshop:
        add_about(workshop, "Coral Bleaching", 20, first=50, year=2025)
        workshop.mark("coral-55", "disliked")
    with PaperIndex.open(["mine", "workshop"]) as both:
        hits = both.recommend(library, k=1000)
        with pytest.raises(InvalidArgument, match="one index at a time"):
            both.recommend(library, remember=True)

    assert sorted(name for name in ids(hits) if "coral" in name) == sorted(f"coral-{n}" for n in range(70) if n != 55)
    assert {hit.index for hit in hits} == {"mine", "workshop"}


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
