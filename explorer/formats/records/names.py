"""Authors, from the many ways of listing them to one: a name each, given name first."""

import re
from collections.abc import Iterable

from explorer.text.markup import clean

_LONGEST = 200
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd|Inc|Ltd|LLC|PhD)\.?")
_NOBODY = re.compile(
    r"others|et\.? al\.?|n/?a|\[?no authors? (?:name )?(?:available|listed|found)\]?|\W*", re.IGNORECASE
)
_TRAILER = re.compile(r" \(\d{6,}\)$|,? et\.? al\.?$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?){1,4}[^\W\d_]?|[^\W\d_](?:-?[^\W\d_]){0,2}\.?")
_AND = re.compile(r",? (?:and|AND|&|und) ")
_ORDINARY = re.compile(r"[A-Z][a-z]+(?: [A-Z]\.)?(?:[ -][A-Z][a-z]{2,})+")


def split_authors(text: str) -> list[str]:
    """Cut a list of authors, written as one text, into names."""
    if re.search(r"[;；、|\t]", text := clean(text) if "&" in text else text):
        return [name.strip().removeprefix("and ") for name in re.split(r"[;；、|\t]", text)]
    lines = text.strip().splitlines()
    if (
        len(lines) > 1
        and not _AND.search(" ".join(lines))
        and all(line.count(",") <= 1 and line[-1:] != "," for line in lines)
    ):
        return lines
    chunks = [[part.strip() for part in re.split("[,，]", chunk) if part.strip()] for chunk in _AND.split(clean(text))]
    all_pairs = len(chunks) > 1 and all(len(parts) == 2 for parts in chunks)
    return [name for parts in chunks for name in ([", ".join(parts)] if all_pairs else _regroup(parts))]


def given_first(names: Iterable[str]) -> tuple[str, ...]:
    """Turn "Curie, Marie" and "Curie M" round, and drop what is not a name, such as "et al."."""
    names = tuple(names)
    if all(map(_ORDINARY.fullmatch, names)):
        return names
    cleaned = (_TRAILER.sub("", clean(name)).strip(", ") for name in names)
    kept = [_without_comma(name) for name in cleaned if not _NOBODY.fullmatch(name)]
    # One "Vignesh S" among full names is a name as its owner writes it; most of a list in that form is a convention.
    turned = [_initials_first(name) for name in kept]
    if 2 * sum(map(bool, turned)) > len(kept):
        kept = [new or old for new, old in zip(turned, kept, strict=True)]
    return tuple(map(clean, kept))  # again, since signs that now stand side by side may be markup


def family_name(name: str) -> str:
    """The last word of a name that is not a suffix such as "Jr."."""
    return next((word for word in reversed(name.split()) if not _SUFFIX.fullmatch(word)), name)


def _regroup(parts: list[str]) -> list[str]:
    """Decide which commas part two authors, and which a family name from a given name."""
    if len(parts) == 2 and _is_one_name(*parts):
        return [", ".join(parts)]
    if len(parts) % 2 == 0 and not any(" " in part for part in parts[::2]) and any(" " in part for part in parts[1::2]):
        return [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
    names: list[list[str]] = []
    for part in parts:
        if names and (_is_initials(part) or _SUFFIX.fullmatch(part)):
            names[-1].append(part)
        else:
            names.append([part])
    return [", ".join(name) for name in names]


def _is_one_name(first: str, second: str) -> bool:
    if first[0] >= "\u3040" or _initials_first(first) or _NOBODY.fullmatch(second):
        return False
    return " " not in first or " " not in second or first[0].islower() or _is_initials(second.rpartition(" ")[2])


def _is_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text)) and not _SUFFIX.fullmatch(text)


def _without_comma(name: str) -> str:
    if "," not in name or len(name) > _LONGEST:
        return name
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    family, *given = parts[:1] + [part for part in parts[1:] if part not in suffixes]
    if len(given) > 1 or " and " in name or " of " in name:
        return name  # an organisation
    return " ".join([*given, family, *suffixes])


def _initials_first(name: str) -> str:
    """ "J. A. Smith" for "Smith JA" or "Smith J.A.", and nothing for a name in any other form."""
    words = name.split(" ", 8)
    cut = len(words)
    while cut and _is_initials(words[cut - 1]) and (cut > 1 or "." in words[0]):
        cut -= 1
    if cut in (0, len(words)) or words[-1] == "AI" or "." in words[0] or len(words[0]) == 1 or "," in name:
        return ""
    initials = " ".join(word if "." in word else re.sub(r"(\w)", r"\1.", word) for word in words[cut:])
    return " ".join([initials, *words[:cut]])


def family_first(name: str) -> str:
    """ "Beethoven, Ludwig" for "Ludwig Beethoven". Particles such as "van" go with the family name."""
    words = name.split()
    suffix = [words.pop()] if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else []
    if len(words) < 2 or "," in name or {"and", "of", "for"} & set(words):
        return name
    cut = next((place for place, word in enumerate(words[1:], 1) if word.islower()), len(words) - 1)
    return ", ".join([" ".join(words[cut:]), " ".join(words[:cut]), *suffix])
