"""A bound for caches that are plain dicts, which unlike `lru_cache` pickle with their component."""

from typing import TypeVar

Value = TypeVar("Value")

_MAX_ENTRIES = 50_000
_MAX_KEY_LENGTH = 40


def remember(cache: dict[str, Value], key: str, value: Value) -> Value:
    """A full cache is emptied, and a long key is not kept."""
    if len(key) <= _MAX_KEY_LENGTH:
        if len(cache) >= _MAX_ENTRIES:
            cache.clear()
        cache[key] = value
    return value
