"""Writing BibTeX that compiles."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import TextIO
from urllib.parse import quote

from explorer.formats.bibtex.fields import REMAINDER, VERBATIM, to_row
from explorer.formats.records.citation import Entry, citation_details, found_by, usual_kind
from explorer.formats.records.names import family_first, family_name
from explorer.formats.records.remainder import remainder
from explorer.paper import Paper
from explorer.text.latex import ACCENTS
from explorer.text.markup import fold

_KEY = re.compile(r"[A-Za-z0-9_:./+-]{1,100}")
_ESCAPES = {sign: f"\\{sign}" for sign in "&%$#_"} | {
    "\\": r"{\textbackslash}",
    "{": r"{\textbraceleft}",
    "}": r"{\textbraceright}",
    "~": r"{\textasciitilde}",
    "^": r"{\textasciicircum}",
    "<": r"{\textless}",
    ">": r"{\textgreater}",
    "|": r"{\textbar}",
}
_LETTERS = dict(zip("ßøØłŁæÆœŒı", ("ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "i"), strict=True))
_SYMBOLS = r"""
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi
    π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda
    Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega ℓ\ell ∞\infty ≤\leq ≥\geq ≠\neq ≈\approx ∼\sim ∈\in ⊂\subset ∑\sum ∏\prod
    ∂\partial ∇\nabla √\surd ⋅\cdot ⋆\star ∗\ast ∘\circ ⊗\otimes ↔\leftrightarrow ⇒\Rightarrow ′\prime
"""
_MATH = {symbol[0]: symbol[1:] for symbol in _SYMBOLS.split()}
_LOOKALIKES = {"‐": "-", "‑": "-", "−": "-", "‒": "–", "―": "—", "ʼ": "’"}
_MARKS = {mark: command for command, mark in ACCENTS.items() if command != "k"}  # \k needs the T1 font encoding
_IN_BOOKS = {"inproceedings", "incollection", "inbook", "conference"}
# These are read as something else, or refer to entries that may not be in the file.
_RESERVED = {"title", "subtitle", "author", "abstract", "year", "doi", "url", "ids", "crossref", "entrytype", REMAINDER}


def write(entries: Iterable[Entry], out: TextIO, *, taken_keys: Collection[str], complete: bool) -> None:
    """Entries whose keys are valid, and differ from each other and from `taken_keys` in any letter case.

    With `complete`, what BibTeX has no field for is written too.
    """
    taken = dict.fromkeys(map(str.lower, taken_keys), 1)
    for paper, details in entries:
        # BibTeX has no comments as such: it skips whatever stands between entries, up to the next @.
        out.writelines(f"% {line.replace('@', '(at)')}\n" for line in found_by(details))
        key = _unique(_key(paper), taken)
        kind = str(paper.extra.get("entrytype"))
        if not re.fullmatch("(?!comment|string|preamble)[a-z]+", kind):
            kind = usual_kind(paper.venue)
        authors = [_author(name) for name in paper.authors]
        fields = _fields(paper, kind, authors)
        if complete and (rest := remainder(paper, to_row(kind, key, fields, authors))):
            fields[REMAINDER] = quote(rest, safe=' ":,[]/()')
        lines = "".join(f",\n  {name} = {{{value}}}" for name, value in fields.items())
        out.write(f"@{kind}{{{key}{lines}\n}}\n\n")


def _key(paper: Paper) -> str:
    if _KEY.fullmatch(paper.id):
        return paper.id
    word = next((word for word in fold(paper.label).split() if len(word) > 3), "")
    family = family_name(paper.authors[0]) if paper.authors else ""
    return re.sub("[^a-z0-9]", "", fold(f"{family}{paper.year or ''}{word}"))[:60] or "paper"


def _unique(wanted: str, taken: dict[str, int]) -> str:
    key = wanted
    while key.lower() in taken:
        taken[wanted.lower()] += 1
        key = f"{wanted}-{taken[wanted.lower()]}"
    taken[key.lower()] = 1
    return key


def _fields(paper: Paper, kind: str, authors: list[str]) -> dict[str, str]:
    details = {name.replace("issue", "number"): _escape(value) for name, value in citation_details(paper).items()}
    fields = {
        "title": " ".join(map(_title_word, paper.title.split())),
        "author": " and ".join(authors),
        "booktitle" if kind in _IN_BOOKS else "journal": _escape(paper.venue),
        "year": str(paper.year or ""),
        **details,
        "doi": _address(paper.doi),
        "url": _address(paper.url),
        "eprint": paper.arxiv_id,
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "pmid": paper.pmid,
        "openreview": paper.openreview_id,
        "abstract": _escape(paper.abstract),
        "keywords": _escape(("; " if any("," in word for word in paper.keywords) else ", ").join(paper.keywords)),
        "ids": ", ".join(alias for alias in paper.aliases if _KEY.fullmatch(alias) and "/" not in alias),
        "mark": paper.mark or "",
    }
    for name, value in paper.extra.items():
        is_field = re.fullmatch(r"[a-z][a-z0-9_-]*", name) and name not in _RESERVED and not fields.get(name)
        if is_field and isinstance(value, str) and value.isprintable():
            fields[name] = re.sub(r"[{}]|\\+$", "", value) if name in VERBATIM else _escape(value)
    return {name: value for name, value in fields.items() if value.strip()}


def _title_word(word: str) -> str:
    """Styles put titles in lower case, except what is in braces."""
    text = _escape(word)
    return f"{{{text}}}" if word[1:] != word[1:].lower() or (word[0].isupper() and not word[0].isascii()) else text


def _author(name: str) -> str:
    if "," in name or re.search(r"(?i)(?:^| )(?:and|of|for)(?: |$)", name):
        return f"{{{_escape(name)}}}"
    family, *given = family_first(name).split(", ")
    return _escape(", ".join([family, *reversed(given)]))  # BibTeX wants a suffix before the given name


def _address(text: str) -> str:
    return re.sub(r"[{}\\]", lambda sign: quote(sign[0]), text)


def _escape(text: str) -> str:
    return "".join(map(_character, text))


@lru_cache(maxsize=4096)
def _character(character: str) -> str:
    """LaTeX that needs no package. Other scripts are left as they are, for XeLaTeX and LuaLaTeX."""
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in _LETTERS:
        return f"{{\\{_LETTERS[character]}}}"
    if character in _MATH:
        return f"{{\\ensuremath{{{_MATH[character]}}}}}"
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _MARKS:
        return f"{{\\{_MARKS[parts[1:]]}{{{parts[0]}}}}}"
    return _LOOKALIKES.get(character, character)
