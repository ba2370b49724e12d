"""The map as a labelled picture for a slide."""

from __future__ import annotations

import io
import textwrap
import warnings
from contextlib import AbstractContextManager
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from explorer.errors import MissingExtra
from explorer.maps.colours import GREY, oklch, venue_colours, year_colours
from explorer.maps.layout import lay_out
from explorer.maps.libraries import PlacedLibrary, place_library
from explorer.maps.scene import place_topics
from explorer.maps.subject import Subject
from explorer.maps.tsne import Points
from explorer.progress import Progress, silent
from explorer.topics.topics import current_topics

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

_INCHES, _DPI = (12.8, 7.2), 150
_INK = "#1d1f24"
_WASH_CELLS = 400
_FEW = 200
_MOST_IN_LEGEND = 8
_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}

_Pixels = NDArray[np.float64]


def write_figure(figure: Figure, file: IO[bytes], kind: str) -> None:
    """`kind` is png or svg."""
    # The labels are drawn as outlines, so the description is what a search or a screen reader finds.
    metadata = {"Description": figure.get_label(), "Date": None}
    with _quiet():
        figure.savefig(file, format=kind, metadata=metadata)


def preview(subject: Subject) -> bytes:
    """The figure as a small PNG."""
    picture = io.BytesIO()
    with _quiet():
        draw_figure(subject).savefig(picture, format="png", dpi=_DPI / 2)
    return picture.getvalue()


def draw_figure(subject: Subject, *, colour: str = "topic", progress: Progress = silent) -> Figure:
    """The papers coloured by topic, venue or year, with the topics named. The figure is not registered with pyplot."""
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.colors import to_rgba_array
        from matplotlib.figure import Figure
    except ImportError as error:
        raise MissingExtra("A picture of the map", "explore") from error

    store = subject.store
    with store.snapshot():
        whole, topics = lay_out(store, progress=progress), current_topics(store, progress=progress)
        layout = subject.part_of(whole)
        if not (facets := store.db.facets(layout.keys)):
            raise subject.nothing_to_map()
        libraries = [place_library(store, whole, *library) for library in subject.libraries.items()]
    xy = layout.xy
    codes, placed = place_topics(topics, layout.keys, xy)
    colours, legend = ([placed[code]["colour"] for code in codes], {}) if colour == "topic" else _paint(facets, colour)

    figure = Figure(figsize=_INCHES, dpi=_DPI, facecolor="white")
    figure.set_label("; ".join(topic["label"] for topic in placed))
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.015, 0.02, 0.97, 0.9))
    _draw_points(axes, xy, to_rgba_array(colours)[:, :3])
    _draw_libraries(axes, libraries)
    with _quiet():
        _draw_labels(axes, placed, clear_of=xy if len(xy) <= _FEW else xy[:0], tinted=colour == "topic")
    _draw_heading(figure, placed, libraries, legend)
    return figure


def _paint(facets: list[tuple[str, str, int | None]], by: str) -> tuple[list[str], dict[str, str]]:
    """Each paper's colour by its venue or year, and a legend. A long ramp of years is shown by a few of its steps."""
    _, venues, years = zip(*facets, strict=True)
    key: dict[Any, str] = venue_colours(venues) if by == "venue" else year_colours(years)
    colours, named = [key.get(value, GREY) for value in (venues if by == "venue" else years)], list(key)
    shown = np.linspace(0, len(key) - 1, min(len(key), _MOST_IN_LEGEND)).round().astype(int)
    rest = {"other or unknown" if by == "venue" else "unknown": GREY} if GREY in colours else {}
    return colours, {str(named[n]): key[named[n]] for n in shown} | rest


def _quiet() -> AbstractContextManager[None]:
    """matplotlib warns of each character that its font lacks."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def _draw_points(axes: Axes, xy: Points, colours: NDArray[np.float64]) -> None:
    middle, reach = (xy.max(axis=0) + xy.min(axis=0)) / 2, np.ptp(xy, axis=0) / 2 + 0.01
    reach *= 1.06 if len(xy) > 500 else 1.3
    edges = np.stack([middle - reach, middle + reach], axis=1)
    axes.imshow(_wash(xy, colours, edges), origin="lower", extent=edges.ravel().tolist(), aspect="auto")
    order = np.random.default_rng(0).permutation(len(xy))  # or the venue added last would cover the others
    axes.scatter(
        xy[order, 0],
        xy[order, 1],
        c=colours[order],
        s=float(np.clip(1800 / len(xy) ** 0.6, 0.3, 130)),
        alpha=0.75,
        linewidths=0,
        rasterized=len(xy) > 20_000,
    )
    axes.set_axis_off()


def _draw_libraries(axes: Axes, libraries: list[PlacedLibrary]) -> None:
    for library in libraries:
        x, y = library.xy.T
        size = float(np.clip(300 / max(len(x), 1) ** 0.5, 4, 30))
        axes.scatter(x, y, s=size, marker="D", color=_INK, edgecolors="white", linewidths=0.6)


def _wash(xy: Points, colours: NDArray[np.float64], edges: Points) -> NDArray[np.float64]:
    """A pale RGBA image of the points, blurred, which shows each region's colour even under its label."""
    cells, radius = np.arange(_WASH_CELLS), np.clip(110 / len(xy) ** 0.35, 3, 20)
    blurs = [np.exp(-0.5 * ((cells[:, None] - cells) * inches / radius / _INCHES[1]) ** 2) for inches in _INCHES]
    *channels, density = (
        (blurs[0] @ np.histogram2d(xy[:, 0], xy[:, 1], _WASH_CELLS, edges.tolist(), weights=weights)[0] @ blurs[1]).T
        for weights in (*colours.T, None)
    )
    strength = 0.26 * np.tanh(density / np.quantile(density, 0.85).clip(1))
    return np.dstack([*(channel / (density + 1e-9) for channel in channels), strength])


