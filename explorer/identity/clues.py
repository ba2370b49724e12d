"""The names that `blocking` had."""

from explorer.identity.blocking import VERSION, digest
from explorer.identity.blocking import blocking_keys_of as clues_of
from explorer.identity.blocking import id_blocking_key as id_clue
from explorer.identity.blocking import title_blocking_key as title_clue

__all__ = ["VERSION", "clues_of", "digest", "id_clue", "title_clue"]
