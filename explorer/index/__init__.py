"""`PaperIndex`, with a file for each group of its methods. They import late, so a search loads only what it needs."""

from explorer.index.batches import Batches
from explorer.index.changing import Changing
from explorer.index.editing import Editing
from explorer.index.evaluating import Evaluating
from explorer.index.exploring import Exploring
from explorer.index.exporting import Exporting
from explorer.index.fetching import Fetching
from explorer.index.grouping import Grouping
from explorer.index.reading import Reading
from explorer.index.recommending import Recommending


class PaperIndex(
    Batches, Recommending, Grouping, Exploring, Fetching, Exporting, Evaluating, Reading, Editing, Changing
):
    """A named, searchable set of papers. Threads may share one, and it sees other processes' writes at once."""


def import_model_libraries() -> None:
    """For a server that searches in worker threads: on Windows, a first import of a compiled library there can hang."""
    import explorer.embedding.encoder  # noqa: F401
