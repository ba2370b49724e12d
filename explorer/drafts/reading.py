"""The former name of `manuscript`, until nothing imports it."""

from explorer.drafts.manuscript import DraftSource, read_draft

__all__ = ["DraftSource", "read_draft"]
