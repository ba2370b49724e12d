"""A Zotero library that a test can change, and a process that holds it open as Zotero does.

The tables have the columns that are read. A library can also start as a copy of a real one.
"""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

REAL = Path(__file__).parents[4] / "shared" / "zotero" / "zotero.sqlite"

_SCHEMA = """
CREATE TABLE settings (setting, key, value);
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type, editable, filesEditable);
CREATE TABLE groups (groupID INTEGER PRIMARY KEY, libraryID, name, description, version);
CREATE TABLE itemTypesCombined (itemTypeID INTEGER PRIMARY KEY, typeName);
CREATE TABLE fieldsCombined (fieldID INTEGER PRIMARY KEY, fieldName);
CREATE TABLE baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType);
CREATE TABLE itemTypeCreatorTypes (itemTypeID, creatorTypeID, primaryField);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
CREATE TABLE itemData (itemID, fieldID, valueID, PRIMARY KEY (itemID, fieldID));
CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName, lastName, fieldMode);
CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name UNIQUE);
CREATE TABLE itemTags (itemID, tagID, type);
CREATE TABLE itemNotes (itemID INTEGER PRIMARY KEY, parentItemID, note);
CREATE TABLE collections (collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, libraryID, key);
CREATE TABLE collectionItems (collectionID, itemID);
CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
CREATE TABLE deletedCollections (collectionID INTEGER PRIMARY KEY);
CREATE TABLE retractedItems (itemID INTEGER PRIMARY KEY, flag DEFAULT 0);
INSERT INTO libraries VALUES (1, 'user', 1, 1);
INSERT INTO itemTypesCombined (typeName) VALUES
    ('conferencePaper'), ('preprint'), ('journalArticle'), ('book'), ('note'), ('attachment'), ('annotation');
INSERT INTO fieldsCombined (fieldName) VALUES
    ('publicationTitle'), ('proceedingsTitle'), ('publisher'), ('repository'), ('number'), ('archiveID'),
    ('title'), ('abstractNote'), ('date'), ('DOI'), ('url'), ('extra'), ('citationKey'), ('volume');
INSERT INTO baseFieldMappingsCombined VALUES (1, 1, 2), (2, 3, 4), (2, 5, 6);
INSERT INTO creatorTypes VALUES (1, 'author'), (2, 'editor');
INSERT INTO itemTypeCreatorTypes
    SELECT itemTypeID, creatorTypeID, creatorTypeID = 1 FROM itemTypesCombined, creatorTypes;
"""

_HOLD = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.executescript("PRAGMA locking_mode = EXCLUSIVE; " + sys.argv[2])
print("holding", flush=True)
sys.stdin.read()
"""


def _quoted(value):
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


def _item(key):
    return f"(SELECT itemID FROM items WHERE key = '{key}')"


def _collection(key):
    return f"(SELECT collectionID FROM collections WHERE key = {_quoted(key)})"


def item(key, kind="journalArticle", *, library=1, people=(), tags=(), within=(), **fields):
    """SQL for a new item. A person is (role, family, given), with None for the given name of an organisation."""
    sql = f"""INSERT INTO items (itemTypeID, libraryID, key)
        SELECT itemTypeID, {library}, '{key}' FROM itemTypesCombined WHERE typeName = '{kind}';"""
    for place, (role, family, given) in enumerate(people):
        names = f"{_quoted(given or '')}, {_quoted(family)}, {int(given is None)}"
        sql += f"""INSERT OR IGNORE INTO creators (firstName, lastName, fieldMode) VALUES ({names});
            INSERT INTO itemCreators SELECT {_item(key)}, min(creatorID), creatorTypeID, {place}
            FROM creators, creatorTypes
            WHERE (firstName, lastName, fieldMode) = ({names}) AND creatorType = '{role}';"""
    for tag in tags:
        sql += f"""INSERT OR IGNORE INTO tags (name) VALUES ({_quoted(tag)});
            INSERT INTO itemTags SELECT {_item(key)}, tagID, 0 FROM tags WHERE name = {_quoted(tag)};"""
    return sql + edit(key, **fields) + "".join(file_under(key, each) for each in within)


def edit(key, **fields):
    return "".join(
        f"""INSERT OR IGNORE INTO itemDataValues (value) VALUES ({_quoted(value)});
        REPLACE INTO itemData SELECT {_item(key)}, fieldID, valueID FROM fieldsCombined, itemDataValues
        WHERE fieldName = '{name}' AND value = {_quoted(value)};"""
        for name, value in fields.items()
    )


def note(key, parent, html):
    values = f"{_item(key)}, {_item(parent)}, {_quoted(html)}"
    return item(key, "note") + f"INSERT INTO itemNotes (itemID, parentItemID, note) VALUES ({values});"


def collection(key, name=None, *, parent=None, library=1):
    values = f"{_quoted(name or key)}, {_collection(parent)}, {library}, {_quoted(key)}"
    return f"INSERT INTO collections (collectionName, parentCollectionID, libraryID, key) VALUES ({values});"


def file_under(key, within):
    return f"INSERT INTO collectionItems (collectionID, itemID) VALUES ({_collection(within)}, {_item(key)});"


def strip(key, table):
    """Remove all of an item's rows from a table, such as itemTags or collectionItems."""
    return f"DELETE FROM {table} WHERE itemID = {_item(key)};"


def trash(key):
    return f"INSERT INTO deletedItems (itemID) VALUES ({_item(key)});"


def trash_collection(key):
    return f"INSERT INTO deletedCollections (collectionID) VALUES ({_collection(key)});"


def other_library(number, kind, name=""):
    group = f"INSERT INTO groups VALUES (77, {number}, {_quoted(name)}, '', 1);" if kind == "group" else ""
    return f"INSERT INTO libraries (libraryID, type, editable, filesEditable) VALUES ({number}, '{kind}', 1, 1);{group}"


class Zotero:
    def __init__(self, folder, *, real=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "zotero.sqlite"
        if real:
            shutil.copyfile(REAL, self.path)
        else:
            self.do(_SCHEMA)

    def do(self, *changes):
        with closing(sqlite3.connect(self.path)) as database:
            database.executescript(f"BEGIN; {''.join(changes)} COMMIT;")

    @contextmanager
    def running(self, sql):
        """Another process runs `sql`, and keeps its exclusive lock until the block ends."""
        command = [sys.executable, "-S", "-c", _HOLD, self.path, sql]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout.readline() == "holding\n"
            yield
