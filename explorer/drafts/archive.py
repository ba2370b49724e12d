"""A zip file, read in memory and within limits. Nothing is ever written to disk."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping

from explorer.drafts.limits import LARGEST_UNPACKED, MOST_MEMBERS
from explorer.errors import UnreadableFile
from explorer.notices import notice

_MEMBER = b"PK\x01\x02"  # opens each entry of the archive's directory
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError, OverflowError)


class Archive(Mapping[str, bytes]):
    """The files by name. Each is unpacked when it is first asked for."""

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        self._unpacked: dict[str, bytes] = {}
        self._room = LARGEST_UNPACKED
        if data.count(_MEMBER) > MOST_MEMBERS:  # counted first, since listing millions would fill the memory
            raise UnreadableFile(f"{name} holds over {MOST_MEMBERS:,} files. Pack only the draft's sources.")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise self._damaged() from None
        members = [each for each in self._zip.infolist() if not each.filename.endswith(("/", "\\"))]
        self._members = {inner: each for each in members if (inner := inner_name(each.filename))}
        if outside := [each.filename for each in members if not inner_name(each.filename)][:10]:
            listed = ", ".join(map(repr, outside))
            notice("archive_paths_outside", f"Left out, because they point outside {name}: {listed}.", files=outside)

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __getitem__(self, name: str) -> bytes:
        if name not in self._unpacked:
            self._unpacked[name] = self._unpack(self._members[name])
        return self._unpacked[name]

    def _unpack(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise UnreadableFile(f"{self._name} needs a password. Unpack it, and give the draft's main file.")
        # zipfile cannot stop part-way through the other methods, bzip2 and LZMA.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFile(
                f"{self._name} is packed in an unusual way. Unpack it, and give the draft's main file."
            )
        if member.file_size > self._room:
            raise UnreadableFile(
                f"{self._name} unpacks to over {LARGEST_UNPACKED // 10**6} MB of text. Give one chapter at a time."
            )
        self._room -= member.file_size
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)  # and no more, if that size is a lie
        except _DAMAGE:
            raise self._damaged() from None

    def _damaged(self) -> UnreadableFile:
        return UnreadableFile(f"{self._name} is damaged or cut short. Download or save it again.")


def inner_name(name: str) -> str:
    """The name in one spelling, or nothing if it points outside the archive."""
    path = posixpath.normpath(name.replace("\\", "/"))
    return "" if re.match(r"/|[A-Za-z]:|\.\.?(?:/|$)", path) else path
