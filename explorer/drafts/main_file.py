"""Which of a project's files is the draft, when nobody says."""

from collections.abc import Mapping
from pathlib import Path

from explorer.drafts.bibliography import is_bibliography
from explorer.drafts.project import SUPPORTED, Bundle, some_of
from explorer.drafts.sources import NO_DRAFT, Source, glance_at, kind_of
from explorer.errors import UnreadableFile
from explorer.notices import notice

# Sources come before what is made from them: a project often holds its own PDF, and its figures are PDFs too.
_DOCUMENT, _WORD, _NOTES, _PART, _PDF, _TEXT, _NO_PROSE = range(7)
_OTHER_RANKS = {".docx": _WORD, ".pdf": _PDF, ".txt": _TEXT, "": _TEXT}
_COMPUTED = (".qmd", ".rmd", ".rmarkdown", ".rnw")  # these make a .tex, .typ or .md of the same name


def main_file(files: Mapping[str, bytes], label: str) -> str:
    """The whole document called "main", or else the one with the most prose. Tells the user if there was a choice."""
    paths = {Path(name): name for name in sorted(files) if not NO_DRAFT.search(name)}
    paths = {file: name for file, name in paths.items() if kind_of(file) or file.suffix.lower() in _OTHER_RANKS}
    if not paths:
        raise UnreadableFile(f"There is no draft in {label}. {SUPPORTED}")
    if len(paths) == 1:
        return next(iter(paths.values()))
    sources = {file: _glance(files, paths[file]) for file in paths if kind_of(file)}
    prose = {file.stem: source.prose for file, source in sources.items()}
    included = {stem for source in sources.values() for stem in source.includes}
    computed = {file.with_suffix("") for file in paths if file.suffix.lower() in _COMPUTED}

    def size(file: Path) -> int:
        if file not in sources:
            return len(files[paths[file]])
        return sources[file].prose + sum(prose.get(stem, 0) for stem in sources[file].includes)

    def rank(file: Path) -> int:
        suffix = file.suffix.lower()
        if file not in sources:
            is_list = suffix == ".txt" and is_bibliography(Bundle(files, paths[file]), file)
            return _NO_PROSE if is_list else _OTHER_RANKS[suffix]
        if suffix not in _COMPUTED and file.with_suffix("") in computed:
            return _PDF
        if sources[file].is_whole and (kind_of(file) == "latex" or file.stem not in included):
            return _DOCUMENT
        if file.stem in included or kind_of(file) == "latex":
            return _PART if size(file) else _NO_PROSE
        return _NOTES if suffix in (".md", ".markdown") or not size(file) else _DOCUMENT

    ranks = {file: rank(file) for file in paths}
    first = min(ranks.values())
    main = max((file for file in paths if ranks[file] == first), key=lambda file: (file.stem == "main", size(file)))
    rivals = [file for file in paths if ranks[file] <= max(first, _WORD) and file.stem not in included]
    if others := [paths[file] for file in rivals if file.with_suffix("") != main.with_suffix("")]:
        text = f"Read {paths[main]} as the draft, and not {some_of(others)}. For another, give that file."
        notice("draft_main_file", text, file=paths[main], others=others[:100])
    return paths[main]


def _glance(files: Mapping[str, bytes], name: str) -> Source:
    """A book's first chapter includes the others."""
    source = glance_at(Path(name), files[name].decode(errors="replace"))
    if kind_of(Path(name)) != "markdown" or Path(name).stem != "index":
        return source
    from explorer.drafts.markdown.settings import project_settings

    chapters = {file.stem for file in project_settings(Bundle(files, name)).chapters} - {"index"}
    return Source(source.is_whole or bool(chapters), source.prose, source.includes | chapters)
