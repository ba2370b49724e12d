"""The one table of field names: what each database, reference manager and personal sheet calls a paper's fields."""

import re
import textwrap
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from explorer.errors import InvalidArgument
from explorer.text.markup import fold

# Best first: a field takes the first of its columns that holds a usable value. Case, accents, spaces and punctuation
# do not count. The names after a bar could mean something else, so they count only when there is no other.
_NAMES = {
    "id": "id, citation key, cite key, bibtex key, bibkey, paper id | key, article id, doc id, uid",
    "title": """title, document title, article title, paper title, item title, primary title, title primary,
        titles, ti, titel, titre, titulo, titolo, tytul, название, 标题, 题目, 题名, 篇名, 论文标题,
        论文题目, 论文名称, 文献标题, 標題, 題目, タイトル, 제목
        | paper name, paper, article, article name, publication title, display name, name, 论文""",
    "abstract": """abstract, abstract note, abstract text, paper abstract, article abstract, abstracts, ab,
        zusammenfassung, kurzfassung, resume, resumen, resumo, riassunto, samenvatting, аннотация, 摘要,
        论文摘要, 内容摘要, 抄録, 要旨, 초록
        | summary, summaries, abs, notes abstract, description, synopsis, text, contents, content, 简介""",
    "authors": """author full names, authors, author, author names, author name, author list, paper authors,
        authors primary, creators,
        creator, au, autor, autoren, autores, auteur, auteurs, autori, verfasser, авторы, 作者, 著者, 저자
        | author string, authorships author display name, authorships raw author name, first author""",
    "year": """year, publication year, pub year, year published, published year, year of publication, py, jahr,
        erscheinungsjahr, annee, ano, anno, jaar, год, 年份, 年, 发表年份, 出版年, 年度, 연도,
        publication date, pub date, date published, published date,
        date of publication, published, published at, issued, date, cover date, datum, fecha,
        发表时间, 发表日期, 日期 | submitted, created""",
    "venue": """venue, journal, journal title, source title, publication title, container title, journal name,
        journal book, book title, conference, conference name, conference title, proceedings title, publication venue,
        publication name, published in, periodical full, secondary title,
        so, zeitschrift, konferenz, revue, revista, rivista, журнал,
        期刊, 会议, 刊名, 文献来源, 期刊名称
        | periodical abbrev, primary location source display name, publication, source, quelle, 来源""",
    "url": """url, link, article url, paper url, paper link, external url, source linkout, full text link, document url,
        链接, 网址, enlace, lien | pdf link, pdf url, urls, uri, website""",
    "doi": "doi, doi link, doi url, item doi, article doi, di",
    "arxiv_id": "arxiv id, arxiv, arxiv link, arxiv url, arxiv number",
    "pmid": "pmid, pubmed id, medline pmid, pubmed",
    "openreview_id": "openreview id, openreview, openreview url",
    "keywords": """keywords, author keywords, keyword, manual tags, tags, index keywords, schlagworter, schlagworte,
        stichworter, mots cles, palabras clave, 关键词, 关键字, キーワード | categories""",
    "aliases": "aliases",
    "mark": "mark",
}
# A column of these may say more than its field can hold, as a reference list does, and then stays in `extra`.
_SIDE_NAMES = {
    "date": """date, publication date, pub date, date published, published date, date of publication, published,
        published at, issued, cover date, pub date free from, pub time, datum, fecha, 发表时间, 发表日期, 日期""",
    "collections": "collections",
    "note": "note, my note, my notes, personal notes",
    "references": "references, cited references, referenced works, reference",
    "citation_count": """citation count, cited by count, cited by, times cited, times cited wos core, cites,
        citing works count, article citation count, is referenced by count, num citations, n citation, citations,
        被引, 被引频次""",
}
# Parts of a date, and the ids by which Lens's reference lists name a paper.
_PART_NAMES = {"month": "month", "day": "day", "aliases": "lens id"}
FIELDS = (*_NAMES, *_SIDE_NAMES, "citation_names")
EXACT: Mapping[str, Any] = {"citation_names": ()}
"""A row with this key, such as one of our exports, has its `SIDE_COLUMNS` only under the names of their fields."""

