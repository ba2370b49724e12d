"""The token that keeps the machine's other accounts out of the server."""

import os
import re
import secrets
from contextlib import suppress

from platformdirs import user_config_path

from explorer.errors import ExplorerError, InvalidArgument


class Access:
    """Other accounts can read a browser's command line. So the browser is started with a ticket, which stands in for
    the token until the page has exchanged it."""

    def __init__(self) -> None:
        self.token = _chosen_token() or _saved_token()
        self.ticket = secrets.token_urlsafe(24)

    def admits(self, given: str) -> bool:
        return any(secrets.compare_digest(given.encode(), each.encode()) for each in (self.token, self.ticket))

    def exchange(self, given: str) -> str:
        """The token, for one that was admitted. A ticket is used up."""
        if given == self.ticket:
            self.ticket = secrets.token_urlsafe(24)
        return self.token


def _chosen_token() -> str:
    token = os.environ.get("PAPER_EXPLORER_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InvalidArgument("PAPER_EXPLORER_TOKEN must fit in a header: use ASCII letters, digits and punctuation.")
    return token


def _saved_token() -> str:
    """It is made once, so that bookmarks and open pages outlive a restart."""
    path = user_config_path("paper-explorer", appauthor=False) / "token"
    try:
        with suppress(FileNotFoundError):
            if token := path.read_text(encoding="ascii", errors="ignore").strip():
                return token
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)  # an empty file may have been there
        path.write_text(token := secrets.token_urlsafe(24), encoding="ascii")
        return token
    except OSError as error:
        raise ExplorerError(
            f"Cannot keep the server's token in {path}: {error.strerror}. Set PAPER_EXPLORER_TOKEN instead."
        ) from None
