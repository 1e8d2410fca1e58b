"""Parquet: notes in, and the table of mentions out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import VivalexError
from ..text import fold
from .mentions import columns_of, mention_rows
from .note import BadNote, Note, ReadOptions, note_from_fields
from .record import FORMAT_VERSION, Record

_ROWS_IN = 256
_ROWS_OUT = 50_000


def read_notes(path: Path, options: ReadOptions) -> Iterator[Note | BadNote]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    number = 0
    try:
        # With a buffer, a large row group is not read whole.
        with ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            names = file.schema_arrow.names
            for name in options.required:
                if fold(name) not in map(fold, names):
                    raise VivalexError(
                        f"{path}: there is no column {name!r} among {names[:20]}. "
                        "Give the right name with --text-column or --id-column."
                    )
            for batch in file.iter_batches(_ROWS_IN, use_threads=False):
                for index in range(len(batch)):
                    number += 1
                    try:
                        fields = _fields(batch, index, options)
                    except (ValueError, OverflowError) as error:
                        yield BadNote(f"{path}, row {number}: {error}. Correct the value.")
                    else:
                        yield note_from_fields(fields, path, number, options, "row")
    except (pa.ArrowException, OSError) as error:
        cause = " ".join(str(error).split())
        raise VivalexError(f"{path}: not readable as Parquet ({cause}). Export it again.") from None


def _fields(batch: Any, index: int, options: ReadOptions) -> dict[str, Any]:
    import pyarrow as pa

    fields = {}
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        value = column[index]
        if getattr(value.type, "unit", None) == "ns":  # Python's times end at microseconds.
            value = value.cast(pa.string())
        plain = value.as_py()
        if isinstance(plain, bytes) and fold(name) in map(fold, [*options.required, "id"]):
            plain = plain.decode(options.encoding)
        fields[name] = plain
    return fields


def write_records(records: Iterable[Record], path: Path) -> None:
    """Goes through `records` twice."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    columns = columns_of(records)
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema(
        [(column.name, types[column.type]) for column in columns],
        metadata={"vivalex_format_version": str(FORMAT_VERSION)},
    )
    rows = mention_rows(records, columns)
    with ParquetWriter(path, schema) as writer:
        while chunk := list(islice(rows, _ROWS_OUT)):
            writer.write_table(pa.table(list(zip(*chunk, strict=True)), schema=schema))
