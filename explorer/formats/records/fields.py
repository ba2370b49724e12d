"""From a row of any format to a tidy paper."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.citation import CITATION_FIELDS
from explorer.formats.records.citation_columns import take_citation
from explorer.formats.records.columns import column_key, plan_columns, plan_side_columns
from explorer.formats.records.dates import as_date, fullest_date
from explorer.formats.records.leftovers import leftovers
from explorer.formats.records.names import author_fields, is_name
from explorer.formats.records.references import as_references
from explorer.formats.records.values import as_digits, as_list, as_text, is_nothing, plain
from explorer.identity.identifiers import Identifier, parse_identifier
from explorer.paper import Paper
from explorer.text.markup import clean

_NO_ABSTRACT = re.compile(
    r"\W*(?:(?:an? |the )?abstract(?: is)?(?: (?:not |un)(?:available|provided|found)| missing)?"
    r"|not (?:available|applicable)"
    r"|(?:this \w+ (?:has|does not have) |there is )?(?:no|an|without) (?:abstract|summary)(?: is)?"
    r"(?: (?:available|provided|found))?(?: for this \w+)?|unavailable|unknown|missing|empty|none|n/?a|tb[ad]"
    r"|international audience|kein abstract(?: verfügbar| vorhanden)?|暂?无(?:摘要)?)?\W*",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"(?:(?<=[.!?]) ?|(?<=[)\]”\"]) )(?:[(\[]?(?:(?:Crown )?Copyright:? ?)?"
    r"(?:©|Ⓒ|\([Cc]\) ?(?=\d{4}(?:[,.]? ?[A-Z]|\.?$)))"
    r"|\(?Copyright:? (?:\([Cc]\)|(?:19|20)\d\d(?:[,.]? (?:[A-Z]|by )|\.?$))|\(Psyc(?:INFO|Info) Database Record"
    r"|\[ABSTRACT FROM \w+\]|(?:This article is protected by copyright\. )?All rights reserved\.?$)"
)
_EBSCO_NOTICE = re.compile(r" ?Copyright of .{1,200}? is the property of .{1,200}? may not be copied")
_CATALOGUE_QUOTE = re.compile(r'"(?!")(.{40,})"\.? ?(?:--|—)(?: ?[\w ]{1,40}\.?)?')  # "…"--Provided by publisher.
_LONGEST_NOTICE = 500
_LIST_FIELDS = {"authors", "keywords", "aliases", "collections", "references", "citation_names"}
_TEXT_FIELDS = {"title", "abstract", "venue", *_LIST_FIELDS}
_ID_FIELDS = {"doi": "doi", "arxiv": "arxiv_id", "pmid": "pmid", "openreview": "openreview_id"}
_ID_CARRIERS = {"eprint", "ee", "entryid", "archiveid", "journal", "note", "howpublished", "pdfurl"}
_ID_CARRIERS |= {"volume", "issue", "number", "medium", "status"}
_CITATION_COLUMNS = {f"citation.{field}": field for field in CITATION_FIELDS}
_SEMICOLON = re.compile(r"(?<!&amp)(?<!&[lg]t)(?<!&#\d\d)(?<!&#\d{3})(?<!&#\d{4})[;；]")
_LABELLED_ID = re.compile(r"\b(?:PMID|arXiv|DOI): ?\S+")


def to_paper(row: Mapping[str, Any], *, columns: Mapping[str, str] | None = None) -> Paper:
    """Make a paper from named values. `columns` names the column of a field, as in `{"abstract": "Summary"}`.

    A column that no field takes, or whose value does not suit its field, is kept in `extra`.
    """
    row = {str(name): value for name, value in row.items()}
    rest, plan = dict(row), plan_columns(tuple(row), columns)
    extra = plain(rest.pop("extra")) if isinstance(rest.get("extra"), Mapping) else {}
    earlier = plain(rest.pop("original")) if isinstance(rest.get("original"), Mapping) else {}
    cited = plain(rest.pop("citation")) if isinstance(rest.get("citation"), Mapping) else {}
    cited |= {_CITATION_COLUMNS[name]: plain(rest.pop(name)) for name in row if name in _CITATION_COLUMNS}
    fields: dict[str, Any] = {}
    original: dict[str, str] = {}
    found: list[Identifier] = []
    for field, names in plan.items():
        for name in names:
            raw = plain(rest[name])
            if not raw and raw != 0:
                del rest[name]
                continue
            value = _read(field, raw)
            if value is not None or is_nothing(raw) or (field in _TEXT_FIELDS and not isinstance(raw, dict)):
                del rest[name]
            if field in ("title", "abstract") and (received := _received(field, raw, value or "", earlier)):
                original[field] = received
            if isinstance(value, Identifier):
                found.append(value)
            elif value is not None:
                fields[field] = value
            if value is not None:
                break
    fields = _completed(fields, row)
    extra |= {plain(name).removeprefix("extra."): plain(raw) for name, raw in rest.items()}
    extra = {name: value for name, value in extra.items() if value not in (None, "", [], {})}
    for identifier in (*found, *_mentioned(fields, cited | extra)):
        if identifier.kind in _ID_FIELDS:
            fields.setdefault(_ID_FIELDS[identifier.kind], identifier.value)
    extra = leftovers(extra, fields)
    citation = take_citation(cited, extra, fields.get("venue", ""))
    return Paper(**fields, citation=citation, extra=extra, original=original)


def tidy(paper: Paper) -> Paper:
    """Normalise a paper that was built or changed by hand, as if it had been read from a file."""
    return to_paper(vars(paper))


def _read(field: str, raw: Any) -> Any:
    """The field's value, or None where `raw` holds none."""
    value = _READERS[field](raw) if raw or raw == 0 else None
    return value if value or value == 0 else None


