"""How often the notice that nothing is close is wrong: python -m benchmarks.nothing_close"""

import logging
import random
from statistics import mean

import typer

from benchmarks.baselines import indexed
from benchmarks.data import SHARED, corpus, eval_corpus
from benchmarks.table import print_table
from explorer.embedding.model import DEFAULT_MODEL
from explorer.evaluation.relevance import read_tasks


def main(model: str = DEFAULT_MODEL, precision: str | None = None, conferences: bool = True) -> None:
    """Each set of queries against an index of its own field, and against the others."""
    logging.getLogger("explorer").setLevel(logging.ERROR)
    draw = random.Random(0).sample
    tagged = [paper.keywords for paper in corpus("iclr-2018-2024") if paper.year == 2023 and len(paper.keywords) > 1]
    queries = {
        ("ICML and ICLR 2025", "NeurIPS 2025 titles"): [paper.title for paper in draw(corpus("neurips-2025"), 300)],
        ("ICML and ICLR 2025", "pairs of ICLR 2023 keywords"): [" ".join(each[:2]) for each in draw(tagged, 300)],
        ("Cranfield", "Cranfield queries"): [task.text for task in read_tasks(SHARED / "eval" / "cranfield")],
        ("SciFact", "SciFact claims"): [task.text for task in read_tasks(SHARED / "eval" / "scifact")],
    }
    fields = {"ICML and ICLR 2025": corpus("icml-2025", "iclr-2025")} if conferences else {}
    fields |= {
        "Cranfield": eval_corpus("cranfield"),
        "SciFact": eval_corpus("scifact"),
    }
    rows = []
    for field, papers in fields.items():
        with indexed(papers, model, precision) as index:
            for (home, name), texts in queries.items():
                wrong = mean(index.search(text).nothing_close == (home == field) for text in texts)
                rows.append([field, name, "on topic" if home == field else "off topic", f"{wrong:.1%}"])
    print_table(["index", "queries", "truth", "wrong"], rows)


if __name__ == "__main__":
    typer.run(main)
