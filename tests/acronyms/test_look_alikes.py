"""Ordinals, stages, levels and values that are spelt like acronyms, on model-written lines."""

import pytest
import spacy

import vivalex
from vivalex.acronyms.definitions import find_definitions
from vivalex.lang import LANGUAGES
from vivalex.text.tokenizer import blank

PIPES = ("acronym_detector", "acronym_disambiguator")


@pytest.fixture(scope="module")
def pipelines():
    names = spacy.util.load_config(vivalex.loading.BUNDLED / "config.cfg")["nlp"]["pipeline"]
    others = [name for name in names if name not in PIPES]
    return {lang: vivalex.load(lang, exclude=others) for lang in LANGUAGES}


def answers(nlp, text):
    doc = nlp(text)
    return {span.text: span._.expansion for span in doc.spans["acronyms"]}


@pytest.mark.parametrize(
    ("lang", "text", "forms"),
    [
        ("es", "Pasa a fármacos de 2a línea y a cefalosporinas de 3a.", "2a 3a"),
        ("es", "Mujer de 2a gestación, con ecografía de 20a semana.", "2a 20a"),
        ("es", "El cociente E/e' fue de 14, antes E/E´ 9.", "E/e E/E"),
        ("es", "Linfoma en estadio clínico IV, antes Ann Arbor IIA.", "IV IIA"),
        ("es", "Melanoma E IV, nivel de Clark IV, con quiste Bosniak IV.", "IV"),
        ("es", "Tumor de ovario (FIGO) IA y otro de cérvix E-IB.", "IA IB"),
        ("es", "Paresia del VI par y del X par; lesión en el segmento IVB.", "VI X IVB"),
        ("es", "Tumor de recto T3 N1 M0 y de laringe T4-N2.", "T3 T4"),
        ("es", "Seminoma pT1 N0 M0 S1. El otro era N0 Mx.", "S1 Mx"),
        ("es", "Infección por VIH C3. Trombo en el segmento M1.", "C3 M1"),
        ("es", "Los rayos X muestran que falta un cromosoma X entero.", "X"),
        ("es", "Prolapso de los festones A2-P2.", "P2"),
        ("es", "Secuencias de eco de gradiente y Fat Sat.", "eco Sat"),
        ("es", "Tiñe con Oct-4 y D2-40. Tiene un eritema ab igne.", "Oct D2 ab"),
        ("es", "Creció Candida ssp en el cultivo.", "ssp"),
        ("en", "A T3 N1 rectal tumour and a stage T4 lung cancer.", "T3 T4"),
        ("en", "Melanoma of Clark IV, clinical stage (IV).", "IV"),
        ("fr", "Tumeur classée T3, puis T4 N2, de stade clinique IV.", "T3 T4 IV"),
    ],
)
def test_they_are_not_marked(pipelines, lang, text, forms):
    assert answers(pipelines[lang], text).keys().isdisjoint(forms.split())


@pytest.mark.parametrize(
    ("lang", "text", "form", "wanted"),
    [
        ("es", "Niña de 3a con tos.", "3a", "3 años"),
        ("es", "Fumador de 67a hipertenso.", "67a", "67 años"),
        ("es", "Lumbalgia de 2a de evolución.", "2a", "2 años"),
        ("es", "Anemia e/e por su médico.", "e/e", "en estudio"),
        ("es", "Se pauta vitamina E IV.", "IV", "intravenoso"),
        ("es", "Con disnea e IC descompensada.", "IC", "insuficiencia cardíaca"),
        ("es", "TSH baja, con T3-T4 libres altas.", "T4", "tiroxina"),
        ("es", "TSH y T4 Normales.", "T4", "tiroxina"),
        ("es", "Hiperintensa en secuencias T1-T2.", "T2", "tiempo de relajación transversal"),
        ("es", "La resonancia muestra un absceso C6-T2.", "T2", "segunda vértebra torácica"),
        ("es", "Tiene bocio y una siringomielia T3-T8.", "T3", "tercera vértebra torácica"),
        ("es", "Lupus con luxación C2-C3.", "C3", "tercera vértebra cervical"),
        ("es", "Paridad G3 P2 A1.", "A1", "abortos 1"),
        ("es", "Se pide Tc de abdomen.", "Tc", "tomografía computarizada"),
        ("es", "Marcadores normales, Ca 9.4.", "Ca", "calcio"),
        ("es", "Toma sertralina 50 Mg cada mañana.", "Mg", "miligramo"),
        ("es", "Potasio 4,1 Mg 1,9 mg/dl.", "Mg", "magnesio"),
        ("es", "Ya tenía Sat02 del 91%.", "Sat02", "saturación de oxígeno"),
        ("es", "Se le hace TC-cráneo.", "TC", "tomografía computarizada"),
        ("en", "Hypothyroid, with a T4 compression fracture.", "T4", "fourth thoracic vertebra"),
        ("en", "No murmur, regular heart, fused L5-S1.", "S1", "first sacral vertebra"),
        ("fr", "Tassement de T4.", "T4", "quatrième vertèbre thoracique"),
    ],
)
def test_the_place_gives_the_sense(pipelines, lang, text, form, wanted):
    assert answers(pipelines[lang], text)[form] == wanted


def test_a_stage_is_no_acronym_without_shorthand_either():
    nlp = blank()
    nlp.add_pipe("acronym_detector", config={"shorthand": False})
    assert list(answers(nlp, "Varón de 70a con EPOC y un tumor T4 N1.")) == ["EPOC"]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Enzimas: CK 20 mU/mL.", "CK"),
        ("Enzimas: CK 19 U/l.", "CK"),
        ("Enzimas: CK 7 u/l.", "CK"),
        ("Diámetro de la CD 34 mm.", "CD"),
        ("Tiñe con CK 20 u otras.", "CK 20"),
        ("Marcador CA 125 40 U/ml.", "CA 125"),
    ],
)
def test_a_number_with_a_unit_is_a_value(pipelines, text, form):
    assert next(iter(answers(pipelines["es"], text))) == form


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Dolor en una vértebra lumbar (L3).", []),
        ("Invade la grasa perirrectal (pT3).", []),
        ("Es sensible a claritromicina (CMI 2).", []),
        ("Recibe gammaglobulina IV (IVIG).", []),
        ("Se mide la tiroxina (T4).", ["tiroxina"]),
        ("Tuvo diarrea de grado 2 (G2).", ["grado 2"]),
    ],
)
def test_a_level_or_a_value_in_brackets_defines_nothing(text, wanted):
    assert [found.long for found in find_definitions(text, "es")] == wanted
