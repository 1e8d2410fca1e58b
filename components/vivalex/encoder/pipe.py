"""What the trainable components on an encoder have in common."""

from collections.abc import Callable
from typing import Any, ClassVar

from numpy.typing import NDArray
from spacy.pipeline import TrainablePipe
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..lang import Lists
from ..serialize import SavedState
from .devices import is_on_gpu
from .gradients import apply_gradients
from .onnx import OnnxShim
from .pieces import find_encoder

_INPUTS_AT_ONCE = 128
_INPUTS_AT_ONCE_ON_GPU = 1024


class EncoderPipe(SavedState, TrainablePipe):
    """A pipe called `name` whose `model` holds an encoder.

    It saves the model and its `lists`. The `settings` come from the config alone, so that they can
    be overridden at load.
    """

    BUILT: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        scorer: Callable | None,
        settings: Any,
        lists: Lists,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.settings = settings
        self.lists = lists
        self.cfg: dict[str, Any] = {}
        if is_on_gpu(model) and self.is_exported:
            model.to_cpu()  # the head stays beside the graph, so a GPU changes no answer

    @property
    def is_exported(self) -> bool:
        """Whether the encoder is an ONNX graph, which needs no torch and cannot be trained."""
        return bool(self._exported_shims())

    @property
    def inputs_at_once(self) -> int:
        """The most inputs for one call of the model, which holds all their pieces' vectors."""
        return _INPUTS_AT_ONCE_ON_GPU if is_on_gpu(self.model) else _INPUTS_AT_ONCE

    def get_state(self) -> dict[str, Any]:
        return {"model": self.model.to_bytes()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.from_bytes(state["model"])
        self.forget()

    def forget(self) -> None:
        """Drop the cached properties in `BUILT`, after what they were built from has changed."""
        for name in self.BUILT:
            self.__dict__.pop(name, None)

    def run(self, plans: list[list[Any]], rows: Callable[[Any], int]) -> list[list[NDArray]]:
        """The model's output for each input in each document's plan. An input gives `rows` rows.

        A transformer reads the inputs of all `plans` together, sorted by length. An exported model
        reads each document's apart, which is as quick, and keeps its answers exactly the same in
        any batch.
        """
        places = [[(i, j) for j in range(len(plan))] for i, plan in enumerate(plans)]
        if not self.is_exported:
            together = (place for own in places for place in own)
            places = [sorted(together, key=lambda p: len(plans[p[0]][p[1]].pieces.ids))]
        outputs: list[list[Any]] = [[None] * len(plan) for plan in plans]
        for batch in (batch for own in places for batch in minibatch(own, self.inputs_at_once)):
            inputs = [plans[i][j] for i, j in batch]
            output, start = self.model.ops.to_numpy(self.model.predict(inputs)), 0
            for (i, j), count in zip(batch, map(rows, inputs), strict=True):
                outputs[i][j], start = output[start : start + count], start + count
        return outputs

    def set_threads(self, threads: int) -> None:
        """Give ONNX Runtime so many `threads` here. It counts until the first text."""
        for shim in self._exported_shims():
            shim.threads = threads

    def _exported_shims(self) -> list[OnnxShim]:
        return [shim for shim in find_encoder(self.model).shims if isinstance(shim, OnnxShim)]

    def finish_update(self, sgd: Optimizer) -> None:
        """Take one step with the optimizer `sgd`."""
        apply_gradients(self.model, sgd, self.settings.clip, self.settings.head_rate)
