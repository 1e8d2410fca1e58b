"""Taxa that NCBI names in English: `VPH 16`, `VHC genotipo 2b`, `virus Bourbon`."""

from .kb import KnowledgeBase
from .link import Link, Match
from .wordlists import rows
from .words import FILLERS, VIRUS, Words, content, is_type

_MAX_TYPE_WORDS = 4  # H1N1
_BARE = "{name} {type}"


class Subtypes:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb

    def narrow(self, match: Match, words: Words) -> Match:
        """The match with the type that follows it, where the taxonomy has that type."""
        at = match.end
        while at < len(words) and words[at] in FILLERS:
            at += 1
        end = at
        while end < min(len(words), at + _MAX_TYPE_WORDS) and words[end].isalnum():
            if len(words[end]) > 3 and not is_type(words[end]):
                break
            end += 1
        if words[at : at + 1] == ("complex",):
            end = at + 1
        elif not any(map(is_type, words[at:end])):
            return match
        if len(match.link.ids) != 1:
            return match
        taxonomy = self.kb.taxonomy
        name = self.kb.taxon(taxonomy.current(match.link.ids[0])).name
        templates = [
            r["template"] for r in rows("subtypes.tsv") if r["scientific_name"] in ("", name)
        ]
        if taxonomy.group(match.link.ids[0]) != "viruses" and words[at] != "complex":
            templates.remove(_BARE)  # after a bacterium it would find a laboratory's strain
        for stop in range(end, at, -1):
            for template in reversed(templates):
                for taxon in taxonomy.find(
                    template.format(name=name, type="".join(words[at:stop]))
                ):
                    return Match(self.kb.link_to(taxon, "subtype"), match.start, stop)
        return match

    def named_virus(self, words: Words) -> Link | None:
        """Spanish puts `virus` first and NCBI puts it last."""
        rest = [word for word in content(words) if word not in (VIRUS, "v")]
        if not rest or (len(rest) > 1 and VIRUS not in words):
            return None
        for name in (f"{' '.join(rest)} {VIRUS}", f"{''.join(rest)}{VIRUS}"):
            if VIRUS in words or len(name) > 10:
                for taxon in self.kb.taxonomy.find(name):
                    return self.kb.link_to(taxon, "named virus")
        return None
