import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vivalex.acronyms.definitions import find_definitions
from vivalex.acronyms.inventory import Inventory
from vivalex.formats.inventory import Entry


def pairs(text, lang="es", inventory=None):
    found = find_definitions(text, lang, Inventory() if inventory is None else inventory)
    return [(each.short, each.long) for each in found]


@pytest.mark.parametrize(
    ("lang", "template", "short", "long"),
    [
        ("es", "Se midió la {long} ({short}) en reposo.", "PCR", "presión capilar residual"),
        ("es", "Se calculó el {short} ({long}).", "IRV", "índice de reserva venosa"),
        ("es", "Se calculó el {short} [el {long}].", "IRV", "índice de reserva venosa"),
        ("es", "Tiene una {long} ( {short} ).", "ÚG", "úlcera gástrica"),
        ("es", "Tiene una {long}({short}).", "UG", "úlcera gástrica"),
        ("es", "Tiene una «{long}» («{short}»).", "UG", "úlcera gástrica"),
        ("es", "Pasa a la {long} (en adelante, {short}).", "UDT", "Unidad del Dolor Torácico"),
        ("es", "Una {long} ({short}, por sus siglas).", "OCT", "tomografía de coherencia óptica"),
        ("es", "Tiene el {long} ({short}).", "HIV", "virus de la inmunodeficiencia humana"),
        ("es", "Tiene {long} ({short}).", "AIDS", "síndrome de inmunodeficiencia adquirida"),
        ("es", "Se extrajo {long} ({short}).", "DNA", "ácido desoxirribonucleico"),
        ("es", "En el {long} ({short}) hay ondas.", "ECG", "electrocardiograma"),
        ("es", "Toma {long} ({short}).", "AINEs", "antiinflamatorios no esteroideos"),
        ("es", "Tiene {long} ({short}).", "DM2", "diabetes mellitus tipo 2"),
        ("es", "Una {long} ({short}).", "T.A.C.", "tomografía axial computarizada"),
        ("es", "A 90 {long} ({short}).", "lpm", "latidos por minuto"),
        ("es", "Baja {long} ({short} 30%).", "FE", "fracción de eyección"),
        ("es", "Se operó ({long}, {short}).", "CPR", "colecistectomía por robot"),
        ("es", "Es grave ({short}: {long}).", "ZQ", "zona quemada"),
        ("es", "Tabla 1. {short}: {long}; n: casos.", "IRV", "índice de reserva venosa"),
        ("es", "SE MIDIÓ LA {long} ({short}).", "PCR", "PRESIÓN CAPILAR RESIDUAL"),
        ("en", "A swab grew {long} ({short}).", "MM", "Mycobacterium marinum"),
        ("en", "Seen at the {long} ({short}) in May.", "ASU", "Allergy and Sleep Unit"),
        ("en", "The {long} [{short}] fell.", "MWS", "mean wound score"),
        ("en", "It fell (the {long} [{short}] too).", "MWS", "mean wound score"),
        ("en", "The {long} ({short}; n = 12) fell.", "MWS", "mean wound score"),
        ("en", "We gave {long} ({short}).", "DNP", "2,4-dinitrophenol"),
        ("en", "We gave {long} ({short}).", "PEG", "poly(ethylene glycol)"),
        ("en", "She had {long} ({short}).", "SAB", "S. aureus bacteraemia"),
        ("en", "She had {long} ({short}).", "SLE", "St. Louis encephalitis"),
        ("en", "She had {long} ({short}).", "IFN-gamma", "gamma-interferon"),
        ("en", "She had a {long} ({short}).", "6MWT", "six-minute walk test"),
        ("es", "En la {long} ({short}).", "L4", "cuarta lumbar"),
        ("es", "Un {short} craneal ({long}).", "TAC", "tomografía axial computarizada"),
        ("es", "Con {long} ({short}).", "NAV", "neumonía nosocomial asociada a ventilación"),
        ("es", "Una {short} ({long}).", "NAV", "neumonía nosocomial asociada a ventilación"),
        ("es", "Sufre {long} ({short}).", "IVU", "infección intrahospitalaria de vías urinarias"),
        ("es", "Se realiza {long} ({short}).", "RM", "resonancia magnética"),
        ("es", "Se inicia {long} ({short}).", "IVA", "implante valvular aórtico"),
        ("en", "We measured {long} ({short}).", "CLr", "renal clearance"),
        ("en", "We measured {long} ({short}).", "K(i)", "inhibition constant"),
        ("en", "We measured the {long} ({short}).", "Ito", "transient outward current"),
        ("fr", "L'{long} ({short}) a publié.", "ARS", "Agence régionale de santé"),
        ("fr", "Un {long} ({short}).", "SAU", "service d’accueil des urgences"),
    ],
)
def test_finds_the_pair_at_its_offsets(lang, template, short, long):
    text = template.format(short=short, long=long)
    (found,) = find_definitions(text, lang, Inventory())
    assert (found.short, found.long) == (short, long)
    assert text[found.short_start : found.short_end] == short
    assert text[found.long_start : found.long_end] == long


