"""The map's colours, the same on a page and in a figure. They are chosen in OKLCH, where hues look equally strong."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from explorer.maps.tsne import Points

GREY = "#9e9e9e"
"""For a venue or year that has no colour of its own."""

_TOPIC_HUES = np.array([250, 50, 155, 355, 295, 90, 200, 25, 130, 325, 275, 175])
_VENUE_HUES = 250, 45, 160, 335, 95, 295, 205, 15  # more could not be told apart

# The matrices that define Oklab (Ottosson, 2020).
_TO_CONES = np.array([[1, 0.3963, 0.2158], [1, -0.1056, -0.0639], [1, -0.0895, -1.2915]])
_TO_LINEAR = np.array([[4.0767, -3.3077, 0.231], [-1.2684, 2.6098, -0.3413], [-0.0042, -0.7034, 1.7076]])


def oklch(lightness: float, chroma: float, hue: float) -> str:
    """The colour as #rrggbb, which neither WebGL nor matplotlib can work out for itself."""
    lab = lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))
    linear = (_TO_LINEAR @ (_TO_CONES @ lab) ** 3).clip(0, 1)
    channels = np.where(linear < 0.0031, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return f"#{bytes(round(255 * channel) for channel in channels).hex()}"


def topic_hues(anchors: list[Points]) -> list[int]:
    """There are more topics than distinct hues, so each takes the hue least like those of the topics around it."""
    chosen: list[int] = []
    for number, place in enumerate(anchors):
        nearness = np.array([1 / (np.sum((other - place) ** 2) + 1e-3) for other in anchors[:number]])
        apart = np.abs((_TOPIC_HUES[:, None] - np.array(chosen) + 180) % 360 - 180)
        chosen.append(int(_TOPIC_HUES[(np.exp(-apart / 22) @ nearness).argmin()]))
    return chosen


def venue_colours(venues: Iterable[str]) -> dict[str, str]:
    """A colour for each of the largest venues, largest first."""
    largest = Counter(filter(None, venues)).most_common()
    return {venue: oklch(0.67, 0.145, hue) for (venue, _), hue in zip(largest, _VENUE_HUES, strict=False)}


def year_colours(years: Iterable[int | None]) -> dict[int, str]:
    """A ramp from blue to amber. A year's stretch of it grows with its papers, so the busiest years differ most.

    The two ends of a ramp would suggest a long span, so one or two years get plain colours of equal lightness.
    """
    known, counts = np.unique(list(filter(None, years)), return_counts=True)
    if len(known) <= 2:
        return {year: oklch(0.67, 0.145, hue) for year, hue in zip(known.tolist(), (160, 295), strict=False)}
    stretches = counts / counts.sum() + 0.1 / len(known)  # a year with few papers still gets a colour of its own
    middles = stretches.cumsum() - stretches / 2
    steps = (middles - middles[0]) / (middles[-1] - middles[0])
    return {
        year: oklch(0.56 + 0.25 * step, 0.16, 245 + 200 * step)
        for year, step in zip(known.tolist(), steps.tolist(), strict=True)
    }
