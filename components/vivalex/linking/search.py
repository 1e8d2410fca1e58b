"""Candidate search: from the words of one mention to a link, by the surest route that works."""

from collections.abc import Iterable, Iterator

from .coordination import link_list
from .forms import WordForms
from .kb import KnowledgeBase
from .latin import LatinNames
from .link import UNLINKED, Link, Match
from .qualifiers import STAGES, Counts, are_known, around, has_broader_word, is_broader
from .subtypes import Subtypes
from .wordlists import words_of
from .words import CONNECTORS, FILLERS, VIRUS, Words, content, loose_key, stem

MAX_WORDS = 40
MAX_NAME_WORDS = 9
_SPELT_RIGHT = ("variant", "species")
_NEGATIONS = frozenset(words_of("negation"))


def _outweighs(later: Match, first: Match) -> bool:
    """A name spelt out in full beats a near miss on one word: `contra` is no `congrio`."""
    guessed, sure = first.link.route.startswith("misspelt"), later.link.route in _SPELT_RIGHT
    one_word = min(first.end, later.start) - first.start == 1
    return guessed and one_word and sure and later.end - later.start > 1


class Search:
    def __init__(self, kb: KnowledgeBase, qualifiers: Counts, ordinary: Iterable[str]) -> None:
        self.kb = kb
        self.qualifiers = qualifiers
        self.ordinary = frozenset(ordinary)
        self.latin = LatinNames(kb, self.ordinary)
        self.forms = WordForms(kb, self.latin)
        self.subtypes = Subtypes(kb)

    def __call__(self, words: Words) -> Link:
        words = words[:MAX_WORDS]
        if not content(words):
            return self.kb.exact(words) or UNLINKED
        return self.whole(words) or link_list(self, words) or self.inexact(words) or UNLINKED

    def whole(self, words: Words) -> Link | None:
        """All the words are one name, give or take spelling and inflection."""
        own = content(words)
        if found := self.kb.exact(words):
            return found
        if not own:
            return None
        if len(words) == 1 and words[0].endswith("s") and not words[0].endswith(("us", "is")):
            singulars = (words[0][:-1], words[0].removesuffix("es"))
            if found := next((self.kb.exact((s,)) for s in singulars if self._is_word(s)), None):
                return found.via("plural")
        if len(own) == 1 and (found := self.kb.exact(own)):
            return found.via("variant")
        if found := self.latin.exact(own if len(own) == 1 else words):
            return found
        found = self.kb.loose(words) or self.kb.loose((VIRUS, *words))
        return found and found.via("variant")

    def inexact(self, words: Words) -> Link | None:
        own = content(words)
        match = self.latin.species_at(words, 0, guess=False)
        if match and match.end == len(words):
            return match.link
        if found := self.subtypes.named_virus(words):
            return found
        if len(own) == 1 and (found := self.forms.derived(own[0])):
            return found
        respelt = tuple(map(self.forms.respell, words))
        found = self.whole(respelt) if respelt != words else None
        match = match or self.latin.species_at(words, 0, guess=True)
        if match and match.end == len(words):
            return match.link
        if len(own) == 1:
            return self._single_word(own[0], found)
        if found and len(set(respelt)) == len(set(words)):
            return found.via("misspelt")
        core = self.core(words)
        if found := self._scattered(respelt, core) or (core and self.qualified(core, words)):
            return found
        *name, kind = own  # HHV 6 as VH6 or HV-6
        known = self.forms.transposed(name[0]) if kind.isdigit() and len(name) == 1 else None
        return known and self.subtypes.narrow(Match(known, 0, 1), own).link.via(known.route)

    def core(self, words: Words) -> Match | None:
        """The name in a longer mention: the first, unless a later one is narrower or surer."""
        best, reach = None, 0
        for match in self._names_within(words):
            if match.end > reach and (
                best is None or _outweighs(match, best) or self._narrows(match, best, words)
            ):
                best = match
            reach = max(reach, match.end)
        return best and self.subtypes.narrow(best, words)

    def qualified(self, core: Match, words: Words) -> Link:
        """The core's link, marked broader if the other words say more than its taxon does."""
        others, link = around(core, words), core.link
        if not others:
            return link._replace(mentions=0)
        route = "qualified" if are_known(others, self.qualifiers) else "part"
        if self.kb.is_vague(link):
            route = f"vague {route}"
        return Link(link.ids, is_broader(link, others, self.qualifiers), route)

    def _is_word(self, word: str) -> bool:
        return len(word) > 2 and self.kb.exact((word,)) is not None

    def _single_word(self, word: str, respelt: Link | None) -> Link | None:
        genus = self.latin.genus(word)
        # A sure match for a family, such as `salmónidos`, beats a slip of another word.
        sure = genus and genus.route != "guessed genus"
        if respelt and not (
            genus and sure and stem(self.kb.taxon(genus.ids[0]).name.lower()) == stem(word)
        ):
            return respelt.via("misspelt")
        if sure:
            return genus
        if word.endswith(VIRUS) and (viruses := self.kb.exact((VIRUS,))):
            return Link(viruses.ids, True, "vague part")
        return self.forms.transposed(word) or self.forms.compound(word) or genus

    def _scattered(self, words: Words, core: Match | None) -> Link | None:
        """A narrower name than the core, with other words in between: `herpes común tipo 1`."""
        if not _NEGATIONS.isdisjoint(words):
            return None
        used = set(loose_key(words[core.start : core.end]).split()) if core else set()
        for stems, link in self.kb.scattered(words):
            if len(stems) <= len(used) or (core and link[:2] == core.link[:2]):
                return None
            if core is None or not core.link.ids or self.kb.covers(core.link, link):
                others = [word for word in loose_key(content(words)).split() if word not in stems]
                return Link(link.ids, link.broader or has_broader_word(others), "scattered")
        return None

    def _narrows(self, later: Match, first: Match, words: Words) -> bool:
        if not later.link.ids:
            return False
        if not first.link.ids or self.kb.covers(first.link, later.link):
            return later.link.ids != first.link.ids or later.link.broader
        return all(stem(word) in STAGES for word in content(words[first.start : first.end]))

    def _names_within(self, words: Words) -> Iterator[Match]:
        """The longest name that starts at each word."""
        respelt = tuple(map(self.forms.respell, words))
        for start, word in enumerate(words):
            if word in FILLERS or word in CONNECTORS:
                continue
            known = self._known_at(words, start)
            guess = stem(word) not in STAGES and word not in self.ordinary
            if not known or known.end - start < 3:
                latin = self.latin.species_at(words, start, guess=guess)
                if latin and (not known or latin.end > known.end):
                    known = latin
            other = self._known_at(respelt, start) if respelt != words else None
            if other and (not known or (other.end > known.end and known.link.route == "variant")):
                known = other._replace(link=other.link.via("misspelt"))
            if known:
                yield known
            elif len(word) > 4 and guess and (link := self._word_within(words, start)):
                yield Match(link, start, start + 1)

    def _word_within(self, words: Words, start: int) -> Link | None:
        """Many Spanish words are also genera, so an unfamiliar one must lead the mention."""
        word = words[start]
        leads = all(stem(before) in STAGES for before in content(words[:start]))
        link = self.latin.exact((word,)) or self.forms.derived(word)
        if link is None and leads:
            link = self._single_word(word, None)
        if link is None or link.route == "guessed genus":
            return None
        return link if leads or link.route != "unfamiliar genus" else None

    def _known_at(self, words: Words, start: int) -> Match | None:
        for end in range(min(len(words), start + MAX_NAME_WORDS), start, -1):
            part = words[start:end]
            if part[-1] in FILLERS or part[-1] in CONNECTORS or len("".join(part)) < 3:
                continue
            link = self.kb.exact(part)
            if link is None and (link := self.kb.loose(part)) and len(part) == 1:
                # An everyday word such as `corta` is no slip for a name.
                link = link if part[0] not in self.ordinary or self.kb.is_vague(link) else None
            if link is None and len(content(part)) > 1:
                link = self.kb.loose((VIRUS, *part))
            if link:
                return Match(link.via("variant"), start, end)
        return None
