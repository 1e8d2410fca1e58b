"""The serving encoder: an exported graph on ONNX Runtime, without torch."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy
import srsly
from thinc.api import Model, Shim
from thinc.types import Ragged

from ..errors import VivalexError, check_format
from .pieces import Encoder, Pieces

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

FORMAT_VERSION = 1


class OnnxShim(Shim):
    """Holds the graph and the tokenizer as bytes, which pickle, and opens them on first use."""

    def __init__(self, threads: int, graph: bytes = b"", tokenizer_json: str = "") -> None:
        super().__init__(None)
        self.threads = threads
        self.graph = graph
        self.tokenizer_json = tokenizer_json

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxShim, (self.threads, self.graph, self.tokenizer_json)

    @cached_property
    def session(self) -> "InferenceSession":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        if not self.tokenizer_json:
            raise VivalexError("The ONNX encoder has no weights. Load an exported pipeline.")
        return _open_tokenizer(self.tokenizer_json)

    def to_device(self, device_type: str, device_id: int) -> None:
        """The graph always runs on the processor."""

    def to_bytes(self) -> bytes:
        state = {"graph": self.graph, "tokenizer": self.tokenizer_json}
        return srsly.msgpack_dumps({"format_version": FORMAT_VERSION, **state})

    def from_bytes(self, data: bytes) -> Self:
        state: Any = srsly.msgpack_loads(data)
        check_format("The saved encoder", state["format_version"], FORMAT_VERSION)
        self.graph, self.tokenizer_json = state["graph"], state["tokenizer"]
        for opened in ("session", "tokenizer"):
            vars(self).pop(opened, None)
        return self


@lru_cache(maxsize=2)
def _open_tokenizer(tokenizer_json: str) -> "Tokenizer":
    """Encoders with the same pieces share it, since it takes some 20 MB."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(tokenizer_json)
    tokenizer.encode_special_tokens = True  # "<s>" in a note is text
    return tokenizer


def build_onnx_encoder(width: int, threads: int = 1) -> Encoder:
    """An exported encoder, with vectors of this `width`, that runs on so many `threads`."""
    return Model(
        "onnx_encoder",
        _forward,
        dims={"nO": width},
        shims=[OnnxShim(threads)],
        attrs={"get_tokenizer": _get_tokenizer},
    )


def _get_tokenizer(encoder: Any) -> "Tokenizer":
    return encoder.shims[0].tokenizer


def _forward(encoder: Any, batch: list[Pieces], is_train: bool) -> tuple[Ragged, Callable]:
    run = encoder.shims[0].session.run
    inputs, lengths = list(map(_inputs, batch)), [len(pieces.ids) for pieces in batch]
    # One sequence a call: activations are scaled per call, so neighbours would change a result.
    # Calls of a similar length are quicker in a row.
    order = sorted(range(len(batch)), key=lengths.__getitem__)
    vectors = {i: run(None, inputs[i])[0][0] for i in order}
    data = encoder.ops.asarray2f(numpy.concatenate([vectors[i] for i in range(len(batch))]))
    return Ragged(data, encoder.ops.asarray1i(lengths)), _refuse_training


def _inputs(pieces: Pieces) -> dict[str, Any]:
    return {
        "ids": numpy.array([pieces.ids], "int64"),
        "marks": numpy.array([pieces.marks], "int64"),
        "positions": numpy.arange(len(pieces.ids), dtype="int64")[None],
    }


def _refuse_training(d_vectors: Ragged) -> None:
    raise VivalexError(
        "An exported encoder cannot be trained. Freeze this component, or train it from configs/."
    )
