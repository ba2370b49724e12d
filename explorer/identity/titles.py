"""What a title says once the notes that databases add are taken off, and how alike two titles are."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

from explorer.text.markup import fold
from explorer.text.patterns import lazy_pattern

_LONGEST = 1000  # characters: a longer "title" is some other text, and slow to compare word by word

_NOT_ASCII = lazy_pattern("[^\0-\x7f]+")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())

_LANGUAGE = (
    "(?:arabic|bulgarian|chinese|croatian|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hungarian"
    "|icelandic|italian|japanese|korean|lithuanian|norwegian|persian|polish|portuguese|romanian|russian|serbian"
    "|slovak|slovene|slovenian|spanish|swedish|thai|turkish|ukrainian)"
)
# What MEDLINE, Embase, CINAHL and Cochrane write after a title.
_NOTE = lazy_pattern(
    rf"[\[(](?:(?:article )?in )?{_LANGUAGE}(?:, {_LANGUAGE})*[\])]"
    r"|\[(?:review|\d+ refs?|\d{1,2}|letter|editorial|news|abstract[^\]]*|corrected|see comments?)\]"
    r"|\((?:review|(?:structured|provisional) abstract|multiple letters|author's transl)\)"
    r"|\[(?:published )?(?:erratum|correction|comment|retraction|update|reprint|republished)s? (?:appears? )?in\b.*",
    re.IGNORECASE,
)
_RETRACTED = lazy_pattern(
    r"^\W*(?:retracted|withdrawn)(?: article| chapter| paper)?\s*[:\].–—-]\s*"
    r"|[\[(](?:retracted|withdrawn)(?:[\])]| (?:article|publication|paper|in)\b.*)",
    re.IGNORECASE,
)
_ROLES = {
    "correction": r"(?:(?:author|publisher)'?s? )?(?:errat(?:um|a)|corrigend(?:um|a)|corrections?|addendum)",
    "retraction notice": r"(?:(?:notice|statement) of )?retraction(?: note| notice| statement)?|expression of concern",
    "reply": r"(?:(?:the )?authors?['’]?s?['’]? |in |an? )?(?:repl(?:y|ies)|respon(?:se|d)|rejoinder)",
    "comment": r"(?:an? |invited |editorial )?(?:comment(?:ary|s)?|letter(?: to the editors?)?|re|discussion)",
}
_ROLE_MARKS = {
    role: lazy_pattern(
        rf"^\W*(?:{words})(?:\s*[:.]|\s+[-–—]|\s+(?:to|on|for|regarding)\b|\s+of(?=\s*[:\"“'‘]))"
        rf"|(?:[:.?–—(\[]|\s-|--)\s*(?!letter)(?:{words})\W*$",
        re.IGNORECASE,
    )
    for role, words in _ROLES.items()
}
# Web of Science and Scopus give a correction its article's title, followed by the article's place in the journal.
_CITES_ITS_ARTICLE = lazy_pattern(
    r"\((?:retraction of )?vol\.? \d+, pg\.? .*|\([^()]*(?:\([^()]*\))? ?\(\d{4}\),? \d+.*\)$", re.IGNORECASE
)
_MAY_BE_ANNOTATED = lazy_pattern(
    r"[\[(]|retract|withdr|errat|corr|addend|concern|re(?:pl|spon|join|\b)|comment|letter|disc"
)
_TRANSLATED = lazy_pattern(r"(.{10,}?)\W*\[([^\[\]]{20,})\]\W*")

_SECTION = lazy_pattern(
    r"(?:(?:a|an|the|guest|editor s|editors|author s|authors|authors s|from|in) )*"
    r"(?:editorial(?: board| notes?| comments?| introduction)?|preface|foreword|introduction|conclusions?|editors?"
    r"|errat(?:um|a)|corrections?|corrigendum|retraction|(?:book )?reviews?|comment(?:ary|s)?|reply|response"
    r"|discussion|correspondence|news|letters?(?: (?:to|from) the editors?)?|(?:front|back) ?matter|index|obituary"
    r"|(?:table of )?contents|this issue|announcements?|(?:poster |oral |meeting )?(?:abstracts?|presentations)"
    r"|introduction to the special (?:issue|section)|call for papers|acknowledge?ments?|untitled|no title"
    r"|(?:title )?not available)"
)
# A hyphen is a minus sign only where it ends a name such as HER2 or ER, or stands in brackets.
_SIGN = lazy_pattern(
    r"[+−<>≤≥]|(?<=[A-Z\d])[-–](?=[\s,/)]|$)|[-–](?=/[-–−+])|(?<=[(/])[-–](?=[)/\s]|$)|(?<=\b[A-Z])[#*]"
)
_MINUS = str.maketrans("−–≤≥", "--<>")
_DIVIDER = lazy_pattern(r"[:?.;!(\[]|\s[-–—]+\s|[–—]|--")
_BRITISH = lazy_pattern(r"[ao](?=e)|(?<=\w\wo)u(?=r)|(?<=l)l")
_FILLERS = frozenset(["a", "an", "the", "and", "of", "amp"])
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_COUNTED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINAL = ("first", "second", "third", "fourth", "fifth")
_SYNONYMS = {word: str(number) for words in (_ROMAN, _COUNTED, _ORDINAL) for number, word in enumerate(words, 1)}
_SYNONYMS |= {"vs": "versus"}
_GREEK = {code: f" {unicodedata.name(chr(code)).split()[-1].lower()} " for code in range(ord("α"), ord("ω") + 1)}
_WORD = lazy_pattern(r"\d+|[^\d ]+")


class Likeness(IntEnum):
    OTHER = 0
    REWORDED = 1
    """Most words are shared, but one stands in another's place: "in adults", "in children"."""
    EXTENDED = 2
    """One title has all the words of the other."""
    VARIANT = 3
    """The titles differ by a subtitle, a dropped sign or a slip of the keyboard."""
    SAME = 4


