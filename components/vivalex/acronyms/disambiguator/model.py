"""The thinc wiring of the multi-choice model."""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any, Literal

from spacy.util import minibatch, registry
from thinc.api import Dropout, Linear, Model, Relu, chain, noop, reduce_first, reduce_mean
from thinc.types import Floats2d, Ragged

from ...encoder import Pieces, get_tokenizer
from ...encoder.devices import is_on_gpu
from .features import describe, feature_names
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

    encoder: Turns word pieces into vectors.
    input: The candidate written in place of the acronym, or paired with the marked sentence.
    before, after: Characters of context.
    pooling: Which pieces make the candidate's vector.
    adapter: The CLIP-Adapter's share, or 0 for none.
    spelling_features: Add a small network on what spelling says.
    """
    pool = reduce_first() if pooling == "first" else reduce_mean()
    adapt = clip_adapter(adapter) if adapter else noop()
    layers: list[Model] = [encoder, chain(pool, adapt, Dropout(0.0), Linear(2))]
    if spelling_features:
        layers.append(chain(Relu(_FEATURE_WIDTH, len(feature_names())), Linear(1, _FEATURE_WIDTH)))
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
    inputs = [_pieces(model, question) for question in questions]
    if not is_train and noise is None:
        return _predict(model, questions, inputs), lambda d_logits: []
    batch = [pieces for own in inputs for pieces in own]
    if noise is not None:
        parts = zip(batch, _split(model, noise, batch), strict=True)
        batch = [replace(pieces, noise=part) for pieces, part in parts]
    vectors, backprop_encoder = encoder(batch, is_train)
    logits, backprop_head = head(vectors, is_train)
    if spelling:
        bonus, backprop_spelling = spelling[0](_features(model, questions), is_train)
        logits[:, CHOICE] += bonus[:, 0]

    def backprop(d_logits: Floats2d) -> Ragged:
        if spelling:
            backprop_spelling(model.ops.as_contig(d_logits[:, : CHOICE + 1]))
        return backprop_encoder(backprop_head(d_logits))

    return logits, backprop


def _predict(model: Model, questions: list[Question], inputs: list[list[Pieces]]) -> Floats2d:
    """The encoder reads each distinct input once. On a CPU the layers after it take a question
    at a time, so that their rounding cannot depend on the batch."""
    encoder, head, *spelling = model.layers
    xp: Any = model.ops.xp
    distinct = {_key(pieces): pieces for own in inputs for pieces in own}
    batch = list(distinct.values())
    parts = _split(model, encoder.predict(batch), batch)
    vectors, logits = dict(zip(distinct, parts, strict=True)), []
    for group in minibatch(range(len(questions)), len(questions) if is_on_gpu(model) else 1):
        rows = [vectors[_key(pieces)] for i in group for pieces in inputs[i]]
        lengths = model.ops.asarray1i([len(row) for row in rows])
        logits.append(head.predict(Ragged(xp.concatenate(rows), lengths)))
        if spelling:
            features = _features(model, [questions[i] for i in group])
            logits[-1][:, CHOICE] += spelling[0].predict(features)[:, 0]
    return xp.concatenate(logits)


def _split(model: Model, rows: Ragged, batch: list[Pieces]) -> list[Floats2d]:
    """The `rows` of each sequence. Indexing a Ragged would wait for a GPU each time."""
    xp: Any = model.ops.xp
    return xp.split(rows.dataXd, list(accumulate(len(pieces.ids) for pieces in batch[:-1])))


def _key(pieces: Pieces) -> tuple[int, ...]:
    return *pieces.ids, *pieces.marks


def _pieces(model: Model, question: Question) -> list[Pieces]:
    tokenizer, show = get_tokenizer(model.layers[0]), INPUTS[model.attrs["input"]]
    left, right = question.context(model.attrs["before"], model.attrs["after"])
    return [show(tokenizer, left, question.acronym, right, c) for c in question.candidates]


def _features(model: Model, questions: list[Question]) -> Floats2d:
    rows = [list(row.values()) for question in questions for row in describe(question)]
    return model.ops.xp.array(rows, "float32")
