"""Run a pipeline on the texts of annotated records."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.util import minibatch

from ..batch.run import BATCH_NOTES
from ..formats.jsonl import to_record
from ..formats.record import Record


def predict_records(nlp: Language, gold: Iterable[Record]) -> Iterator[Record]:
    """The pipeline sees the raw text alone. A failure stops it: no document goes unscored."""
    for batch in minibatch(gold, BATCH_NOTES):
        with nlp.memory_zone():
            docs = nlp.pipe([record["text"] for record in batch])
            found = [to_record(doc, record["id"]) for doc, record in zip(docs, batch, strict=True)]
        yield from found
