import random

import numpy
import pytest
import spacy

import vivalex
from vivalex.acronyms.disambiguator.decision import Decision, Use, is_settled
from vivalex.acronyms.disambiguator.neighbours import NeighbourCounts
from vivalex.acronyms.disambiguator.questions import Question
from vivalex.acronyms.disambiguator.settings import Settings, Weights
from vivalex.acronyms.inventory import Inventory, Sense
from vivalex.training.acronyms.clinical import UseFinder, thin_out

SENSES = [Sense("común", 0.8, 80, "", "common"), Sense("rara", 0.2, 20, "")]


def expansions(nlp, text):
    doc = nlp(text)
    return [span._.expansion for span in doc.spans["acronyms"]]


def ask(senses, logits, evidence=None, weights=None, **settings):
    """The answers to one use for each entry of `logits`, and the senses that the model read."""
    names, read = [sense.expansion for sense in senses], []

    def model(question):
        read.append(question.candidates)
        return numpy.array(
            [logits[int(question.before)][names.index(c)] for c in question.candidates]
        )

    cues = numpy.array(evidence or [0] * len(senses))
    uses = [Use(Question.at(f"{i}XY", 1, 3, names), 0 * cues, cues) for i in range(len(logits))]
    decision = Decision(senses, uses, Settings(translate=True, **settings), weights or Weights())
    answers = decision.answers([model(question) for question in decision.questions])
    return [answer.expansion for answer in answers], read


def test_frequency_decides_until_the_context_does():
    uses = [[[0, 0], [0, 0]], [[0, 0], [8, 3]]]
    assert ask(SENSES, uses, document_weight=0)[0] == ["común", "rara"]
    assert ask(SENSES, uses)[0] == ["rara", "rara"]


def test_clear_context_gives_one_document_two_senses():
    uses = [[[4, 2], [0, 0]], *[[[0, 0], [20, 3]]] * 5]
    assert ask(SENSES, uses)[0] == ["común", *["rara"] * 5]


def test_it_abstains_when_the_only_sense_does_not_fit():
    only = [Sense("única", 1.0, 1, "")]
    assert ask(only, [[[0, -9]]])[0] == [None]
    assert ask(only, [[[0, 2]]])[0] == ["única"]


def test_only_a_likely_and_attested_sense_skips_the_model():
    uses = [[[0, 0], [0, 0]]]
    assert ask(SENSES, uses)[1] == [("común", "rara")]
    assert ask([Sense("única", 1.0, 0, "")], uses)[1] == [("única",)]
    assert ask(SENSES, uses, trusted_chance=0.75) == (["común"], [])


def test_evidence_can_decide_alone_or_rule_a_sense_out():
    senses, uses = [*SENSES, Sense("otra", 0.2, 20, "")], [[[0, 0]] * 3]
    assert ask(senses, uses, [0, 8, 0]) == (["rara"], [])
    assert ask(senses, uses, [0, 0, -8]) == (["común"], [("común", "rara")])


@pytest.mark.parametrize(
    ("cues", "wanted"), [([0, 0], "común"), ([3, 2], "común"), ([0, 2], "rara")]
)
def test_neighbours_lift_a_rare_sense_only_with_its_cues(cues, wanted):
    senses = [Sense("común", 0.998, 500, ""), Sense("rara", 0.002, 1, "")]
    question = Question.at("XY", 0, 2, ["común", "rara"])
    use = Use(question, numpy.array([-12.0, 0.0]), numpy.array(cues))
    decision = Decision(senses, [use], Settings(), Weights())
    logits = [numpy.zeros((len(each.candidates), 2)) for each in decision.questions]
    assert decision.answers(logits)[0].expansion == wanted


def test_doubt_follows_its_weights():
    only, weights = [Sense("única", 1.0, 1, "")], Weights(bias=4, cues=-3)
    assert ask(only, [[[0, 0]]], [0], weights)[0] == [None]
    assert ask(only, [[[0, 0]]], [3], weights)[0] == ["única"]
    weights = Weights(log_count=-1, settled_doubt=0.01)
    assert not is_settled(only, "XY", Settings(), weights)
    assert is_settled([Sense("única", 1.0, 50, "")], "XY", Settings(), weights)


def test_the_model_does_not_read_a_use_that_is_past_hope():
    only = [Sense("única", 1.0, 1, "")]
    assert ask(only, [[[0, 0]]], [0], Weights(bias=6)) == ([None], [("única",)])
    assert ask(only, [[[0, 0]]], [0], Weights(bias=6, hopeless_doubt=0.8)) == ([None], [])


def test_uses_past_the_limit_follow_those_that_were_read():
    answers, read = ask(SENSES, [[[0, 0], [9, 3]]] * 9, weights=Weights(max_questions=5))
    assert answers == ["rara"] * 9 and len(read) == 5


