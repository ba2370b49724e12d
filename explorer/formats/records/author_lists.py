"""A list of authors that is written as one text, cut into names."""

import re

from explorer.formats.records.names import NOBODY, PARTICLES, SUFFIX, is_initials, is_organisation, with_initials_last
from explorer.text.markup import clean

_SEPARATOR = re.compile(r"[;；、|\t]")
_AND = re.compile(r",? (?:and|AND|&|und) ")
_CAPITAL = "A-ZÀ-ÖØ-ÞĆČĐİŁŚŞŠŻŽ"
_HAS_BARE_INITIALS = re.compile(rf"[^\W\d] [{_CAPITAL}]{{1,6}}(?: \w\w\w?)?(?:[,;]|\.\s*$)")
_VANCOUVER_NAME = re.compile(
    rf"(?P<family>(?![{_CAPITAL}]+ )[^\d.]+?) (?!AI$)(?P<initials>[{_CAPITAL}](?:-?[{_CAPITAL}]){{0,5}})"
    rf"(?: (?P<suffix>{SUFFIX.pattern}))?"
)
# EndNote's table has "Smith J.Jones K.L.Li X.", or "Smith, J.Jones, K. L.Li, X."
_RUN_TOGETHER = re.compile(rf"(?:[^\W\d][\w'’-]++(?: [^\W\d][\w'’-]++)*+,?(?:[ -]?[{_CAPITAL}]\.)++(?! )){{2,}}")
_NAME_END = r"(?=\s*(?:[,;，；、|\n]|$)| (?:and|&) )"
# What follows a name and may hold commas of its own: an affiliation or address in brackets, or footnote marks.
_AFFILIATION = re.compile(
    rf"(?<=[\w.])(?<![¹²³⁴-⁹]) ?(?:\((?:[^()]|\([^()]{{0,300}}+\)){{1,2000}}+\)|\[[^\[\]]{{1,2000}}+\]"
    rf"|<[^<>@]{{1,99}}@[^<>]{{1,99}}>"
    rf"|<sup>[^<>]{{1,20}}</sup>|\d(?:,\d){{1,9}}[*†‡]?|[*†‡¹²³⁴-⁹](?:,?[*†‡¹²³⁴-⁹]){{0,9}}){_NAME_END}"
)


def split_authors(text: str) -> list[str]:
    if names := _vancouver(text):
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


def _vancouver(text: str) -> list[str]:
    """The names in "Harlow PT, Garland T Jr; Tide Study Group.", as PubMed prints them; none for any other form.

    Commas stand between people, and semicolons around groups. So every word in capitals after a name is its initials.
    """
    if not _HAS_BARE_INITIALS.search(text):
        return []
    names: list[str] = []
    people = 0
    for chunk in filter(None, map(str.strip, clean(text).removesuffix(".").split(";"))):
        parts = [(part.strip(), _VANCOUVER_NAME.fullmatch(part.strip()[:200])) for part in chunk.split(",")]
        found = sum(bool(match) for _, match in parts)
        if (
            not found
            or 2 * found < sum(not NOBODY.fullmatch(part) for part, _ in parts)
            or is_organisation(parts[0][0])
        ):
            if ("," in chunk or with_initials_last(chunk)) and not is_organisation(chunk):
                return []  # "Harlow, PT; Li, X" or "Harlow P.T.; Li X."
            names.append(chunk if NOBODY.fullmatch(chunk) else f"{{{chunk}}}")
            continue
        if any(is_initials(part) for part, _ in parts):
            return []  # "Van Eck, N J"
        people += found
        names += [_with_dots(match) if match else part for part, match in parts]
    is_list_of_people = ";" not in text or "," in text or text.rstrip().endswith(".")
    return names if is_list_of_people and (people > 1 or (text.rstrip().endswith(".") and people)) else []


def _with_dots(name: re.Match[str]) -> str:
    initials = re.sub(r"(\w)", r"\1.", name["initials"])
    return ", ".join(filter(None, (name["family"], name["suffix"], initials)))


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
