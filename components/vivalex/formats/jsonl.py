"""JSON Lines: notes in, and annotated records out and in again."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import VivalexError, read_version
from ..schema import ACRONYMS, DISEASES, GROUP_FIELDS, LIVING
from ..text import text_of
from .files import LINE_TOO_LONG, MAX_LINE, read_lines, undecodable, wrong_encoding
from .note import TOO_DEEP, BadNote, Note, ReadOptions, note_from_fields
from .record import FORMAT_VERSION, Record, new_record, new_span
from .validation import complete_record

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_ANNOTATIONS = new_record("", "").keys() - {"id", "text", "meta"}


def to_record(doc: "Doc", id: str, meta: Record | None = None) -> Record:
    """`doc` as the note `id` with the columns `meta`, in plain values that outlive the `Doc`."""
    from ..extensions import get_field, mentions

    text = text_of(doc)

    def plain(group: str, spans: Iterable["Span"]) -> Iterator[Record]:
        for span in spans:
            fields = {field.name: get_field(span, field.name) for field in GROUP_FIELDS[group]}
            place = span.start_char, span.end_char
            yield new_span(group, text, *place, span.label_, span.kb_id_, **fields)

    return new_record(
        id,
        text,
        meta=meta,
        acronyms=plain(ACRONYMS, doc.spans.get(ACRONYMS, ())),
        mentions=plain(LIVING, mentions(doc)),
        categories={name: float(score) for name, score in doc.cats.items()},
        category_taxa=doc._.category_taxa,
        # A stored Doc takes the language of whichever vocabulary reads it.
        lang=doc.user_data.get("lang") or doc.lang_ or None,
        diseases=plain(DISEASES, doc.spans.get(DISEASES, ())),
    )


def dump_record(record: Record) -> bytes:
    """`record` as a line of a file."""
    line = json.dumps(record, ensure_ascii=False)
    # Valid JSON, but many readers would end the line at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode() + b"\n"


def read_records(path: str | Path) -> Iterator[Record]:
    """Stream the records that `vivalex annotate` wrote to `path`, which may have been edited."""
    # No limit: a record is many times as long as its note.
    for number, line in enumerate(read_lines(Path(path), "utf-8", sys.maxsize // 2), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        fields = _parse(line, where, "utf-8")
        if isinstance(fields, BadNote):
            raise VivalexError(fields.message)
        if "format_version" in fields:
            fields["format_version"] = read_version(fields["format_version"], FORMAT_VERSION, where)
        try:
            record = complete_record(fields)
        except (KeyError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise VivalexError(
                f"{where}: not an annotated record ({cause}). "
                "Give a file that `vivalex annotate` wrote."
            ) from None
        yield record


def read_notes(
    path: Path, options: ReadOptions, lines: Iterable[str] | None = None
) -> Iterator[Note | BadNote]:
    """A note for each line of `path`, or of its `lines` if given, read as `options` say.

    The fields of a `meta` object are carried through like the other fields.
    """
    for number, line in enumerate(lines or read_lines(path, options.encoding), 1):
        if len(line) > MAX_LINE:
            yield BadNote(f"{path}, line {number}: {LINE_TOO_LONG}")
            continue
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
    remedy = "Write one whole JSON object on each line"
    remedy += ", with no array around them." if line.startswith("[") else "."
    try:
        fields = json.loads(line, object_pairs_hook=_without_repeats)
        escapes = "\\ud" in line or "\\uD" in line
        halved = escapes and undecodable(json.dumps(fields, ensure_ascii=False))
    except RecursionError:
        return BadNote(f"{where}: not valid JSON ({TOO_DEEP}). Flatten the record.")
    except KeyError as error:
        return BadNote(f"{where}: the field {error} is there twice. Remove or rename one.")
    except ValueError as error:
        return BadNote(f"{where}: not valid JSON ({getattr(error, 'msg', error)}). {remedy}")
    if not isinstance(fields, dict):
        return BadNote(f"{where}: not a JSON object. {remedy}")
    if halved:
        return BadNote(f"{where}: a \\u escape is half of a surrogate pair. Remove it.")
    return fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    """`json` would keep only the last value of a name."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise KeyError(Counter(name for name, _ in pairs).most_common(1)[0][0])
    return fields
