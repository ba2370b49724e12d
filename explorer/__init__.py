"""Find related research papers on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.errors import ExplorerError
    from explorer.formats.decoding import decode
    from explorer.formats.read_papers import read_papers
    from explorer.formats.write_papers import write_papers
    from explorer.index import PaperIndex
    from explorer.paper import Paper

__version__ = "1.0.0"
__all__ = ["ExplorerError", "Paper", "PaperIndex", "decode", "read_papers", "write_papers"]

_HOMES = {
    "ExplorerError": "errors",
    "Paper": "paper",
    "PaperIndex": "index",
    "read_papers": "formats.read_papers",
    "decode": "formats.decoding",
    "write_papers": "formats.write_papers",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `--help` need not load FAISS, and the process that runs torch never does.
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)
