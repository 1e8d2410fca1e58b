"""What the trainable components on an encoder have in common."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..serialize import SavedState
from .gradients import apply_gradients
from .onnx import OnnxShim
from .pieces import find_encoder


class EncoderPipe(TrainablePipe):
    """Saves its model and `get_state()`. Settings come from the config alone, so they can be
    overridden at load."""

    FORMAT_VERSION = 1

    def __init__(
        self, vocab: Vocab, model: Model, name: str, scorer: Callable | None, settings: Any
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.settings = settings
        self.cfg: dict[str, Any] = {}

    def get_state(self) -> dict[str, Any]:
        return {"model": self.model.to_bytes()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.from_bytes(state["model"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return SavedState.to_bytes(self)  # type: ignore[arg-type]

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return SavedState.from_bytes(self, bytes_data)  # type: ignore[type-var]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        SavedState.to_disk(self, path)  # type: ignore[arg-type]

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return SavedState.from_disk(self, path)  # type: ignore[type-var]

    def set_threads(self, threads: int) -> None:
        """ONNX Runtime's threads for this component. It counts until the first text."""
        for shim in find_encoder(self.model).shims:
            if isinstance(shim, OnnxShim):
                shim.threads = threads

    def finish_update(self, sgd: Optimizer) -> None:
        apply_gradients(self.model, sgd, self.settings.clip, self.settings.head_rate)
