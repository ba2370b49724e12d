"""CSL-JSON, as Zotero, Mendeley and Crossref write it. Most of its names are in the common table."""

from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import fullest_date
from explorer.formats.records.values import dig
from explorer.formats.source import Row


def item_to_row(item: Row) -> Row:
    # With a venue column in place, "source" is not taken for one: here it names the catalogue.
    row: Row = {"venue": ""} | item
    if row.get("id") and (key := row.pop("citation-key", None)) and key != row["id"]:
        row["aliases"] = [key]
    # Crossref's list of cited works is many times the size of the rest, so only its ids are kept.
    cited = row.pop("reference", None)
    copied = {
        "date": fullest_date(*(row.get(name) for name in ("issued", "published", "published-print", "date"))),
        "references": cited or row.get("references"),
        "citation_count": row.get("is-referenced-by-count", row.get("citation_count")),
        "collections": row.get("collections"),
    }
    # CSL's note is not the user's: it is Zotero's Extra.
    kept = {f"extra.{name}": row.pop(name) for name in (*copied, "note") if name in row}
    return row | kept | copied | dict(EXACT)


def is_item(value: Row) -> bool:
    has_names_in_parts = "type" in value and isinstance(dig(value, "author", 0), dict)
    return has_names_in_parts or "issued" in value or "container-title" in value or "citation-key" in value
