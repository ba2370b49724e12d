"""One author's name, however it is written, as its family name and given names."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from explorer.formats.records.values import as_text
from explorer.text.markup import clean

SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd|[4-6]th|Inc|Ltd|LLC|PhD)\.?")
_OTHERS = r"(?:and )?(?:\d+ )?others|\[?et\.? ?al(?:ii|ia)?\.?\]?|u\. ?a\.|и др\.?"
_MORE = re.compile(rf"(?:^|[ ,])(?:{_OTHERS})$|(?:…|\.\.\.)$|^等$", re.IGNORECASE)
NOBODY = re.compile(
    rf"(?:{_OTHERS}),?|等|n/?a|\[?no authors? (?:name )?(?:available|listed|found)\]?|\W*", re.IGNORECASE
)
PARTICLES = {"Van", "Von", "De", "Del", "Della", "Dos", "Ter"}
"""Those that open a family name even with a capital. Da, Di, Le and Al are given names too often."""

_LONGEST = 200
# An affiliation, a role or an author's number in brackets, or "et al."
_TRAILER = re.compile(
    r"(?<=\S) \((?=[^()]{0,300}\)$)[^()]*?[A-Za-z\d].*"
    r"|,? (?:\[?et\.? ?al\.?\]?|and others|u\. ?a\.|и др\.?)$| ?(?:…|\.\.\.)$"
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?){1,4}[^\W\d_]?|[^\W\d_](?:-?[^\W\d_]){0,2}\.?")
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"
# Nearly every name is in one of these two forms, which need none of the rules below.
_GIVEN_FIRST = re.compile(
    rf"(?!Et |No )[A-ZÀ-ÖØ-ɏ][{_LETTER}.'-]*+(?: [{_LETTER}.'-]++)++(?<=[a-zß-öø-ÿćčšž])(?<! al)(?<! others)"
)
_FAMILY_FIRST = re.compile(
    rf"(?!{SUFFIX.pattern},)([A-Z][{_LETTER}'-]++(?<=[a-z])),"
    rf"((?: (?!(?:{'|'.join(PARTICLES)}|{SUFFIX.pattern}|Et|No)\b)[A-Z][{_LETTER}.-]*+)++)"
)
_WORDS = """
    group consortium collaboration collaborative collaborators committee team society association institute
    investigators network university organisation organization foundation council commission agency center centre
    ministry department alliance academy project initiative taskforce laboratory corporation contributors inc ltd llc
    gmbh and of for &
"""
_ORGANISATION_WORDS = frozenset(_WORDS.split())
_ON_BEHALF = re.compile(r"^(?:and|for|on behalf of)(?: the)? ")
_EAST_ASIAN = re.compile("[\u3005\u3040-\u309f\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff ]+")
_BRACED = re.compile(r"(?:([^,]+) )??(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})")


class Name(NamedTuple):
    """An organisation, or a person with one name, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    @property
    def spoken(self) -> str:
        """As `Paper.authors` has it: given name first, except in Chinese, Japanese and Korean script."""
        if self.given and not self.suffix and _EAST_ASIAN.fullmatch(self.family + self.given):
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def cited(self) -> str:
        """As `Paper.citation_names` has it."""
        return ", ".join(filter(None, self)) if self.given else f"{{{self.family}}}"


def read_names(people: Iterable[Any], citation_names: Sequence[str] = ()) -> list[Name]:
    """Names from texts in any order, or from their parts. What is not a name, such as "et al.", is dropped.

    One of `citation_names` says how a name divides, if it is that name.
    """
    known = {name.spoken: name for name in map(_from_citation, citation_names)}
    given = (person if isinstance(person, str) else _from_parts(person) for person in people)
    names = [known.get(name) or _from_text(name) if isinstance(name, str) else name for name in given]
    names = [name for name in names if isinstance(name, Name) or not NOBODY.fullmatch(name)]
    # One "Vignesh S" among full names is a name as its owner writes it; most of a list in that form is a convention.
    turned = {name: with_initials_last(name) for name in names if isinstance(name, str) and not is_organisation(name)}
    if 2 * sum(map(bool, turned.values())) <= len(turned):
        turned = {}
    divided = (turned.get(name) or _divided(name) if isinstance(name, str) else name for name in names)
    return [name for name in divided if not NOBODY.fullmatch(name.spoken)]


def author_fields(people: Sequence[Any], citation_names: Sequence[str] = ()) -> dict[str, tuple[str, ...]]:
    """A paper's `authors`, and its `citation_names` unless the authors alone would give the same."""
    if not citation_names and (usual := _usual_authors(people)) is not None:
        return {"authors": usual}
    others = ("others",) if is_cut(people) or "others" in citation_names else ()
    names = read_names(people, citation_names)
    authors = tuple(clean(name.spoken) for name in names)  # signs that now stand side by side may be markup
    if any(author != name.spoken for author, name in zip(authors, names, strict=True)):
        return author_fields(authors + others)
    is_usual = (not citation_names and authors == tuple(people)) or read_names(authors) == names
    cited = tuple(name.cited for name in names)
    return {"authors": authors, "citation_names": cited + others if (others and names) or not is_usual else ()}


def is_cut(people: Sequence[Any]) -> bool:
    """Whether a list of names says that there are more, by "and others", "et al." or an ellipsis."""
    texts = (as_text(person.get("family", person) if isinstance(person, dict) else person) for person in people)
    return any(_MORE.search(re.sub(r"\\\w+|[{}]", "", text[-40:]).replace("~", " ").rstrip(",; ")) for text in texts)


