"""A text as a row of terms: listed phrases with their roles, and the words between them."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, count
from typing import Any, NamedTuple

from ..lang import Lists
from ..text import Words
from ..text.cache import WordCache
from ..text.patterns import CasedPhrases, variants

_SIGNS = {",": "comma", ";": "semicolon", ":": "colon", "-": "dash", "•": "dash", ".": "dot"}
_SIGNS |= dict.fromkeys("([", "open") | dict.fromkeys(")]", "close")
_IN_NUMBERS = ".,"
_SHORTEST_DISTINCTIVE = 9
_RESULTS = ("resistant", "resistance", "except")
_ACRONYM_GAP = 4  # words
_REACH = 80  # terms that one step may pass, which keeps the time linear

Role = tuple[str, str]  # a role, and the kind of resistance if it marks one


class Term(NamedTuple):
    """A range of words. `kinds` are the resistances that it can mark, the likeliest first."""

    start: int
    end: int
    roles: frozenset[str]
    kinds: tuple[str, ...] = ()
    opens_line: bool = False


class Terms:
    """The terms of `words`, with the means to step through them.

    `starts` and `roles` have one item a term, and `kinds` go by a term's first word. Few terms are
    ever looked at, so a `Term` is made on demand.
    """

    def __init__(
        self,
        words: Words,
        starts: Sequence[int],
        roles: list[frozenset[str]],
        kinds: dict[int, tuple[str, ...]],
    ) -> None:
        self.words, self._starts, self._roles, self._kinds = words, starts, roles, kinds
        self._edge = Term(len(words), len(words), frozenset(), opens_line=True)

    def __len__(self) -> int:
        return len(self._roles)

    def __getitem__(self, i: int) -> Term:
        """Beyond either end there is a term without a role."""
        if not 0 <= i < len(self._roles):
            return self._edge
        start = self._starts[i]
        end = self._starts[i + 1] if i + 1 < len(self._roles) else len(self.words)
        opens_line = start in self.words.line_breaks
        return Term(start, end, self._roles[i], self._kinds.get(start, ()), opens_line)

    def at(self, word: int) -> int:
        """The term that holds the word with this index."""
        return max(bisect_right(self._starts, word) - 1, 0)

    def has(self, i: int, *roles: str) -> bool:
        """Whether term `i` has one of `roles`."""
        return 0 <= i < len(self._roles) and not self._roles[i].isdisjoint(roles)

    def having(self, *roles: str) -> Iterator[int]:
        """The terms that have one of `roles`, in order."""
        return (i for i, own in enumerate(self._roles) if own and not own.isdisjoint(roles))

    def after(self, i: int, *passing: str) -> int:
        """The first term after `i` that has none of the roles in `passing`."""
        return next((j for j in range(i + 1, i + _REACH) if not self.has(j, *passing)), i + _REACH)

    def before(self, i: int, *passing: str) -> int:
        """The last term before `i` that has none of the roles in `passing`."""
        steps = range(i - 1, i - _REACH, -1)
        return next((j for j in steps if not self.has(j, *passing)), i - _REACH)

    def any(self, first: int, last: int, *roles: str) -> bool:
        """Whether a term strictly between `first` and `last` has one of `roles`."""
        return any(self.has(i, *roles) for i in range(first + 1, last))

    def share_line(self, first: int, last: int) -> bool:
        """Whether no line ends between the terms `first` and `last`."""
        return not any(self[i].opens_line for i in range(first + 1, last + 1))


class Vocabulary:
    """The markers and cues in `lists`."""

    def __init__(self, lists: Lists) -> None:
        entries: list[tuple[str, Role]] = []
        for name in ("markers.toml", "cues.toml"):
            for key, patterns in lists.groups(name).items():
                role, _, kind = key.partition(".")
                entries += [(phrase, (role, kind)) for p in patterns for phrase in variants(p)]
        markers = [(phrase, role) for phrase, (role, kind) in entries if kind]
        results = [(phrase, "result") for phrase, (role, _) in entries if role in _RESULTS]
        long_words = [p for p, _ in markers if p.isalpha() and len(p) >= _SHORTEST_DISTINCTIVE]
        self._phrases = CasedPhrases(entries, long_words)
        self._markers = CasedPhrases(markers + results, long_words)
        self._plain_roles = WordCache(_plain_roles)

    def may_claim(self, words: Words, organisms: Iterable[tuple[int, int]]) -> bool:
        """A quick test of whether `words`, with `organisms` in these ranges, are worth reading."""
        roles, acronyms = set[Any](), set[Any]()
        for start, end, found in self._markers.find(words):
            roles.update(found)
            if "acronym" in found:
                acronyms.update(range(start - _ACRONYM_GAP, end + _ACRONYM_GAP))
        if roles & {"mechanism", "trait"} or roles >= {"drug", "result"}:
            return True
        return bool(acronyms) and any(not acronyms.isdisjoint(range(*at)) for at in organisms)

    def read(self, words: Words) -> Terms:
        """All of `words` as terms."""
        roles, kinds = self._plain_roles.map(words.folded), {}
        for i in compress(count(), map(_IN_NUMBERS.__contains__, words.folded)):
            roles[i] = _shared(*_by_shape(words, i, set()))
        opens_term = bytearray(b"\1") * len(words)
        for start, end, values in self._phrases.find(words):
            listed = {role for role, _ in values}
            roles[start] = _shared(
                *(listed if end > start + 1 else _by_shape(words, start, listed))
            )
            if marked := [kind for _, kind in values if kind]:
                kinds[start] = tuple(dict.fromkeys(marked))
            opens_term[start + 1 : end] = bytes(end - start - 1)
        starts = array("i", compress(count(), opens_term))
        return Terms(words, starts, list(compress(roles, opens_term)), kinds)


@cache
def _shared(*roles: str) -> frozenset[str]:
    return frozenset(roles)


def _plain_roles(folded: str) -> frozenset[str]:
    """The roles of a word that is not listed, wherever it stands."""
    if folded[:1].isdigit():
        return _shared("number")
    return _shared(_SIGNS[folded]) if folded in _SIGNS else _shared()


def _by_shape(words: Words, i: int, roles: set[str]) -> set[str]:
    """The `roles` of word `i`, given what its characters and its neighbours show."""
    word, following = words.folded[i], words.words[i + 1 : i + 3]
    if word in _IN_NUMBERS and words.is_glued(i + 1) and following[0][0].isdigit():
        return roles | {"number"}
    if plain := _plain_roles(word):
        return roles | plain
    is_initial = len(word) == 1 and following[:1] == ["."] and following[-1].islower()
    return set() if is_initial and words.words[i].isupper() else roles  # the S of S. aureus
