"""What acronyms can stand for: the shipped senses, with a user's on top."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from ..formats.inventory import Entry, read_inventory
from ..lang import Lists
from ..text import folded_words
from ..text.cache import remember
from .grammar import Grammar, shipped_lists
from .patterns import Patterns
from .spelling import caseless, letter_cases, sense_key, singular, undotted

USER_SHARE = 0.9  # of the prior, where a user's table and ours both know an acronym
_CAPITALS_SHARE = 0.25  # of a clipped word's count, where its capitals are also an acronym
_SMOOTHING = 0.5
_CLINGING = re.compile(r"^(?:[^\W\d]'|\W{1,3})|\W{1,3}$")
NUMBERED = re.compile(r"([A-Z]{2,})(?:-(\d\d?|I{1,3})|(\d{1,3}))")
_ZERO_FOR_O = re.compile(r"(?<=[A-Za-z])0(?=[23]$)|(?<=H2)0$")
_DOUBLED = re.compile(r"([A-Z])\1(?!\1)([A-Z])\2")
# Short and rare stems are mostly chance: `PL-7` is an antibody, and no seventh lumbar puncture.
_SURE_LETTERS, _SURE_COUNT = 4, 20
_GLUED_PRIOR = 0.95  # a stem without a hyphen needs more, since genes are spelt so too


class Sense(NamedTuple):
    """One meaning of an acronym. The priors of an acronym's senses add up to 1."""

    expansion: str
    prior: float
    count: int  # type: ignore[assignment]
    origin: str
    original: str = ""  # the foreign words behind the letters, where `expansion` translates them
    is_given: bool = False  # by a user or a pattern, so that no context can refuse it


def merge_variants(entries: Iterable[Entry], linking: Container[str] = ()) -> list[Entry]:
    """One entry per acronym and sense, in its commonest spelling, with the counts added."""
    groups = defaultdict(list)
    for entry in entries:
        groups[undotted(entry.acronym), sense_key(entry.expansion, linking)].append(entry)
    return list(map(_merged, groups.values()))


def _merged(variants: list[Entry]) -> Entry:
    ranked = sorted(variants, key=lambda entry: -entry.count)
    return ranked[0]._replace(
        count=sum(entry.count for entry in ranked),
        original=next((entry.original for entry in ranked if entry.original), ""),
        overrule=any(entry.overrule for entry in ranked),
    )


