"""The settings of `species_ner`, with their defaults."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    fold: bool = True
    first_pass: bool = True
    first_pass_threshold: float = 0.1
    before: int = 5
    after: int = 7
    window: int = 96
    best_path: bool = True
    threshold: float = 0.5
    nested: bool = True
    drop_trivial: bool = True
    follow_acronyms: bool = True
    mark_seen: bool = True
    swap_rate: float = 0.25
    clip: float = 1.0
    head_rate: float = 3.0
