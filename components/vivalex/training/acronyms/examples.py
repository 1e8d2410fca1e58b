"""Training examples as JSONL, one use of an acronym a line, and the corpus reader for them."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ...acronyms.disambiguator.neighbours import read_examples
from ...schema import ACRONYMS
from ..corpora.readers import with_gold_spans


class Use(NamedTuple):
    """An acronym at these offsets of a text, with its right sense and its candidates."""

    text: str
    start: int
    end: int
    expansion: str
    candidates: list[str]
    lang: str | None = None


def write_uses(uses: Iterable[Use], path: Path) -> None:
    """Write the `uses` to the JSONL file at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(path, (use._asdict() for use in uses))


def read_uses(path: Path) -> list[Use]:
    """From a file, or from every JSONL file below a folder."""
    return [Use(**row) for row in read_examples(path)]


def as_example(nlp: Language, use: Use) -> Example:
    """The acronym is a token of its own, even where the text glues it to a word."""
    parts = use.text[: use.start], use.text[use.start : use.end], use.text[use.end :]
    words = [part for part in parts if part]
    doc = Doc(nlp.vocab, words, [False] * len(words))
    span = doc[int(use.start > 0) :][:1]
    span._.expansion, span._.expansion_candidates = use.expansion, use.candidates
    doc.spans[ACRONYMS] = [span]
    return with_gold_spans(doc)


def _by_sense(path: Path) -> list[list[Use]]:
    groups = defaultdict(list)
    for use in read_uses(path):
        groups[use.expansion, tuple(use.candidates)].append(use)
    return list(groups.values())


@registry.readers("vivalex.AcronymUses.v1")
def create_use_reader(
    sdu: str | None, clinical: str | None, sdu_exponent: float = 1.0, clinical_exponent: float = 1.0
) -> Callable[[Language], Iterator[Example]]:
    """Reads the examples at `sdu` and at `clinical`, either of which may be null.

    A pass draws `n ** sdu_exponent` or `n ** clinical_exponent` of a sense's `n` uses, so that rare
    senses count too. Train with `max_epochs = -1`, or spaCy keeps the first pass for all
    epochs.
    """
    by_sense = cache(_by_sense)

    def read(nlp: Language) -> Iterator[Example]:
        drawn = [
            use
            for path, exponent in ((sdu, sdu_exponent), (clinical, clinical_exponent))
            for uses in (by_sense(Path(path)) if path else ())
            for use in random.sample(uses, math.ceil(len(uses) ** exponent))
        ]
        random.shuffle(drawn)
        return (as_example(nlp, use) for use in drawn)

    return read
