"""One process's pipeline, from a batch of notes to bytes."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import spacy
from thinc.api import ConfigValidationError

import vivalex

from ..encoder.devices import use_gpu
from ..errors import VivalexError
from ..formats import docbin, jsonl
from ..formats.note import BadNote, Note
from ..loading import BUNDLED
from ..text import MAX_LENGTH

Result = bytes | BadNote


@dataclass(frozen=True)
class Settings:
    """Which pipeline to load, and what to store of a note. `overrides` have dotted names."""

    lang: str | None = None
    model: str | None = None
    inventory: Path | None = None
    aliases: Path | None = None
    keep_docs: bool = False
    overrides: Mapping[str, Any] = field(default_factory=dict)
    gpu_id: int = -1
    diseases: Path | None = None

    def fingerprint(self) -> dict[str, str]:
        """What a resumed run must share with the one before. It may move to another device."""
        return {
            "the vivalex version": vivalex.__version__,
            "--lang": self.lang or "",
            "--model": _content(self.model),
            "--inventory": _content(self.inventory),
            "--aliases": _content(self.aliases),
            "--format": "docbin" if self.keep_docs else "",
            **{
                f"--{name}": _content(value) if value and type(value) is str else json.dumps(value)
                for name, value in self.overrides.items()
            },
            **({"--diseases": _content(self.diseases)} if self.diseases else {}),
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
    """The pipeline of `settings`, on so many `threads`."""

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self._keep_docs = settings.keep_docs
        use_gpu(settings.gpu_id, "--gpu-id")
        try:
            self._nlp = vivalex.load(
                lang=settings.lang,
                inventory=settings.inventory,
                aliases=settings.aliases,
                diseases=settings.diseases,
                model=settings.model,
                threads=threads,
                config=dict(settings.overrides),
            )
        except ConfigValidationError as error:
            if not settings.overrides:
                raise
            raise VivalexError(_wrong_setting(error, settings)) from None
        self._nlp.max_length = MAX_LENGTH

    def __call__(self, notes: Sequence[Note]) -> list[Result]:
        """A note on which the pipeline fails takes no other with it."""
        if not notes:
            return []
        with self._nlp.memory_zone():
            # spaCy does not close the zone if an error passes through it.
            try:
                return self._annotate(notes)
            except Exception as error:
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        if len(notes) > 1:
            return [result for note in notes for result in self([note])]
        return [BadNote(f"{notes[0].where}: the pipeline failed on this note ({cause}).")]

    def _annotate(self, notes: Sequence[Note]) -> list[Result]:
        docs = self._nlp.pipe([note.text for note in notes], batch_size=len(notes))
        pairs = zip(docs, notes, strict=True)
        if self._keep_docs:
            return [docbin.dump_doc(doc, note.id, note.meta) for doc, note in pairs]
        records = [jsonl.to_record(doc, note.id, note.meta) for doc, note in pairs]
        del pairs  # or a long note's Doc and its JSON would be in memory together
        return list(map(jsonl.dump_record, records))


def _wrong_setting(error: ConfigValidationError, settings: Settings) -> str:
    """spaCy's own message has many lines, and the whole config."""
    first: Any = next(iter(error.errors or []), {"loc": [], "msg": error.title})
    place = ".".join(map(str, filter(None, [error.parent, *first["loc"]])))
    # spaCy names the factory, which need not be the component's name.
    name = get_close_matches(f"components.{place}", settings.overrides, 1, 0)[0]
    message = f"--{name}: {first['msg'].removeprefix('at root: ')}."
    config = Path(settings.model or BUNDLED, "config.cfg")
    if config.is_file():
        known = spacy.util.dict_to_dot(spacy.util.load_config(config))
        if name not in known and (alike := get_close_matches(name, known, 1, 0.85)):
            return f"--{name}: there is no such setting. Did you mean --{alike[0]}?"
    return f"{message} Check the setting's name and value."
