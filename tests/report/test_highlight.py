from hypothesis import given, settings
from hypothesis import strategies as st

from vivalex.formats.record import new_acronym
from vivalex.report.highlight import mark_first_uses, steps

TEXT = "gripe A y B."
OFFSETS = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2, unique=True).map(sorted)


def drawn(*offsets):
    spans = [{"start": start, "end": end} for start, end in offsets]
    signs = {"open": "[", "pause": "/", "close": "]"}
    return "".join(signs.get(step.action, step.text) for step in steps(TEXT, spans))


def test_a_nested_span_stays_inside_the_longer_one():
    assert drawn((0, 7), (0, 11)) == "[[gripe A] y B]."


def test_a_crossing_span_is_split_and_closed_once():
    assert drawn((0, 7), (6, 11)) == "[gripe [A/][ y B]."


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(OFFSETS, max_size=6))
def test_each_character_lies_in_exactly_its_spans(offsets):
    spans = [{"start": start, "end": end, "n": n} for n, (start, end) in enumerate(offsets)]
    stack, closed, written = [], [], ""
    for action, text, span in steps(TEXT, spans):
        if action == "open":
            stack.append(span["n"])
        elif action == "text":
            for at in range(len(written), len(written + text)):
                assert sorted(stack) == [s["n"] for s in spans if s["start"] <= at < s["end"]]
            written += text
        else:
            assert stack.pop() == span["n"]
            closed += [span["n"]] * (action == "close")
    assert (written, stack, sorted(closed)) == (TEXT, [], list(range(len(spans))))


def test_an_expansion_is_shown_again_only_when_it_changes():
    senses = ["proteína C reactiva", "proteína C reactiva", "parada cardiorrespiratoria"]
    uses = [new_acronym("PCR PCR PCR", 4 * i, 4 * i + 3, sense) for i, sense in enumerate(senses)]
    assert [use["first_use"] for use in mark_first_uses(uses)] == [True, False, True]
