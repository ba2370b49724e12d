"""Parquet, streamed both ways, with each paper's vector where the file names the model that made it."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from explorer.errors import UnreadableFile
from explorer.formats.json.json_reader import to_row
from explorer.formats.limits import LARGEST_FILE, MB
from explorer.formats.records.columns import FIELDS
from explorer.formats.source import Embedded, Item, Source
from explorer.paper import Paper
from explorer.vectors.arrays import Vectors

_MODEL = b"paper-explorer.model"
_BATCH = 128
_GROUP = 8192
_AS_JSON = ("citation", "extra", "original")
_LISTS = ("authors", "keywords", "aliases", "collections", "references", "citation_names")
_TYPES = dict.fromkeys(_LISTS, pa.list_(pa.string())) | dict.fromkeys(("year", "citation_count"), pa.int32())
_SCHEMA = pa.schema(
    [*((name, _TYPES.get(name, pa.string())) for name in (*FIELDS, *_AS_JSON)), ("vector", pa.list_(pa.float32()))]
)


def read(source: Source) -> Iterator[Item]:
    try:
        file = pq.ParquetFile(source.seekable(), buffer_size=MB, pre_buffer=False)
        metadata = file.schema_arrow.metadata or {}
        model = metadata.get(_MODEL, b"").decode()
        vectors = [field.name for field in file.schema_arrow if _holds_vectors(field.type)]
        for number in range(file.num_row_groups):
            group = file.metadata.row_group(number)
            if group.total_byte_size * min(1, _BATCH / max(1, group.num_rows)) > LARGEST_FILE:
                raise UnreadableFile("its records are too large to be papers. Save it without its largest columns.")
        wanted = [name for name in file.schema_arrow.names if name not in vectors or (model and name == "vector")]
        for batch in file.iter_batches(_BATCH, columns=wanted, use_threads=False):
            yield from _items(batch, model, ours=_MODEL in metadata)
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise UnreadableFile("the Parquet file is damaged or cut short. Download or export it again.") from None


def _holds_vectors(kind: Any) -> bool:
    return hasattr(kind, "value_type") and not pa.types.is_dictionary(kind) and pa.types.is_floating(kind.value_type)


def _items(batch: Any, model: str, *, ours: bool) -> Iterator[Item]:
    has_vectors = model and "vector" in batch.schema.names
    vectors = batch["vector"].to_numpy(zero_copy_only=False) if has_vectors else [None] * len(batch)
    rows = (batch.drop_columns("vector") if has_vectors else batch).to_pylist()
    for row, vector in zip(rows, vectors, strict=True):
        if ours:
            row.update({name: json.loads(row.get(name) or "{}") for name in _AS_JSON})
        yield to_row(row) if vector is None else Embedded(row, np.array(vector, dtype=np.float32), model)


def write(entries: Iterable[tuple[Paper, Vectors | None]], out: Any, *, model: str) -> None:
    entries = iter(entries)
    with pq.ParquetWriter(out, _SCHEMA.with_metadata({_MODEL: model}), compression="zstd") as writer:
        while group := list(islice(entries, _GROUP)):
            columns = {name: [getattr(paper, name) for paper, _ in group] for name in FIELDS}
            for name in _AS_JSON:
                columns[name] = [json.dumps(dict(getattr(paper, name))) for paper, _ in group]
            columns["vector"] = [None if vector is None else np.asarray(vector, np.float32) for _, vector in group]
            writer.write_table(pa.table(columns, schema=_SCHEMA))
