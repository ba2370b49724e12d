"""Hits and papers for a notebook: an HTML table and a DataFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from explorer.errors import MissingExtra
from explorer.paper import Paper
from explorer.search.hit import Hit

if TYPE_CHECKING:
    from pandas import DataFrame

_CELL = 'style="text-align:left;vertical-align:top"'


def to_dataframe(rows: Sequence[Mapping[str, Any]], *, first: Sequence[str] = ()) -> DataFrame:
    """One row for each paper. An empty table still has the columns."""
    try:
        import pandas
    except ImportError:
        raise MissingExtra("A DataFrame", "notebook") from None
    columns = dict.fromkeys([*first, *Paper().to_dict(), *(rows[0] if rows else ())])
    return pandas.DataFrame(list(rows), columns=[name for name in columns if name != "original"]).astype(
        {"year": "Int64"}
    )


def hits_html(hits: Sequence[Hit]) -> str:
    if not hits:
        return "<p>No papers.</p>"
    head = "".join(f"<th {_CELL}>{name}</th>" for name in ("#", "similarity", "paper", "venue", "id"))
    rows = "".join(f"<tr>{''.join(f'<td {_CELL}>{cell}</td>' for cell in _cells(hit))}</tr>" for hit in hits)
    # Jupyter would otherwise typeset whatever stands between two dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'


def _cells(hit: Hit) -> list[str]:
    paper = hit.paper
    title = f"<b>{escape(paper.label)}</b>"
    if paper.url.lower().startswith(("http://", "https://")):
        title = f'<a href="{escape(paper.url)}" rel="noreferrer">{title}</a>'
    note = " · ".join(filter(None, (hit.group, hit.index, hit.note)))
    lines = title, _marked(hit.why.sentence, hit.why.highlights), note and f"<i>{escape(note)}</i>"
    similarity = "" if hit.similarity is None else f"{hit.similarity:.2f}"
    return [str(hit.rank), similarity, "<br>".join(filter(None, lines)), escape(paper.published), escape(paper.id)]


def _marked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    parts = (escape(text[start:end]) for start, end in pairwise(edges))
    return "".join(f"<mark>{part}</mark>" if number % 2 else part for number, part in enumerate(parts))
