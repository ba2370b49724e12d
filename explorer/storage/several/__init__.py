"""Several indexes read as one. Each class here stands in for one of a single index, and asks every member."""
