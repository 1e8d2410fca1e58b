"""Mentions as per-word tags and back.

The paper's five tags cover the outermost mentions. Two more outputs say whether a mention
nested in one starts or ends at a word.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..schema import HUMAN, SPECIES

TAGS = ("O", "B-SPC", "I-SPC", "B-HUM", "I-HUM")
INNER_START, INNER_END = len(TAGS), len(TAGS) + 1
OUTPUTS = len(TAGS) + 2
BEGIN = {SPECIES: 1, HUMAN: 3}
_LABEL = {tag: label for label, tag in BEGIN.items()}
# From each tag to each tag: an inside tag only follows its own label.
_TRANSITIONS = numpy.zeros((len(TAGS), len(TAGS)), "float32")
_TRANSITIONS[[0, 3, 4], 2] = _TRANSITIONS[[0, 1, 2], 4] = -numpy.inf
# A mention with a word this sure stays, however doubtful its edges: better rough than lost.
_SURE = 0.99
_BLOCK = 10_000  # words


class Mention(NamedTuple):
    """A range of words, or of characters."""

    start: int
    end: int
    label: str


def encode(mentions: list[Mention], length: int) -> tuple[NDArray, NDArray]:
    """The targets of each word, and which of them count."""
    targets, counted = numpy.zeros((2, length, OUTPUTS), "float32")
    tags = numpy.zeros(length, int)
    outer = Mention(0, 0, "")
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        start, end, label = mention
        if start >= outer.end:
            outer = mention
            tags[start], tags[start + 1 : end] = BEGIN[label], BEGIN[label] + 1
            counted[start + 1 : end, INNER_START] = counted[start : end - 1, INNER_END] = 1
        elif end <= outer.end:
            targets[start, INNER_START] = targets[end - 1, INNER_END] = 1
    targets[numpy.arange(length), tags] = counted[:, : len(TAGS)] = 1
    return targets, counted


def probabilities(logits: NDArray) -> NDArray:
    tags = numpy.exp(logits[:, : len(TAGS)] - logits[:, : len(TAGS)].max(1, keepdims=True))
    inner = 0.5 + numpy.tanh(logits[:, len(TAGS) :] / 2) / 2
    return numpy.hstack([tags / tags.sum(1, keepdims=True), inner])


def best_tags(logits: NDArray) -> NDArray:
    """The likeliest tag of each word. It works in blocks, since numpy copies what it searches."""
    tags = numpy.empty(len(logits), "int8")
    for start in range(0, len(logits), _BLOCK):
        tags[start : start + _BLOCK] = logits[start : start + _BLOCK, : len(TAGS)].argmax(1)
    return tags


def decode(
    logits: NDArray, *, best_path: bool, nested: bool, threshold: float = 0.0
) -> Iterator[Mention]:
    """Without `best_path`, inside tags that follow no mention are dropped, as in the paper."""
    tags = best_tags(logits)
    if best_path:
        _repair(tags, logits[:, : len(TAGS)])
    for start in numpy.flatnonzero(tags % 2).tolist():
        end = start + 1
        while end < len(tags) and tags[end] == tags[start] + 1:
            end += 1
        mention = Mention(start, end, _LABEL[tags[start]])
        if threshold and _is_doubtful(logits[start : end + 1], tags[start], end - start, threshold):
            continue
        yield mention
        if nested and end - start > 1:
            yield from _inner(mention, logits)


def _is_doubtful(logits: NDArray, begin: int, length: int, threshold: float) -> bool:
    """The logits run one word past the mention, if there is one."""
    chances = probabilities(logits)
    if 1 - chances[:length, 0].min() >= _SURE:
        return False
    goes_on = chances[1:, begin + 1].tolist()
    exact = chances[0, begin] * math.prod(goes_on[: length - 1]) * (1 - sum(goes_on[length - 1 :]))
    return bool(exact < threshold)


def _repair(tags: NDArray, logits: NDArray) -> None:
    """Replace each impossible stretch of tags by the likeliest possible one."""
    done = 0
    for fault in numpy.flatnonzero(
        _TRANSITIONS[numpy.append(numpy.int8(0), tags[:-1]), tags]
    ).tolist():
        if fault < done:
            continue
        start, end = max(fault - 4, done), min(fault + 1, len(tags))
        while start > done and tags[start - 1]:
            start -= 1
        while end < len(tags) and tags[end]:
            end += 1
        tags[start:end], done = _viterbi(logits[start:end]), end


def _viterbi(logits: NDArray) -> list[int]:
    scores, back = _TRANSITIONS[0] + logits[0], []
    for row in logits[1:]:
        options = scores[:, None] + _TRANSITIONS
        back.append(options.argmax(0))
        scores = options.max(0) + row
    path = [int(scores.argmax())]
    for step in reversed(back):
        path.append(int(step[path[-1]]))
    return path[::-1]


def _inner(outer: Mention, logits: NDArray) -> Iterator[Mention]:
    """An inner start pairs with the next end; the other ends pair with the outer start."""
    starts = [i for i in range(outer.start + 1, outer.end) if logits[i, INNER_START] > 0]
    ends = [i + 1 for i in range(outer.start, outer.end - 1) if logits[i, INNER_END] > 0]
    paired = {start: next((end for end in ends if end > start), outer.end) for start in starts}
    yield from (outer._replace(start=start, end=end) for start, end in paired.items())
    yield from (outer._replace(end=end) for end in ends if end not in paired.values())
