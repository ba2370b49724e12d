"""An index as a DataFrame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from explorer.maps.layout import lay_out
from explorer.search.display import to_dataframe
from explorer.storage.store import Store
from explorer.topics.topics import current_topics
from explorer.vectors.arrays import Keys

if TYPE_CHECKING:
    from pandas import DataFrame


def papers_table(store: Store, keys: Keys) -> DataFrame:
    topics, layout = current_topics(store, progress=store.progress), lay_out(store, progress=store.progress)
    labels = {topic.id: topic.label for topic in topics}
    topic_of = dict(zip(keys.tolist(), topics.of(keys).tolist(), strict=True))
    places = dict(zip(layout.keys.tolist(), layout.xy.tolist(), strict=True))
    rows = []
    for key, paper in store.db.stream(keys):
        x, y = places.get(key, (None, None))
        rows.append(
            paper.to_dict() | {"topic": topic_of[key], "topic_label": labels.get(topic_of[key]), "x": x, "y": y}
        )
    return to_dataframe(rows)
