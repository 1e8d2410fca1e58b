"""Terms that a note writes out without brackets, and elsewhere shortens to their initials."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...text import Words, fold, folded_words
from ..grammar import Grammar
from ..inventory import Inventory
from ..spelling import singular, undotted
from .finder import Definition

# Two initials fit some phrase of most notes.
_INITIALS = re.compile(r"[A-ZÑ]{3,7}")
_SCORE = 0.9
_MIN_WORD = 3


class TermFinder:
    """Finds noun phrases by their initials. The `inventory`'s senses show which words make terms.

    It finds nothing under a `grammar` without `term_links`.
    """

    def __init__(self, grammar: Grammar, inventory: Inventory) -> None:
        self._grammar, self._inventory = grammar, inventory

    def find(self, words: Words, places: Iterable[tuple[int, int]]) -> list[Definition]:
        """Definitions of the unlisted acronyms at `places` that just one term of `words` spells."""
        wanted: dict[str, tuple[int, int]] = {}
        for start, end in places if self._grammar.term_links else ():
            if (form := words.text[start:end]) not in self._inventory:
                letters = singular(undotted(form))
                if _INITIALS.fullmatch(letters):
                    wanted.setdefault(fold(letters), (start, end))
        found: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        for letters, start, end in self._terms(words, wanted) if wanted else ():
            found[letters].setdefault(fold(words.text[start:end]), (start, end))
        return [
            _definition(words.text, wanted[letters], *terms.values())
            for letters, terms in found.items()
            if len(terms) == 1
        ]

    def _terms(self, words: Words, wanted: Iterable[str]) -> Iterator[tuple[str, int, int]]:
        folded, links = words.folded, self._grammar.term_links
        kept = [i for i, word in enumerate(folded) if word not in links]
        initials = "".join(folded[i][:1] or " " for i in kept)
        asked = set(wanted)
        for length in set(map(len, asked)):
            for first in range(len(kept) - length + 1):
                if (letters := initials[first : first + length]) in asked:
                    own = kept[first : first + length]
                    if self._is_term(words, own):
                        yield letters, *words.characters(own[0], own[-1] + 1)

    def _is_term(self, words: Words, own: list[int]) -> bool:
        shown = [words.words[i] for i in own]
        return (
            all(word.isalpha() and len(word) >= _MIN_WORD and word[1:].islower() for word in shown)
            and self._grammar.function_words.isdisjoint(words.folded[i] for i in own)
            and words.line_breaks.keys().isdisjoint(range(own[0] + 1, own[-1] + 1))
            and self._is_noun(words.folded[own[0]])
            and all(self._is_modifier(words, i) for i in own[1:])
            and self._ends_at(words, own[-1] + 1)
        )

    def _is_noun(self, word: str) -> bool:
        return word in self._heads or word[3:].endswith(self._grammar.noun_endings)

    def _is_modifier(self, words: Words, i: int) -> bool:
        word = words.folded[i]
        return (
            word in self._vocabulary
            or words.words[i].istitle()
            or word[3:].endswith(self._grammar.adjective_endings + self._grammar.noun_endings)
        )

    def _ends_at(self, words: Words, following: int) -> bool:
        """Whether no further word belongs to the phrase."""
        return (
            following == len(words)
            or following in words.line_breaks
            or not words.folded[following].isalpha()
            or words.folded[following] in self._grammar.function_words
        )

    @cached_property
    def _senses(self) -> list[list[str]]:
        senses = (folded_words(entry.expansion) for entry in self._inventory.entries)
        return [words for words in senses if len(words) > 1]

    @cached_property
    def _heads(self) -> frozenset[str]:
        return frozenset(words[0] for words in self._senses)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(word for words in self._senses for word in words)


def _definition(text: str, short: tuple[int, int], long: tuple[int, int]) -> Definition:
    return Definition(
        text[slice(*short)], " ".join(text[slice(*long)].split()), *short, *long, _SCORE
    )