class _Table:
    """Entries by the spellings of their acronyms."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.exact: dict[str, list[Entry]] = {}
        for entry in entries:
            self.exact.setdefault(undotted(entry.acronym), []).append(entry)

    @cached_property
    def by_caseless(self) -> dict[str, str]:
        # Of `MG`, `Mg` and `mg`, the one in capitals stands for any other spelling.
        return {caseless(key): key for key in sorted(self.exact, reverse=True)}

    def resolve(self, form: str) -> str | None:
        forms = (form, singular(form))
        keys = (*forms, *(self.by_caseless.get(caseless(each)) for each in forms))
        return next((key for key in keys if key in self.exact), None)

    def senses(self, key: str | None, linking: Container[str]) -> list[Sense]:
        entries = merge_variants(self.exact[key], linking) if key is not None else []
        entries = [entry for entry in entries if entry.overrule] or entries
        total = sum(entry.count + _SMOOTHING for entry in entries)
        return [
            Sense(
                e.expansion,
                (e.count + _SMOOTHING) / total,
                e.count,
                e.origin,
                e.original,
                e.overrule,
            )
            for e in entries
        ]


class Inventory:
    """Senses by acronym: our `entries`, and the `user`'s.

    `shorthand` are clipped words, which come in any letter case, and `patterns` those that count
    only in some places. `abbreviations` are units and titles, marked on request.
    Senses that differ only in `linking` words are one. Where `numbered_nouns` are given, a short
    acronym's rare sense takes a number only if it starts with one of them.
    """

    def __init__(
        self,
        entries: Iterable[Entry] = (),
        *,
        abbreviations: Iterable[Entry] = (),
        shorthand: Iterable[Entry] = (),
        patterns: Patterns | None = None,
        user: Iterable[Entry] = (),
        linking: Container[str] = (),
        numbered_nouns: Iterable[str] = (),
    ) -> None:
        self.entries, self.abbreviations = tuple(entries), tuple(abbreviations)
        self.shorthand, self.user, self.linking = tuple(shorthand), tuple(user), linking
        self.patterns, self.numbered_nouns = patterns or Patterns(), frozenset(numbered_nouns)
        self._ours = _Table(self.entries + self.abbreviations)
        self._any_case = {key for entry in self.shorthand for key in self._add_shorthand(entry)}
        self._theirs = _Table(self.user)
        self._cache: dict[str, tuple[Sense, ...]] = {}

    def _add_shorthand(self, entry: Entry) -> set[str]:
        keys = letter_cases(undotted(entry.acronym))
        for key in keys:
            listed = self._ours.exact.setdefault(key, [])
            is_acronym = listed and key.isupper() and not listed[0].acronym.islower()
            count = math.ceil(entry.count * _CAPITALS_SHARE) if is_acronym else entry.count
            listed.append(entry._replace(count=count))
        return keys

    @staticmethod
    def from_lists(lists: Lists) -> "Inventory":
        """The inventory among a component's `lists`."""

        def read(*names: str) -> Iterator[Entry]:
            for row in (row for name in names for row in lists.rows(f"{name}.tsv")):
                sense = row["acronym"], row["expansion"], int(row["count"]), row["origin"]
                yield Entry(*sense, row.get("original") or "")

        grammar = Grammar(lists)
        return Inventory(
            read("senses", "imported_senses"),
            abbreviations=read("abbreviations"),
            shorthand=read("shorthand", "imported_shorthand"),
            patterns=Patterns(lists.rows("patterns.tsv")),
            linking=grammar.linking_words,
            numbered_nouns=grammar.numbered_nouns,
        )

    @staticmethod
    @cache
    def shipped(lang: str) -> "Inventory":
        """The package's inventory for `lang`; empty for a language that it has none for."""
        return Inventory.from_lists(shipped_lists(lang))

    def extended(self, user: Sequence[Entry], *, replace: bool = False) -> "Inventory":
        """With the `user`'s entries on top of ours, or with `replace` in their place."""
        if replace:
            return Inventory(user=user, linking=self.linking, numbered_nouns=self.numbered_nouns)
        user = (*self.user, *user)
        return Inventory(
            self.entries,
            abbreviations=self.abbreviations,
            shorthand=self.shorthand,
            patterns=self.patterns,
            user=user,
            linking=self.linking,
            numbered_nouns=self.numbered_nouns,
        )

    def senses(self, acronym: str) -> tuple[Sense, ...]:
        """The likeliest first. Dots, a plural ending and letter case need not match."""
        found = self._cache.get(acronym)
        if found is None:
            found = remember(self._cache, acronym, self._look_up_parts(undotted(acronym)))
        return found

    def senses_at(self, text: str, start: int, end: int) -> tuple[Sense, ...]:
        """The senses of the characters of `text` from `start` to `end`, in that place."""
        form = text[start:end]
        expansion = self.patterns.expansion(text, start, end)
        if expansion and self._theirs.resolve(undotted(form)) is None:
            return (Sense(expansion, 1.0, 0, "pattern", is_given=True),)
        return self.senses(form)

    def _look_up_parts(self, form: str) -> tuple[Sense, ...]:
        # Another tokenizer may leave a sign or an article on the acronym: `VIH+`, `L'ARS`.
        if senses := self._look_up(form) or self._look_up(_CLINGING.sub("", form)):
            return senses
        if doubled := _DOUBLED.fullmatch(form):  # `FFAA` is the plural of `FA`
            return self._look_up(doubled[1] + doubled[2])
        if "0" in form and (senses := self._look_up(_ZERO_FOR_O.sub("O", form))):  # `Fi02`
            return senses
        if numbered := NUMBERED.fullmatch(form):  # `IL-28`, `ECOG1`
            stem, number, glued = numbered.groups()
            return self._with_number(stem, number or glued, is_glued=bool(glued))
        return ()

    def _with_number(self, stem: str, number: str, *, is_glued: bool) -> tuple[Sense, ...]:
        """Those senses of the `stem` that may take a `number`."""
        senses: Sequence[Sense] = self._look_up(stem)
        if not self.numbered_nouns:
            senses = () if is_glued else senses
        elif len(stem) < _SURE_LETTERS and self._theirs.resolve(stem) is None:
            senses = [sense for sense in senses if self._takes_number(sense, stem, is_glued)]
        total = sum(sense.prior for sense in senses)
        return tuple(_numbered(sense, number, total) for sense in senses)

    def _takes_number(self, sense: Sense, stem: str, is_glued: bool) -> bool:
        is_common = sense.count >= _SURE_COUNT
        if not self.numbered_nouns.isdisjoint(folded_words(sense.expansion)[:1]):
            return is_common or not is_glued
        return is_common and len(stem) > 2 and not (is_glued and sense.prior < _GLUED_PRIOR)

    def _look_up(self, form: str) -> tuple[Sense, ...]:
        our_key, their_key = self._ours.resolve(form), self._theirs.resolve(form)
        is_other_spelling = our_key == form and their_key not in (form, singular(form))
        # A user's `MG` says nothing about `mg`, but their `hta` is our `HTA`.
        if is_other_spelling and not (form in self._any_case and their_key in self._any_case):
            is_other_acronym = their_key in self._ours.exact or not form.isupper()
            their_key = None if is_other_acronym else their_key
        senses = self._ours.senses(our_key, self.linking)
        if theirs := self._theirs.senses(their_key, self.linking):
            senses = (
                _blend(senses, theirs, self.linking)
                if senses and not theirs[0].is_given
                else theirs
            )
            if len(senses) == 1:
                senses = [senses[0]._replace(is_given=True)]
        return tuple(sorted(senses, key=lambda sense: (-sense.prior, sense.expansion)))

    def has_spelling(self, acronym: str) -> bool:
        """Whether an entry has these letters and digits, whatever its case and hyphens."""
        key = caseless(undotted(acronym))
        return key in self._ours.by_caseless or key in self._theirs.by_caseless

    def __contains__(self, acronym: str) -> bool:
        return bool(self.senses(acronym))

    def __iter__(self) -> Iterator[str]:
        """The acronyms, without their dots."""
        return iter(self._ours.exact | self._theirs.exact)

    def __len__(self) -> int:
        return len(self._ours.exact.keys() | self._theirs.exact.keys())