def _completed(fields: dict[str, Any], row: Mapping[str, Any]) -> dict[str, Any]:
    """Add the fields that come from side columns, and settle those that depend on each other."""
    cells_of = {field: [plain(row[name]) for name in names] for field, names in plan_side_columns(tuple(row)).items()}
    month, day = (as_text(cells_of.pop(part, None)) for part in ("month", "day"))
    # The year's column may hold a whole date.
    year = fields.pop("year", "")
    year = int(year) if year.isdigit() else year
    if date := fullest_date(year, fields.pop("date", ""), *cells_of.pop("date", ()), month and f"{year} {month} {day}"):
        fields |= {"year": int(date[:4]), "date": date}
    for field, cells in cells_of.items():
        values = (_read(field, raw) for raw in cells if raw == 0 or not is_nothing(raw))
        if field not in fields and (value := next((value for value in values if value is not None), None)) is not None:
            fields[field] = value
    names = author_fields(fields.pop("authors", ()), fields.pop("citation_names", ()))
    return fields | names


def _received(field: str, raw: Any, text: str, earlier: Mapping[str, Any]) -> str:
    """The text as it first arrived, if cleaning changed more than its spacing."""
    if field in earlier and _READERS[field](earlier[field]) == text:
        return as_text(earlier[field])
    received = as_text(raw)
    return received if text and received != text and received.split() != text.split() else ""


def _mentioned(fields: Mapping[str, Any], extra: Mapping[str, Any]) -> Iterator[Identifier]:
    """Identifiers outside the columns that are meant for them."""
    texts = [fields.get("url", ""), fields.get("id", ""), fields.get("venue", "")]
    for name, value in extra.items():
        if isinstance(value, str) and column_key(name) in _ID_CARRIERS:
            texts += value.splitlines()[:10]
        elif isinstance(value, str) and column_key(name) == "extra":  # where Zotero keeps what it has no field for
            texts += _LABELLED_ID.findall(value)
    for text in texts:
        # ACM's cite keys begin with 10.5555 where a paper has no DOI.
        if not text.startswith("10.5555/") and (identifier := parse_identifier(text)):
            yield identifier


def _line(raw: Any) -> str:
    text = clean(as_text(raw))
    return "" if is_nothing(text) else text


