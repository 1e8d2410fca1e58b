"""Prose rewritten as a ward jots it down, so that clipped text does not look like a bad fit."""

import random
import re

from spacy.util import get_lang_class

from ...text import fold

_WORD = re.compile(r"([^\W\d_]+)(['’]|[ ]?)")
_LONGEST_DROPPED = 4  # spaCy's longer stop words often carry meaning
_DROP, _CLIP, _FOLD, _CUT = 0.7, 0.15, 0.5, 0.3
_SHORTEST_CLIPPED, _KEPT_LETTERS = 7, (3, 5)
_KEPT_WORDS = 4


def jotted(before: str, after: str, lang: str) -> tuple[str, str]:
    """The text `before` and `after` an acronym, without most small words and with some cut short.

    By chance it also loses its accents and capitals, and either side all but a few words.
    """
    stop_words = get_lang_class(lang).Defaults.stop_words
    is_folded = random.random() < _FOLD

    def rewrite(match: re.Match[str]) -> str:
        word, gap = match.groups()
        if len(word) <= _LONGEST_DROPPED and word.lower() in stop_words and gap:
            if random.random() < _DROP:
                return ""
        elif len(word) >= _SHORTEST_CLIPPED and random.random() < _CLIP:
            word = word[: random.randint(*_KEPT_LETTERS)]
        return (fold(word) if is_folded else word) + gap

    before, after = _WORD.sub(rewrite, before), _WORD.sub(rewrite, after)
    if random.random() < _CUT:
        before = " ".join(before.split(" ")[-random.randint(1, _KEPT_WORDS) :])
    if random.random() < _CUT:
        after = " ".join(after.split(" ")[: random.randint(1, _KEPT_WORDS)])
    return before, after
