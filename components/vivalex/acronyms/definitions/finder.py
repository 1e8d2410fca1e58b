"""Pairs of a short and a long form, in brackets and in legends."""

import re
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ...text import WORD_CHAR, fold, squash
from ..grammar import Grammar
from ..inventory import Inventory
from ..spelling import singular
from .alignment import (
    NO_FIT,
    Fit,
    PhraseWord,
    fit_in_any_order,
    fit_in_order,
    fit_subscripted,
    fit_turned,
)
from .phrases import MAX_CHARS, last_phrase, split_words

_MAX_SHORT = 16
_SAME_SENSE = 0.88
_CLOSE_FIT = 0.65
_REORDERED_SLACK = 0.6
_LOOSE_FIT = 0.55
_SAME_WORDING = 0.05
_MAX_QUALIFIERS = 3
_WELL_KNOWN = 100  # uses of an acronym's commonest sense
_STEM = 5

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
_SPACED_NUMBER = re.compile(r" -?\d")
_STATISTIC = re.compile(r"[PpRrNn]2? ?= ?[-.\d]")
_LISTED = re.compile(r"[\w-]*[A-Z]\w*[A-Z]|[<>]?\d+(?:[.,]\d+)? ?(?:%|[mc]m|ms)")
_PLAIN_WORDS = re.compile(r"[^\W\d_](?:[a-zß-ÿ]{3,} \S+|[a-zß-ÿ]{6,}|[a-zß-ÿ]* [a-zß-ÿ]{3,})")
_LOCANTS = r"(?<!\S)(?:\S*[\d)\]]\S*-|\S*[(\[]|(?:[A-Za-zα-ω]|{})-)$"
_NUMBERING = re.compile(r"[ivx]+|[IVX]+|[a-z]|[-+<>≤≥~±]?[\d.,/ -]+(?:\W*[a-zµμ%/ ]*|[A-Z]/\w+)")
_PADDING = " \t\r\n\xa0\"'«»“”‘’*_"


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


def _cost_limit(form: str, letters: str, *, is_known: bool) -> float:
    """A form must fit closely if it looks like a plain word, or is known to mean something else."""
    if len(letters) == 1:
        return 0.0
    if sum(map(str.isupper, form)) < 2:
        return 0.8 + 0.35 * min(len(letters), 5)
    return 1.0 + 0.35 * len(letters) if is_known else 1.15 + 0.6 * len(letters)


def _shares_stem(words: str, other: str) -> bool:
    return any(word[:_STEM] in other for word in words.split() if len(word) >= _STEM)


