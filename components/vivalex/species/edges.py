"""Corrections to the network's mentions, from the taxonomy and the language's small words."""

from collections.abc import Container, Iterator

from numpy.typing import NDArray
from spacy.util import get_lang_class

from ..lang import Lists
from ..schema import SPECIES
from ..taxonomy import Taxonomy
from ..text import Words, fold
from ..text.phrases import Phrases
from .decoding import BEGIN, Mention, best_tags
from .names import Hint
from .planner import Planner

_DANGLING_SIGNS = "-,/(:;."
_SIGNS = (["(", "-", ")"], ["(", "+", ")"], ["-"], ["+"])
_TEST_REACH = 20  # words
_CERTAIN = 60.0  # as a logit
_SHORTEST_NAME = 4


class Edges:
    """Mends mentions by the `lists` of a language and the words that `planner` knows."""

    def __init__(self, lists: Lists, planner: Planner) -> None:
        groups = lists.groups("words.toml")
        self._dangling = frozenset([*groups["dangling"], *_DANGLING_SIGNS])
        self._before_a_letter = frozenset(groups["before_a_letter"])
        self._before_a_drug = frozenset(groups["before_a_drug"])
        self._before_a_sign = frozenset(groups.get("before_a_sign", ()))
        self._split = lists.sentences
        self.prefixes = groups.get("prefixes", [])
        self._tested, self._tests = (
            Phrases(((phrase, None) for phrase in groups.get(key, ())), stems=True)
            if key in groups
            else None
            for key in ("tested_names", "tests")
        )
        self._planner, self._plain = planner, planner.lexicon.first_pass.plain
        stop_words = map(fold, get_lang_class(lists.lang).Defaults.stop_words)
        self._stop_words = frozenset(stop_words).difference(planner.lexicon.seen)

    def join_binomials(
        self, words: list[str], logits: NDArray, taxonomy: Taxonomy, lines: Container[int] = ()
    ) -> None:
        """Raise the `logits` of each pair of `words` that is a species in `taxonomy`.

        One that starts one of the `lines` does not go on from the heading or item above it.
        """
        facts, begin, best = self._planner.facts, BEGIN[SPECIES], best_tags(logits).tobytes()
        for i, word in zip(range(len(words) - 1), map(facts.__getitem__, words), strict=False):
            if word.hint or best[i]:
                genus, epithet = word.folded, facts[words[i + 1]].folded
                is_named = best[i] in (begin, begin + 1)
                if not is_named and (word.hint == Hint.PERSON or epithet in self._plain):
                    continue
                is_long = min(len(genus), len(epithet)) >= _SHORTEST_NAME
                if is_long and taxonomy.named(f"{genus.capitalize()} {epithet}"):
                    opens_line = i in lines and fold(words[i - 1]) not in self._dangling
                    logits[i, begin] += _CERTAIN * (not is_named or opens_line)
                    logits[i + 1, begin + 1] += _CERTAIN

    def mended(self, mention: Mention, words: list[str]) -> Mention:
        """`mention` with the letter of its serogroup, and without an end such as in `gripe A y`."""
        start, end, label = mention
        if end < len(words) and words[end].isupper() and self._is_letter(words, end):
            end += label == SPECIES
        while end - start > 1 and self._dangles(words, end - 1):
            end -= 1
        if fold(words[end - 1]) in self._before_a_sign:
            end += next((len(sign) for sign in _SIGNS if words[end : end + len(sign)] == sign), 0)
        return Mention(start, end, label)

    def lone_epithets(self, found: list[Mention], words: list[str]) -> Iterator[Mention]:
        """`faecium` among `words`, after `found` has given `Enterococcus faecium`."""
        facts = self._planner.facts
        first_use = {
            facts[words[end - 1]].folded: end
            for start, end, label in reversed(found)
            if label == SPECIES and 1 < end - start < 4 and facts[words[end - 1]].is_epithet
            if facts[words[start]].hint == Hint.GENUS or len(words[start]) == 1
        }
        if not first_use:
            return
        taken = {i for start, end, _ in found for i in range(start, end)}
        for i, word in enumerate(facts.map(words)):
            if i > first_use.get(word.folded, i) and i not in taken:
                yield Mention(i, i + 1, SPECIES)

    def tested_diseases(self, found: list[Mention], words: Words) -> Iterator[Mention]:
        """`syphilis` in `HIV and syphilis serologies`, where no mention in `found` has it."""
        if not (self._tested and self._tests and (names := list(self._tested.find(words.folded)))):
            return
        taken = {i for start, end, _ in found for i in range(start, end)}
        sentences = self._split.split(words)
        for start, end, _ in names:
            first, last = sentences.around(start, end)
            near = words.folded[max(first, start - _TEST_REACH) : min(last, end + _TEST_REACH)]
            if taken.isdisjoint(range(start, end)) and any(self._tests.find(near)):
                yield Mention(start, end, SPECIES)

    def is_trivial(self, words: list[str]) -> bool:
        """Whether `words` are nothing but stop words, numbers and punctuation."""
        return all(fold(w) in self._stop_words or not any(map(str.isalpha, w)) for w in words)

    def _is_letter(self, words: list[str], i: int) -> bool:
        is_single = len(words[i]) == 1 and words[i].isalpha()
        return is_single and fold(words[i - 1]) in self._before_a_letter

    def _dangles(self, words: list[str], i: int) -> bool:
        awaits_drug = fold(f"{words[i - 1]} {words[i]}") in self._before_a_drug
        return not self._is_letter(words, i) and (fold(words[i]) in self._dangling or awaits_drug)
