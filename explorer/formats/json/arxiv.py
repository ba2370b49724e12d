"""The arXiv metadata snapshot."""

from explorer.formats.records.values import as_text, dig
from explorer.formats.source import Row


def snapshot_to_row(entry: Row) -> Row:
    row = {name: value for name, value in entry.items() if name not in ("authors_parsed", "versions", "categories")}
    return row | {
        "authors": entry["authors_parsed"] or entry.get("authors"),
        "year": dig(entry, "versions", 0, "created") or entry.get("update_date"),
        "date": dig(entry, "versions", 0, "created"),
        "citation_names": (),
        "url": f"https://arxiv.org/abs/{entry['id']}" if entry.get("id") else "",
        "keywords": as_text(entry.get("categories")).split(),
    }
