"""What a text claims about resistance, before it is known of which organism."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from .terms import Terms

_RESULTS = ("resistant", "resistance", "susceptible")
_MEASURE = ("value", "number", "colon", "semicolon", "dash", "dot", "open", "close")
_SEPARATORS = ("comma", "conjunction")
_PUNCTUATION = ("dash", "colon", "open", "close")
_LONGEST_ASIDE = 20  # terms between brackets


class ResistanceClaim(NamedTuple):
    """The terms from `first` to `last` say that something has one of the resistances in `kinds`.

    A claim that `is_doubted` follows a denial, which is the organism's own if that comes next
    (`no ESBL E. coli`). In a row of several results, `column` is this one's place and their number.
    """

    first: int
    last: int
    kinds: tuple[str, ...]
    is_doubted: bool = False
    is_acronym: bool = False
    column: tuple[int, int] | None = None


def find_claims(terms: Terms) -> Iterator[ResistanceClaim]:
    """The claims in `terms`, without those that are surely denied."""
    done = 0
    for i in terms.having("drug", *_RESULTS, "mechanism", "trait", "acronym"):
        if i < done:
            continue
        if terms.has(i, "drug") and (results := _results_after(terms, i)):
            yield from _row(terms, i, results)
            done = results[-1] + 1
        elif terms.has(i, *_RESULTS):
            done = yield from _headed_list(terms, i)
        elif terms.has(i, "mechanism", "trait", "acronym"):
            yield from _claim(terms, i, i, terms[i].kinds, is_noun=not terms.has(i, "trait"))


def _claim(
    terms: Terms, first: int, last: int, kinds: tuple[str, ...], is_noun: bool
) -> Iterator[ResistanceClaim]:
    """Only a noun can be the thing that tests negative: after an adjective it is the organism."""
    is_acronym = terms.has(first, "acronym") and not terms.has(first, "mechanism")
    is_produced = terms.has(terms.before(first, "filler"), "producer")
    if not kinds or terms.has(terms.before(first, "dash"), "non"):
        return
    if is_acronym:
        yield ResistanceClaim(first, last, kinds, _is_negative(terms, last), is_acronym=True)
    elif is_produced or not (is_noun and _is_negative(terms, last)):
        yield ResistanceClaim(first, last, kinds, _follows_denial(terms, first, last))


def _results_after(terms: Terms, drug: int) -> list[int]:
    """The terms that give the result of `drug`: one, or one for each column of a table."""
    results, last = list[int](), drug
    while True:
        i = terms.after(last, *_MEASURE)
        is_alone = i == last + 1 and terms[i + 1].opens_line and not results
        is_next = terms.share_line(last, i) and not _has_full_stop(terms, last, i)
        if not terms.has(i, *_RESULTS) or not (is_next or is_alone) or _is_heading(terms, i):
            return results
        if results and terms.has(i + 1, "drug") and not terms[i + 1].opens_line:
            return results
        results.append(last := i)


def _has_full_stop(terms: Terms, first: int, last: int) -> bool:
    """One dot ends a sentence, and a row of them leads to a result."""
    return sum(terms.has(i, "dot") for i in range(first, last)) == 1


def _is_heading(terms: Terms, result: int) -> bool:
    """Whether `result` is about the drugs after it, as in `resistente a` and `R:`."""
    following = terms.after(result, "listed")
    return (
        terms.has(following, "to", "colon", "except")
        and not terms[result + 1].opens_line
        and (
            terms.has(terms.after(following, "to", "listed", "dash", "except"), "drug")
            or not terms.has(result - 1, "dash", "drug")
        )
    )


def _row(terms: Terms, drug: int, results: list[int]) -> Iterator[ResistanceClaim]:
    """`meropenem R`, and `methicillin- and vancomycin-resistant`."""
    drugs = [drug]
    while len(drugs) < _LONGEST_ASIDE:
        previous = terms.before(drugs[-1], "conjunction", "dash")
        if previous == drugs[-1] - 1 or not terms.has(previous, "drug"):
            break
        if not terms.share_line(previous, drug):
            break
        drugs.append(previous)
    for place, result in enumerate(results):
        column = (place, len(results)) if len(results) > 1 else None
        is_noun = terms.has(result, "resistance")
        for i in drugs if terms.has(result, "resistant", "resistance") else ():
            claims = _claim(terms, drugs[-1], result, terms[i].kinds, is_noun)
            yield from (claim._replace(column=column) for claim in claims)


def _headed_list(terms: Terms, heading: int) -> Generator[ResistanceClaim, None, int]:
    """`resistente a ampicilina y meropenem`. It returns the term at which the list has ended."""
    is_resistant, is_exception = not terms.has(heading, "susceptible"), False
    has_link = _is_heading(terms, heading)
    drugs, i, last = [], heading + 1, heading
    while i < len(terms):
        if terms.has(i, "drug"):
            if _stands_apart(terms, i, has_link):
                break
            last = i
            if is_resistant != is_exception:
                drugs.append(i)
        elif terms.has(i, "except"):
            is_exception = True
        elif terms.has(i, "open") and last > heading:
            i = _end_of_aside(terms, i)
        elif not _continues_list(terms, i, is_open=has_link or last > heading):
            break
        i += 1
    for kinds in dict.fromkeys(terms[drug].kinds for drug in drugs):
        yield from _claim(terms, heading, last, kinds, terms.has(heading, "resistance"))
    return last + 1


def _continues_list(terms: Terms, i: int, is_open: bool) -> bool:
    if terms.has(i, "to", "listed", "dash", "colon", "open", "close"):
        return True
    if not is_open or terms.has(i, *_RESULTS, "mechanism", "trait", "acronym", "not"):
        return False
    # One unknown word between separators is a drug that the lists lack.
    is_item = terms.has(i - 1, "to", *_SEPARATORS) and terms.has(i + 1, *_SEPARATORS)
    return terms.has(i, *_SEPARATORS) or is_item and not terms[i].roles


def _stands_apart(terms: Terms, drug: int, has_link: bool) -> bool:
    """Whether `drug` has a dose, a sentence or a result of its own, and so is in no list."""
    if terms.has(terms.after(drug, "number"), "dose") and terms.share_line(drug, drug + 1):
        return True
    ends_item = terms[drug + 1].opens_line or terms.has(
        drug + 1, "dot", *_SEPARATORS, *_PUNCTUATION
    )
    starts_sentence = terms[drug].opens_line and terms.words.words[terms[drug].start].istitle()
    if starts_sentence and not ends_item and not terms.has(drug - 1, "to", "listed", *_SEPARATORS):
        return True
    results = _results_after(terms, drug)
    # In `R ampicilina S meropenem`, each result comes first.
    leads = results and terms.has(results[0] + 1, "drug") and not terms[results[0] + 1].opens_line
    return bool(results) and (has_link or not leads)


def _end_of_aside(terms: Terms, opening: int) -> int:
    """The bracket that closes a remark without drugs, such as `(CMI 8)`, or else `opening`."""
    for i in range(opening + 1, opening + _LONGEST_ASIDE):
        if terms.has(i, "drug"):
            break
        if terms.has(i, "close"):
            return i
    return opening


def _follows_denial(terms: Terms, first: int, last: int) -> bool:
    """`no productora de BLEE ni carbapenemasas`, unless the marker has a result of its own."""
    if terms.has(terms.after(last, *_PUNCTUATION), "positive") and terms.has(first - 1, "comma"):
        return False
    for _ in range(_LONGEST_ASIDE):
        i = terms.before(first, "filler", "producer", "dash", "open", "colon")
        if terms.has(i, "not"):
            # At the end of a line it is that line's result, unless the text was only wrapped.
            return not terms[i + 1].opens_line or terms.words.words[terms[i + 1].start].islower()
        is_affirmed_anew = terms.any(i, first, "producer") and terms.has(i, *_SEPARATORS)
        first = terms.before(i + 1, *_SEPARATORS, "close")
        if is_affirmed_anew or not terms.has(first, "mechanism"):
            break
    return False


def _is_negative(terms: Terms, last: int) -> bool:
    """`BLEE negativa`, `BLEE (-)`, and `KPC, NDM y VIM no detectadas`."""
    is_joined = True
    for _ in range(_LONGEST_ASIDE):
        i = terms.after(last, "filler", *_PUNCTUATION)
        minus = next((j for j in range(last + 1, i) if _is_minus(terms, j)), None)
        if minus is not None and terms.share_line(last, minus):
            return is_joined
        if not terms.share_line(last, i) and not terms[i + 1].opens_line:
            return False
        is_bare_no = terms.has(i, "not") and terms.has(i - 1, "colon") and _ends_item(terms, i)
        if terms.has(i, "negative") or is_bare_no:
            return is_joined and not _denies_next(terms, i)
        last = terms.after(i - 1, *_SEPARATORS, "filler")
        if terms.has(i, "positive") or not terms.has(last, "mechanism"):
            break
        # After a mere comma, as in `BLEE, KPC negativa`, the result is the last one's alone.
        is_joined = not terms.has(last - 1, "comma") or terms.has(last + 1, "close")
    return False


def _denies_next(terms: Terms, denial: int) -> bool:
    """In `BLEE pendiente de antibiograma`, the word is about what follows it."""
    return terms.has(denial, "not") and not _ends_item(terms, denial)


def _is_minus(terms: Terms, i: int) -> bool:
    if not terms.has(i, "dash"):
        return False
    is_suffix = terms.words.is_glued(terms[i].start) and not terms.words.is_glued(terms[i].end)
    if not is_suffix:
        return _ends_item(terms, i)
    # `ESBL- and KPC-producing` only leaves a word out.
    return not terms.has(terms.after(i, *_SEPARATORS, "mechanism", "dash"), "producer")


def _ends_item(terms: Terms, i: int) -> bool:
    return terms[i + 1].opens_line or terms.has(i + 1, "close", "comma", "semicolon", "dot")
