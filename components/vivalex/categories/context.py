"""A document's sentences, cues and negated stretches."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress

from spacy.tokens import Doc, Span

from .cues import Hit, shipped_matcher
from .lists import entries, read_lists

_GRAMMAR = {name: frozenset(entries(words)) for name, words in read_lists("grammar").items()}
_LINKING, _ASSERTING = _GRAMMAR["linking"], _GRAMMAR["asserting"]
_TRANSPARENT = _LINKING | _GRAMMAR["transparent"] | {"\n", ":", "(", ")", "/", "-", "•"}
_STOPS = frozenset([".", ";", "!", "?", "\n", "\n\n"])
_NEGATORS = frozenset(["denial", "negation"])
_EXPOSURES = frozenset(["keep", "contact", "injury", "eat"])
_ALTERNATIVES = frozenset(["ni", "o", "u"])
_CONTINUING = _ALTERNATIVES | {"de", "del", "con", "por", "y"}
# In tokens. These keep the time linear in a table or list that has no sentence end.
_SENTENCE_REACH = 60
_NEGATION_REACH = 40


class Context:
    """Positions count tokens other than spaces, so that odd spacing changes no distance."""

    def __init__(self, doc: Doc, mentions: Iterable[Span]) -> None:
        self._doc = doc
        matcher = shipped_matcher()
        words = matcher.words(doc)
        self._tokens = list(compress(range(len(words)), words))
        self.words = list(filter(None, words))
        self.in_mention = {i for span in mentions for i in range(*self.place(span))}
        self._hits = list(matcher.hits(self.words))
        self._starts = [hit.start for hit in self._hits]
        self._hit_at = dict(zip(self._starts, self._hits, strict=True))
        self._places: dict[str, list[int]] = defaultdict(list)
        for start, _, cues in self._hits:
            for cue in cues:
                self._places[cue].append(start)
        self._stops = [
            i for i, word in enumerate(self.words) if word in _STOPS and self._ends_sentence(i)
        ]
        self._negated: set[int] = set()
        for hit in self._hits:
            if hit.cues & _NEGATORS and hit.start not in self.in_mention:
                self._negated.update(self._scope(hit))

    def place(self, span: Span) -> tuple[int, int]:
        return bisect_left(self._tokens, span.start), bisect_left(self._tokens, span.end)

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        before, after = bisect_left(self._stops, start), bisect_left(self._stops, end)
        first = self._stops[before - 1] + 1 if before else 0
        last = self._stops[after] if after < len(self._stops) else len(self.words)
        return max(first, start - _SENTENCE_REACH), min(last, end + _SENTENCE_REACH)

    def hits(self, start: int, end: int) -> list[Hit]:
        return self._hits[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def affirmed(self, start: int, end: int) -> list[Hit]:
        return [hit for hit in self.hits(start, end) if hit.start not in self._negated]

    def affirms(self, cue: str, start: int, end: int) -> bool:
        places = self._places[cue]
        return not self._negated.issuperset(
            places[bisect_left(places, start) : bisect_right(places, end - 1)]
        )

    def is_negated(self, start: int, end: int) -> bool:
        return start in self._negated or self._is_answered_no(end)

    def _is_answered_no(self, end: int) -> bool:
        """A form's "Contacto con perros o gatos: no"."""
        while end in self.in_mention or self._word(end) in (",", "y", "o", "/"):
            end += 1
        return (
            self._word(end) in (":", "?")
            and self._word(end + 1) in _GRAMMAR["denying_answers"]
            and not self._word(end + 2).isalpha()
        )

    def _word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def _ends_sentence(self, i: int) -> bool:
        word, before, after = self.words[i], self._word(i - 1), self._word(i + 1)
        if i in self.in_mention:
            return False
        if word == ".":
            is_decimal = before.isdigit() and after.isdigit()
            return not is_decimal and before not in _GRAMMAR["abbreviations"]
        if word == "\n":
            # A line that was only wrapped goes on in lower case, or breaks beside a linking word.
            wrapped = before in _LINKING or before in (",", ":") or after in _CONTINUING
            return not (
                wrapped or (after.isalpha() and self._doc[self._tokens[i + 1]].text.islower())
            )
        return True

    def _opens_exposure(self, i: int) -> bool:
        """As "por" does in "herida sin infección por mordedura de gato"."""
        hit = self._hit_at.get(i + 1) or self._hit_at.get(i + 2)
        return (
            self.words[i] in ("con", "por")
            and not self._word(i - 1).startswith("compatible")
            and i + 1 not in self.in_mention
            and bool(hit and hit.cues & _EXPOSURES)
        )

    def _scope(self, negator: Hit) -> Iterable[int]:
        """A denial runs to the next statement. A plain negation stops at a word of its own
        ("sin fiebre"), and takes up again in a list of alternatives ("sin fiebre o picaduras")."""
        words, is_denial = self.words, "denial" in negator.cues
        end = min(self.sentence(negator.start, negator.end)[1], negator.end + _NEGATION_REACH)
        reaching, adjacent, cue_end = True, True, 0
        for i in range(negator.end, end):
            word, hit = words[i], self._hit_at.get(i)
            if i in self.in_mention:
                adjacent = False
            elif (hit and "scope_end" in hit.cues) or (word in _ASSERTING and not adjacent):
                return
            elif word in _ALTERNATIVES:
                reaching = adjacent = True
            elif word in (",", "y", "e"):
                adjacent = False
                in_list = i - 1 in self.in_mention and i + 1 in self.in_mention
                reaching = (reaching and in_list) or (
                    word == "," and not _ALTERNATIVES.isdisjoint(words[i:end])
                )
            elif self._opens_exposure(i):
                reaching = False
            elif hit and not hit.cues & {"not_found", "complication"}:
                cue_end = hit.end
            elif i >= cue_end and word not in _TRANSPARENT:
                reaching = adjacent = False
            if reaching or is_denial:
                yield i
