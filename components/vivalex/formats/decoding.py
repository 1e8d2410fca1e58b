"""Bytes to text. Undecodable bytes are kept as surrogates, so that one bad line spoils no other."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import VivalexError

_SURROGATE = re.compile("[\ud800-\udfff]")


def undecodable(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def wrong_encoding(encoding: str) -> str:
    return (
        f"the bytes are not valid {encoding.removesuffix('-sig')}. Save the file as UTF-8 "
        "(for notes, you can name its encoding instead, as in --encoding cp1252 or utf-16)."
    )


def read_lines(path: Path, encoding: str, *, newline: str = "") -> Iterator[str]:
    """Lines with their line breaks, and without a leading byte-order mark."""
    with path.open(encoding=encoding, errors="surrogateescape", newline=newline) as file:
        try:
            for line in file:
                yield line.removeprefix("\ufeff")
                break
            yield from file
        except UnicodeError:
            raise VivalexError(f"{path}: {wrong_encoding(encoding)}") from None
