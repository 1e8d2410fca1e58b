"""Finding listed strings of any spelling, at a cost that does not grow with the list."""

import re
from collections.abc import Iterable

from ..text import WORD_CHAR

RUN = re.compile(rf"{WORD_CHAR}++")
_JOINED = re.compile(rf"(?<={WORD_CHAR}){WORD_CHAR}")


class Forms:
    """Strings such as `anti-HBs` or `HCO3-`, filed under their first word with a capital."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = set(forms)
        places: dict[str, set[tuple[int, int]]] = {}
        for form in self._forms:
            if runs := list(RUN.finditer(form)):
                anchor = next(
                    (run for run in runs if not run[0].islower() and has_capital(run[0])), runs[0]
                )
                places.setdefault(anchor[0], set()).add((len(form), anchor.start()))
        self.anchors = {word: sorted(found, reverse=True) for word, found in places.items()}
        self.has_lower_case = not all(map(has_capital, self.anchors))

    def around(self, text: str, word: str, place: int, floor: int) -> tuple[int, int] | None:
        """The longest form that holds the `word` at `place` and starts at `floor` or later."""
        for length, offset in self.anchors.get(word, ()):
            start = place - offset
            end = start + length
            if (
                start >= floor
                and end <= len(text)
                and text[start:end] in self._forms
                and not (_JOINED.match(text, start) or _JOINED.match(text, end))
            ):
                return start, end
        return None


def has_capital(word: str) -> bool:
    return word != word.lower()
