"""Names that are written in two parts: cut by a line end, or with their prefix apart."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from ..text import WORD_CHAR, Words
from .decoding import Mention
from .planner import Planner, Text

_LINE_END = re.compile(rf"[-\u2010][ \t]*\r?\n[ \t]*(?={WORD_CHAR})")


class JoinedWords:
    """The `words` of a text, with two parts as one where `planner` knows the whole.

    That is so for `Staphylo-\\ncoccus`, and for `anti-viral` if `anti` is one of `prefixes`.
    """

    def __init__(self, words: Words, planner: Planner, prefixes: Sequence[str]) -> None:
        self.joined, self._places = words, None
        kept, done, dropped = [], 0, set[int]()
        for first, second in sorted({*_cut(words, planner), *_prefixed(words, planner, prefixes)}):
            kept.append(words.text[done : words.ends[first]])
            done = words.starts[second]
            dropped.update(range(first + 1, second + 1))
        if dropped:
            self.joined = Words("".join(kept) + words.text[done:])
            self._places = array("i", filterfalse(dropped.__contains__, range(len(words) + 1)))
        self.text = Text(self.joined.words, self.joined.line_breaks)

    def place(self, written: int) -> int:
        """The place among the joined words of the word that was `written` at that place."""
        return written if self._places is None else bisect_right(self._places, written) - 1

    def restore(self, mention: Mention) -> Mention:
        """`mention` among the words of the text as it was written."""
        if self._places is None:
            return mention
        return Mention(self._places[mention.start], self._places[mention.end], mention.label)


def _cut(words: Words, planner: Planner) -> Iterator[tuple[int, int]]:
    for cut in _LINE_END.finditer(words.text):
        hyphen = words.covering(*cut.span())[0]
        whole = "".join(words.words[hyphen - 1 : hyphen + 2 : 2])
        if words.is_glued(hyphen) and whole.isalpha():
            facts = planner.facts[whole]
            if facts.hint or facts.is_epithet or facts.folded in planner.lexicon.first_pass.living:
                yield hyphen - 1, hyphen + 1


def _prefixed(words: Words, planner: Planner, prefixes: Sequence[str]) -> Iterator[tuple[int, int]]:
    folded = words.folded
    for i in (i for p in prefixes if p in folded for i, word in enumerate(folded) if word == p):
        second = i + 1 + (folded[i + 1 : i + 2] == ["-"])
        if second < len(folded) and folded[i] + folded[second] in planner.lexicon.hints:
            yield i, second
