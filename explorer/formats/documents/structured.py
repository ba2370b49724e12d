"""Telling text in some program's format from a list that a person typed, so that its lines are not stored as papers."""

import re
from collections import Counter
from itertools import starmap, zip_longest

from explorer.formats.records.columns import names_title, plan_columns
from explorer.identity.identifiers import parse_identifier

_SAMPLE_LINES = 400
_LONGEST_CODE = 300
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
# A tag, or a word or two, that opens a line and is set off from its text in any way, or that stands alone.
_LABEL = re.compile(
    r"\W{0,3}(?:([A-Z][A-Z\d])(?![\w'’])"
    r"|([^\W\d][\w ]{1,25}?)(?:\s*[^\w\s'’]+(?:\s|$)|\s*[:=|>\]}】]|\s\s|\t|$))"
)
_TAGS = {"T1": "title", "A1": "authors", "N2": "abstract", "JN": "venue", "YR": "year", "PU": "venue", "KW": "keywords"}
_ODD_TAG = re.compile(r"[A-Z][A-Z\d]{1,3}(?:[-=|/]\s|\s\s|\t)|[A-Z]{2,12}:(?=\w)|\d{3} .*\$[a-z]")
_NEAR = 15  # lines


def is_structured(head: str) -> bool:
    """Whether most lines look like code, or keep opening with keys that a plain list does not have."""
    sample = head.split("\n")[:_SAMPLE_LINES]
    if _has_tagged_title([line for line in sample if line.strip() and not line[0].isspace()]):
        return True
    pairs = [(_without_marker(line.strip()), below) for line, below in zip_longest(sample, sample[1:], fillvalue="")]
    pairs = [(line, below) for line, below in pairs if _has_content(line)]
    if len(pairs) < 2:
        return False
    keys = Counter(filter(None, starmap(_key, pairs)))
    unknown = Counter({key: count for key, count in keys.items() if not _is_understood(key)})
    repeated = [count for count in unknown.values() if count > 1]
    if any("title" in plan_columns((key,)) for key in keys if key not in unknown):  # a list with labels of its own
        return 2 * (unknown.total() if len(unknown) > 2 else sum(repeated)) > len(pairs)
    code = sum(bool(_CODE.match(line)) for line, _ in pairs if len(line) <= _LONGEST_CODE)
    # One record alone repeats nothing, but its keys name fields, or are signs.
    telling = [key for key in unknown if plan_columns((key,)) or not key[0].isalnum()]
    has_keys = (len(repeated) > 1 and 4 * sum(repeated) > len(pairs)) or (
        len(telling) > 1 and 2 * unknown.total() > len(pairs)
    )
    tags = [tag[0] for line, _ in pairs if (tag := _ODD_TAG.match(line[:100]))]
    return has_keys or (2 * code > len(pairs) > 2) or (len(set(tags)) > 1 and 2 * len(tags) > len(pairs))


def _has_tagged_title(lines: list[str]) -> bool:
    """Whether a title and another field are labelled in a way that a plain list does not read, however few they are."""
    fields = [_field_labelled(line[:100]) for line in lines[: 3 * _NEAR]]
    if "title" not in fields:
        return False
    place = fields.index("title")
    near = slice(max(0, place - _NEAR), place + _NEAR)
    if not re.match(r"\W*\w[\w ]*\**\s?[:：]", lines[place]) or lines[place].startswith("T1"):
        return bool(set(fields[near]) - {"", "title"})
    # "TI:" is read as a label, but not the "JN:" or "PB:" that a database writes beside it.
    keys = (_key(line, "") for line in lines[near])
    return lines[place].startswith("TI:") and any(len(key) == 3 and not _is_understood(key) for key in keys)


def _field_labelled(line: str) -> str:
    if not (label := _LABEL.match(line)):
        return ""
    field = next(iter(plan_columns((name := label[1] or label[2],))), _TAGS.get(name, ""))
    return "" if field == "title" and not (names_title(name) or name in _TAGS) else field


def _has_content(line: str) -> bool:
    """A rule says nothing either way, and nor does a link or DOI."""
    is_link = line.startswith(("http://", "https://")) or parse_identifier(line)
    return line[:1] in ("{", "}", "]") or (any(map(str.isalnum, line)) and not is_link)


def _without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := _LIST_MARKER.match(line)) else line


def _key(line: str, below: str) -> str:
    """Some formats put a field's name on a line of its own, with its text indented below."""
    if key := _KEY.match(line):
        return key[0].strip("*_")
    return f"{line}\n" if len(line) < 25 and below[:1] in (" ", "\t") and not line.endswith(".") else ""


def _is_understood(key: str) -> bool:
    """A plain list may have labels such as "Title:", and an abstract headings such as "Methods:"."""
    return bool(_SECTION.match(key) or (key[0].isalpha() and key[-1] in ":：" and plan_columns((key,))))
