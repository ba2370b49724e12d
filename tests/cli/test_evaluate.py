import json

import pytest

from explorer import PaperIndex
from explorer.errors import UnreadableFile
from explorer.evaluation.evaluating import evaluate
from explorer.evaluation.relevance import read_tasks

REEFS = "Warm water makes corals expel their algae, and repeated bleaching kills whole reefs within a few summers."
CORPUS = {
    "1": ("Coral bleaching", REEFS),
    "2": ("Sorting networks", "A network of comparators sorts any input."),
    "3": ("Cardiac arrest", "Early defibrillation saves lives."),
    "4": ("Coral bleaching", REEFS),
    "5": ("", ""),
}


@pytest.fixture
def folder(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))

    write("corpus.jsonl", ({"_id": name, "title": title, "text": text} for name, (title, text) in CORPUS.items()))
    write("queries.jsonl", [{"_id": "1", "text": "coral reefs"}, {"_id": "2", "text": "when the heart stops"}])
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\tscore\n1\t1\t1\n1\t4\t1\n2\t3\t1\n2\t2\t0\n")
    return tmp_path


def test_each_mode_is_scored_and_records_with_one_text_both_count(cli, folder, home):
    done = cli("evaluate", folder, "--format", "json")

    results = json.loads(done.stdout)
    assert {mode: each["map"] for mode, each in results.items()} == {"hybrid": 1, "dense": 1, "keyword": 0.5}
    assert results["keyword"]["intervals"]["ndcg@10"] == [0, 1]
    assert not list(home.iterdir())


def test_the_corpus_never_goes_into_an_index_of_other_papers(cli, folder, seeds):
    assert "other papers" in cli("evaluate", folder, "--index", "seeds", status=1).stderr
    assert len(seeds) == 38


def test_a_kept_corpus_serves_a_pool_ranked_against_a_paper(cli, folder):
    assert "dense    1.0000" in cli("evaluate", folder, "--index", "kept", "--mode", "dense").stdout
    (folder / "meta.json").write_text('{"kind": "paper-to-paper", "fixed_pool": true}')
    (folder / "qrels" / "dev.tsv").write_text("1 0 2 2\n1 0 1 3\n")

    with PaperIndex.open("kept") as index:
        (result,) = evaluate(index.store, read_tasks(folder, "dev"), modes=["hybrid"], relevant_from=2)

    assert (result.queries, result.metrics["map"].mean) == (1, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("qrels/test.tsv", "1\t1\t1\n1\t2\thigh\n", "line 2"),
        ("qrels/test.tsv", "9\t1\t1\n", "No query"),
        ("queries.jsonl", '{"_id": "1"', "line 1 is not a JSON object"),
    ],
)
def test_a_broken_set_is_refused_with_the_place(folder, name, content, message):
    (folder / name).write_text(content)

    with pytest.raises(UnreadableFile, match=message):
        read_tasks(folder)


def test_a_folder_in_another_layout_is_told_what_is_needed(cli, home):
    assert "BEIR layout" in cli("evaluate", home, status=1).stderr
