"""The format version of a file that a spreadsheet or another program may have rewritten."""

import re

from ..errors import VivalexError, check_format

_WHOLE = re.compile(r"\s*([0-9]{1,9})(?:[.,]0+)?\s*")


def read_version(written: object, supported: int, where: str) -> int:
    """1, 1.0 and "1" are one version."""
    whole = _WHOLE.fullmatch(str(written))
    if not whole:
        raise VivalexError(
            f"{where}: format_version is {str(written)[:40]!r}. Write {supported} there."
        )
    check_format(f"{where}: the entry", int(whole[1]), supported)
    return int(whole[1])
