"""Where an acronym of several parts begins and ends: `HTLV-1` is one, and `VIH-VHC` is two."""

import re

from ...text import WORD_CHAR
from ..inventory import NUMBERED, Inventory
from .shapes import can_be_said

_END = rf"(?!{WORD_CHAR}|[.,/]\d)"
_DOTTED = re.compile(
    rf"([A-Z])\1\. ?([A-Z])\2{_END}\.?|[A-ZÑ](?:\.[A-ZÑ](?!{WORD_CHAR})){{1,7}}\.?"
)
_LABEL = re.compile(rf"[ \xa0-](\d{{1,3}}(?:[.,-]\d)?|(?<=[a-z] )[A-Z]){_END}(?! ?%)")
# A number with a unit is a value: `CK 20 mU/mL`. A bare `u` or `l` may be a word.
_VALUE = re.compile(
    r"[ \xa0]\d[\d.,]*[ \xa0]"
    r"(?:(?i:(?:mc|[kmnpuµ])?(?:g|ui|iu|mol|eq|u(?= ?/))|[mµ][lu]|[cm]m3?|mmhg)|U)(?![\w-])"
)
_TAIL = re.compile(rf"-(?:\d{{1,3}}[A-Za-zα-ω]?|[A-Zα-ω]|I[IV]I?){_END}(?!\.[A-Z]\b)")
_NEXT_PART = re.compile(rf"-({WORD_CHAR}{{1,8}}+)(?!{WORD_CHAR})")
_PREFIX = re.compile(rf"(?<!{WORD_CHAR})({WORD_CHAR}{{1,8}})-$")
_MAX_STEM = 6


def dotted_form_end(text: str, start: int) -> int | None:
    """Where a form such as `V.I.H.` or `EE. UU.` ends, if one begins at `start` in `text`."""
    dotted = _DOTTED.match(text, start)
    return dotted.end() if dotted else None


def compound_start(text: str, start: int, end: int, inventory: Inventory) -> int:
    """Where the acronym at this range starts, with a prefix that belongs to it."""
    if text[start - 1 : start] == "-" and (
        prefix := _PREFIX.search(text, max(0, start - 9), start)
    ):
        is_letter = len(prefix[1]) == 1 and prefix[1].isupper()
        if inventory.has_spelling(text[prefix.start() : end]) or (
            is_letter and text[start:end] not in inventory
        ):
            return prefix.start()
    return start


def compound_end(text: str, word: str, end: int, inventory: Inventory) -> int:
    """Where the acronym `word` ends, with a number or a part that belongs to it."""
    if (label := _LABEL.match(text, end)) and inventory.has_spelling(word + label[1]):
        return end if _VALUE.match(text, end) else label.end()
    if text[end : end + 1] != "-" or len(word) > _MAX_STEM:
        return end
    if tail := _TAIL.match(text, end):
        # Where only the first part has a sense, it is worth more alone.
        whole = word + tail[0]
        is_one = word not in inventory or whole in inventory or NUMBERED.fullmatch(whole)
        return tail.end() if is_one else end
    if part := _NEXT_PART.match(text, end):
        is_unknown = part[1].isupper() and word not in inventory and part[1] not in inventory
        if inventory.has_spelling(word + part[0]) or (is_unknown and not can_be_said(word)):
            return part.end()
    return end
