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
    beliefs = _beliefs(senses, uses, neighbours, settings)
    answers = [_trusted(senses, belief, settings) for belief in beliefs]
    if undecided := [i for i, answer in enumerate(answers) if answer is NO_ANSWER]:
        odds = beliefs[undecided] / beliefs[undecided].max(1, keepdims=True)
        kept = numpy.flatnonzero(odds.max(0) >= _HOPELESS).tolist()
        senses = [senses[k] for k in kept]
        candidates = tuple(sense.expansion for sense in senses)
        logits = [model(replace(uses[i], candidates=candidates)) for i in undecided]
        for i, own in zip(undecided, _shared(logits, settings), strict=True):
            answers[i] = _choose(senses, beliefs[i, kept], own, settings)
    return answers


def _beliefs(
    senses: Sequence[Sense], uses: Sequence[Question], neighbours: Scorer, settings: Settings
) -> NDArray:
    """For each use, the chance of each sense before the model has read anything."""
    if len(senses) == 1:
        return numpy.ones((len(uses), 1))
    priors = settings.prior_weight * numpy.log([sense.prior for sense in senses])
    evidence = settings.neighbour_weight * _shared(list(map(neighbours, uses)), settings)
    return numpy.array([softmax(priors + own) for own in evidence])


def _shared(uses: list[NDArray], settings: Settings) -> NDArray:
    scores = numpy.array(uses, "float64")
    return scores + settings.document_weight * (scores.mean(0) - scores)


def _trusted(senses: Sequence[Sense], belief: NDArray, settings: Settings) -> Answer:
    best = int(belief.argmax())
    if belief[best] < settings.trusted_chance or senses[best].count < settings.trusted_count:
        return NO_ANSWER
    return _answer(senses[best], belief[best] * (1 - settings.unknown_sense), settings)


def _choose(
    senses: Sequence[Sense], belief: NDArray, logits: NDArray, settings: Settings
) -> Answer:
    chances = softmax(logits[:, CHOICE] / settings.temperature + numpy.log(belief + 1e-12))
    fit = (1 - settings.unknown_sense) * (chances @ numpy.exp(logits[:, FIT])) / _TRAINING_ODDS
    best = int(chances.argmax())
    return _answer(senses[best], chances[best] * fit / (fit + settings.unknown_sense), settings)


def _answer(sense: Sense, score: float, settings: Settings) -> Answer:
    if score < settings.threshold:
        return NO_ANSWER
    wording = sense.expansion if settings.translate else sense.original or sense.expansion
    return Answer(wording, float(score))
