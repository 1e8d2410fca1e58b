"""Links that depend on the rest of the document: genus initials, acronyms and homonyms."""

import re
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from .kb import KnowledgeBase
from .link import Link
from .words import Words, content, split

_ACRONYM = re.compile(r"(?=.*[A-Z].*[A-Z])\S{2,8}")
SURE_ROUTES = ("alias", "seen", "lexicon", "plural", "variant", "scientific name")
_SPECIES = (*SURE_ROUTES, "species", "misspelt species", "misspelt", "qualified", "part")
_OUTRIGHT = (*SURE_ROUTES, "species", "subtype", "named virus", "list", "scattered")
_RECENT_GENERA = 5
# From this many training mentions, an abbreviation outweighs a genus that merely came before.
_ESTABLISHED = 5


class Mention(NamedTuple):
    text: str
    expansion: str | None = None
    defined: bool = False  # the expansion is the text's own, not an inventory's
    in_brackets: bool = False  # directly after the mention before it


class Reading(NamedTuple):
    """A string's link without context, and what it offers to later mentions."""

    link: Link
    words: Words
    genera: tuple[str, ...] = ()
    genus_id: str = ""
    initials: str = ""


def read(words: Words, link: Link, kb: KnowledgeBase) -> Reading:
    genus = kb.taxonomy.roll_up(link.ids[0], "genus") if len(link.ids) == 1 else None
    own = content(words)
    initials = "".join(word[0] for word in own) if 1 < len(own) < 6 else ""
    if genus is None:
        return Reading(link, words, initials=initials)
    genera = [genus.name.lower()]
    if len(words[0]) > 3 and words[0] not in genera and kb.taxonomy.named(words[0].capitalize()):
        genera.append(words[0])
    return Reading(link, words, tuple(genera), genus.id, initials)


class Context:
    """What one document has said so far. Mentions are given in the order of the text."""

    def __init__(self, kb: KnowledgeBase, lookup: Callable[[str], Reading]) -> None:
        self.kb = kb
        self.lookup = lookup
        self._genera: dict[str, dict[str, str]] = {}  # initial: genus: id, the latest last
        self._written: set[Words] = set()
        self._defined: dict[str, Link] = {}
        self._initials: dict[str, Link] = {}
        self._previous: Reading | None = None

    def link(self, mention: Mention) -> Link:
        reading = self.lookup(mention.text)
        link = reading.link
        if reading.words and link.route != "alias":
            in_genus = self._abbreviation if len(reading.words) > 1 else self._homonym
            link = self._acronym(mention, reading) or in_genus(reading) or link
        if link is reading.link:
            self._remember(reading)
        self._previous = reading._replace(link=link) if link is not reading.link else reading
        return link

    def _remember(self, reading: Reading) -> None:
        for genus in reading.genera:
            latest = self._genera.setdefault(genus[0], {})
            latest.pop(genus, None)
            latest[genus] = reading.genus_id
            if len(latest) > _RECENT_GENERA:
                del latest[next(iter(latest))]
        if reading.initials and reading.link.ids:
            self._written.add(reading.words[:2])
            self._initials[reading.initials] = reading.link

    def _acronym(self, mention: Mention, reading: Reading) -> Link | None:
        text, own = mention.text, reading.link
        sure = own.route in SURE_ROUTES
        meant = None
        if mention.expansion and (mention.defined or not sure):
            long = self.lookup(mention.expansion)
            fits = mention.defined or self._names_outright(long)
            if fits and long.link.ids and (not sure or long.link.route in _SPECIES):
                meant = long.link
        if meant is None and len(text) < 9 and not text[1:].islower() and _ACRONYM.fullmatch(text):
            spelt = "".join(reading.words)
            before = self._previous if mention.in_brackets and not sure else None
            if before and before.link.ids and spelt[:1] in {word[0] for word in before.words}:
                self._defined[spelt] = before.link
            meant = self._defined.get(spelt)
            if meant is None and (not sure or (len(spelt) == 2 and own.mentions < _ESTABLISHED)):
                meant = self._initials.get(spelt)
        if meant is None:
            return None
        if sure and own.ids and (self.kb.covers(meant, own) or self.kb.covers(own, meant)):
            return None
        return meant.via("acronym")

    def _names_outright(self, reading: Reading) -> bool:
        """Few of an inventory's senses are organisms, so a near miss counts for nothing there:
        `platinum` is no `plátano`."""
        words, link = reading.words, reading.link
        if link.route in _OUTRIGHT:
            return True
        if self.kb.is_vague(link):
            return link.route == "vague qualified"
        parts = (words[start:end] for start, end in combinations(range(len(words) + 1), 2))
        names = {split(self.kb.taxon(taxid).name) for taxid in link.ids}
        return any(
            part in names or ((known := self.kb.exact(part)) and known.ids == link.ids)
            for part in parts
        )

    def _homonym(self, reading: Reading) -> Link | None:
        """`Proteus` after `Proteus anguinus` is the salamander."""
        word = reading.words[0]
        earlier = self._genera.get(word[0], {}).get(word, reading.genus_id)
        if earlier == reading.genus_id or reading.link.ids != (reading.genus_id,):
            return None
        names = {self.kb.taxon(taxid).name.lower() for taxid in (earlier, reading.genus_id)}
        return Link((earlier,), False, "earlier genus") if names == {word} else None

    def _abbreviation(self, reading: Reading) -> Link | None:
        """`S. putrefaciens` in the latest genus with that initial that has such a species."""
        words, own = reading.words, reading.link
        at = next((i for i, word in enumerate(words[:-1]) if _is_initial(word, i)), None)
        if at is None or len(words[at + 1]) < 3:
            return None
        start, epithet = words[at : at + 2]
        for genus in reversed(self._genera.get(start[0], {})):
            established = own.mentions >= _ESTABLISHED and (genus, epithet) not in self._written
            if established or not genus.startswith(start):
                continue
            bare = self.lookup(f"{genus} {epithet}").link
            # A near miss in an earlier genus does not beat a real species in another.
            alone = self.lookup(f"{start} {epithet}").link.route in (*SURE_ROUTES, "initial")
            routes = (
                (*SURE_ROUTES, "species")
                if alone
                else (*SURE_ROUTES, "species", "misspelt species")
            )
            if bare.route in routes and bare.ids and " " in self.kb.taxon(bare.ids[0]).name:
                link = self.lookup(" ".join((*words[:at], genus, *words[at + 1 :]))).link
                same = link.ids == own.ids and own.route in (*SURE_ROUTES, "qualified", "part")
                return None if same else link.via("earlier genus")
        return None


def _is_initial(word: str, place: int) -> bool:
    """`St. aureus` may lead a mention; later, as in `huevos de S. mansoni`, one letter counts."""
    return word.isalpha() and (len(word) < 3 if place == 0 else len(word) == 1 and word != "y")
