"""Clinical examples rewritten in a ward's clipped style."""

import random

import pytest
import spacy

from vivalex.training.acronyms.examples import Use, create_use_reader, write_uses
from vivalex.training.acronyms.jotting import jotted

BEFORE, AFTER = "En la analítica de hoy destaca una ", " de 180 mg/l con leucocitosis."


def rewritings(before, after, lang):
    random.seed(0)
    return [jotted(before, after, lang) for _ in range(200)]


def test_small_words_accents_endings_and_far_words_each_go_at_times():
    befores, afters = zip(*rewritings(BEFORE, AFTER, "es"), strict=True)
    assert " 180 mg/l leucocitosis." in afters
    assert any("analitica" in before for before in befores)
    assert any(after.endswith(" leuco.") for after in afters)
    assert any(before.startswith("destaca") for before in befores)
    assert any("analítica" in before for before in befores)


def test_the_acronym_stays_a_word_of_its_own():
    for before, after in rewritings(BEFORE, AFTER, "es"):
        assert before[-1:] in ("", " ") and after[:1] in ("", " ")


def test_the_small_words_are_those_of_the_language():
    assert {before for before, _ in rewritings("avec ", "", "fr")} == {"avec ", ""}
    assert all("avec" in after for _, after in rewritings("", "/avec lui", "en"))


@pytest.mark.parametrize(("share", "is_rewritten"), [(0.0, False), (1.0, True)])
def test_the_reader_rewrites_clinical_uses_and_keeps_their_place(tmp_path, share, is_rewritten):
    text, start = BEFORE + "PCR" + AFTER, len(BEFORE)
    for name in ("sdu", "clinical"):
        write_uses(
            [Use(text, start, start + 3, name, [name, "x"])] * 20, tmp_path / f"{name}.jsonl"
        )
    paths = (str(tmp_path / f"{name}.jsonl") for name in ("sdu", "clinical"))
    random.seed(0)
    examples = create_use_reader(*paths, jotted_share=share)(spacy.blank("es"))
    spans = [example.reference.spans["acronyms"][0] for example in examples]
    assert {span.text for span in spans} == {"PCR"}
    rewritten = {span._.expansion for span in spans if span.doc.text != text}
    assert rewritten == ({"clinical"} if is_rewritten else set())
