"""What kind of organism a mention names, which limits the categories it can be evidence for."""

from functools import cache, lru_cache
from typing import NamedTuple

from .. import taxonomy
from ..text import WORD, fold
from .lists import entries, read_lists

_LONGEST_NAME = 3


class Kind(NamedTuple):
    name: str
    group: str
    categories: tuple[str, ...]
    broad: bool


class _Index(NamedTuple):
    by_taxon: dict[tuple[str | None, str], Kind]
    by_name: dict[str, Kind]
    unknown: Kind


@cache
def _index() -> _Index:
    by_taxon: dict[tuple[str | None, str], Kind] = {}
    by_name, kinds = {}, {}
    for name, row in read_lists("kinds").items():
        kind = kinds[name] = Kind(
            name, row["group"], tuple(row["categories"]), row.get("broad", False)
        )
        by_taxon.update({(row["group"], taxon): kind for taxon in entries(row["taxa"])})
        for singular in map(fold, entries(row["names"])):
            head, space, tail = singular.partition(" ")
            for form in (head, f"{head}s", f"{head}es", f"{head.removesuffix('z')}ces"):
                by_name[form + space + tail] = kind
    return _Index(by_taxon, by_name, kinds["unknown"])


def _by_lineage(taxid: str) -> Kind | None:
    group, listed = taxonomy.group(taxid), _index().by_taxon
    return next(filter(None, (listed.get((group, t.name)) for t in taxonomy.lineage(taxid))), None)


def _by_name(name: str) -> Kind | None:
    words, listed = WORD.findall(name), _index().by_name
    phrases = (
        " ".join(words[start : start + size])
        for start in range(len(words))
        for size in range(_LONGEST_NAME, 0, -1)
    )
    return next(filter(None, map(listed.get, phrases)), None)


@lru_cache(20_000)
def kind_of(name: str, kb_id: str) -> Kind:
    """`name` is folded. It may narrow a broad lineage, but never contradicts one."""
    linked = _by_lineage(kb_id.partition("|")[0]) if kb_id else None
    if linked and not linked.broad:
        return linked
    named = _by_name(name)
    if linked and named and named.group != linked.group:
        return linked
    return named or linked or _index().unknown
