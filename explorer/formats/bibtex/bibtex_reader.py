"""Reading BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from explorer.formats.bibtex.fields import to_row
from explorer.formats.bibtex.inheritance import BibEntry, Inheritance
from explorer.formats.limits import DEEPEST, LARGEST_RECORD, MB
from explorer.formats.source import Broken, Item, Source

# Each failed block is reported as a skipped record, so the library's own warning would repeat it.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

_COMMENTED_OUT = re.compile(
    r"^[ \t]*%+[ \t]*(?:@|[\w-]+[ \t]*=|\}[ \t]*$).*|(?<=[}\"],)[ \t]+%[^{}\n]{0,300}+$", re.MULTILINE
)
_KEYLESS = re.compile(r"^@(?!string|comment|preamble)\w+\{(?=\s*+\w++\s*+=\s*+[{\"])", re.MULTILINE | re.IGNORECASE)
_SYNTAX = re.compile(r'\\.|[{}"#]', re.DOTALL)


def read(source: Source) -> Iterator[Item]:
    text = _KEYLESS.sub(r"\g<0>,", _COMMENTED_OUT.sub("", source.text()))
    # No middleware: the library's LaTeX decoding deletes words, and it does not join "a" # "b".
    blocks = parse_string(text, parse_stack=[]).blocks
    # An entry with a repeated key or field counts as failed, but is often a paper of its own.
    blocks = [getattr(block, "ignore_error_block", None) or block for block in blocks]
    strings: dict[str, str] = {}
    entries: list[BibEntry | Broken] = []
    for block in blocks:
        try:
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings)
            elif isinstance(block, model.Entry):
                entries.append(BibEntry(block.entry_type.lower(), block.key, _fields(block, strings)))
            elif isinstance(block, model.ParsingFailedBlock):
                raise ValueError("has an unclosed brace or quote, or lacks a comma or key")
        except ValueError as error:
            opening = (block.raw or "").partition("\n")[0][:60]
            entries.append(Broken(f"{opening!r} on line {(block.start_line or 0) + 1} {error}"))
    inheritance = Inheritance(entry for entry in entries if isinstance(entry, BibEntry))
    for entry in entries:
        if isinstance(entry, Broken):
            yield entry
        elif entry.kind not in ("xdata", "set"):  # these serve other entries, and are no works themselves
            yield to_row(entry.kind, entry.key, inheritance.fields_of(entry))


def _fields(entry: model.Entry, strings: Mapping[str, str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for field in entry.fields:
        name = field.key.strip().rpartition("\n")[2].strip(", \t").lower()  # a comment may stand above it
        value = _value(field.value, strings)
        if name in ("keywords", "keyword") and fields.get(name):
            fields[name] += f"; {value}"
        elif not fields.get(name):
            fields[name] = value
    return fields


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """Join the parts of `{a} # "b" # name`, each without its delimiters or looked up among the @strings."""
    parts, start, depth, quoted, size = [], 0, 0, False, 0
    for token in _SYNTAX.finditer(raw + " #"):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth > DEEPEST:
            raise ValueError(f"has braces nested more than {DEEPEST} deep")
        if token[0] == '"' and not depth:
            quoted = not quoted
        elif token[0] == "#" and (token.start() > len(raw) or not (depth or quoted)):
            part, start = raw[start : token.start()].strip(), token.end()
            if re.search(r'[}"\d]\s*\n\s*[\w-]+\s*=\s*[{"\d]', part) and _closes_early(part):
                raise ValueError("lacks a comma between two fields")
            parts.append(part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part))
            size += len(parts[-1])
            if size > LARGEST_RECORD:
                raise ValueError(f"has a field of more than {LARGEST_RECORD // MB} MB")
    return "".join(parts)


def _closes_early(part: str) -> bool:
    """Whether the first delimiter closes before the part ends."""
    depth = 0
    for token in _SYNTAX.finditer(part):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth and token[0] in '}"' and token.start():
            return token.end() < len(part)
    return True
