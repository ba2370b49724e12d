"""The command line that every peer's script has. Each keeps its index in the working folder.

add PAPERS.jsonl [VECTORS.npy]    search TEXT    similar ID
"""

import json
import sys
from pathlib import Path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WINDOW = 256


def run(add, search, similar):
    """`add` takes papers, and ready vectors or None. The others return the ids of ten papers."""
    verb, argument, *vectors = sys.argv[1:]
    if verb == "add":
        import numpy as np

        rows = map(json.loads, Path(argument).read_text(encoding="utf-8").splitlines())
        papers = [{"id": row["id"], "text": f"{row['title']} {row['abstract']}".strip()} for row in rows]
        add(papers, np.load(vectors[0]) if vectors else None)
    else:
        print(*{"search": search, "similar": similar}[verb](argument), sep="\n")
