"""The words in a fragment of LaTeX, which may be broken or only look like LaTeX.

pylatexenc supplies the symbols. Its parser is not used: it deletes unknown macros and everything after a bare `%`.
"""

import re
from functools import cache

from explorer.text.patterns import lazy_pattern

_FORMULA = r"(?:[^$\\]|\\.)+"
_DOLLARS = lazy_pattern(
    # A price is no formula: "$5 to $20" has a space before its second sign, and "$5-$20" a digit after it.
    rf"(?<!\\)(\$\$?)(?:(?!\s)({_FORMULA})(?<!\s)\1(?!\d)|(?!\d)(?=[^$]*?(?:\\[a-zA-Z]|[\^_])|[<>=+~-]\$)({_FORMULA})\1)"
)
_TOKEN = lazy_pattern(
    r"(?P<url>https?://(?:[^\s{}\\]|\\[_%#&])+)"
    r"|(?P<drop>\\(?:href|textcolor|color|begin|end|label|[hv]space)\*?\{[^{}]*\}|\\vphantom\{\\[{}]\}"
    r"|~(?=\\(?:cite|ref|url|foot)))"
    r"|\\(?P<accent>[\"'`^~=.]|[Hbcdkruv](?![a-zA-Z]))"
    r"(?: ?\{(?P<braced>\\[ij] ?|[^\W\d_])\}| ?(?P<bare>\\[ij](?![a-zA-Z]) ?|[a-zA-Z]))"
    r"|\\{1,2}(?=[a-z]+\{)(?P<command>[a-z]+)|\\(?P<macro>[a-zA-Z]+)(?P<space> ?)"
    r"|\\{1,2}(?P<escaped>[%&{}_#$])|\\(?P<sign>.)"
    r"|(?P<set>(?<![\^_}])\{(?![^{}]*[a-zA-Z]{4})[^{}\\,|]+[,|][^{}\\]+\})"
    r"|(?P<open>[\^_]?\{)|(?P<close>\})"
)
ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_SIGNS = dict.fromkeys("\\,;: ", " ") | dict.fromkeys("-!/()[]@", "") | {"|": "‖"}
_SILENT = lazy_pattern(
    r"em|it|bf|rm|sf|sl|sc|tt|cal|left|right|[bB]igg?[lr]?|small|tiny|[lL]arge|(?:script|footnote|normal)size|(?:no)?limits"
    r"|(?:display|text|script)style|(?:bf|md)series|(?:it|sc|up)shape|(?:tt|rm|sf)family|relax|protect|xspace|noindent|par"
    r"|item|newline|emph|(?:text|math)(?:bf|it|rm|sf|tt|sc|bb|cal|scr|frak)|boldsymbol|bm|(?:wide)?(?:tilde|hat)|bar|vec"
)
# Missing from pylatexenc's table, or spelled there in a way that nobody would search for.
_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textbackslash": "\\",
    "backslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textquotedbl": '"',
    "lbrace": "{",
    "rbrace": "}",
    "lVert": "‖",
    "rVert": "‖",
    "colon": ":",
    "over": "/",
    "sqrt": "√",
    "ne": "≠",
    "ie": "i.e.",
    "eg": "e.g.",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "dots": "…",
    "ldots": "…",
}
_FRACTIONS = {"frac", "dfrac", "tfrac", "nicefrac"}
_ASIDES = {"cite", "citep", "citet", "footnote"}
_OPERATORS = {"log", "ln", "exp", "min", "max", "sin", "cos", "tanh", "sup", "inf", "lim", "arg", "dim", "det"}


def without_latex(text: str) -> str:
    """One pass over the text. An unknown macro leaves its argument or, if it has none, its name."""
    text = _DOLLARS.sub(lambda formula: "{}" + (formula[2] or formula[3]).removeprefix("_") + "{}", text)
    if "\\textsuperscript" in text:
        text = re.sub(r"(?<=[\w)}])\\textsuperscript(?=\{[-−+]?\d)", "^", text)
    out: list[str] = []
    groups: list[tuple[int, str]] = []  # each open brace: its place in `out`, and what it is the argument of
    owner, done = "", 0
    for token in _TOKEN.finditer(text):
        if token.start() > done:
            out.append(text[done : token.start()])
            owner = ""
        done = token.end()
        if name := token["command"] or token["macro"]:
            has_argument = text.startswith("{", done) and not text.startswith("{}", done) and not token["space"]
            out.append(_macro(name, out[-1][-1:] if out else "", token["space"] or "", has_argument=has_argument))
            owner = name
        elif token["open"] or (token["set"] and owner):
            out += [token["open"][:-1] if token["open"] else "", ""]
            groups.append((len(out) - 1, out[-2] or owner))
            if token["set"]:
                out.append(token[0][1:-1])
            owner = _close(out, *groups.pop()) if token["set"] else ""
        elif token["close"]:
            owner = _close(out, *groups.pop()) if groups else ""
        else:
            out.append(_literal(token))
            owner = ""
    return "".join(out) + text[done:]


def _close(out: list[str], start: int, owner: str) -> str:
    """End a group, bracketing it where its braces carried meaning. Returns the owner of a group that follows."""
    if owner in _ASIDES:
        out[start] = " ("
        out.append(")")
    elif owner in _FRACTIONS or owner in ("^", "_", "/", "sqrt"):
        inside = "".join(out[start : start + 8])
        if len(out) - start > 8 or not re.fullmatch(r"[-√]?[\w.]*|.", inside[:40]):
            out[start] = "("
            out.append(")")
    if owner in _FRACTIONS:
        out.append("/")
        return "/"
    return ""


def _macro(name: str, before: str, space: str, *, has_argument: bool) -> str:
    if _SILENT.fullmatch(name):
        return " " if name in ("par", "item", "newline") or (space and before.isalnum()) else ""
    if symbol := "" if name in _OPERATORS else _SYMBOLS.get(name) or _symbols().get(name, ""):
        is_letter = len(name) <= 2 and symbol.isalpha() and symbol < "\u0250"
        return symbol if is_letter else symbol + space  # the space in "Stra\ss e" only ends the name
    if has_argument and name not in _OPERATORS:
        return ""
    if name[0] == "n" and name[1:2].isupper():  # an escaped line end before a sentence
        return f" {name[1:]}{space}"
    return (" " if before.isalnum() else "") + name + (" " if has_argument else space)


def _literal(token: re.Match[str]) -> str:
    if token["url"]:
        return token["url"].replace("\\", "")
    if token["accent"]:
        letter = (token["braced"] or token["bare"]).strip("\\ ")
        return letter + ACCENTS[token["accent"]]
    if token["drop"]:
        return " " if token[0].startswith(("~", "\\begin", "\\end")) else ""
    return token["set"] or token["escaped"] or _SIGNS.get(token["sign"], token["sign"])


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    texts = {spec.macroname: spec.simplify_repl for spec in get_default_latex_context_db().iter_macro_specs()}
    return {name: text for name, text in texts.items() if isinstance(text, str) and len(text) == 1}