def _numbered(sense: Sense, number: str, total: float) -> Sense:
    return sense._replace(
        prior=sense.prior / total,
        expansion=f"{sense.expansion} {number}",
        original=sense.original and f"{sense.original} {number}",
    )


def _blend(ours: list[Sense], theirs: list[Sense], linking: Container[str]) -> list[Sense]:
    blended = {
        sense_key(s.expansion, linking): s._replace(prior=s.prior * USER_SHARE) for s in theirs
    }
    for sense in ours:
        key = sense_key(sense.expansion, linking)
        same = blended.get(key, sense._replace(prior=0.0))
        blended[key] = same._replace(prior=same.prior + sense.prior * (1 - USER_SHARE))
    return list(blended.values())


_BY_LISTS: WeakValueDictionary[Hashable, Inventory] = WeakValueDictionary()


def _shared(lists: Lists) -> Inventory:
    """One inventory for the components that have the same `lists`."""
    key = lists.lang, lists.parts, lists.fallback, tuple(lists.files.items())
    if (inventory := _BY_LISTS.get(key)) is None:
        inventory = _BY_LISTS[key] = Inventory.from_lists(lists)
    return inventory


class HasInventory:
    """A component's inventory. It comes from the component's `lists` and the user's tables."""

    lists: Lists
    _user_entries: tuple[Entry, ...] = ()
    _replace_shipped = False
    _inventory: Inventory | None = None

    @property
    def inventory(self) -> Inventory:
        """The senses that this component knows."""
        if self._inventory is None:
            ours, user = _shared(self.lists), self._user_entries
            is_ours = not (user or self._replace_shipped)
            self._inventory = (
                ours if is_ours else ours.extended(user, replace=self._replace_shipped)
            )
        return self._inventory

    @inventory.setter
    def inventory(self, inventory: Inventory) -> None:
        """Use this `inventory` until a table is added. It is not saved."""
        self._inventory = inventory

    def add_inventory(self, path: str | Path, *, replace: bool = False) -> None:
        """Put the table at `path` on top of the inventory, or with `replace` in its place."""
        entries = read_inventory(path)
        self._user_entries = (*(() if replace else self._user_entries), *entries)
        self._replace_shipped |= replace
        self._inventory = None

    def inventory_state(self) -> dict[str, Any]:
        """The user's entries, as plain values."""
        return {"entries": list(map(list, self._user_entries)), "replace": self._replace_shipped}

    def set_inventory_state(self, state: dict[str, Any]) -> None:
        """Take the `state` that `inventory_state` gave."""
        self._user_entries = tuple(Entry(*row) for row in state["entries"])
        self._replace_shipped = state["replace"]
        self._inventory = None
