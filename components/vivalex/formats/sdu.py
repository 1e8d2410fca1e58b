"""The JSON files of the SDU@AAAI-22 acronym disambiguation task."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import VivalexError
from .atomic import replacing

Row = dict[str, Any]


def _read(path: Path) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except UnicodeDecodeError:
        raise VivalexError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise VivalexError(
            f"{path}, line {error.lineno}: not JSON ({error.msg}). Give an SDU JSON file."
        ) from None


def read_rows(path: Path) -> list[Row]:
    rows = _read(path)
    if not isinstance(rows, list):
        raise VivalexError(f"{path} is not a list of rows. Give a file such as dev.json.")
    for number, row in enumerate(rows, 1):
        texts = [row.get("sentence"), row.get("acronym")] if isinstance(row, dict) else [None]
        if not (all(isinstance(text, str) for text in texts) and texts[1] and "ID" in row):
            raise VivalexError(f"{path}, row {number}: each row needs sentence, acronym and ID.")
    return rows


def read_dictionary(path: Path) -> dict[str, list[str]]:
    """The expansions exactly as written, near-duplicates included."""
    dictionary = _read(path)
    if not isinstance(dictionary, dict):
        raise VivalexError(f"{path} is not a dictionary. Give a file such as diction.json.")
    for acronym, expansions in dictionary.items():
        if not (isinstance(expansions, list) and all(isinstance(e, str) for e in expansions)):
            raise VivalexError(f"{path}: {acronym!r} needs a list of expansions, as strings.")
    return dictionary


def write_predictions(rows: Iterable[Row], labels: Iterable[str], path: Path) -> None:
    answers = [{"ID": row["ID"], "label": label} for row, label in zip(rows, labels, strict=True)]
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(answers, indent=1) + "\n", encoding="utf-8")
