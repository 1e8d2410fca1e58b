"""Known names of organisms, as a hint to the tagger and as material for training."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import marisa_trie

from ..formats.table import read_table
from ..text import WORD, fold
from .phrases import Phrases

GENUS, BINOMIAL = "genus", "binomial"
PEOPLE = ("occupation", "relative")
# Marks that the encoder adds to a word's embedding.
UNKNOWN, GENUS_MARK, NAME_MARK, PHRASE_MARK, PERSON_MARK = range(5)
NAME_MARKS = 5


def read_names(path: Path) -> dict[str, list[str]]:
    """Names by kind: `genus`, `binomial`, or a group of common names such as `food`."""
    names = defaultdict(list)
    for _, row in read_table(path, ("name", "kind")):
        names[row["kind"]].append(row["name"])
    return dict(names)


def plural(word: str) -> str:
    if word.endswith("z"):
        return word[:-1] + "ces"
    return word if word.endswith("s") else word + ("s" if fold(word[-1]) in "aeiou" else "es")


class Gazetteer:
    """Genus names, and a mark for each common name. All are folded."""

    def __init__(self, genera: bytes = b"", common: dict[str, int] | None = None) -> None:
        self.genera = marisa_trie.Trie().frombytes(genera) if genera else marisa_trie.Trie()
        self.common = common or {}
        self.phrases = Phrases({name: mark for name, mark in self.common.items() if " " in name})

    @classmethod
    def from_names(cls, names: dict[str, list[str]]) -> "Gazetteer":
        common: dict[str, int] = {}
        for kind in sorted(names.keys() - {GENUS, BINOMIAL}):
            for first, *rest in (WORD.findall(fold(name)) for name in names[kind]):
                mark = PERSON_MARK if kind in PEOPLE else PHRASE_MARK if rest else NAME_MARK
                common |= {" ".join([form, *rest]): mark for form in (first, plural(first))}
        return cls(marisa_trie.Trie(map(fold, names.get(GENUS, ()))).tobytes(), common)

    def mark(self, folded: str) -> int:
        return self.common.get(folded) or (GENUS_MARK if folded in self.genera else UNKNOWN)

    def get_state(self) -> dict[str, Any]:
        return {"genera": self.genera.tobytes(), "common": self.common}
