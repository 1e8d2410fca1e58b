"""Making names unique, in flat memory."""

import sqlite3
from collections.abc import Callable


class UniqueNames:
    """The second `a` becomes `a~2`. Names with equal keys count as one name."""

    def __init__(self, key: Callable[[str], str] = str) -> None:
        self._key = key
        # Without a file name, SQLite spills to a temporary file of its own.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE names (name TEXT PRIMARY KEY, uses INT) WITHOUT ROWID")

    def claim(self, name: str) -> str:
        claimed = name
        while (uses := self._use(name)) > 1:
            claimed = f"{name}~{uses}"
            if self._use(claimed) == 1:
                break
        return claimed

    def close(self) -> None:
        self._db.close()

    def _use(self, name: str) -> int:
        key = [self._key(name)]
        self._db.execute(
            "INSERT INTO names VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET uses = uses + 1", key
        )
        return self._db.execute("SELECT uses FROM names WHERE name = ?", key).fetchone()[0]