def _abstract(raw: Any) -> str:
    text = clean(as_text(raw))
    if text.startswith('"') and (quoted := _CATALOGUE_QUOTE.fullmatch(text)):
        text = quoted[1].strip()
    end = terms.start() if "Copyright of" in text and (terms := _EBSCO_NOTICE.search(text)) else len(text)
    while _may_have_notice(text, end) and (notice := _NOTICE.search(text, max(0, end - _LONGEST_NOTICE), end)):
        end = notice.start()
    return "" if end < 80 and (_NO_ABSTRACT.fullmatch(text[:end]) or is_nothing(text[:end])) else text[:end]


def _may_have_notice(text: str, end: int) -> bool:
    tail = text[max(0, end - _LONGEST_NOTICE) : end]
    return any(sign in tail for sign in ("©", "Ⓒ", "(c)", "(C)", "right", "ABSTRACT FROM", "(Psyc"))


def _verbatim(raw: Any) -> str:
    """An id or address, in which nothing is markup."""
    text = as_text(raw)
    if not text.isprintable():
        text = "".join(character for character in " ".join(text.split()) if character.isprintable())
    return " ".join(text.split())


def _id(raw: Any) -> str:
    return _restored_arxiv_id(str(raw)) if isinstance(raw, float) and not raw.is_integer() else _verbatim(raw)


def _url(raw: Any) -> str:
    text = _verbatim(raw[0] if isinstance(raw, list) else raw)
    return "" if is_nothing(text) else re.split(r"[;,]? (?=https?://)", text)[0]


def _restored_arxiv_id(text: str) -> str:
    """Put back the zeros that an arXiv id lost as a spreadsheet's number."""
    if match := re.fullmatch(r"(\d{1,2}(?:0[1-9]|1[0-2]))[.,](\d{1,5})", text):
        return f"{match[1]:0>4}.{match[2].ljust(5 if int(match[1]) > 1500 else 4, '0')}"
    return text


def _doi(raw: Any) -> Identifier | None:
    text = _verbatim(raw).replace("\\", "").replace("{", "").replace("}", "")
    return parse_identifier(text) or parse_identifier(text.partition(" ")[0])


def _openreview_id(raw: Any) -> Identifier | None:
    text = _verbatim(raw)
    return None if is_nothing(text) else parse_identifier(f"openreview:{text}") or parse_identifier(text)


def _authors(raw: Any) -> list[Any]:
    """The authors one by one, as they are written; nothing if none of them is a name."""
    items = [raw] if isinstance(raw, dict) else as_list(raw)
    people = split_authors(as_text(raw)) if items is None else items
    return people if any(map(is_name, people)) else []


def _keywords(raw: Any) -> tuple[str, ...]:
    if (items := as_list(raw)) is None:
        text = as_text(raw)
        items = [text] if ";" in text else re.split("[,，、|\n]", text)
    words = (_line(word) for item in items for word in _SEMICOLON.split(as_text(item)))
    return tuple(dict.fromkeys(filter(None, words)))


def _items(raw: Any) -> tuple[str, ...]:
    items = as_list(raw)
    return tuple(filter(None, map(_verbatim, as_text(raw).split(";") if items is None else items)))


_READERS: dict[str, Callable[[Any], Any]] = {
    "id": _id,
    "title": _line,
    "abstract": _abstract,
    "authors": _authors,
    "year": as_date,
    "venue": _line,
    "url": _url,
    "doi": _doi,
    "arxiv_id": lambda raw: parse_identifier(_restored_arxiv_id(_verbatim(raw))),
    "pmid": lambda raw: parse_identifier(as_digits(_verbatim(raw)), bare_pmid=True),
    "openreview_id": _openreview_id,
    "keywords": _keywords,
    "aliases": _items,
    "mark": lambda raw: mark if (mark := _verbatim(raw).lower()) in ("liked", "disliked", "seen") else None,
    "date": as_date,
    "collections": lambda raw: tuple(dict.fromkeys(_items(raw))),
    "note": lambda raw: re.sub(r"\r\n?", "\n", as_text(raw)).strip(),
    "references": as_references,
    "citation_count": lambda raw: int(text) if re.fullmatch(r"[0-9]{1,9}", text := as_digits(as_text(raw))) else None,
    "citation_names": lambda raw: [as_text(name).strip() for name in as_list(raw) or as_text(raw).split(";")],
}
