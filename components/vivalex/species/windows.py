"""Cut a text into the stretches that the encoder reads."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ..encoder import Pieces


class Window(NamedTuple):
    """The words from `start`, of which those in `core` take their tags from this window."""

    pieces: Pieces
    word_lengths: list[int]
    start: int
    core: range


def around(positions: Iterable[int], before: int, after: int, length: int) -> list[tuple[int, int]]:
    """Ranges of words around the ascending positions, joined where they meet."""
    ranges: list[tuple[int, int]] = []
    for position in positions:
        start, end = max(position - before, 0), min(position + after + 1, length)
        if ranges and start <= ranges[-1][1]:
            start = ranges.pop()[0]
        ranges.append((start, end))
    return ranges


def split(word_lengths: list[int], limit: int) -> Iterator[tuple[range, range]]:
    """Overlapping ranges of words with at most `limit` pieces, and cores that tile the whole."""
    total, margin = [0, *accumulate(word_lengths)], limit // 6
    count, done = len(word_lengths), 0
    while done < count:
        start = done
        while start and total[done] - total[start - 1] <= margin:
            start -= 1
        end = done + 1
        while end < count and total[end + 1] - total[start] <= limit:
            end += 1
        core_end = end
        while end < count and core_end > done + 1 and total[end] - total[core_end] < margin:
            core_end -= 1
        yield range(start, end), range(done, core_end)
        done = core_end
