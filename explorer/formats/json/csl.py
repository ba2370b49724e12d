"""CSL-JSON, as Zotero, Mendeley and Crossref write it. Most of its names are in the common table."""

from explorer.formats.source import Row


def item_to_row(item: Row) -> Row:
    # With a venue column in place, "source" is not taken for one: here it names the catalogue.
    row: Row = {"venue": ""} | item
    if row.get("id") and (key := row.pop("citation-key", None)) and key != row["id"]:
        row["aliases"] = [key]
    row.pop("reference", None)  # Crossref's list of cited works is many times the size of the rest
    return row
