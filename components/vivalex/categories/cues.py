"""Finds the cue phrases of `data/cues.toml` in a Doc, at one dictionary look-up a token."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from spacy.attrs import ORTH
from spacy.tokens import Doc

from ..text import fold
from .lists import entries, read_lists

_CACHE_SIZE = 50_000
_LONGEST_WORD = 40
_KEY = 3  # No stem is shorter.


class Phrase(NamedTuple):
    rest: tuple[str, ...]
    cues: frozenset[str]


class Hit(NamedTuple):
    start: int
    end: int
    cues: frozenset[str]


def _matches(pattern: str, word: str) -> bool:
    return word.startswith(pattern[:-1]) if pattern[-1] == "*" else word == pattern


class CueMatcher:
    """Unlike spaCy's matchers, it ignores accents and line breaks and takes word stems."""

    def __init__(self, cues: dict[str, str]) -> None:
        names = defaultdict(set)
        for cue, phrases in cues.items():
            for phrase in entries(phrases):
                names[tuple(fold(phrase).split())].add(cue)
        self._by_first_word: dict[str, list[Phrase]] = defaultdict(list)
        for words, found in names.items():
            self._by_first_word[words[0]].append(Phrase(words[1:], frozenset(found)))
        # Keys are compared and never resolved again, so they may outlive a memory zone.
        self._folded: dict[int, str] = {}
        self._opening: dict[str, dict[str, list[Phrase]]] = {}

    def words(self, doc: Doc) -> list[str]:
        """Each token folded. White space is one or two line feeds, or else empty."""
        if len(self._folded) > _CACHE_SIZE:
            self._folded, self._opening = {}, {}
        keys, folded = doc.to_array(ORTH).tolist(), self._folded
        for key in set(keys).difference(folded):
            text = doc.vocab.strings[key]
            word = folded[key] = fold(text[:_LONGEST_WORD]) or "\n" * min(text.count("\n"), 2)
            if phrases := self._phrases_opened_by(word):
                self._opening[word] = phrases
        return list(map(folded.__getitem__, keys))

    def hits(self, words: list[str]) -> Iterator[Hit]:
        """The longest phrase at each place, among words from the last call of `words`."""
        opening, done = self._opening, 0
        for start in [i for i, word in enumerate(words) if word in opening]:
            if start < done:
                continue
            cues: frozenset[str] = frozenset()
            phrases, second = opening[words[start]], "".join(words[start + 1 : start + 2])
            if second == "\n":
                second = "".join(words[start + 2 : start + 3])
            for rest, found in phrases.get(second[:_KEY]) or phrases[""]:
                end = self._end(words, start + 1, rest) if rest else start + 1
                if end and end >= done:
                    cues, done = (cues | found if end == done else found), end
            if cues:
                yield Hit(start, done, cues)

    def _phrases_opened_by(self, word: str) -> dict[str, list[Phrase]]:
        """The phrases worth trying, by the first letters of the next word."""
        patterns = [word, *(f"{word[:size]}*" for size in range(3, len(word) + 1))]
        phrases = [phrase for p in patterns for phrase in self._by_first_word.get(p, ())]
        if not phrases:
            return {}
        keys = {"", *(phrase.rest[0][:_KEY] for phrase in phrases if phrase.rest)}
        return {key: [p for p in phrases if not p.rest or p.rest[0][:_KEY] == key] for key in keys}

    @staticmethod
    def _end(words: list[str], at: int, rest: tuple[str, ...]) -> int:
        for pattern in rest:
            if at < len(words) and words[at] == "\n":
                at += 1
            if at == len(words) or not _matches(pattern, words[at]):
                return 0
            at += 1
        return at


@cache
def shipped_matcher() -> CueMatcher:
    return CueMatcher(read_lists("cues"))
