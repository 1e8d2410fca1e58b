"""A tokenizer that never cuts across a mention and is linear on runs of punctuation."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from .words import MAX_LENGTH, WORD_CHAR, keep_text

# Empty infixes do all the cutting: spaCy strips affixes one at a time, which is quadratic.
_BOUNDARY = re.compile(rf"(?<=.)(?=.)(?:(?<!{WORD_CHAR})|(?!{WORD_CHAR}))")
_CACHE_SIZE = 50_000  # strings between spaces. A few dozen notes fill spaCy's own 10,000.


class _TextKeepingTokenizer(Tokenizer):
    def __call__(self, string: str) -> Doc:
        doc = super().__call__(string)
        keep_text(doc, string)
        return doc


@registry.tokenizers("vivalex.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """Each run of letters and digits is a token, and so is every other character."""

    def make(nlp: Language) -> Tokenizer:
        # spaCy neither saves max_length nor reads it from the config.
        nlp.max_length = MAX_LENGTH
        return _TextKeepingTokenizer(
            nlp.vocab, infix_finditer=_BOUNDARY.finditer, max_cache_size=_CACHE_SIZE
        )

    return make


def blank(lang: str = "es") -> Language:
    """An empty pipeline in `lang`, with this tokenizer."""
    from spacy import blank as spacy_blank

    return spacy_blank(lang, config={"nlp": {"tokenizer": {"@tokenizers": "vivalex.Tokenizer.v1"}}})
