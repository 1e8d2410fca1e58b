"""The forms under which names are looked up, from the strictest to the loosest."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..text import fold
from .wordlists import rows, words_of

Words = tuple[str, ...]

FILLERS = frozenset(words_of("filler"))
CONNECTORS = frozenset(words_of("connector"))
VIRUS = "virus"
_SYNONYMS = {row["word"]: row["same_as"] for row in rows("synonyms.tsv")}
_ROMAN = {r: str(n) for n, r in enumerate("i ii iii iv - vi vii viii".split(), 1) if r != "-"}  # noqa: SIM905
_GREEK = str.maketrans({"α": " alfa ", "β": " beta ", "γ": " gamma ", "δ": " delta "})
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}[a-z]\b")
# A hyphen counts only between two types, as in "1-4" and "A-B-C".
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[,/+;&]|(?<=\d)-(?=\d\b)|(?<=\b[a-e])-(?=[a-e]\b)")
_SOUNDS = [
    *[("ph", "f"), ("qu", "c"), ("k", "c"), ("z", "c"), ("h", ""), ("y", "i")],
    *[("ae", "e"), ("oe", "e"), ("\nes", "\ns"), ("\npn", "\nn"), ("\nps", "\ns")],
    *[(letter * 2, letter) for letter in "abcdefgilmnoprst"],
]
# Starting with a set of letters lets the search skip ahead.
_ENDING = re.compile(r"[aeious](?<=\w{4})(?:(?<!s)[aeiou]*+[sm]?)?$", re.MULTILINE)


def split(text: str) -> Words:
    """Runs of letters, runs of digits, and the marks that join a list."""
    text = fold(text)
    if not text.isascii():
        text = text.translate(_GREEK)
    if text.count(".") > 1:
        text = _DOTTED.sub(lambda match: match[0].replace(".", ""), text)
    first, *rest = _TOKEN.findall(text) or [""]
    return (first, *(_ROMAN.get(word, word) for word in rest)) if first else ()


def exact_key(words: Iterable[str]) -> str:
    """The same for `E. coli` and `E.coli`."""
    return "".join(words)


def stems(lines: Iterable[str]) -> list[str]:
    """Words as they sound, without their endings: `estafilococos` meets `Staphylococcus`."""
    text = "\n" + "\n".join(lines)
    for spelling, sound in _SOUNDS:
        text = text.replace(spelling, sound)
    return _ENDING.sub("", text).split("\n")[1:]


@lru_cache(20_000)
def stem(word: str) -> str:
    word = _SYNONYMS.get(word, word)
    if word == VIRUS or word.isdigit():
        return word
    if word.endswith(VIRUS):
        return f"{stem(word.removesuffix(VIRUS))} {VIRUS}"
    # Short words without an ending are mostly acronyms, where each letter counts.
    if len(word) < 4 or (len(word) == 4 and word[-1] not in "aeosz" and word[1] not in "aeiou"):
        return word[:-1] + "c" if word.endswith("ez") else word
    return stems([word])[0]


def content(words: Iterable[str]) -> Words:
    return tuple(word for word in words if word not in FILLERS and word not in CONNECTORS)


def loose_key(words: Sequence[str]) -> str:
    """The same whatever the spelling, number, gender, word order and function words."""
    parts = " ".join([stem(word) for word in words if word not in FILLERS]).split()
    while parts.count(VIRUS) > 1:
        parts.remove(VIRUS)
    return " ".join(sorted(parts))


def is_type(word: str) -> bool:
    """A letter or number that tells types apart, as in `hepatitis B` and `VHS 2`."""
    return word.isdigit() or (len(word) == 1 and word.isalpha())


def allowed_edits(word: str) -> int:
    return 0 if len(word) < 5 else 1 if len(word) < 8 else 2
