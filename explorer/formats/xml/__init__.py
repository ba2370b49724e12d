"""PubMed's and EndNote's XML."""
