"""Folding, words, sentences and phrase matching: one of each, for every component."""

from .normalize import fold, squash
from .words import MAX_LENGTH, WORD, WORD_CHAR, Words, folded_words, text_of, words_of

__all__ = [
    "MAX_LENGTH",
    "WORD",
    "WORD_CHAR",
    "Words",
    "fold",
    "folded_words",
    "squash",
    "text_of",
    "words_of",
]
