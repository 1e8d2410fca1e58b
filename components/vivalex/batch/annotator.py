"""One process's pipeline, from a batch of notes to bytes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

import vivalex

from ..formats import docbin, jsonl
from ..formats.note import BadNote, Note
from ..formats.record import Record
from ..text import MAX_LENGTH

Result = bytes | BadNote


@dataclass(frozen=True)
class Settings:
    """All that decides the bytes stored for a note."""

    lang: str | None = None
    model: str | None = None
    inventory: Path | None = None
    aliases: Path | None = None
    keep_docs: bool = False

    def fingerprint(self) -> dict[str, str]:
        return {
            "the vivalex version": vivalex.__version__,
            "--lang": self.lang or "",
            "--model": _content(self.model),
            "--inventory": _content(self.inventory),
            "--aliases": _content(self.aliases),
            "--format": "docbin" if self.keep_docs else "",
        }


def _content(name: str | Path | None) -> str:
    """A digest of a file or folder, wherever it lies, or else the name itself."""
    if name is None or not Path(name).exists():
        return str(name)
    digest = hashlib.sha256()
    for path in sorted([Path(name), *Path(name).rglob("*")]):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class Annotator:
    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self._dump = docbin.dump_doc if settings.keep_docs else _dump_record
        self._nlp = vivalex.load(
            lang=settings.lang,
            inventory=settings.inventory,
            aliases=settings.aliases,
            model=settings.model,
            threads=threads,
        )
        self._nlp.max_length = MAX_LENGTH

    def __call__(self, notes: Sequence[Note]) -> list[Result]:
        """A note on which the pipeline fails takes no other with it."""
        if not notes:
            return []
        with self._nlp.memory_zone():
            # spaCy does not close the zone if an error passes through it.
            try:
                docs = self._nlp.pipe([note.text for note in notes], batch_size=len(notes))
                return [self._dump(d, n.id, n.meta) for d, n in zip(docs, notes, strict=True)]
            except Exception as error:
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        if len(notes) > 1:
            return [result for note in notes for result in self([note])]
        return [BadNote(f"{notes[0].where}: the pipeline failed on this note ({cause}).")]


def _dump_record(doc: Doc, id: str, meta: Record) -> bytes:
    return jsonl.dump_record(jsonl.to_record(doc, id, meta))
