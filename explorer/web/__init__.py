"""The explorer in a browser, and the JSON routes behind it."""
