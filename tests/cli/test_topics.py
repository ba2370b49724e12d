import json

from rich.cells import cell_len

from explorer import Paper
from tests.subjects import add_about, add_three_subjects, direction


def test_the_numbers_that_topics_prints_are_filters_for_other_commands(cli, seeds):
    topics = json.loads(cli("topics", "--count", 4, "--format", "json").stdout)

    listed = cli("list", "--topic", topics[2]["id"], "--format", "ids").stdout.split()

    assert [topic["size"] for topic in topics] == [len(topic["paper_ids"]) for topic in topics]
    assert (len(topics), sorted(listed)) == (4, sorted(topics[2]["paper_ids"]))


def test_subtopics_show_no_numbers_and_only_regrouping_is_announced(cli, index):
    add_three_subjects(index).topics(3)

    parts, again = cli("topics", "-i", "mine", "--within", 2), cli("topics", "-i", "mine")

    assert parts.stdout.startswith("Subtopics of 2 (dark matter)\n\n  -  ")
    assert (parts.stderr, "had 3 topics" in again.stderr) == ("", True)


def test_one_command_says_what_grew(cli, index):
    add_three_subjects(index)

    lines = cli("topics", "-i", "mine", "--count", 3, "--by", "year").stdout.splitlines()

    assert [" ".join(line.split()) for line in lines[-5:]] == [
        "2024 2025 change",
        "papers 40 20",
        "3 gut microbiome 0.0% 50.0% +50.0",
        "2 dark matter 25.0% 50.0% +25.0",
        "1 coral bleaching 75.0% 0.0% -75.0",
    ]


def test_one_command_says_how_venues_differ(cli, index):
    add_three_subjects(index)
    command = "topics", "-i", "mine", "--count", 3, "--between", "skies", "reefs"

    first = json.loads(cli(*command, "--format", "json").stdout)[0]

    assert (first["label"], first["shares"], first["difference"]) == (
        "coral bleaching",
        {"Reefs": 0.75, "Skies": 0},
        0.75,
    )
    assert cli(*command).stdout.splitlines()[-1].split()[-2:] == ["Skies", "50.0"]


def test_long_and_wide_text_fits_eighty_columns(cli, index):
    add_about(index, "珊瑚白化" * 30, 4, venue="Proceedings of " * 9)
    add_about(index, "Dark Matter [bold] " * 9, 4, venue="Transactions on " * 9)

    shown = cli("topics", "-i", "mine").stdout + cli("topics", "-i", "mine", "--by", "venue").stdout

    assert max(map(cell_len, shown.splitlines())) <= 80
    assert "[bold]" in shown


def test_duplicates_shows_the_ids_to_remove(cli, index):
    papers = [Paper(id="journal", title="Reef Decline"), Paper(id="preprint", title="The Decline of Reefs")]
    index.add(papers, vectors=[direction("reefs")] * 2)

    (pair,) = json.loads(cli("duplicates", "-i", "mine", "--format", "json").stdout)

    assert (pair["first"]["id"], pair["second"]["id"], pair["similarity"]) == ("journal", "preprint", 1)
    assert {"1.000", "journal", "preprint"} <= set(cli("duplicates", "-i", "mine").stdout.split())