_GLOSS = re.compile(r"^(?:dc|prism)[.:]|[(\[（].*|[-/ ][\u3040-\u9fff]+$")

Plan = dict[str, list[str]]
"""For each field, the columns that may hold it, best first."""


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name as it is compared."""
    return fold(name).replace(" ", "")


def _keys(names: str) -> list[str]:
    return [column_key(name) for name in names.split(",") if name]


_SURE = {field: _keys(names.partition("|")[0]) for field, names in _NAMES.items()}
_UNSURE = {field: _keys(names.partition("|")[2]) for field, names in _NAMES.items()}
SIDE_COLUMNS = {field: _keys(names) for field, names in (_SIDE_NAMES | _PART_NAMES).items()}


def plan_columns(names: tuple[str, ...], columns: Mapping[str, str] | None = None) -> Plan:
    """Match columns to fields. `columns` holds the user's own choices, from field to column, which come first."""
    return _plan(names, tuple(columns.items()) if columns else ())


@lru_cache(maxsize=512)
def plan_side_columns(names: tuple[str, ...]) -> Plan:
    """Match columns to the fields that may hold only a part of them."""
    if EXACT.keys() <= set(names):
        return {}
    columns = {column_key(name): name for name in reversed(names)}
    plan = {field: [columns[key] for key in keys if key in columns] for field, keys in SIDE_COLUMNS.items()}
    return {field: found for field, found in plan.items() if found}


def names_title(name: str) -> bool:
    """Whether a column of this name can only be the title."""
    return column_key(name) in _SURE["title"]


def check_fields(columns: Mapping[str, str]) -> None:
    """Refuse a choice of column for a field that papers do not have."""
    for field in columns:
        if field.lower() not in FIELDS:
            raise InvalidArgument(f"A paper has no field {field!r}. Use one of: {', '.join(FIELDS)}.")


@lru_cache(maxsize=512)
def _plan(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Plan:
    check_fields(dict(chosen))
    plan: Plan = {}
    for field, column in chosen:
        if found := [name for name in names if column_key(name) == column_key(column)]:
            plan[field.lower()] = [column if column in found else found[0]]
    if EXACT.keys() <= set(names):
        plan = {field: [field] for field in FIELDS if field in names and field not in _NAMES} | plan
    taken = {name for found in plan.values() for name in found}
    free: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: name not in FIELDS):
        if name not in taken:
            free.setdefault(column_key(name), []).append(name)
    # "Publication Title" is the journal beside a title, and the title where there is no other.
    steps = [(_SURE, "title"), (_UNSURE, "title"), *((table, field) for table in (_SURE, _UNSURE) for field in _NAMES)]
    for table, field in steps:
        if field not in plan and (found := [name for key in table[field] for name in free.pop(key, [])]):
            plan[field] = found
    # Labels with a gloss: "Abstract (English)", "Title-题名", "dc.title".
    missing = {key: field for field in _NAMES if field not in plan for key in _SURE[field]}
    for found in free.values():
        if (key := column_key(_GLOSS.sub("", found[0][:100]))) in missing:
            plan.setdefault(missing[key], []).extend(found)
    return plan


def describe_columns(names: Collection[str]) -> str:
    """The message for a table in which no text was found."""
    if len(names) == 1 and len(plan_columns(tuple(re.split("[,;\t]", "".join(names)[:2000])))) > 1:
        return 'each row is one cell. Add the file as it was downloaded, or split the cells with "Text to Columns".'
    found = textwrap.shorten(", ".join(names), 400, placeholder=", …")
    remedy = "Name them with --column title=NAME --column abstract=NAME, or columns= in Python."
    return f"no column is known as a title or abstract. Found: {found}\n{remedy}"
