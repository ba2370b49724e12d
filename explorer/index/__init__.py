"""The Python API, which every front calls."""

from explorer.index.paper_index import PaperIndex

__all__ = ["PaperIndex", "import_model_libraries"]


def import_model_libraries() -> None:
    """For a server that searches in worker threads: on Windows, a first import of a compiled library there can hang."""
    import explorer.embedding.encoder  # noqa: F401
