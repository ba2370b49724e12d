"""Queries and papers in other languages, among English papers: python -m benchmarks.languages [PART]...

The parts are summaries, subjects, detection, papers and speed. translations.tsv and short_queries.txt are
model-written. The first 16 subjects were used in tuning, and the rest were not.
"""

import csv
import json
import logging
import random
import re
import resource
import subprocess
import sys
from pathlib import Path
from statistics import mean, median

import typer

from benchmarks.baselines import indexed
from benchmarks.data import SHARED, corpus, eval_corpus
from benchmarks.table import print_table
from explorer import Paper, PaperIndex
from explorer.search.interpreting import is_english

HERE = Path(__file__).parent
SUBJECTS = list(csv.DictReader((HERE / "translations.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))
LANGUAGES = list(SUBJECTS[0])[1:]
TUNED = 16
OTHER_FIELDS = [
    *("средневековая поэзия", "poesía medieval", "Römische Töpferei", "宋代瓷器", "droit du divorce", "江戸時代の農業"),
    *("trapianto di rene", "火山喷发", "перелётные птицы", "음악의 역사", "cultivo de café", "Kirchenmusik im Barock"),
]


def chinese_summaries() -> list[dict[str, str]]:
    lines = (SHARED / "languages" / "chinese.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def summaries(index: PaperIndex) -> None:
    """A one-sentence Chinese summary should find its paper. Only the first, third, fifth… were used in tuning."""
    rows = []
    for form in ("pure", "mixed"):
        found = [each["paper"] in _ids(index, each[form]) for each in chinese_summaries()]
        rows.append([form, mean(map(float, found)), mean(map(float, found[1::2]))])
    print_table(["summary", "recall@10", "of those not used in tuning"], rows)


def subjects(index: PaperIndex) -> None:
    """The share of the first ten hits that are on the subject, which is to say that they have its key word."""
    on_subject, untuned, far = {}, {}, {}
    for language in LANGUAGES:
        found = {subject["pattern"]: index.search(subject[language]) for subject in SUBJECTS}
        shares = [
            mean(float(bool(re.search(pattern, hit.paper.text.lower()))) for hit in hits)
            for pattern, hits in found.items()
        ]
        on_subject[language], untuned[language] = mean(shares), mean(shares[TUNED:])
        far[language] = mean(float(hits.nothing_close) for hits in found.values())
    for column in (on_subject, untuned, far):
        column["All but English"] = mean(column[language] for language in LANGUAGES[1:])
    rows = [
        [name, share, share / on_subject["English"], untuned[name] / untuned["English"], far[name]]
        for name, share in on_subject.items()
    ]
    header = ["language", "hits on the subject", "ratio to English", "the same, not used in tuning", "nothing close"]
    print_table(header, rows)
    far_off = mean(float(index.search(text).nothing_close) for text in OTHER_FIELDS)
    print_table(["query", "said to have nothing close"], [["From another field", far_off]])


def detection(index: PaperIndex, count: int = 1000) -> None:
    """Both kinds of mistake. The names and titles are of papers that are not in the index."""
    draw, others = random.Random(1), corpus("neurips-2025")
    names = sorted({name for paper in others for name in paper.authors})
    medical = [paper.title.split() for paper in eval_corpus("scifact")]
    coined = {paper.title.split(":")[0] for paper in others if re.match(r"\S+:", paper.title)}
    kinds = {
        "The subjects in Latin letters": [subject[language] for subject in SUBJECTS for language in LANGUAGES[1:10]],
        "Other short queries, not used in tuning": (HERE / "short_queries.txt").read_text("utf-8").splitlines(),
        "English: a title": [paper.title for paper in draw.sample(others, count)],
        "English: two words of a medical title": [
            " ".join(words[draw.randrange(len(words)) :][:2]) for words in draw.sample(medical, count)
        ],
        "English: a method's name, in lower case": [name.lower() for name in draw.sample(sorted(coined), count)],
        "English: a person's name": draw.sample(names, count),
        "English: the same in lower case": [name.lower() for name in draw.sample(names, count)],
    }
    with index.store.view() as view:
        rows = [[kind, len(all_), mean(1.0 - is_english(view, text) for text in all_)] for kind, all_ in kinds.items()]
    print_table(["query", "queries", "read as another language"], rows)


def papers(index: PaperIndex) -> None:
    """The summaries that were not used in tuning are added as Chinese papers. Each has its English twin there."""
    twins = {f"chinese-{each['paper']}": each for each in chinese_summaries()[1::2]}
    index.add(Paper(name, abstract=each["pure"]) for name, each in twins.items())
    near = {name: [hit.paper.id for hit in index.similar(name)] for name in twins}
    back = {name: [hit.paper.id for hit in index.similar(each["paper"])] for name, each in twins.items()}
    titles = {name: index.get(each["paper"]).title for name, each in twins.items()}
    rows = [
        ["Chinese papers in the index", len(twins) / len(index)],
        [
            "Chinese papers among those like a Chinese one",
            mean(float(n in twins) for ids in near.values() for n in ids),
        ],
        ["Its twin is among them", mean(float(twins[name]["paper"] in ids) for name, ids in near.items())],
        ["It is among those like its twin", mean(float(name in ids) for name, ids in back.items())],
        ["It is a hit for its twin's title", mean(float(name in _ids(index, titles[name])) for name in twins)],
    ]
    print_table(["in the first ten", "share"], rows)
    index.undo()


def speed(index: PaperIndex, repeats: int = 5) -> None:
    """A search as a new process, once everything is prepared."""

    def cpu_seconds(text: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, "-m", "explorer", "search", text, "-i", index.path], capture_output=True, check=True
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    texts = {language: SUBJECTS[3][language] for language in ("English", "Spanish", "Chinese")}
    texts |= {"A Chinese summary": chinese_summaries()[0]["pure"], "A typo": "time series forcasting"}
    rounds = [{kind: cpu_seconds(text) for kind, text in texts.items()} for _ in range(1 + repeats)][1:]
    seconds = {kind: median(each[kind] for each in rounds) for kind in texts}
    print_table(
        ["query", "CPU seconds", "ratio to English"], [[k, s, s / seconds["English"]] for k, s in seconds.items()]
    )


def _ids(index: PaperIndex, text: str) -> list[str]:
    return [hit.paper.id for hit in index.search(text)]


CORPORA = {("neurips-2025",): [summaries, papers], ("icml-2025", "iclr-2025"): [subjects, detection, speed]}


def main(parts: list[str] = typer.Argument(None)) -> None:  # noqa: B008
    logging.disable(logging.WARNING)
    for names, offered in CORPORA.items():
        if chosen := [part for part in offered if not parts or part.__name__ in parts]:
            with indexed(corpus(*names)) as index:
                for part in chosen:
                    part(index)


if __name__ == "__main__":
    typer.run(main)
