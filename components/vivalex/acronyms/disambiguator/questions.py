"""One choice for the model to make, and the two ways of showing it to the encoder."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from ...encoder import Pieces, boundary_ids

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_REACH, _NEAR = 600, 40
_MAX_CANDIDATE = 200
_MAX_PIECES = 480
_CANDIDATE, _START, _END = 1, 2, 3
_SURROGATES = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Question:
    """A multiple-choice question: which of the `candidates` is the `acronym` in this context?

    `known` has all the acronym's senses, from which training samples the candidates.
    """

    before: str
    acronym: str
    after: str
    candidates: tuple[str, ...]
    known: tuple[str, ...]
    context_scale: int = 1  # multiplies the context that the model reads
    teaches_fit: bool = True  # false where a wrong candidate may well fit the context

    @classmethod
    def at(cls, text: str, start: int, end: int, candidates: Sequence[str]) -> Self:
        """The question about the characters of `text` from `start` to `end`."""
        before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        return cls(before, text[start:end], after, tuple(candidates), tuple(candidates))

    def among(self, kept: Iterable[int]) -> Self:
        """With only the candidates at the places `kept`."""
        return replace(self, candidates=tuple(self.candidates[k] for k in kept))

    def without_capitals(self) -> Self:
        """In lower case if the words nearby are all capitals, which the encoder reads badly."""
        near = self.before[-_NEAR:] + self.after[:_NEAR]
        if sum(map(str.isupper, near)) <= 3 * sum(map(str.islower, near)):
            return self
        return replace(self, before=self.before.lower(), after=self.after.lower())

    def context(self, before: int, after: int) -> tuple[str, str]:
        """At most so many characters each side, without half words at the far ends."""
        before, after = before * self.context_scale, after * self.context_scale
        left, right = self.before[-before - 1 :], self.after[: after + 1]
        if len(left) > before:
            left = re.sub(r"^\S*\s", "", left)
        if len(right) > after:
            right = re.sub(r"\s\S*$", "", right)
        return left, right


def _encode(tokenizer: "Tokenizer", text: str) -> tuple[list[int], list[tuple[int, int]]]:
    encoding = tokenizer.encode(_SURROGATES.sub("?", text), add_special_tokens=False)
    return encoding.ids, encoding.offsets


def in_place(tokenizer: "Tokenizer", left: str, acronym: str, right: str, candidate: str) -> Pieces:
    """The candidate written where the acronym stood, with its pieces marked."""
    candidate = candidate[:_MAX_CANDIDATE]
    ids, offsets = _encode(tokenizer, left + candidate + right)
    start, end = len(left), len(left) + len(candidate)
    marks = [_CANDIDATE * (first < end and last > start) for first, last in offsets]
    opening, closing = boundary_ids(tokenizer)
    return Pieces([opening, *ids[:_MAX_PIECES], closing], [0, *marks[:_MAX_PIECES], 0])


def pair(tokenizer: "Tokenizer", left: str, acronym: str, right: str, candidate: str) -> Pieces:
    """The paper's input: the candidate, then the sentence with markers around the acronym."""
    opening, closing = boundary_ids(tokenizer)
    texts = (candidate[:_MAX_CANDIDATE], left.rstrip(), " " + acronym, right)
    sense, before, inside, after = (_encode(tokenizer, text)[0] for text in texts)
    quarter = _MAX_PIECES // 4
    # A marker is the separator piece plus a learned mark, which makes it a new embedding.
    segments = [
        ([opening], 0),
        ([*sense[:quarter], closing], _CANDIDATE),
        (before[-quarter:], 0),
        ([closing], _START),
        (inside[:quarter], 0),
        ([closing], _END),
        ([*after[:quarter], closing], 0),
    ]
    return Pieces(
        [i for ids, _ in segments for i in ids], [mark for ids, mark in segments for _ in ids]
    )


INPUTS = {"in_place": in_place, "pair": pair}
