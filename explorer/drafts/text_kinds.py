"""Telling from its words what a piece of a manuscript is: a heading, a byline, a reference or running prose."""

import re

from explorer.text.sentences import sentences

_NUMBER = r"(?:(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\.?\s+)?"
REFERENCES = re.compile(
    rf"{_NUMBER}(?i:(?:notes and |list of |selected |supplementary )?r[eé]f[eéê]r[eéê]n(?:ces?|[ct]i[ae]s|zen|ser)"
    r"(?: list| cited| and notes| bibliogr\w+)?|bibliogra(?:phy|phie|f[ií][ae])|(?:works|literature|sources) cited"
    r"|cited (?:works|literature|references)|literatu(?:ur|ra|r|rverzeichnis)|quellenverzeichnis|kaynak(?:ça|lar)"
    r"|daftar pustaka|литература|(?:библиографический )?список(?: \w+)?? (?:литературы|источников)|библиография"
    r"|библиографический список|[参參引][考用]文[献獻]|참고 ?문헌)[:.]?"
)
ABSTRACT_WORDS = r"abstract|r[eé]sum[eé]n?|resumo|zusammenfassung|kurzfassung|аннотация|摘 ?要|要旨|초록"
ABSTRACT = re.compile(rf"(?i)(?:structured )?(?:{ABSTRACT_WORDS})(?: ?\([^()]{{1,40}}\))? ?[:.：]?")
RUN_IN_ABSTRACT = re.compile(rf"(?im)^(?:{ABSTRACT_WORDS}) ?[.:：—–] ?(?=\S)")
YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")

_USUAL = re.compile(
    r"(?:(?:\d+|[IVX]+)\.? +)?(?=[A-Z])(?i:summary|introduction|background|(?:related|previous|prior|future) works?"
    r"|(?:materials and )?methods?|methodology|experiments?|results(?: and discussion)?|discussion|conclusions?"
    r"|objectives?|findings|interpretation|limitations|acknowledge?ments?|(?:\w+ paper )?checklist"
    r"|(?:table of )?contents):?"
)
APPENDIX = re.compile(r"(?i:appendi(?:x|ces)|supplementary materials?|chapter \d+)\b(?: [A-Z\d]\.?)?[^.,]{0,70}")
_NUMBERED = re.compile(
    r"(?:[1-9]\d?(?:\.\d\d?){0,2}\.?|[IVX]+\.|[A-H](?:\.\d\d?){1,2}\.?) +[A-Z][^\W\d][^.,;=\d]{1,60}"
)
_FORMALITY = re.compile(
    rf"{_NUMBER}(?i:acknowledge?ments?\b.*|funding|authors?['’]? contributions?|(?:table of )?contents"
    r"|(?:competing|conflicts? of|declarations? of) interests?"
    r"|(?:impact|ethics|reproducibility|(?:data|code) availability) statement)"
)
CHECKLIST = re.compile(rf"{_NUMBER}(?i:(?:\w+ )?(?:paper )?checklist)")
# "[3] A. Ruiz", "3. Ruiz A," or "Ruiz, A.", and then a year.
_ENTRY = re.compile(
    r"(?:\[\d+\] ?\w|(?:\d+\. )?(?:[a-z]{2,3} )*(?:[^\W\da-z][\w'’-]+,? ){1,2}[A-ZА-Я]{1,3}[.,])"
    r".{0,600}?(?:[.,] |\()(?:19|20)\d\d"
)
_ABOUT_THE_PAPER = re.compile(
    r"(?i)\w@[\w-]{1,60}\.\w|corresponding author|correspondence(?: to| should| may| concerning|:)|for correspondence"
    r"|contributed equally|equal contribution|(?:present|current) address|in partial fulfil|\borcid\b"
    r"|^\W{0,3}(?:running (?:title|head)|short title|word count|authors?|affiliations?|received|submitted)\b[^:]{0,30}:"
)
_INSTITUTION = re.compile(
    r"(?i)\b(?:univ|depart[ae]?ment|dept|départ|dipart|in?stitu|school|college|facult|laborato|hospital|cent(?:re|er|ro)"
    r"|academy|observator|университет|институт)|大学|学院|研究[所院]|대학교"
)
_LINKING_WORDS = frozenset(["and", "of", "for", "the", "in", "at", "by", "de", "di", "du", "la", "van", "von", "und"])
_WORD = re.compile(r"[^\W\d_]{2,}|[A-Z]\.")
_IDEOGRAPH = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


def word_count(text: str) -> int:
    """Chinese and Japanese are counted by the character, as word processors do."""
    return len(_IDEOGRAPH.sub(" x ", text).split())


def sentence_count(text: str) -> int:
    """Full sentences only: not names, addresses, labels or code."""
    return sum(map(_is_sentence, sentences(text)))


def is_heading(line: str) -> bool:
    """Whether a line without markup reads like a section's heading."""
    return opens_usual_section(line) or looks_like(line, _NUMBERED, REFERENCES)


def opens_usual_section(line: str) -> bool:
    return looks_like(line, _USUAL, ABSTRACT, APPENDIX)


def looks_like(line: str, *patterns: re.Pattern[str]) -> bool:
    return len(line) < 100 and any(pattern.fullmatch(line) for pattern in patterns)


def is_too_long_for_a_heading(text: str) -> bool:
    return word_count(text) > 40 or (sentence_count(text) > 0 and (len(text) > 160 or _closing(text) in ".。"))


def is_formality(heading: str) -> bool:
    return looks_like(heading, _FORMALITY, CHECKLIST)


def is_reference(text: str) -> bool:
    """A sentence can open like an entry, as with "Vitamin D, which", but it goes on in plain words."""
    if not (entry := _ENTRY.match(text)):
        return False
    opening = re.split(r"[.“\"‘]", entry[0])[0]
    return sum(word.islower() and word not in _LINKING_WORDS for word in opening.split()) < 5


def is_byline_in_bold(heading: str) -> bool:
    """Capitals alone do not tell, since headings have them too."""
    return is_byline(heading) and bool(re.search(r"[,\d*†].", heading[2:]) or _INSTITUTION.search(heading))


def is_byline(text: str) -> bool:
    """Whether a paragraph near the title gives names, addresses or other facts about the paper."""
    full_sentences = sentence_count(text)
    if full_sentences or _ABOUT_THE_PAPER.search(text):
        return full_sentences < 3 and bool(_ABOUT_THE_PAPER.search(text))
    words = [word for word in _WORD.findall(text) if word not in _LINKING_WORDS]
    share = sum(not word.islower() for word in words) / max(1, len(words))
    if _INSTITUTION.search(text):
        return share >= 0.4
    return share >= 0.75 and sum(word[0].isupper() for word in words) >= 2


def _closing(text: str) -> str:
    """The last sign before any quotation mark or numbered citation."""
    return text.rstrip('"”’)]0123456789,–-[ ')[-1:] or " "


def _is_sentence(text: str) -> bool:
    words = text.split()
    if len(_IDEOGRAPH.findall(text)) >= 15:
        return text.endswith(("。", "！", "？", "."))
    plain = [word for word in words if (bare := word.strip(",.;:()")).isalpha() and not bare[0].isupper()]
    telling = sum(word not in _LINKING_WORDS for word in plain)
    is_closed = _closing(text) in ".!?"
    return len(words) >= (10 if is_closed else 20) and 3 * telling >= len(words)
