"""Loading the encoder while the caller does something else. Cheap to import."""

import threading
from contextlib import suppress

from explorer.embedding.model import Model, already_prepared
from explorer.errors import ExplorerError

_started: set[Model] = set()


def preload(model: Model) -> None:
    """Start `load_encoder` in a thread, unless the model would first need a download or torch."""
    if model not in _started:
        _started.add(model)
        # Not a daemon thread: onnxruntime aborts a process that exits in the middle of one of its calls.
        threading.Thread(target=_load, args=(model,), name="preload").start()


def _load(model: Model) -> None:
    with suppress(ExplorerError, OSError):  # the caller's own `load_encoder` meets the same error, and reports it
        if (prepared := already_prepared(model)) and prepared.graphs:
            from explorer.embedding.encoder import load_encoder

            load_encoder(model)
