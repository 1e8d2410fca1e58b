"""`species_ner`: finds SPECIES and HUMAN mentions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import filter_spans
from thinc.api import Model, Optimizer

from ..encoder import DEFAULT_ENCODER, Speller
from ..encoder.pipe import EncoderPipe
from ..formats.aliases import read_alias_labels
from ..lang import DEFAULT_LANGUAGE, Lists
from ..lang.check import LanguageCheck
from ..schema import HUMAN, LIVING, SPECIES
from ..taxonomy import taxonomy_of
from ..text import Words, words_of
from . import decoding
from .counts import Lexicon
from .decoding import Mention
from .edges import Edges
from .examples import GoldWindow, WindowSampler
from .first_pass import FirstPass
from .joining import JoinedWords
from .names import LatinNames, Plurals, common_hints, read_names
from .overrides import UserNames, follow_definitions, other_senses
from .planner import Planner
from .settings import TaggerSettings
from .variants import Variants

_KNOWN = 20.0  # the logit of a tag that needs no network
_OTHER_SENSE = 4.0  # the logit against an acronym whose sense is not living


@Language.factory(
    "species_ner",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "model": {
            "@architectures": "vivalex.WordTagger.v1",
            "encoder": DEFAULT_ENCODER,
            "pooling": "mean",
        },
        "scorer": {"@scorers": "vivalex.SpeciesScorer.v1"},
        **asdict(TaggerSettings()),
    },
    default_score_weights={"living_f": 1.0, "living_p": 0.0, "living_r": 0.0},
)
def make_species_ner(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    fold: bool,
    first_pass: bool,
    first_pass_threshold: float,
    before: int,
    after: int,
    window: int,
    best_path: bool,
    threshold: float,
    mend_edges: bool,
    nested: bool,
    drop_trivial: bool,
    follow_acronyms: bool,
    mark_seen: bool,
    mark_shape: bool,
    swap_rate: float,
    clip: float,
    head_rate: float,
) -> "SpeciesRecognizer":
    """Make the component that finds species and people.

    nlp, name: The pipeline, whose language picks the word lists, and the component's name in it.
    model: Gives tag logits for the words of each window.
    scorer: Scores examples in `nlp.evaluate`.
    fold: Show the encoder lower-case words without accents.
    first_pass: Read only the words around likely mentions, and not every sentence.
    first_pass_threshold: How living an unknown word must look to be read.
    before, after: Words read around each likely mention.
    window: Most word pieces in one window.
    best_path: Repair an impossible tag sequence, and not drop its inside tags.
    threshold: Least probability of a mention with just its boundaries.
    mend_edges: Complete binomials and serogroups, and trim dangling words.
    nested: Also give mentions inside other mentions.
    drop_trivial: Drop a mention made only of stop words, numbers and punctuation.
    follow_acronyms: Let a definition in the text decide whether an acronym is a mention.
    mark_seen: In training, mark the phrases that are mentions in other cases.
    mark_shape: In training, mark letter case, line starts and known epithets.
    swap_rate: In training, the share of mentions swapped for another name of their kind.
    clip: In training, the limit on the global gradient norm.
    head_rate: In training, the head's learning rate as a multiple of the backbone's.
    """
    given = locals()
    settings = TaggerSettings(**{key: given[key] for key in asdict(TaggerSettings())})
    return SpeciesRecognizer(nlp, model, name, scorer, settings)


class SpeciesRecognizer(EncoderPipe):
    """Writes `doc.spans["living"]` and `doc.ents`. `make_species_ner` has the parameters."""

    BUILT = ("planner", "_edges", "_user_names", "_check_language")

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        scorer: Callable | None,
        settings: TaggerSettings,
    ) -> None:
        lists = Lists.shipped(nlp.lang or DEFAULT_LANGUAGE, "species", "text")
        super().__init__(nlp.vocab, model, name, scorer, settings, lists)
        self.lexicons = {lists.lang: Lexicon(FirstPass(), {}, {}, {})}
        self.latin, self.reads_shapes = LatinNames(), settings.mark_shape
        self.aliases: dict[str, str | None] = {}
        self._training: dict[str, tuple[WindowSampler, Planner]] = {}
        for label in self.labels:
            nlp.vocab.strings.add(label)

    @property
    def labels(self) -> tuple[str, ...]:
        return (HUMAN, SPECIES)

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that it was trained on."""
        return tuple(self.lexicons)

    def add_aliases(self, path: str | Path) -> None:
        """Make each name in the table at `path` a mention, or none if its `taxid` is `never`."""
        self.aliases |= read_alias_labels(path)
        self.forget()

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        """The mentions of each of `docs`, as character offsets."""
        docs = list(docs)
        texts = [JoinedWords(words_of(doc), self.planner, self._edges.prefixes) for doc in docs]
        found = []
        for doc, text, logits in zip(docs, texts, self._logits(texts), strict=True):
            if self.settings.follow_acronyms and self.reads_shapes:
                places = other_senses(doc, words_of(doc), self.planner)
                logits[[text.place(i) for i in places], 0] += _OTHER_SENSE
            mentions = list(map(text.restore, self._decode(doc, text.joined, logits)))
            found.append(self._overrule(doc, mentions))
        return found

    def set_annotations(self, docs: Iterable[Doc], found: list[list[Mention]]) -> None:
        """Add what `predict` has `found` to `docs`. Spans and entities already there stay."""
        for doc, mentions in zip(docs, found, strict=True):
            spans = (doc.char_span(*mention, alignment_mode="expand") for mention in mentions)
            unique = {(s.start, -s.end): s for s in [*spans, *doc.spans.get(LIVING, ())] if s}
            doc.spans[LIVING] = ordered = [unique[key] for key in sorted(unique)]
            entities = doc.ents
            taken = {i for entity in entities for i in range(entity.start, entity.end)}
            free = [span for span in ordered if taken.isdisjoint(range(span.start, span.end))]
            doc.set_ents([*entities, *filter_spans(free)])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from `examples`, add to `losses`, and step with `sgd`. The encoder's config sets
        the dropout, not `drop`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        drawn = [pair for example in examples for pair in self._draw(example.reference)]
        if not drawn:
            return losses
        gold = [each for _, each in drawn]
        logits, backprop = self.model.begin_update([each.window for each in gold])
        loss, errors = self.get_loss(gold, logits)
        backprop(self.model.ops.asarray2f(errors / len(errors)))
        if sgd:
            self.finish_update(sgd)
        starts = numpy.cumsum([0, *(len(each.targets) for each in gold[:-1])])
        worst = numpy.maximum.reduceat(abs(errors).max(1), starts).tolist()
        for (sampler, each), error in zip(drawn, worst, strict=True):
            sampler.record(each.window, error)
        losses[self.name] += loss
        return losses

    def get_loss(self, gold: Any, logits: Any) -> tuple[float, Any]:
        """The squared error of the `logits` of the `gold` windows, and each word's gradient."""
        chances = decoding.probabilities(self.model.ops.to_numpy(logits))
        targets, counted = (numpy.vstack(part) for part in list(zip(*gold, strict=True))[1:])
        errors = (chances - targets) * counted
        return float((errors**2).sum()), errors

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        names: Path | None = None,
    ) -> None:
        """Count the words of `get_examples()`, by each one's `user_data["lang"]` or the pipeline's.

        `names` is a table of known organisms and people, for hints and for swapping.
        """
        docs: dict[str, list[Doc]] = defaultdict(list, {self.lists.lang: []})
        for example in get_examples():
            docs[self._language_of(example.reference)].append(example.reference)
        self.model.initialize()
        self.lexicons, self._training, self.reads_shapes = {}, {}, self.settings.mark_shape
        for lang, own in docs.items():
            known = read_names(Path(names), lang) if names else {}
            plural = Plurals(self.lists.in_language(lang))
            sampler = WindowSampler(own, Variants(known, plural))
            if not self.lexicons:
                self.latin = LatinNames.from_names(known)
            hints = common_hints(known, plural)
            self.lexicons[lang] = Lexicon.fit(sampler.counts, hints, self.settings.mark_seen)
            self._training[lang] = sampler, self._planner_of(lang)
        self.forget()

    def get_state(self) -> dict[str, Any]:
        (lang, first), *others = ((lang, each.get_state()) for lang, each in self.lexicons.items())
        first["gazetteer"] |= self.latin.get_state()
        return {
            **super().get_state(),
            **first,
            "lang": lang,
            "other_languages": dict(others),
            "reads_shapes": self.reads_shapes,
            "aliases": self.aliases,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        lexicons = {state.get("lang", DEFAULT_LANGUAGE): state, **state.get("other_languages", {})}
        self.lexicons = {lang: Lexicon.from_state(each) for lang, each in lexicons.items()}
        self.latin = LatinNames(
            state["gazetteer"]["genera"], state["gazetteer"].get("epithets", b"")
        )
        self.reads_shapes, self.aliases = state.get("reads_shapes", False), state.get("aliases", {})
        self._training = {}

    @cached_property
    def planner(self) -> Planner:
        """Says which words of a text in the pipeline's language the network reads."""
        return self._planner_of(self.lists.lang)

    @cached_property
    def _edges(self) -> Edges:
        return Edges(self.lists, self.planner)

    @cached_property
    def _user_names(self) -> UserNames:
        return UserNames(self.aliases, self.planner.lexicon.first_pass.plain)

    @cached_property
    def _check_language(self) -> LanguageCheck:
        return LanguageCheck(self.lists)

    def _planner_of(self, lang: str) -> Planner:
        lexicon = self.lexicons.get(lang) or next(iter(self.lexicons.values()))
        return Planner(Speller(self.model), self.settings, lexicon, self.latin, self.reads_shapes)

    def _language_of(self, doc: Doc) -> str:
        return doc.user_data.get("lang") or self.lists.lang

    def _draw(self, doc: Doc) -> list[tuple[WindowSampler, GoldWindow]]:
        lang = self._language_of(doc)
        if lang not in self._training:  # training goes on from a saved pipeline
            sampler = WindowSampler((), Variants({}, Plurals(self.lists)))
            self._training[lang] = sampler, self._planner_of(lang)
        sampler, planner = self._training[lang]
        return [(sampler, window) for window in sampler.windows(doc, planner)]

    def _logits(self, texts: list[JoinedWords]) -> list[NDArray]:
        """For each of `texts`, a row for each word."""
        plans = [self.planner.plan(text.text, self._sentences(text)) for text in texts]
        outputs = self.run([windows for windows, _ in plans], lambda w: len(w.word_lengths))
        found = []
        for text, (windows, settled), rows in zip(texts, plans, outputs, strict=True):
            logits = numpy.zeros((len(text.text.words), decoding.OUTPUTS), "float32")
            logits[:, 0] = _KNOWN
            for position, tag in settled.items():
                logits[position, 0], logits[position, tag] = 0, _KNOWN
            for (_, _, start, core), own in zip(windows, rows, strict=True):
                logits[core.start : core.stop] = own[core.start - start : core.stop - start]
            found.append(logits)
        return found

    def _sentences(self, text: JoinedWords) -> Iterable[tuple[int, int]]:
        yield from self.lists.sentences.split(text.joined)

    def _decode(self, doc: Doc, text: Words, logits: NDArray) -> list[Mention]:
        settings, edges, words = self.settings, self._edges, text.words
        if settings.mend_edges:
            lines = text.line_breaks if self.reads_shapes else ()
            edges.join_binomials(words, logits, taxonomy_of(doc.vocab), lines)
        found = list(
            decoding.decode(
                logits,
                best_path=settings.best_path,
                nested=settings.nested,
                threshold=settings.threshold,
            )
        )
        if settings.mend_edges:
            found = [edges.mended(mention, words) for mention in found]
            found += list(edges.lone_epithets(found, words))
            found += list(edges.tested_diseases(found, text))
        if settings.drop_trivial:
            found = [m for m in found if not edges.is_trivial(words[m.start : m.end])]
        return list(dict.fromkeys(found))

    def _overrule(self, doc: Doc, found: list[Mention]) -> list[Mention]:
        words = words_of(doc)
        self._check_language(words)
        if self.settings.follow_acronyms:
            found = follow_definitions(doc, found, words)
        found = self._user_names.apply(found, words)
        return [Mention(*words.characters(start, end), label) for start, end, label in found]
