"""From words to encoder windows, with each distinct word analysed once."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from thinc.api import Model

from ..caching import remember
from ..encoder import Pieces, boundary_ids, get_tokenizer
from ..text import fold
from .first_pass import FirstPass
from .names import NAME_MARKS, UNKNOWN, Gazetteer
from .phrases import Phrases
from .settings import Settings
from .windows import Window, around, split
from .words import sentences

_MAX_WORD_PIECES = 8
_MAX_WORD_LENGTH = 60


class Word(NamedTuple):
    folded: str
    mark: int
    is_candidate: bool
    starts_phrase: bool


class Reader:
    def __init__(
        self,
        model: Model,
        settings: Settings,
        first_pass: FirstPass,
        gazetteer: Gazetteer,
        seen: Phrases,
    ) -> None:
        self.model, self.settings = model, settings
        self.first_pass, self.gazetteer, self.seen = first_pass, gazetteer, seen
        self._words: dict[str, Word] = {}
        self._pieces: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.model, self.settings, self.first_pass, self.gazetteer, self.seen)

    @cached_property
    def _tokenizer(self) -> Any:
        return get_tokenizer(self.model)

    @cached_property
    def _boundaries(self) -> tuple[int, int]:
        return boundary_ids(self._tokenizer)

    def windows(
        self,
        words: list[str],
        also: Iterable[int] = (),
        hidden: Container[str] = (),
        slack: tuple[int, int] = (0, 0),
    ) -> list[Window]:
        """Windows over the words that pass the first pass, and over the positions in `also`.

        `slack` reads so many more words before and after each.
        """
        known = self._words.get
        analysed = [known(word) or self._analyse(word) for word in words]
        folded, marks = [word.folded for word in analysed], [word.mark for word in analysed]
        wanted = {i for i, word in enumerate(analysed) if word.is_candidate}.union(also)
        starts = [i for i, word in enumerate(analysed) if word.starts_phrase]
        for start, end, mark in self.gazetteer.phrases.find(folded, starts):
            marks[start:end] = [mark] * (end - start)
            wanted.update((start, end - 1))
        for start, end, begin in self.seen.find(folded, starts, hidden):
            for i in range(start, end):
                marks[i] += NAME_MARKS * (begin + (i > start))
            wanted.update((start, end - 1))
        if self.settings.first_pass:
            before, after = self.settings.before + slack[0], self.settings.after + slack[1]
            ranges = around(sorted(wanted), before, after, len(words))
        else:
            ranges = sentences(words)
        shown = folded if self.settings.fold else words
        return [w for start, end in ranges for w in self._cover(shown, marks, start, end)]

    def _cover(self, words: list[str], marks: list[int], start: int, end: int) -> Iterable[Window]:
        known = self._pieces.get
        spelt = [known(word) or self._spell(word) for word in words[start:end]]
        lengths = list(map(len, spelt))
        opening, closing = self._boundaries
        for seen, core in split(lengths, self.settings.window):
            ids, piece_marks = [opening], [UNKNOWN]
            for i in seen:
                ids += spelt[i]
                piece_marks += [marks[start + i]] * lengths[i]
            yield Window(
                Pieces([*ids, closing], [*piece_marks, UNKNOWN]),
                lengths[seen.start : seen.stop],
                start + seen.start,
                range(start + core.start, start + core.stop),
            )

    def _analyse(self, word: str) -> Word:
        folded = fold(word[:_MAX_WORD_LENGTH])
        mark = self.gazetteer.mark(folded)
        passes = self.first_pass.passes(folded, mark != UNKNOWN, self.settings.first_pass_threshold)
        starts_phrase = folded in self.gazetteer.phrases.prefixes or folded in self.seen.prefixes
        return remember(self._words, word, Word(folded, mark, passes, starts_phrase))

    def _spell(self, word: str) -> list[int]:
        text = " " + word[:_MAX_WORD_LENGTH].encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids or [self._boundaries[1]]
        del ids[_MAX_WORD_PIECES - 2 : -2]  # a long word keeps its start and its ending
        return remember(self._pieces, word, ids)
