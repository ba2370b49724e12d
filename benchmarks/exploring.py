"""How good topics and the map are on real papers, and how the time of whole-index jobs grows with the index.

python -m benchmarks.exploring quality|growth [--papers N] [--times N]
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from openTSNE import TSNE
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors

from benchmarks.blended import blend
from benchmarks.data import corpus, vectors_for
from explorer import Paper, PaperIndex
from explorer.maps.layout import lay_out


def build(folder: Path, papers: Iterable[Any], vectors: NDArray[Any]) -> PaperIndex:
    index = PaperIndex.open(folder, create=True)
    index.add(papers, vectors=vectors)
    return index


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def neighbours_kept(vectors: NDArray[Any], xy: NDArray[Any]) -> NDArray[np.float64]:
    """For each paper, the share of its ten nearest by vector that are among its ten nearest on the map."""
    true, drawn = (NearestNeighbors(n_neighbors=10).fit(each).kneighbors()[1] for each in (vectors, xy))
    return (true[:, :, None] == drawn[:, None]).any(axis=2).mean(axis=1)


def quality(folder: Path, papers: list[Paper]) -> None:
    print("| Measure | paper-explorer | Plain library call |\n|---|--:|--:|")
    aaai = corpus("aaai-2022")
    with build(folder / "aaai", aaai, vectors_for(aaai)) as index:
        areas, vectors = [paper.extra["area"] for paper in index], index.vectors()
        fields = [re.sub(r" I+$", "", area) for area in areas]  # Computer Vision I, II and III are one field
        for truth, kind in ((areas, "areas"), (fields, "areas, numbered parts joined")):
            count = len(set(truth))
            ours = normalized_mutual_info_score(truth, index.topics(count).of(index.store.db.keys()))
            tries = (KMeans(count, random_state=seed).fit_predict(vectors) for seed in range(10))
            plain = np.mean([normalized_mutual_info_score(truth, labels) for labels in tries])
            print(f"| NMI with AAAI 2022's {count} {kind} | {ours:.3f} | {plain:.3f} (k-means) |")

    with build(folder / "map", papers, vectors_for(papers)) as index:
        vectors = index.vectors()
        ours_time, ours = seconds(lambda: lay_out(index.store)), neighbours_kept(vectors, lay_out(index.store).xy)
        fitted: list[Any] = []
        plain_time = seconds(lambda: fitted.append(TSNE(metric="cosine", random_state=0).fit(vectors)))
        plain = neighbours_kept(vectors, np.asarray(fitted[0]))
        print(f"| Ten neighbours kept, {len(index):,} papers | {ours.mean():.1%} | {plain.mean():.1%} (openTSNE) |")
        print(f"| Time to lay them out | {ours_time:.0f} s | {plain_time:.0f} s |")

    late, early = papers[::10], [paper for number, paper in enumerate(papers) if number % 10]
    with build(folder / "grown", early, vectors_for(early)) as index:
        before = lay_out(index.store).xy
        index.add(late, vectors=vectors_for(late))
        after = lay_out(index.store).xy
        kept = neighbours_kept(index.vectors(), after)[len(before) :]
        print(f"| Papers moved by adding {len(kept):,} more | {(after[: len(before)] != before).any(axis=1).sum()} | |")
        print(f"| Ten neighbours kept by those newcomers | {kept.mean():.1%} | |")


def growth(folder: Path, papers: list[Paper], times: int) -> None:
    library = corpus("neurips-2025")[: 200 * times]
    vectors_for(library)  # so that `recommend` finds them cached, as on a second run
    work: dict[str, Callable[[PaperIndex], object]] = {
        "`topics`": lambda index: index.topics(),
        "`topics` again": lambda index: index.topics(),
        "`map FILE.html`": lambda index: index.map().save(folder / "map.html"),
        "`map FILE.html` again": lambda index: index.map().save(folder / "map.html"),
        "`duplicates`": lambda index: index.duplicates(),
        "`recommend`, with a library of 1 in 35": lambda index: index.recommend(library[: len(index) // 35], k=40),
        "`export FILE.bib`": lambda index: index.export(folder / "papers.bib"),
        "`export FILE.parquet`": lambda index: index.export(folder / "papers.parquet"),
    }
    vectors = vectors_for(papers)
    blended = blend(papers, vectors, times * len(papers))
    with (
        build(folder / "usual", papers, vectors) as usual,
        build(folder / "large", blended.papers(), blended.vectors) as large,
    ):
        quadratic = (len(large) / len(usual)) ** 2
        print(f"| Work | {len(usual):,} real papers | {len(large):,} synthetic | Ratio (quadratic: {quadratic:.0f}) |")
        print("|---|--:|--:|--:|")
        for name, do in work.items():
            few, many = (seconds(lambda do=do, index=index: do(index)) for index in (usual, large))
            print(f"| {name} | {few:.2f} s | {many:.2f} s | {many / few:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["quality", "growth"])
    parser.add_argument("--papers", type=int, help="use only this many of ICML and ICLR 2025")
    parser.add_argument("--times", type=int, default=10, help="how much larger the synthetic index is")
    options = parser.parse_args()
    papers = corpus("icml-2025", "iclr-2025")[: options.papers]
    with tempfile.TemporaryDirectory() as folder:
        quality(Path(folder), papers) if options.part == "quality" else growth(Path(folder), papers, options.times)


if __name__ == "__main__":
    main()
