"""The training encoder: a Hugging Face model in spacy-transformers' thinc wrapper."""

from bisect import bisect_left, insort
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import ArgsKwargs, Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Ragged
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers import logging as transformers_logging

from ..errors import VivalexError
from .devices import is_on_gpu
from .pieces import MARK_SIZES, Encoder, Pieces, mark_parts

_ROW_LENGTH = 64
_PIECES_AT_ONCE = 16_384  # in prediction


def build(
    name: str, transformer_config: dict[str, Any], freeze_embeddings: bool, bfloat16: bool
) -> Encoder:
    wrapper = HFWrapper(HFObjects(None, None, None, {}, {}), _convert_inputs, _convert_outputs)
    return Model(
        "transformer_encoder",
        _forward,
        init=_init,
        layers=[wrapper],
        dims={"nO": None},
        params={"marks": None},
        attrs={
            "name": name,
            "transformer_config": dict(transformer_config),
            "freeze_embeddings": freeze_embeddings,
            "bfloat16": bfloat16,
            "get_tokenizer": _get_tokenizer,
        },
    )


def load_pretrained(name: str, **config: Any) -> tuple[Any, Any]:
    """A backbone's tokenizer and network."""
    # Dropped layers and heads would each get a warning.
    transformers_logging.set_verbosity_error()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        return tokenizer, AutoModel.from_pretrained(name, dtype=torch.float32, **config)
    except OSError as error:
        raise VivalexError(
            f"Cannot load the backbone {name} ({str(error).splitlines()[0]}). "
            "Download it by hand and give its folder as the backbone."
        ) from None


def hf_objects(encoder: Encoder) -> HFObjects:
    return encoder.layers[0].shims[0]._hfmodel  # type: ignore[attr-defined]


def first_position(network: Any) -> int:
    """RoBERTa counts positions from just after its padding id, and BERT from zero."""
    return getattr(network.embeddings, "padding_idx", -1) + 1


def mark_vectors(encoder: Encoder) -> NDArray:
    """The vector that `encoder` adds for each mark."""
    ops: Any = encoder.ops
    return ops.to_numpy(_mark_parts(encoder) @ encoder.get_param("marks"))


def _mark_parts(encoder: Encoder) -> Any:
    # A version 1 encoder has learned only the first part.
    return encoder.ops.xp.asarray(mark_parts()[:, : len(encoder.get_param("marks"))])


def _get_tokenizer(encoder: Encoder) -> Tokenizer:
    tokenizer = hf_objects(encoder).tokenizer
    if tokenizer is None:
        raise VivalexError("The encoder has no weights. Call nlp.initialize() or load a pipeline.")
    tokenizer.backend_tokenizer.encode_special_tokens = True
    return tokenizer.backend_tokenizer


def _init(encoder: Encoder, X: Any = None, Y: Any = None) -> None:
    if encoder.has_param("marks"):
        return
    tokenizer, network = load_pretrained(
        encoder.attrs["name"], **encoder.attrs["transformer_config"]
    )
    shim: Any = encoder.layers[0].shims[0]
    # The fast tokenizer holds the whole vocabulary, so its source file need not be saved.
    shim._hfmodel = HFObjects(tokenizer, network, b"", {}, {})
    shim._model = network
    if is_on_gpu(encoder):
        network.to(get_torch_default_device())  # `ops.device_id` is 0 whichever GPU was chosen
    embeddings = network.get_input_embeddings().weight.detach()
    encoder.set_dim("nO", embeddings.shape[1])
    marks = numpy.random.normal(
        0, float(embeddings.std()) / 2, (sum(MARK_SIZES), embeddings.shape[1])
    )
    encoder.set_param("marks", encoder.ops.xp.asarray(marks, "float32"))


def _forward(encoder: Encoder, batch: list[Pieces], is_train: bool) -> tuple[Ragged, Callable]:
    if is_train:
        return _read(encoder, batch, is_train)
    # In parts, so that the memory needed does not grow with the notes.
    places = numpy.cumsum([len(pieces.ids) for pieces in batch]) // _PIECES_AT_ONCE
    parts = groupby(zip(places, batch, strict=True), key=itemgetter(0))
    read = [_read(encoder, [pieces for _, pieces in part], False)[0] for _, part in parts]
    join: Any = encoder.ops.xp.concatenate
    vectors = Ragged(join([each.dataXd for each in read]), join([each.lengths for each in read]))
    return vectors, lambda d_vectors: []


