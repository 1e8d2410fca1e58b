"""Senses that a note also writes out in full, however far from the acronym."""

from collections.abc import Container, Sequence
from functools import cached_property
from itertools import pairwise

from ...text import Words, folded_words
from ...text.cache import WordCache

# Notes write out common terms whatever an acronym means. So that weighs only as much as a nearby
# cue, and nothing where the cues already point somewhere.
_WEIGHT, _TELLING_CUES = 2.2, 1.4
_STEM = 7

Pairs = set[tuple[str, str]]


class WordPairs:
    """The pairs of neighbouring words in a text, whatever their number and the `links` between."""

    def __init__(self, links: Container[str]) -> None:
        self._links = links
        self._stems, self.of_sense = WordCache(self._stem), WordCache(self._of_sense)

    def of(self, folded: list[str]) -> Pairs:
        """The pairs among these `folded` words."""
        return set(pairwise(filter(None, self._stems.map(folded))))

    def _of_sense(self, sense: str) -> Pairs:
        return self.of(folded_words(sense))

    def _stem(self, word: str) -> str:
        if word in self._links:
            return ""
        return word.removesuffix("s").removesuffix("e")[:_STEM] or word


class SpeltOut:
    """Which senses of several words stand among a note's `words`, going by their `pairs`."""

    def __init__(self, words: Words, pairs: WordPairs) -> None:
        self._words, self._pairs = words, pairs

    def add_to(self, evidence: list[float], senses: Sequence[str]) -> list[float]:
        """The cues' `evidence` for each of the `senses`, with that of the whole note."""
        if max(evidence) >= _TELLING_CUES:
            return evidence
        wanted = (self._pairs.of_sense[sense] for sense in senses)
        return [
            odds + _WEIGHT * bool(own and own <= self._in_note)
            for odds, own in zip(evidence, wanted, strict=True)
        ]

    @cached_property
    def _in_note(self) -> Pairs:
        return self._pairs.of(self._words.folded)
