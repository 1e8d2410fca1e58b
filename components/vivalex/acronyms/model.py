"""The thinc wiring of the multi-choice model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from spacy.util import registry
from thinc.api import Dropout, Linear, Model, Relu, chain, noop, reduce_first, reduce_mean
from thinc.types import Floats2d, Ragged

from ..encoder import get_tokenizer
from . import features
from .questions import INPUTS, Question

CHOICE, FIT = 0, 1
_FEATURE_WIDTH = 64


@registry.architectures("vivalex.MultiChoice.v1")
def build_multi_choice(
    encoder: Model,
    input: Literal["in_place", "pair"],
    before: int,
    after: int,
    pooling: Literal["first", "mean"],
    adapter: float,
    spelling_features: bool,
) -> Model[list[Question], Floats2d]:
    """Gives two logits for each candidate of each question, in order.

    The first competes in a softmax over the question's candidates. The second says whether the
    candidate fits the context at all.
    """
    pool = reduce_first() if pooling == "first" else reduce_mean()
    adapt = clip_adapter(adapter) if adapter else noop()
    layers: list[Model] = [encoder, chain(pool, adapt, Dropout(0.0), Linear(2))]
    if spelling_features:
        layers.append(chain(Relu(_FEATURE_WIDTH, features.COUNT), Linear(1, _FEATURE_WIDTH)))
    attrs = {"input": input, "before": before, "after": after}
    return Model("multi_choice", forward, init=_init, layers=layers, attrs=attrs)


def clip_adapter(share: float) -> Model[Floats2d, Floats2d]:
    """The paper's equations 2 and 3, and then the ReLU that its authors apply."""

    def init(model: Model, X: Any = None, Y: Any = None) -> None:
        model.layers[0].layers[0].set_dim("nO", X.shape[1])
        model.layers[0].initialize(X=X, Y=X)

    def blend(model: Model, vectors: Any, is_train: bool) -> tuple[Floats2d, Callable]:
        adapted, backprop_adapter = model.layers[0](vectors, is_train)
        blended = model.ops.relu(share * adapted + (1 - share) * vectors)

        def backprop(d_output: Any) -> Floats2d:
            d_blended = d_output * (blended > 0)
            return backprop_adapter(share * d_blended) + (1 - share) * d_blended

        return blended, backprop

    return Model("clip_adapter", blend, init=init, layers=[chain(Relu(), Linear())])


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder, head, *spelling = model.layers
    encoder.initialize()
    head.initialize(X=Ragged(model.ops.alloc2f(1, encoder.get_dim("nO")), model.ops.asarray1i([1])))
    for layer in spelling:
        layer.initialize()


def forward(
    model: Model, questions: list[Question], is_train: bool, noise: Any = None
) -> tuple[Floats2d, Callable]:
    """A Ragged `noise` is added to the input embeddings, whose gradient backpropagation gives."""
    encoder, head, *spelling = model.layers
    tokenizer, show = get_tokenizer(encoder), INPUTS[model.attrs["input"]]
    batch = []
    for question in questions:
        left, right = question.context(model.attrs["before"], model.attrs["after"])
        batch += [show(tokenizer, left, question.acronym, right, c) for c in question.candidates]
    if noise is not None:
        batch = [replace(pieces, noise=noise[i].data) for i, pieces in enumerate(batch)]
    vectors, backprop_encoder = encoder(batch, is_train)
    logits, backprop_head = head(vectors, is_train)
    if spelling:
        rows = model.ops.xp.array([r for q in questions for r in features.describe(q)], "float32")
        bonus, backprop_spelling = spelling[0](rows, is_train)
        logits[:, CHOICE] += bonus[:, 0]

    def backprop(d_logits: Floats2d) -> Ragged:
        if spelling:
            backprop_spelling(model.ops.as_contig(d_logits[:, : CHOICE + 1]))
        return backprop_encoder(backprop_head(d_logits))

    return logits, backprop
