"""Which organism a claim is about."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple, Self

from spacy.tokens import Span

from ..extensions import get_field
from ..schema import ABSENT
from ..taxonomy import Taxonomy
from ..text.sentences import Sentences
from .claims import ResistanceClaim
from .kinds import Fit
from .terms import Terms

_CANDIDATES = 12  # organisms that are tried before a claim
_FURTHEST = 20  # terms from an organism to a claim in its sentence, unless results lie between
_OTHER_SENTENCES = 1  # those without results that may part an organism from its antibiogram
_ATTACHED = ("dash", "open", "colon")
_REPORTING = ("report", "drug", "mechanism", "resistant", "resistance", "susceptible")


class Owner(NamedTuple):
    """A mention or a disease, from term `first` to term `last`."""

    first: int
    last: int
    kb_id: str
    is_absent: bool
    is_one: bool  # as `E. coli` is, and `enterobacterias` is not

    @classmethod
    def of(cls, span: Span, terms: Terms, taxonomy: Taxonomy) -> Self:
        """`span`, placed among `terms`. `taxonomy` describes its id."""
        start, end = terms.words.place(span)
        is_one = span.text[:1].isupper() and taxonomy.roll_up(span.kb_id_, "genus") is not None
        is_absent = get_field(span, "status") == ABSENT
        return cls(terms.at(start), terms.at(end - 1), span.kb_id_, is_absent, is_one)


class Owners:
    """Finds whose a claim is, among `organisms` in reading order. It gives their indices.

    `fit` says how a kind of resistance fits an id.
    """

    def __init__(
        self,
        terms: Terms,
        organisms: list[Owner],
        sentences: Sentences,
        fit: Callable[[str, str], Fit],
    ) -> None:
        self._terms, self._organisms, self._fit = terms, organisms, fit
        self._firsts = [organism.first for organism in organisms]
        self._sentence_starts = sentences.starts
        reporting = set(map(self._sentence_of, terms.having(*_REPORTING)))
        # For each sentence, how many before it give no results.
        self._others = [0, *accumulate(i not in reporting for i in range(len(sentences.starts)))]

    def __call__(self, claim: ResistanceClaim) -> list[int]:
        """The organisms that `claim` is about, of those that it suits."""
        following, organisms = bisect_right(self._firsts, claim.last), self._organisms
        near = range(following - 1, max(following - 1 - _CANDIDATES, -1), -1)
        if claim.column and (header := self._header(near, claim.column[1])):
            return self._suited(claim, [header[claim.column[0]]])
        touching = [i for i in near if organisms[i].last >= claim.first]
        # A mention may be no more than the marker, as `SARM` is.
        markers = [
            i
            for i in touching
            if claim.first <= organisms[i].first and organisms[i].last <= claim.last
        ]
        if holders := [i for i in touching if i not in markers]:
            # A denial in front of the mention is that of the whole organism.
            opens = any(organisms[i].first >= claim.first for i in holders)
            owners = holders if opens or not claim.is_doubted else []
        else:
            earlier = [i for i in near if i not in touching]
            must_touch = claim.is_acronym or bool(markers) and claim.first == claim.last
            owners = self._outside(claim, earlier, following, must_touch)
        if (owners := self._suited(claim, owners)) and owners[0] < following:
            owners += self._also_meant(claim, min(owners))
        return self._with_nested(owners + self._suited(claim, markers))

    def repetitions(self) -> Iterator[tuple[int, int]]:
        """Each organism such as `dicho germen`, and the one that it stands for."""
        for i, organism in enumerate(self._organisms):
            is_repeated = self._terms.has(organism.first - 1, "this")
            if i and is_repeated and self._terms.has(organism.first, "same"):
                yield i, i - 1

    def _sentence_of(self, term: int) -> int:
        return bisect_right(self._sentence_starts, self._terms[term].start) - 1

    def _outside(
        self, claim: ResistanceClaim, earlier: list[int], following: int, must_touch: bool
    ) -> list[int]:
        """The organism just before `claim`, else the one just after, else the nearest before."""
        just_before = [i for i in earlier if self._is_adjacent(i, claim)]
        adjacent = self._suited(claim, just_before)
        if not adjacent and (led := self._suited(claim, self._leads_to(claim, following))):
            return led
        if claim.is_doubted:
            return []
        # An organism that is resistant by nature explains the claim.
        is_explained = bool(self._suited(claim, just_before, Fit.NATURAL))
        return adjacent if must_touch or is_explained else self._nearest(claim, earlier)

    def _suited(
        self, claim: ResistanceClaim, indices: Iterable[int], fit: Fit = Fit.SUITS
    ) -> list[int]:
        ids = ((i, self._organisms[i].kb_id) for i in indices)
        return [i for i, kb_id in ids if any(self._fit(kind, kb_id) is fit for kind in claim.kinds)]

    def _header(self, near: range, columns: int) -> list[int]:
        """The organisms that head a table of so many `columns`."""
        outermost = {self._organisms[i].first: i for i in near}
        header = sorted(outermost.values())[-columns:]
        return header if len(header) == columns else []

    def _is_adjacent(self, i: int, claim: ResistanceClaim) -> bool:
        terms, organism = self._terms, self._organisms[i]
        passing = _ATTACHED if claim.is_acronym else (*_ATTACHED, "close", "producer", "filler")
        reaches = terms.before(claim.first, *passing) <= organism.last
        # `E. coli ESBL-producing Klebsiella` is about the second.
        leads_on = terms.has(claim.last + 1, "dash") and terms.has(claim.last + 2, "producer")
        return reaches and not leads_on and terms.share_line(organism.last, claim.first)

    def _leads_to(self, claim: ResistanceClaim, following: int) -> list[int]:
        """The organism that `claim` stands in front of, as in `MDR-TB`."""
        if following == len(self._organisms):
            return []
        terms, first = self._terms, self._firsts[following]
        passing = ["dash", "close"]
        if not claim.is_acronym:
            passing += ["producer", "positive", "leading", "trait", "mechanism", "open", "acronym"]
        i = terms.after(claim.last, *passing)
        # `ESBL- and KPC-producing Klebsiella`, and `multidrug-resistant, ESBL-producing E. coli`.
        while i < first and terms.has(i, "comma", "conjunction", "drug", "resistant"):
            is_next_claim = terms.has(i + 1, "mechanism", "trait", "drug", "dash")
            if claim.is_acronym or i > claim.last + _FURTHEST:
                break
            if not (is_next_claim or terms.has(i, "resistant")):
                break
            i = terms.after(i, *passing)
        is_near = first <= i and self._sentence_of(claim.last) == self._sentence_of(first)
        return [following] if is_near else []

    def _nearest(self, claim: ResistanceClaim, earlier: list[int]) -> list[int]:
        """The last organism that suits in the sentence, or in the one that its report follows."""
        organisms, sentence_of = self._organisms, self._sentence_of
        own = sentence_of(claim.first)
        if not earlier:
            return []
        sentence = sentence_of(organisms[earlier[0]].last)
        fitting = self._suited(
            claim, (i for i in earlier if sentence_of(organisms[i].last) == sentence)
        )
        if sentence != own:
            fitting = [i for i in fitting if not organisms[i].is_absent]
        if not fitting:
            return []
        last = organisms[fitting[0]].last
        if self._terms.any(max(last, claim.first - _FURTHEST), claim.first, "apart"):
            return []
        if sentence == own:
            is_list = self._terms.any(max(last, claim.first - _FURTHEST), claim.first, *_REPORTING)
            return fitting[:1] if is_list or claim.first - last <= _FURTHEST else []
        is_near = self._others[own] - self._others[sentence + 1] <= _OTHER_SENTENCES
        return fitting[:1] if is_near else []

    def _also_meant(self, claim: ResistanceClaim, owner: int) -> list[int]:
        """The organism that `cepa` stands for, and all those of `ambas productoras de BLEE`."""
        terms, organisms = self._terms, self._organisms
        earlier = range(owner - 1, max(owner - 1 - _CANDIDATES, -1), -1)
        organism = organisms[owner]
        if terms.has(organism.first, "same"):
            own = claim._replace(first=organism.first)
            return self._nearest(own, list(earlier))
        reach = max(organism.first, claim.first - _FURTHEST)
        cues = ("both", "plural") if organism.is_one else ("both",)
        if not terms.any(reach, claim.last + 1, *cues):
            return []
        others, first = [], organism.first
        for i in earlier:
            joint = terms.before(first, "comma", "conjunction", "to", "listed", "filler", "dot")
            if joint > organisms[i].last or not terms.any(joint, first, "comma", "conjunction"):
                break
            others.append(i)
            first = organisms[i].first
        return self._suited(claim, others)

    def _with_nested(self, owners: list[int]) -> list[int]:
        """Add the spans that name the same organism at the same place."""
        organisms, found = self._organisms, set(owners)
        for owner in (organisms[i] for i in owners):
            start = max(bisect_left(self._firsts, owner.first) - 1, 0)
            for i in range(start, min(bisect_right(self._firsts, owner.last), start + _CANDIDATES)):
                other = organisms[i]
                if other.last >= owner.first and other.kb_id == owner.kb_id:
                    found.add(i)
        return sorted(found)
