"""A paper's own DOI among those printed on its first page, which may be of its data, its volume or another paper."""

import re

_DOI = re.compile(r"(?i)(?:doi\.org/|\bdoi[:/ ]\s*|Digital Object Identifier:?\s*)(10\.\d{4,9}/[^\s\ufffe]+)")
_PLACEHOLDER = re.compile(r"(?i)xxx|nnn|1122445|\.doi$")  # left from a template, and so the same in many papers
# Zenodo, Dryad, figshare, OSF, Mendeley Data, PANGAEA, ICPSR, IEEE DataPort, GBIF, Hugging Face, Code Ocean, PhysioNet,
# Kaggle, OpenNeuro, the UK Data Service, 4TU, TCIA, UCI, protocols.io, CRAN, any Dataverse, and funders' ids.
_REPOSITORIES = re.compile(
    r"(?i)10\.(?:5281|5061|6084|17605|17632|1594|3886|21227|15468|57967|24433|13026|34740|18112|5255|4121|7937|24432"
    r"|17504|32614|7910|13039)/|zenodo|dryad|figshare|/dvn/"
)
_WHOLE_VOLUME = re.compile(
    r"(?i)\b(?:proceedings|volume|book|issue|series|supplement|collection|conference|journal|data ?(?:set)?|software"
    r"|code)(?:'s|’s)?[ -]DOI\b|\bDOI (?:of|for) (?:the|this) (?!article|paper|chapter)"
)
_OTHER_WORK = re.compile(
    r"(?i)\b(?:data(?: ?sets?)?|code|software|materials?|models?|scripts?)\b[^.]{0,100}"
    r"\b(?:available|deposited|archived|released|found|hosted)\b|\b(?:erratum|corrigendum|correction|reply) to\b"
    r"|\bcomment(?:ary)? on\b|\boriginal article\b.{0,30}\b(?:found|available)|\bextend(?:s|ed version of)\b"
    r"|\b(?:preliminary|earlier|shorter) version\b|\bsee also\b"
)
_BOOK_DOI = re.compile(r"10\.\d+/97[89][\d-]{10,14}")  # an ISBN with no chapter's number after it


def own_doi(text: str) -> str:
    """The first DOI that nothing marks as another work's; empty if there is none. A wrong one would merge papers."""
    after = 0
    for match in _DOI.finditer(text):
        doi = match[1].rstrip(").,;]")
        before = text[max(after, match.start() - 300) : match.start(1)]
        after = match.end()
        if not (
            _PLACEHOLDER.search(doi)
            or _REPOSITORIES.search(doi)
            or _BOOK_DOI.fullmatch(doi)
            or _WHOLE_VOLUME.search(" ".join(before.split()[-8:]))
            or _OTHER_WORK.search(_sentence_ending(before))
        ):
            return doi
    return ""


def _sentence_ending(text: str) -> str:
    """The words that lead up to a DOI: its own line, and the line above unless a sentence ends there."""
    *above, line = text.split("\n")[-2:]
    is_own_line = bool(re.match(r"(?i)\s*(?:DOI|Digital)", line)) or not above or above[0].rstrip().endswith(".")
    return line if is_own_line else f"{above[0]} {line}"
