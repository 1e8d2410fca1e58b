"""Spreadsheets: notes in from CSV, TSV and XLSX, and the table of mentions out as CSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from .mentions import columns_of, mention_rows
from .note import BadNote, Note, ReadOptions, note_from_fields
from .record import Record
from .table import open_table


def read_notes(path: Path, options: ReadOptions) -> Iterator[Note | BadNote]:
    table = open_table(path, options.required, encoding=options.encoding)
    names: list[str] = []
    for place, name in enumerate(table.header, 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{place}")
    needed = 1 + max(table.find(name) or 0 for name in options.required)
    for line, cells, problem in table.rows:
        if not problem and len(cells) < needed:
            problem = (
                f"the row ends before the column {table.header[needed - 1]!r}. "
                "Complete it, and put quotes around a note that has line breaks."
            )
        if problem:
            yield BadNote(f"{path}, line {line}: {problem}")
            continue
        columns = zip(names, table.header, chain(cells, repeat("")), strict=False)
        fields = {name: cell for name, heading, cell in columns if heading or cell}
        yield note_from_fields(fields, path, line, options)


def write_records(records: Iterable[Record], path: Path) -> None:
    """Goes through `records` twice."""
    columns = columns_of(records)
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(as_text_cell(column.name) for column in columns)
        writer.writerows(map(as_text_cell, row) for row in mention_rows(records, columns))


def as_text_cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
