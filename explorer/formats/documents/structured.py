"""Telling text in some program's format from a list that a person typed, so that its lines are not stored as papers."""

import re
from collections import Counter

from explorer.formats.records.columns import plan_columns

_SAMPLE_LINES = 400
_LIST_MARKER = re.compile(r"(?:[\[(（]?\d{1,5}[\])）、.:]|[-*•·–>]+(?=\s)|#+(?=\s))\s*")
# What opens a line of a record: "key:", "key =", "<key>", "[Key]", "%A", "#*", "=245" or "TI  ".
_KEY = re.compile(
    r"[^\s:=：]{1,30}(?: [^\s:=：]{1,20}){0,3}? ?[:=：](?!//)|[<\[{【][^<>\[\]{}【】]{1,30}[>\]}】]"
    r"|[%#.$=@\\!&~^|+][^\s{]?[a-z\d]{0,12}|[A-Z][A-Z\d]{1,3}(?=\s)|\d{3}(?=\s)|\w{1,30}(?=\t)"
)
_CODE = re.compile(
    r"[a-z_][\w.-]*+ ?[:=]|[\"'][\w -]++[\"'] ?[:=]|[<{}%\\@]|\[+[\w.-]++\]+$|\((?:def|:)|:\w|.*(?:[{};\[(]|[\"')\]],)$"
    r"|(?:import|from|def|class|return|function)\b.*[(=.]|\[?\d{4}-\d\d-\d\d[ T]\d\d:"
)
_SECTION = re.compile(
    r"(?i)\W*(?:background|context|importance|introduction|objective|aim|goal|purpose|motivation|method|material|design"
    r"|setting|participant|patient|intervention|main|measure|result|finding|discussion|limitation|conclusion"
    r"|interpretation|significance|implication|funding|availability|tl;?dr|note|comment|目的|方法|结果|结论)"
)


def is_structured(head: str) -> bool:
    """Whether most lines look like code, or keep opening with keys that a plain list does not have."""
    lines = [_without_marker(line.strip()) for line in head.split("\n")[:_SAMPLE_LINES]]
    lines = [line for line in lines if any(map(str.isalnum, line)) or line[:1] in ("{", "}", "]")]
    if len(lines) < 3:
        return False
    keys = Counter(filter(None, map(_key, lines)))
    unknown = Counter({key: count for key, count in keys.items() if not _is_understood(key)})
    repeated = [count for count in unknown.values() if count > 1]
    # One record alone repeats nothing, but its keys name fields, or are signs.
    telling = [key for key in unknown if plan_columns((key,)) or not key[0].isalnum()]
    has_labelled_text = any(_is_understood(key) and plan_columns((key,)).keys() & {"title"} for key in keys)
    if has_labelled_text and not any(
        line.startswith((" ", "\t")) and ":" in line[:20] for line in head.split("\n")[:50]
    ):
        return 2 * sum(repeated) > len(lines)
    is_code = 2 * sum(bool(_CODE.match(line[:300])) for line in lines if len(line) <= 300) > len(lines)
    has_keys = len(repeated) > 1 and 4 * sum(repeated) > len(lines)
    return is_code or has_keys or (len(telling) > 1 and 2 * unknown.total() > len(lines))


def _without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := _LIST_MARKER.match(line)) else line


def _key(line: str) -> str:
    """A short line counts whole, since some formats put a field's name on a line of its own."""
    if key := _KEY.match(line):
        return key[0]
    return f"{line}\n" if len(line) < 25 and not line.endswith(".") else ""


def _is_understood(key: str) -> bool:
    """A plain list may have labels such as "Title:", and an abstract headings such as "Methods:"."""
    return bool(_SECTION.match(key) or (key[0].isalpha() and key[-1] in ":：" and plan_columns((key,))))
