"""Where sentences end, in prose and in the lines of a form."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import compress, count, pairwise
from typing import TYPE_CHECKING

from .words import Words, words_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_STOPS = frozenset(".!?")
_CLOSING = frozenset(".!?)]\"'»”")


class Sentences:
    """Ranges of words, from each of the ascending `starts` to the next or to `length`."""

    def __init__(self, starts: list[int], length: int) -> None:
        self.starts, self._bounds = starts, [*starts, length]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return pairwise(self._bounds)

    def around(self, start: int, end: int) -> tuple[int, int]:
        """The range of the sentences that hold the words from `start` to `end`."""
        first = max(bisect_right(self.starts, start) - 1, 0)
        return self._bounds[first], self._bounds[bisect_left(self.starts, max(end, start + 1))]


class SentenceSplitter:
    """A stop after one of `abbreviations` ends no sentence, nor does a line end after one of
    `linking` or before one of `continuing`. All are folded words."""

    def __init__(
        self, abbreviations: Iterable[str], linking: Iterable[str], continuing: Iterable[str]
    ) -> None:
        self._abbreviations, self._continuing = frozenset(abbreviations), frozenset(continuing)
        self._linking = frozenset([*linking, ",", ":"])
        self._rules = self._abbreviations, self._linking, self._continuing

    def __call__(self, doc: "Doc", whole: Iterable["Span"] = ()) -> Sentences:
        """`doc.sents` where a pipeline has set them. Otherwise no span in `whole` is cut."""
        words = words_of(doc)
        if not doc.has_annotation("SENT_START"):
            return self.split(words, map(words.place, whole))
        starts = {words.place(sentence)[0] for sentence in doc.sents}
        return Sentences(sorted(starts - {len(words)}), len(words))

    def split(self, words: Words, whole: Iterable[tuple[int, int]] = ()) -> Sentences:
        """The sentences of `words`. No range of words in `whole` is cut."""
        if self._rules not in words.sentence_starts:
            words.sentence_starts[self._rules] = self._find_starts(words)
        inside = {i for start, end in whole for i in range(start + 1, end)}
        starts = [i for i in words.sentence_starts[self._rules] if i not in inside]
        return Sentences(starts, len(words))

    def _find_starts(self, words: Words) -> list[int]:
        stops = compress(count(), map(_STOPS.__contains__, words.folded))
        starts = {0, *(self._after_stop(words, i) for i in stops)}
        starts.update(i for i in words.line_breaks if self._is_new_line(words, i))
        return sorted(starts - {len(words)})

    def _after_stop(self, words: Words, stop: int) -> int:
        """The first word of the next sentence, or 0 if the sentence goes on."""
        shown, start = words.words, stop + 1
        while words.is_glued(start) and shown[start] in _CLOSING:
            if shown[start] in _STOPS:
                return 0
            start += 1
        if start == len(shown) or shown[stop] != "." or not stop:
            return start
        before, after = shown[stop - 1], shown[start]
        if words.folded[stop - 1] in self._abbreviations or after in ",;:":
            return 0
        if words.is_glued(start):  # `fiebre.Se`, but not `38.5` or `E.coli`
            return start if len(before) > 2 and after.istitle() else 0
        is_initial = len(before) == 1 and before.isalpha() and after.islower()
        return 0 if is_initial else start

    def _is_new_line(self, words: Words, i: int) -> bool:
        """A line that was only wrapped goes on in lower case, or breaks beside a linking word."""
        if words.line_breaks[i] > 1 or not 0 < i < len(words):
            return True
        is_linked = words.folded[i - 1] in self._linking or words.folded[i] in self._continuing
        return not (is_linked or words.words[i].isalpha() and words.words[i].islower())
