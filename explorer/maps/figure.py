"""The map as a labelled picture for a slide."""

from __future__ import annotations

import colorsys
import textwrap
import warnings
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from explorer.discovery.layout import lay_out
from explorer.discovery.topics import Topics, current_topics
from explorer.errors import InvalidArgument, MissingExtra
from explorer.maps.labels import anchor
from explorer.progress import Progress, silent
from explorer.storage.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from explorer.discovery.tsne import Points
    from explorer.storage.store import Store

Colour = tuple[float, float, float]

_INCHES = 12.8, 7.2
_DPI = 150
_MOST_IN_LEGEND = 8
_INK, _GREY = (0.12, 0.13, 0.16), (0.72, 0.73, 0.75)
_HUES = 0.59, 0.07, 0.40, 0.93, 0.74, 0.13, 0.50, 0.0, 0.25, 0.83, 0.65, 0.45


@dataclass(frozen=True)
class _Colouring:
    points: NDArray[np.float64]
    labels: dict[int, Colour]
    legend: dict[str, Colour]


def save_figure(store: Store, path: Path, *, colour: str = "topic", progress: Progress = silent) -> None:
    """Write a .png or .svg of every paper, coloured by topic, venue or year, with the current topics named."""
    figure, kind = draw_figure(store, colour=colour, progress=progress), path.suffix[1:].lower()
    with replacing(path) as file, _quiet():
        figure.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)


def draw_figure(store: Store, *, colour: str = "topic", progress: Progress = silent) -> Figure:
    """The picture as a matplotlib figure that pyplot knows nothing of."""
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
    except ImportError as error:
        raise MissingExtra("A picture of the map", "explore") from error

    with store.snapshot():
        layout, topics = lay_out(store, progress=progress), current_topics(store, progress=progress)
        facets = store.db.facets(layout.keys)
    if not facets:
        raise InvalidArgument("This index has no embedded papers to map. Add some with: paper-explorer add FILE")
    ids = topics.of(layout.keys)
    anchors = {topic.id: np.array(anchor(layout.xy[ids == topic.id])) for topic in topics}
    if colour == "topic":
        colouring = _by_topic(ids, anchors)
    elif colour == "venue":
        colouring = _by_venue([venue for _, venue, _ in facets])
    else:
        colouring = _by_year([year for _, _, year in facets])

    figure = Figure(figsize=_INCHES, dpi=_DPI, facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.015, 0.02, 0.97, 0.9))
    _draw_points(axes, layout.xy, colouring.points)
    with _quiet():
        _draw_labels(axes, topics, anchors, colouring.labels)
    _draw_heading(figure, topics, colouring.legend)
    return figure


