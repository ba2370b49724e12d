"""The memory of `similar` as examples and hits grow: python -m benchmarks.examples

The papers are synthetic, and the figure is the peak of what Python and NumPy allocate during the call.
"""

import logging
import tempfile
import tracemalloc

import numpy as np
import typer

from benchmarks.table import print_table
from explorer import Paper, PaperIndex


def main(size: int = 30_000) -> None:
    logging.disable(logging.WARNING)
    random = np.random.default_rng(0)
    words = random.zipf(1.3, (size, 40)) % 5000
    papers = [Paper(f"p{n}", f"Study {n}", " ".join(f"word{each}" for each in row)) for n, row in enumerate(words)]
    vectors = random.normal(size=(50, 384))[random.integers(50, size=size)] + random.normal(size=(size, 384))
    rows = []
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(folder, create=True) as index:
        index.add(papers, vectors=vectors)
        for examples in (size // 100, size // 10):
            for k, least in ((10, None), (10, 0.3), (size // 6, None)):
                tracemalloc.start()
                index.similar([paper.id for paper in papers[:examples]], k, min_similarity=least)
                rows.append([examples, k, least or "", tracemalloc.get_traced_memory()[1] // 10**6])
                tracemalloc.stop()
    print_table(["examples", "k", "least similarity", "peak MB"], rows)


if __name__ == "__main__":
    typer.run(main)
