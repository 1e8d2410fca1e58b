"""Scientific names in all of the taxonomy: the genus is matched first, then its species."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..taxonomy import Taxon, Taxonomy
from .kb import KnowledgeBase
from .link import Link, Match
from .wordlists import words_of
from .words import CONNECTORS, FILLERS, Words, allowed_edits, stem, stems

_UNNAMED = frozenset(words_of("unnamed species"))
_BELOW_SPECIES = frozenset(words_of("below species"))
_BETWEEN = frozenset(words_of("subgenus"))
# The other letters that a genus may start with, given the first sound of its stem.
_INITIALS = {"c": "CKQZ", "f": "P", "i": "YH", "n": "P", "s": "EP", "e": "AH", "a": "H", "o": "H"}
_MAX_GENERA = 12


Index = dict[str, list[str]]


def _by_stem(words: list[str], values: list[str]) -> Index:
    index: Index = {}
    for key, value in zip(stems(map(str.lower, words)), values, strict=False):
        index.setdefault(key, []).append(value)
    return index


def _near(word: str, index: Index, edits: int) -> list[tuple[int, str]]:
    """The values under stems close to the word's, with their distances."""
    key = stems([word])[0]
    if key in index or not edits:
        return [(0, value) for value in index.get(key, ())]
    hits = [
        hit
        for form in dict.fromkeys((key, word))
        for hit in process.extract(form, index.keys(), scorer=OSA.distance, score_cutoff=edits)
    ]
    return [(int(distance), value) for found, distance, _ in hits for value in index[found]]


def _genders(epithet: str) -> list[str]:
    base = re.sub("(us|um|a)$", "", epithet)
    return [epithet] if base == epithet else [f"{base}us", f"{base}a", f"{base}um"]


@lru_cache(64)
def _genus_index(taxonomy: Taxonomy, initial: str) -> Index:
    names = list(taxonomy.genera(initial))
    return _by_stem(names, names)


@lru_cache(1000)
def _species_index(taxonomy: Taxonomy, genus: str) -> Index:
    """A genus's species and varieties by their last word. Brackets mark a misplaced species."""
    spellings = (genus, f"[{genus}]", f"Candidatus {genus}")
    names = [name for spelling in spellings for name in taxonomy.species(spelling)]
    epithets = [name.rpartition(" ")[2].lower() for name in names]
    index = _by_stem(epithets, names)
    # A slip in the ending changes the stem, so whole epithets are keys too.
    for epithet, name in zip(epithets, names, strict=True):
        if name not in index.setdefault(epithet, []):
            index[epithet].append(name)
    return index


