"""What the training cases say about words and names, before any network is trained."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from ..text import fold
from .phrases import Phrases
from .tags import BEGIN
from .words import Mention


class Memory:
    def __init__(self) -> None:
        self.uses, self.uses_in_mentions = Counter[str](), Counter[str]()
        self._tags: dict[str, Counter[int]] = defaultdict(Counter)
        self._cases: dict[str, set[Hashable]] = defaultdict(set)

    def add(self, words: list[str], mentions: list[Mention], case: Hashable) -> None:
        folded = list(map(fold, words))
        self.uses.update(folded)
        inside = {i for mention in mentions for i in range(mention.start, mention.end)}
        self.uses_in_mentions.update(folded[i] for i in inside)
        for start, end, label in mentions:
            phrase = " ".join(folded[start:end])
            self._tags[phrase][BEGIN[label]] += 1
            self._cases[phrase].add(case)

    def phrases(self) -> Phrases:
        """Each mention with its begin tag, but for a word that is seldom one."""
        return Phrases(
            {
                phrase: tags.most_common(1)[0][0]
                for phrase, tags in self._tags.items()
                if tags.total() * 10 >= self.uses[phrase]
            }
        )

    def private_phrases(self) -> dict[Hashable, set[str]]:
        """For each case, the mentions that no other has. Training hides them, as if unseen."""
        private = defaultdict(set)
        for phrase, cases in self._cases.items():
            if len(cases) == 1:
                private[next(iter(cases))].add(phrase)
        return dict(private)
