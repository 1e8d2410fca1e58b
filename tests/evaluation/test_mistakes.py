from sample_records import record
from vivalex.evaluation import Mistake, list_mistakes

TEXT = "Mujer con gripe A y B,\nmordida por su perro. Come pollo. Crece S. aureus. Tiene IRA."


def mistakes(gold, predicted):
    return [(m.kind, m.gold, m.predicted) for m in list_mistakes([gold], [predicted])]


def test_each_kind_of_mention_error_is_listed_once_in_text_order():
    gold = [("Mujer", "9606"), ("gripe A", "11320"), ("perro", "9615"), ("S. aureus", "1280")]
    given = [("Mujer", ""), ("su perro", "9615"), ("pollo", "9031"), ("S. aureus", "1280|H")]
    assert mistakes(record("a", TEXT, *gold), record("a", TEXT, *given)) == [
        ("wrong label", 'HUMAN "Mujer" 9606', 'SPECIES "Mujer" _NOCODE_'),
        ("missed", 'SPECIES "gripe A" 11320', ""),
        ("wrong boundary", 'SPECIES "perro" 9615', 'SPECIES "su perro" 9615'),
        ("spurious", "", 'SPECIES "pollo" 9031'),
        ("wrong id", 'SPECIES "S. aureus" 1280', 'SPECIES "S. aureus" 1280|H'),
    ]


def test_an_error_has_its_document_offsets_and_context():
    gold, predicted = record("a", TEXT, ("gripe A", "")), record("a", TEXT, ("gripe", "11308"))
    context = "Mujer con [gripe A] y B, mordida por su perro. Come pollo. Crece S.…"
    assert list(list_mistakes([gold], [predicted])) == [
        Mistake(
            "a", "wrong boundary", 10, 17, 'SPECIES "gripe A"', 'SPECIES "gripe"', 10, 15, context
        )
    ]


def test_nested_mentions_pair_with_the_closest_unmatched_prediction():
    gold = record("a", TEXT, ("gripe A", ""), ("gripe A y B", ""))
    assert mistakes(gold, record("a", TEXT, ("gripe A", ""))) == [
        ("missed", 'SPECIES "gripe A y B"', "")
    ]
    assert mistakes(gold, record("a", TEXT, ("gripe A y B,", ""))) == [
        ("missed", 'SPECIES "gripe A"', ""),
        ("wrong boundary", 'SPECIES "gripe A y B"', 'SPECIES "gripe A y B,"'),
    ]


def test_category_and_expansion_errors():
    gold = record(
        "a",
        TEXT,
        ("perro", "9615", "isPet", "isAnimalInjury"),
        ("pollo", "9031"),
        acronyms=[("IRA", "insuficiencia renal aguda")],
        categories={"isPet": 1, "isAnimalInjury": 1, "isFood": 0},
    )
    predicted = record(
        "a",
        TEXT,
        ("perro", "9615", "isPet"),
        ("pollo", "9031", "isPet", "isFood"),
        acronyms=[("IRA", None)],
        categories={"isPet": 0.9, "isAnimalInjury": 0.2, "isFood": 0.6, "isNosocomial": 0.9},
    )
    assert mistakes(gold, predicted) == [
        ("wrong expansion", 'ACRONYM "IRA" insuficiencia renal aguda', 'ACRONYM "IRA"'),
        ("wrong category ids", "isPet 9615", "isPet 9615+9031"),
        ("missed category", "isAnimalInjury 9615", ""),
        ("spurious category", "", "isFood 9031"),
    ]
    assert mistakes(gold, gold) == []