@dataclass(frozen=True)
class Title:
    """`text` is without notes. `role` is "correction", "reply" and so on for a piece that is about another."""

    text: str
    role: str = ""
    retracted: bool = False

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def spellings(self) -> set[str]:
        """The title's letters and, where a translation follows in brackets, those of each language."""
        parts = ["".join(words_of(part)) for part in translations(self.text)]
        return {"".join(self.words), letters(self.text), *parts} - {""}

    @cached_property
    def parts(self) -> list[list[str]]:
        """The words before, and those after, each colon or other divider."""
        cuts = [cut.start() for cut in _DIVIDER.finditer(self.text)]
        return [words_of(part) for cut in cuts for part in (self.text[:cut], self.text[cut:])]

    @cached_property
    def signs(self) -> str:
        return "".join(_SIGN.findall(self.text)).translate(_MINUS)

    @cached_property
    def numbers(self) -> list[str]:
        """Numerals in any spelling, and a closing letter as in "Part B"."""
        closing = re.findall(r"(?:\bpart [a-d]\b| [a-d]$)", self.folded)
        return [word for word in self.words if word.isdigit()] + [each[-1] for each in closing]

    @cached_property
    def is_a_part(self) -> bool:
        return any(word == "part" and (len(after) == 1 or after.isdigit()) for word, after in pairwise(self.words))

    @cached_property
    def is_generic(self) -> bool:
        """Whether it names a part of a journal, such as "Editorial", and not a work."""
        return len(self.text) < 50 and bool(_SECTION.fullmatch(self.folded))


def read_title(title: str) -> Title:
    if len(title) > _LONGEST or not _MAY_BE_ANNOTATED.search(title.lower()):
        return Title(title)
    retracted = bool(_RETRACTED.search(title))
    text, role = _RETRACTED.sub("", _NOTE.sub("", title.replace("...", "…"))).strip(" ."), ""
    if cited := _CITES_ITS_ARTICLE.search(text):
        text, role = text[: cited.start()], "retraction notice" if "etraction" in cited[0] else "correction"
    for name, mark in _ROLE_MARKS.items():
        if mark.search(text):
            text, role = mark.sub("", text), name
            break
    return Title(text, role, retracted) if fold(text) else Title(title)


