"""From the senses' frequencies, their context and the model's logits to an answer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..inventory import Sense
from .loss import softmax
from .model import CHOICE, FIT
from .questions import Question
from .settings import Settings, Weights

# Training shows about two wrong candidates for each right one, which lowers the fit logit.
_TRAINING_ODDS = 0.5
_MAX_LETTERS = 5
MIN_PRIOR = 0.01  # against the commonest sense; a rarer one needs cues


class Answer(NamedTuple):
    """An expansion and the chance that it is right."""

    expansion: str | None
    score: float | None


NO_ANSWER = Answer(None, None)


class Use(NamedTuple):
    """A use of an acronym, and the log odds that its neighbours and its cues add to each sense."""

    question: Question
    neighbours: NDArray
    cues: NDArray


def is_settled(senses: Sequence[Sense], acronym: str, settings: Settings, weights: Weights) -> bool:
    """Whether the `acronym`'s only sense is so sure that its context need not be looked at."""
    if len(senses) > 1 or senses[0].is_given:
        return len(senses) == 1
    doubt = _doubt(_of_inventory(senses, acronym), settings, weights)
    return doubt < weights.settled_doubt and settings.trusted_chance <= 1


def _of_inventory(senses: Sequence[Sense], acronym: str) -> dict[str, float]:
    count = sum(sense.count for sense in senses)
    # A slash narrows the senses as much as a letter does: `s/p` has far fewer than `SP`.
    letters = sum(map(str.isalnum, acronym)) + acronym.count("/")
    return {"bias": 1, "log_count": math.log1p(count), "letters": min(letters, _MAX_LETTERS)}


def _doubt(features: dict[str, float], settings: Settings, weights: Weights) -> float:
    shift = sum(getattr(weights, name) * value for name, value in features.items())
    unknown = settings.unknown_sense * math.exp(shift)
    return unknown / (unknown + 1 - settings.unknown_sense)


def _evidence(use: Use, senses: Sequence[Sense]) -> NDArray:
    """The log odds that the context of a `use` adds to each of the `senses`, the commonest first.

    Unusual neighbours count against a well-attested sense, and not against one that was hardly
    seen. So they lift a rare sense only if its cues beat those of the commonest.
    """
    neighbours, cues, least = use.neighbours, use.cues, MIN_PRIOR * senses[0].prior
    if senses[-1].prior < least:
        is_idle = (cues <= cues[0]) & [sense.prior < least for sense in senses]
        neighbours = numpy.where(is_idle, numpy.minimum(neighbours, neighbours[0]), neighbours)
    return neighbours + cues


class Decision:
    """Chooses among the `senses` for all `uses` of one acronym in a document.

    `questions` are what is left for the model, and `answers` takes its logits. `features` has, for
    each use, what its doubt is computed from.
    """

    def __init__(
        self, senses: Sequence[Sense], uses: Sequence[Use], settings: Settings, weights: Weights
    ) -> None:
        self._senses, self._settings, self._weights = senses, settings, weights
        self._priors = softmax(settings.prior_weight * numpy.log([s.prior for s in senses]))
        logs = numpy.log(self._priors)
        self._chances = numpy.array([softmax(logs + _evidence(use, senses)) for use in uses])
        self.features = [
            _of_inventory(senses, use.question.acronym)
            | {"neighbours": self._support(use.neighbours), "cues": self._support(use.cues)}
            for use in uses
        ]
        self._before = self._shared()
        self._open = [i for i in range(len(uses)) if not self._needs_no_model(i)]
        self._asked = {
            i: numpy.flatnonzero(self._chances[i] >= weights.least_share * self._chances[i].max())
            for rank, i in enumerate(self._open)
            if rank < weights.max_questions
        }
        self.questions = [uses[i].question.among(kept) for i, kept in self._asked.items()]

    def answers(self, logits: Sequence[NDArray]) -> list[Answer]:
        """An answer for each use, given the `logits` of each of the questions."""
        chances = self._before
        if read := list(self._asked):
            unweighed = self._chances[read].mean(0)
            fits = {i: self._weigh(i, own) for i, own in zip(read, logits, strict=True)}
            self._follow(unweighed, self._chances[read].mean(0))
            mean_fit = sum(fits.values()) / len(fits)
            for i in self._open:
                self.features[i] |= {"was_read": 1, "fit": fits.get(i, mean_fit)}
            chances[self._open] = self._shared()[self._open]
        return [self._answer(i, row) for i, row in enumerate(chances)]

    def _support(self, evidence: NDArray) -> float:
        """How much likelier the listed senses make the context, on a scale that flattens out."""
        return math.asinh(numpy.logaddexp.reduce(numpy.log(self._priors) + evidence))

    def _shared(self) -> NDArray:
        """The other uses shift each one's prior, so clear context can still give a second sense."""
        chances = self._chances
        if len(chances) == 1:
            return chances.copy()
        others = (chances.sum(0) - chances) / (len(chances) - 1)
        shift = 1 + self._settings.document_weight * (others / self._priors - 1)
        shifted = chances * shift + 1e-300
        return shifted / shifted.sum(1, keepdims=True)

    def _weigh(self, use: int, logits: NDArray) -> float:
        """Add the model's logits to a use's chances, and give the log odds that any sense fits."""
        kept, chances = self._asked[use], self._chances[use]
        after = softmax(logits[:, CHOICE] / self._settings.temperature + numpy.log(chances[kept]))
        chances[:] = 0
        chances[kept] = after
        return math.log(after @ numpy.exp(logits[:, FIT]) / _TRAINING_ODDS)

    def _follow(self, before: NDArray, after: NDArray) -> None:
        """Move the uses past the limit of questions as the model moved those that it read."""
        unread, floor = self._open[len(self._asked) :], self._weights.least_share
        moved = self._chances[unread] * (after + floor) / (before + floor)
        self._chances[unread] = moved / moved.sum(1, keepdims=True)

    def _needs_no_model(self, use: int) -> bool:
        chances, settings, weights = self._before[use], self._settings, self._weights
        is_common = self._senses[chances.argmax()].count >= settings.trusted_count
        doubt = _doubt(self.features[use], settings, weights)
        if doubt > weights.hopeless_doubt and settings.trusted_chance <= 1:
            return True
        return (len(chances) == 1 and self._senses[0].is_given) or (
            chances.max() >= settings.trusted_chance
            and chances.max() * (1 - doubt) >= settings.threshold
            and doubt < (weights.common_doubt if is_common else weights.rare_doubt)
        )

    def _answer(self, use: int, chances: NDArray) -> Answer:
        sense, settings = self._senses[int(chances.argmax())], self._settings
        score = chances.max() * (1 - _doubt(self.features[use], settings, self._weights))
        if score < settings.threshold:
            return NO_ANSWER
        wording = sense.expansion if settings.translate else sense.original or sense.expansion
        return Answer(wording, float(score))
