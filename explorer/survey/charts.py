"""The report's timeline and map, as SVG. The class `part0` gives the first subtopic's colour, and so on."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from explorer.maps import tsne
from explorer.maps.labels import anchor
from explorer.maps.tsne import Points
from explorer.progress import silent
from explorer.survey.subtopics import differences

if TYPE_CHECKING:
    from explorer.survey.results import Survey

MOST_MAPPED = 2_000

_WIDTH = 760
_MAP_HEIGHT = 520
_MAP_MARGIN = 30
_BAR_HEIGHT = 150
_WIDEST_COLUMN = 110
_LABELLED_COLUMN = 38  # a narrower one has no room for its figures
_LETTER_WIDTH = 9
_LINE_HEIGHT = 18


def timeline(survey: Survey) -> str:
    """A column for each year, as high as the subject's share of that year, and divided by subtopic."""
    shares, years, parts = survey.shares, survey.years, [subtopic.years for subtopic in survey.subtopics]
    # The margins hold the labels of the outer columns, which may be wider than those.
    step, base = min((_WIDTH - _LABELLED_COLUMN) / len(shares), _WIDEST_COLUMN), _BAR_HEIGHT + 22
    scale, every = _BAR_HEIGHT / max(shares.values()), math.ceil(_LABELLED_COLUMN / step)
    shapes = []
    for column, (year, share) in enumerate(shares.items()):
        middle, top = _LABELLED_COLUMN / 2 + step * (column + 0.5), float(base)
        left = middle - 0.38 * step
        for number, subtopic in enumerate(survey.subtopics):
            if count := parts[number].get(year):
                height = scale * count / survey.totals[year]
                top -= height
                place = f'x="{left:.1f}" y="{top:.1f}" width="{0.76 * step:.1f}" height="{height:.1f}"'
                tip = f"<title>{year}: {count:,} on {escape(subtopic.label)}</title>"
                shapes.append(f'<rect class="part{number}" {place}>{tip}</rect>')
        if (len(shares) - 1 - column) % every == 0:
            shapes.append(_text(middle, top - 6, f"{share:.1%}" if share else "", "figure"))
            shapes.append(_text(middle, base + 17, str(year), "year"))
            shapes.append(_text(middle, base + 33, f"{years.get(year, 0):,}", "figure"))
    shapes.append(f'<path class="axis" d="M0 {base}h{step * len(shares) + _LABELLED_COLUMN:.1f}"/>')
    described = ", ".join(f"{year}: {share:.1%}" for year, share in shares.items())
    return _svg(base + 38, f"The subject's share of each year's papers. {described}", shapes)


def subject_map(survey: Survey) -> str:
    """The subject's papers laid out on their own. Pointing at one shows its title, and brings out its citations."""
    rows = np.flatnonzero(survey.vectors.any(axis=1))[:MOST_MAPPED]
    xy = _fitted(tsne.fit(differences(survey.vectors[rows]), silent)) if len(rows) else np.empty((0, 2), np.float32)
    places = {row: f"{x:.0f} {y:.0f}" for row, (x, y) in zip(rows.tolist(), xy.tolist(), strict=True)}
    part_of = {id(paper): number for number, subtopic in enumerate(survey.subtopics) for paper in subtopic.papers}
    parts = np.array([part_of[id(survey.papers[row].paper)] for row in places], np.int64)

    times_cited = Counter(cited for _, cited in survey.citations)
    links: dict[int, list[int]] = defaultdict(list)
    for citing, cited in survey.citations:
        if citing in places and cited in places:
            links[citing].append(cited)
            links[cited].append(citing)
    radius = float(np.clip(60 / math.sqrt(len(rows) + 1), 2.2, 6))
    shapes = [f'<g style="--links: {min(0.2, 3 / math.sqrt(len(survey.citations) + 1)):.3f}">']
    for row, (x, y), part in zip(places, xy.tolist(), parts.tolist(), strict=True):
        paper = survey.papers[row].paper
        size = radius * min((1 + times_cited[row]) ** 0.3, 3.5)
        tip = escape(" · ".join(filter(None, (paper.label, paper.published))))
        dot = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{size:.1f}"><title>{tip}</title></circle>'
        lines = "".join(f"M{places[row]}L{places[other]}" for other in links[row])
        shapes.append(f'<g class="paper part{part}">' + (f'<path d="{lines}"/>' if lines else ""))
        shapes.append((f'<a href="{escape(paper.link)}" tabindex="-1">{dot}</a>' if paper.link else dot) + "</g>")
    shapes.append("</g>")
    if len(survey.subtopics) > 1:
        shapes.extend(_names(survey, xy, parts))
    return _svg(_MAP_HEIGHT, "A map of the papers, coloured by subtopic. The same papers are listed below.", shapes)


def _fitted(xy: Points) -> Points:
    """Stretched to fill the picture. The axes of t-SNE have no meaning to distort."""
    middle, span = (xy.max(axis=0) + xy.min(axis=0)) / 2, np.maximum(np.ptp(xy, axis=0), 1e-6)
    size = np.array([_WIDTH, _MAP_HEIGHT])
    fitted: Points = size / 2 + (xy - middle) / span * (size - 2 * _MAP_MARGIN)
    return fitted


def _names(survey: Survey, xy: Points, parts: np.ndarray) -> Iterator[str]:
    """Each subtopic's first phrase, moved down until it covers no other."""
    taken: list[tuple[float, float, float]] = []
    for number in np.unique(parts).tolist():
        name = survey.subtopics[number].label.split(", ")[0]
        (x, y), half = anchor(xy[parts == number]).tolist(), _LETTER_WIDTH * len(name) / 2
        x = min(max(x, half), _WIDTH - half)
        while any(abs(x - left) < half + reach and abs(y - top) < _LINE_HEIGHT for left, top, reach in taken):
            y += _LINE_HEIGHT / 2
        taken.append((x, y, half))
        yield _text(x, y, name, f"name part{number}")


def _text(x: float, y: float, text: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>'


def _svg(height: int, description: str, shapes: Sequence[str]) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(description)}">{"".join(shapes)}</svg>'
