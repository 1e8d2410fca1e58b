"""The figures in the docs, kept equal to the metrics files that the evaluation steps write.

A table's first line may be preceded by `<!-- FILE.KEY... -->`. Each row then ends on a comment with
one key for each number after its first cell, which continues that path into `metrics/FILE.json`.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import VivalexError
from ...loading import BUNDLED

_COMMENT = re.compile(r"<!-- (.*?) -->")
_NUMBER = re.compile(r"\d[\d,]*(?:\.(\d+))?")


def pipeline_hash(model: str | Path | None, component: str = "*") -> str:
    """The SHA-256 of the weights and lists in the folder `model`, by default the bundle's.

    With a `component`'s name, of that one's alone.
    """
    digest, folder = hashlib.sha256(), Path(model or BUNDLED)
    for path in sorted(
        [*folder.glob(f"{component}/state"), *folder.glob(f"{component}/lists.json")]
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def with_figures(page: str, metrics: Path) -> str:
    """`page` with each keyed number taken from the folder `metrics`, to the digits that it has."""
    files = {path.stem: json.loads(path.read_bytes()) for path in metrics.glob("*.json")}
    return "".join(_lines(page, files))


def _lines(page: str, files: dict[str, Any]) -> Iterator[str]:
    prefix = ""
    for line in page.splitlines(keepends=True):
        comment = _COMMENT.search(line)
        if comment and line.startswith("<!--"):
            prefix = comment[1] + "."
        elif comment:
            values = [_look_up(files, prefix + key) for key in comment[1].split()]
            start = line.index("|", 1)
            line = (
                line[:start]
                + _filled(line[start : comment.start()], values)
                + line[comment.start() :]
            )
        elif not line.startswith("|") and line.strip():
            prefix = ""
        yield line


def _look_up(value: Any, path: str) -> float:
    try:
        for key in path.split("."):
            value = value[int(key)] if isinstance(value, list) else value[key.replace("~", " ")]
    except (KeyError, IndexError):
        raise VivalexError(f"The metrics have no {path}. Correct the key in the page.") from None
    return value


def _filled(cells: str, values: list[float]) -> str:
    if len(_NUMBER.findall(cells)) != len(values):
        raise VivalexError(f"The row {cells!r} needs one key for each of its numbers.")
    left = iter(values)
    return _NUMBER.sub(lambda number: f"{next(left):,.{len(number[1] or '')}f}", cells)