@pytest.mark.parametrize(
    "text",
    [
        "Vive en Huelva. Toma alopurinol (HTA) a diario.",
        "vive en huelva. toma alopurinol (HTA) a diario.",
        "Vive en Huelva.Toma alopurinol (HTA) a diario.",
        "¿Vive en Huelva? Toma alopurinol (HTA).",
        "Vive en Huelva\n\ntoma alopurinol (HTA).",
        "Vive en Huelva\nToma alopurinol (HTA).",
        "Tiene HTA (hoy. Toma alopurinol).",
        "La dosis intravenosa (iv) del protocolo.",
        "El grado intermedio (II) y la biopsia (b).",
        "Toma fármaco(s) a diario (12 mg) desde enero (2019).",
        "Estudio de autoinmunidad (ANA, ANCA) normal.",
        "Ventrículo dilatado (DTD 60 mm).",
        "AP: asma persistente.",
        "Una TAC (TAC).",
        "Fue mayor en los pintores (P=0,002) y en los niños (N = 12).",
        "",
    ],
)
def test_finds_nothing(text):
    assert pairs(text) == []


@pytest.mark.parametrize("gap", ["\n", "\r\n", "  ", "\xa0"])
def test_a_long_form_may_be_wrapped(gap):
    assert pairs(f"La presión{gap}capilar residual (PCR).") == [("PCR", "presión capilar residual")]


def test_decomposed_accents():
    long = unicodedata.normalize("NFD", "índice de oxigenación")
    assert pairs(f"El {long} (IO) bajó.") == [("IO", long)]


def test_the_inventory_vouches_for_letters_that_do_not_fit():
    text = "Según la Organización Mundial de la Salud (WHO)."
    inventory = Inventory([Entry("WHO", "organización mundial de la salud")])
    assert pairs(text) == []
    assert pairs(text, inventory=inventory) == [("WHO", "Organización Mundial de la Salud")]


def test_the_inventory_says_which_of_two_words_with_one_initial_is_the_first():
    text = "Tuvo un infarto inferior de miocardio (IM)."
    inventory = Inventory([Entry("IM", "infarto de miocardio")])
    assert pairs(text, inventory=inventory) == [("IM", "infarto inferior de miocardio")]
    translated = Inventory([Entry("ESS", "escala de sueño", original="Epworth Sleep Scale")])
    text = "En la escala Epworth Sleep Scale (ESS)."
    assert pairs(text, inventory=translated) == [("ESS", "Epworth Sleep Scale")]


def test_a_closer_fit_scores_higher():
    close, loose = find_definitions("zona quemada (ZQ) y zumoquina (ZQ)", "es", Inventory())
    assert 0.5 <= loose.score < close.score <= 1


@pytest.mark.parametrize("filler", ["(", ")", "[(", "(a)", "()", "A:", " ", "\n"])
def test_thousands_of_brackets_hide_nothing(filler):
    assert pairs(filler * 5000 + ". La zona quemada (ZQ).") == [("ZQ", "zona quemada")]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"()[].,;:=-\n \u0301ß", "ZQ", "zona ", "quemada", "de "])))
def test_offsets_are_exact_in_any_text(pieces):
    text = "".join(pieces)
    for found in find_definitions(text, "es", Inventory()):
        assert text[found.short_start : found.short_end] == found.short
        assert text[found.long_start : found.long_end].split() == found.long.split()