def _quiet() -> AbstractContextManager[None]:
    """matplotlib warns of each character that its font lacks."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def _shade(hue: float) -> Colour:
    # At one lightness, yellows and greens look much paler than blues.
    return colorsys.hls_to_rgb(hue, 0.43 if 0.1 < hue < 0.55 else 0.57, 0.68)


def _by_topic(ids: NDArray[np.int64], anchors: dict[int, Points]) -> _Colouring:
    """There are more topics than distinct hues, so each takes the hue least like those of the topics around it."""
    hues: dict[int, float] = {}
    for topic, place in anchors.items():
        others = np.array(list(hues.values()))
        nearness = np.array([1 / (np.sum((anchors[other] - place) ** 2) + 1) for other in hues])
        apart = np.abs((np.array(_HUES)[:, None] - others + 0.5) % 1 - 0.5)
        hues[topic] = _HUES[(np.exp(-apart / 0.06) @ nearness).argmin()]
    colours = {topic: _shade(hue) for topic, hue in hues.items()}
    darker = {topic: colorsys.hls_to_rgb(hue, 0.24 if 0.1 < hue < 0.55 else 0.3, 0.75) for topic, hue in hues.items()}
    return _Colouring(np.array([colours[topic] for topic in ids.tolist()]), darker, {})


def _by_venue(venues: list[str]) -> _Colouring:
    common = Counter(filter(None, venues)).most_common(_MOST_IN_LEGEND - 1)
    colours = {venue: _shade(hue) for (venue, _), hue in zip(common, _HUES, strict=False)}
    rest = {"other or unknown": _GREY} if set(venues) - set(colours) else {}
    return _Colouring(np.array([colours.get(venue, _GREY) for venue in venues]), {}, colours | rest)


def _by_year(years: list[int | None]) -> _Colouring:
    from matplotlib import colormaps

    known = sorted(set(filter(None, years)))
    # By rank, so that one very old paper does not squeeze the rest into a single shade.
    shades = colormaps["viridis"](np.linspace(0.88, 0.08, len(known)))[:, :3].tolist()
    colours: dict[int | None, Colour] = dict(zip(known, map(tuple, shades), strict=True))
    shown = np.linspace(0, len(known) - 1, min(len(known), _MOST_IN_LEGEND - 1)).round().astype(int)
    legend = {str(known[n]): colours[known[n]] for n in shown} | ({} if all(years) else {"unknown": _GREY})
    return _Colouring(np.array([colours.get(year, _GREY) for year in years]), {}, legend)


def _draw_points(axes: Axes, xy: Points, colours: NDArray[np.float64]) -> None:
    order = np.random.default_rng(0).permutation(len(xy))  # or the venue added last would cover the others
    axes.scatter(
        xy[order, 0],
        xy[order, 1],
        c=colours[order],
        s=float(np.clip(1800 / len(xy) ** 0.6, 0.3, 130)),
        alpha=0.62 if len(xy) > 500 else 0.8,
        linewidths=0,
        rasterized=len(xy) > 20_000,
    )
    margin = 0.015 if len(xy) > 500 else 0.09
    axes.margins(margin, margin)
    axes.set_axis_off()


def _draw_labels(axes: Axes, topics: Topics, anchors: dict[int, Points], colours: dict[int, Colour]) -> None:
    """Larger topics choose first. A label with no free place near its topic is left out."""
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=3.2, foreground=(1, 1, 1, 0.9))]
    frame, taken = axes.get_window_extent(), list[Any]()
    axes.autoscale_view()
    for topic in topics:
        size = float(np.clip(24 / len(topics) ** 0.2, 8.5, 15) * (0.72 + 0.28 * (topic.size / topics[0].size) ** 0.5))
        lead, *rest = topic.label.split(", ")
        lines = _text(axes, textwrap.fill(lead, 20, break_on_hyphens=False, break_long_words=False), size, "bold")
        texts = [lines, _text(axes, rest[0], size * 0.8, "normal")] if rest and len(topics) <= 45 else [lines]
        extents = [text.get_window_extent() for text in texts]
        width, height = max(box.width for box in extents) + 14, sum(box.height + 3 for box in extents) + 6
        spot = _free_spot(axes.transData.transform(anchors[topic.id]), np.array([width, height]), frame, taken)
        if spot is None:
            for text in texts:
                text.remove()
            continue
        taken.append((spot, np.array([width, height])))
        top = spot[1] + height / 2 - 4
        for text, box in zip(texts, extents, strict=True):
            position = axes.transData.inverted().transform((spot[0], top))
            text.set(position=position, color=colours.get(topic.id, _INK), path_effects=halo)
            top -= box.height + 3


def _text(axes: Axes, text: str, size: float, weight: str) -> Any:
    return axes.text(0, 0, text, size=size, weight=weight, ha="center", va="top", linespacing=1, **_PLAIN)


_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def _free_spot(wanted: NDArray[Any], size: NDArray[Any], frame: Any, taken: list[Any]) -> NDArray[Any] | None:
    """The centre nearest to `wanted`, in pixels, for a box inside the frame that overlaps none of those taken."""
    steps = np.mgrid[-90:91:6, -72:73:6].reshape(2, -1).T
    spots: NDArray[Any] = np.clip(wanted + steps, frame.min + size / 2, frame.max - size / 2)
    for centre, extent in taken:
        spots = spots[(np.abs(spots - centre) >= (size + extent) / 2).any(axis=1)]
    return spots[np.linalg.norm(spots - wanted, axis=1).argmin()] if len(spots) else None


def _draw_heading(figure: Figure, topics: Topics, legend: dict[str, Colour]) -> None:
    from matplotlib.lines import Line2D

    papers = sum(topic.size for topic in topics)
    heading = f"{papers:,} paper{'s' * (papers != 1)} in {len(topics)} topic{'s' * (len(topics) != 1)}"
    figure.text(0.02, 0.955, heading, size=15, weight="bold", color=_INK, va="center", **_PLAIN)
    if legend:
        dots = [Line2D([], [], marker="o", linestyle="", markersize=8, color=colour) for colour in legend.values()]
        width = 84 // len(legend) if len(legend) > 1 else 60
        names = [name if len(name) <= width or name.isdigit() else f"{name[: width - 1]}…" for name in legend]
        style: dict[str, Any] = {"frameon": False, "handletextpad": 0, "columnspacing": 0.6, "fontsize": 10}
        box = figure.legend(dots, names, loc="center right", bbox_to_anchor=(0.99, 0.955), ncols=len(dots), **style)
        for text in box.get_texts():
            text.set(color=_INK, **_PLAIN)
