"""A Typst draft: its prose by section, and the keys that it cites."""

import re
from dataclasses import replace

from explorer.drafts.citations import links_in, possible_keys
from explorer.drafts.draft import Draft
from explorer.drafts.outline import heading_mark, marked_blocks, outline
from explorer.drafts.project import Project
from explorer.drafts.typst.scanner import Findings, Scanner
from explorer.errors import UnreadableFile

_LEFT_BY_CITATIONS = re.compile(r"(?<=\w)\s++(?=[.,;](?:[\s\0]|$)|\))| ?\([ ,;]*\)")
_CROSS_REFERENCE = re.compile(r"(?:fig|sec|tbl|tab|eqt?|thm|lst|alg|app|ch)[-:]")


def read_typst(source: str, project: Project) -> Draft:
    found = Findings(project)
    try:
        text = Scanner(source, found, (project.main,)).markup()
    except RecursionError:
        raise UnreadableFile("The draft's brackets are nested too deeply. Is one of them never closed?") from None
    project.report_missing(found.missing)
    title, abstract = (re.sub("[\0\1]", " ", found.front.get(name, "")) for name in ("title", "abstract"))
    opening = heading_mark("Abstract") + abstract + heading_mark("") if abstract else ""
    blocks = marked_blocks(_LEFT_BY_CITATIONS.sub("", opening + text))
    # `@name` cites a work or points to a label in the draft.
    keys = frozenset(key for key in found.references - found.labels if not _CROSS_REFERENCE.match(key))
    return replace(
        outline(title, blocks),
        possible_keys=(possible_keys(text, "\n".join(found.code)) | found.references) - found.labels,
        files=tuple(project.included),
        keys=None if found.cites_all or not (keys or found.bibliographies) else keys,
        bibliographies=tuple(dict.fromkeys(found.bibliographies)),
        links=links_in(" ".join(found.links) + " " + text),
    )
