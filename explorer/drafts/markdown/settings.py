"""What YAML says about a Markdown draft: in its front matter, and in the files of a Quarto or bookdown project."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from explorer.drafts.project import Project


@dataclass
class Settings:
    fields: dict[str, Any] = field(default_factory=dict)
    """Of two values for a field, the first that is not blank."""
    bibliographies: list[Path] = field(default_factory=list)
    chapters: list[Path] = field(default_factory=list)
    """Those of the book that the draft's main file opens, if it does. They need not exist."""
    texts: list[str] = field(default_factory=list)
    """Every text in the settings, since a citation may stand in any."""

    def add(self, fields: Mapping[str, Any], beside: Path, project: Project) -> None:
        """Take in the fields of one file, and of those that it names as `metadata-files`."""
        self._add(fields, beside, project)
        for name in strings_in([fields.get("metadata-files"), fields.get("metadata-file")]):
            if file := project.find([project.place_of(name, beside)]):
                self._add(load_yaml(project.include(file, ())) or {}, file, project)

    def _add(self, fields: Mapping[str, Any], beside: Path, project: Project) -> None:
        for name, value in fields.items():
            if value and not (isinstance(value, str) and value.isspace()):
                self.fields.setdefault(name, value)
        self.texts += strings_in(fields)
        for name in strings_in([each.get("bibliography") for each in _nested(fields) if isinstance(each, dict)]):
            # In R, the name may be computed: `r here::here("refs.bib")`.
            name = "/".join(re.findall(r"[\"']([^\"']+)[\"']", name)) if name.startswith("`r ") else name
            places = [
                beside.parent / name,
                project.place_of(name, beside),
                project.main.parent / name,
                project.root / name,
            ]
            self.bibliographies += [project.find(places) or places[0]] if name else []


def project_settings(project: Project) -> Settings:
    """What the project's own files say of its main file. Those in the nearest folder come first."""
    settings = Settings()
    for folder in _folders_up_to_root(project):
        for name in ("_metadata", "_quarto"):
            if file := _yaml_file(folder, name, project):
                fields = load_yaml(project.text(file)) or {}
                settings.add(fields, file, project)
                if isinstance(book := fields.get("book"), dict):
                    _add_book(settings, book, file, project)
    if project.main.name.lower() == "index.rmd":
        settings.chapters = _bookdown_chapters(project)
    return settings


def load_yaml(text: str) -> Mapping[str, Any] | None:
    """The mapping in `text`, built of nothing but strings, lists and mappings. None if it is not valid YAML."""
    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):  # the last two for an escape such as \U99999999
        return None
    return fields if isinstance(fields, dict) else {}


def strings_in(value: object) -> list[str]:
    return [each for each in _nested(value) if isinstance(each, str)]


def _nested(value: object) -> Iterator[object]:
    """A value and all within it, in order. Each comes once, however often YAML's aliases repeat it."""
    waiting, seen = [value], set()
    while waiting:
        if id(value := waiting.pop()) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, dict | list):
                waiting += reversed(value.values() if isinstance(value, dict) else value)


def _folders_up_to_root(project: Project) -> list[Path]:
    folders = [project.main.parent]
    while project.identity(folders[-1]) != project.identity(project.root) and len(folders) < 10:
        folders.append(folders[-1] / "..")
    return folders if len(folders) < 10 else [project.main.parent, project.root]


def _yaml_file(folder: Path, name: str, project: Project) -> Path | None:
    return project.find(folder / f"{name}.{suffix}" for suffix in ("yml", "yaml"))


def _add_book(settings: Settings, book: Mapping[str, Any], file: Path, project: Project) -> None:
    """Any chapter but the first is a draft on its own."""
    names = strings_in([book.get("chapters"), book.get("appendices")])
    chapters = [project.place_of(name, file) for name in names if re.search(r"(?i)\.(?:[qr]?md|ipynb)$", name)]
    if (first := project.find(chapters[:1])) and project.identity(first) == project.identity(project.main):
        settings.chapters = chapters
        settings.add(book, file, project)


def _bookdown_chapters(project: Project) -> list[Path]:
    """Those that `_bookdown.yml` lists or, by default, the folder's R Markdown files in the order of their names."""
    folder = project.main.parent
    file = _yaml_file(folder, "_bookdown", project)
    if not file and not re.search(r"(?m)^(?:site|knit) *:.*bookdown::", project.text(project.main)):
        return []
    fields = (load_yaml(project.text(file)) if file else None) or {}
    if listed := strings_in(fields.get("rmd_files")):
        return list(dict.fromkeys(folder / name for name in listed))
    is_deep = fields.get("rmd_subdir", "false") not in ("false", "no")
    files = (each for each in project.listing if each.suffix.lower() == ".rmd" and not each.name.startswith("_"))
    return [each for each in files if each.parent == folder or (is_deep and each.is_relative_to(folder))]
