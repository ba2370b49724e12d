"""The JSON routes. Each parses, makes one call and presents; only /api/fetch reaches the network."""
