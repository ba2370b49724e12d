"""Reading LaTeX without running it: commands' arguments, comments and conditionals."""

import re
from collections.abc import Callable

_UNSEEN = re.compile(
    r"(?P<keep>\\(?:url|href)\{[^{}\s]*\}|\\[^a-zA-Z])"
    r"|%[^\n]*(?:\n[ \t]*(?=\S))?"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{\[]).{0,200}?(?P=fence)"
    r"|\\begin\s*\{(?P<block>comment|[vV]erbatim|lstlisting|minted|filecontents)\*?\}"
    r"(?P<options>\[[^\[\]]*+\])?(?s:.*?)(?:\\end\s*\{(?P=block)\*?\}|\Z)"
)
_CONDITIONAL = re.compile(
    r"\\(?:newif\s*\{?\\if(?P<new>[a-zA-Z]+)\}?|let\s*\\(?:if)?(?P<let>[a-zA-Z]+)[\s=]*\\if(?P<to>true|false)"
    r"|if(?P<test>[a-zA-Z]*)|(?P<end>else|fi)|(?P<set>[a-zA-Z]+)(?P<value>true|false))(?![a-zA-Z])|\\\\"
)
# Not every \if… has a \fi: \iff is an arrow, and those of ifthen and etoolbox take arguments.
_PRIMITIVE = re.compile("|x|num|dim|odd|case|cat|defined|csname|[mhv]mode|pdf|xetex|luatex")
_OPTIONS = re.compile(r"\*?(?:\s{0,20}\[[^\[\]]{0,500}\]){0,2}")
_GAP = re.compile(r"[ \t]*\n?[ \t]*")


class Arguments:
    """Reads the arguments of commands in one text, whose braces it pairs once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._closes: dict[int, int] = {}
        opened = []
        for brace in re.finditer(r"\\.|[{}]", text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                self._closes[opened.pop()] = brace.start()

    def after(self, position: int, count: int) -> tuple[list[str], int]:
        """Up to `count` braced arguments, past any star and [options], and where they end."""
        found: list[str] = []
        while len(found) < count:
            start = self._past(_GAP, self._past(_OPTIONS, position))
            if start not in self._closes:
                break
            found.append(self._text[start + 1 : self._closes[start]])
            position = self._closes[start] + 1
        return found, position

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self._text, position)
        return match.end() if match else position


def rewrite(text: str, command: re.Pattern[str], change: Callable[[re.Match[str], Arguments], tuple[str, int]]) -> str:
    """Replace each outermost `command`. `change` gives the new text, and the position at which the old text resumes."""
    arguments, pieces, done = Arguments(text), [], 0
    while match := command.search(text, done):
        new, end = change(match, arguments)
        pieces += [text[done : match.start()], new]
        done = end
    return "".join(pieces) + text[done:]


def arguments_of(names: str, text: str) -> list[str]:
    """The first argument of each use of the commands that `names`, a pattern, matches."""
    found: list[str] = []

    def note(match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        given, end = arguments.after(match.end(), 1)
        found.extend(given)
        return "", end

    rewrite(text, re.compile(rf"\\(?:{names})(?![a-zA-Z])"), note)
    return found


def without_comments(source: str) -> str:
    """Code listings go too, but for their captions."""

    def kept(match: re.Match[str]) -> str:
        is_captioned = match["block"] == "lstlisting" and "caption" in (match["options"] or "")
        return f"\\lstset{{{match['options']}}}" if is_captioned else match["keep"] or ""

    return _UNSEEN.sub(kept, source)


def document_of(text: str) -> str:
    """What lies inside the document environment; all of a fragment that has none."""
    return re.split(r"\\end\s*\{document\}", re.split(r"\\begin\s*\{document\}", text, maxsplit=1)[-1], maxsplit=1)[0]


def switched(text: str, flags: dict[str, bool]) -> str:
    """Without what `\\iffalse` or a false `\\newif` flag hides. `flags` is kept up to date.

    Both branches of any other conditional stay, and so does a hidden one that never ends.
    """
    pieces, done = [], 0
    branches: list[bool | None] = []  # whether each open conditional shows its text, where that is known
    hiding = 0  # how many of them do not
    for match in _CONDITIONAL.finditer(text):
        was_hiding, test = hiding, match["test"]
        if test is not None and (test in flags or _PRIMITIVE.fullmatch(test)):
            branches.append(flags.get(test))
            hiding += branches[-1] is False
        elif match["end"]:
            shown = branches.pop() if branches else None
            hiding -= shown is False
            if match["end"] == "else":
                branches.append(None if shown is None else not shown)
                hiding += shown is True
        elif name := match["new"] or match["let"] or (match["set"] in flags and match["set"]):
            flags[name] = flags.get(name, False) if hiding else "true" in (match["to"], match["value"])
        else:
            continue
        if not was_hiding:
            pieces.append(text[done : match.start()])
        if not (was_hiding and hiding):
            done = match.end()
    return " ".join([*pieces, text[done:]])
