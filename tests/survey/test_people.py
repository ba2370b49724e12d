import csv
import io
import json

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.survey.names import may_be_same, name_of
from explorer.survey.people import People
from tests.cli.in_process import command  # noqa: F401

SUBMISSION = Paper(
    id="submission",
    title="Forecasting marine heatwaves that bleach corals",
    abstract="We predict from satellite records of sea temperature when corals will lose their colour.",
    authors=("B. Okafor",),
)


def names(people):
    return [person.name for person in people]


def test_one_person_with_five_papers_beats_a_name_that_ten_people_share(field):
    found = field.people("coral bleaching", k=30)

    assert (found[0].name, sorted(found[0].paper_ids)) == ("Ana Reyes", [f"heat-{n}" for n in range(5)])
    assert names(found).index("Wei Wang") > names(found).index("Ben Okafor")
    assert names(field.people("coral bleaching", k=3)) == names(found)[:3]
    assert names(field.survey("coral bleaching").people) == names(found)[:10]


def test_an_abstract_finds_the_authors_of_the_nearest_papers_that_pass_the_filters(field):
    assert field.people(SUBMISSION.text, year="-2021")[0].name == "Ana Reyes"
    assert "Ana Reyes" not in names(field.people(SUBMISSION.text, year="2021-"))


def test_of_two_papers_that_are_as_close_the_later_says_more(field):
    found = names(field.people(SUBMISSION.text, among=["heat-5", "heat-9"]))

    assert found == ["Bali Heatson", "Guam Heatson"]


def test_reviewers_are_not_the_authors_nor_their_coauthors_nor_a_named_conflict(field):
    usual = set(names(field.people(like="heat-0", k=8)))
    reviewers = set(names(field.people(like="heat-0", k=8, reviewers=True, conflict="Heatson, Guam")))

    assert usual - reviewers == {"Ana Reyes", "Ben Okafor", "Cleo Marsh", "Guam Heatson"}
    assert len(reviewers) == 8


def test_the_reviewed_paper_may_be_in_another_index(field, index):
    index.add(SUBMISSION)

    with PaperIndex.open(["field", "mine"]) as both:
        together = both.people(like="submission", k=5, reviewers=True)
    alone = field.people(like=index.get("submission"), k=5, reviewers=True)

    assert set(names(together)) == set(names(alone))
    assert [name.split()[1] for name in names(alone)] == ["Heatson"] * 5


def test_a_conflict_that_cannot_be_applied_is_reported(field):
    found = field.people(like="review", reviewers=True, conflict=["Ana Reyse"])

    assert [notice.kind for notice in found.notices] == ["unknown_conflict", "no_authors"]
    with pytest.raises(InvalidArgument, match="--like"):
        field.people("coral", reviewers=True)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Michael I. Jordan", "Jordan, Michael", True),
        ("M. Jordan", "Michael Jordan", True),
        ("José Müller", "Jose Muller", True),
        ("Wang Wei", "Wei Wang", True),
        ("Xiao-Ming Li", "Xiaoming Li", True),
        ("Hal Daumé III", "Daume, Hal", True),
        ("Bengio", "Yoshua Bengio", True),
        ("Samy Bengio", "Yoshua Bengio", False),
        ("Wei Wang", "Wen Wang", False),
    ],
)
def test_a_conflict_covers_the_ways_to_write_a_name(one, other, expected):
    assert may_be_same(name_of(one), name_of(other)) == may_be_same(name_of(other), name_of(one)) == expected


def test_the_command_says_that_a_name_is_only_a_name_in_every_format(field, command):  # noqa: F811
    field.add(Paper(id="new", title="Dark matter in the Milky Way", authors=("=Cmd Formula",)))

    def people(form):
        return command("people", "dark matter", "-k", 30, "-i", "field", "-f", form)

    printed = {form: people(form) for form in ("table", "json", "csv", "markdown")}

    assert all(People.CAVEAT in " ".join((each.out + each.err).split()) for each in printed.values())
    assert json.loads(printed["json"].out)[0].keys() == {"name", "score", "paper_ids"}
    assert "'=Cmd Formula" in [row["name"] for row in csv.DictReader(io.StringIO(printed["csv"].out))]
