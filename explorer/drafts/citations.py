"""Signs of citing that are the same in every format: links, what may be a cite key, and citations typed by hand."""

import re

_TOKEN = r"\w++(?:[-:./+]\w++)*+"
_AFTER_AT = re.compile(rf"@\{{?({_TOKEN})")
_BRACED = re.compile(r"(?:\\([a-zA-Z]++)\*?)?\{([^{}]*+)\}")
_QUOTED = re.compile(r"[\"'`<]([^\"'`<>\n]*+)(?=[\"'`>])")
# Their argument is a word or a label, however much it looks like a key.
_NO_CITATION = re.compile(
    r"text[a-z]{2}|emph|underline|(?:sub)*(?:section|paragraph)|chapter|part|title|caption|keywords?|index|math\w+|text"
    r"|label|\w*ref|begin|end|input|include\w*|subfile|\w*from|\w*import|usepackage|documentclass|bibliography\w*|gls\w*"
)
_NAME = r"[^\W\d_a-z][^\W\d_]{1,30}"
_TYPED = {
    "author and year": re.compile(
        rf"\b{_NAME}(?: et al\.?,? \(?| (?:and|&) {_NAME},? \(?| \()(?:19|20)\d\d[a-z]?[),;]"
        rf"|[(;] ?{_NAME},? (?:19|20)\d\d[a-z]?[),;]|\b(?:19|20)\d\d #\d+"  # the last is EndNote's, unformatted
    ),
    "numbered": re.compile(r"(?<=[ a-z])\[[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3}){0,20}\]|[a-z]{3}[.,]\d{1,3}(?=[ ,–]|$)"),
}
_MONTH = re.compile(r"\b(?:Jan|Febr)uary|\b(?:March|April|May|June|July|August|October)\b|(?:em)ber\b")


def links_in(text: str) -> tuple[str, ...]:
    """Whatever may be a DOI, an arXiv id, a PMID or a link to a paper."""
    found = re.findall(r"(?i)\b(?:https?://|(?:arxiv|pmid): ?|abs/|10\.\d{4,9}/)[^\s{}<>\[\]\"]{1,300}", text)
    return tuple(dict.fromkeys(link.replace("\\", "").rstrip(".,;:)") for link in found))


def possible_keys(source: str, code: str = "") -> frozenset[str]:
    """What a command that we do not know may be citing, in a draft's live source and in the code that it runs.

    A key such as `ruiz2019` counts wherever it stands. One that is also a word, such as `bees`, counts only after an @,
    alone in braces, or alone in the code's quotes.
    """
    text = f"{source}\n{code}"
    found = {token for token in re.findall(_TOKEN, text) if re.search(r"[\d_:]|[a-z][A-Z]", token)}
    found.update(spelling for key in _AFTER_AT.findall(text) for spelling in (key, key.strip("_")))
    lists = [listed for command, listed in _BRACED.findall(text) if not _NO_CITATION.fullmatch(command)]
    for listed in [*lists, *_QUOTED.findall(code)]:
        items = [item.strip() for item in re.split("[,;]", listed)]
        if not any(" " in item for item in items):
            found.update(items)
    return frozenset(key for key in found if any(map(str.isalpha, key)))


def typed_citations(prose: str) -> dict[str, int]:
    """How many citations there are such as "(Ruiz, 2019)" and "[3]", by their form."""
    return {form: sum(not _MONTH.search(each) for each in pattern.findall(prose)) for form, pattern in _TYPED.items()}