def test_neighbours_favour_the_sense_that_had_such_words():
    def question(text):
        return Question.at(text, 0, 2, ["proteína", "parada", "nueva"])

    examples = [(question("XY de 12 mg/l"), "proteína"), (question("XY en asistolia"), "parada")]
    counted = NeighbourCounts.fit(examples * 5)
    protein, arrest, new = NeighbourCounts(**counted.get_state()).evidence(
        question("XY DE 180 MG/L")
    )
    assert protein > new == 0 > arrest
    assert not NeighbourCounts.fit([]).evidence(question("XY de 12 mg/l")).any()


def test_counts_are_found_in_crowded_buckets_and_at_both_ends():
    keys = [0, 1, 2, 4095, 4096, 2**31, 2**32 - 2]
    counts = NeighbourCounts(keys, range(1, len(keys) + 1))
    found = counts._look_up(
        numpy.array([keys, [3, 4094, 4097, 9999, 2**30, 2**32 - 1, 5]], "uint32")
    )
    assert found.tolist() == [[1, 2, 3, 4, 5, 6, 7], [0] * 7]


def test_the_model_is_asked_in_bounded_batches_with_the_same_answers(bundled, monkeypatch):
    pipe, texts = bundled.get_pipe("acronym_disambiguator"), ["Con PCR.", "Tuvo IRA.", "Su FA."]
    docs = [bundled.get_pipe("acronym_detector")(bundled.make_doc(text)) for text in texts]
    together, sizes, predict = pipe.predict(docs), [], type(pipe.model).predict

    def counted(model, inputs):
        sizes.extend([len(inputs)] * (model is pipe.model))
        return predict(model, inputs)

    monkeypatch.setattr("vivalex.encoder.pipe._INPUTS_AT_ONCE", 1)
    monkeypatch.setattr(type(pipe.model), "predict", counted)
    assert pipe.predict(docs) == together
    assert len(sizes) > 1 and set(sizes) == {1}


@pytest.mark.parametrize(
    ("text", "expansion"),
    [
        ("Analítica con PCR de 95 mg/l y neutrofilia.", "proteína C reactiva"),
        ("La PCR de enterovirus en heces resultó positiva.", "reacción en cadena de la polimerasa"),
        ("Tras la PCR se hizo masaje cardiaco y se desfibriló.", "parada cardiorrespiratoria"),
        ("En el electrocardiograma hay una FA con respuesta rápida.", "fibrilación auricular"),
        ("Bilirrubina de 2 mg/dl y FA de 310 U/l.", "fosfatasa alcalina"),
        ("Sigue la pauta QZWX.", None),
    ],
)
def test_the_bundled_model_reads_the_context(bundled, text, expansion):
    assert expansions(bundled, text)[0] == expansion


def test_it_works_alone_on_spans_and_candidates_that_it_never_saw(bundled):
    nlp = spacy.blank("es")
    nlp.add_pipe("acronym_disambiguator", source=bundled)
    doc = nlp.make_doc("El ministro firmó el acuerdo con el BNC sobre los préstamos.")
    doc.spans["acronyms"] = [doc[7:8]]
    doc[7:8]._.expansion_candidates = ["Banco Nacional de Comercio", "biopsia no concluyente"]
    span = nlp(doc).spans["acronyms"][0]
    assert (span._.expansion, span._.expansion_source) == (
        "Banco Nacional de Comercio",
        "inventory",
    )


def test_translate_gives_the_spanish_wording(bundled):
    spanish = vivalex.load(config={"components.acronym_disambiguator.translate": True})
    text = "La TSH fue normal."
    assert "thyroid" in expansions(bundled, text)[0] and "tiro" in expansions(spanish, text)[0]


def test_clinical_examples_come_from_long_forms_and_from_definitions():
    inventory = Inventory.shipped("es")
    finder = UseFinder(inventory, "es")
    written = [u for u in finder.written_over("Tiene Fosfatasa alcalina alta.") if "FA " in u.text]
    assert [use[:4] for use in written] == [("Tiene FA alta.", 6, 8, "fosfatasa alcalina")]
    assert thin_out(written, inventory, random.Random(0)) == written
    (use,) = finder.defined("Tuvo fibrilación auricular (FA). " + "Sigue bien. " * 20 + "Sin FA.")
    assert use.expansion == "fibrilación auricular" and "fibrilación" not in use.text


def test_the_model_reads_a_given_candidate_that_the_neighbours_make_less_likely(monkeypatch):
    nlp = vivalex.load()
    pipe = nlp.get_pipe("acronym_disambiguator")
    monkeypatch.setattr(NeighbourCounts, "evidence", lambda *_: numpy.array([0.0, 0.0, -10.0]))
    doc = nlp.make_doc("Se pide ZQ hoy.")
    span = doc[2:3]
    span._.expansion_candidates = ["zeta queda", "zona quieta", "zumo quemado"]
    ((_, decision),) = pipe.plan(doc, [span])
    assert [len(question.candidates) for question in decision.questions] == [3]
