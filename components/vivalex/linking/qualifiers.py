"""Whether the words around a name make its taxon broader than the mention: LivingNER's `H`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from .kb import KnowledgeBase
from .link import Link, Match
from .wordlists import words_of
from .words import Words, content, stem

STAGES = frozenset(map(stem, words_of("stage")))
BROADER = frozenset(map(stem, words_of("broader")))
_BEFORE = "<"
_MAX_CORE_WORDS = 4

# For a stem beside a name, or for a name's code: the mentions that were broader, and the rest.
Counts = Mapping[str, tuple[int, int]]


def around(core: Match, words: Words) -> list[str]:
    """The stems outside the core, with a mark on those before it."""
    before, after = content(words[: core.start]), content(words[core.end :])
    return [*(_BEFORE + stem(word) for word in before), *map(stem, after)]


def count_qualifiers(kb: KnowledgeBase) -> dict[str, tuple[int, int]]:
    """Compare each annotated mention with the shorter name inside it that has the same taxa."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for words, gold in kb.names.items():
        core = _shorter_name(kb, words, gold) if gold.mentions else None
        if core and (others := around(core, words)):
            for key in (*others, *[f"={core.link.code}"] * kb.is_vague(gold)):
                counts[key][not gold.broader] += 1
    return {key: (broader, same) for key, (broader, same) in counts.items()}


def _shorter_name(kb: KnowledgeBase, words: Words, gold: Link) -> Match | None:
    for size in range(min(len(words) - 1, _MAX_CORE_WORDS), 0, -1):
        for start in range(len(words) - size + 1):
            link = kb.loose(words[start : start + size])
            match = link and Match(link, start, start + size)
            if match and match.link[:2] == (gold.ids, False) and around(match, words):
                return match
    return None


def is_broader(core: Link, others: Iterable[str], counts: Counts) -> bool:
    """Some vague names, such as `microorganismos`, never take the mark; the rest go by words."""
    if core.broader:
        return True
    if _share(counts, f"={core.code}", 0.5) < 0.15:
        return False
    return any(_share(counts, word, _prior(word)) > 0.5 for word in others)


def has_broader_word(others: Iterable[str]) -> bool:
    return not BROADER.isdisjoint(others)


def are_known(others: Iterable[str], counts: Counts) -> bool:
    return all(word in counts or word.lstrip(_BEFORE) in BROADER | STAGES for word in others)


def _prior(word: str) -> float:
    bare = word.lstrip(_BEFORE)
    if bare in BROADER:
        return 0.9
    return -1 if bare in STAGES else 0.1 if word.startswith(_BEFORE) else 0.55


def _share(counts: Counts, key: str, prior: float) -> float:
    broader, same = counts.get(key, (0, 0))
    return (broader + prior) / (broader + same + 1)
