"""The tables of Zotero's database, as items and collections.

Types and fields are looked up by name and columns are named, because their numbers differ between installations.
"""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from explorer.errors import UnreadableFile

_LIVE = "NOT IN (SELECT itemID FROM deletedItems)"
_ITEMS = f"""
    SELECT itemID, libraryID, key, typeName
    FROM items JOIN itemTypesCombined USING (itemTypeID) JOIN libraries USING (libraryID)
    WHERE typeName NOT IN ('attachment', 'note', 'annotation') AND libraries.type != 'feed' AND itemID {_LIVE}
    ORDER BY itemID"""
# A type's own name for a common field is replaced by the common one: proceedingsTitle by publicationTitle.
_FIELDS = """
    SELECT itemID, fieldName, CAST(value AS TEXT)
    FROM itemData JOIN items USING (itemID) JOIN itemDataValues USING (valueID)
    LEFT JOIN baseFieldMappingsCombined AS mapping
        ON mapping.itemTypeID = items.itemTypeID AND mapping.fieldID = itemData.fieldID
    JOIN fieldsCombined ON fieldsCombined.fieldID = coalesce(baseFieldID, itemData.fieldID)"""
# Each type has one main kind of creator: a paper's author, a patent's inventor, a talk's presenter.
_CREATORS = """
    SELECT itemID, CASE WHEN primaryField THEN 'author' ELSE creatorType END, lastName, firstName, fieldMode
    FROM itemCreators JOIN items USING (itemID) JOIN creators USING (creatorID) JOIN creatorTypes USING (creatorTypeID)
    LEFT JOIN itemTypeCreatorTypes USING (itemTypeID, creatorTypeID)
    ORDER BY itemID, orderIndex"""
_TAGS = "SELECT itemID, name FROM itemTags JOIN tags USING (tagID) ORDER BY itemTags.type, name"
_NOTES = f"SELECT parentItemID, note FROM itemNotes WHERE itemID {_LIVE} ORDER BY itemID"


@dataclass(frozen=True)
class Collection:
    """A collection, or a group's whole library."""

    name: str
    """What the index calls it: its own name or, if another collection has that too, its path."""
    path: tuple[str, ...]
    """The names of its group, if any, of the collections that it lies in, and its own."""


@dataclass
class Item:
    slot: str
    """Names this item of this installation for good, whatever is edited."""
    library: int
    key: str
    kind: str
    fields: dict[str, str] = field(default_factory=dict)
    creators: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    """By role, in order, as CSL names."""
    tags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """In HTML."""
    collections: list[Collection] = field(default_factory=list)
    retracted: bool = False


@dataclass(frozen=True)
class Library:
    """Everything but the trash, feeds, attachments, highlights, and notes that belong to no item."""

    items: list[Item]
    collections: list[Collection]
    slot_prefix: str
    """What the slots of all its items begin with, past ones included."""


def read_tables(database: sqlite3.Connection) -> Library:
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not {"items", "itemData", "libraries"} <= tables:
        raise UnreadableFile("it is an SQLite database, but not a Zotero library. Export its papers as RIS or CSV.")

    def rows(table: str, sql: str) -> list[Any]:
        """For a table that older versions of Zotero lack."""
        return database.execute(sql).fetchall() if table in tables else []

    installation = rows("settings", "SELECT value FROM settings WHERE setting = 'account' AND key = 'localUserKey'")
    prefix = f"zotero:{installation[0][0] if installation else ''}/"
    items = {
        number: Item(f"{prefix}{library}/{key}", library, key, kind)
        for number, library, key, kind in database.execute(_ITEMS)
    }

    def of_items(found: Any) -> Any:
        return ((items[number], *rest) for number, *rest in found if number in items)

    for item, name, value in of_items(database.execute(_FIELDS)):
        item.fields[name] = value or ""
    for item, role, family, given, is_one_field in of_items(database.execute(_CREATORS)):
        person = {"literal": family} if is_one_field else {"family": family, "given": given}
        item.creators.setdefault(role, []).append(person)
    for item, tag in of_items(database.execute(_TAGS)):
        item.tags.append(tag)
    for item, note in of_items(database.execute(_NOTES)):
        item.notes.append(note or "")
    # Flag 1 means that the user has dismissed the warning, as for a paper that was retracted and replaced.
    for (item,) in of_items(rows("retractedItems", "SELECT itemID FROM retractedItems WHERE flag IS NOT 1")):
        item.retracted = True

    groups = dict(rows("groups", "SELECT libraryID, name FROM groups"))
    trashed = {number for (number,) in rows("deletedCollections", "SELECT collectionID FROM deletedCollections")}
    paths = _paths(database, groups, trashed)
    named = _named([*paths.values(), *((name,) for name in groups.values())])
    for item in items.values():
        if item.library in groups:
            item.collections.append(named[groups[item.library],])
    for item, number in of_items(database.execute("SELECT itemID, collectionID FROM collectionItems ORDER BY 2")):
        if number in paths:
            item.collections.append(named[paths[number]])
    return Library(list(items.values()), list(named.values()), prefix)


def _paths(database: sqlite3.Connection, groups: dict[int, str], trashed: set[int]) -> dict[int, tuple[str, ...]]:
    """The path of each collection that is neither in the trash nor inside one that is."""
    children = defaultdict(list)
    sql = "SELECT parentCollectionID, collectionID, collectionName, libraryID FROM collections"
    for parent, number, name, library in database.execute(sql):
        if number not in trashed:
            children[parent].append((number, str(name), library))
    paths = {}
    waiting: list[tuple[int, tuple[str, ...]]] = [
        (number, (groups[library], name) if library in groups else (name,)) for number, name, library in children[None]
    ]
    while waiting:
        number, path = waiting.pop()
        paths[number] = path
        waiting += [(child, (*path, name)) for child, name, _ in children[number]]
    return paths


def _named(paths: list[tuple[str, ...]]) -> dict[tuple[str, ...], Collection]:
    uses = Counter(path[-1].casefold() for path in set(paths))
    return {path: Collection(path[-1] if uses[path[-1].casefold()] == 1 else "/".join(path), path) for path in paths}
