"""The span groups and extension attributes through which the components meet."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

ACRONYMS = "acronyms"
LIVING = "living"
SPECIES = "SPECIES"
HUMAN = "HUMAN"
HUMAN_ID = "9606"
CATEGORIES = ("isPet", "isAnimalInjury", "isFood", "isNosocomial")


def _key(name: str, owner: Doc | Span) -> Any:
    if isinstance(owner, Doc):
        return ("._.", name, None, None)
    return ("._.", name, owner.start_char, owner.end_char)


def _as_lists(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_lists(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_lists(item) for key, item in value.items()}
    return value


def _get(name: str, empty: Callable[[], Any], owner: Doc | Span) -> Any:
    value = owner.doc.user_data.get(_key(name, owner))
    return empty() if value is None else _as_lists(value)


def _set(name: str, owner: Doc | Span, value: Any) -> None:
    owner.doc.user_data[_key(name, owner)] = value


def _container(name: str, empty: Callable[[], Any]) -> dict[str, Any]:
    """Accessors that give lists back, although a DocBin stores tuples. They pickle, for spawn."""
    return {"getter": partial(_get, name, empty), "setter": partial(_set, name)}


def _register() -> None:
    for name in ("expansion", "expansion_score", "expansion_source"):
        Span.set_extension(name, default=None, force=True)
    Span.set_extension("taxon_is_broader", default=False, force=True)
    for name in ("expansion_candidates", "taxa", "categories"):
        Span.set_extension(name, **_container(name, list), force=True)
    Doc.set_extension("category_taxa", **_container("category_taxa", dict), force=True)


_register()
