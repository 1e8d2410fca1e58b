"""From the senses' frequencies, their neighbours and the model's logits to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from .inventory import Sense
from .model import CHOICE, FIT
from .questions import Question
from .settings import Settings
from .training import softmax

# Training shows about two wrong candidates for each right one, which lowers the fit logit.
_TRAINING_ODDS = 0.5
# The model does not read a sense that is this much less likely than the best.
_HOPELESS = 0.01

Scorer = Callable[[Question], NDArray]


class Answer(NamedTuple):
    expansion: str | None
    score: float | None


NO_ANSWER = Answer(None, None)


def answer_uses(
    senses: Sequence[Sense],
    uses: Sequence[Question],
    neighbours: Scorer,
    model: Scorer,
    settings: Settings,
) -> list[Answer]:
    """An answer for each use of one acronym in a document. The model runs only where needed."""
    priors = softmax(settings.prior_weight * numpy.log([sense.prior for sense in senses]))
    chances = numpy.tile(priors, (len(uses), 1))
    if len(senses) > 1:
        for row, use in zip(chances, uses, strict=True):
            row[:] = softmax(numpy.log(priors) + settings.neighbour_weight * neighbours(use))
    answers = [_trusted(senses, row, settings) for row in _shared(chances, priors, settings)]
    fits = {}
    for i in (i for i, answer in enumerate(answers) if answer is NO_ANSWER):
        chances[i], fits[i] = _read(uses[i], chances[i], model, settings)
    shared = _shared(chances, priors, settings)
    for i, fit in fits.items():
        best = int(shared[i].argmax())
        answers[i] = _answer(senses[best], shared[i, best] * fit, settings)
    return answers


def _shared(chances: NDArray, priors: NDArray, settings: Settings) -> NDArray:
    """The other uses shift each one's prior, so clear context can still give a second sense."""
    if len(chances) == 1:
        return chances
    others = (chances.sum(0) - chances) / (len(chances) - 1)
    weights = chances * (1 + settings.document_weight * (others / priors - 1)) + 1e-300
    return weights / weights.sum(1, keepdims=True)


def _read(
    use: Question, before: NDArray, model: Scorer, settings: Settings
) -> tuple[NDArray, float]:
    """The senses' chances once the model has read them, and the chance that any of them fits."""
    kept = numpy.flatnonzero(before >= _HOPELESS * before.max()).tolist()
    logits = model(replace(use, candidates=tuple(use.candidates[k] for k in kept)))
    logits, after = logits.astype("float64"), numpy.zeros_like(before)
    after[kept] = softmax(logits[:, CHOICE] / settings.temperature + numpy.log(before[kept]))
    odds = (1 - settings.unknown_sense) * (after[kept] @ numpy.exp(logits[:, FIT])) / _TRAINING_ODDS
    return after, odds / (odds + settings.unknown_sense)


def _trusted(senses: Sequence[Sense], chances: NDArray, settings: Settings) -> Answer:
    best = int(chances.argmax())
    if chances[best] < settings.trusted_chance or senses[best].count < settings.trusted_count:
        return NO_ANSWER
    return _answer(senses[best], chances[best] * (1 - settings.unknown_sense), settings)


def _answer(sense: Sense, score: float, settings: Settings) -> Answer:
    if score < settings.threshold:
        return NO_ANSWER
    wording = sense.expansion if settings.translate else sense.original or sense.expansion
    return Answer(wording, float(score))
