"""Characters that would drive a terminal, or turn round the text beside them."""

import io
import re
from typing import TextIO

CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def spelled_out(text: str) -> str:
    """With each control character as JSON spells it. In JSON, the text means the same as before."""
    return CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


class SpellingOut(io.StringIO):
    """Passes text on to a stream, `spelled_out`."""

    def __init__(self, out: TextIO) -> None:
        super().__init__()
        self._out = out

    def write(self, text: str) -> int:
        return self._out.write(spelled_out(text))
