"""Pure functions over text: cleaning it, and finding its sentences, terms and phrases."""
