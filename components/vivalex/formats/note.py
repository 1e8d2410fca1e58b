"""A note to annotate, and how the fields of a row become one."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any, NamedTuple

from ..text import fold


class Note(NamedTuple):
    id: str
    text: str
    meta: dict[str, Any]
    where: str


class BadNote(NamedTuple):
    """The message names the file, the line, the cause and the remedy."""

    message: str


@dataclass(frozen=True)
class ReadOptions:
    text_column: str = "text"
    id_column: str | None = None
    encoding: str = "utf-8"
    input_format: str | None = None

    @property
    def required(self) -> list[str]:
        return [self.text_column, self.id_column] if self.id_column else [self.text_column]


def note_from_fields(
    fields: Mapping[str, Any], path: Path, number: int, options: ReadOptions, unit: str = "line"
) -> Note | BadNote:
    """A row without an id is named after its file and line."""
    where = f"{path}, {unit} {number}"
    for name in options.required:
        if _key(fields, name) is None:
            return BadNote(
                f"{where}: there is no {name!r} among {list(fields)[:20]}. "
                "Add it, or give the right name with --text-column or --id-column."
            )
    text_key, id_key = _key(fields, options.text_column), _key(fields, options.id_column or "id")
    text = fields[text_key or ""]
    if not isinstance(text, str):
        found = "null" if text is None else type(text).__name__
        return BadNote(f"{where}: {text_key!r} is {found}, not text. Correct or remove the record.")
    id = _plain(fields[id_key]) if id_key else None
    if isinstance(id, float) and id.is_integer():
        id = int(id)
    id = "" if id is None else str(id).strip()
    meta = {key: _plain(value) for key, value in fields.items() if key not in (text_key, id_key)}
    return Note(id or f"{file_id(path)}-{number}", text, meta, where)


def file_id(path: Path, folder: Path | None = None) -> str:
    if str(path) == "-":
        return "stdin"
    name = path.relative_to(folder).with_suffix("").as_posix() if folder else path.stem
    # Archives made on Windows unpack to names that are not UTF-8.
    return os.fsencode(name).decode(errors="backslashreplace")


def _key(fields: Mapping[str, Any], name: str) -> str | None:
    return name if name in fields else next((k for k in fields if fold(k) == fold(name)), None)


def _plain(value: Any) -> Any:
    """The nearest value that JSON can hold."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return value.hex() if isinstance(value, bytes) else str(value)
