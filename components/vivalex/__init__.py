"""spaCy components that expand acronyms and link species in clinical text."""

from .about import __version__
from .errors import VivalexError
from .loading import load

__all__ = ["VivalexError", "__version__", "load"]
