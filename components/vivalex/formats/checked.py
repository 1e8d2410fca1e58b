"""Annotated records that a person or another program may have edited."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import VivalexError
from .jsonl import read_records
from .record import Record

_OPTIONAL_TEXT = str | None


def read_checked(path: str | Path) -> Iterator[Record]:
    """`read_records`, with the values inside mentions, acronyms and categories checked too."""
    for number, record in enumerate(read_records(path), 1):
        for name, value, kind in _values(record):
            if not isinstance(value, kind):
                raise VivalexError(
                    f"{path}, record {number}: {name} cannot be {str(value)[:40]!r} "
                    f"({type(value).__name__}). Write it as `vivalex annotate` does."
                )
        yield record


def _values(record: Record) -> Iterator[tuple[str, Any, Any]]:
    """A container comes before its contents, which are reached only if it passes."""
    for span in (*record["mentions"], *record["acronyms"]):
        yield from ((key, span[key], int) for key in ("start", "end"))
        yield "a span's text", span["text"], str
    for acronym in record["acronyms"]:
        yield "expansion", acronym["expansion"], _OPTIONAL_TEXT
    for mention in record["mentions"]:
        yield from ((key, mention[key], str) for key in ("label", "kb_id"))
        yield "taxon_is_broader", mention["taxon_is_broader"], bool
        yield from ((key, mention[key], list) for key in ("taxa", "categories"))
        yield from (("a category", name, str) for name in mention["categories"])
        for taxon in mention["taxa"]:
            yield "a taxon", taxon, dict
            yield "a taxon's id", taxon.get("id"), str | int
            yield from ((key, taxon.get(key), _OPTIONAL_TEXT) for key in ("name", "rank"))
    yield from ((name, score, int | float) for name, score in record["categories"].items())
    yield "category_taxa", record["category_taxa"], dict
    for ids in record["category_taxa"].values():
        yield "a list in category_taxa", ids, list
        yield from (("an id in category_taxa", id, str) for id in ids)
