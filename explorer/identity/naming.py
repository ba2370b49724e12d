"""The id that a paper gets in an index."""

from explorer.identity.blocking import digest
from explorer.identity.identifiers import identifiers_of
from explorer.paper import Paper
from explorer.text.markup import fold


def natural_id(paper: Paper) -> str:
    """The id that the paper's file gave it, else one made from its DOI, arXiv id or title."""
    if paper.id or paper.doi:
        return paper.id or paper.doi
    made = next((str(identifier) for identifier in identifiers_of(paper)), "")
    return made or "-".join(fold(paper.label).split()[:5])[:48] or "paper"


def distinct_id(paper: Paper) -> str:
    """The id for a paper whose natural one is taken. It is always the same, so adding the record again finds it."""
    content = repr((paper.text, paper.authors, paper.published, paper.url, sorted(map(str, identifiers_of(paper)))))
    return f"{natural_id(paper)}-{digest(content) % 16**6:06x}"
