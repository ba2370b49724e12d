"""Find related research papers on your own machine."""

__version__ = "1.0.0"