class DefinitionFinder:
    """Reads one `text` by a language's `grammar`. The `inventory` knows the usual long forms."""

    def __init__(self, text: str, grammar: Grammar, inventory: Inventory) -> None:
        self.text, self.grammar, self.inventory = text, grammar, inventory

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
            if short and (found := self._pair(short, legend.span(1), _CLOSE_FIT, whole=True)):
                is_sure = len(found.short) > 2 or legend[0][0] == "="
                if is_sure or self._is_known(found.short, squash(found.long)):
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
            return self._pair(measured.span(1), before, _CLOSE_FIT)
        is_list = len(clauses) > 1 and _LISTED.match(self.text, *clauses[1])
        return self._pair((start, end), before, _CLOSE_FIT if is_list else None)

    def _short_then_long(self, opening: int, clauses: list[_Range]) -> Definition | None:
        short = self._short_before(opening)
        found = short and self._pair(short, clauses[0], whole=True)
        if short and not found and len(clauses) > 1:
            found = self._pair(short, (clauses[0][0], clauses[-1][1]), whole=True)
        if not short and (word := _WORD_BEFORE.search(self.text, max(0, opening - 20), opening)):
            # `TAC craneal (tomografía axial computarizada)`
            short = self._short_before(word.start())
            found = short and self._pair(short, clauses[0], _CLOSE_FIT, whole=True)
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
        return self._pair(last, first, whole=True) or self._pair(last, before, _CLOSE_FIT)

    def _capitals(self, place: _Range) -> int:
        return sum(map(str.isupper, self.text[slice(*place)]))

    def _trim(self, start: int, end: int) -> _Range:
        piece = self.text[start:end].lstrip(_PADDING)
        return end - len(piece), end - len(piece) + len(piece.rstrip(_PADDING))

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
        phrase = self.text[offset:end]
        start = last_phrase(phrase, self.grammar)
        words = split_words(phrase, start, self.grammar.skipped_words)
        if not words or whole and start:
            return None
        fit = self._fit(form, words, limit)
        if fit.cost == inf:
            return None
        if fit.cost > _CLOSE_FIT and (bare := self._without_qualifiers(form, words, fit.first)):
            fit, last = bare
            phrase, words = phrase[: words[last].start].rstrip(_PADDING + ",-"), words[:last]
            end = offset + len(phrase)
        elif fit.cost > _LOOSE_FIT and self._is_other_thing(form, words[fit.first :]):
            return None
        first = self._with_head_noun(form, words, fit.first)
        if fit.cost > _LOOSE_FIT and self._lacks_noun(form, words, first):
            first -= 1
        if whole and not all(word.is_function for word in words[:first]):
            return None
        begin = self._start_of_name(phrase, words[first].start, start)
        long = " ".join(phrase[begin:].split())
        if len(long) <= len(form) + 1 or re.search(rf"(?<!\w){re.escape(form)}(?!\w)", long):
            return None
        if self._is_no_wording(form, long):
            return None
        score = round(max(0.5, 0.99 - 0.1 * fit.cost), 3)
        return Definition(form, long, *short, offset + begin, end, score)

    def _fit(self, form: str, words: list[PhraseWord], limit: float | None) -> Fit:
        letters = squash(singular(form) if form.endswith("s") else form)
        if not letters:
            return NO_FIT
        if limit is None:
            limit = _cost_limit(form, letters, is_known=form in self.inventory)
        if not letters.isalpha():
            digits = {name: d for name, d in self.grammar.digits.items() if d in letters}
            words = [word._replace(text=digits.get(word.text, word.text)) for word in words]
        fit = fit_in_order(letters, words, limit)
        if fit.cost > _CLOSE_FIT:
            subscripted = fit_subscripted(form, words, limit, self.grammar.symbols)
            fit = min(fit, fit_turned(form, words, limit), subscripted)
        known = self._known_sense(form, words)
        if known and (
            fit.cost > _CLOSE_FIT or known.first < fit.first and known.cost < _SAME_WORDING
        ):
            return known
        if fit.cost > 1 and form.isupper() and len(letters) > 1 + self.grammar.noun_is_last:
            reordered = fit_in_any_order(letters, words, self.grammar.added_vowel)
            if reordered.cost < fit.cost and reordered.cost <= limit + _REORDERED_SLACK:
                return reordered
        return fit

    def _with_head_noun(self, form: str, words: list[PhraseWord], first: int) -> int:
        """Of words in a row with one initial, the last gives the letter and an earlier may be the
        noun: `neumonía nosocomial` is whole, but `realiza resonancia` starts with a verb."""
        if first in (0, len(words) - 1) or words[first - 1].text[0] != words[first].text[0]:
            return first
        senses = self.inventory.senses(form)
        heads = {fold(name).partition(" ")[0] for s in senses for name in (s.expansion, s.original)}
        if words[first].text in heads:
            return first
        is_adjective = words[first].text[3:].endswith(self.grammar.adjective_endings)
        for index in reversed(range(first)):
            word = words[index]
            if word.is_function or word.text[0] != words[first].text[0]:
                break
            if (
                word.text in heads
                or is_adjective
                and word.text[3:].endswith(self.grammar.noun_endings)
            ):
                return index
        return first

    def _lacks_noun(self, form: str, words: list[PhraseWord], first: int) -> bool:
        """`hipertérmica intraperitoneal (HIPEC)` needs the `quimioterapia` before it."""
        return (
            0 < first < len(words) - 1
            and words[first].text[3:].endswith(self.grammar.adjective_endings)
            and words[first - 1].text[3:].endswith(self.grammar.noun_endings)
            and not any(
                fold(sense.expansion).startswith(words[first].text)
                for sense in self.inventory.senses(form)
            )
        )

    def _without_qualifiers(
        self, form: str, words: list[PhraseWord], first: int
    ) -> tuple[Fit, int] | None:
        """A listed sense before the last few words, and the place of the first of those. After
        `arteria cerebral media izquierda (ACM)`, the note may go on to the `ACM derecha`."""
        if self.grammar.noun_is_last or form not in self.inventory:
            return None
        for last in reversed(range(max(first + 1, len(words) - _MAX_QUALIFIERS), len(words) + 1)):
            known = None if words[last - 1].is_function else self._known_sense(form, words[:last])
            if known and known.cost < _SAME_WORDING:
                return (known, last) if last < len(words) and not words[last].is_part else None
        return None

    def _is_other_thing(self, form: str, words: list[PhraseWord]) -> bool:
        """Beside a well-known acronym, words that share nothing with its senses and fit loosely
        only say what kind it is: `autoinmunidad (ANA)`, `TC (torácica)`."""
        senses = self.inventory.senses(form)
        if not senses or senses[0].count < _WELL_KNOWN or sum(map(str.isupper, form)) < 2:
            return False
        own = [word.text for word in words if not word.is_function]
        if self.grammar.noun_is_last or sorted(word[0] for word in own) == sorted(squash(form)):
            return False
        names = " ".join(fold(f"{sense.expansion} {sense.original}") for sense in senses)
        return not (_shares_stem(" ".join(own), names) or _shares_stem(names, " ".join(own)))

    def _is_no_wording(self, form: str, long: str) -> bool:
        """`lumbar (L4)` and `claritromicina (CMI 1)` give a level or a value that the words lack,
        and `IV (IVIG)` is two acronyms."""
        if self.grammar.noun_is_last or self._is_known(form, squash(long)):
            return False
        if long.isupper() and " " not in long and self.inventory.has_spelling(long):
            return True
        # An unlisted `E3` may well be coined for `estriol`.
        is_set = form in self.inventory or form[0].islower()
        if not (is_set and self.grammar.codes.fullmatch(form) or _SPACED_NUMBER.search(form)):
            return False
        said = "".join(self.grammar.digits.get(word, word) for word in fold(long).split())
        return any(digit not in said for digit in form if digit.isdigit())

    def _known_sense(self, form: str, words: list[PhraseWord]) -> Fit | None:
        best, tail = None, ""
        closest = _SAME_SENSE
        senses = [squash(sense.expansion) for sense in self.inventory.senses(form)]
        for index in reversed(range(len(words) if senses else 0)):
            tail = words[index].text + tail
            if not words[index].is_function:
                similarity = max(Indel.normalized_similarity(tail, sense) for sense in senses)
                if similarity > closest:
                    best, closest = Fit(1 - similarity, index), similarity
        return best

    def _is_known(self, form: str, long: str) -> bool:
        return any(squash(sense.expansion) == long for sense in self.inventory.senses(form))

    def _start_of_name(self, phrase: str, start: int, floor: int) -> int:
        """Take in the locants of `2,4-dinitrophenol`, and a bracket that closes inside the name."""
        lead = re.search(_LOCANTS.format(self.grammar.greek_letters), phrase[floor:start])
        return floor + lead.start() if lead else start
