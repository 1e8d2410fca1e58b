"""What a mention is linked to, and how the link was found."""

from collections.abc import Iterable
from typing import NamedTuple

from ..formats.codes import write_code


class Link(NamedTuple):
    """No ids is an answer too: the training data gives `vacuna` no taxon."""

    ids: tuple[str, ...] = ()
    broader: bool = False
    route: str = "none"
    mentions: int = 0  # in the training data

    def via(self, route: str) -> "Link":
        return self._replace(route=route)

    @property
    def code(self) -> str:
        """The link as LivingNER writes it."""
        return write_code("|".join(self.ids), self.broader)


class Match(NamedTuple):
    """A link for the words from `start` to `end` of a mention."""

    link: Link
    start: int
    end: int


UNLINKED = Link()


def sorted_ids(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(ids), key=lambda taxid: (len(taxid), taxid)))
