"""One offline HTML page about a corpus of annotated records."""

from .page import write_report

__all__ = ["write_report"]
