"""Questions made from a corpus's own phrases, each under an acronym made of its initials.

A benchmark has few distinct senses, and a model soon knows them by heart. These add many more.
"""

import random
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from spacy.util import get_lang_class

from ...text import fold
from .examples import Use

_PIECE = re.compile(r"[^\W\d_]+|\S")
_JOINERS = frozenset("-'’")
_LONGEST_GAP = 2  # stop words between two words of a phrase
_MOST_WORDS = 7
_SHORTEST_LONE_WORD = 6
_STEM = 5
_RIVALS = 3
_USES_OF_A_WORDING = 3
_MARGIN = 300


@dataclass(eq=False)
class _Wording:
    """A phrase in one spelling, with the sentences and offsets at which it stands."""

    text: str
    stems: tuple[str, ...]
    places: list[tuple[str, int]] = field(default_factory=list)
    words_before: set[str] = field(default_factory=set)


def phrase_uses(sentences: Iterable[str], lang: str, rng: random.Random) -> Iterator[Use]:
    """Uses of each phrase that recurs in `sentences`, against others with its initials."""
    for acronym, wordings in _recurring(sentences, lang).items():
        for gold in wordings if len(wordings) > 1 else ():
            others = [other for other in wordings if other is not gold]
            count = min(len(gold.places), _USES_OF_A_WORDING)
            for sentence, start in rng.sample(gold.places, count):
                end = start + len(gold.text)
                left, right = sentence[:start][-_MARGIN:], sentence[end:][:_MARGIN]
                candidates = sorted([gold.text, *_rivals(gold, _last_word(left), others, rng)])
                text = left + acronym + right
                yield Use(text, len(left), len(left) + len(acronym), gold.text, candidates)


def _rivals(
    gold: _Wording, word_before: str, others: list[_Wording], rng: random.Random
) -> list[str]:
    """Hard ones first: most phrases taken at random are ruled out by grammar alone."""
    respelt = [other for other in others if other.stems == gold.stems]
    related = [other for other in others if not set(other.stems).isdisjoint(gold.stems)]
    agreeing = [other for other in others if word_before in other.words_before]
    drawn = [rng.choice(kind) for kind in (respelt or related, agreeing) if kind]
    drawn += rng.sample(others, min(len(others), _RIVALS))
    return list(dict.fromkeys(other.text for other in drawn))[:_RIVALS]


def _recurring(sentences: Iterable[str], lang: str) -> dict[str, list[_Wording]]:
    """By acronym, every wording of the phrases that stand in more than one place."""
    stop_words = get_lang_class(lang).Defaults.stop_words
    phrases: dict[tuple[str, tuple[str, ...]], dict[str, _Wording]] = defaultdict(dict)
    for sentence in dict.fromkeys(sentences):
        for words, start, end in _phrases(sentence, stop_words):
            text, stems = sentence[start:end], tuple(word[:_STEM] for word in words)
            wording = phrases[_acronym(words), stems].setdefault(text, _Wording(text, stems))
            wording.places.append((sentence, start))
            wording.words_before.add(_last_word(sentence[:start]))
    by_acronym: dict[str, list[_Wording]] = defaultdict(list)
    for (acronym, _), wordings in phrases.items():
        if sum(len(wording.places) for wording in wordings.values()) > 1:
            by_acronym[acronym] += wordings.values()
    return by_acronym


def _acronym(words: list[str]) -> str:
    """A lone word gives a second letter, so that it competes with phrases of two words."""
    letters = [word[:1] for word in words] if len(words) > 1 else [words[0][0], words[0][3]]
    return "".join(letters).upper()


def _last_word(text: str) -> str:
    return "".join(text[-_MARGIN:].lower().rsplit(maxsplit=1)[-1:])


def _phrases(sentence: str, stop_words: Container[str]) -> Iterator[tuple[list[str], int, int]]:
    """Runs of full words with a stop word or a sign at each end, so that no neighbour is a clue."""
    pieces = [piece for piece in _PIECE.finditer(sentence) if piece[0] not in _JOINERS]
    full = [len(p[0]) > 2 and p[0][1:].islower() and p[0].lower() not in stop_words for p in pieces]
    for first in (i for i in range(len(pieces)) if full[i] and not (i and full[i - 1])):
        words, previous = list[str](), first
        for i in range(first, len(pieces)):
            too_far = i - previous > _LONGEST_GAP + 1 or len(words) == _MOST_WORDS
            if too_far or not pieces[i][0].isalpha():
                break
            if full[i]:
                words, previous = [*words, fold(pieces[i][0])], i
                is_long = len(words) > 1 or len(words[0]) >= _SHORTEST_LONE_WORD
                if is_long and not any(full[i + 1 : i + 2]):
                    yield words, pieces[first].start(), pieces[i].end()
