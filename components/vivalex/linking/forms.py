"""Single words that lead to a known name: misspelt, derived, or with their letters swapped."""

from collections.abc import Iterator
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .kb import KnowledgeBase
from .latin import LatinNames
from .link import Link
from .wordlists import words_of
from .words import FILLERS, Words, stem


def _unprefixed(word: str) -> list[str]:
    prefixes = words_of("prefix") if word.startswith(words_of("prefix")) else ()
    return [word[len(prefix) :] for prefix in prefixes if word.startswith(prefix)]


def _roots(word: str) -> Iterator[str]:
    """The stems that a word may derive from: `antitoxoplasma`, `toxoplasmosis`."""
    bare = [word, *_unprefixed(word)]
    suffixes = words_of("suffix")
    cut = [w[: -len(s)] for w in bare if w.endswith(suffixes) for s in suffixes if w.endswith(s)]
    yield from (stem(root) for root in bare if len(root) > 2)
    yield from (stem(root) for root in sorted(cut, key=len, reverse=True) if len(root) > 4)


class WordForms:
    def __init__(self, kb: KnowledgeBase, latin: LatinNames) -> None:
        self.kb = kb
        self.latin = latin

    def derived(self, word: str) -> Link | None:
        for root in _roots(word):
            if link := self._by_root.get(root):
                return link.via("derived")
        roots = [] if word in self.latin.ordinary else _unprefixed(word)
        link = next(filter(None, (self.latin.exact((r,)) for r in roots if len(r) > 5)), None)
        return link and link.via("derived")

    def compound(self, word: str) -> Link | None:
        """The longest known stem that ends or begins the word: `geohelmintos`, `fungigrama`."""
        key = stem(word)
        for size in range(len(key) - 1, 4, -1):
            if link := self._by_root.get(key[-size:]) or self._by_root.get(key[:size]):
                return link.via("compound")
        return None

    def transposed(self, word: str) -> Link | None:
        link = self._by_letters.get("".join(sorted(word))) if len(word) > 2 else None
        return link and link.via("transposed")

    def respell(self, word: str) -> str:
        """The known word that is a slip or two away, unless this is a word in its own right."""
        key = stem(word)
        edits = 2 if len(key) > 8 else len(key) > 4 or len(word) > 6
        if not edits or key in self._vocabulary or word in FILLERS or word in self.latin.ordinary:
            return word
        stems = self._stems.get(key[0], ())
        hit = process.extractOne(key, stems, scorer=OSA.distance, score_cutoff=int(edits))
        if hit is None or self.kb.taxonomy.named(word.capitalize()):
            return word
        return self._vocabulary[hit[0]]

    @cached_property
    def _commonest_first(self) -> list[tuple[Words, Link]]:
        return sorted(self.kb.names.items(), key=lambda item: -item[1].mentions)

    @cached_property
    def _vocabulary(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for words, _ in self._commonest_first:
            for word in words:
                found.setdefault(stem(word), word)
        return found

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        by_initial: dict[str, list[str]] = {}
        for key in self._vocabulary:
            if len(key) > 3:
                by_initial.setdefault(key[0], []).append(key)
        return by_initial

    @cached_property
    def _by_root(self) -> dict[str, Link]:
        single = [(w[0], link) for w, link in reversed(self._commonest_first) if len(w) == 1]
        genera = {stem(g.name.lower()): self.kb.link_to(g, "") for g in self.kb.known_genera}
        derived = {root: link for word, link in single for root in _roots(word)}
        return derived | genera | {stem(word): link for word, link in single}

    @cached_property
    def _by_letters(self) -> dict[str, Link]:
        """The acronyms of viruses, whose letters change places between languages."""
        return {
            "".join(sorted(words[0])): link
            for words, link in reversed(self._commonest_first)
            if len(words) == 1 and len(words[0]) < 5 and "v" in words[0] and link.ids
            if self.kb.taxonomy.group(link.ids[0]) == "viruses"
        }
