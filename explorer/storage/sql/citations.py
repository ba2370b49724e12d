"""Who cites whom.

A reference is stored as a hash code: the blocking key of the id that it gives. It is matched with the papers' blocking
keys (the table `clues`) only when it is read, so it resolves whenever its paper arrives, and follows merges and splits.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from explorer.identity.blocking import id_blocking_key, title_blocking_key
from explorer.identity.identifiers import parse_identifier
from explorer.paper import Paper
from explorer.storage.sql.sqlite import EACH, CannotWrite, Sqlite, damaged, listed
from explorer.vectors.arrays import Keys


@lru_cache(maxsize=100_000)  # the same works are cited again and again
def reference_code(reference: str) -> int:
    """The same for every spelling of a public id. A bare number stays as it is: it may be an id or a PMID."""
    if (identifier := parse_identifier(reference)) is None:
        return id_blocking_key(reference.strip())
    # An OpenAlex id is usually written bare, as W77.
    return id_blocking_key(identifier.value if identifier.kind == "openalex" else str(identifier))


def cited_as(paper: Paper) -> set[int]:
    """The codes of the names by which a reference can mean this paper, besides its public ids."""
    return {reference_code(name) for name in (paper.id, *paper.aliases, paper.pmid) if name}


def packed_references(paper: Paper) -> bytes:
    return _packed(map(reference_code, paper.references))


class Citations(Sqlite):
    def has_references(self) -> bool:
        return bool(self.value("SELECT 1 FROM reference_lists LIMIT 1"))

    def count_with_references(self) -> int:
        return int(self.value("SELECT count(*) FROM reference_lists"))

    def references_of(self, keys: Iterable[int]) -> dict[int, list[int | str]]:
        """The works that each paper with a reference list cites, once each: a key, or the id of one that is not here.

        A reference that fits several papers, such as the DOI of their proceedings, is left out.
        """
        sql = f"""SELECT key, clues, json_extract(details, '$.references')
            FROM reference_lists JOIN papers USING (key) WHERE key IN {EACH}"""
        try:
            lists = {
                key: dict(zip(_unpacked(codes), json.loads(names), strict=True))
                for key, codes, names in self.rows(sql, listed(keys))
            }
        except (ValueError, TypeError) as error:
            raise damaged(self.folder, "a reference list cannot be read") from error
        names = {code: name for references in lists.values() for code, name in references.items()}
        works = self._resolve(names)
        return {
            key: [work for work in dict.fromkeys(works[code] for code in references) if work and work != key]
            for key, references in lists.items()
        }

    def keys_cited_by(self, key: int) -> Keys:
        cited = [work for work in self.references_of([key]).get(key, []) if isinstance(work, int)]
        return np.array(sorted(cited), dtype=np.int64)

    def citers_of(self, keys: Iterable[int], most: int = 200) -> dict[int, list[int]]:
        """For each paper, up to `most` of the papers that cite it, the latest to be added first."""
        return {int(key): self._citers(int(key), most) for key in keys}

    def times_cited(self, keys: Iterable[int]) -> NDArray[np.int64]:
        """How many papers of the index cite each of these."""
        return self.count_citing(self.citable_as(keys))

    def citable_as(self, keys: Iterable[int]) -> list[list[int]]:
        """For each paper, those of its blocking keys that no other paper here has."""
        found: dict[int, list[int]] = defaultdict(list)
        wanted = [int(key) for key in keys]
        sql = f"""SELECT key, clue FROM clues AS own WHERE key IN {EACH}
            AND NOT EXISTS (SELECT 1 FROM clues AS other WHERE other.clue = own.clue AND other.key != own.key)"""
        for key, blocking_key in self.rows(sql, listed(wanted)):
            found[key].append(blocking_key)
        return [found[key] for key in wanted]

    def count_citing(self, groups: Iterable[list[int]]) -> NDArray[np.int64]:
        """For each group of blocking keys, how many papers have any of them among their references."""
        queries = [_words(_packed(group)).replace(" ", " OR ") or '""' for group in groups]
        sql = "SELECT (SELECT count(*) FROM citing WHERE citing MATCH wanted.value) FROM json_each(?) AS wanted"
        return np.array([count for (count,) in self.rows(sql, json.dumps(queries))], np.int64)

    def keys_citing(self, key: int) -> Keys:
        return np.array(self._citers(key, -1)[::-1], dtype=np.int64)

    def keys_citing_name(self, name: str) -> Keys:
        """The papers that give this id among their references, whether or not its paper is here."""
        return np.array(self._with_reference([reference_code(name)], -1)[::-1], dtype=np.int64)

    def resolve_references(self, names: Iterable[str]) -> dict[str, int]:
        """The key for each of these references that names one paper here."""
        codes = {name: reference_code(name) for name in names}
        works = self._resolve({code: name for name, code in codes.items()})
        return {name: work for name, code in codes.items() if isinstance(work := works[code], int)}

    def merge_reference_index(self) -> None:
        """Makes counting citations faster. On a full disk, the runs serve as they are."""
        with suppress(CannotWrite), self.transaction():
            self.merge_runs("citing")

    def _resolve(self, names: Mapping[int, str]) -> dict[int, int | str | None]:
        """What each reference means, by its code. None stands for one that is ambiguous."""
        sql = "SELECT clue, clues.key FROM json_each(?) AS wanted CROSS JOIN clues ON clue = wanted.value"
        papers_with = defaultdict(list)
        for code, key in self.rows(sql, listed(sorted(names))):
            papers_with[code].append(key)
        works: dict[int, int | str | None] = dict(names)
        for code, keys in papers_with.items():
            works[code] = keys[0] if len(keys) == 1 else self._meant(names[code], keys)
        return works

    def _meant(self, name: str, keys: list[int]) -> int | None:
        """Of several papers that a reference fits: the one with exactly that id, or the oldest if all are one work."""
        rows = self.rows(f"SELECT key, id, title FROM papers WHERE key IN {EACH} ORDER BY key", listed(keys[:50]))
        if parse_identifier(name) is None:
            return next((key for key, own_id, _ in rows if own_id == name), None)
        return rows[0][0] if len({title_blocking_key(title) for *_, title in rows}) == 1 else None

    def _citers(self, key: int, most: int) -> list[int]:
        sql = """SELECT clue, EXISTS (SELECT 1 FROM clues AS other WHERE other.clue = own.clue AND other.key != own.key)
            FROM clues AS own WHERE key = ?"""
        codes = self.rows(sql, key)
        citers = set(self._with_reference([code for code, shared in codes if not shared], most))
        unsure = self._with_reference([code for code, shared in codes if shared], most)
        if unsure:
            citers.update(citer for citer, works in self.references_of(unsure).items() if key in works)
        return sorted(citers - {key}, reverse=True)[: None if most < 0 else most]

    def _with_reference(self, codes: list[int], most: int) -> list[int]:
        sql = "SELECT rowid FROM citing WHERE citing MATCH ? ORDER BY rowid DESC LIMIT ?"
        query = _words(_packed(codes)).replace(" ", " OR ")
        return [key for (key,) in self.rows(sql, query, most)] if codes else []

    def _index_references(self, papers: Mapping[int, Paper]) -> None:
        # A full-text index merges sorted runs. A plain index of hashes would be rewritten all over by every batch.
        self._forget_references(papers)
        lists = [(key, packed_references(paper)) for key, paper in sorted(papers.items()) if paper.references]
        self.many("INSERT INTO reference_lists VALUES (?, ?)", lists)
        self.many("INSERT INTO citing (rowid, clues) VALUES (?, ?)", ((key, _words(codes)) for key, codes in lists))

    def _forget_references(self, keys: Iterable[int]) -> None:
        lists = self.rows(f"SELECT key, clues FROM reference_lists WHERE key IN {EACH}", listed(keys))
        sql = "INSERT INTO citing (citing, rowid, clues) VALUES ('delete', ?, ?)"
        self.many(sql, ((key, _words(codes)) for key, codes in lists))
        self.many("DELETE FROM reference_lists WHERE key = ?", ((key,) for key, _ in lists))


def _packed(codes: Iterable[int]) -> bytes:
    return np.array(list(codes), dtype="<i8").tobytes()


def _unpacked(codes: bytes) -> list[int]:
    return np.frombuffer(codes, dtype="<i8").tolist()  # type: ignore[no-any-return]


def _words(codes: bytes) -> str:
    """Each code as a word of 16 hexadecimal digits."""
    return codes.hex(" ", 8)
