"""Notices on stderr, each with its remedy as a flag or a command."""

import logging

from explorer.cli.terminal import notify
from explorer.notices import Notice

REMEDIES = {
    "asked_lately": "To ask now: paper-explorer fetch references ID...",
    "bibliography_unreadable": "Name another with --cited FILE",
    "citations_unreadable": "Name your references with --cited FILE",
    "corrected": "To keep your spelling, add --as-typed",
    "exact_matches_left_out": "To keep only papers that have your words, use --mode keyword instead.",
    "foreign_vectors": "To search by meaning too, run: paper-explorer reindex",
    "guessed_encoding": "If accents look wrong, add it again with --encoding.",
    "left_zotero": "To remove a paper: paper-explorer remove ID",
    "listing_long": "To take fewer, stop and give --since or --limit.",
    "lost_characters": "If the file itself shows them, give its --encoding.",
    "missing_works": "To add what is missing, run: paper-explorer add {arguments}",
    "negation": "To leave them out, run: paper-explorer search {arguments}",
    "no_abstract_column": 'To use it, add the file again with --column "abstract={column}".',
    "no_authors": "Name the authors of {id} with --conflict NAME",
    "no_bibliography": "Name your references with --cited FILE",
    "no_reference_lists": "To download reference lists, run: paper-explorer fetch references",
    "notes_included": "To leave them out, add --no-private",
    "notes_left_out": "To keep them, for a backup or a move to Zotero, add --private",
    "nothing_close": "To leave out such hits, add --min-similarity {threshold}",
    "other_name_order": 'To include them, add --author "{other}"',
    "other_work": "To correct a DOI: paper-explorer edit ID --doi DOI",
    "pending": "If no add is running, run it again to finish.",
    "preprint_cited": "To see the published version's entry: paper-explorer cite {id}",
    "sample_index": "Start your own with: paper-explorer add FILE",
    "small_part": 'For that, run: paper-explorer survey "SUBJECT"',
    "topics_renumbered": "To go back, run: paper-explorer topics --count {earlier_count}",
    "untranslated": "To have them found by meaning now, run: paper-explorer reindex",
    "vague_dates": "To include such papers, use --published {years}",
}
"""By a notice's kind. The fields are its facts."""


class NoticePrinter(logging.Handler):
    """Shows notices as they are given, since some come long before the result. A remedy is shown once."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if not (notice := getattr(record, "notice", None)):
            notify(record.getMessage())
            return
        query = notice.facts.get("query")
        notify(f"“{query[:80]}”: {notice.text}" if query else notice.text)
        if (remedy := _remedy(notice)) and remedy not in self._shown:
            self._shown.add(remedy)
            notify(remedy)


def _remedy(notice: Notice) -> str:
    try:
        return REMEDIES[notice.kind].format_map(notice.facts)
    except KeyError:  # there is no remedy for this kind, or none that fits this case
        return ""
