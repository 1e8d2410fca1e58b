"""The `acronym_detector` component."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ...extensions import get_field, set_field
from ...schema import ACRONYM, ACRONYMS
from ...serialize import SavedState
from ...text import words_of
from ..definitions import Definition, DefinitionFinder
from ..definitions.scope import Scope
from ..grammar import Grammar, shipped_lists
from ..inventory import HasInventory
from .finder import AcronymFinder


@Language.factory(
    "acronym_detector",
    assigns=[
        "doc.spans",
        "span._.expansion",
        "span._.expansion_score",
        "span._.expansion_source",
    ],
    requires=[],
    default_config={
        "abbreviations": False,
        "definitions": True,
        "shorthand": True,
        "scorer": {"@scorers": "vivalex.AcronymDetectorScorer.v1"},
    },
    default_score_weights={
        "acronyms_p": None,
        "acronyms_r": None,
        "acronyms_f": 0.0,
        "definitions_p": None,
        "definitions_r": None,
        "definitions_f": 0.0,
    },
)
def make_acronym_detector(
    nlp: Language,
    name: str,
    abbreviations: bool,
    definitions: bool,
    scorer: Callable | None,
    shorthand: bool = True,
) -> "AcronymDetector":
    """Mark acronyms in `doc.spans["acronyms"]`, and expand those that the text defines.

    nlp: Its language picks the inventory and the word lists.
    name: The component's name in the pipeline.
    abbreviations: Also mark units and titles, and shorthand with them.
    definitions: Read the text's definitions.
    scorer: Scores the spans and the definitions.
    shorthand: Also mark clipped, slashed and lower-case forms, such as `tto`, `s/p` and `hta`.
    """
    return AcronymDetector(
        nlp.lang or "xx",
        name,
        abbreviations=abbreviations,
        definitions=definitions,
        shorthand=shorthand,
        scorer=scorer,
    )


class AcronymDetector(SavedState, HasInventory, Pipe):
    """Marks acronyms in `lang`. `make_acronym_detector` describes the other parameters."""

    def __init__(
        self,
        lang: str,
        name: str,
        *,
        abbreviations: bool,
        definitions: bool,
        scorer: Callable | None,
        shorthand: bool = True,
    ) -> None:
        self.lang, self.name, self.scorer = lang, name, scorer
        self.abbreviations, self.definitions, self.shorthand = abbreviations, definitions, shorthand
        self.lists = shipped_lists(lang)
        self._finder: tuple[Any, AcronymFinder] | None = None

    @property
    def finder(self) -> AcronymFinder:
        """Built on first use, and again when the inventory or a setting has changed."""
        inputs = self.inventory, self.abbreviations, self.shorthand
        if self._finder is None or self._finder[0] != inputs:
            ordinary = self.lists.words("ordinary_words.txt")
            self._finder = inputs, AcronymFinder(Grammar(self.lists), ordinary, *inputs)
        return self._finder[1]

    def __call__(self, doc: Doc) -> Doc:
        """Add the acronyms of `doc` to those that it has."""
        words, finder = words_of(doc), self.finder
        text, definitions = words.text, []
        if self.definitions:
            definitions = DefinitionFinder(text, finder.grammar, self.inventory).find()
        places = finder.find(words, definitions)
        scope = Scope(definitions)
        if self.definitions and (terms := finder.terms.find(words, places)):
            scope = Scope([*definitions, *(t for t in terms if not scope.at(t.short, 0))])
        given = list(doc.spans.get(ACRONYMS, ()))
        taken = {index for span in given for index in range(span.start, span.end)}
        marked = [(span, scope.at(span.text, span.end_char)) for span in given]
        found = _whole_tokens(doc, places)
        for _, group in groupby(found, key=lambda each: (each[0].start, each[0].end)):
            (span, start, end), *sharing = group
            if taken.isdisjoint(range(span.start, span.end)):
                # One token of a user's tokenizer may hold two acronyms, and mean neither.
                marked.append((span, None if sharing else scope.at(text[start:end], end)))
                taken.update(range(span.start, span.end))
        for span, definition in marked:
            if definition and get_field(span, "expansion_source") in (None, "inventory"):
                _define(span, definition)
        doc.spans[ACRONYMS] = sorted((span for span, _ in marked), key=lambda span: span.start)
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"inventory": self.inventory_state()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.set_inventory_state(state["inventory"])


def _whole_tokens(doc: Doc, offsets: Iterable[tuple[int, int]]) -> Iterator[tuple[Span, int, int]]:
    for start, end in offsets:
        if span := doc.char_span(start, end, ACRONYM, alignment_mode="expand"):
            yield span, start, end


def _define(span: Span, definition: Definition) -> None:
    set_field(span, "expansion", definition.long)
    set_field(span, "expansion_score", definition.score)
    set_field(span, "expansion_source", "text")
