"""Notices on stderr, each with its remedy as a flag or a command."""

import logging

from explorer.cli.terminal import notify
from explorer.notices import Notice

REMEDIES = {
    "nothing_close": "To leave out such hits, add --min-similarity {threshold}",
    "pending": "If no add is running, run it again to finish.",
    "sample_index": "Start your own with: paper-explorer add FILE",
}
"""By a notice's kind. The fields are its facts."""


def worded(notice: Notice) -> str:
    try:
        return f"{notice.text}\n{REMEDIES[notice.kind].format_map(notice.facts)}"
    except KeyError:  # there is no remedy for this kind, or none that fits this case
        return notice.text


class NoticePrinter(logging.Handler):
    """Shows notices as they are given, since some come long before the result."""

    def emit(self, record: logging.LogRecord) -> None:
        notice = getattr(record, "notice", None)
        notify(worded(notice) if notice else record.getMessage())
