"""Other languages than English: telling them from English, and carrying their meaning into an English index."""
