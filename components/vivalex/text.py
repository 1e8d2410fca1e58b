"""What counts as a word, and the forms in which strings are compared."""

import re
import unicodedata

MAX_LENGTH = 5_000_000  # characters in one note

# Combining accents, the soft hyphen and zero-width joiners belong to the word around them.
_JOINERS = "\u0300-\u036f\u00ad\u200c\u200d\u2060"
_INVISIBLE = "\ufeff\u200b"
WORD_CHAR = rf"(?:[^\W_]|[{_JOINERS}])"
# A run of letters and digits, or any other single visible character.
WORD = re.compile(rf"((?:[^\W_]+|[{_JOINERS}])++|[^\s{_INVISIBLE}])")

_PLAIN = {
    **dict.fromkeys([*range(0x300, 0x370), 0xAD, 0x200C, 0x200D, 0x2060]),
    **dict.fromkeys(map(ord, _INVISIBLE), " "),
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    0x2019: "'",
}


def fold(text: str) -> str:
    """Lower case, without accents, with plain hyphens and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_PLAIN)
    return " ".join(text.casefold().split())


def squash(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, fold(text)))
