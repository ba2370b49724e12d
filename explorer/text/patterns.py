"""Regular expressions that are compiled at their first use.

A search imports some sixty patterns and uses a few. Compiling them all would add a twentieth to its time.
"""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)  # so that later uses do not come here
        return value


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Call the result's own methods: the functions of `re` do not accept it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