class LatinNames:
    def __init__(self, kb: KnowledgeBase, ordinary: frozenset[str]) -> None:
        self.ordinary = ordinary
        self.kb = kb
        self.taxonomy = kb.taxonomy

    def exact(self, words: Words) -> Link | None:
        """The words are a name in the taxonomy, just as they are."""
        name = " ".join(words)
        # A search in any letter case is slower, and these names have only one spelling.
        plain = len(words) < 3 and "virus" not in name and all(map(str.isalpha, words))
        taxa = self.taxonomy.named(name.capitalize()) if plain else self.taxonomy.find(name)
        if not taxa:
            return None
        best = max(taxa, key=self.kb.likelihood)
        strange = len(words) == 1 and self.kb.familiarity(best) < 2
        return self._link(best, "unfamiliar genus" if strange else "scientific name")

    def species_at(self, words: Words, start: int, *, guess: bool) -> Match | None:
        """A species, a variety or `Genus spp.` that begins at a word."""
        first, at = words[start], start + 1
        while at < len(words) - 1 and words[at] in _BETWEEN:
            at += 1
        if at == len(words) or not (first.isalpha() and words[at].isalpha()):
            return None
        epithet = words[at]
        if epithet in _UNNAMED:
            link = self._unnamed_species(first)
            return link and Match(link, start, at + 1)
        if len(epithet) < 3 or epithet in FILLERS or first in FILLERS or first in ("y", "de"):
            return None
        guess = guess and epithet not in self.ordinary
        found = self._abbreviated(first, epithet, guess) or self._spelt(first, epithet, guess)
        if found is None:
            return None
        return self._with_variety(Match(found, start, at + 1), words)

    def genus(self, word: str) -> Link | None:
        """A genus or higher taxon that is misspelt or has a Spanish ending."""
        if len(word) < 6 or word in self.ordinary:
            return None
        for genera in self._genera(word):
            taxa = [(d, taxon) for d, name in genera for taxon in self.taxonomy.named(name)]
            if taxa:
                spelt = {t: OSA.distance(word, t.name.lower()) for _, t in taxa}
                edits, best = max(
                    taxa, key=lambda c: (-c[0], -spelt[c[1]], self.kb.likelihood(c[1]))
                )
                # Spanish words fall near some genus of animals or plants by chance.
                macroscopic = self.taxonomy.group(best.id) in ("animals", "plants")
                familiar = not macroscopic or len(word) > 9 or self.kb.familiarity(best) > 2
                alike = spelt[best] <= (2 if edits == 0 else len(word) > 7)
                if alike or (familiar and edits <= (len(word) > 6)):
                    return self._link(best, "misspelt genus" if familiar else "guessed genus")
        return None

    @cached_property
    def _known_genera(self) -> Index:
        names = [genus.name for genus in self.kb.known_genera]
        return _by_stem(names, names)

    @cached_property
    def _successors(self) -> dict[str, set[str]]:
        """The genera that each genus is known to have lost species to."""
        moved = defaultdict(set)
        for words, link in self.kb.names.items():
            if len(words) == 2 and len(link.ids) == 1 and len(words[0]) > 3:
                genus, _, epithet = self.kb.taxon(link.ids[0]).name.partition(" ")
                if epithet[:4] == words[1][:4] and genus.lower() != words[0]:
                    moved[words[0].capitalize()].add(genus.strip("[]"))
        return moved

    @cached_property
    def _written_genera(self) -> list[str]:
        """Known genera, with those that survive only in former names."""
        return sorted({genus.name for genus in self.kb.known_genera}.union(self._successors))

    @cached_property
    def _binomials(self) -> dict[str, dict[str, list[tuple[str, Link]]]]:
        """Known two-word names, former ones too, by initial and the stem of the epithet."""
        index: dict[str, dict[str, list[tuple[str, Link]]]] = defaultdict(dict)
        genera = set(map(str.lower, self._written_genera))
        for words, link in self.kb.names.items():
            if len(words) == 2 and words[0] in genera and len(words[1]) > 3 and not link.broader:
                index[words[0][0]].setdefault(stem(words[1]), []).append((words[0], link))
        return index

    def _link(self, taxon: Taxon, route: str) -> Link:
        """Where training has the taxon's own name, its link stands."""
        annotated = self.kb.exact(tuple(taxon.name.lower().split()))
        if annotated and annotated.mentions and len(annotated.ids) == 1:
            return annotated._replace(route=route, mentions=0)
        return self.kb.link_to(taxon, route)

    def _genera(self, word: str, epithet: str = "") -> Iterator[list[tuple[int, str]]]:
        """Candidates for a genus, in rounds from the cheapest to the dearest."""
        if self.taxonomy.named(word.capitalize()) or word.capitalize() in self._successors:
            yield [(0, word.capitalize())]
        edits = 0 if word in self.ordinary else allowed_edits(word)
        close = _near(word, self._known_genera, edits)
        yield [hit for hit in close if hit[0] == 0]
        named = self.kb.loose((word,))
        if named and len(named.ids) == 1 and self.kb.taxon(named.ids[0]).rank == "genus":
            yield [(0, self.kb.taxon(named.ids[0]).name)]
        if not named:
            yield [hit for hit in close if hit[0] == 1]
        if epithet and len(word) > 3 and word not in self.ordinary:
            genera = self.taxonomy.genera_with(epithet, word[0].upper())
            slips = [(OSA.distance(word, genus.lower()), genus) for genus in genera]
            yield [(max(d, 1), genus) for d, genus in slips if d <= max(edits, 1)]
        # A word that is itself a genus is rarely a slip for another whose species is misspelt too.
        if edits and word.isascii() and not named and not self.taxonomy.named(word.capitalize()):
            sound = stems([word])[0][:1]
            initials = sorted({word[0].upper(), sound.upper(), *_INITIALS.get(sound, "")} - {""})
            indexes = [_genus_index(self.taxonomy, initial) for initial in initials]
            hits = [hit for index in indexes for hit in _near(word, index, 0)]
            hits = hits or [hit for index in indexes for hit in _near(word, index, edits)]
            yield sorted(close + hits)[:_MAX_GENERA]

    def _species(self, genera: list[tuple[int, str]], epithet: str, edits: int) -> Link | None:
        ranked = [
            (
                (-before - distance, -OSA.distance(epithet, name.rpartition(" ")[2].lower())),
                (-name.count(" "), self.kb.likelihood(taxon)),
                taxon,
            )
            for before, genus in genera
            for distance, name in _near(epithet, _species_index(self.taxonomy, genus), edits)
            for taxon in self.taxonomy.named(name)
        ]
        if not ranked:
            return None
        (closeness, _), _, best = max(ranked)
        return self._link(best, "misspelt species" if closeness else "species")

    def _spelt(self, word: str, epithet: str, guess: bool) -> Link | None:
        if len(word) < 3:
            return None
        for genera in self._genera(word, epithet) if guess else [[(0, word.capitalize())]]:
            moved = [(d, new) for d, old in genera for new in sorted(self._successors.get(old, ()))]
            edits = allowed_edits(epithet)
            known = (self.kb.loose((genus.lower(), epithet)) for _, genus in genera)
            found = (
                self._species(genera, epithet, 0)
                or next((link.via("species") for link in known if link), None)
                or self._species(moved, epithet, 0)
                or (self._species(genera + moved, epithet, edits) if guess else None)
            )
            if found:
                return found
            if guess and (found := self._relative([g for d, g in genera if d < 2], epithet)):
                return found
        return None

    def _relative(self, genera: list[str], epithet: str) -> Link | None:
        """A known species badly misspelt, or one that has moved to a related genus."""
        if len(epithet) < 6:
            return None
        for taxon in (taxon for genus in genera for taxon in self.taxonomy.named(genus)):
            relatives = self._genera_by_class.get(self.taxonomy.roll_up(taxon.id, "class"), ())
            names = (f"{name} {form}" for name in relatives for form in _genders(epithet))
            if taxa := [species for name in names for species in self.taxonomy.named(name)]:
                above = set(self.taxonomy.lineage(taxon.id))
                shared = {t: len(above.intersection(self.taxonomy.lineage(t.id))) for t in taxa}
                best = max(taxa, key=lambda t: (shared[t], self.kb.likelihood(t)))
                return self._link(best, "moved species")
        for genus in map(str.lower, genera):
            known = self._binomials.get(genus[0], {})
            own = {key: link for key in known for name, link in known[key] if name == genus}
            similarity = OSA.normalized_similarity
            if hit := process.extractOne(
                stem(epithet), [*own], scorer=similarity, score_cutoff=0.6
            ):
                return own[hit[0]].via("misspelt species")
        return None

    @cached_property
    def _genera_by_class(self) -> dict[Taxon | None, list[str]]:
        """Known genera of microbes: an epithet says little across the animals or plants."""
        index = defaultdict(list)
        for genus in self.kb.known_genera:
            if self.taxonomy.group(genus.id) not in ("animals", "plants"):
                index[self.taxonomy.roll_up(genus.id, "class")].append(genus.name)
        index.pop(None, None)
        return index

    def _abbreviated(self, start: str, epithet: str, guess: bool) -> Link | None:
        """`S. gordonii` and `Strep. mitis`, by what is likely in a clinical note."""
        if len(start) > 6 or not start.isascii() or self.taxonomy.named(start.capitalize()):
            return None
        prefix = start.capitalize()
        genera = [(0, genus) for genus in self._written_genera if genus.startswith(prefix)]
        if len(start) > 1 and (not genera or start in self.ordinary):
            return None
        known = self._binomials.get(start[0], {})
        same = [link for genus, link in known.get(stem(epithet), ()) if genus.startswith(start)]
        if same:
            return max(same, key=self._popularity).via("initial")
        names = [f"{genus} {epithet}" for genus in self.taxonomy.genera_with(epithet, prefix)]
        taxa = [taxon for name in names for taxon in self.taxonomy.named(name)]
        best = max(taxa, key=self.kb.likelihood, default=None)
        if best and self.kb.familiarity(best) >= 3:
            return self._link(best, "initial")
        if not guess or (len(start) > 1 and best is None):
            return None
        cutoff = allowed_edits(epithet)
        hits = process.extract(
            stem(epithet), known.keys(), scorer=OSA.distance, score_cutoff=cutoff
        )
        close = [link for key, *_ in hits for genus, link in known[key] if genus.startswith(start)]
        if close and not best:
            return close[0].via("misspelt initial")
        if best:
            return self._link(best, "unfamiliar initial" if len(taxa) == 1 else "ambiguous initial")
        if self.kb.exact((epithet,)):
            return None
        found = self._species(genera, epithet, min(cutoff, 1))
        return found and found.via("misspelt initial")

    def _popularity(self, link: Link) -> tuple[int, ...]:
        return self.kb.likelihood(self.kb.taxon(link.ids[0])) if link.ids else ()

    def _unnamed_species(self, word: str) -> Link | None:
        """LivingNER links `Genus spp.` to NCBI's placeholder for the genus's unnamed species."""
        known = self.kb.exact((word,)) or self.exact((word,)) or self.kb.loose((word,))
        genus = known or self.genus(word)
        if genus is None or len(genus.ids) != 1:
            return None
        name = self.kb.taxon(genus.ids[0]).name
        if self.taxonomy.named(word.capitalize()):
            name = word.capitalize()
        if annotated := self.kb.exact((name.lower(), "spp")):
            return annotated.via("unnamed species")
        names = [
            f"{name} sp.",
            *self.taxonomy.starting(f"{name} sp. (in: "),
            f"unclassified {name}",
        ]
        group = self.taxonomy.group(genus.ids[0])
        taxa = [
            t for n in names for t in self.taxonomy.named(n) if self.taxonomy.group(t.id) == group
        ]
        if not taxa:
            return genus.via("unnamed species")
        oldest = min(taxa, key=lambda taxon: 0 < self.kb.newest_id < int(taxon.id))
        return self.kb.link_to(oldest, "unnamed species")

    def _with_variety(self, match: Match, words: Words) -> Match:
        at = match.end
        while at < len(words) and (words[at] in _BELOW_SPECIES or words[at] == ","):
            at += 1
        if at == len(words) or words[at] in CONNECTORS or len(match.link.ids) != 1:
            return match
        species = self.kb.taxon(match.link.ids[0]).name
        index = _species_index(self.taxonomy, species.partition(" ")[0])
        species = " ".join(species.split()[:2])
        edits = 0 if words[at] in self.ordinary else allowed_edits(words[at])
        below = [n for _, n in _near(words[at], index, edits) if n.startswith(f"{species} ")]
        if not below:
            return match
        taxon = self.taxonomy.named(min(below, key=len))[0]
        return self._with_variety(Match(self._link(taxon, "species"), match.start, at + 1), words)
