"""Reading papers' rows: each is verified against its checksum, and one of an older format is upgraded."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from explorer.errors import StorageFailed
from explorer.paper import Paper
from explorer.storage.entry import Entry, paper_of
from explorer.storage.sql.rows import COLUMNS, decode_entry, decode_paper, encode_paper, encode_records
from explorer.storage.sql.schema import CHECKSUM
from explorer.storage.sql.sqlite import EACH, CannotWrite, DamagedPaper, Sqlite, listed

PAPER = f"{', '.join(COLUMNS)}, details"
VERIFIED_ROW = f"key, checksum IS {CHECKSUM}, records, {PAPER}"
"""What to select for `Papers.entries_from`."""

_Decoded = TypeVar("_Decoded")


class Papers(Sqlite):
    def papers_by_key(self, keys: Iterable[int]) -> dict[int, Paper]:
        """Those of the papers that exist."""
        if self.is_outdated():
            return {key: entry.paper for key, entry in self.entries(keys).items()}
        return self._decoded(self._rows(keys), lambda paper, _: paper)

    def entries(self, keys: Iterable[int]) -> dict[int, Entry]:
        """Those of the papers that exist, with their records, in order of adding."""
        with self.snapshot():
            entries = self.entries_from(self._rows(keys))
            return {key: _upgraded(entry) for key, entry in entries.items()} if self.is_outdated() else entries

    def entries_from(self, rows: Iterable[Sequence[Any]]) -> dict[int, Entry]:
        @cache
        def source_of(reading: int) -> str:
            return self.value("SELECT source FROM readings WHERE number = ?", reading) or ""

        return self._decoded(rows, lambda paper, records: decode_entry(paper, records, source_of))

    def _rows(self, keys: Iterable[int]) -> list[Any]:
        sql = f"SELECT {VERIFIED_ROW} FROM papers LEFT JOIN records USING (key) WHERE key IN {EACH} ORDER BY key"
        return self.rows(sql, listed(keys))

    def _decoded(self, rows: Iterable[Sequence[Any]], decode: Callable[[Paper, str], _Decoded]) -> dict[int, _Decoded]:
        found = {}
        for key, is_sound, records, *values in rows:
            if not is_sound and self.format_version() > 1:  # format 1 has no checksums
                raise DamagedPaper(self.folder, str(values[0]))
            try:
                found[key] = decode(decode_paper(values), records)
            except (ValueError, TypeError, AttributeError, LookupError) as error:
                raise DamagedPaper(self.folder, str(values[0])) from error
        return found

    def _migrate(self) -> None:
        """Also upgrade the papers, and the history's copies. A damaged row stays as it is, with its wrong checksum."""
        version = self.format_version()
        super()._migrate()
        if version in (1, 2):
            self._upgrade_rows("papers JOIN records USING (key)", "key", "papers", "records")
            self._upgrade_rows("saved_papers", "rowid", "saved_papers", "saved_papers")

    def _upgrade_rows(self, source: str, key: str, paper_table: str, records_table: str) -> None:
        """`source` has both the papers' columns and the records'. `key` is its name for both tables' rowid."""
        select = f"SELECT {VERIFIED_ROW} FROM {source} WHERE {key} = ?"
        set_paper = f"UPDATE {paper_table} SET ({PAPER}) = (?, ?, ?, ?, ?, ?, ?) WHERE rowid = ?"
        set_records = f"UPDATE {records_table} SET records = ? WHERE rowid = ?"
        set_checksum = f"""UPDATE {records_table} SET checksum = (SELECT {CHECKSUM} FROM {source} WHERE {key} = ?1)
            WHERE rowid = ?1"""
        for number in self.select_keys(f"(SELECT {key} AS key FROM {source})").tolist():
            try:
                (entry,) = self.entries_from(self.rows(select, number)).values()
            except CannotWrite:
                raise
            except StorageFailed:
                continue
            if (new := _upgraded(entry)) is not entry:
                self.rows(set_paper, *encode_paper(new.paper), number)
                self.rows(set_records, encode_records(new, attrgetter("reading")), number)
                self.rows(set_checksum, number)


def _upgraded(entry: Entry) -> Entry:
    """A paper of format 1 or 2 in format 3. Only the fields that change in its records are combined again."""
    from explorer.formats.records.upgrade import upgraded  # which a query of a current index never needs

    parts = tuple(
        replace(part, versions=tuple(replace(version, paper=upgraded(version.paper)) for version in part.versions))
        for part in entry.parts
    )
    changed = {
        name
        for old, new in zip(entry.versions, Entry(entry.paper, parts).versions, strict=True)
        for name, value in vars(new.paper).items()
        if value != getattr(old.paper, name)
    }
    if not changed:
        return entry
    combined = paper_of(parts)
    return Entry(replace(entry.paper, **{name: getattr(combined, name) for name in changed}), parts)
