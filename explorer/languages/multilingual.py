"""The model that reads other languages for an index whose own model cannot."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

import numpy as np

from explorer.embedding.encoder import load_encoder
from explorer.embedding.engines import GraphEngine
from explorer.embedding.model import CHOICES, MULTILINGUAL_MODEL, Model, prepare, resolve_model
from explorer.vectors.arrays import Vectors, unit

_MOST_THREADS = 4
_REMEMBERED = 30_000
_SAME_MEANING = {
    "The river floods every spring.": "这条河每年春天都会泛滥。",
    "The doctor examined the patient's heart.": "Врач обследовал сердце пациента.",
    "Prices rose faster than wages.": "ارتفعت الأسعار أسرع من الأجور.",
    "The children are learning to read.": "아이들이 읽기를 배우고 있다.",
    "The telescope found a distant star.": "望遠鏡が遠い星を見つけた。",
}


class Multilingual:
    """Loaded for a quick start, since its whole vocabulary would take longer than a search."""

    def __init__(self) -> None:
        self.model = resolve_model(MULTILINGUAL_MODEL)
        self._engine = GraphEngine(self.model, prepare(self.model), quick_start=True)
        self.tokens = self._engine.tokens
        self._embed = lru_cache(_REMEMBERED)(self._engine.graph.embed)  # texts share many of their words

    def text(self, text: str) -> Vectors:
        """The unit vector of a text of any length."""
        pieces, lengths = zip(*self.tokens.windows(text), strict=True)
        return unit(np.array(lengths) @ self._engine.embed(list(pieces)))

    def phrases(self, texts: Sequence[str]) -> Vectors:
        """The unit vectors of many short texts."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            vectors = list(pool.map(self._embed, map(tuple, self.tokens.ids(list(texts), query=False))))
        return np.array(vectors, np.float32).reshape(len(texts), self.model.dimension)


@cache
def load_multilingual() -> Multilingual:
    """The first use on a machine downloads it."""
    return Multilingual()


@cache
def knows_other_languages(model: Model) -> bool:
    """Whether a model puts each of five sentences nearest to its own translation."""
    if model.name in CHOICES.values():
        return model.name == MULTILINGUAL_MODEL
    english, others = np.split(load_encoder(model).queries([*_SAME_MEANING, *_SAME_MEANING.values()]), 2)
    return np.array_equal((others @ english.T).argmax(axis=1), np.arange(len(english)))
