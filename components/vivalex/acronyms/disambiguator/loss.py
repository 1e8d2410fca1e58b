"""The losses of the multi-choice model, with the paper's training strategies."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from thinc.api import Model
from thinc.types import Ragged

from ...encoder.gradients import discarding_gradients
from ...text import squash
from .model import CHOICE, FIT, forward
from .questions import Question
from .settings import Settings

_START_NOISE = 1e-5
_SAME_SENSE = 0.7
RIVALS_MAY_FIT = "rivals_may_fit"  # in a reference's `user_data`: it teaches the choice alone


def softmax(logits: NDArray) -> NDArray:
    """The chances that one row of `logits` gives."""
    weights = numpy.exp(logits - logits.max())
    return weights / weights.sum()


def sample_candidates(
    question: Question, gold: str, pool: Sequence[str], settings: Settings
) -> Question:
    """The gold first, then some rivals, padded with other acronyms' expansions from `pool`."""
    rivals = [candidate for candidate in question.known if candidate != gold]
    if settings.rivals:
        rivals = random.sample(rivals, min(len(rivals), settings.rivals))
    missing = max(settings.pad_to - 1 - len(rivals), 0)
    drawn = random.sample(pool, min(len(pool), missing + len(question.known)))
    negatives = [expansion for expansion in drawn if expansion not in question.known][:missing]
    is_wide = settings.wide_share and random.random() < settings.wide_share
    return replace(
        question, candidates=(gold, *rivals, *negatives), context_scale=1 + bool(is_wide)
    )


def choice_and_fit_loss(
    questions: list[Question], logits: NDArray, fit_weight: float
) -> tuple[float, NDArray]:
    """The loss and gradient of the `logits` for `questions` whose first candidate is right."""
    chances = _chances(logits, questions)
    is_gold = numpy.array([i == 0 for q in questions for i in range(len(q.candidates))])
    d_logits = numpy.zeros_like(logits)
    d_logits[:, CHOICE] = chances - is_gold
    # A rival that only respells the gold fits as well as the gold does.
    counts = is_gold | [_differs(c, q.candidates[0]) for q in questions for c in q.candidates]
    counts &= [q.teaches_fit for q in questions for _ in q.candidates]
    fits = 0.5 + numpy.tanh(logits[:, FIT] / 2) / 2
    d_logits[:, FIT] = fit_weight * (fits - is_gold) * counts
    return float(-numpy.log(chances[is_gold] + 1e-9).mean()), d_logits / len(questions)


def _differs(candidate: str, gold: str) -> bool:
    return Indel.normalized_similarity(squash(candidate), squash(gold)) < _SAME_SENSE


def _chances(logits: NDArray, questions: list[Question]) -> NDArray:
    ends = numpy.cumsum([len(question.candidates) for question in questions])
    return numpy.concatenate([softmax(row) for row in numpy.split(logits[:, CHOICE], ends[:-1])])


def resist_perturbation(
    model: Model, questions: list[Question], logits: NDArray, like: Ragged, settings: Settings
) -> None:
    """Equation 4: find the small change of embeddings that moves the answer most, and resist it."""
    xp: Any = model.ops.xp
    clean = _chances(logits, questions)

    def divergence_gradient(noise: Any, weight: float) -> Any:
        ragged = Ragged(noise.astype("float32"), like.lengths)
        output, backprop = forward(model, questions, True, ragged)
        d_logits = numpy.zeros(output.shape, "float32")
        d_logits[:, CHOICE] = _chances(model.ops.to_numpy(output), questions) - clean
        return backprop(xp.asarray(d_logits * weight / len(questions))).dataXd

    noise = xp.random.normal(0, _START_NOISE, like.dataXd.shape)
    with discarding_gradients(model):
        direction = divergence_gradient(noise, 1.0)
    # One ascent step, to the edge of the ball in each piece's maximum norm.
    noise += settings.adversarial_size * direction / (abs(direction).max(1, keepdims=True) + 1e-30)
    size = settings.adversarial_size
    divergence_gradient(noise.clip(-size, size), settings.adversarial_weight)
