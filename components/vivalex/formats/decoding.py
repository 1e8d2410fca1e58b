"""Bytes to text. Undecodable bytes are kept as surrogates, so that one bad line spoils no other."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import VivalexError

STDIN = Path("-")
_SURROGATE = re.compile("[\ud800-\udfff]")


def undecodable(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def wrong_encoding(encoding: str) -> str:
    return (
        f"the bytes are not valid {encoding.removesuffix('-sig')}. Save the file as UTF-8 "
        "(for notes, you can name its encoding instead, as in --encoding cp1252 or utf-16)."
    )


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """A file or standard input, with its line breaks unchanged."""
    source = sys.stdin.buffer if path == STDIN else path.open("rb")
    file = io.TextIOWrapper(source, encoding, errors="surrogateescape", newline="")
    try:
        yield file
    except UnicodeError:
        raise VivalexError(f"{path}: {wrong_encoding(encoding)}") from None
    finally:
        if path == STDIN:
            file.detach()
        else:
            file.close()


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their line breaks, and without a leading byte-order mark."""
    with open_text(path, encoding) as file:
        if first := file.readline():
            yield first.removeprefix("\ufeff")
            yield from iter(file.readline, "")