def _draw_labels(axes: Axes, topics: list[dict[str, Any]], *, clear_of: Points, tinted: bool) -> None:
    """Larger topics choose first. A label with no room nearby loses its second phrase, and then is left out."""
    taken: list[tuple[_Pixels, _Pixels]] = [(dot, np.full(2, 20.0)) for dot in axes.transData.transform(clear_of)]
    for topic in topics:
        weight = (topic["size"] / topics[0]["size"]) ** 0.5
        points = np.clip(22 / len(topics) ** 0.2, 8.5, 15) * (0.72 + 0.28 * weight)
        phrases = topic["label"].split(", ")[: 2 if len(topics) <= 45 else 1]
        for shown in range(len(phrases), 0, -1):
            texts = _texts(axes, phrases[:shown], points, oklch(0.38, 0.1, topic["hue"]) if tinted else _INK)
            if _settle(axes, texts, axes.transData.transform((topic["x"], topic["y"])), taken):
                break
            for text in texts:
                text.remove()


def _texts(axes: Axes, phrases: list[str], points: float, colour: str) -> list[Text]:
    from matplotlib.patheffects import withStroke

    halo = withStroke(linewidth=2.6, foreground=(1, 1, 1, 0.85))
    style = {"color": colour, "ha": "center", "va": "top", "linespacing": 1, "path_effects": [halo], **_PLAIN}
    lead = textwrap.fill(phrases[0], 22, break_on_hyphens=False, break_long_words=False)
    return [
        axes.text(0, 0, lead, size=points, weight="bold", **style),
        *(axes.text(0, 0, phrase, size=0.82 * points, **style) for phrase in phrases[1:]),
    ]


def _settle(axes: Axes, texts: list[Text], wanted: _Pixels, taken: list[tuple[_Pixels, _Pixels]]) -> bool:
    """Stack the texts at the free spot nearest to `wanted`, and add its centre and size to those `taken`."""
    boxes, frame = [text.get_window_extent() for text in texts], axes.get_window_extent()
    size = np.array([max(box.width for box in boxes) + 16, sum(box.height + 2 for box in boxes) + 6])
    steps = np.mgrid[-150:151:6, -114:115:6].reshape(2, -1).T
    spots = np.clip(wanted + steps, frame.min + size / 2, frame.max - size / 2)
    for centre, extent in taken:
        spots = spots[(np.abs(spots - centre) >= (size + extent) / 2).any(axis=1)]
    if not len(spots):
        return False
    spot = spots[np.linalg.norm(spots - wanted, axis=1).argmin()]
    taken.append((spot, size))
    top = spot[1] + size[1] / 2 - 4
    for text, box in zip(texts, boxes, strict=True):
        text.set(position=axes.transData.inverted().transform((spot[0], top)))
        top -= box.height + 2
    return True


def _draw_heading(
    figure: Figure, topics: list[dict[str, Any]], libraries: list[PlacedLibrary], legend: dict[str, str]
) -> None:
    from matplotlib.lines import Line2D

    papers = sum(topic["size"] for topic in topics)
    heading = f"{papers:,} paper{'s' * (papers != 1)} in {len(topics)} topic{'s' * (len(topics) != 1)}"
    figure.text(0.02, 0.955, heading, size=15, weight="bold", color=_INK, va="center", **_PLAIN)
    if libraries:
        on_top = ", ".join(f"{library.name} ({len(library.papers):,})" for library in libraries)
        figure.text(0.02, 0.918, f"◆ {on_top}", size=10, color=_INK, va="center", **_PLAIN)
    if legend:
        dots = [Line2D([], [], marker="o", linestyle="", markersize=8, color=colour) for colour in legend.values()]
        width = 84 // len(legend) if len(legend) > 1 else 60
        names = [name if len(name) <= width or name.isdigit() else f"{name[: width - 1]}…" for name in legend]
        style: dict[str, Any] = {"frameon": False, "handletextpad": 0, "columnspacing": 0.6, "fontsize": 10}
        box = figure.legend(dots, names, loc="center right", bbox_to_anchor=(0.99, 0.955), ncols=len(dots), **style)
        for text in box.get_texts():
            text.set(color=_INK, **_PLAIN)
