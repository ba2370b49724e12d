"""The files in a folder, and the places in it that cannot be read."""

import os
from pathlib import Path

from explorer.paper import Skipped

# Any text can pass for a plain list, so a folder's scripts and notes are left out by their names.
_SUFFIXES = """
    bib bibtex biblatex ris nbib medline ciw enw net xml csv tsv tab xlsx xlsm xls ods json jsonl ndjson yaml yml
    parquet pdf txt
"""


def files_in(folder: Path) -> tuple[list[Path], list[Skipped]]:
    """Hidden files aside, every file below the folder, and what was passed over. Links are followed, each once."""
    if _is_file(library := folder / "zotero.sqlite"):
        return [library], []  # it lists the papers, whose PDFs fill the rest of the folder
    files: list[Path] = []
    problems: list[Skipped] = []
    top = folder.resolve()
    seen = {top}

    def report(path: Path | str, reason: str) -> None:
        problems.append(Skipped(str(path), 1, reason))

    def unreadable(error: OSError) -> None:
        report(error.filename, f"a folder that cannot be read: {str(error.strerror).lower()}")

    def is_new(path: Path) -> bool:
        real = path.resolve()
        if real in top.parents:
            report(path, "a link to a folder above this one; add that by name if you mean it")
        is_wanted = real not in seen and real not in top.parents
        seen.add(real)
        return is_wanted

    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        folders[:] = [name for name in sorted(folders) if not _is_hidden(name) and is_new(Path(parent, name))]
        for path in (Path(parent, name) for name in names if not _is_hidden(name)):
            if _is_file(path):
                files.append(path)
            else:
                report(path, "a broken link, or not a file that can be read")
    return sorted(files), problems


def is_read_from_folder(path: Path) -> bool:
    return path.name == "zotero.sqlite" or Path(path.name.lower().removesuffix(".gz")).suffix[1:] in _SUFFIXES.split()


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises where a folder may not be entered)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))
