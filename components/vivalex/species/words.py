"""A text as the tagger sees it: words with offsets, whatever tokenizer the pipeline has."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from ..text import WORD


class Mention(NamedTuple):
    """A range of words, or of characters."""

    start: int
    end: int
    label: str


class Words:
    def __init__(self, text: str) -> None:
        parts = WORD.split(text)
        offsets = list(accumulate(map(len, parts)))
        self.words: list[str] = parts[1::2]
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]

    def to_characters(self, mention: Mention) -> Mention:
        return Mention(self.starts[mention.start], self.ends[mention.end - 1], mention.label)

    def from_characters(self, start: int, end: int, label: str) -> Mention:
        return Mention(bisect_right(self.ends, start), bisect_left(self.starts, end), label)


def sentences(words: list[str]) -> list[tuple[int, int]]:
    """Ranges of words. An initial's full stop, as in `E. Coli`, ends no sentence."""
    cuts = [
        i
        for i in range(2, len(words))
        if words[i - 1] in ".!?" and words[i][0].isupper() and not _is_initial(words[i - 2])
    ]
    return list(zip([0, *cuts], [*cuts, len(words)], strict=True)) if words else []


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isalpha()
