"""Finding papers by their blocking keys, ids, collections, dates and authors."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date

import numpy as np

from explorer.storage.sql.sqlite import EACH, Sqlite, damaged, listed
from explorer.vectors.arrays import Keys

_VERSIONS = "records, json_each(records) AS part, json_each(part.value) AS version WHERE version.type = 'array'"
"""A row for each record of each paper. rows.py describes the JSON."""


class Finding(Sqlite):
    def collections(self) -> dict[str, int]:
        """The name and size of each collection."""
        sizes = dict(self.rows("SELECT name, count(*) FROM collections GROUP BY name"))
        if not all(isinstance(name, str) for name in sizes):
            raise damaged(self.folder, "a collection's name is not text")
        return sizes

    def keys_in_collections(self, names: Iterable[str]) -> Keys:
        """The papers that are in any of these collections. Letter case is ignored."""
        wanted = {name.strip().casefold() for name in names}
        spellings = [name for name in self.collections() if name.casefold() in wanted]
        members = f"(SELECT DISTINCT key FROM collections WHERE name IN {EACH})"
        return self.select_keys(members, "1", json.dumps(spellings))

    def keys_published(self, first: date, last: date) -> Keys:
        """The papers whose day of publication lies between these, or else the whole of their month or year."""
        after = date.fromordinal(min(last.toordinal() + 1, date.max.toordinal()))
        # As text, "2025-03" sorts just before "2025-03-01". The last month counts only if it is complete.
        start = first.isoformat().removesuffix("-01")
        dated = self.select_keys(
            "dates", "date BETWEEN ? AND ? AND date != ?", start, last.isoformat(), after.isoformat()[:7]
        )
        years = first.year + ((first.month, first.day) != (1, 1)), after.year - 1
        undated = self.select_keys("papers", "year BETWEEN ? AND ? AND key NOT IN (SELECT key FROM dates)", *years)
        return np.sort(np.concatenate([dated, undated]))

    def authors_with(self, groups: Sequence[Sequence[str]], most: int) -> dict[int, list[str]]:
        """Papers whose authors' names have all the folded words of any group, with those names, folded."""
        phrases = (" ".join('"{}"'.format(word.replace('"', "")) for word in group) for group in groups if group)
        query = " OR ".join(f"({phrase})" for phrase in phrases) or '""'
        rows = self.rows("SELECT rowid, names FROM authors WHERE authors MATCH ? LIMIT ?", query, most)
        return {key: names.split(";") for key, names in rows}

    def keys_with(self, blocking_keys: Collection[int], *, most: int = 50) -> list[int]:
        """The papers that have any of these. The limit keeps ten thousand "Editorial"s from being quadratic."""
        sql = f"SELECT key FROM clues WHERE clue IN ({'?,' * len(blocking_keys)} NULL) LIMIT ?"
        found = self.rows(sql, *blocking_keys, most)
        if len(found) == most:
            # The oldest too: it has the id itself where many records came with one.
            sql = "SELECT key FROM clues WHERE clue = ? ORDER BY key {} LIMIT ?"
            found = [row for each in blocking_keys for row in self.rows(sql.format("DESC"), each, most)]
            found += [row for each in blocking_keys for row in self.rows(sql.format("ASC"), each, 1)]
        return sorted({key for (key,) in found})

    def blocks(self, blocking_keys: Iterable[int], *, most: int) -> dict[int, list[int]]:
        """For each blocking key that any paper has, the keys of the latest `most` of them."""
        sql = """SELECT wanted.value, (
                SELECT group_concat(key)
                FROM (SELECT key FROM clues WHERE clue = wanted.value ORDER BY key DESC LIMIT ?)
            ) FROM json_each(?) AS wanted WHERE EXISTS (SELECT 1 FROM clues WHERE clue = wanted.value)"""
        rows = self.rows(sql, most, listed(sorted(blocking_keys)))
        return {blocking_key: list(map(int, keys.split(","))) for blocking_key, keys in rows}

    def keys_in_shared_blocks(self) -> Keys:
        shared = "clue IN (SELECT clue FROM clues GROUP BY clue HAVING count(*) > 1)"
        return np.unique(self.select_keys("clues", shared))

    def key_of(self, paper_id: str) -> int | None:
        key: int | None = self.value("SELECT key FROM papers WHERE id = ?", paper_id)
        return key

    def ids_near(self, name: str) -> list[str]:
        """Some hundreds of the ids that sort just before and after this text."""
        sql = "SELECT id FROM papers WHERE id {} ? ORDER BY id {} LIMIT 300"
        return [str(row[0]) for side in ((">=", "ASC"), ("<", "DESC")) for row in self.rows(sql.format(*side), name)]

    def slots(self, prefix: str) -> dict[str, int]:
        """Each `Record.slot` that begins so, with the key of its paper."""
        sql = f"SELECT json_extract(version.value, '$[2]'), records.key FROM {_VERSIONS} AND instr(records, ?)"
        return {slot: key for slot, key in self.rows(sql, json.dumps(prefix)[:-1]) if slot and slot.startswith(prefix)}

    def other_titles(self, keys: Iterable[int]) -> dict[int, list[str]]:
        """The titles of these papers' records, where they are not the paper's."""
        sql = f"""SELECT records.key, json_extract(version.value, '$[3].title')
            FROM {_VERSIONS} AND records.key IN {EACH}"""
        titles = defaultdict(list)
        for key, title in self.rows(sql, listed(keys)):
            if title:
                titles[key].append(title)
        return dict(titles)
