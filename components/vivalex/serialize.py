"""Saving for components whose whole state is plain values and arrays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly

from .errors import check_format


class SavedState:
    """Gives a component spaCy's four serialization methods, with a format version."""

    FORMAT_VERSION: ClassVar[int] = 1

    def get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"format_version": self.FORMAT_VERSION, **self.get_state()})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state: Any = srsly.msgpack_loads(bytes_data)
        version = state.pop("format_version", None)
        check_format(f"The saved {type(self).__name__}", version, self.FORMAT_VERSION)
        self.set_state(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / "state").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "state").read_bytes())
