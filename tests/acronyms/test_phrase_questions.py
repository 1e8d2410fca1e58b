"""Questions made of a corpus's own phrases, and how training draws and shows them."""

import random

import numpy
import pytest
import spacy

from vivalex.acronyms.disambiguator.loss import sample_candidates
from vivalex.acronyms.disambiguator.model import CHOICE, FIT
from vivalex.acronyms.disambiguator.questions import Question
from vivalex.acronyms.disambiguator.settings import Settings
from vivalex.training.acronyms.examples import Use, create_use_reader, write_uses
from vivalex.training.acronyms.phrases import phrase_uses


def twice(*phrases, before="the"):
    return [f"{opening} {before} {phrase}." for phrase in phrases for opening in ("See", "Keep")]


def made(sentences, lang="en", seed=0):
    return list(phrase_uses(sentences, lang, random.Random(seed)))


def test_the_answer_restores_the_sentence():
    sentences = twice("heart rate", "human rights")
    uses = made(sentences)
    restored = [use.text[: use.start] + use.expansion + use.text[use.end :] for use in uses]
    assert sorted(restored) == sorted(sentences)
    assert {use.text[use.start : use.end] for use in uses} == {"HR"}
    assert all(use.candidates == ["heart rate", "human rights"] for use in uses)


def test_a_phrase_needs_a_second_sentence_and_a_rival():
    assert not made(twice("heart rate", "blood pressure"))
    assert not made([*twice("heart rate"), "See the human rights.", "See the human rights."])


def test_a_lone_word_competes_with_phrases_of_two():
    uses = made(twice("pressure", "public sector"))
    assert {tuple(use.candidates) for use in uses} == {("pressure", "public sector")}


def test_a_phrase_runs_over_apostrophes_and_hyphens():
    phrases = "droits de l'homme", "demi-heure"
    assert {use.expansion for use in made(twice(*phrases, before="la"), "fr")} == set(phrases)


@pytest.mark.parametrize("seed", range(5))
def test_the_rivals_include_a_respelling_and_one_that_fits_the_word_before(seed):
    easy = twice(*(f"h{letter}ll r{letter}ng" for letter in "aeiouy"), before="of")
    uses = made([*twice("heart rate", "Heart Rates", "human rights"), *easy], seed=seed)
    for use in uses:
        assert len(use.candidates) == 4
    asked = [use for use in uses if use.expansion == "heart rate"]
    assert asked and all("Heart Rates" in use.candidates for use in asked)
    asked = [use for use in uses if use.expansion == "human rights"]
    assert asked and all({"heart rate", "Heart Rates"} & set(use.candidates) for use in asked)


def test_each_pass_draws_new_phrases_from_every_file(tmp_path):
    for name in ("sdu/legal", "sdu/french", "clinical/es"):
        uses = (Use("AB", 0, 2, f"{name} {i}", [f"{name} {i}", "other"]) for i in range(200))
        write_uses(uses, tmp_path / f"{name}.jsonl")
    read = create_use_reader(
        None,
        None,
        sdu_phrases=str(tmp_path / "sdu"),
        clinical_phrases=str(tmp_path / "clinical"),
        sdu_phrase_count=3,
        clinical_phrase_count=2,
    )
    random.seed(0)
    first, second = (
        sorted(example.reference.spans["acronyms"][0]._.expansion for example in read(nlp))
        for nlp in [spacy.blank("es")] * 2
    )
    files = [expansion.split()[0] for expansion in first]
    assert files == ["clinical/es"] * 2 + ["sdu/french"] * 3 + ["sdu/legal"] * 3
    assert first != second


@pytest.mark.parametrize("is_phrase", [True, False])
def test_phrases_teach_the_choice_but_not_the_fit(toy_encoder, tmp_path, monkeypatch, is_phrase):
    write_uses([Use("El BC", 3, 5, "banco central", ["banco central", "x"])], tmp_path / "a.jsonl")
    paths = {"sdu": None, "sdu_phrases" if is_phrase else "sdu": str(tmp_path)}
    nlp = spacy.blank("es")
    pipe = nlp.add_pipe("acronym_disambiguator", config={"model": {"encoder": toy_encoder}})
    examples = list(create_use_reader(clinical=None, **paths)(nlp))
    nlp.initialize(lambda: examples)
    results, get_loss = [], pipe.get_loss
    monkeypatch.setattr(pipe, "get_loss", lambda *a: results.append(get_loss(*a)) or results[0])
    nlp.update(examples)
    ((_, gradient),) = results
    assert gradient[:, CHOICE].all()
    assert numpy.count_nonzero(gradient[:, FIT]) == (0 if is_phrase else 2)


@pytest.mark.parametrize(("share", "scales"), [(0.0, {1}), (0.5, {1, 2}), (1.0, {2})])
def test_a_share_of_the_examples_gets_twice_the_context(share, scales):
    random.seed(0)
    question, settings = Question.at("the HR", 4, 6, ["a", "b"]), Settings(wide_share=share)
    drawn = [sample_candidates(question, "a", [], settings) for _ in range(30)]
    assert {each.context_scale for each in drawn} == scales