def translations(title: str) -> tuple[str, ...]:
    """Both titles, where Scopus gives the original in brackets after the English one."""
    return both.groups() if "[" in title and (both := _TRANSLATED.fullmatch(title[:_LONGEST])) else ()


def likeness(first: Title, second: Title) -> Likeness:
    if first.spellings & second.spellings:
        return Likeness.SAME if first.signs == second.signs else Likeness.VARIANT
    if one_is_cut(first, second):
        return Likeness.VARIANT
    ours, theirs = set(first.words), set(second.words)
    if 2 * len(ours & theirs) <= min(len(ours), len(theirs)) or max(len(first.text), len(second.text)) > _LONGEST:
        return Likeness.OTHER
    if first.words in second.parts or second.words in first.parts:  # a subtitle, or the name of a series, is missing
        return Likeness.VARIANT
    shorter, longer = sorted((first.words, second.words), key=lambda words: (len(words), words))
    changes = [
        ("".join(shorter[start:end]), "".join(longer[since:until]))
        for kind, start, end, since, until in SequenceMatcher(None, shorter, longer, autojunk=False).get_opcodes()
        if kind != "equal"
    ]
    changes = [(old, new) for old, new in changes if not _is_slip(old, new)]
    if not changes:
        return Likeness.VARIANT
    if len(shorter) >= 3 and not any(old for old, _ in changes):
        return Likeness.EXTENDED
    return Likeness.REWORDED if len(ours & theirs) > 0.6 * len(ours | theirs) else Likeness.OTHER


def one_is_cut(first: Title, second: Title) -> bool:
    return _is_cut_from(first, second) or _is_cut_from(second, first)


def is_respelled(first: Title, second: Title) -> bool:
    """Whether the titles agree word for word, apart from spelling."""
    pairs = zip(first.words, second.words, strict=False)
    return len(first.words) == len(second.words) and all(spelled_alike(ours, theirs, 0.65) for ours, theirs in pairs)


def spelled_alike(first: str, second: str, share: float) -> bool:
    """Whether at least this share of the two texts' characters match."""
    ours, theirs = sorted((first[:_LONGEST], second[:_LONGEST]))  # the ratio depends a little on the order
    return SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= share


def words_of(text: str) -> list[str]:
    """Words in one spelling: American, with Greek letters by name, numbers as numerals, and no articles."""
    plain = fold(text) if text.isascii() else fold(text).translate(_GREEK)
    words = (_SYNONYMS.get(word, word) for word in _WORD.findall(plain) if word not in _FILLERS)
    return _BRITISH.sub("", " ".join(words)).replace("z", "s").split()


def letters(text: str) -> str:
    """`fold` without the spaces, in a fraction of its time."""
    plain = text if text.isascii() else _NOT_ASCII.sub(lambda run: fold(run[0]), text)
    return plain.encode().translate(None, _PUNCTUATION).lower().decode() or text


def title_letters(title: str) -> str:
    return letters(title.replace("++", "plusplus"))  # a sequel, not punctuation


def same_title(first: str, second: str) -> bool:
    """Whether two titles differ only in case, accents, spacing and punctuation."""
    return title_letters(first) == title_letters(second)


def _is_cut_from(short: Title, long: Title) -> bool:
    """Whether `short` is the opening of `long`, and ends in dots or, after many words, in the middle of one."""
    opening, whole = short.folded, long.folded
    if len(opening) < 20 or not whole.startswith(opening):
        return False
    return short.text.endswith(("…", "...")) or (len(opening) >= 60 and whole[len(opening) :][:1].isalpha())


def _is_slip(first: str, second: str) -> bool:
    """One letter added, lost or changed. Not at the start, where it tells "microvascular" from "macrovascular"."""
    if first == second:
        return True
    if abs(len(first) - len(second)) > 1 or len(first) < 4 or len(second) < 4:
        return False
    if first[:2] != second[:2] or not (first + second).isalpha():
        return False
    ours, theirs = ({word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} for word in (first, second))
    return not ours.isdisjoint(theirs)
