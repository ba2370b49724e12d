"""Pure functions over vectors: neighbours and groups."""
