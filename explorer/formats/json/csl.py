"""CSL-JSON, as Zotero, Mendeley and Crossref write it. Most of its names are in the common table."""

from explorer.formats.records.citation import CITATION_FIELDS, NAME_FIELDS
from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import fullest_date
from explorer.formats.records.values import dig
from explorer.formats.source import Row

# A `status` is as often the reader's, such as "to read", as the work's.
_CHECKED = ("type", "ISBN", "ISSN", "status")


def item_to_row(item: Row) -> Row:
    # With a venue column in place, "source" is not taken for one: here it names the catalogue.
    row: Row = {"venue": ""} | item
    if row.get("id") and (key := row.pop("citation-key", None)) and key != row["id"]:
        row["aliases"] = [key]
    # Crossref's list of cited works is many times the size of the rest, so only its ids are kept.
    cited = row.pop("reference", None)
    row["citation"] = take_csl_citation(row)
    sides = {
        "date": fullest_date(*(row.get(name) for name in ("issued", "published", "published-print", "date"))),
        "references": cited or row.get("references"),
        "citation_count": row.get("is-referenced-by-count", row.get("citation_count")),
        "collections": row.get("collections"),
    }
    # CSL's note is not the user's: it is Zotero's Extra.
    kept = {f"extra.{name}": row.pop(name) for name in (*sides, "note") if name in row}
    return row | kept | sides | dict(EXACT)


def take_csl_citation(item: Row) -> Row:
    """Remove and return the fields that a paper's `citation` has too. Its type, ISBN and ISSN are checked first."""
    found = {name: item.pop(name) for name in CITATION_FIELDS if name in item and name not in _CHECKED}
    if "event-place" in item and item["event-place"] == found.get("publisher-place"):
        del item["event-place"]
    return {name: [value] if name in NAME_FIELDS and isinstance(value, str) else value for name, value in found.items()}


def is_item(value: Row) -> bool:
    has_names_in_parts = "type" in value and isinstance(dig(value, "author", 0), dict)
    return has_names_in_parts or "issued" in value or "container-title" in value or "citation-key" in value
