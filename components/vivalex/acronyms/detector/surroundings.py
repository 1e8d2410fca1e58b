"""What the neighbours of a possible acronym say: headings, numerals and units."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...text import fold
from ..grammar import Grammar
from .shapes import Shape

_REACH = 24
_WORD_BEFORE = re.compile(r"(?<![^\W_])([^\W_]+)[ \xa0:]*$")
_WORD_AFTER = re.compile(r"[ \xa0]+([^\W_]+)")
_SENTENCE_START = re.compile(r"(?:\A|[\n\r]|[.:;]\s)[\W\d_]*$")
_HEADING_END = re.compile(r"[ \t]*:|[^\w\n\r]{0,8}(?:[\n\r]|\Z)")
_MARKER_END = re.compile(r"[.)\]]|\s?[-–]\s")
_LINK = r"(?:\s?[-–/,]\s?|\s(?:{})\s)"
_NUMERAL = r"\b(?:I{1,3}|IV|VI{0,3}|I?X|XI{1,2})\b"
_RESULT = r"[ \t:=(-]{{1,3}}(?:{})(?![\w'’])"
_QUANTITY = re.compile(r"(?:\d\s?|[^\W_]/)$")
_LOWER_CASE_GAP = re.compile(r"[a-zß-ÿ\n\r]")
_CLAUSE_GAP = re.compile(r"[.:;]\s")
_LOWER_CASE_NEXT = re.compile(r"[^\w\n\r.]{1,3}[a-zß-ÿ]")


class Candidate(NamedTuple):
    start: int
    end: int
    shape: Shape


def _before(pattern: re.Pattern[str], text: str, place: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, place - _REACH), place)


def follows_quantity(text: str, start: int) -> bool:
    """Whether a number or a slash stands before `start` in `text`."""
    return bool(_before(_QUANTITY, text, start))


def follows_determiner(text: str, start: int, grammar: Grammar) -> bool:
    """Whether an article that is not in capitals stands before `start` in `text`."""
    before = _before(_WORD_BEFORE, text, start)
    return bool(before and not before[1].isupper() and fold(before[1]) in grammar.determiners)


def has_susceptibility(text: str, end: int, grammar: Grammar) -> bool:
    """Whether an antibiogram's result follows `end` in `text`, as in `GEN R`."""
    return bool(re.compile(_RESULT.format(grammar.susceptibility), re.I).match(text, end))


def is_heading(text: str, start: int, end: int) -> bool:
    """Whether the range opens a sentence of `text`, and a colon or a line end follows."""
    return bool(_HEADING_END.match(text, end) and _before(_SENTENCE_START, text, start))


def is_numeral(text: str, start: int, end: int, grammar: Grammar) -> bool:
    """`grado IV`, `VI par`, `III-IV` and `IV. Resultados`, but not `furosemida IV`."""
    before, after = _before(_WORD_BEFORE, text, start), _WORD_AFTER.match(text, end)
    link = _LINK.format(grammar.between_numerals)
    return bool(
        (before and fold(before[1]) in grammar.before_numerals)
        or (after and fold(after[1]) in grammar.after_numerals)
        or _before(re.compile(f"{_NUMERAL}{link}$"), text, start)
        or re.compile(link + _NUMERAL).match(text, end)
        or (_MARKER_END.match(text, end) and _before(_SENTENCE_START, text, start))
        or text[max(0, start - 1) : end + 1] == f"({text[start:end]})"
    )


def runs_of_capitals(text: str, found: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Neighbours with no lower-case letter or line end between them."""
    run: list[Candidate] = []
    for each in found:
        if run and (
            _LOWER_CASE_GAP.search(text, run[-1].end, each.start)
            # After `ANTECEDENTES:`, the `IRA` of `IRA prerrenal` belongs to the prose.
            or _CLAUSE_GAP.search(text, run[-1].end, each.start)
            and _LOWER_CASE_NEXT.match(text, each.end)
        ):
            yield run
            run = []
        run.append(each)
    if run:
        yield run