def is_name(person: Any) -> bool:
    return bool(_usual_authors([person]) or read_names([person]))


def family_name(name: str) -> str:
    """The last word of a name that is not a suffix such as "Jr."."""
    return next((word for word in reversed(name.split()) if not SUFFIX.fullmatch(word)), name)


def is_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text)) and not SUFFIX.fullmatch(text)


def with_initials_last(text: str) -> Name | None:
    """The name in "Smith JA", "Smith JA Jr" or "Smith J.A.", and None for one in any other form."""
    words = text.split(" ", 8)
    suffix = words.pop() if len(words) > 2 and SUFFIX.fullmatch(words[-1]) else ""
    cut = len(words)
    while cut and is_initials(words[cut - 1]) and (cut > 1 or "." in words[0]):
        cut -= 1
    if cut in (0, len(words)) or words[-1] == "AI" or "." in words[0] or len(words[0]) == 1 or "," in text:
        return None
    initials = " ".join(word if "." in word else re.sub(r"(\w)", r"\1.", word) for word in words[cut:])
    return Name(" ".join(words[:cut]), initials, suffix)


def _usual_authors(people: Sequence[Any]) -> tuple[str, ...] | None:
    """A shortcut: the authors, if all are ordinary names in one of the two usual orders."""
    if not all(isinstance(name, str) for name in people):
        return None
    if all(map(_GIVEN_FIRST.fullmatch, people)):
        return tuple(people)
    turned = tuple(f"{name[2][1:]} {name[1]}" for name in map(_FAMILY_FIRST.fullmatch, people) if name)
    return turned if len(turned) == len(people) and not any(map(is_organisation, turned)) else None


def _from_parts(person: Any) -> str | Name:
    """A name that comes in parts: as an object, or as the list family name, given names, suffix."""
    if isinstance(person, list):
        person = dict(zip(("family", "given", "suffix"), person, strict=False))
    if not isinstance(person, dict):
        return as_text(person)

    def joined(*keys: str) -> str:
        return clean(as_text([person.get(key) for key in keys]))

    family = joined("dropping-particle", "non-dropping-particle", "name-particle")
    family += ("" if family.endswith(("'", "’", "-")) else " ") + joined("family", "lastName", "last", "family-names")
    given, suffix = joined("given", "firstName", "first", "middle", "given-names"), joined("suffix")
    if family.strip() and given:
        return Name(*(" ".join(part.replace(",", " ").split()) for part in (family, given, suffix)))
    whole = family.strip() or given or clean(as_text(person.get("literal")))
    return Name(whole) if whole else as_text(person)


def _from_citation(text: str) -> Name:
    return Name(text[1:-1]) if text[:1] + text[-1:] == "{}" else Name(*text.split(", ", 2))


def _from_text(text: str) -> str | Name:
    """A name if braces show how it divides, as in "{Harbour Trust}" and "Ana {Olmedo Quintanar}"; else clean text."""
    if text.endswith("}") and len(text) < 5 * _LONGEST and (match := _BRACED.fullmatch(text)):
        given, family = clean(match[1] or ""), clean(match[2][1:-1])
        if " " in family or not given:
            return Name(family, given)
    text = clean(text)
    bare = _TRAILER.sub("", text).strip(", ")
    return text if bare != text and text.endswith(")") and is_organisation(bare) else bare


def is_organisation(text: str) -> bool:
    words = text.lower().replace(",", " ").replace(".", " ").split()
    return not _ORGANISATION_WORDS.isdisjoint(words) or text.startswith("The ") or text.endswith((" AI", " Task Force"))


def _divided(text: str) -> Name:
    if len(text) > _LONGEST:
        return Name(text)
    parts = [part.strip() for part in re.split("[,，]", text) if part.strip()]
    if len(parts) == 1:
        return _given_first(parts[0])
    if len(parts) == 3 and re.fullmatch("VI{0,3}", parts[1]):  # elsewhere it would be an initial
        return Name(parts[0], parts[2], parts[1])
    suffix = " ".join(part for part in parts[1:] if SUFFIX.fullmatch(part))
    family, *given = parts[:1] + [part for part in parts[1:] if not SUFFIX.fullmatch(part)]
    if not given:
        return _given_first(f"{family} {suffix}")
    if given == ["null"]:  # what RefWorks writes for no given name
        return Name(family)
    if len(given) > 1 or (" " in family and is_organisation(family)):
        return Name(text)
    name = Name(family, given[0], suffix)
    # Some programs turn an organisation round like a person: "Group, Harbour Sleep Study".
    is_turned = " " in name.given and not is_initials(name.given.rpartition(" ")[2]) and is_organisation(name.spoken)
    return Name(_ON_BEHALF.sub("", name.spoken)) if is_turned else name


def _given_first(text: str) -> Name:
    """The family name is the last word, with any particles such as "van" before it."""
    words = text.split()
    if len(words) < 2 or is_organisation(text) or _EAST_ASIAN.fullmatch(text):
        return Name(text)
    suffix = words.pop() if len(words) > 2 and SUFFIX.fullmatch(words[-1]) else ""
    particles = (place for place, word in enumerate(words) if place and (word.islower() or word in PARTICLES))
    cut = next(particles, len(words) - 1)
    return Name(" ".join(words[cut:]), " ".join(words[:cut]), suffix)