def _read(encoder: Encoder, batch: list[Pieces], is_train: bool) -> tuple[Ragged, Callable]:
    ops: Any = encoder.ops
    network = hf_objects(encoder).transformer
    # Neither of these survives a reload.
    network.get_input_embeddings().requires_grad_(not encoder.attrs["freeze_embeddings"])
    on_cpu = network.device.type == "cpu"
    if on_cpu and network.config._attn_implementation != "eager":
        network.set_attn_implementation("eager")  # the fused kernel's backward pass is slower

    lengths = ops.asarray1i([len(pieces.ids) for pieces in batch])
    marks = ops.asarray1i([mark for pieces in batch for mark in pieces.marks])
    parts = _mark_parts(encoder)[marks]
    shifts = ops.gemm(parts, encoder.get_param("marks"))
    if batch[0].noise is not None:
        shifts = shifts + ops.xp.concatenate([pieces.noise for pieces in batch])
    halve = is_train and encoder.attrs["bfloat16"] and _bfloat16_is_faster(on_cpu)
    # thinc's shim opens an autocast of its own for a GPU, which takes its type from ours.
    encoder.layers[0].shims[0]._mixed_precision = halve and not on_cpu  # type: ignore[attr-defined]
    with torch.autocast(network.device.type, torch.bfloat16, enabled=halve):
        vectors, backprop_network = encoder.layers[0]((batch, shifts), is_train)

    def backprop(d_vectors: Ragged) -> Ragged:
        d_embeddings = backprop_network(d_vectors.dataXd)
        encoder.inc_grad("marks", ops.gemm(parts, d_embeddings, trans1=True))
        return Ragged(d_embeddings, lengths)

    return Ragged(vectors, lengths), backprop


def _bfloat16_is_faster(on_cpu: bool) -> bool:
    """Intel processors without AMX multiply bfloat16 more slowly than float32."""
    if not on_cpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpu = torch.cpu.get_capabilities()
    return bool(cpu.get("amx_bf16") or (cpu.get("avx512_bf16") and "AMD" in cpu["cpu_name"]))


def _pack(lengths: list[int]) -> tuple[list[int], int, int]:
    """Lay sequences end to end in rows, to train on little padding: starts, rows, row length."""
    # Few distinct shapes, because the processor's kernels are compiled and kept for each.
    width = -(-max(lengths) // _ROW_LENGTH) * _ROW_LENGTH
    starts, rooms = [0] * len(lengths), list[tuple[int, int]]()  # each row's room and number
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        tightest = bisect_left(rooms, (lengths[i], 0))
        room, row = rooms.pop(tightest) if tightest < len(rooms) else (width, len(rooms))
        starts[i] = (row + 1) * width - room
        insort(rooms, (room - lengths[i], row))
    return starts, len(rooms), width


def _convert_inputs(wrapper: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    batch, shifts = inputs
    network = wrapper.shims[0]._model
    device = network.device
    lengths = [len(pieces.ids) for pieces in batch]
    starts, rows, width = _pack(lengths)
    owners = numpy.repeat(numpy.arange(len(batch)), lengths)
    places = numpy.arange(len(owners)) - (numpy.cumsum(lengths) - lengths)[owners]
    pieces = [i for each in batch for i in each.ids]
    columns = numpy.array([pieces, owners + 1, places, numpy.array(starts)[owners] + places])
    ids, owner, positions, slots = torch.as_tensor(columns, device=device)  # one copy to a GPU

    def spread(values: torch.Tensor) -> torch.Tensor:
        grid = values.new_zeros(rows * width, *values.shape[1:])
        return grid.index_copy(0, slots, values).unflatten(0, (rows, width))

    embeddings = spread(network.get_input_embeddings()(ids) + xp2torch(shifts, device=device))
    if is_train:
        embeddings.requires_grad_().retain_grad()
    owner = spread(owner)
    kwargs = {
        "inputs_embeds": embeddings,
        "position_ids": spread(positions) + first_position(network),
        "attention_mask": (owner[:, None, :, None] != owner[:, None, None, :]) * -1e4,
    }
    wrapper.attrs["slots"] = lambda: slots

    def backprop(d_inputs: ArgsKwargs) -> Any:
        return torch2xp(d_inputs.kwargs["inputs_embeds"].flatten(0, 1)[slots])

    return ArgsKwargs(args=(), kwargs=kwargs), backprop


def _convert_outputs(wrapper: Model, io: Any, is_train: bool) -> tuple[Any, Callable]:
    slots = wrapper.attrs.pop("slots")()
    vectors = io[1].last_hidden_state.flatten(0, 1).index_select(0, slots).float()

    def backprop(d_vectors: Any) -> ArgsKwargs:
        gradient = xp2torch(d_vectors, device=vectors.device)
        return ArgsKwargs(args=((vectors,),), kwargs={"grad_tensors": [gradient]})

    return torch2xp(vectors), backprop
