"""From the model's logits and the senses' frequencies to an answer and its probability."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from .inventory import Sense
from .model import CHOICE, FIT
from .settings import Settings
from .training import softmax

# Training shows about two wrong candidates for each right one, which lowers the fit logit.
_TRAINING_ODDS = 0.5


class Answer(NamedTuple):
    expansion: str | None
    score: float | None


NO_ANSWER = Answer(None, None)


def trusted_answer(senses: Sequence[Sense], settings: Settings) -> Answer | None:
    """The commonest sense, where it is so dominant and well attested that context adds nothing."""
    top = senses[0]
    if top.prior >= settings.trusted_prior and top.count >= settings.trusted_count:
        return Answer(_wording(top, settings), top.prior * (1 - settings.unknown_sense))
    return None


def choose(senses: Sequence[Sense], uses: list[NDArray], settings: Settings) -> list[Answer]:
    """An answer for each use of one acronym in a document, given each use's logits."""
    logits = numpy.array(uses, "float64")
    logits += settings.document_weight * (logits.mean(0) - logits)
    priors = numpy.array([sense.prior for sense in senses])
    answers = []
    for use in logits:
        evidence = use[:, CHOICE] / settings.temperature
        chances = softmax(evidence + settings.prior_weight * numpy.log(priors))
        fit = (1 - settings.unknown_sense) * (chances @ numpy.exp(use[:, FIT])) / _TRAINING_ODDS
        best = int(chances.argmax())
        score = float(chances[best] * fit / (fit + settings.unknown_sense))
        answer = Answer(_wording(senses[best], settings), score)
        answers.append(answer if score >= settings.threshold else NO_ANSWER)
    return answers


def _wording(sense: Sense, settings: Settings) -> str:
    return sense.expansion if settings.translate else sense.original or sense.expansion
