"""The scale of a model's cosines."""

from functools import cache

import numpy as np

from explorer.embedding.encoder import load_encoder
from explorer.embedding.model import Model

_UNRELATED = (
    "glacier retreat in the Andes",
    "contract law reform",
    "baroque organ music",
    "kidney transplant outcomes",
)


@cache
def unrelated_cosine(model: Model) -> float:
    """The cosine that a model gives to texts with nothing in common: near 0 for some models, and 0.7 for E5."""
    vectors = load_encoder(model).queries(_UNRELATED)
    return round(float((vectors @ vectors.T)[~np.eye(len(vectors), dtype=bool)].mean()), 4)
