"""What spelling says about a candidate, which word pieces hide from the encoder."""

import math
import re
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq

from ..text import fold, squash
from .questions import Question

COUNT = 42
_WORD = re.compile(r"[^\W_]+")


def describe(question: Question) -> list[list[float]]:
    """`COUNT` numbers for each candidate."""
    place = _place(question)
    context = fold(f"{question.before} {question.after}")
    return [
        [
            *_spelling(question.acronym, candidate, question.known),
            *place,
            *_joins(question, candidate),
            *_echoes(context, candidate),
        ]
        for candidate in question.candidates
    ]


def _capitalised(words: list[str]) -> float:
    long = [word for word in words if len(word) > 3 and not word.isupper()]
    return sum(word[0].isupper() for word in long) / max(len(long), 1)


@lru_cache(maxsize=20_000)
def _spelling(acronym: str, candidate: str, known: tuple[str, ...]) -> tuple[float, ...]:
    words, letters, plain = _WORD.findall(candidate), squash(acronym) or " ", fold(candidate)
    initials = "".join(fold(word)[:1] for word in words)
    main = "".join(fold(word)[:1] for word in words if len(word) > 3)
    rivals = [fold(rival) for rival in known if rival != candidate]
    longer = [rival.partition(plain) for rival in rivals if plain and plain in rival != plain]
    return (
        LCSseq.similarity(letters, initials) / len(letters),
        LCSseq.similarity(letters, main) / max(len(main), 1),
        LCSseq.similarity(letters, plain) / len(letters),
        letters in (initials, main),
        plain[:1] == letters[0],
        initials[-1:] == letters[-1],
        math.log1p(len(words)) - 1,
        candidate[:1].isupper(),
        _capitalised(words[1:]),
        candidate.isupper(),
        not candidate[:1].isalnum(),
        not candidate[-1:].isalnum(),
        candidate.count("(") != candidate.count(")"),
        "  " in candidate,
        "- " in candidate,
        any(tail[:1].isalpha() for _, _, tail in longer),
        any(head[-1:].isalpha() for head, _, _ in longer),
        any(tail[:1] == " " for _, _, tail in longer),
        any(head[-1:] == " " for head, _, _ in longer),
        any(rival in plain != rival for rival in rivals),
        plain in rivals,
        sum(Indel.normalized_similarity(plain, r) for r in rivals) / max(len(rivals), 1),
    )


def _place(question: Question) -> tuple[float, ...]:
    before, after = question.before, question.after
    return (
        before.rstrip()[-1:] in ("", "."),
        before[-1:].isalpha(),
        after[:1].isalpha(),
        _capitalised(_WORD.findall(before[-30:])[1:]),
        _capitalised(_WORD.findall(after[:30])),
        "  " in before[-80:] or "  " in after[:80],
        "- " in before[-150:] or "- " in after[:150],
        after[:1] in ("", ".", ",", ";", ")"),
        math.log(len(question.known) or 1) - 1,
    )


def _joins(question: Question, candidate: str) -> tuple[float, ...]:
    """Whether the words next to the acronym complete the candidate, or repeat a part of it."""
    plain = fold(candidate)
    left, right = fold(question.before[-80:] + candidate), fold(candidate + question.after[:80])
    whole = fold(question.before[-80:] + candidate + question.after[:80])
    longer = [r for r in map(fold, question.known) if len(r) > len(plain) and plain in r]
    inner = _WORD.findall(plain)
    last_before = _WORD.findall(fold(question.before[-30:]))[-1:]
    first_after = _WORD.findall(fold(question.after[:30]))[:3]
    tail = fold(question.after[:12])
    return (
        any(left.endswith(rival) for rival in longer),
        any(right.startswith(rival) for rival in longer),
        any(rival in whole for rival in longer),
        any(len(word) > 3 and word in inner for word in last_before),
        any(len(word) > 3 and word in inner for word in first_after),
        last_before == inner[:1],
        len(tail) > 5 and tail in plain,
        question.after[:1].isalpha() and plain.endswith(tuple(first_after[:1])),
    )


def _echoes(context: str, candidate: str) -> tuple[float, ...]:
    """How much of the candidate the wider context repeats."""
    plain = fold(candidate)
    found = [word[:6] in context for word in _WORD.findall(plain) if len(word) > 3]
    return sum(found) / max(len(found), 1), any(found), plain in context
