"""Progress bars, on stderr."""

import sys
from typing import Any


class ProgressBars:
    """A bar for the task in hand. Quick work shows none, and a log file gets only an occasional line."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if self._bar is None or self._bar.desc != task or done < self._bar.n:
            self.close()
            if done == total:
                return
            from tqdm import tqdm

            self._bar = tqdm(
                desc=task,
                initial=done,
                delay=0.5,
                mininterval=0.1 if sys.stderr.isatty() else 10,
                maxinterval=60,
                smoothing=0,  # the time left goes by the mean pace, since a throttled service answers in bursts
                leave=False,
                dynamic_ncols=True,
            )
        self._bar.total = total
        self._bar.bar_format = "{desc} {bar} {n:,}/{total:,}, {remaining} left" if total else "{desc} {n:,}"
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
