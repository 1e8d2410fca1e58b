"""Longest-match lookup of word sequences."""

from collections.abc import Container, Iterable, Iterator


class Phrases:
    """Phrases are folded words joined by spaces, each with a number."""

    def __init__(self, values: dict[str, int]) -> None:
        self.values = values
        self.prefixes = {
            " ".join(words[:n])
            for words in map(str.split, values)
            for n in range(1, len(words) + 1)
        }

    def find(
        self, words: list[str], starts: Iterable[int], hidden: Container[str] = ()
    ) -> Iterator[tuple[int, int, int]]:
        """The start, end and number of each match that begins at one of the ascending `starts`."""
        done = 0
        for start in starts:
            if start < done:
                continue
            phrase, end, found = words[start], start + 1, None
            while phrase in self.prefixes:
                if phrase in self.values and phrase not in hidden:
                    found = start, end, self.values[phrase]
                if end == len(words):
                    break
                phrase, end = f"{phrase} {words[end]}", end + 1
            if found:
                yield found
                done = found[1]
