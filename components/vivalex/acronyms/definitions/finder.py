"""Pairs of a short and a long form, in brackets and in legends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...text import WORD_CHAR, fold, squash
from ..grammar import Grammar
from ..inventory import Inventory
from .long_forms import CLOSE_FIT, PADDING, LongForms
from .phrases import MAX_CHARS

_MAX_SHORT = 16

# Bounded and possessive, so that a run of brackets takes linear time.
_PLAIN = rf"[^()\[\]]{{0,{MAX_CHARS}}}+"
_INSIDE = rf"{_PLAIN}(?:[(\[][^()\[\]]{{1,40}}+[)\]]{_PLAIN}){{0,4}}+"
_ASIDE = re.compile(rf"[(\[](?=({_INSIDE})[)\]])")
_LEGEND = re.compile(
    r"[:=](?<=[A-Z\d s][:=]) ?([^\W\d_][^.,;:=()\[\]\n\r]{3,80}+)(?![^.,;)\]\n\r])"
)
_CLAUSE = re.compile(r"(?:[^,;:=]|[,:](?=\S))+")
_SHORT_BEFORE = re.compile(rf"(?<!{WORD_CHAR})(?:{WORD_CHAR}[-.]?){{2,{_MAX_SHORT}}}+(?=\s*$)")
_WORD_BEFORE = re.compile(r"(?<=[A-Z\d]) [a-zß-ÿ]+ $")
_MEASURED = re.compile(r"([A-Z]{2,}[A-Za-z\d]*) [<>]?\d[\d.,]*(?: ?%| ?[a-zµμU]\S*)")
_STATISTIC = re.compile(r"[PpRrNn]2? ?= ?[-.\d]")
_LISTED = re.compile(r"[\w-]*[A-Z]\w*[A-Z]|[<>]?\d+(?:[.,]\d+)? ?(?:%|[mc]m|ms)")
_PLAIN_WORDS = re.compile(r"[^\W\d_](?:[a-zß-ÿ]{3,} \S+|[a-zß-ÿ]{6,}|[a-zß-ÿ]* [a-zß-ÿ]{3,})")
_NUMBERING = re.compile(r"[ivx]+|[IVX]+|[a-z]|[-+<>≤≥~±]?[\d.,/ -]+(?:\W*[a-zµμ%/ ]*|[A-Z]/\w+)")


class Definition(NamedTuple):
    """A short and a long form with their character offsets. `score` ranks how well they fit."""

    short: str
    long: str
    short_start: int
    short_end: int
    long_start: int
    long_end: int
    score: float


_Range = tuple[int, int]


def _is_short_form(form: str) -> bool:
    return (
        0 < len(form) <= _MAX_SHORT
        and len(form.split()) <= 2
        and any(map(str.isalpha, form))
        and not any(sign in form for sign in "<>%≤≥±")
        and not _PLAIN_WORDS.fullmatch(form)
        and (form in ("IV", "VI") or not _NUMBERING.fullmatch(form))
    )


class DefinitionFinder:
    """Reads one `text` by a language's `grammar`. The `inventory` knows the usual long forms."""

    def __init__(self, text: str, grammar: Grammar, inventory: Inventory) -> None:
        self.text, self.grammar, self.inventory = text, grammar, inventory
        self._long_forms = LongForms(grammar, inventory)

    def find(self) -> list[Definition]:
        """The definitions, in text order."""
        found = {each.short_start: each for each in (*self._legends(), *self._asides())}
        return [found[start] for start in sorted(found)]

    def _asides(self) -> Iterator[Definition]:
        for aside in _ASIDE.finditer(self.text):
            if found := self._from_aside(aside.start(), aside.end(1)):
                yield found

    def _legends(self) -> Iterator[Definition]:
        """`SF: long form` and `SF = long form`. A colon mostly leads to a finding instead."""
        for legend in _LEGEND.finditer(self.text):
            short = self._short_before(legend.start())
            if short and (found := self._pair(short, legend.span(1), CLOSE_FIT, whole=True)):
                is_sure = len(found.short) > 2 or legend[0][0] == "="
                if is_sure or self._long_forms.is_known(found.short, squash(found.long)):
                    yield found

    def _from_aside(self, opening: int, closing: int) -> Definition | None:
        clauses = [self._trim(*c.span()) for c in _CLAUSE.finditer(self.text, opening + 1, closing)]
        if not clauses:
            return None
        before = (max(0, opening - MAX_CHARS), opening)
        return (
            self._long_then_short(before, clauses)
            or self._short_then_long(opening, clauses)
            or self._both_inside(before, clauses)
        )

    def _long_then_short(self, before: _Range, clauses: list[_Range]) -> Definition | None:
        start, end = self._without_introduction(*clauses[0])
        is_glued = self.text[before[1] - 1 : before[1]].isalnum()
        if (is_glued or _STATISTIC.match(self.text, start)) and self._capitals((start, end)) < 2:
            return None  # `drug(s)`, `K(m)`, `painters (P=0.02)`
        # `(LDH 480 U/l)` and `(ANA, ANCA)` mostly give examples of what came before.
        if measured := _MEASURED.fullmatch(self.text, start, end):
            return self._pair(measured.span(1), before, CLOSE_FIT)
        is_list = len(clauses) > 1 and _LISTED.match(self.text, *clauses[1])
        return self._pair((start, end), before, CLOSE_FIT if is_list else None)

    def _short_then_long(self, opening: int, clauses: list[_Range]) -> Definition | None:
        short = self._short_before(opening)
        found = short and self._pair(short, clauses[0], whole=True)
        if short and not found and len(clauses) > 1:
            found = self._pair(short, (clauses[0][0], clauses[-1][1]), whole=True)
        if not short and (word := _WORD_BEFORE.search(self.text, max(0, opening - 20), opening)):
            # `TAC craneal (tomografía axial computarizada)`
            short = self._short_before(word.start())
            found = short and self._pair(short, clauses[0], CLOSE_FIT, whole=True)
        return found

    def _both_inside(self, before: _Range, clauses: list[_Range]) -> Definition | None:
        """`(long form, SF)`, `(SF: long form)`, and `long form (a remark; SF)`."""
        if len(clauses) != 2:
            return None
        first, last = clauses[0], self._without_introduction(*clauses[1])
        if self._capitals(first) > 1 and (found := self._pair(first, clauses[1], whole=True)):
            return found
        if self._capitals(last) < 2:
            return None
        return self._pair(last, first, whole=True) or self._pair(last, before, CLOSE_FIT)

    def _capitals(self, place: _Range) -> int:
        return sum(map(str.isupper, self.text[slice(*place)]))

    def _trim(self, start: int, end: int) -> _Range:
        piece = self.text[start:end].lstrip(PADDING)
        return end - len(piece), end - len(piece) + len(piece.rstrip(PADDING))

    def _without_introduction(self, start: int, end: int) -> _Range:
        """The `TAC` of `(en adelante TAC)`."""
        words = self.text[start:end].split()
        if len(words) > 1 and all(fold(word) in self.grammar.introducers for word in words[:-1]):
            return self._trim(end - len(words[-1]), end)
        return start, end

    def _short_before(self, place: int) -> _Range | None:
        short = _SHORT_BEFORE.search(self.text, max(0, place - _MAX_SHORT - 2), place)
        return short.span() if short and any(map(str.isupper, short[0][1:])) else None

    def _pair(
        self, short: _Range, around: _Range, limit: float | None = None, *, whole: bool = False
    ) -> Definition | None:
        """The long form at the end of `around`, or with `whole` all of it."""
        form = self.text[slice(*short)]
        if not _is_short_form(form):
            return None
        offset, end = self._trim(*around)
        found = self._long_forms.at_end(form, self.text[offset:end], limit, whole=whole)
        if not found:
            return None
        long = offset + found.start, offset + found.end
        return Definition(form, found.text, *short, *long, found.score)
