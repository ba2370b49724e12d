"""Making one paper of two records."""

from dataclasses import replace
from typing import Any

from explorer.identity.identifiers import identifiers_of
from explorer.identity.rules import family_names, is_preprint
from explorer.paper import Paper

_OVERWRITTEN = (
    *("title", "abstract", "authors", "year", "venue", "url"),
    *("doi", "arxiv_id", "pmid", "openreview_id", "keywords"),
)


def merge(known: Paper, new: Paper) -> Paper:
    """The newcomer's fields win, unless they are empty or plainly worse. The known id stays; others become aliases."""
    kept = _better_known(known, new)
    changes: dict[str, Any] = {
        name: value
        for name in _OVERWRITTEN
        if (value := getattr(new, name)) and not (name in kept and getattr(known, name))
    }
    merged = replace(known, **changes, mark=known.mark or new.mark, extra={**known.extra, **new.extra})
    both = {*identifiers_of(known), *identifiers_of(new)}
    contested = {one for one in both for other in both if one.kind == other.kind and one != other}
    names = dict.fromkeys((*known.aliases, new.id, *new.aliases, *sorted(map(str, contested))))
    original = {name: text for name, text in known.original.items() if getattr(merged, name) == getattr(known, name)}
    return replace(
        merged,
        aliases=tuple(name for name in names if name and name != known.id),
        original={name: text for name, text in new.original.items() if name in changes} | original,
    )


def _better_known(known: Paper, new: Paper) -> set[str]:
    """The fields in which the newcomer is worse: a search engine's snippet, a preprint's venue, shortened authors."""
    kept = {name for name in ("title", "abstract") if getattr(new, name).endswith(("…", "..."))}
    if is_preprint(new) and known.venue and not is_preprint(known):
        kept |= {"venue", "year", "url"}
    if new.id != known.id:
        # Another file's copy, not an edit: it spells the venue its own way, and may abbreviate the authors.
        # Venue and year go together, or the merge would invent a publication.
        if (
            new.id
            and known.venue
            and not is_preprint(known)
            and (not new.venue or not new.year or known.year in (None, new.year))
        ):
            kept |= {"venue", "year"}
        if set(family_names(new)) <= set(family_names(known)) and len(str(new.authors)) < len(str(known.authors)):
            kept.add("authors")
    return kept
