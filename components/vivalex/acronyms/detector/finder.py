"""The places of a text's acronyms, whether or not an inventory has them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count

from ...text import Words, fold
from ...text.cache import WordCache
from ...text.phrases import Phrases
from ..definitions import Definition
from ..definitions.unbracketed import TermFinder
from ..grammar import Grammar
from ..inventory import Inventory
from ..spelling import singular, undotted
from .compounds import compound_end, compound_start, dotted_form_end
from .shapes import Shape, is_small_numeral, shape_of
from .shorthand import (
    could_be_unit,
    lower_case_spellings,
    shorthand_spellings,
    stands_alone,
    user_spellings,
)
from .surroundings import (
    Candidate,
    follows_determiner,
    follows_quantity,
    has_susceptibility,
    is_heading,
    is_numeral,
    runs_of_capitals,
)

_HYPHENS = re.compile("[\u2010\u2011\u2013\u2212]")


class _Forms:
    """Strings such as `anti-HBs` or `HCO3-`, which match in their own case and spacing only."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = set(forms)
        self._phrases = Phrases((form, None) for form in self._forms)

    def ends(self, words: Words, text: str) -> dict[int, int]:
        """The character at which each longest match ends, by its first word."""

        def is_spelt_so(start: int, end: int) -> bool:
            return text[slice(*words.characters(start, end))] in self._forms

        found = self._phrases.find(words.folded, is_spelt_so) if self._forms else ()
        return {start: words.ends[end - 1] for start, end, _ in found}


