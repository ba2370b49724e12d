"""Everything that it takes to draw an index, in the columns that static/scene.js reads."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.maps.colours import oklch, topic_hues, venue_colours, year_colours
from explorer.maps.labels import anchor, name_regions
from explorer.maps.layout import lay_out
from explorer.maps.tsne import Points
from explorer.progress import Progress, silent
from explorer.storage.store import Store
from explorer.topics.topics import Topics, current_topics
from explorer.vectors.arrays import Keys


@dataclass(frozen=True)
class Scene:
    """`columns` is ready for JSON, and has a place for each of the `keys`, which ascend.

    A paper's `typicality` is its place in its topic, from 0 for the most typical.
    """

    keys: Keys
    columns: dict[str, Any]


def build_scene(store: Store, *, progress: Progress = silent) -> Scene:
    """The papers that have a vector, with their places, topics and colours."""
    with store.snapshot():
        layout, topics = lay_out(store, progress=progress), current_topics(store, progress=progress)
        papers = [(paper.id, paper.label, paper.venue, paper.year) for _, paper in store.db.stream(layout.keys)]
        regions = name_regions(store, layout, progress)

    # The page's square is -1 to 1. A scale that seldom changes keeps a bookmarked lasso over the same papers.
    reach = float(1.25 ** np.ceil(np.log(np.abs(layout.xy).max(initial=1)) / np.log(1.25)))
    keys, xy = layout.keys, layout.xy / reach
    details = [
        {"label": name, "width": round(width / reach, 5), **_place(point / reach)}
        for name, width, point in zip(regions.names.tolist(), regions.widths.tolist(), regions.xy, strict=True)
    ]
    ids, titles, venue, year = zip(*papers, strict=True) if papers else ((), (), (), ())
    venues = {name: code for code, (name, _) in enumerate(Counter(venue).most_common())}
    topic, described = place_topics(topics, keys, xy)
    typicality = {each: place for found in topics for place, each in enumerate(found.paper_ids)}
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
        "typicality": [typicality[each] for each in ids],
        "details": details,
        "colours": {"venue": list(venue_colours(venue).items()), "year": list(year_colours(year).items())},
    }
    return Scene(keys, columns)


def place_topics(topics: Topics, keys: Keys, xy: Points) -> tuple[list[int], list[dict[str, Any]]]:
    """Each paper's place in a list of topics, and that list, with each topic's colour and where its name belongs."""
    assigned = topics.of(keys)
    anchors = [anchor(xy[assigned == topic.id]) for topic in topics]
    described = [
        {"id": topic.id, "label": topic.label, "size": topic.size, "hue": hue, "colour": oklch(0.68, 0.135, hue)}
        | _place(heart)
        for topic, heart, hue in zip(topics, anchors, topic_hues(anchors), strict=True)
    ]
    codes = {topic.id: code for code, topic in enumerate(topics)}
    return [codes[each] for each in assigned.tolist()], described


def _place(point: Points) -> dict[str, float]:
    x, y = point.tolist()
    return {"x": round(x, 5), "y": round(y, 5)}
