"""What a user types after `fetch arxiv`, in the syntax of arXiv's query API."""

import re

from explorer.errors import InvalidArgument

_DIVIDED = {"astro-ph", "cond-mat", "cs", "econ", "eess", "math", "nlin", "physics", "q-bio", "q-fin", "stat"}
_UNDIVIDED = {"gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th", "math-ph", "nucl-ex", "nucl-th", "quant-ph"}
_FIELD = re.compile(r"(?:^|[\s(])(?:ti|au|abs|co|jr|cat|rn|id|all|submittedDate):\S")
_PUNCTUATION = ".:;?!'"
_OPERATORS = ("AND", "OR", "ANDNOT")
# Lucene's English stop words. arXiv does not index them, so a query that requires one finds nothing.
_STOP_WORDS = re.compile(
    "a|an|and|are|as|at|be|but|by|for|if|in|into|is|it|no|not|of|on|or|such|that|the|their|then|there|these|they|this"
    "|to|was|will|with",
    re.IGNORECASE,
)


def to_search(query: str) -> str:
    """Match any of the categories named, and all the other words and "quoted phrases".

    A query that names a field, such as `au:Hinton`, is already in arXiv's syntax and stays as it is.
    """
    if _FIELD.search(query):
        return query
    tokens = [token for token in re.findall(r'"[^"]*"|[^\s,"()]+', query) if re.search(r"\w", token)]
    # Among other words, "physics" and "math" are words, not archives.
    alone = all(_category(token) or token == "OR" for token in tokens)
    categories = {
        token: name for token in tokens if (name := _category(token)) and (alone or "." in token or "-" in token)
    }

    terms, operator = "", "AND"
    for token in tokens:
        if token in _OPERATORS:
            operator = token
        elif _STOP_WORDS.fullmatch(token.strip('"').strip(_PUNCTUATION)):
            continue
        elif token in categories and operator != "ANDNOT":
            operator = "AND"
        else:
            term = categories.pop(token, None) or _phrase(token)
            terms, operator = f"{terms} {operator} {term}" if terms or operator == "ANDNOT" else term, "AND"
    subjects = " OR ".join(categories.values())
    if terms.startswith(" ANDNOT") and subjects:
        return grouped(subjects) + terms
    if not (subjects or terms) or terms.startswith(" ANDNOT"):
        raise InvalidArgument(
            "Give arXiv a category, such as cs.LG, or words to search for. It ignores words like 'of'."
        )
    return f"{grouped(subjects)} AND {grouped(terms)}" if subjects and terms else subjects or terms


def grouped(search: str) -> str:
    """`search`, in brackets if it has several terms."""
    return f"({search})" if " " in search else search


def _category(token: str) -> str | None:
    archive, _, subject = token.lower().partition(".")
    if archive in _UNDIVIDED and not subject:
        return f"cat:{archive}"
    if archive not in _DIVIDED:
        return None
    if not subject or subject == "*":
        # Early papers are filed under plain astro-ph and cond-mat; math* would take in math-ph.
        return f"cat:{archive}*" if archive in ("astro-ph", "cond-mat") else f"cat:{archive}.*"
    return f"cat:{archive}.{subject.upper() if len(subject) == 2 else subject}"


def _phrase(token: str) -> str:
    words = token.strip('"') if token.startswith('"') else token.strip(_PUNCTUATION)
    return f"all:{words}" if words.isalnum() else f'all:"{words}"'
