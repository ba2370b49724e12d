"""The child's side of `explorer.embedding.child`: one JSON line in, one JSON line out.

Each task imports what it needs, so that a failed download is reported without first waiting for torch.
"""

import base64
import errno
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.vectors.arrays import Vectors

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def download(name: str, revision: str | None) -> str:
    """Make sure that the model's files are on this machine, and return their revision."""
    from explorer.embedding.hub import locate

    return locate(name, revision)[1]


def export(name: str, revision: str, folder: str) -> None:
    """Write the prepared model into a new folder."""
    from explorer.embedding.export import export_model

    export_model(name, revision, Path(folder))


def embed(name: str, revision: str, device: str, texts: list[str], query: bool) -> object:
    """Embed through sentence-transformers, which stays loaded for the next call."""
    from explorer.embedding.pipeline import encode, load_pipeline

    return _packed(encode(load_pipeline(name, revision, device), texts, query=query))


def embed_tokens(name: str, revision: str, device: str, ids: list[list[int]]) -> object:
    """Like `embed`, for texts that the parent has tokenised."""
    from explorer.embedding.pipeline import encode_tokens, load_pipeline

    return _packed(encode_tokens(load_pipeline(name, revision, device), ids))


TASKS: dict[str, Callable[..., object]] = {task.__name__: task for task in (download, export, embed, embed_tokens)}


def main() -> None:
    """Answer requests until the parent closes the pipe or dies."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # libraries print, and must not do so among the replies
    threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()
    for line in sys.stdin:
        task, arguments = json.loads(line)
        reply: dict[str, object]
        try:
            reply = {"result": TASKS[task](**arguments)}
        except ExplorerError as error:
            reply = {"error": str(error)}
        except Exception as error:
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
            remedy = "Try the device cpu." if arguments.get("device", "cpu") != "cpu" else "Try another model."
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                remedy = "Make room, or set PAPER_EXPLORER_CACHE to a folder on another disk."
            reply = {"error": f"The model {arguments['name']} failed: {cause}\n{remedy}"}
        print(json.dumps(reply), file=replies, flush=True)


def _packed(vectors: Vectors) -> object:
    return vectors.shape, base64.b64encode(vectors.tobytes()).decode()


def _follow_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    main()
