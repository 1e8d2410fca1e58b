import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vivalex.text import fold, squash, text_of
from vivalex.text.tokenizer import blank

NLP = blank()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("hepatitis B.", ["hepatitis", "B", "."]),
        ("VIH-VHC VIH+", ["VIH", "-", "VHC", "VIH", "+"]),
        ("\ufeffPaciente", ["\ufeff", "Paciente"]),
        ("varo\u0301n (H1N1)", ["varo\u0301n", "(", "H1N1", ")"]),
        ("(" * 20_000, ["("] * 20_000),
    ],
    ids=range(5),
)
def test_mentions_end_at_token_boundaries(text, tokens):
    assert [token.text for token in NLP(text)] == tokens


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_the_text_is_unchanged(text):
    assert NLP(text).text == text


def test_the_kept_text_is_the_docs_own():
    text = "VIH  negativo. "
    assert text_of(NLP(text)) is text
    assert text_of(NLP("").from_bytes(NLP(text).to_bytes())) == text


def test_folding():
    assert fold(" VARÓN\u00a0 de\nEpstein\u2013Barr ") == "varon de epstein-barr"
    assert squash("Proteína C-reactiva") == "proteinacreactiva"
