"""Senses that come from the rest of a note, or from another spelling of the acronym."""

import pytest

from vivalex.acronyms.definitions import find_definitions
from vivalex.acronyms.disambiguator.spelt_out import SpeltOut, WordPairs
from vivalex.acronyms.inventory import Inventory
from vivalex.formats.inventory import Entry
from vivalex.text import Words
from vivalex.text.tokenizer import blank

OURS = Inventory.shipped("es")


def detector(**config):
    nlp = blank("es")
    nlp.add_pipe("acronym_detector", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return detector()


def found(doc):
    return [(span.text, span._.expansion) for span in doc.spans["acronyms"]]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Tiene una fístula biliar quirúrgica. Se drenó la FBQ.", "fístula biliar quirúrgica"),
        ("La F.B.Q. cerró. Era una fístula biliar quirúrgica", "fístula biliar quirúrgica"),
        (
            "Viene del Hospital de la Zarza Quemada. En el HZQ mejoró.",
            "Hospital de la Zarza Quemada",
        ),
        ("Una fístula biliar quística y una fístula bronquial quirúrgica. La FBQ.", None),
        ("Tiene una fístula biliar quirúrgica extensa. Se drenó la FBQ.", None),
        ("Tiene una fístula\nbiliar quirúrgica. Se drenó la FBQ.", None),
        ("Ayer filtraba bilis quemada. Se drenó la FBQ.", None),
        ("Tiene una zona quirúrgica. Se drenó la ZQ.", None),
        ("Tuvo un traumatismo abdominal cerrado. Se pidió un TAC.", None),
    ],
)
def test_an_unlisted_acronym_takes_the_one_term_with_its_initials(nlp, text, wanted):
    assert [expansion for _, expansion in found(nlp(text))] == [wanted]


def test_brackets_and_the_setting_come_before_a_term(nlp):
    text = "Una fístula biliar quirúrgica. La FBQ cerró."
    assert found(detector(definitions=False)(text)) == [("FBQ", None)]
    doc = nlp(f"Una fase de baja quema (FBQ). {text}")
    assert found(doc) == [("FBQ", "fase de baja quema")] * 2


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ocluye la arteria cerebral media derecha (ACM).", "arteria cerebral media"),
        ("Una tomografía computarizada de cuello (TC).", "tomografía computarizada"),
        ("Una fibrosis hepática zonal (FHZ).", "fibrosis hepática zonal"),
        ("Se pidió autoinmunidad (ANA).", None),
        ("Se hizo una TC (torácica).", None),
        ("Tiene una colitis tumoral (TC).", "colitis tumoral"),
    ],
)
def test_where_a_long_form_ends(text, wanted):
    definitions = find_definitions(text, "es")
    assert [each.long for each in definitions] == ([wanted] if wanted else [])
    assert all(text[each.long_start : each.long_end] == each.long for each in definitions)


def test_a_long_form_that_starts_with_an_adjective_takes_its_noun():
    (definition,) = find_definitions("Una lesión bronquial quística (BQZ).", "es")
    assert definition.long == "lesión bronquial quística"


def test_a_word_of_emphasis_is_an_acronym_after_an_article(nlp):
    assert found(nlp("Hay atrofia del NO izquierdo.")) == [("NO", None)]
    assert found(nlp("Dice que NO fuma. DOLOR DEL NO FUMADOR.")) == []


@pytest.mark.parametrize(
    ("form", "stem", "number"),
    [("ECOG3", "ECOG", " 3"), ("LDH640", "LDH", " 640"), ("Fi02", "FiO2", ""), ("FF.AA", "FA", "")],
)
def test_another_spelling_has_the_senses_of_its_stem(form, stem, number):
    assert OURS.senses(form)[0].expansion == OURS.senses(stem)[0].expansion + number


def test_a_short_stem_takes_a_number_only_in_some_senses():
    entries = [Entry("ZQ", "zona quemada", 30), Entry("ZQ", "virus de Zaque", 2)]
    inventory = Inventory(entries, numbered_nouns=["virus"])
    assert [(s.expansion, s.prior) for s in inventory.senses("ZQ-4")] == [("virus de Zaque 4", 1)]
    assert inventory.senses("ZQ4") == inventory.senses("ZZZZ") == ()
    theirs = inventory.extended([Entry("ZX", "zona de xilol")])
    assert theirs.senses("ZX-2")[0].expansion == "zona de xilol 2"


def test_a_numbered_form_without_a_sense_stays_whole(nlp):
    assert found(nlp("Positivo para PL-9.")) == [("PL-9", None)]
    assert OURS.senses("PL-9") == ()


def test_a_sense_that_the_note_writes_out_gains_unless_cues_decide():
    words = Words("Tiene úlceras de los talones y una zona roja.")
    note, senses = (
        SpeltOut(words, WordPairs({"de", "los"})),
        ["úlcera de talón", "zona", "zona azul"],
    )
    written, *others = note.add_to([0, 0, 0], senses)
    assert written > 0
    assert others == [0, 0]
    assert note.add_to([0, 0, 3], senses) == [0, 0, 3]
