"""Questions made from a corpus's own phrases, each under an acronym made of its initials.

A benchmark has few distinct senses, and a model soon knows them by heart. These add many more.
"""

import random
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from spacy.util import get_lang_class

from ...text import fold
from .examples import Use

_PIECE = re.compile(r"[^\W\d_]+|\S")
_LONGEST_GAP = 2  # stop words between two words of a phrase
_WORDS = range(2, 5)
_RIVALS = 3
_USES_OF_A_PHRASE = 2


def phrase_uses(sentences: Iterable[str], lang: str, rng: random.Random) -> Iterator[Use]:
    """A use for each phrase that recurs in `sentences`, against others with its initials."""
    stop_words = get_lang_class(lang).Defaults.stop_words
    places: dict[str, dict[str, list[tuple[str, int, int]]]] = defaultdict(dict)
    for sentence in dict.fromkeys(sentences):
        for acronym, start, end in _phrases(sentence, stop_words):
            key = fold(sentence[start:end])
            places[acronym].setdefault(key, []).append((sentence, start, end))
    for acronym, phrases in places.items():
        terms = [own for own in phrases.values() if len(own) > 1]
        wordings = [sentence[start:end] for sentence, start, end in (own[0] for own in terms)]
        for own in terms:
            for sentence, start, end in rng.sample(own, _USES_OF_A_PHRASE):
                phrase = sentence[start:end]
                rivals = [other for other in wordings if fold(other) != fold(phrase)]
                if rivals:
                    candidates = sorted([phrase, *rng.sample(rivals, min(len(rivals), _RIVALS))])
                    text = sentence[:start] + acronym + sentence[end:]
                    yield Use(text, start, start + len(acronym), phrase, candidates)


def _phrases(sentence: str, stop_words: Container[str]) -> Iterator[tuple[str, int, int]]:
    """Runs of full words with a stop word or a sign at each end, so that no neighbour is a clue."""
    pieces = list(_PIECE.finditer(sentence))
    full = [len(p[0]) > 2 and p[0][1:].islower() and p[0].lower() not in stop_words for p in pieces]
    for first in (i for i in range(len(pieces)) if full[i] and not (i and full[i - 1])):
        initials, previous = "", first
        for i in range(first, len(pieces)):
            if not pieces[i][0].isalpha() or i - previous > _LONGEST_GAP + 1:
                break
            if full[i]:
                initials, previous = initials + fold(pieces[i][0])[:1].upper(), i
                if len(initials) in _WORDS and not any(full[i + 1 : i + 2]):
                    yield initials, pieces[first].start(), pieces[i].end()
