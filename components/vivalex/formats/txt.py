"""A text file that is one note."""

from pathlib import Path

from ..errors import VivalexError
from ..text import MAX_LENGTH, squash
from .decoding import open_text, undecodable, wrong_encoding


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The text as it is: offsets count a byte-order mark and both characters of CRLF."""
    with open_text(path, encoding) as file:
        return checked_text(file.read(MAX_LENGTH + 1), path, encoding)


def checked_text(text: str, path: Path, encoding: str) -> str:
    # UTF-16 without accents is valid UTF-8, with a zero byte beside each letter.
    if undecodable(text) or text.count("\0") * 3 > len(text):
        lines = enumerate(text.split("\n"), 1)
        number = next((number for number, line in lines if undecodable(line)), 1)
        raise VivalexError(f"{path}, line {number}: {wrong_encoding(encoding)}")
    if len(text) > MAX_LENGTH:
        raise VivalexError(too_long(str(path)))
    return text


def too_long(where: str) -> str:
    return f"{where}: the note is over the limit of {MAX_LENGTH:,} characters. Split it."


def check_span(text: str, fragments: list[tuple[int, int]], written: str, where: str) -> None:
    """Refuse stand-off offsets that miss the words written beside them."""
    found = " ".join(text[start:end] for start, end in fragments)
    inside = all(start < end <= len(text) for start, end in fragments)
    if not inside or (written and squash(found) != squash(written)):
        raise VivalexError(
            f"{where}: the offsets point at {found[:60]!r}, not {written[:60]!r}. Use the text "
            "that was annotated: offsets count a byte-order mark and both characters of CRLF."
        )
