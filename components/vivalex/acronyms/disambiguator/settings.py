"""The settings of `acronym_disambiguator`, and the weights that come with its lists."""

from dataclasses import dataclass
from math import inf
from typing import Self

from ...lang import Lists


@dataclass(frozen=True)
class Settings:
    """`make_acronym_disambiguator` describes each."""

    threshold: float = 0.5
    translate: bool = False
    prior_weight: float = 1.0
    neighbour_weight: float = 0.2
    temperature: float = 1.4
    unknown_sense: float = 0.05
    trusted_chance: float = 0.9
    trusted_count: int = 10
    document_weight: float = 0.5
    rivals: int = 3
    pad_to: int = 2
    fit_weight: float = 0.5
    adversarial_weight: float = 0.0
    adversarial_size: float = 1e-3
    child_tuning: float = 1.0
    clip: float = 1.0
    head_rate: float = 10.0
    cue_weight: float = 1.0
    wide_share: float = 0.0


@dataclass(frozen=True)
class Weights:
    """The values in `weights.tsv`. Without that list every use has the same doubt.

    The doubt is the chance that the inventory lacks a use's sense. Its log odds are those of the
    setting `unknown_sense`, plus the first seven weights times what they name.
    """

    bias: float = 0.0
    log_count: float = 0.0  # of the acronym's senses together
    letters: float = 0.0  # of the acronym, up to five
    neighbours: float = 0.0  # their support for the listed senses
    cues: float = 0.0  # likewise
    was_read: float = 0.0  # 1 once the model has read the use
    fit: float = -1.0  # the model's log odds that a listed sense fits
    common_doubt: float = 1.0  # below it, a likely sense of `trusted_count` uses needs no model
    rare_doubt: float = 0.0  # below it, no likely sense does
    settled_doubt: float = 0.0  # below it, an only sense needs no look at its context
    hopeless_doubt: float = 1.0  # above it, the model could not lift a sense to an answer
    least_share: float = 0.01  # the model reads no sense that is less likely, against the best
    max_questions: float = inf  # about one acronym in a document; its other uses follow those
    user_is_sure: float = 0.0  # 1 never doubts a user's only sense
    lower_capitals: float = 0.0  # 1 shows the model text in capitals in lower case

    @classmethod
    def from_lists(cls, lists: Lists) -> Self:
        """The weights among a component's `lists`."""
        return cls(**{row["name"]: float(row["value"]) for row in lists.rows("weights.tsv")})
