"""Text that can always be stored, hashed and tokenised."""


def without_surrogates(text: str) -> str:
    """Replace lone surrogates by "?". A command line, a file name or JSON can carry them, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
