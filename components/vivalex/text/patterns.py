"""Phrases as lists write them: with variants in brackets, and with capitals that count."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Generic, TypeVar

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from .cache import WordCache
from .normalize import fold
from .phrases import PhraseMatch, Phrases
from .words import WORD, Words, folded_words

Value = TypeVar("Value")

_SHORTEST_MISSPELT = 8
_INNERMOST = re.compile(r"\(([^()]*)\)")


def variants(pattern: str) -> list[str]:
    """The phrases that `pattern` stands for.

    `(a|b)` is a choice and `(a)` is optional. A hyphen may also be a space or be left out.
    """
    if brackets := _INNERMOST.search(pattern):
        choices = brackets[1].split("|") if "|" in brackets[1] else ["", brackets[1]]
        head, tail = pattern[: brackets.start()], pattern[brackets.end() :]
        return list(dict.fromkeys(v for choice in choices for v in variants(head + choice + tail)))
    return hyphenations(pattern)


def hyphenations(phrase: str) -> list[str]:
    """`phrase` with each of its first hyphens as it is, as a space and left out."""
    first, *rest = phrase.split("-", 3)
    joints = product(("-", " ", ""), repeat=len(rest))
    return [first + "".join(map(str.__add__, joint, rest)) for joint in joints]


class CasedPhrases(Generic[Value]):
    """Like `Phrases`, but a word of `entries` that has a capital must be written just so.

    The words in `distinctive` are like no others, so they may have one letter wrong.
    """

    def __init__(
        self, entries: Iterable[tuple[str, Value]], distinctive: Iterable[str] = ()
    ) -> None:
        self._entries: dict[tuple[str, ...], list[tuple[str, Value]]] = {}
        for phrase, value in entries:
            self._entries.setdefault(tuple(folded_words(phrase)), []).append((phrase, value))
        self._phrases = Phrases((" ".join(key), True) for key in self._entries)
        by_initial: dict[str, list[str]] = {}
        for word in dict.fromkeys(map(fold, distinctive)):
            by_initial.setdefault(word[0], []).append(word)
        known = {word for key in self._entries for word in key}
        self._respelt = WordCache(partial(_respell, known, by_initial))

    def find(self, words: Words) -> Iterator[PhraseMatch[Value]]:
        """The longest matches in `words`, left to right. Values keep the order of the entries."""
        folded = self._respelt.map(words.folded)

        def values(start: int, end: int) -> list[Value]:
            if _is_broken(words, start, end):
                return []
            shown = words.words[start:end]
            entries = self._entries.get(tuple(folded[start:end]), ())
            return [value for phrase, value in entries if _fits(phrase, shown)]

        for start, end, _ in self._phrases.find(folded, lambda *at: bool(values(*at))):
            yield PhraseMatch(start, end, values(start, end))


def _respell(known: set[str], by_initial: dict[str, list[str]], word: str) -> str:
    if len(word) < _SHORTEST_MISSPELT or word in known:
        return word
    near = extractOne(word, by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word


def _fits(phrase: str, shown: list[str]) -> bool:
    pairs = zip(WORD.findall(phrase), shown, strict=False)
    return phrase.islower() or all(word in (other, word.lower()) for word, other in pairs)


def _is_broken(words: Words, start: int, end: int) -> bool:
    """A phrase may be wrapped, but a lone character that opens a line starts something else."""
    return any(
        words.line_breaks.get(i, 0) > (len(words.words[i]) > 1) for i in range(start + 1, end)
    )
