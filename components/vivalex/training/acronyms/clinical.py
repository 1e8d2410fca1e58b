"""Training examples from unlabelled notes, where the text itself shows the sense."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Indel

from ...acronyms.definitions import find_definitions
from ...acronyms.inventory import Inventory
from ...text import Words, squash
from ...text.phrases import Phrases
from .examples import Use

_MARGIN = 200
_SAME_SENSE = 0.85


class UseFinder:
    """Finds uses of the `inventory`'s senses in texts of the language `lang`."""

    def __init__(self, inventory: Inventory, lang: str) -> None:
        self.inventory, self.lang = inventory, lang
        self._long_forms = Phrases(
            (sense.expansion, (acronym, sense.expansion))
            for acronym in sorted({entry.acronym for entry in inventory.entries})
            for sense in inventory.senses(acronym)
        )

    def written_over(self, text: str) -> Iterator[Use]:
        """Each long form of the inventory, with its acronym in its place."""
        words = Words(text)
        for first, last, senses in self._long_forms.find(words.folded):
            start, end = words.characters(first, last)
            for acronym, expansion in senses:
                if acronym not in text[max(start - 20, 0) : end + 20]:
                    yield self._use(text, start, end, acronym, expansion)

    def defined(self, text: str) -> Iterator[Use]:
        """Real uses of an acronym, away from the place where the text defines it."""
        for definition in find_definitions(text, self.lang, self.inventory):
            short, long = definition.short, squash(definition.long)
            for sense in self.inventory.senses(short):
                if Indel.normalized_similarity(long, squash(sense.expansion)) >= _SAME_SENSE:
                    for match in re.finditer(rf"(?<!\w){re.escape(short)}(?!\w)", text):
                        if match.start() > definition.short_end + _MARGIN:
                            yield self._use(text, *match.span(), short, sense.expansion)
                    break

    def _use(self, text: str, start: int, end: int, acronym: str, expansion: str) -> Use:
        before, after = text[max(start - _MARGIN, 0) : start], text[end : end + _MARGIN]
        candidates = sorted(sense.expansion for sense in self.inventory.senses(acronym))
        return Use(
            before + acronym + after,
            len(before),
            len(before + acronym),
            expansion,
            candidates,
            self.lang,
        )


def thin_out(uses: Iterable[Use], inventory: Inventory, rng: random.Random) -> list[Use]:
    """Keep more uses of the acronyms that are both common and ambiguous."""
    by_sense = defaultdict(list)
    for use in uses:
        by_sense[use.text[use.start : use.end], use.expansion].append(use)
    expansions = sorted({expansion for _, expansion in by_sense})
    kept = []
    for (acronym, _), own in by_sense.items():
        senses = inventory.senses(acronym)
        if len(senses) > 1:
            limit = 2 + int(4 * sum(sense.count for sense in senses[1:]) ** 0.6)
            kept += rng.sample(own, min(len(own), limit))
        elif rng.random() < 0.4:
            # A stranger from the same field teaches the model when nothing fits.
            use = rng.choice(own)
            strangers = rng.sample(expansions, rng.randrange(2))
            kept.append(use._replace(candidates=sorted({use.expansion, *strangers})))
    return kept


def for_neighbours(uses: Iterable[Use], rng: random.Random) -> list[Use]:
    """A sample of the `uses` of each sense that has a rival, with each context once."""
    by_sense: dict[str, dict[str, Use]] = defaultdict(dict)
    for use in uses:
        if len(use.candidates) > 1:
            by_sense[use.expansion].setdefault(use.text[: use.start], use)
    return [
        use
        for own in by_sense.values()
        for use in rng.sample(list(own.values()), min(len(own), int(3.8 * len(own) ** 0.5)))
    ]
