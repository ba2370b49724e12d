"""The papers of another index, such as the user's library, placed on a map that was made without them."""

from dataclasses import dataclass

import numpy as np

from explorer.errors import ModelMismatch
from explorer.ingest.lookup import versions
from explorer.maps.layout import Layout, place_among
from explorer.maps.tsne import Points
from explorer.paper import Paper
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys, Scores


@dataclass(frozen=True)
class PlacedLibrary:
    """Row by row: a paper, its place, and the keys and cosines of the map's papers that are nearest to it.

    `same` is the paper's key in the map's own index, or None if that does not have it.
    """

    name: str
    papers: list[Paper]
    xy: Points
    nearest: Keys
    cosines: Scores
    same: list[int | None]


def place_library(store: Store, layout: Layout, name: str, library: Store) -> PlacedLibrary:
    """Place the embedded papers of `library` on a layout of `store`, which must not be empty."""
    with library.snapshot():
        keys = library.db.embedded_keys()
        papers, vectors = library.db.papers(keys), library.db.vectors(keys)
    if not papers:
        return PlacedLibrary(name, [], layout.xy[:0], np.empty((0, 0), np.int64), np.empty((0, 0), np.float32), [])
    if library.model and store.model and library.model.name != store.model.name:
        raise ModelMismatch(
            f"{name} was embedded with {library.model.name} and {store.folder.name} with {store.model.name}, "
            "so they cannot share a map. Embed one of them again with the other's model."
        )
    xy, nearest, cosines = place_among(store, layout, vectors)
    rows = {key: row for row, key in enumerate(layout.keys.tolist())}
    same = [min(versions(store.db, paper) & rows.keys(), default=None) for paper in papers]
    for number, key in enumerate(same):
        if key is not None:
            xy[number] = layout.xy[rows[key]]
    return PlacedLibrary(name, papers, xy, nearest, cosines, same)
