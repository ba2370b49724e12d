"""The data for a map that has no server to ask: the scene, and every paper's text, neighbours and references.

Such a map gets sent to other people, so it holds none of the user's marks, notes or collections.
"""

import base64
import gzip
import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.maps.scene import Scene
from explorer.notices import notice
from explorer.paper import Paper
from explorer.progress import Progress
from explorer.storage.sql.database import chunks
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys
from explorer.vectors.neighbours import StoredVectors, nearest_others

NEIGHBOURS = 8
ABSTRACT_BUDGET = 120_000_000
"""Characters of abstract in one page, about 100,000 whole ones. A browser refuses a string of 512 million."""


def portable_data(store: Store, scene: Scene, *, colour: str, progress: Progress) -> str:
    """JSON for static/viewer.js. The texts are compressed, and unpacked after the first frame is drawn."""
    packed = io.BytesIO()
    with store.snapshot(), gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=4, mtime=0) as stream:
        longest = _longest_abstract(store, scene.keys)
        for point, text in enumerate(_texts(store, scene.keys, longest, progress)):
            stream.write(b"," if point else b"[")
            stream.write(_compact(text).encode())
        stream.write(b"]")

    note = longest and f"To fit {len(scene.keys):,} papers in one page, abstracts are cut at {longest:,} characters."
    if note:
        notice("abstracts_cut", note, remedy="To keep them whole, map fewer papers with a filter.", length=longest)
    texts = base64.b64encode(packed.getbuffer()).decode()
    return _compact({"scene": scene.columns, "colour": colour, "note": note, "texts": texts})


def _longest_abstract(store: Store, keys: Keys) -> int | None:
    """The length at which abstracts must be cut to fit the budget; None if they fit whole."""
    total = sum(len(abstract) for chunk in chunks(keys, 4096) for _, abstract in store.db.texts(chunk).values())
    return ABSTRACT_BUDGET // len(keys) if total > ABSTRACT_BUDGET else None


def _texts(store: Store, keys: Keys, longest: int | None, progress: Progress) -> Iterator[dict[str, Any]]:
    task = "Finding each paper's neighbours"
    progress(task, 0, len(keys))
    vectors = StoredVectors(store.db, keys)
    rows, cosines = nearest_others(vectors, NEIGHBOURS, done=lambda done: progress(task, done, len(keys)))
    rounded = np.clip(cosines, -1, 1).astype(float).round(2)
    positions = {key: position for position, key in enumerate(keys.tolist())}
    for points in chunks(np.arange(len(keys)), 4096):
        papers, references = store.db.papers_by_key(keys[points]), store.db.references_of(keys[points])
        for point in points:
            paper = papers.get(keys[point], Paper())  # a notebook's scene may be older than the index
            cut = longest is not None and len(paper.abstract) > longest
            cites = [positions[key] for key in references.get(keys[point], ()) if key in positions]
            yield {
                "abstract": f"{paper.abstract[:longest]}…" if cut else paper.abstract,
                "authors": paper.authors,
                "url": paper.link,
                "near": list(zip(rows[point].tolist(), rounded[point].tolist(), strict=True)),
                "cites": cites if paper.references else None,
            }
        progress("Packing the abstracts", int(points[-1]) + 1, len(keys))


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
