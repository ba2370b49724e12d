"""The process in which torch runs. It and FAISS each bring an OpenMP runtime, and crash together on macOS."""

import base64
import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from typing import Any, Self

import numpy as np

from explorer.errors import ModelUnavailable
from explorer.vectors.arrays import Vectors

_ENVIRONMENT = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "TORCH_FORCE_WEIGHTS_ONLY_LOAD": "1",  # whatever a model's own settings ask for, its pickles run no code
}


class Child:
    """Runs the tasks of `explorer.embedding.worker`, one at a time. The process starts at the first call."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._resources = ExitStack()
        self._closed = False
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, task: str, **arguments: object) -> Any:
        """A task's result. Its failure, or the death of the process, raises ModelUnavailable."""
        with self._turn:
            process = self._process = self._process or self._start()
            if self._closed:
                self._stop()
                raise ModelUnavailable("The model's process has been closed.")
            assert process.stdin and process.stdout
            try:
                process.stdin.write(json.dumps([task, arguments]).encode() + b"\n")
                process.stdin.flush()
                reply = json.loads(process.stdout.readline())
            except (OSError, ValueError):
                raise ModelUnavailable(self._why_it_stopped()) from None
            except KeyboardInterrupt:
                self._stop()  # or the next call would read this call's answer
                raise
        if "error" in reply:
            raise ModelUnavailable(reply["error"])
        return reply["result"]

    def vectors(self, task: str, **arguments: object) -> Vectors:
        """Like `call`, for a task that returns vectors."""
        shape, data = self.call(task, **arguments)
        return np.frombuffer(base64.b64decode(data), dtype=np.float32).reshape(shape).copy()

    def close(self) -> None:
        """End the process at once, even in the middle of another thread's call."""
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(BrokenPipeError):
                self._resources.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._log = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # -P keeps the working folder, which may be a stranger's model, off the import path.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "explorer.embedding.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(str(path) for path in sys.path if path)},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends the child
        )
        return self._resources.enter_context(process)

    def _why_it_stopped(self) -> str:
        lines: list[str] = []
        with suppress(ValueError):  # the log is gone if another thread closed this child
            self._log.seek(0)
            lines = self._log.read().decode(errors="replace").strip().splitlines()
        self._stop()
        cause = f" ({lines[-1][:200]})" if lines else ""
        return f"The model's process stopped{cause}.\nIt may have run out of memory: try again, or use a smaller model."
