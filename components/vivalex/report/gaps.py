"""Strings that the pipeline found and could not resolve."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass

from ..formats.record import Record
from ..formats.snippet import Snippet, snippet


@dataclass(slots=True)
class Gap:
    example: Snippet
    mentions: int = 0
    documents: int = 0


class Gaps:
    """Spans with the same `key` of their text count as one."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._gaps: dict[str, Gap] = {}
        self.mentions = 0

    def __len__(self) -> int:
        return len(self._gaps)

    def add_document(self, text: str, spans: list[Record]) -> None:
        seen = set()
        for span in spans:
            key = self._key(text[span["start"] : span["end"]])
            if key not in self._gaps:
                self._gaps[key] = Gap(snippet(text, span["start"], span["end"], 32))
            self._gaps[key].mentions += 1
            self._gaps[key].documents += key not in seen
            seen.add(key)
        self.mentions += len(spans)

    def commonest(self, limit: int) -> list[Gap]:
        return heapq.nsmallest(
            limit, self._gaps.values(), key=lambda g: (-g.mentions, -g.documents, g.example.span)
        )
