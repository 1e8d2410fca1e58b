"""fastText vectors as plain arrays, so that looking a word up needs no gensim."""

import gzip
import re
import struct
import unicodedata
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..errors import VivalexError, require_extra

_WORD = re.compile(r"[^\W_]+")
# gensim and numpy have no error of their own for a file that is cut short or of another format.
_BROKEN_FILE = (
    ValueError,
    KeyError,
    EOFError,
    AssertionError,
    NotImplementedError,
    struct.error,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
)


def lower_words(text: str) -> list[str]:
    """Accents stay, because pretrained vectors have them."""
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))


def _fasttext_hash(ngram: str) -> int:
    """FNV-1a, with the sign extension of bytes that fastText's files depend on."""
    value = 2166136261
    for byte in ngram.encode():
        value = ((value ^ (byte if byte < 128 else byte - 256)) * 16777619) & 0xFFFFFFFF
    return value


@dataclass(eq=False)
class WordVectors:
    words: list[str]
    word_rows: np.ndarray
    ngram_rows: np.ndarray
    min_n: int
    max_n: int

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def vector(self, word: str) -> np.ndarray:
        """An unknown word gets the mean of its character n-grams."""
        if word in self._index:
            return self.word_rows[self._index[word]].astype(np.float32)
        padded, buckets = f"<{word}>", len(self.ngram_rows)
        rows = [
            _fasttext_hash(padded[start : start + n]) % buckets
            for n in (range(self.min_n, self.max_n + 1) if buckets else ())
            for start in range(len(padded) - n + 1)
        ]
        return self.ngram_rows[rows].sum(axis=0, dtype=np.float32) / max(len(rows), 1)

    def mean(self, words: list[str]) -> np.ndarray:
        zero = np.zeros(self.word_rows.shape[1], np.float32)
        return sum(map(self.vector, words), zero) / max(len(words), 1)

    def projected(self, matrix: np.ndarray) -> "WordVectors":
        return WordVectors(
            self.words, self.word_rows @ matrix, self.ngram_rows @ matrix, self.min_n, self.max_n
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            "word_rows": self.word_rows,
            "ngram_rows": self.ngram_rows,
            "ngram_sizes": np.array([self.min_n, self.max_n]),
        }

    @classmethod
    def from_dict(cls, arrays: Any) -> Self:
        words = arrays["words"].tobytes().decode().split("\n")
        min_n, max_n = arrays["ngram_sizes"].tolist()
        return cls(words, arrays["word_rows"], arrays["ngram_rows"], min_n, max_n)

    @classmethod
    def from_gensim(cls, keyed: Any, dtype: type = np.float32) -> Self:
        ngrams = getattr(keyed, "vectors_ngrams", keyed.vectors[:0])
        return cls(
            list(keyed.index_to_key),
            keyed.vectors.astype(dtype, copy=False),
            ngrams.astype(dtype, copy=False),
            getattr(keyed, "min_n", 0),
            getattr(keyed, "max_n", 0),
        )

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            np.savez_compressed(file, **self.to_dict())


def load_vectors(path: str | Path) -> WordVectors:
    """Read fastText's own `.bin` or `.vec`, gzipped or not, or the `.npz` that `save` writes."""
    path = Path(path)
    if not path.is_file():
        raise VivalexError(
            f"{path}: no such file. Name a fastText file, or run scripts/train_vectors.py."
        )
    if path.suffix.lower() != ".npz":
        require_extra("train", "gensim")
    try:
        return _read(path)
    except _BROKEN_FILE as error:
        raise VivalexError(
            f"{path}: not readable as word vectors. Name a whole fastText .bin or .vec file, "
            "or the .npz from scripts/train_vectors.py."
        ) from error


def _read(path: Path) -> WordVectors:
    if path.suffix.lower() == ".npz":
        with np.load(path) as arrays:
            return WordVectors.from_dict(arrays)
    from gensim.models import KeyedVectors, fasttext

    if path.name.lower().removesuffix(".gz").endswith(".bin"):
        return WordVectors.from_gensim(fasttext.load_facebook_vectors(str(path)))
    return WordVectors.from_gensim(KeyedVectors.load_word2vec_format(str(path)))


def train_vectors(
    texts: Iterable[str],
    *,
    width: int = 48,
    words: int = 12_000,
    buckets: int = 18_000,
    epochs: int = 3,
) -> WordVectors:
    """CBOW, like the paper's vectors. The default sizes fit in 3 MB at half precision."""
    require_extra("train", "gensim")
    from gensim.models import FastText

    lines = [found for text in texts for line in text.splitlines() if (found := lower_words(line))]
    if not lines:
        raise VivalexError("The texts have no words to train vectors on. Give at least one case.")
    model = FastText(
        lines,
        vector_size=width,
        min_count=1,
        max_final_vocab=words,
        bucket=buckets,
        min_n=4,
        max_n=5,
        epochs=epochs,
        alpha=0.05,
        sample=1e-4,
        workers=1,  # More would make the result differ from run to run.
    )
    return WordVectors.from_gensim(model.wv, np.float16)
