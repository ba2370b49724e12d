from explorer.formats.read_papers import PaperReader as Reading
from explorer.formats.read_papers import read_papers

__all__ = ["Reading", "read_papers"]
