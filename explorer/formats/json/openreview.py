"""OpenReview notes, from version 1 or 2 of its API."""

import re

from explorer.formats.records.values import as_text
from explorer.formats.source import Broken, Row

_INTERNAL = {"authorids", "paperhash", "_bibtex"}


def is_note(value: Row) -> bool:
    return isinstance(value.get("content"), dict) and ("forum" in value or "id" in value)


def note_to_row(note: Row) -> Row | Broken:
    if note.get("replyto"):
        return Broken("a review or comment, not a paper")
    content = {
        name: value.get("value") if isinstance(value, dict) else value
        for name, value in note["content"].items()
        if name not in _INTERNAL
    }
    forum = as_text(note.get("forum") or note.get("id"))
    # Prefer the conference's year to the note's date: most papers are submitted in the year before.
    places = [content.get("venueid"), content.get("venue"), note.get("invitation"), note.get("invitations")]
    year = re.search(r"(?<![^ /])20\d\d(?![^ /])", as_text(places))
    return content | {
        "id": note.get("id"),
        "title": content.get("title"),
        "abstract": content.get("abstract"),
        "openreview_id": forum,
        "url": f"https://openreview.net/forum?id={forum}",
        "year": year[0] if year else content.get("year") or note.get("pdate") or note.get("cdate"),
        "date": note.get("pdate"),
        "citation_names": (),
        "venue": content.get("venue") or as_text(places).partition("/")[0].removesuffix(".cc"),
    }
