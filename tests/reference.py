"""The public interface, read off the code. `make reference` writes it to the two files that tests compare it with."""

import dataclasses
import inspect
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import explorer
from explorer import errors
from explorer.cli.app import build_app
from explorer.filters import FilterOptions
from explorer.ingest.duplicates import Pair
from explorer.ingest.report import AddReport, Merge
from explorer.maps.paper_map import PaperMap
from explorer.notices import Notice
from explorer.paper import Record, Skipped
from explorer.recommend.recommending import Recommendation
from explorer.related.relating import RelatedHit
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.why import Why
from explorer.storage.citing import Cited
from explorer.storage.info import Info
from explorer.storage.sql.history import Change
from explorer.survey.people import People, Person
from explorer.survey.results import Survey
from explorer.survey.subtopics import Subtopic
from explorer.topics.topics import Topic, Topics
from explorer.web.app import create_app

RECORD = Path(__file__).with_name("interface.txt")
COMMANDS_PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
RETURNED = [AddReport, Skipped, Hit, Hits, Why, Recommendation, RelatedHit, Topic, Topics, Pair, Info, PaperMap]
RETURNED += [Change, Merge, Notice, Record]
RETURNED += [Cited, People, Person, Subtopic, Survey]
NOT_PYTHON_DOCS = {"architecture", "benchmarks", "commands", "contributing", "methods", "scale", "stored-format"}
ROOT = typer.main.get_command(build_app())

INTRODUCTION = """# Commands

<!-- Written by `make reference` from the commands' own help. -->

`paper-explorer COMMAND`, or `python -m explorer COMMAND`. `--help` works on each, `--version` prints the version, and
`--install-completion` sets up your shell. Results go to stdout; progress and notices go to stderr. The exit status is 0
for success (no hits included), 1 for a failure and 2 for wrong usage.
"""


def interface():
    """One line for each command, flag, route and public Python name."""
    return sorted({*_flags(), *_routes(), *_python()})


def documented(lines, docs=COMMANDS_PAGE.parent):
    """Those that a program may rely on: all commands and routes, and the Python names that the user docs show."""
    pages = [docs.parent / "README.md", *(page for page in docs.glob("*.md") if page.stem not in NOT_PYTHON_DOCS)]
    code = re.findall(
        r"```python.*?```|```.*?```|`[^`]+`", "".join(page.read_text("utf-8") for page in pages), re.DOTALL
    )
    shown = set(re.findall(r"\w+", " ".join(each for each in code if not re.match("```(?!python)", each))))
    names = {line: re.findall(r"(?<=[.(])(?!__)\w+", line) if line.startswith("python") else [] for line in lines}
    return [line for line in lines if shown.issuperset(names[line])]


def commands_page():
    rows = {name: list(_rows(command)) for name, command in ROOT.commands.items()}
    uses = Counter(row for each in rows.values() for row in each if row[0].startswith("-"))
    shared = {row: _long_name(row) for row in uses if uses[row] > 2}
    parts = [INTRODUCTION]
    for name, command in ROOT.commands.items():
        summary = inspect.cleandoc(command.help).split("\b")[0].strip()
        parts.append(f"## {name}\n\n{summary}\n")
        if own := [row for row in rows[name] if row not in shared]:
            parts.append(_table(own))
        if common := [f"`{shared[row]}`" for row in rows[name] if row in shared]:
            parts.append(f"[Shared options](#shared-options): {', '.join(common)}.\n")
    return "\n".join([*parts, "## Shared options\n", _table(shared)])


def _rows(command):
    for parameter in command.params:
        usage, _ = parameter.get_help_record(typer.Context(command))
        default = parameter.default
        given = f" Default: {default}." if default and not isinstance(default, bool) else ""
        is_option = parameter.param_type_name == "option"
        yield usage if is_option else parameter.metavar or parameter.name.upper(), f"{parameter.help}{given}"


def _long_name(row):
    return next(word for word in row[0].split() if word.startswith("--") or word == "-k")


def _table(rows):
    lines = ("| `{}` | {} |\n".format(*(cell.replace("|", "\\|") for cell in row)) for row in rows)
    return "| Argument | Meaning |\n|---|---|\n" + "".join(lines)


def _flags():
    for name, command in {"": ROOT, **ROOT.commands}.items():
        for parameter in command.params:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            for each in spellings if parameter.param_type_name == "option" else [parameter.name.upper()]:
                yield " ".join(f"command {name} {each}".split())


def _routes():
    with TemporaryDirectory() as folder, explorer.PaperIndex.open(folder, create=True) as index:
        described = create_app(index).openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"route {method.upper()} {path}"
            yield from (f"route {method.upper()} {path} {each['name']}" for each in route.get("parameters", ()))


def _python():
    yield from (f"python filter {name}" for name in FilterOptions.__annotations__)
    yield from (f"python errors.{name}" for name, each in vars(errors).items() if getattr(each, "with_traceback", None))
    for name in ("read_papers", "write_papers", "decode", "Paper"):
        yield from _parameters(name, getattr(explorer, name))
    for kind in (explorer.Paper, explorer.PaperIndex, *RETURNED):
        fields = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
        special = {"__len__", "__iter__", "__contains__", "__enter__", "__getitem__"}
        for name in {*fields, *_members(kind)}:
            if not name.startswith("_") or name in special:
                yield f"python {kind.__name__}.{name}"
                if inspect.isroutine(member := getattr(kind, name, None)) and callable(member) and name not in special:
                    yield from _parameters(f"{kind.__name__}.{name}", member)


def _members(kind):
    return [name for base in kind.__mro__ if base.__module__.startswith("explorer") for name in vars(base)]


def _parameters(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(parameters):
        place = f"at {position}" if each.kind == each.POSITIONAL_OR_KEYWORD else "by keyword"
        yield f"python {name}({each.name}) {place}{'' if each.default is each.empty else ', optional'}"


if __name__ == "__main__":
    # Lines are only ever added to the record, so that writing it cannot hide a removal.
    recorded = RECORD.read_text().splitlines() if RECORD.exists() else []
    RECORD.write_text("\n".join(sorted({*recorded, *documented(interface())})) + "\n")
    COMMANDS_PAGE.write_text(commands_page(), encoding="utf-8")
