"""Mentions that list several taxa and say the shared words once: `hepatitis B y C`."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from .link import Link, sorted_ids
from .qualifiers import BROADER, STAGES
from .wordlists import words_of
from .words import CONNECTORS, FILLERS, Words, content, is_type, stem

if TYPE_CHECKING:
    from .search import Search

_MAX_ITEMS = 12
_TAILS = BROADER | {stem(word) for word in words_of("strain")}
_UNSURE = ("guessed", "unfamiliar", "misspelt genus", "vague", "scattered")


def _with_commas(words: Words) -> Iterator[str]:
    """Ranges are written out, and `e` is "and" only where it cannot be a type."""
    for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False):
        if word in ("-", "a") and before.isdigit() and after.isdigit():
            if len(before + after) == 2:
                for number in range(int(before) + 1, int(after)):
                    yield from (",", str(number))
            yield ","
        elif word == "-" or (word == "e" and after.startswith(("i", "hi", "v")) and before):
            yield word if before in CONNECTORS else ","
        else:
            yield word


def _items(words: Words) -> list[Words]:
    groups = groupby(_with_commas(words), CONNECTORS.__contains__)
    return [tuple(group) for is_connector, group in groups if not is_connector]


def _sure(link: Link | None) -> Link | None:
    return None if link is None or link.route.startswith(_UNSURE) else link


def _completed(search: "Search", item: Words, model: Words) -> Link | None:
    """The item alone, or else in the place of the last words of an earlier one."""
    own = content(item)
    typed = is_type(own[0])
    if (not typed or len(own) > 1) and (found := search.kb.exact(own)):
        return found
    last_letter = typed and len(own) == 1 and own[0].isalpha() and len(model[-1]) == 3
    if last_letter and (found := search.kb.exact((model[-1][:2] + own[0],))):  # VHA, B y C
        return found
    if not typed and len(own) > 1 and (found := _sure(search.whole(own))):
        return found
    for keep in range(len(model) - 1, max(len(model) - 5, 0), -1):
        words = (*model[:keep], *own)
        found = search.whole(words)
        core = None if found else search.core(words)
        if core and core.start < keep < core.end:
            found = search.qualified(core, words)
        if found:
            return found
    return None if typed and len(own) == 1 else _sure(search.whole(own) or search.inexact(own))


def link_list(search: "Search", words: Words) -> Link | None:
    # In "sensible a X y Y", what follows lists drugs, and after "cepa" it names a strain.
    end = next((i for i, word in enumerate(words) if i and stem(word) in _TAILS), len(words))
    items = [
        item for item in _items(words[:end]) if any(stem(w) not in STAGES for w in content(item))
    ]
    if not 1 < len(items) <= _MAX_ITEMS:
        return None
    last = items[-1]
    if is_type(last[0]) and last[1:2] and last[1] in FILLERS:  # virus B y C de la hepatitis
        *name, kind = items[0]
        items = [(*name, *last[1:], kind), *items[1:-1], last[:1]]
    model = items[0]
    links = [search.whole(model) or search.inexact(model)]
    if links[0] is None:
        return None
    for item in items[1:]:
        links.append(_completed(search, item, model))
        if links[-1] and len(content(item)) > 1 and len(item[0]) > 1 and search.whole(item):
            model = item
    found = [link for link in links if link and link.ids]
    if len({link.ids for link in found}) < 2:
        return None
    # "bacterias, como E. coli" and "hepatitis C, genotipo 4" name one taxon.
    covers = search.kb.covers
    found = [a for a in found if not any(covers(a, b) and not covers(b, a) for b in found)]
    ids = sorted_ids(taxid for link in found for taxid in link.ids)
    broader = end < len(words) or all(link.broader for link in found)
    return Link(ids, broader, "list" if all(links) else "partial list")
