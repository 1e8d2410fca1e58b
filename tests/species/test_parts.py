import random

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vivalex.lang import Lists
from vivalex.species import decoding as tags
from vivalex.species.counts import NEVER_OPENS, WordCounts
from vivalex.species.decoding import Mention
from vivalex.species.names import Plurals
from vivalex.species.planner import Text
from vivalex.species.variants import Variants
from vivalex.species.windows import around, split
from vivalex.taxonomy import Taxonomy
from vivalex.text import Words, fold
from vivalex.text.tokenizer import blank
from vivalex.training.species.passages import passages

LISTS = Lists.shipped("es", "species", "text")


@pytest.fixture
def edges(bundled):
    return bundled.get_pipe("species_ner")._edges


def test_the_best_tags_of_a_long_note_are_those_of_each_word():
    logits = numpy.random.default_rng(0).random((25_000, tags.OUTPUTS))
    assert (tags.best_tags(logits) == logits[:, : len(tags.TAGS)].argmax(1)).all()


def logits_of(*rows):
    """Each row gives some tags' logits by name."""
    return numpy.array([[row.get(tag, 0) for tag in tags.TAGS] + [-9, -9] for row in rows], "f")


def decode(logits, best_path=True, nested=True, threshold=0.0):
    return sorted(tags.decode(logits, best_path=best_path, nested=nested, threshold=threshold))


def test_nested_mentions_survive_tagging():
    ranges = [(1, 3), (1, 5), (6, 9), (8, 9)]
    mentions = [*(Mention(*r, "SPECIES") for r in ranges), Mention(9, 10, "HUMAN")]
    logits = tags.encode(mentions, 11)[0] * 20 - 10
    assert decode(logits) == mentions
    assert decode(logits, nested=False) == [mentions[1], mentions[2], mentions[4]]


def test_a_stray_inside_tag_is_dropped_as_in_the_paper_or_repaired():
    logits = logits_of({"O": 9}, {"I-SPC": 9, "B-SPC": 8}, {"I-SPC": 9}, {"O": 9})
    assert decode(logits, best_path=False) == []
    assert decode(logits) == [Mention(1, 3, "SPECIES")]


def test_a_sure_mention_stays_though_its_end_is_in_doubt():
    logits = logits_of({"B-SPC": 9}, {"I-SPC": 8.9, "O": 9})
    assert decode(logits, threshold=0.9) == [Mention(0, 1, "SPECIES")]


def test_a_genus_takes_the_next_word_only_if_that_is_its_species(edges):
    for epithet, end in (("MELITENSIS", 2), ("negativa", 1)):
        logits = logits_of({"B-SPC": 9}, {"O": 9})
        edges.join_binomials(["brucella", epithet], logits, Taxonomy.load())
        assert decode(logits) == [Mention(0, end, "SPECIES")]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("gripe A y", 2),
        ("gripe A", 2),
        ("Proteus resistente a la", 2),
        ("de", 1),
        ("meningococo serogrupo Y", 3),
        ("VIH grupo O y", 3),
    ],
)
def test_a_dangling_end_is_trimmed(edges, text, kept):
    words = text.split()
    assert edges.mended(Mention(0, len(words), "SPECIES"), words).end == kept


def test_the_threshold_drops_a_doubtful_mention():
    logits = logits_of({"B-SPC": 9, "O": 8}, {"I-SPC": 8.9, "O": 9})
    assert decode(logits) == [Mention(0, 1, "SPECIES")]
    assert decode(logits, threshold=0.5) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 8), max_size=200), st.integers(12, 96))
def test_windows_fit_their_limit_and_their_cores_tile_the_text(lengths, limit):
    windows = list(split(lengths, limit))
    assert [i for _, core in windows for i in core] == list(range(len(lengths)))
    for seen, core in windows:
        assert set(core) <= set(seen) and sum(lengths[i] for i in seen) <= limit


def test_ranges_join_where_they_meet():
    assert around([1, 4, 20], 1, 2, 22) == [(0, 7), (19, 22)]


def test_a_binomial_that_the_network_missed_is_still_found(edges):
    logits = logits_of({"O": 9}, {"O": 9}, {"O": 9})
    edges.join_binomials(["Vibrio", "harveyi", "."], logits, Taxonomy.load())
    assert decode(logits) == [Mention(0, 2, "SPECIES")]


def test_a_serogroup_takes_its_letter_but_not_a_conjunction(edges):
    ends = [
        edges.mended(Mention(0, 2, "SPECIES"), ["meningococo", "serogrupo", y]).end for y in "Yy"
    ]
    assert ends == [3, 2]


def test_passages_keep_their_mentions_whole():
    doc = blank()("Tiene fiebre. Creció Staph. Aureus en sangre. Mejoró.")
    doc.spans["living"] = [doc.char_span(21, 34, "SPECIES")]
    parts = [example.reference for example in passages(doc, 1, LISTS)]
    assert [[s.text for s in part.spans["living"]] for part in parts] == [[], ["Staph. Aureus"], []]
    assert "".join(part.text for part in parts) == doc.text


def test_swapping_keeps_the_kind_and_moves_later_mentions_and_lines():
    names = {"genus": ["Proteus"], "binomial": ["Vibrio albus"], "food": ["nuez moscada", "pera"]}
    text = Text(Words("peras y E. coli del paciente").words, {6})
    mentions = [Mention(0, 1, "SPECIES"), Mention(2, 5, "SPECIES"), Mention(6, 7, "HUMAN")]
    vary, seen = Variants(names, Plurals(LISTS)), set()
    random.seed(1)
    for _ in range(200):
        (words, lines), moved = vary(text, mentions, 1.0)
        food, germ, person = (fold(" ".join(words[start:end])) for start, end, _ in moved)
        assert food in ("nueces moscada", "peras") and person == "paciente"
        assert moved[2].start in lines
        seen |= {food, germ}
    assert {"nueces moscada", "v . albus", "v albus", "vibrio albus"} <= seen
    assert vary(text, mentions, 0.0) == (text, mentions)


@pytest.mark.parametrize(
    ("lang", "name", "plural"),
    [
        ("es", "pez espada", "peces espada"),
        ("en", "sand fly", "sand flies"),
        ("fr", "cheval", "chevaux"),
    ],
)
def test_plurals_follow_the_language(lang, name, plural):
    assert Plurals(LISTS.in_language(lang))(name) == plural.split()


def test_a_case_does_not_see_the_names_that_only_it_has():
    counts = WordCounts()
    counts.add(["gato", "perro"], [Mention(0, 1, "SPECIES"), Mention(1, 2, "SPECIES")], "a")
    counts.add(["perro"], [Mention(0, 1, "SPECIES")], "b")
    assert counts.private_phrases() == {"a": {"gato"}}


def test_only_common_words_with_one_part_are_settled():
    counts, words = WordCounts(), ["paciente", "virus", "tipo", "virus", "zika", "tipo", "tipo"]
    mentions = [Mention(0, 1, "HUMAN"), Mention(1, 3, "SPECIES"), Mention(3, 5, "SPECIES")]
    for case in range(10):
        counts.add(words, mentions, case)
    counts.add(["gato"], [Mention(0, 1, "SPECIES")], 0)
    assert counts.settled_words() == {"paciente": tags.BEGIN["HUMAN"], "tipo": NEVER_OPENS}
