"""Short forms that only their place or their digits give away: `H. Clínico`, `78a`, `G2P1`."""

import re
from collections.abc import Iterable, Mapping

from ..text.cache import WordCache

_REACH = 30  # characters before the word
_NO_ACRONYM = "-"


class Patterns:
    """Each of the `rows` has regular expressions for a `word` and for the text `before` and `after`
    it, and an `expansion` that may name the word's groups. The first row that fits counts.

    The expansion `-` says that no acronym starts at the word there."""

    def __init__(self, rows: Iterable[Mapping[str, str]] = ()) -> None:
        self._rows = list(rows)
        self._any = re.compile("|".join(row["word"] for row in self._rows) or "(?!)")
        self.rows_for = WordCache(self._rows_for)

    def expansion(self, text: str, start: int, end: int) -> str | None:
        """What the word of `text` from `start` to `end` stands for there, if any row says."""
        expansion = self._first(text, start, end)
        return None if expansion == _NO_ACRONYM else expansion

    def rules_out(self, text: str, start: int, end: int) -> bool:
        """Whether a row says that the word of `text` from `start` to `end` is no acronym there."""
        return self._first(text, start, end) == _NO_ACRONYM

    def _first(self, text: str, start: int, end: int) -> str | None:
        for before, after, expansion in self.rows_for[text[start:end]]:
            if after.match(text, end) and before.search(text, max(start - _REACH, 0), start):
                return expansion
        return None

    def _rows_for(self, word: str) -> tuple[tuple[re.Pattern[str], re.Pattern[str], str], ...]:
        if not self._any.fullmatch(word):
            return ()
        return tuple(
            (
                re.compile(f"(?:{row['before']})$"),
                re.compile(row["after"]),
                found.expand(row["expansion"]).strip(),
            )
            for row in self._rows
            if (found := re.fullmatch(row["word"], word))
        )
