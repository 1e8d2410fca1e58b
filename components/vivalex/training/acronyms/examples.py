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

from ...acronyms.disambiguator.loss import RIVALS_MAY_FIT
from ...acronyms.disambiguator.neighbours import read_examples
from ...lang import DEFAULT_LANGUAGE
from ...schema import ACRONYMS
from ..corpora.readers import with_gold_spans
from .jotting import jotted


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


def as_example(nlp: Language, use: Use, rivals_may_fit: bool = False) -> Example:
    """The acronym is a token of its own, even where the text glues it to a word."""
    parts = use.text[: use.start], use.text[use.start : use.end], use.text[use.end :]
    words = [part for part in parts if part]
    doc = Doc(nlp.vocab, words, [False] * len(words))
    span = doc[int(use.start > 0) :][:1]
    span._.expansion, span._.expansion_candidates = use.expansion, use.candidates
    doc.spans[ACRONYMS] = [span]
    doc.user_data[RIVALS_MAY_FIT] = rivals_may_fit
    return with_gold_spans(doc)


def _by_sense(path: Path) -> list[list[Use]]:
    groups = defaultdict(list)
    for use in read_uses(path):
        groups[use.expansion, tuple(use.candidates)].append(use)
    return list(groups.values())


def _jotted(use: Use, nlp: Language) -> Use:
    lang, acronym = use.lang or nlp.lang or DEFAULT_LANGUAGE, use.text[use.start : use.end]
    before, after = jotted(use.text[: use.start], use.text[use.end :], lang)
    return use._replace(text=before + acronym + after, start=len(before), end=len(before + acronym))


@registry.readers("vivalex.AcronymUses.v1")
def create_use_reader(
    sdu: str | None,
    clinical: str | None,
    sdu_exponent: float = 1.0,
    clinical_exponent: float = 1.0,
    sdu_phrases: str | None = None,
    clinical_phrases: str | None = None,
    sdu_phrase_count: int = 8000,
    clinical_phrase_count: int = 4000,
    jotted_share: float = 0.0,
) -> Callable[[Language], Iterator[Example]]:
    """Reads the examples at `sdu` and at `clinical`, either of which may be null.

    A pass draws `n ** sdu_exponent` or `n ** clinical_exponent` of a sense's `n` uses, so that rare
    senses count too. It draws `sdu_phrase_count` more from each file in the folder `sdu_phrases`,
    and `clinical_phrase_count` from each in `clinical_phrases`. It rewrites `jotted_share` of the
    clinical uses in a ward's clipped style. Train with `max_epochs = -1`, or spaCy keeps the first
    pass for all epochs.
    """
    by_sense, whole = cache(_by_sense), cache(read_uses)
    phrases = (sdu_phrases, sdu_phrase_count), (clinical_phrases, clinical_phrase_count)

    def draw(path: str | None, exponent: float) -> Iterator[Use]:
        for uses in by_sense(Path(path)) if path else ():
            yield from random.sample(uses, math.ceil(len(uses) ** exponent))

    def read(nlp: Language) -> Iterator[Example]:
        drawn = [(use, False) for use in draw(sdu, sdu_exponent)]
        for use in draw(clinical, clinical_exponent):
            is_jotted = jotted_share and random.random() < jotted_share
            drawn.append((_jotted(use, nlp) if is_jotted else use, False))
        for folder, count in phrases:
            for uses in map(whole, sorted(Path(folder).glob("*.jsonl")) if folder else ()):
                drawn += ((use, True) for use in random.sample(uses, min(len(uses), count)))
        random.shuffle(drawn)
        return (as_example(nlp, use, rivals_may_fit) for use, rivals_may_fit in drawn)

    return read
