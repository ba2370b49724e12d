from explorer.formats.write_papers import write_papers

__all__ = ["write_papers"]
