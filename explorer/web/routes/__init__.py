"""The JSON routes. Each parses, makes one call and presents; none reaches the network."""
