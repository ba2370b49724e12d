"""Forgetting the history, and with it whatever the user has taken out of an index."""

from collections.abc import Container
from dataclasses import replace

from explorer.storage.entry import Part
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.entries import forget_unused_sources, write_entries
from explorer.storage.sql.history import forget


def erase(db: Database) -> None:
    """Leave no trace in the database of removed papers, replaced notes, emptied collections or fetch queries."""
    with db.transaction():
        forget(db, "1")
        db.rows("DELETE FROM unclaimed_marks")
        db.rows("DELETE FROM settings WHERE name LIKE 'fetch %' OR name LIKE 'asked for references %'")
        _erase_from_records(db)
        forget_unused_sources(db)
        for table in ("authors", "citing"):  # a full-text index keeps deleted words until its runs are merged
            db.merge_runs(table)
    db.compact()


def _erase_from_records(db: Database) -> None:
    collections = db.collections()
    annotated = db.select_keys("records", """instr(records, '"note":') OR instr(records, '"collections":')""")
    for keys in chunks(annotated, 5000):
        erased = {}
        for key, entry in db.entries(keys).items():
            if (parts := tuple(_erased(part, collections) for part in entry.parts)) != entry.parts:
                erased[key] = replace(entry, parts=parts)
        write_entries(db, erased, {})


def _erased(part: Part, collections: Container[str]) -> Part:
    """Without the notes that its records came with if those were replaced, and with only these collections' names."""
    note = "" if "note" in part.edits else part.paper.note
    versions = []
    for version in part.versions:
        record = version.paper
        kept = tuple(name for name in record.collections if name in collections)
        record = replace(record, note=note if record.note == note else "", collections=kept)
        versions.append(replace(version, paper=record))
    if choices := part.edits.get("collections"):
        part = part.edited(collections={name: is_in for name, is_in in choices.items() if name in collections})
    return replace(part, versions=tuple(versions))
