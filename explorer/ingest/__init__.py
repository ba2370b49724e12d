"""How records become papers in an index: identity, merging and embedding."""
