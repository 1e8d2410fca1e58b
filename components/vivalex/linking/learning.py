"""What the linker learns from annotated cases: names, qualifiers, and how far to trust a route."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..taxonomy import Taxonomy
from ..text import fold
from .context import Mention
from .kb import KnowledgeBase
from .link import Link
from .linker import Linker
from .qualifiers import count_qualifiers
from .wordlists import rows
from .words import Words, split

# A word outside the mentions of this many cases is ordinary language, not a misspelt name.
_ORDINARY_CASES = 2
# The shipped precision of a route counts as this many observations.
_PRIOR_WEIGHT = 2


class Case(NamedTuple):
    mentions: list[Mention]
    links: list[Link]
    other_words: set[str]


class Learned(NamedTuple):
    names: dict[str, Link]
    qualifiers: dict[str, tuple[int, int]]
    ordinary: list[str]


class Trial(NamedTuple):
    mention: Mention
    gold: Link
    predicted: Link

    @property
    def right(self) -> bool:
        return self.gold.code == self.predicted.code


def learn(cases: Iterable[Case], taxonomy: Taxonomy) -> Learned:
    counts: dict[str, Counter[Link]] = defaultdict(Counter)
    others: Counter[str] = Counter()
    for case in cases:
        others.update(case.other_words)
        for mention, gold in zip(case.mentions, case.links, strict=True):
            counts[mention.text.lower()][gold] += 1
    names = {
        name: links.most_common(1)[0][0]._replace(route="seen", mentions=links.total())
        for name, links in counts.items()
    }
    common = (word for word, n in others.items() if n >= _ORDINARY_CASES and word.isalpha())
    ordinary = sorted({fold(word) for word in common if len(word) > 2})
    return Learned(names, count_qualifiers(KnowledgeBase(taxonomy, names, {})), ordinary)


def cross_validate(
    cases: Sequence[Case], taxonomy: Taxonomy, build: Callable[[Learned], Linker], folds: int
) -> Iterator[Trial]:
    """Each case is linked by a linker that learned from the other folds."""
    for held in range(min(folds, len(cases))):
        linker = build(learn((c for i, c in enumerate(cases) if i % folds != held), taxonomy))
        for case in cases[held::folds]:
            yield from map(Trial, case.mentions, case.links, linker(case.mentions))


def shipped_scores() -> dict[str, float]:
    return {row["route"]: float(row["score"]) for row in rows("route_scores.tsv")}


def route_scores(trials: Iterable[Trial], prior: Mapping[str, float]) -> dict[str, float]:
    """Each route's share of right links with add-one smoothing. A string counts once."""
    outcomes: dict[str, dict[Words, bool]] = defaultdict(dict)
    for trial in trials:
        if trial.predicted.ids:
            outcomes[trial.predicted.route][split(trial.mention.text)] = trial.right
    measured = {
        route: (sum(right.values()) + 1 + _PRIOR_WEIGHT * prior.get(route, 0.5))
        / (len(right) + 2 + _PRIOR_WEIGHT)
        for route, right in outcomes.items()
    }
    return {route: round(score, 3) for route, score in {**prior, **measured}.items()}
