"""Bytes to text."""

import codecs

from explorer.errors import InvalidArgument, UnreadableFile
from explorer.formats.limits import LARGEST_RECORD

# Those that programs still save in. With every code page allowed, a few accents are too little to tell them apart.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp1250", "mac-roman", "gb18030", "big5", "cp932", "cp949"),
)
GIVE_ENCODING = "give its encoding: --encoding NAME, or encoding= in Python."
BINARY = f"it is binary, in no format that holds papers. If it is text, {GIVE_ENCODING}"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in `data`, without a byte-order mark. The encoding is detected unless it is given."""
    return data.decode(choose_encoding(data, encoding), errors="replace").lstrip("\ufeff")


def choose_encoding(data: bytes, encoding: str | None = None) -> str:
    """Python's name for the encoding given or, failing that, for the one in which `data` seems to be."""
    if encoding:
        try:
            "a".encode(encoding)
        except (LookupError, ValueError):
            raise InvalidArgument(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or gb18030.") from None
        return codecs.lookup(encoding).name
    import chardet

    found = chardet.detect(data, max_bytes=LARGEST_RECORD, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise UnreadableFile(BINARY)
    return codecs.lookup(found["encoding"]).name.replace("ascii", "utf-8")
