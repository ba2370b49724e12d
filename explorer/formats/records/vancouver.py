"""Authors as PubMed prints them, in the Vancouver style: "Harlow PT, Garland T Jr; Tide Study Group."

Commas stand between people, and semicolons around groups.
"""

import re
from statistics import median_low

from explorer.formats.records.names import NOBODY, SUFFIX, is_initials, is_organisation, with_initials_last
from explorer.text.markup import clean

CAPITAL = "A-ZÀ-ÖØ-ÞĆČĐİŁŚŞŠŻŽ"

_HAS_BARE_INITIALS = re.compile(rf"[^\W\d] [{CAPITAL}]{{1,3}}(?: \w\w\w?)?(?:[,;]|\.\s*$)")
_PERSON = re.compile(
    rf"(?!\w \w$|\w \w \w$)(?P<family>[^\d.]+?) (?!AI$)"
    rf"(?P<initials>[{CAPITAL}](?:-?[{CAPITAL}]){{0,5}})(?: (?P<suffix>{SUFFIX.pattern}))?"
)
_BETWEEN_PEOPLE = re.compile(r",? (?:and|&) |, ?")


def split_vancouver(text: str) -> list[str]:
    """People as "Family, I.N.", and groups in braces. A list in any other form gives nothing."""
    if not _HAS_BARE_INITIALS.search(text):
        return []
    has_full_stop = text.rstrip().endswith(".")
    names: list[str] = []
    count = 0
    for chunk in filter(None, map(str.strip, clean(text).removesuffix(".").split(";"))):
        if people := _people(chunk):
            names += people
            count += len(people)
        elif NOBODY.fullmatch(chunk):
            names.append(chunk)
        elif is_organisation(chunk) or not (
            with_initials_last(chunk) or ("," in chunk and not (count and has_full_stop))
        ):
            names.append(f"{{{chunk}}}")
        else:
            return []  # "Harlow, PT; Li, X" or "Harlow P.T.; Li X."
    has_semicolons_between_people = ";" in text and "," not in text and not has_full_stop
    return names if count > (0 if has_full_stop else 1) and not has_semicolons_between_people else []


def _people(chunk: str) -> list[str]:
    """Nothing unless most names end in initials, and most of those are too short for a family name in capitals."""
    parts = _BETWEEN_PEOPLE.split(chunk)
    matches = [_PERSON.fullmatch(part[:200]) for part in parts]
    lengths = [len(match["initials"].replace("-", "")) for match in matches if match]
    is_group = " " in parts[0].rpartition(" ")[0] and is_organisation(parts[0])
    is_most = 2 * len(lengths) > sum(not NOBODY.fullmatch(part) for part in parts)  # not so in "Lim, Wai H"
    if is_group or not is_most or any(map(is_initials, parts)) or median_low(lengths) > 3:
        return []
    return [_with_full_stops(match) if match else part for part, match in zip(parts, matches, strict=True)]


def _with_full_stops(person: re.Match[str]) -> str:
    initials = re.sub(r"(\w)", r"\1.", person["initials"])
    return ", ".join(filter(None, (person["family"], person["suffix"], initials)))
