"""The files of a project that look like part of its draft, and that the draft's reader did not reach."""

import re
from contextlib import suppress
from pathlib import Path

from explorer.drafts.draft import Draft
from explorer.drafts.project import Project
from explorer.drafts.sources import Source, glance_at, kind_of
from explorer.errors import UnreadableFile

_LEAST_PROSE = 40  # characters: one sentence
_MOST_FILES = 300
_PART_NAME = re.compile(r"(?i)(?:^|/)(?:_|\d\d?\D|chap|section|part|appendi|intro|method|result|discussion|conclusion)")


def unreached_files(draft: Draft, project: Project) -> list[Path]:
    """Parts with prose that no other document claims and, if the draft is itself a part, the document that has it."""
    read = {project.identity(file) for file in draft.files}
    kinds = {kind_of(project.main), "latex" if kind_of(project.main) == "markdown" else ""} - {""}
    files = [file for file in project.listing if kind_of(file) in kinds and project.identity(file) not in read]
    if not files:
        return []
    others = _glances(project, files[:_MOST_FILES])
    named = {stem for source in _glances(project, list(draft.files)).values() for stem in source.includes}
    is_part = not any(source.is_whole for source in _glances(project, [project.main]).values())
    owners = [file for file, source in others.items() if is_part and project.main.stem in source.includes]
    claimed = _claimed(others, [file for file, source in others.items() if source.is_whole and file not in owners])

    def looks_like_a_part(file: Path, source: Source) -> bool:
        is_free = not (source.is_whole or file.stem in claimed or _is_note(file, project))
        return source.prose >= _LEAST_PROSE and (file.stem in named or is_free)

    return owners + [file for file, source in others.items() if file not in owners and looks_like_a_part(file, source)]


def _is_note(file: Path, project: Project) -> bool:
    """Notes are kept in plain Markdown too. A part has citations, or a name such as 02-soil or methods."""
    return file.suffix == ".md" and not _PART_NAME.search(project.name_of(file)) and "[@" not in project.text(file)


def _glances(project: Project, files: list[Path]) -> dict[Path, Source]:
    sources = {}
    for file in filter(kind_of, files):
        with suppress(UnreadableFile):
            sources[file] = glance_at(file, project.text(file))
    return sources


def _claimed(sources: dict[Path, Source], documents: list[Path]) -> set[str]:
    """The names that these documents include, at any depth."""
    claimed: set[str] = set()
    while documents:
        found = {stem for file in documents for stem in sources[file].includes} - claimed
        claimed |= found
        documents = [file for file in sources if file.stem in found]
    return claimed
