"""The colours of a picture of the map."""

import colorsys
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.maps.labels import Points

Colour = tuple[float, float, float]

INK, _GREY = (0.12, 0.13, 0.16), (0.72, 0.73, 0.75)
_HUES = 0.59, 0.07, 0.40, 0.93, 0.74, 0.13, 0.50, 0.0, 0.25, 0.83, 0.65, 0.45
_MOST_IN_LEGEND = 7


@dataclass(frozen=True)
class Colouring:
    """`points` has a row of red, green and blue for each paper. `labels` is by topic id, and may be empty."""

    points: NDArray[np.float64]
    labels: dict[int, Colour]
    legend: dict[str, Colour]


def _shade(hue: float) -> Colour:
    # At one lightness, yellows and greens look much paler than blues.
    return colorsys.hls_to_rgb(hue, 0.43 if 0.1 < hue < 0.55 else 0.57, 0.68)


def by_topic(ids: NDArray[np.int64], anchors: dict[int, Points]) -> Colouring:
    """There are more topics than distinct hues, so each takes the hue least like those of the topics around it."""
    hues: dict[int, float] = {}
    for topic, place in anchors.items():
        others = np.array(list(hues.values()))
        nearness = np.array([1 / (np.sum((anchors[other] - place) ** 2) + 1) for other in hues])
        apart = np.abs((np.array(_HUES)[:, None] - others + 0.5) % 1 - 0.5)
        hues[topic] = _HUES[(np.exp(-apart / 0.06) @ nearness).argmin()]
    colours = {topic: _shade(hue) for topic, hue in hues.items()}
    darker = {topic: colorsys.hls_to_rgb(hue, 0.24 if 0.1 < hue < 0.55 else 0.3, 0.75) for topic, hue in hues.items()}
    return Colouring(np.array([colours[topic] for topic in ids.tolist()]), darker, {})


def by_venue(venues: list[str]) -> Colouring:
    common = Counter(filter(None, venues)).most_common(_MOST_IN_LEGEND)
    colours = {venue: _shade(hue) for (venue, _), hue in zip(common, _HUES, strict=False)}
    rest = {"other or unknown": _GREY} if set(venues) - set(colours) else {}
    return Colouring(np.array([colours.get(venue, _GREY) for venue in venues]), {}, colours | rest)


def by_year(years: list[int | None]) -> Colouring:
    known = sorted(set(filter(None, years)))
    # By rank, so that one very old paper does not squeeze the rest into a single shade.
    hues = np.linspace(0.55, 1.08, len(known)) % 1
    colours: dict[int | None, Colour] = dict(zip(known, map(_shade, hues.tolist()), strict=True))
    shown = np.linspace(0, len(known) - 1, min(len(known), _MOST_IN_LEGEND)).round().astype(int)
    legend = {str(known[n]): colours[known[n]] for n in shown} | ({} if all(years) else {"unknown": _GREY})
    return Colouring(np.array([colours.get(year, _GREY) for year in years]), {}, legend)
