"""JSON Lines: notes in, and annotated records out and in again."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ..errors import VivalexError, check_format
from .decoding import read_lines, undecodable, wrong_encoding
from .note import BadNote, Note, ReadOptions, note_from_fields
from .record import FORMAT_VERSION, Record, new_acronym, new_mention, new_record

if TYPE_CHECKING:
    from spacy.tokens import Doc

_TYPES = {"id": str, "text": str, "acronyms": list, "mentions": list, "categories": dict}
_ANNOTATIONS = ("format_version", "acronyms", "mentions", "categories", "category_taxa")


def to_record(doc: "Doc", id: str, meta: Record | None = None) -> Record:
    """Plain values only, so the record outlives the `Doc` and its memory zone."""
    from ..extensions import ACRONYMS, HUMAN, LIVING, SPECIES

    text = doc.text
    living: Iterable[Any] = (
        doc.spans[LIVING]
        if LIVING in doc.spans
        else [span for span in doc.ents if span.label_ in (SPECIES, HUMAN)]
    )
    return new_record(
        id,
        text,
        meta=meta,
        acronyms=[
            new_acronym(
                text,
                span.start_char,
                span.end_char,
                span._.expansion,
                span._.expansion_score,
                span._.expansion_source,
            )
            for span in doc.spans.get(ACRONYMS, ())
        ],
        mentions=[
            new_mention(
                text,
                span.start_char,
                span.end_char,
                span.label_,
                span.kb_id_,
                taxa=span._.taxa,
                taxon_is_broader=bool(span._.taxon_is_broader),
                categories=span._.categories,
            )
            for span in living
        ],
        categories={name: float(score) for name, score in doc.cats.items()},
        category_taxa=doc._.category_taxa,
    )


def dump_record(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # Valid JSON, but many readers would end the line at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode() + b"\n"


def write_records(records: Iterable[Record], file: BinaryIO) -> None:
    file.writelines(map(dump_record, records))


def read_records(path: str | Path) -> Iterator[Record]:
    """Stream the records that `vivalex annotate` wrote."""
    for number, line in enumerate(read_lines(Path(path), "utf-8"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        fields = _parse(line, where, "utf-8")
        if isinstance(fields, BadNote):
            raise VivalexError(fields.message)
        if "format_version" in fields:
            check_format(f"{where}: the record", fields["format_version"], FORMAT_VERSION)
        try:
            record = _complete(fields)
        except (KeyError, TypeError, ValueError) as error:
            raise VivalexError(
                f"{where}: not an annotated record (missing or wrong: {error}). "
                "Give a file that `vivalex annotate` wrote."
            ) from None
        yield record


def read_notes(
    path: Path, options: ReadOptions, lines: Iterable[str] | None = None
) -> Iterator[Note | BadNote]:
    """The fields of a `meta` object are carried through like the other fields."""
    for number, line in enumerate(lines or read_lines(path, options.encoding), 1):
        # Files joined end to end have a byte-order mark at each join.
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        fields = _parse(line, f"{path}, line {number}", options.encoding)
        if isinstance(fields, BadNote):
            yield fields
            continue
        if "format_version" in fields and "mentions" in fields:
            fields = {key: value for key, value in fields.items() if key not in _ANNOTATIONS}
        meta = fields.get("meta")
        if isinstance(meta, dict) and not meta.keys() & fields.keys():
            fields.update(fields.pop("meta"))
        yield note_from_fields(fields, path, number, options)


def _parse(line: str, where: str, encoding: str) -> Record | BadNote:
    if undecodable(line) or "\0" in line:
        return BadNote(f"{where}: {wrong_encoding(encoding)}")
    remedy = "Write one whole JSON object on each line."
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        return BadNote(f"{where}: not valid JSON ({getattr(error, 'msg', error)}). {remedy}")
    if not isinstance(fields, dict):
        return BadNote(f"{where}: not a JSON object. {remedy}")
    if ("\\ud" in line or "\\uD" in line) and undecodable(json.dumps(fields, ensure_ascii=False)):
        return BadNote(f"{where}: a \\u escape is half of a surrogate pair. Remove it.")
    return fields


def _complete(fields: Record) -> Record:
    """Check a record, and give the optional fields their empty values."""
    for name, kind in {"format_version": int, **_TYPES}.items():
        if not isinstance(fields[name], kind):
            raise TypeError(repr(name))
    text = fields["text"]
    for span in (*fields["acronyms"], *fields["mentions"]):
        if not 0 <= span["start"] <= span["end"] <= len(text):
            raise ValueError(f"offsets {span['start']}-{span['end']}")
    return {
        **new_record(fields["id"], text),
        **fields,
        "acronyms": [new_acronym(text, s["start"], s["end"]) | s for s in fields["acronyms"]],
        "mentions": [
            new_mention(text, s["start"], s["end"], s["label"]) | s for s in fields["mentions"]
        ],
    }
