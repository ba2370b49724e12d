"""Everything that it takes to draw an index, in the columns that static/scene.js reads."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.maps.colours import oklch, topic_hues, venue_colours, year_colours
from explorer.maps.labels import anchor, name_regions, regions_among
from explorer.maps.layout import lay_out
from explorer.maps.libraries import PlacedLibrary, place_library
from explorer.maps.subject import Subject
from explorer.maps.tsne import Points
from explorer.progress import Progress, silent
from explorer.topics.topics import Topics, current_topics
from explorer.vectors.arrays import Keys


@dataclass(frozen=True)
class Scene:
    """`columns` is ready for JSON, and has a place for each of the `keys`, which ascend.

    A paper's `typicality` is its place in its topic, from 0 for the most typical.
    """

    keys: Keys
    columns: dict[str, Any]


def build_scene(subject: Subject, *, progress: Progress = silent) -> Scene:
    """The papers that have a vector, with their places, topics and colours."""
    store = subject.store
    with store.snapshot():
        whole, topics = lay_out(store, progress=progress), current_topics(store, progress=progress)
        layout = subject.part_of(whole)
        papers = [(paper.id, paper.label, paper.venue, paper.year) for _, paper in store.db.stream(layout.keys)]
        regions = name_regions(store, whole, progress)
        libraries = [place_library(store, whole, *library) for library in subject.libraries.items() if papers]

    # The page's square is -1 to 1. A scale that seldom changes keeps a bookmarked lasso over the same papers.
    reach = float(1.25 ** np.ceil(np.log(np.abs(whole.xy).max(initial=1)) / np.log(1.25)))
    keys, xy = layout.keys, layout.xy / reach
    details = [
        {"label": str(regions.names[row]), "width": round(float(regions.widths[row]) / reach, 5)}
        | _place(regions.xy[row] / reach)
        for row in (range(len(regions.names)) if subject.only is None else regions_among(regions, layout.xy))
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
        "libraries": [_describe_library(library, keys, reach) for library in libraries],
    }
    return Scene(keys, columns)


def place_topics(topics: Topics, keys: Keys, xy: Points) -> tuple[list[int], list[dict[str, Any]]]:
    """Each paper's position in a list of its topics, and that list: largest first, with colours and places."""
    assigned = topics.of(keys)
    sizes = Counter(assigned.tolist())
    present = sorted((topic for topic in topics if sizes[topic.id]), key=lambda topic: -sizes[topic.id])
    anchors = [anchor(xy[assigned == topic.id]) for topic in present]
    described = [
        {"id": topic.id, "label": topic.label, "size": sizes[topic.id], "hue": hue, "colour": oklch(0.68, 0.135, hue)}
        | _place(middle)
        for topic, middle, hue in zip(present, anchors, topic_hues(anchors), strict=True)
    ]
    codes = {topic.id: code for code, topic in enumerate(present)}
    return [codes[each] for each in assigned.tolist()], described


def _describe_library(library: PlacedLibrary, keys: Keys, reach: float) -> dict[str, Any]:
    """`near` has a [position, cosine] pair for each nearest paper, and `same` is the position of the paper itself."""
    positions = {key: position for position, key in enumerate(keys.tolist())}
    rows = zip(
        library.papers, library.xy, library.nearest.tolist(), library.cosines.tolist(), library.same, strict=True
    )
    papers = [
        {
            "id": paper.id,
            "title": paper.label,
            "authors": paper.authors[:3],
            "venue": paper.venue,
            "year": paper.year,
            "near": [
                (positions[key], round(cosine, 2))
                for key, cosine in zip(nearest, cosines, strict=True)
                if key in positions and key != same
            ],
            "same": positions.get(same),
            **_place(point / reach),
        }
        for paper, point, nearest, cosines, same in rows
    ]
    return {"name": library.name, "papers": papers}


def _place(point: Points) -> dict[str, float]:
    x, y = point.tolist()
    return {"x": round(x, 5), "y": round(y, 5)}
