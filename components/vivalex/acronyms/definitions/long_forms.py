"""Which words at the end of a phrase a short form stands for, if any."""

import re
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ...text import fold, squash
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
from .phrases import last_phrase, split_words

PADDING = " \t\r\n\xa0\"'«»“”‘’*_"
_SAME_SENSE = 0.88
CLOSE_FIT = 0.65
_REORDERED_SLACK = 0.6
_LOOSE_FIT = 0.55
_SAME_WORDING = 0.05
_MAX_QUALIFIERS = 3
_WELL_KNOWN = 100  # uses of an acronym's commonest sense
_STEM = 5

_SPACED_NUMBER = re.compile(r" -?\d")
_LOCANTS = r"(?<!\S)(?:\S*[\d)\]]\S*-|\S*[(\[]|(?:[A-Za-zα-ω]|{})-)$"


class LongForm(NamedTuple):
    """Its `text` with single spaces, its offsets in the phrase, and how well it fits."""

    text: str
    start: int
    end: int
    score: float


def _cost_limit(form: str, letters: str, *, is_known: bool) -> float:
    """A form must fit closely if it looks like a plain word, or is known to mean something else."""
    if len(letters) == 1:
        return 0.0
    if sum(map(str.isupper, form)) < 2:
        return 0.8 + 0.35 * min(len(letters), 5)
    return 1.0 + 0.35 * len(letters) if is_known else 1.15 + 0.6 * len(letters)


def _shares_stem(words: str, other: str) -> bool:
    return any(word[:_STEM] in other for word in words.split() if len(word) >= _STEM)


class LongForms:
    """Fits short forms to words by a language's `grammar`, and by the `inventory`'s senses."""

    def __init__(self, grammar: Grammar, inventory: Inventory) -> None:
        self.grammar, self.inventory = grammar, inventory

    def at_end(
        self, form: str, phrase: str, limit: float | None, *, whole: bool
    ) -> LongForm | None:
        """The long form of `form` at the end of `phrase`, or with `whole` all of it.

        `limit` is the most that the fit may cost. Without one, the form's own shape decides.
        """
        start = last_phrase(phrase, self.grammar)
        words = split_words(phrase, start, self.grammar.skipped_words)
        if not words or whole and start:
            return None
        fit = self._fit(form, words, limit)
        if fit.cost == inf:
            return None
        if fit.cost > CLOSE_FIT and (bare := self._without_qualifiers(form, words, fit.first)):
            fit, last = bare
            phrase, words = phrase[: words[last].start].rstrip(PADDING + ",-"), words[:last]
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
        return LongForm(long, begin, len(phrase), score)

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
        if fit.cost > CLOSE_FIT:
            subscripted = fit_subscripted(form, words, limit, self.grammar.symbols)
            fit = min(fit, fit_turned(form, words, limit), subscripted)
        known = self._known_sense(form, words)
        if known and (
            fit.cost > CLOSE_FIT or known.first < fit.first and known.cost < _SAME_WORDING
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
        if self.grammar.noun_is_last or self.is_known(form, squash(long)):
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

    def is_known(self, form: str, long: str) -> bool:
        """Whether the squashed `long` is a listed sense of `form`."""
        return any(squash(sense.expansion) == long for sense in self.inventory.senses(form))

    def _start_of_name(self, phrase: str, start: int, floor: int) -> int:
        """Take in the locants of `2,4-dinitrophenol`, and a bracket that closes inside the name."""
        lead = re.search(_LOCANTS.format(self.grammar.greek_letters), phrase[floor:start])
        return floor + lead.start() if lead else start
