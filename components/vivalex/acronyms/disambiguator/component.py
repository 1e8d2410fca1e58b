"""`acronym_disambiguator`: chooses among an acronym's senses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, Optimizer, set_dropout_rate

from ...encoder import DEFAULT_ENCODER
from ...encoder.gradients import keep_child_gradients
from ...encoder.pipe import EncoderPipe
from ...errors import VivalexError
from ...extensions import get_field, set_field
from ...lang import DEFAULT_LANGUAGE
from ...schema import ACRONYMS
from ...text import words_of
from ..grammar import Grammar, shipped_lists
from ..inventory import HasInventory, Sense
from .cues import Cues
from .decision import MIN_PRIOR, NO_ANSWER, Answer, Decision, Use, is_settled
from .features import feature_names
from .loss import RIVALS_MAY_FIT, choice_and_fit_loss, resist_perturbation, sample_candidates
from .neighbours import NeighbourCounts, read_examples
from .questions import Question
from .settings import Settings, Weights
from .spelt_out import SpeltOut, WordPairs

_MAX_SENSES = 12


@Language.factory(
    "acronym_disambiguator",
    requires=["doc.spans"],
    assigns=["span._.expansion", "span._.expansion_score", "span._.expansion_source"],
    default_config={
        "model": {
            "@architectures": "vivalex.MultiChoice.v1",
            "encoder": DEFAULT_ENCODER,
            "input": "in_place",
            "before": 60,
            "after": 45,
            "pooling": "mean",
            "adapter": 0.0,
            "spelling_features": True,
        },
        "scorer": {"@scorers": "vivalex.ExpansionScorer.v1"},
        **asdict(Settings()),
    },
    default_score_weights={
        "expansion_f": 1.0,
        "expansion_p": 0.0,
        "expansion_r": 0.0,
        "expansion_accuracy": 0.0,
    },
)
def make_acronym_disambiguator(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    threshold: float,
    translate: bool,
    prior_weight: float,
    neighbour_weight: float,
    temperature: float,
    unknown_sense: float,
    trusted_chance: float,
    trusted_count: int,
    document_weight: float,
    rivals: int,
    pad_to: int,
    fit_weight: float,
    adversarial_weight: float,
    adversarial_size: float,
    child_tuning: float,
    clip: float,
    head_rate: float,
    cue_weight: float = 1.0,
    wide_share: float = 0.0,
) -> "AcronymDisambiguator":
    """Choose a sense for each span in `doc.spans["acronyms"]` that the text does not define.

    nlp: Its language picks the inventory.
    name: The component's name in the pipeline.
    model: Gives a choice logit and a fit logit for each candidate.
    scorer: Scores the expansions.
    threshold: The least score for an answer.
    translate: Answer in the inventory's language, not in the words behind the letters.
    prior_weight: The weight of the senses' frequencies.
    neighbour_weight: The weight of the words that usually surround each sense.
    temperature: Divides the model's logits.
    unknown_sense: The chance, before any context, that the inventory lacks the sense.
    trusted_chance, trusted_count: A sense this likely, and this common, needs no model.
    document_weight: How far an acronym's other uses replace its senses' frequencies.
    rivals: Wrong senses sampled for a training example, or 0 for all.
    pad_to: Pad its candidates to so many, with other acronyms' expansions.
    fit_weight: The weight of the loss that teaches abstaining.
    adversarial_weight, adversarial_size: The weight and radius of adversarial training.
    child_tuning: The chance that a gradient entry is kept.
    clip: The limit on the global gradient norm.
    head_rate: The head's learning rate, as a multiple of the backbone's.
    cue_weight: The weight of the listed words that point to a sense.
    wide_share: The share of training examples that the model reads with twice the context.
    """
    given = locals()
    settings = Settings(**{key: given[key] for key in asdict(Settings())})
    return AcronymDisambiguator(nlp, model, name, scorer, settings)


class AcronymDisambiguator(EncoderPipe, HasInventory):
    """Expands acronyms. `make_acronym_disambiguator` describes the parameters and `settings`."""

    BUILT = ("cues", "weights", "term_pairs")

    def __init__(
        self, nlp: Language, model: Model, name: str, scorer: Callable | None, settings: Settings
    ) -> None:
        self.lang = nlp.lang or "xx"
        super().__init__(nlp.vocab, model, name, scorer, settings, shipped_lists(self.lang))
        self.neighbours: dict[str, NeighbourCounts] = {}  # by language
        self._negatives: dict[str, None] = {}  # every expansion that training has met

    @cached_property
    def cues(self) -> Cues:
        """The words that point to each sense."""
        return Cues(self.lists, self.inventory.linking)

    @cached_property
    def term_pairs(self) -> WordPairs | None:
        """Compares senses with a note's words, if the lists say how its terms are built."""
        links = Grammar(self.lists).term_links
        return WordPairs(links) if links else None

    @cached_property
    def weights(self) -> Weights:
        """What decides when to abstain, and when to run the model."""
        return Weights.from_lists(self.lists)

    def predict(self, docs: Iterable[Doc]) -> list[list[Answer]]:
        """An answer for each acronym of `docs` that its text does not define."""
        spans = [(doc, _undefined(doc)) for doc in docs]
        plans = [list(self.plan(*each)) for each in spans]
        decided = self.decide([decision for plan in plans for _, decision in plan])
        answers = [[NO_ANSWER] * len(own) for _, own in spans]
        for plan, own in zip(plans, answers, strict=True):
            for places, _ in plan:
                for i, answer in zip(places, next(decided), strict=True):
                    own[i] = answer
        return answers

    def plan(self, doc: Doc, spans: list[Span]) -> Iterator[tuple[list[int], Decision]]:
        """A decision for each acronym among the `spans` of `doc`, with the places of its uses."""
        words = words_of(doc)
        groups: dict[Any, dict[int, Use]] = defaultdict(dict)
        sentences = self.lists.sentences(doc, spans) if spans and self.cues else None
        counts = self.neighbours.get(self.lang) or self.neighbours.get(DEFAULT_LANGUAGE)
        in_full = self.term_pairs and SpeltOut(words, self.term_pairs)
        for i, span in enumerate(spans):
            if not (senses := self._senses(words.text, span)):
                continue
            question, is_heading = _question(words.text, span, senses), False
            neighbours = cues = numpy.zeros(len(senses))
            if not is_settled(senses, question.acronym, self.settings, self.weights):
                if sentences and (place := words.place(span))[0] < place[1]:
                    found = self.cues.around(words, sentences, *place)
                    evidence = self.cues.evidence(found, question.candidates)
                    is_heading = found.is_heading
                    if in_full and not is_heading:
                        evidence = in_full.add_to(evidence, question.candidates)
                    cues = self.settings.cue_weight * numpy.array(evidence)
                if counts and not is_heading:  # a heading's neighbours are other sections
                    neighbours = self.settings.neighbour_weight * counts.evidence(question)
                if self.weights.lower_capitals:
                    question = question.without_capitals()
            # A heading says nothing about the same letters elsewhere, or about the next heading.
            groups[senses, i if is_heading else None][i] = Use(question, neighbours, cues)
        for (senses, _), uses in groups.items():
            settings, weights = self.settings, self.weights
            if senses[0].is_given:  # whoever gave the senses says that one of them is right
                settings = replace(settings, threshold=0.0, unknown_sense=0.0)
                # Their frequencies are unknown, so only the model can rule one out.
                weights = replace(weights, least_share=Weights.least_share)
            yield list(uses), Decision(senses, list(uses.values()), settings, weights)

    def decide(self, decisions: list[Decision]) -> Iterator[list[Answer]]:
        """The answers of each of the `decisions`, after one pass of the model for them all."""
        logits = self._logits([question for each in decisions for question in each.questions])
        return (each.answers([next(logits) for _ in each.questions]) for each in decisions)

    def _logits(self, questions: list[Question]) -> Iterator[NDArray]:
        # The model reads an input once a batch, so questions that may share one stay together.
        order = sorted(range(len(questions)), key=lambda i: _likeness(questions[i]))
        found: dict[int, NDArray] = {}
        for places in minibatch(order, self.inputs_at_once):
            batch = [questions[i] for i in places]
            logits = self.model.ops.to_numpy(self.model.predict(batch)).astype("float64")
            ends = list(accumulate(len(question.candidates) for question in batch[:-1]))
            found.update(zip(places, numpy.split(logits, ends), strict=True))
        return (found[i] for i in range(len(questions)))

    def _senses(self, text: str, span: Span) -> tuple[Sense, ...]:
        if given := sorted(set(get_field(span, "expansion_candidates") or ())):
            return tuple(
                Sense(expansion, 1 / len(given), 0, "", is_given=True) for expansion in given
            )
        senses = self.inventory.senses_at(text, span.start_char, span.end_char)
        return tuple(
            sense if self.weights.user_is_sure else sense._replace(is_given=False)
            for rank, sense in enumerate(senses)
            if rank < _MAX_SENSES
            and sense.prior >= MIN_PRIOR * senses[0].prior
            or self.cues.has(sense.expansion)
        )

    def set_annotations(self, docs: Iterable[Doc], answers: list[list[Answer]]) -> None:
        """Write the `answers` of `predict` on the spans of `docs`."""
        for doc, own in zip(docs, answers, strict=True):
            for span, (expansion, score) in zip(_undefined(doc), own, strict=True):
                set_field(span, "expansion", expansion)
                set_field(span, "expansion_score", score)
                set_field(span, "expansion_source", None if expansion is None else "inventory")

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from `examples` with dropout `drop`, step with `sgd`, and add to `losses`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        asked = [pair for example in examples for pair in self._gold_questions(example.reference)]
        self._negatives.update((sense, None) for question, _ in asked for sense in question.known)
        pool = list(self._negatives)
        questions = [sample_candidates(*pair, pool, self.settings) for pair in asked]
        if questions:
            set_dropout_rate(self.model, drop)
            scores, backprop = self.model.begin_update(questions)
            loss, d_scores = self.get_loss(questions, scores)
            d_embeddings = backprop(d_scores)
            if self.settings.adversarial_weight:
                logits = self.model.ops.to_numpy(scores)
                resist_perturbation(self.model, questions, logits, d_embeddings, self.settings)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, questions: list[Question], scores: Any) -> tuple[float, Any]:
        """The loss and gradient of the `scores` for `questions` whose first candidate is right."""
        logits = self.model.ops.to_numpy(scores)
        loss, d_logits = choice_and_fit_loss(questions, logits, self.settings.fit_weight)
        ops: Any = self.model.ops
        return loss, ops.asarray2f(d_logits)

    def _gold_questions(self, doc: Doc) -> list[tuple[Question, str]]:
        text, teaches_fit = doc.text, not doc.user_data.get(RIVALS_MAY_FIT)
        labelled = (span for span in doc.spans.get(ACRONYMS, ()) if span._.expansion)
        asked = ((_question(text, s, self._senses(text, s)), s._.expansion) for s in labelled)
        return [(replace(question, teaches_fit=teaches_fit), gold) for question, gold in asked]

    def finish_update(self, sgd: Optimizer) -> None:
        """Take one step with the optimizer `sgd`."""
        if self.settings.child_tuning < 1:
            keep_child_gradients(self.model, self.settings.child_tuning)
        super().finish_update(sgd)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        neighbours: Path | None = None,
    ) -> None:
        """Set up the model, and take the senses of `get_examples` as negatives. `nlp` is unused.

        `neighbours` has the examples in which to count the words around each sense.
        """
        self.model.initialize()
        self.count_neighbours(read_examples(Path(neighbours)) if neighbours else ())
        questions = (q for eg in get_examples() for q, _ in self._gold_questions(eg.reference))
        self._negatives = {sense: None for question in questions for sense in question.known}

    def count_neighbours(self, uses: Iterable[dict[str, Any]]) -> None:
        """Count the words around each sense anew. `uses` without a `lang` are in the pipeline's."""
        by_language = defaultdict(list)
        for use in uses:
            question = Question.at(use["text"], use["start"], use["end"], ())
            by_language[use.get("lang") or self.lang].append((question, use["expansion"]))
        self.neighbours = {lang: NeighbourCounts.fit(own) for lang, own in by_language.items()}

    def get_state(self) -> dict[str, Any]:
        return {
            **super().get_state(),
            "features": feature_names(),
            "inventory": self.inventory_state(),
            "neighbours": {lang: own.get_state() for lang, own in self.neighbours.items()},
        }

    def set_state(self, state: dict[str, Any]) -> None:
        # Version 1 saved no names, and had today's features.
        if list(state.get("features", feature_names())) != feature_names():
            raise VivalexError(
                f"The saved {self.name} was trained with other spelling features. "
                "Load it with the version of vivalex that trained it, or train it again."
            )
        super().set_state(state)
        self.set_inventory_state(state["inventory"])
        counts = state["neighbours"]
        if "keys" in counts:  # version 1 had one table for all languages
            counts = {DEFAULT_LANGUAGE: counts}
        self.neighbours = {lang: NeighbourCounts(**own) for lang, own in counts.items()}


def _undefined(doc: Doc) -> list[Span]:
    spans = doc.spans.get(ACRONYMS, ())
    return [span for span in spans if get_field(span, "expansion_source") != "text"]


def _likeness(question: Question) -> tuple[str, str]:
    return question.acronym, question.after


def _question(text: str, span: Span, senses: Sequence[Sense]) -> Question:
    return Question.at(text, span.start_char, span.end_char, [sense.expansion for sense in senses])
