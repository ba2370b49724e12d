"""A list of authors that is written as one text, cut into names."""

import re

from explorer.formats.records.names import NOBODY, PARTICLES, SUFFIX, is_initials, is_organisation, with_initials_last
from explorer.formats.records.vancouver import CAPITAL, split_vancouver
from explorer.text.markup import clean

_SEPARATOR = re.compile(r"[;；、|\t]")
_AND = re.compile(r",? (?:and|AND|&|und) ")
# EndNote's table has "Smith J.Jones K.L.Li X.", or "Smith, J.Jones, K. L.Li, X."
_RUN_TOGETHER = re.compile(rf"(?:[^\W\d][\w'’-]++(?: [^\W\d][\w'’-]++)*+,?(?:[ -]?[{CAPITAL}]\.)++(?! )){{2,}}")
_NAME_END = r"(?=\s*(?:[,;，；、|\n]|$)| (?:and|&) )"
# What follows a name and may hold commas of its own: an affiliation or address in brackets, or footnote marks.
_AFFILIATION = re.compile(
    rf"(?<=[\w.])(?<![¹²³⁴-⁹]) ?(?:\((?:[^()]|\([^()]{{0,300}}+\)){{1,2000}}+\)|\[[^\[\]]{{1,2000}}+\]"
    rf"|<[^<>@]{{1,99}}@[^<>]{{1,99}}>"
    rf"|<sup>[^<>]{{1,20}}</sup>|\d(?:,\d){{1,9}}[*†‡]?|[*†‡¹²³⁴-⁹](?:,?[*†‡¹²³⁴-⁹]){{0,9}}){_NAME_END}"
)


def split_authors(text: str) -> list[str]:
    if names := split_vancouver(text):
        return names
    text = _AFFILIATION.sub("", text)
    if _RUN_TOGETHER.fullmatch(text[:5000]):
        text = re.sub(r"(?<=\.)(?=[^\W\d]{2}|[^\W\d]['’])", "; ", text)
    if _SEPARATOR.search(text := clean(text) if re.search(r"&#?\w+;", text) else text):
        return [name.strip().removeprefix("and ") for name in _SEPARATOR.split(text)]
    lines = text.strip().splitlines()
    is_one_a_line = len(lines) > 1 and all(line.count(",") <= 1 and line[-1:] != "," for line in lines)
    if is_one_a_line and not _AND.search(" ".join(lines)):
        return lines
    chunks = [[part.strip() for part in re.split("[,，]", chunk) if part.strip()] for chunk in _split_at_and(text)]
    all_pairs = len(chunks) > 1 and all(len(parts) == 2 for parts in chunks)
    return [name for parts in chunks for name in ([", ".join(parts)] if all_pairs else _regroup(parts))]


def from_endnote(name: str) -> str:
    """EndNote ends an organisation's name with a comma. We mark one with braces."""
    return f"{{{name[:-1]}}}" if name.endswith(",") and (name.count(",") == 1 or is_organisation(name)) else name


def _split_at_and(text: str) -> list[str]:
    """An "and" before one last word belongs to an organisation's name, as in "Ministry of Health and Welfare"."""
    chunks = _AND.split(text := clean(text))
    return [text] if len(chunks) == 2 and is_organisation(chunks[0]) and " " not in chunks[1] else chunks


def _regroup(parts: list[str]) -> list[str]:
    """Decide which commas stand between two authors, and which between a family name and a given name."""
    if (
        len(parts) > 2 and NOBODY.fullmatch(parts[-1]) and " " not in parts[0] and not NOBODY.fullmatch(parts[-2])
    ):  # "Harlow, Peter, et al."
        return [*_regroup(parts[:-1]), parts[-1]]
    if len(parts) == 2 and _is_one_name(*parts):
        return [", ".join(parts)]
    if len(parts) % 2 == 0 and not any(" " in part for part in parts[::2]) and any(" " in part for part in parts[1::2]):
        return [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
    names: list[list[str]] = []
    for part in parts:
        if names and (is_initials(part) or SUFFIX.fullmatch(part)):
            names[-1].append(part)
        else:
            names.append([part])
    return [", ".join(name) for name in names]


def _is_one_name(first: str, second: str) -> bool:
    """Whether two texts around a comma are a family name and given names, rather than two people."""
    if first[0] >= "\u3040":  # a whole Chinese, Japanese or Korean name has two characters or more
        return len(first) == 1
    if with_initials_last(first) or NOBODY.fullmatch(second):
        return False
    has_particle = first[0].islower() or first.partition(" ")[0] in PARTICLES
    return " " not in first or " " not in second or has_particle or is_initials(second.rpartition(" ")[2])
