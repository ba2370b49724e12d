r"""Text as LaTeX that needs no package, in spellings that Zotero's importer knows too.

Zotero looks commands up in a fixed table, and shows the others as they are: `\textless`, `\ensuremath`, `\leq`.
"""

import re
import unicodedata
from functools import lru_cache

from explorer.text.latex import ACCENTS

_GREEK = r"""
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi
    π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda
    Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega
"""
# Zotero knows no command for these, so they are written as themselves, and pdfLaTeX is told what they mean.
_SIGNS = r"""
    ℓ\ell ≤\leq ≥\geq ≠\neq ≈\approx ∼\sim ∈\in ⊂\subset ∑\sum ∏\prod ∂\partial ∇\nabla √\surd ⋅\cdot ⋆\star ∗\ast
    ∘\circ ⊗\otimes ↔\leftrightarrow ⇒\Rightarrow ′\prime
"""
_SIGN_COMMANDS = {sign[0]: sign[1:] for sign in _SIGNS.split()}
_FORMULAS = {sign[0]: sign[1:] for sign in _GREEK.split()} | {"∞": r"\infty", "\\": r"\backslash"}
_LETTERS = dict(zip("ßøØłŁæÆœŒı", ("ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "i"), strict=True))
_SPELLINGS = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"\\{sign}{{}}" for sign in "~^"}
    | {sign: f"{{${_FORMULAS.get(sign, sign)}$}}" for sign in (*_FORMULAS, *"<>|")}
    | {letter: f"{{\\{command}}}" for letter, command in _LETTERS.items()}
    | {"‐": "-", "‑": "-", "−": "-", "‒": "–", "―": "—", "ʼ": "’"}
)
# BibTeX counts braces even where they are escaped, so one without a partner gets an unseen one.
_LONE_BRACES = {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"}
_MARKS = {mark: command for command, mark in ACCENTS.items() if command != "k"}  # \k needs the T1 font encoding
_LETTERS_ONLY = re.compile(r"[^\W\d_]+")
_MINOR_WORD = re.compile(  # those that stay in lower case in any title
    r"about|across|after|against|among|between|beyond|during|from|into|over|than|that|their|through|towards?|under"
    r"|using|versus|with(?:in|out)?|\w{1,3}"
)
_SPECIAL = re.compile(r"[^ -\"'-;=?-\[\]`-z]")


def escape(text: str) -> str:
    spellings = {} if re.fullmatch(r"[^{}]*+(?:\{[^{}]*+\}[^{}]*+)*+", text) else _LONE_BRACES
    return _SPECIAL.sub(lambda sign: spellings.get(sign[0]) or _character(sign[0]), text)


def escape_title(title: str, original: str = "") -> str:
    """Styles put a title in lower case, except what is in braces. `original` is the title as its file had it."""
    words = re.findall(r"(?:\{[^{}]{0,200}\}|\S)+", title)
    braced = {word for group in re.findall(r"\{([^{}]++)\}", original) for word in _LETTERS_ONLY.findall(group)}
    # In a title that does not capitalise every word, a capital marks a name.
    is_sentence = any(word.islower() and word.isalpha() and not _MINOR_WORD.fullmatch(word) for word in words)

    def is_name(place: int, word: str) -> bool:
        parts = _LETTERS_ONLY.findall(word)
        opens_a_sentence = not place or words[place - 1].endswith(":")
        is_marked = any(part in braced or part[0] in braced for part in parts)
        return word != word.lower() and not opens_a_sentence and (is_sentence or is_marked)

    return " ".join(_title_word(word, is_name(place, word)) for place, word in enumerate(words))


def signs_in(text: str) -> set[str]:
    """Those that need a `declaration`."""
    return _SIGN_COMMANDS.keys() & set(text)


def declaration(sign: str) -> str:
    """A @preamble with which pdfLaTeX can typeset the sign. It does what \\DeclareUnicodeCharacter does, anywhere."""
    name = rf"\csname u8:\detokenize{{{sign}}}\endcsname"
    return rf"@preamble{{{{\expandafter\gdef{name}{{${_SIGN_COMMANDS[sign]}$}}}}}}"


def _title_word(word: str, is_name: bool) -> str:
    text = escape(word)
    if (
        not is_name
        and all(part[1:] == part[1:].lower() for part in re.split(r"(?<=\w\w)-(?=[A-Z][a-z])", word))
        and (word[0].isascii() or not word[0].isupper())
    ):
        return text
    return f"{{{{{text}}}}}" if text[0] == "\\" else f"{{{text}}}"  # BibTeX takes {\... for one accented letter


@lru_cache(maxsize=4096)
def _character(character: str) -> str:
    """Other scripts are left as they are, for XeLaTeX and LuaLaTeX."""
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _MARKS:
        return f"{{\\{_MARKS[parts[1:]]}{{{parts[0]}}}}}"
    return _SPELLINGS.get(character, character if character.isprintable() else " ")
