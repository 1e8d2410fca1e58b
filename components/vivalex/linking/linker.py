"""The two methods that link the mentions of one document. Neither knows of spaCy."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..text import fold
from .context import SURE_ROUTES, Context, Mention, Reading, read
from .kb import KnowledgeBase
from .link import UNLINKED, Link
from .search import Search
from .words import split

Linker = Callable[[Iterable[Mention]], list[Link]]

CACHE_SIZE = 20_000
# Only this much of a mention is read, so that a stray long span costs no more.
MAX_CHARACTERS = 300
_WHOLE_NAMES = (*SURE_ROUTES, "unnamed species")


class TaxonomyLinker:
    def __init__(
        self, kb: KnowledgeBase, qualifiers: Mapping[str, tuple[int, int]], ordinary: Iterable[str]
    ) -> None:
        self.kb = kb
        self.search = Search(kb, qualifiers, ordinary)
        self._lookup = lru_cache(CACHE_SIZE)(self._read)

    def __call__(self, mentions: Iterable[Mention]) -> list[Link]:
        return list(map(Context(self.kb, self._lookup).link, mentions))

    def _read(self, text: str) -> Reading:
        words = split(text[:MAX_CHARACTERS])
        link = self.search(words)
        if link.route not in _WHOLE_NAMES and len(words) > 1:
            # Splitting drops the marks in names such as `Opuntia ficus-indica`.
            link = self.search.latin.exact(tuple(fold(text[:MAX_CHARACTERS]).split())) or link
        return read(words, link, self.kb)


class PaperLinker:
    """The lower-cased training dictionary, then its nearest entry within `max_distance` edits."""

    def __init__(self, dictionary: Mapping[str, Link], max_distance: int) -> None:
        self.dictionary = dictionary
        self.max_distance = max_distance
        self._names = sorted(dictionary, key=lambda name: -dictionary[name].mentions)
        self._lookup = lru_cache(CACHE_SIZE)(self._nearest)

    def __call__(self, mentions: Iterable[Mention]) -> list[Link]:
        return [self._lookup(mention.text.lower()) for mention in mentions]

    def _nearest(self, text: str) -> Link:
        if text in self.dictionary:
            return self.dictionary[text]
        hit = process.extractOne(
            text, self._names, scorer=Levenshtein.distance, score_cutoff=self.max_distance
        )
        return self.dictionary[hit[0]].via(f"edits {min(hit[1], 4)}") if hit else UNLINKED
