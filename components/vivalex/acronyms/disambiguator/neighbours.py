"""The words that surround each sense in clinical notes: a naive Bayes guess before the model."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy
import srsly
from numpy.typing import NDArray

from ...errors import VivalexError
from ...text import WORD, fold
from .questions import Question

_REACH = 160  # characters each side
_STEM = 6
_NUMBER = re.compile(r"\d+")
_MIN_USES = 3  # of a feature, over all senses
# A sense's counts are smoothed with so many uses of an average sense.
_SMOOTHING = 20
_ANY = ""
_BUCKET_BITS = 12  # the last bits of a hash, in which alone the keys of a bucket differ


def _features(question: Question) -> list[bytes]:
    before, after = (
        WORD.findall(_NUMBER.sub("0", fold(side)))
        for side in (question.before[-_REACH:], question.after[:_REACH])
    )
    features = {
        *[word[:_STEM] for word in before + after if len(word) > 1],
        *[f"~{word[:_STEM]}" for word in before[-3:] + after[:5]],
        "<" + "".join(before[-1:]),
        ">" + "".join(after[:1]),
        ">>" + " ".join(after[:2]),
    }
    return "\n".join(sorted(features)).encode(errors="replace").split(b"\n")


def _keys(sense: str, features: Iterable[bytes]) -> list[int]:
    """One for the sense itself, and then one for each feature with it."""
    own = zlib.crc32(f"{sense}\t".encode(errors="replace"))
    return [own, *map(zlib.crc32, features, repeat(own))]


def read_examples(path: Path) -> Iterator[dict[str, Any]]:
    """The uses of acronyms in the JSONL file at `path`, or in every one below that folder."""
    if not path.exists():
        raise VivalexError(f"No acronym examples at {path}. Run: spacy project run corpus-acronyms")
    for file in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
        yield from srsly.read_jsonl(file)


class NeighbourCounts:
    """Counts under sorted hashes, which load at once and are small."""

    def __init__(self, keys: Any = (0,), counts: Any = (0,)) -> None:
        self.keys, self.counts = numpy.asarray(keys, "uint32"), numpy.asarray(counts)

    @classmethod
    def fit(cls, examples: Iterable[tuple[Question, str]]) -> "NeighbourCounts":
        """From questions with their right senses."""
        described = [(_features(question), sense) for question, sense in examples]
        uses = Counter(feature for features, _ in described for feature in features)
        counts = Counter[int]()
        for features, sense in described:
            common = [feature for feature in features if uses[feature] >= _MIN_USES]
            counts.update(_keys(sense, common) + _keys(_ANY, common))
        keys = sorted(counts) or [0]
        values = numpy.array([counts[key] for key in keys])
        return cls(keys, values.astype(numpy.min_scalar_type(values.max())))

    def evidence(self, question: Question) -> NDArray:
        """How much likelier, as a logarithm, each candidate makes the context. 0 if it is new."""
        features = _features(question)
        keys = numpy.array([_keys(s, features) for s in (_ANY, *question.candidates)], "uint32")
        counts = self._look_up(keys)
        uses, together = counts[:, :1], counts[:, 1:][:, counts[0, 1:] > 0]
        lift = (together[1:] * uses[0] / together[0] + _SMOOTHING) / (uses[1:] + _SMOOTHING)
        return numpy.log(lift).sum(1)

    def _look_up(self, keys: NDArray) -> NDArray:
        """Hashes spread evenly, so reading a small bucket beats a binary search of them all."""
        firsts, steps = self._buckets
        first = firsts[keys >> _BUCKET_BITS]
        is_earlier = self.keys.take(first + steps, mode="clip") < keys
        places = (first + is_earlier.sum(0)) % len(self.keys)
        return self.counts[places].astype("float64") * (self.keys[places] == keys)

    @cached_property
    def _buckets(self) -> tuple[NDArray, NDArray]:
        """Where each bucket starts among the keys, and the steps that cover the fullest."""
        sizes = numpy.bincount(self.keys >> _BUCKET_BITS, minlength=2 ** (32 - _BUCKET_BITS))
        return (sizes.cumsum() - sizes).astype("int32"), numpy.arange(sizes.max())[:, None, None]

    def get_state(self) -> dict[str, Any]:
        """The arguments that rebuild these counts."""
        return {"keys": self.keys, "counts": self.counts}
