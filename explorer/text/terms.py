"""Text as the keyword index sees it. Changing this needs a new `keyword_folder.VERSION`."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from explorer.text.markup import fold
from explorer.text.patterns import lazy_pattern

_STOP_LIST = """
a about above after again against all also am an and any are as at be because been before being below between both but
by can could did do does doing done down during each either et al etc few for from further had has have having he her
here hers him his how however i if in into is it its itself just may me might more most much must my no nor not of off
on once only onto or other our ours out over own per same shall she should so some such than that the their theirs
them themselves then there therefore these they this those through thus to too under until up upon us very via was we
were what when where whether which while who whom whose why will with within without would yet you your
"""
_STOP_WORDS = frozenset(_STOP_LIST.split())
_ACRONYMS = {word.upper() for word in _STOP_WORDS if len(word) > 1} - {"AND", "OR", "NOT", "THE", "OF", "FOR", "WITH"}
"""Stop words that mean something else in capitals, such as NO, WHO, US and ALL."""
_LETTERED = ("vitamin", "hepatitis", "influenza", "type", "class", "phase", "stage", "grade", "group", "complex")
"""After these, "a" and "i" are labels, however they are written."""
_KEPT = "0kept"
"""Joined to a stop word that must not be dropped."""

CHINESE_AND_JAPANESE = "\u3040-\u30ff\u3400-\u9fff"
"""Each of these characters is a term."""
RUN_TOGETHER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
"""Thai, Lao, Burmese and Khmer, which have no spaces, and Korean, which joins particles to its nouns. Each pair of
neighbouring characters is a term, so that a word is found inside a longer run."""

_CHARACTER = lazy_pattern(f"[{CHINESE_AND_JAPANESE}]")
_RUN = lazy_pattern(f"[{RUN_TOGETHER}]+")
_SYLLABLE_WITH_PARTICLE = lazy_pattern(r"\b([\uac00-\ud7a3])(?:[은는이가을를의에와과도로]|에서|으로)\b")
_OTHER_ALPHABETS = lazy_pattern("[\u0300-\u1dff\u1f00-\u1fff]")  # tantivy takes accents off Latin letters only
_THAI_SIGNS = "\u0e47\u0e4c\u0e4e"  # tantivy would end a word at each
_CONTRACTION = re.compile(r"['’](?<=\w.)[st]\b", re.IGNORECASE)
_LABEL = re.compile(rf" [aiAI](?![a-z])\b(?i:{'|'.join(f'(?<={noun}..)' for noun in _LETTERED)})")
_CAPITALS = re.compile(
    r"[A-Z](?![a-z][a-z])(?<!\w.)"
    r"(?:[A-Z]*(?:[ ,:]+[A-Z]+\b){3,}"  # a heading in capitals is matched whole, and so left alone
    r"|[A-Z]*\b|(?<=H)e\b|(?<=A)s\b)"
)
_WORD_BEFORE = re.compile(r"(\w+)[ -]\Z")


def _splitter() -> TextAnalyzerBuilder:
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    return builder.filter(Filter.remove_long(60)).filter(Filter.lowercase()).filter(Filter.ascii_fold())


_WORDS = _splitter().build()
ANALYZER = _splitter().filter(Filter.custom_stopword(sorted(_STOP_WORDS))).filter(Filter.stemmer("english")).build()


def terms_of(text: str) -> list[str]:
    """The stems of a text's words, in order, without stop words. Letter case matters: "NO" is a term, "no" is not."""
    return ANALYZER.analyze(prepared(text))


def words_of(text: str) -> list[str]:
    """Every word of a text, in order, in lower case and without accents."""
    return _WORDS.analyze(spaced(text))


def spaced(text: str) -> str:
    """Make words of what the tokenizer would miss: the signs of C++, and scripts that do not set words apart."""
    text = text.replace("++", " plusplus ")
    if text.isascii():
        return text
    text = _OTHER_ALPHABETS.sub(lambda character: plain_letter(character[0]), text)
    text = _RUN.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} ", text)
    return _CHARACTER.sub(r" \g<0> ", text)


@cache
def plain_letter(character: str) -> str:
    """A letter in lower case and without accents; nothing for an accent or a tone mark, and a space for a sign."""
    return "" if unicodedata.combining(character) or character in _THAI_SIGNS else fold(character) or " "


def prepared(text: str) -> str:
    """The text for ANALYZER, with those stop words protected that are names here: "Hepatitis A", "WHO guidelines"."""
    if "'" in text or "’" in text:
        text = _CONTRACTION.sub("", text)  # or "it's" and "don't" would match "protein S" and "T cells"
    if not text.isascii():  # a Korean noun of one syllable is in no pair of its own
        text = _SYLLABLE_WITH_PARTICLE.sub(r"\1 \g<0>", text)
    text = _LABEL.sub(lambda label: label[0] + _KEPT, spaced(text))
    return _CAPITALS.sub(lambda word: word[0] + _KEPT if _is_name(word) else word[0], text)


def acronym_terms(text: str) -> list[str]:
    """The terms of those words that only their capitals tell from a stop word."""
    return [term for word in text.split() if word in _ACRONYMS for term in terms_of(word)]


def _is_name(word: re.Match[str]) -> bool:
    """Whether a stop word has capitals that neither the start of a sentence nor Title Case explains."""
    if word[0] not in ("A", "I", "He", "As"):
        return word[0] in _ACRONYMS
    before = _WORD_BEFORE.search(word.string[max(0, word.start() - 20) : word.start()])
    after = word.string[word.end() : word.end() + 2]
    if after[:1] in ("", "-", "/", "*"):  # "A/B testing"
        return True
    if not before or after[1:].isupper() or after[:1] in ("'", "’"):
        return False
    if len(word[0]) > 1:  # a chemical element: "uptake of As"
        return before[1].islower()
    is_heading = before[1].isupper() and len(before[1]) > 4  # "METHODS A total of"
    return not is_heading and before[1].lower() not in _STOP_WORDS  # "here I show"
