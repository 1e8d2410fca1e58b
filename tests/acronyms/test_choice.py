import random

import numpy
import pytest
import spacy

import vivalex
from vivalex.acronyms.choice import NO_ANSWER, choose, trusted_answer
from vivalex.acronyms.clinical import UseFinder, thin_out
from vivalex.acronyms.inventory import Inventory, Sense
from vivalex.acronyms.settings import Settings

SENSES = [Sense("común", 0.8, 80, "", "common"), Sense("rara", 0.2, 20, "")]


def expansions(nlp, text):
    doc = nlp(text)
    return [span._.expansion for span in doc.spans["acronyms"]]


def test_frequency_decides_until_the_context_does():
    uses = [numpy.array([[0, 0], [0, 0]]), numpy.array([[0, 0], [6, 3]])]
    alone = choose(SENSES, uses, Settings(document_weight=0, translate=True))
    assert [answer.expansion for answer in alone] == ["común", "rara"]
    together = choose(SENSES, uses, Settings(document_weight=1))
    assert [answer.expansion for answer in together] == ["rara", "rara"]


def test_it_abstains_when_the_only_sense_does_not_fit():
    only = [Sense("única", 1.0, 1, "")]
    assert choose(only, [numpy.array([[0, -9]])], Settings()) == [NO_ANSWER]
    assert choose(only, [numpy.array([[0, 2]])], Settings())[0].score > 0.9


def test_only_a_dominant_and_attested_sense_skips_the_model():
    assert trusted_answer(SENSES, Settings()) is None
    assert trusted_answer([Sense("única", 1.0, 0, "")], Settings()) is None
    assert trusted_answer(SENSES, Settings(trusted_prior=0.8)).expansion == "common"


@pytest.mark.parametrize(
    ("text", "expansion"),
    [
        ("Analítica con PCR de 95 mg/l y neutrofilia.", "proteína C reactiva"),
        ("La PCR de enterovirus en heces resultó positiva.", "reacción en cadena de la polimerasa"),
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