class AcronymFinder:
    """Finds acronyms by their shape, and in the `inventory`.

    `ordinary` words are no acronyms. `shorthand` adds clipped words, and `abbreviations` adds
    those and units.
    """

    def __init__(
        self,
        grammar: Grammar,
        ordinary: frozenset[str],
        inventory: Inventory,
        abbreviations: bool,
        shorthand: bool,
    ) -> None:
        self.grammar, self.inventory = grammar, inventory
        self.terms = TermFinder(grammar, inventory)
        self._ordinary = ordinary | grammar.function_words
        self._units = {entry.acronym for entry in inventory.abbreviations}
        listed = {entry.acronym for entry in inventory.entries if _has_capital(entry.acronym)}
        listed |= {entry.acronym for entry in inventory.user}
        if abbreviations:
            listed |= self._units | {e.acronym for e in inventory.entries}
            listed |= {unit.capitalize() for unit in self._units if unit.endswith(".")}
        self._known = set(map(undotted, listed))
        self._known |= {undotted(entry.acronym).upper() for entry in inventory.user}
        # Plain words with a capital are judged by their shape instead.
        spellings = {
            each for form in listed if not _is_plain_word(form) for each in _spellings(form)
        }
        spellings = {each for each in spellings if not _is_plain_word(each)}
        self._shorthand = user_spellings(inventory, self._ordinary)
        self._patterns, self._lowered = inventory.patterns, set[str]()
        self._marks_patterns = shorthand or abbreviations
        if shorthand or abbreviations:
            self._shorthand |= shorthand_spellings(inventory, self._ordinary)
            lowered = lower_case_spellings(inventory, self._ordinary, grammar.in_lower_case)
            self._lowered = lowered - self._shorthand
            self._shorthand |= lowered
        self._shorthand -= spellings.union(f for f in listed if fold(f) not in self._ordinary)
        signed = {s for form in self._shorthand if not form.isalnum() for s in _spellings(form)}
        self._shorthand |= signed
        self._forms = _Forms(spellings | signed)
        self._shapes = WordCache(self._shape)

    def find(self, words: Words, definitions: Sequence[Definition] = ()) -> list[tuple[int, int]]:
        """Offsets among `words`, in order. What `definitions` define counts, in any spelling."""
        text = _HYPHENS.sub("-", words.text)
        defined = {(each.short_start, each.short_end) for each in definitions}
        own = _Forms(use for start, end in defined for use in self._uses_of(text[start:end]))
        covered = {place for start, end in defined for place in range(start, end)}
        found = []
        for run in runs_of_capitals(text, self._candidates(words, text, own)):
            in_capitals = len(run) > 1 and self._is_in_capitals(text, run)
            found += [
                (each.start, each.end)
                for each in run
                if self._is_acronym(text, each, in_capitals)
                and covered.isdisjoint(range(each.start, each.end))
            ]
        return sorted([*found, *defined])

    def _uses_of(self, form: str) -> set[str]:
        """How a defined form recurs. A defined `a` is not looked for: it is mostly the word."""
        if len(form) == 1 or not form.isupper():
            return set() if fold(form) in self.grammar.function_words else {form, singular(form)}
        return {form, undotted(form)}

    def _candidates(self, words: Words, text: str, own: _Forms) -> Iterator[Candidate]:
        shapes, floor = self._shapes.map(words.words), 0
        ends = self._forms.ends(words, text)
        ends = {i: end for i, end in ends.items() if self._fits(text, words.starts[i], end)}
        ends |= {i: max(end, ends.get(i, 0)) for i, end in own.ends(words, text).items()}
        for i in compress(count(), self._patterns.rows_for.map(words.words)):
            place = text, words.starts[i], words.ends[i]
            if (shapes[i] or i in ends) and self._patterns.rules_out(*place):
                shapes[i] = Shape.NONE
                ends.pop(i, None)
            elif self._marks_patterns and self._patterns.expansion(*place):
                shapes[i] = Shape.PATTERN
        for i in sorted({*compress(count(), shapes), *ends}):
            word = Candidate(words.starts[i], words.ends[i], shapes[i])
            if word.start >= floor and (found := self._candidate(text, word, ends.get(i), floor)):
                floor = found.end
                yield found

    def _shape(self, word: str) -> Shape:
        if word in self._shorthand:
            return Shape.NUMERAL if is_small_numeral(word.upper()) else Shape.SHORTHAND
        plain = undotted(word)
        if not (_has_capital(word) and _has_capital(plain)):
            return Shape.NONE
        is_known = not self._known.isdisjoint((plain, singular(plain)))
        if not is_known and self.grammar.codes.fullmatch(plain):
            return Shape.NONE
        return shape_of(plain, is_known=is_known, is_ordinary=fold(plain) in self._ordinary)

    def _candidate(
        self, text: str, first_word: Candidate, form_end: int | None, floor: int
    ) -> Candidate | None:
        """The longest reading of the text from this word on."""
        start, end, shape = first_word
        word = text[start:end]
        dotted_end = dotted_form_end(text, start) if text[end : end + 1] == "." else None
        if longest := max(form_end or 0, dotted_end or 0):
            if longest == end and shape is Shape.NUMERAL:
                return first_word
            is_word = word.isupper() and fold(text[start:longest]) in self.grammar.function_words
            return Candidate(start, longest, Shape.DEFINED_WORD if is_word else Shape.ACRONYM)
        if shape in (Shape.NONE, Shape.LETTER):
            return None
        if shape is Shape.SHORTHAND:
            is_unit = word in self._lowered and could_be_unit(text, start, end)
            return first_word if stands_alone(text, start, end) and not is_unit else None
        if shape in (Shape.ACRONYM, Shape.SAYABLE):
            first = compound_start(text, start, end, self.inventory)
            first = first if first >= floor else start
            last = compound_end(text, word, end, self.inventory)
            if (first, last) != (start, end):
                return Candidate(first, last, Shape.ACRONYM)
        return first_word

    def _fits(self, text: str, start: int, end: int) -> bool:
        """A letter, or an abbreviation that spells a word, needs a quantity before it."""
        form = text[start:end]
        if form in self._shorthand:
            return stands_alone(text, start, end)
        if len(form) == 1 or form.isalpha() and fold(form) in self._ordinary:
            return fold(form) not in self.grammar.function_words and follows_quantity(text, start)
        return True

    def _is_in_capitals(self, text: str, run: list[Candidate]) -> bool:
        words = [text[start:end] for start, end, shape in run if shape < Shape.ACRONYM]
        return (
            any(each.shape is Shape.WORD for each in run)
            or sum(fold(word) in self._ordinary for word in words) > 1
        )

    def _is_acronym(self, text: str, candidate: Candidate, in_capitals: bool) -> bool:
        start, end, shape = candidate
        form = text[start:end]
        if shape is Shape.PATTERN:
            return True
        if shape >= Shape.ACRONYM:
            # In a note in capitals, the `MG` of `10 MG` is a unit.
            is_unit = form.isupper() and form.lower() in self._units and in_capitals
            return not (is_unit and follows_quantity(text, start))
        if shape is Shape.NUMERAL:
            return form.upper() in self._known and not is_numeral(text, start, end, self.grammar)
        if shape is Shape.DEFINED_WORD:
            return not in_capitals
        if form in self._known and has_susceptibility(text, end, self.grammar):
            return True
        if shape is Shape.WORD or in_capitals:
            return False
        if fold(form) in self.grammar.emphatic:
            return form in self._known and follows_determiner(text, start, self.grammar)
        return len(form) < 3 or not is_heading(text, start, end)


def _has_capital(word: str) -> bool:
    return word != word.lower()


def _is_plain_word(form: str) -> bool:
    return len(form) > 1 and form.isalnum() and _has_capital(form)


def _spellings(form: str) -> set[str]:
    """A listed form as people also type it: `v.o`, `v. o.`, `Anti-HBs`, `SARS-COV-2`."""
    forms = {form, unicodedata.normalize("NFD", form), re.sub(r"\.(?=\w)", ". ", form)}
    if "." in form[:-1]:
        forms.add(form.rstrip("."))
    if "-" in form:
        forms |= {form.upper(), form[0].upper() + form[1:]}
    return forms
