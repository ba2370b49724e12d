"""Plain text from text that may hold LaTeX, Markdown or HTML.

Abstracts mix the three with bare `%`, `&`, `$` and `<`, which a strict parser of any one of them takes for syntax and
deletes. So only what is surely markup is touched, and whatever is not understood stays as words.
"""

import re
import unicodedata
from functools import lru_cache

from explorer.text.latex import without_latex
from explorer.text.patterns import lazy_pattern

_PASSES = 6
_UNSEEN = lazy_pattern(
    r"\x1b\[[0-9;]*[A-Za-z]|"  # a terminal's colours
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LIGATURE = lazy_pattern("[\ufb00-\ufb06]")
_PIECE = lazy_pattern(r".{1,1000}\S{0,50}", re.DOTALL)

_BLOCKS = "p|br|hr|div|li|ul|ol|h[1-6]|tr|td|th|table|title|sec|section|abstract|abstracttext|blockquote|list|list-item"
_INLINE = "a|b|i|u|em|strong|sub|sup|inf|span|font|tt|code|small|scp?|italic|bold|underline|monospace|ext-link|uri"
_MATHML = "math|m[inos]|mrow|msu[bp]|mtext|tex|tex-math|formula|inline-formula"
_TAG = lazy_pattern(
    rf"<(?P<end>/?)(?P<name>(?:jats:|ns\d:)?(?:(?P<block>{_BLOCKS})|{_INLINE}|{_MATHML})|(?:jats|mml):[\w-]+)"
    r"""(?P<attributes>(?: [\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*) ?(?P<empty>/?)>""",
    re.IGNORECASE,
)
_SUPERSCRIPT = lazy_pattern(
    r"(?:(?<=[\w)\]>])|(?<=\d) (?=<sup>[-−–]?\d+</sup>(?!\w)))<(?:jats:)?sup>((?:[^<>]|</?(?:i|em|italic)>){1,60}+)"
    r"</(?:jats:)?sup>",
    re.IGNORECASE,
)
_NO_EXPONENT = lazy_pattern(r"st|nd|rd|th|e|er|TM|\W*|.*[-−–+]")  # 1st, a trade mark, a footnote's sign or a charge
_SUBSCRIPT = lazy_pattern(r"(?<=\d)<(?:jats:)?(?:sub|inf)>(?=\d)", re.IGNORECASE)
_MATHML_POWER = lazy_pattern(r"(<(?:mml:)?msup>\s*<([\w:]+)>(?:(?!</\2>).){1,200}</\2>)\s*")
_ENTITY = lazy_pattern(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_LINK = lazy_pattern(r"\[([^\[\]]+)\]\((https?://[^\s()\[\]]+)\)")
_EMPHASIS = (
    ("*", lazy_pattern(r"(?<![\d*\\])(\*{2,3})(?![\s*])([^*]+)(?<!\s)\1(?!\*)"), r"\2"),
    ("*", lazy_pattern(r"(?<![\w*\\/)}^{])\*(?![\s*,.)])([^*]+)(?<![\s^])\*(?!\*)"), r"\1"),
    ("_", lazy_pattern(r"(?<![^\s(])_(?=[^\W_])([^_]+)(?<![\s\\])_(?![\w{\\])"), r"\1"),
    ("`", lazy_pattern(r"(?<![`\\])``([^`]{1,200}?)(?:''|\")"), r"“\1”"),
    ("`", lazy_pattern(r"(?<![\w`\\])`(?!\s)([^`']+)(?<![\s\\])`(?![\w`])"), r"\1"),
)


def clean(text: str) -> str:
    """Remove markup and unprintable characters, and collapse white space. Idempotent, and linear in the length."""
    text = current = _printable(text)
    # Exports wrap one markup in another, such as HTML in entities, so each pass removes one layer.
    for _ in range(_PASSES):
        peeled = _peel(current)
        if peeled == current:
            return current
        current = _printable(peeled)
    return text


def fold(text: str) -> str:
    """The text for comparing: words of letters and digits in lower case, without accents, joined by single spaces."""
    if text.isascii():
        return b" ".join(text.encode().translate(_ASCII_FOLDS).split()).decode()
    return " ".join("".join(map(_fold_character, text)).split())


@lru_cache(maxsize=20_000)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    kept = (
        part if unicodedata.category(part)[0] in "LNM" else " " for part in parts if not unicodedata.combining(part)
    )
    return unicodedata.normalize("NFC", "".join(kept)).translate(_STROKES)


_STROKES = str.maketrans("øłđħı", "oldhi")
_ASCII_FOLDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))


def _printable(text: str) -> str:
    if not text.isprintable():
        text = " ".join(_UNSEEN.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    if not text.isascii():
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        # In pieces, since normalising is quadratic in a run of combining marks.
        text = "".join(unicodedata.normalize("NFC", piece) for piece in _PIECE.findall(text))
    return text.strip()


def _peel(text: str) -> str:
    if "<" in text:
        text = _without_tags(text)
    if "&" in text:
        text = _ENTITY.sub(_entity, text)
    if "(cid:" in text:  # what PDF extractors leave for a glyph that they cannot name; 173 is a soft hyphen
        text = re.sub(r"\(cid:\d+\)", " ", re.sub(r"\(cid:173\) ?", "", text))
    if "](" in text:
        text = _LINK.sub(lambda link: link[2] if link[1] in link[2] else f"{link[1]} ({link[2]})", text)
    for sign, pattern, replacement in _EMPHASIS:
        if sign in text:
            text = pattern.sub(replacement, text)
    return without_latex(text) if "\\" in text or "{" in text or "$" in text else text


def _without_tags(text: str) -> str:
    text = _SUBSCRIPT.sub(r"_\g<0>", _MATHML_POWER.sub(r"\1^", _SUPERSCRIPT.sub(_exponent, text)))
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["end"]} | {"p", "br", "hr", "li"}

    def replace(tag: re.Match[str]) -> str:
        if not (tag["name"].lower() in closed or tag["attributes"] or tag["empty"] or ":" in tag["name"]):
            return tag[0]  # a word, as in "the <table> token"
        return " " if tag["block"] else ""

    return _TAG.sub(replace, text)


def _exponent(superscript: re.Match[str]) -> str:
    """Without its caret, 10<sup>6</sup> would become 106."""
    text = _ENTITY.sub(_entity, _TAG.sub("", superscript[1])).strip()
    base = _TAG.sub("", superscript.string[max(0, superscript.start() - 40) : superscript.start()])[-1:].strip()
    would_join = base.isdigit() and text[:1].isdigit()
    if not base or (_NO_EXPONENT.fullmatch(text) and not would_join):  # an isotope's number has no base
        return superscript[0]
    return f"^{text}" if re.fullmatch(r"[-−–+]?[\w.,]*[-−–+]?", text) else f"^({text})"


def _entity(match: re.Match[str]) -> str:
    import html.entities  # a large table, which few queries need

    entity = f"&{match[1]};"
    known = entity[1] == "#" or entity[1:] in html.entities.html5
    return html.unescape(entity) if known else entity
