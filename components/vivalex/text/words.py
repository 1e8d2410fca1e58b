"""A text as words with offsets, whatever tokenizer the pipeline has."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from .cache import WordCache
from .normalize import INVISIBLE, fold

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

MAX_LENGTH = 5_000_000  # characters in one note

# Combining accents, the soft hyphen and zero-width joiners belong to the word around them.
_JOINERS = "\u0300-\u036f\u00ad\u200c\u200d\u2060"
WORD_CHAR = rf"(?:[^\W_]|[{_JOINERS}])"
# A run of letters and digits, or any other single visible character.
WORD = re.compile(rf"((?:[^\W_]+|[{_JOINERS}])++|[^\s{INVISIBLE}])")
_LINE_END = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LONGEST_FOLDED = 60
_FOLDED = WordCache(lambda word: fold(word[:_LONGEST_FOLDED]))


class Words:
    """The words and signs of `text`. Each list has one item a word; `starts` are characters."""

    def __init__(self, text: str) -> None:
        parts = WORD.split(text)
        # In a long note, an object for each offset and each use of a word would fill the memory.
        offsets = array("i", accumulate(map(len, parts)))
        found, distinct = parts[1::2], dict[str, str]()
        self.text = text
        self.words: list[str] = list(map(distinct.setdefault, found, found))
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]
        # By a splitter's rules: each component has its own, but they mostly agree.
        self.sentence_starts: dict[Hashable, list[int]] = {}

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def folded(self) -> list[str]:
        """Each word in lower case and without accents."""
        return _FOLDED.map(self.words)

    @cached_property
    def line_breaks(self) -> dict[int, int]:
        """How many line ends precede each word that has any."""
        breaks: dict[int, int] = {}
        for match in _LINE_END.finditer(self.text):
            following = bisect_left(self.starts, match.start())
            breaks[following] = breaks.get(following, 0) + 1
        return breaks

    def is_glued(self, i: int) -> bool:
        """Whether word `i` touches the one before it."""
        return 0 < i < len(self.words) and self.starts[i] == self.ends[i - 1]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of words that the characters from `start` to `end` touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def place(self, span: "Span") -> tuple[int, int]:
        """The range of words of `span`."""
        return self.covering(span.start_char, span.end_char)

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The character offsets of the words from `start` to `end`."""
        return self.starts[start], self.ends[end - 1]


_BY_DOC: "WeakKeyDictionary[Doc, Words]" = WeakKeyDictionary()
_TEXTS: "WeakKeyDictionary[Doc, str]" = WeakKeyDictionary()


def words_of(doc: "Doc") -> Words:
    """The words of `doc`, split and folded once for all components."""
    if (words := _BY_DOC.get(doc)) is None:
        words = _BY_DOC[doc] = Words(text_of(doc))
    return words


def text_of(doc: "Doc") -> str:
    """`doc.text`, which spaCy would put together anew from the tokens."""
    if not (text := _TEXTS.get(doc)):  # an empty Doc can still be filled, by `from_bytes`
        text = _TEXTS[doc] = doc.text
    return text


def keep_text(doc: "Doc", text: str) -> None:
    """Tell `text_of` the `text` that `doc` was made from, which saves a copy."""
    _TEXTS[doc] = text


def folded_words(text: str) -> list[str]:
    """The folded words of a short `text`, such as a list's entry."""
    return _FOLDED.map(WORD.findall(text))
