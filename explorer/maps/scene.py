"""Everything that it takes to draw an index, in the columns that static/scene.js reads."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.arrays import Keys
from explorer.discovery.layout import lay_out
from explorer.discovery.phrases import name_groups
from explorer.discovery.topics import Topics, current_topics
from explorer.maps.labels import Points, anchor, hues, regions, spread
from explorer.progress import Progress, silent
from explorer.storage.store import Store

_PAPERS_PER_NAME = 40


@dataclass(frozen=True)
class Scene:
    """`columns` is ready for JSON, and has a place for each of the `keys`, which ascend."""

    keys: Keys
    columns: dict[str, Any]


def build_scene(store: Store, *, progress: Progress = silent) -> Scene:
    """The papers that have a vector, placed within -1 to 1 on both axes."""
    with store.snapshot():
        layout, topics = lay_out(store, progress=progress), current_topics(store, progress=progress)
        keys, xy = layout.keys, _centred(layout.xy)
        progress("Naming the map's regions", 0, None)
        papers = [(paper.id, paper.label, paper.venue, paper.year) for _, paper in store.db.stream(keys)]
        details = _details(store, keys, xy)

    ids, titles, venue, year = zip(*papers, strict=True) if papers else ((), (), (), ())
    venues = {name: code for code, (name, _) in enumerate(Counter(venue).most_common())}
    topic, described = _topics(topics, keys, xy)
    x, y = xy.astype(float).round(5).T.tolist()
    columns = {
        "name": store.folder.name,
        "ids": ids,
        "titles": titles,
        "x": x,
        "y": y,
        "year": year,
        "venue": [venues[name] for name in venue],
        "venues": list(venues),
        "topic": topic,
        "topics": described,
        "details": details,
    }
    return Scene(keys, columns)


def _centred(xy: Points) -> Points:
    if not len(xy):
        return xy
    low, high = xy.min(axis=0), xy.max(axis=0)
    centred: Points = (2 * xy - low - high) / ((high - low).max() or 1)
    return centred


def _topics(topics: Topics, keys: Keys, xy: Points) -> tuple[list[int], list[dict[str, Any]]]:
    """Each paper's place in a list of topics, and that list."""
    assigned = topics.of(keys)
    anchors = [anchor(xy[assigned == topic.id]) for topic in topics]
    described = [
        {"id": topic.id, "label": topic.label, "size": topic.size, "hue": hue, **_place(heart)}
        for topic, heart, hue in zip(topics, anchors, hues(anchors), strict=True)
    ]
    codes = {topic.id: code for code, topic in enumerate(topics)}
    return [codes[each] for each in assigned.tolist()], described


def _details(store: Store, keys: Keys, xy: Points) -> list[dict[str, Any]]:
    """The finer names that appear on zooming in: one phrase each."""
    patches = sorted(regions(xy), key=len, reverse=True)
    names = name_groups([store.db.papers(keys[spread(rows, _PAPERS_PER_NAME)]) for rows in patches]) if patches else []
    return [
        {"label": name.split(", ")[0], "width": _width(xy[rows]), **_place(anchor(xy[rows]))}
        for name, rows in zip(names, patches, strict=True)
    ]


def _place(point: Points) -> dict[str, float]:
    x, y = point.tolist()
    return {"x": round(x, 5), "y": round(y, 5)}


def _width(xy: Points) -> float:
    return round(4 * float(xy.std(axis=0).mean()), 5)
