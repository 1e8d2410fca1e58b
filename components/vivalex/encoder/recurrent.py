"""A small training encoder: a backbone's word pieces, read by a bidirectional LSTM."""

from collections.abc import Callable
from typing import Any, Self

import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Ragged
from tokenizers import Tokenizer
from torch import nn

from ..errors import VivalexError, check_format
from .pieces import MARK_SIZES, Encoder, Pieces, mark_parts
from .transformer import load_pretrained

FORMAT_VERSION = 1
_SEQUENCES_AT_ONCE = 16  # on a CPU, where padding costs


class Network(nn.Module):
    """`depth` layers with `width` outputs, over `rows` embeddings of half that size."""

    def __init__(self, rows: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        half, self.dropout = width // 2, dropout
        self.words = nn.Embedding(rows, half)
        self.marks = nn.Parameter(torch.randn(sum(MARK_SIZES), half) / 2)
        # Each direction is a layer of its own, since packed sequences are slow on a CPU.
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(width if i else half, half) for i in range(depth))
            for _ in range(2)
        )

    def mark_vectors(self) -> torch.Tensor:
        return torch.from_numpy(mark_parts()).to(self.marks.device) @ self.marks

    def forward(self, ids: torch.Tensor, marks: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        words = self.words(ids)
        if self.training:  # a word that is left out makes the network trust its marks
            words = words * (torch.rand(len(ids), 1, device=ids.device) > self.dropout / 3)
        sequences = (words + self.mark_vectors()[marks]).split(lengths)
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        size = _SEQUENCES_AT_ONCE if ids.device.type == "cpu" else len(order)
        outputs: dict[int, torch.Tensor] = {}
        for chunk in (order[i : i + size] for i in range(0, len(order), size)):
            columns = self._read([sequences[i] for i in chunk]).unbind(1)
            outputs |= {i: column[: lengths[i]] for i, column in zip(chunk, columns, strict=True)}
        return torch.cat([outputs[i] for i in range(len(lengths))])

    def _read(self, sequences: list[torch.Tensor]) -> torch.Tensor:
        x = nn.utils.rnn.pad_sequence(sequences)
        lengths = torch.tensor([len(each) for each in sequences], device=x.device)
        steps = torch.arange(len(x), device=x.device)[:, None]
        flip = torch.where(steps < lengths, lengths - 1 - steps, steps)[..., None]

        def reverse(values: torch.Tensor) -> torch.Tensor:
            return values.gather(0, flip.expand_as(values))

        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            x = x * nn.functional.dropout(torch.ones_like(x[:1]), self.dropout, self.training)
            x = torch.cat([ahead(x)[0], reverse(back(reverse(x))[0])], 2)
        return x


class RecurrentShim(PyTorchShim):
    """Saves the network with its tokenizer, so that loading needs no backbone."""

    def __init__(self, width: int, depth: int, dropout: float) -> None:
        super().__init__(None)
        self.sizes = width, depth, dropout
        self.tokenizer: Tokenizer | None = None

    @property
    def network(self) -> Network:
        return self._model

    def start(self, tokenizer_json: str) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.encode_special_tokens = True
        self._model = Network(self.tokenizer.get_vocab_size(), *self.sizes)
        self._model.to(get_torch_default_device())

    def to_bytes(self) -> bytes:
        state = {"format_version": FORMAT_VERSION}
        if self.tokenizer is None:
            return srsly.msgpack_dumps(state)
        weights = {key: value.cpu().numpy() for key, value in self.network.state_dict().items()}
        return srsly.msgpack_dumps(
            {**state, "tokenizer": self.tokenizer.to_str(), "weights": weights}
        )

    def from_bytes(self, data: bytes) -> Self:
        state: Any = srsly.msgpack_loads(data)
        check_format("The saved encoder", state["format_version"], FORMAT_VERSION)
        if "tokenizer" in state:
            self.start(state["tokenizer"])
            self.network.load_state_dict({k: torch.tensor(v) for k, v in state["weights"].items()})
        return self


def build(name: str, width: int, depth: int, dropout: float) -> Encoder:
    return Model(
        "recurrent_encoder",
        _forward,
        init=_init,
        dims={"nO": width // 2 * 2},
        shims=[RecurrentShim(width, depth, dropout)],
        attrs={"name": name, "get_tokenizer": _get_tokenizer},
    )


def _get_tokenizer(encoder: Any) -> Tokenizer:
    if (tokenizer := encoder.shims[0].tokenizer) is None:
        raise VivalexError("The encoder has no weights. Call nlp.initialize() or load a pipeline.")
    return tokenizer


def _init(encoder: Any, X: Any = None, Y: Any = None) -> None:
    """The embeddings start as the main components of the backbone's."""
    shim = encoder.shims[0]
    if shim.tokenizer is not None:
        return
    tokenizer, backbone = load_pretrained(encoder.attrs["name"])
    shim.start(tokenizer.backend_tokenizer.to_str())
    words = shim.network.words.weight.data
    table = nn.functional.normalize(backbone.get_input_embeddings().weight.detach()[: len(words)])
    table = table - table.mean(0)
    main = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -words.shape[1] :]
    words[:, : main.shape[1]] = main / main.std() / 2


def _forward(encoder: Any, batch: list[Pieces], is_train: bool) -> tuple[Ragged, Callable]:
    _get_tokenizer(encoder)
    shim, lengths = encoder.shims[0], [len(pieces.ids) for pieces in batch]
    ids = torch.tensor([i for pieces in batch for i in pieces.ids], device=shim.device)
    marks = torch.tensor([i for pieces in batch for i in pieces.marks], device=shim.device)
    vectors, backprop_network = shim(ArgsKwargs((ids, marks, lengths), {}), is_train)

    def backprop(d_vectors: Ragged) -> None:
        gradient = xp2torch(d_vectors.dataXd, device=shim.device)
        backprop_network(ArgsKwargs(((vectors,),), {"grad_tensors": [gradient]}))

    return Ragged(torch2xp(vectors), encoder.ops.asarray1i(lengths)), backprop
