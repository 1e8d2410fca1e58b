"""A cheap guess at which words could belong to a mention, so the encoder can skip the rest."""

import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy

from ..errors import require_extra

_BUCKETS = 2**16
_COMMON = 3  # uses in training from which a word's own record decides
_SHARE = 0.05


def _ngrams(word: str) -> list[int]:
    padded = f"<{word[:30]}>".encode(errors="replace")
    return sorted({zlib.crc32(padded[gram]) % _BUCKETS for gram in _slices(len(padded))})


@cache
def _slices(length: int) -> list[slice]:
    return [slice(i, i + n) for n in range(2, 6) for i in range(length - n + 1)]


class FirstPass:
    """Training counts for words that training saw, and their spelling for the others."""

    def __init__(
        self, living: Iterable[str] = (), plain: Iterable[str] = (), weights: Any = None
    ) -> None:
        self.living, self.plain = frozenset(living), frozenset(plain)
        # One weight per hashed character n-gram, and then the intercept.
        self.weights = numpy.zeros(_BUCKETS + 1, "float16") if weights is None else weights

    @classmethod
    def fit(
        cls, uses: Counter[str], uses_in_mentions: Counter[str], never_plain: set[str]
    ) -> "FirstPass":
        """From each word's `uses` and `uses_in_mentions`. No count rules out `never_plain`."""
        require_extra("train", "sklearn")
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        living = {word for word, n in uses_in_mentions.items() if n >= _SHARE * uses[word]}
        plain = {word for word, n in uses.items() if n >= _COMMON} - living - never_plain
        words = sorted(word for word in uses if word.isalpha())
        targets = [word in living for word in words]
        if len(set(targets)) < 2:
            return cls(living, plain)
        rows = [_ngrams(word) for word in words]
        columns, ends = numpy.concatenate(rows), numpy.cumsum([0, *map(len, rows)])
        features = csr_matrix((numpy.ones(len(columns)), columns, ends), (len(rows), _BUCKETS))
        model = LogisticRegression(C=0.3, max_iter=300).fit(features, targets)
        return cls(living, plain, numpy.append(model.coef_, model.intercept_).astype("float16"))

    def passes(self, folded: str, is_name: bool, threshold: float) -> bool:
        if folded in self.living:
            return True
        if folded in self.plain or not folded[:1].isalpha():
            return False
        logit = self.weights[[*_ngrams(folded), _BUCKETS]].sum(dtype="float64")
        return is_name or bool(1 / (1 + numpy.exp(-logit)) >= threshold)

    def get_state(self) -> dict[str, Any]:
        return {"living": sorted(self.living), "plain": sorted(self.plain), "weights": self.weights}
