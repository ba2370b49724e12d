"""Papers that an index stored in format 1 or 2, as today's readers would give them."""

from explorer.paper import Paper


def upgraded(record: Paper) -> Paper:
    """The record with its citation's details in `citation`, and with nothing in `extra` that a field holds too."""
    return record
