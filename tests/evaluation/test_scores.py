import pytest

from sample_records import record
from vivalex.errors import VivalexError
from vivalex.evaluation import Counts, count_matches, score_records

TEXT = "Varón con gripe A y B, mordido por su perro. Crece S. aureus. Tiene EPOC e HTA."


def test_linking_needs_the_place_and_the_whole_code():
    gold = record("a", TEXT, ("Varón", "9606"), ("perro", "9615"), ("S. aureus", "1280|H"))
    mentions = ("Varón", "9606"), ("perro", "9615"), ("S. aureus", "1280"), ("gripe", "")
    counts = count_matches([gold], [record("a", TEXT, *mentions)])
    assert counts == {
        "ner": Counts(gold=3, predicted=4, right=3),
        "link": Counts(3, 4, 2),
        "ner_species": Counts(2, 3, 2),
        "link_species": Counts(2, 3, 1),
    }
    assert (counts["ner"].precision, counts["ner"].recall, counts["ner"].f1) == (0.75, 1, 0.8571)


def test_only_what_is_annotated_is_scored():
    predicted = record("a", TEXT, ("perro", "9615"), categories={"isPet": 1.0})
    scores = score_records([record("a", TEXT, ("perro", ""))], [predicted])
    assert scores == {"ner": 1.0, "ner_species": 1.0}


def test_a_document_without_category_labels_is_no_negative():
    def pet(id, code="9615"):
        return record(id, TEXT, ("perro", code, "isPet"), categories={"isPet": 0.5})

    gold = [pet("a"), pet("b"), record("c", TEXT, ("perro", "9615"))]
    scores = score_records(gold, [pet("c"), pet("b", "9685"), pet("a")])
    assert [scores[name] for name in ("isPet", "isPet_ids", "mean", "mean_ids")] == [1, 0.5, 1, 0.5]


def test_documents_without_mentions_count_only_when_asked():
    gold = [record("a", TEXT, ("perro", "")), record("b", TEXT)]
    predicted = [record(id, TEXT, ("perro", "")) for id in "ab"]
    assert score_records(gold, predicted)["ner"] == 1
    assert score_records(gold, predicted, count_empty=True)["ner"] == 0.6667


def test_expansions_are_compared_without_case_or_accents():
    gold = record("a", TEXT, acronyms=[("HTA", "Hipertension arterial"), ("EPOC", "enfermedad")])
    predicted = record("a", TEXT, acronyms=[("HTA", "hipertensión arterial"), ("EPOC", None)])
    assert count_matches([gold], [predicted]) == {
        "acronyms": Counts(2, 2, 2),
        "expansions": Counts(2, 1, 1),
    }


@pytest.mark.parametrize(
    ("gold_ids", "predicted", "message"),
    [
        ("ab", record("a", TEXT), "no prediction for 'b'"),
        ("aa", record("a", TEXT), "Two annotated documents are named 'a'"),
        ("a", record("a", "Otro texto"), "another text"),
    ],
)
def test_records_that_do_not_pair_are_refused(gold_ids, predicted, message):
    with pytest.raises(VivalexError, match=message):
        score_records([record(id, TEXT, ("perro", "")) for id in gold_ids], [predicted])
