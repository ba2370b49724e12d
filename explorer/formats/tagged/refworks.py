"""RefWorks' tagged text, which CNKI and ProQuest offer: RIS without the hyphens."""

import re
from collections.abc import Iterator

from explorer.formats.source import Item, Source
from explorer.formats.tagged.lines import read_tagged
from explorer.formats.tagged.ris import to_row

_LINE = re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)")


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, to_row, first="RT")
