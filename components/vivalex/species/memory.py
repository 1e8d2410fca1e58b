"""What the training cases say about words and names, before any network is trained."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from ..text import fold
from .phrases import Phrases
from .tags import BEGIN
from .words import Mention

FOLLOWER = 0
_HABIT_USES = 10
_WHOLE_SHARE = 0.95
_OPENING_SHARE = 0.1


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

    def habits(self) -> dict[str, int]:
        """Words whose part is settled: a begin tag for those that are nearly always a whole
        mention, and `FOLLOWER` for everyday words that may continue a mention but seldom open
        one. An epithet such as `coli` is neither, and so still calls for reading."""
        opened = Counter[str]()
        for phrase, tags in self._tags.items():
            opened[phrase.partition(" ")[0]] += tags.total()
        habits = {}
        for word, inside in self.uses_in_mentions.items():
            uses, alone = self.uses[word], self._tags.get(word, Counter()).most_common(1)
            if uses < _HABIT_USES:
                continue
            if alone and alone[0][1] >= _WHOLE_SHARE * uses:
                habits[word] = alone[0][0]
            elif opened[word] < _OPENING_SHARE * uses and inside * 2 < uses:
                habits[word] = FOLLOWER
        return habits

    def private_phrases(self) -> dict[Hashable, set[str]]:
        """For each case, the mentions that no other has. Training hides them, as if unseen."""
        private = defaultdict(set)
        for phrase, cases in self._cases.items():
            if len(cases) == 1:
                private[next(iter(cases))].add(phrase)
        return dict(private)
