"""Longest-match look-up of listed phrases among folded words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count
from typing import Generic, NamedTuple, TypeVar

from .cache import WordCache
from .words import folded_words

Value = TypeVar("Value")


class PhraseMatch(NamedTuple, Generic[Value]):
    """A range of words, and the value of each phrase that matches just that range."""

    start: int
    end: int
    values: list[Value]


class _Node(Generic[Value]):
    __slots__ = ("stem_lengths", "stems", "values", "words")

    def __init__(self) -> None:
        self.words: dict[str, _Node[Value]] = {}
        self.stems: dict[str, _Node[Value]] = {}
        self.stem_lengths: tuple[int, ...] = ()
        self.values: tuple[Value, ...] = ()

    def grow(self, word: str, is_stem: bool) -> "_Node[Value]":
        branches = self.stems if is_stem else self.words
        if is_stem and word and len(word) not in self.stem_lengths:
            self.stem_lengths = tuple(sorted([*self.stem_lengths, len(word)]))
        return branches.get(word) or branches.setdefault(word, _Node())

    def after(self, word: str) -> "tuple[_Node[Value], ...]":
        found: tuple[_Node[Value], ...] = (self.words[word],) if word in self.words else ()
        for length in self.stem_lengths:
            if length > len(word):
                break
            if node := self.stems.get(word[:length]):
                found += (node,)
        return found


class Phrases(Generic[Value]):
    """Matches `entries` of a phrase and its value, whatever the case, accents and spacing.

    With `stems`, `mord*` in a phrase stands for any word that starts so.
    """

    def __init__(self, entries: Iterable[tuple[str, Value]], *, stems: bool = False) -> None:
        root = _Node[Value]()
        for phrase, value in entries:
            node, words = root, folded_words(phrase)
            for word, following in zip(words, [*words[1:], ""], strict=False):
                if not (stems and word == "*"):
                    node = node.grow(word, stems and following == "*")
            node.values += (value,)
        self._opening: Callable[[str], Sequence[_Node[Value]] | None]
        if root.stems:
            self._opening = WordCache(root.after).__getitem__
        else:  # the first words are all known, so the others need no cache
            self._opening = {word: (node,) for word, node in root.words.items()}.get

    def find(
        self, words: list[str], keep: Callable[[int, int], bool] | None = None
    ) -> Iterator[PhraseMatch[Value]]:
        """The longest matches in the folded `words`, left to right and without overlap.

        A match counts only if `keep`, given its start and end, says so.
        """
        done = 0
        for start in compress(count(), map(self._opening, words)):
            if start >= done and (match := self.at(words, start, keep)):
                yield match
                done = match.end

    def at(
        self, words: list[str], start: int, keep: Callable[[int, int], bool] | None = None
    ) -> PhraseMatch[Value] | None:
        """The longest match that begins at `start` in the folded `words`, and passes `keep`."""
        for match in reversed(self.all_at(words, start)):
            if keep is None or keep(start, match.end):
                return match
        return None

    def find_all(self, words: list[str]) -> Iterator[PhraseMatch[Value]]:
        """Every match in the folded `words`, overlapping ones too."""
        for start in compress(count(), map(self._opening, words)):
            yield from self.all_at(words, start)

    def all_at(self, words: list[str], start: int) -> list[PhraseMatch[Value]]:
        """The matches that begin at `start` in the folded `words`, the shortest first."""
        nodes, end, matches = self._opening(words[start]), start + 1, []
        while nodes:
            values: list[Value] = []
            following: list[_Node[Value]] = []
            for node in nodes:
                values += node.values
                if end < len(words) and (node.words or node.stems):
                    following += node.after(words[end])
            if values:
                matches.append(PhraseMatch(start, end, values))
            nodes, end = following, end + 1
        return matches
