"""The forms in which strings are compared."""

import re
import unicodedata

INVISIBLE = "\ufeff\u200b"
_DROPPED = re.compile("[\u0300-\u036f\u00ad\u200c\u200d\u2060]")
_PLAIN = {
    **dict.fromkeys(INVISIBLE, " "),
    **dict.fromkeys(map(chr, [*range(0x2010, 0x2016), 0x2212]), "-"),
    "\u2019": "'",
}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")


def fold(text: str) -> str:
    """`text` in lower case, without accents, with plain hyphens and single spaces."""
    if not text.isascii():
        # Several times as quick as `str.translate`, which looks up every character.
        text = _DROPPED.sub("", unicodedata.normalize("NFKD", text))
        if not text.isascii():
            text = _NOT_PLAIN.sub(lambda sign: _PLAIN[sign[0]], text)
    return " ".join(text.casefold().split())


def squash(text: str) -> str:
    """The letters and digits of `text`, without case or accents."""
    return "".join(filter(str.isalnum, fold(text)))
