"""Writing an index's papers to a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering


class Exporting(Filtering):
    def export(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        force: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> int:
        """Write papers to a file in the format that its suffix names, and return their number.

        The path "-" is standard output, where the format is JSON Lines unless it is given. Only with `force` does it
        replace a file that is not an earlier, unchanged export.
        """
        from explorer.storage.exporting import export

        return export(self.store, Path(path), format, self._filters(filters), force=force)
