"""What goes into an encoder, whichever engine runs it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from thinc.api import Model
from thinc.types import Floats2d, Ragged

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MARKS = 32


@dataclass(frozen=True)
class Pieces:
    """One sequence of word pieces.

    Each piece has a mark below `MARKS`, whose learned vector is added to its embedding; mark 0
    adds nothing. `noise` is added too, in adversarial training.
    """

    ids: list[int]
    marks: list[int]
    noise: Floats2d | None = None


# Backpropagating through an encoder gives the gradient of its input embeddings, as a Ragged.
Encoder = Model[list[Pieces], Ragged]


def find_encoder(model: Model) -> Encoder:
    return next(node for node in model.walk() if "get_tokenizer" in node.attrs)


def get_tokenizer(model: Model) -> "Tokenizer":
    encoder = find_encoder(model)
    return encoder.attrs["get_tokenizer"](encoder)


def boundary_ids(tokenizer: "Tokenizer") -> tuple[int, int]:
    """The pieces that open and close a sequence."""
    ids = tokenizer.encode("").ids
    return ids[0], ids[-1]
