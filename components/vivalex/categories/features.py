"""Named features of a mention in its context."""

from .context import Context
from .cues import Hit
from .kinds import Kind

# A mention takes the nearest of these as its role: "comía pescado cuando le mordió un gato".
_ROLES = frozenset(
    ["keep", "have", "contact", "injury", "eat", "allergy", "airborne", "figurative", "infest"]
)
_EXPOSURE = _ROLES | {"home", "hypothetical"}
_ONSET = frozenset(["nosocomial", "device", "surgery", "stay", "onset", "complication"])
_INFECTION = _ONSET | {"isolated", "resistant", "community", "not_found", "hypothetical"}
# In tokens.
_ROLE_BEFORE = 10
_ROLE_AFTER = 6
_NEXT_TO = 3
_RECENT = 60
_PASSAGE = 400


def exposure_features(context: Context, start: int, end: int, kind: Kind) -> list[str]:
    """For the categories of animals and foods."""
    first, last = context.sentence(start, end)
    before, after = context.affirmed(first, start), context.affirmed(end, last)
    roles = _role_before(context, before, start) | _role_after(context, after, end)
    if before and before[-1].end == start and "owner" in before[-1].cues:
        roles |= {"owner"}
    if after and after[0].start - end < _NEXT_TO:
        roles |= after[0].cues & {"stray"}
    in_sentence = {cue for hit in before + after for cue in hit.cues} & _EXPOSURE
    in_passage = [
        cue
        for cue in ("injury", "allergy", "infest")
        if context.affirms(cue, start - _PASSAGE, end + _PASSAGE)
    ]
    return [
        f"kind={kind.name}",
        *(f"role={role}" for role in roles),
        *(f"role={role} kind={kind.name}" for role in roles or ["none"]),
        *(f"sentence={cue}" for cue in in_sentence),
        *(f"passage={cue} kind={kind.name}" for cue in in_passage),
    ]


def infection_features(context: Context, start: int, end: int, kind: Kind) -> list[str]:
    """For the category of hospital infections, whose onset is often told sentences earlier."""
    first, last = context.sentence(start, end)
    in_sentence = {cue for hit in context.affirmed(first, last) for cue in hit.cues} & _INFECTION
    recent = {cue for hit in context.affirmed(first - _RECENT, first) for cue in hit.cues} & _ONSET
    in_passage = [cue for cue in _ONSET if context.affirms(cue, start - _PASSAGE, end + _PASSAGE)]
    return [
        f"kind={kind.name}",
        *(f"sentence={cue}" for cue in in_sentence),
        *(f"recent={cue}" for cue in recent),
        *(f"passage={cue}" for cue in in_passage),
    ]


def _distance(context: Context, start: int, end: int) -> int:
    """Other mentions and commas are free, so that a role reaches the end of a list."""
    return sum(i not in context.in_mention and context.words[i] != "," for i in range(start, end))


def _role_before(context: Context, hits: list[Hit], start: int) -> frozenset[str]:
    for hit in reversed(hits):
        if hit.cues & _ROLES and hit.start not in context.in_mention:
            # "Tiene", "color" and the like mean something only right before the mention.
            reach = _NEXT_TO if hit.cues & {"have", "figurative"} else _ROLE_BEFORE
            if _distance(context, hit.end, start) <= reach:
                return hit.cues & _ROLES
    return frozenset()


def _role_after(context: Context, hits: list[Hit], end: int) -> frozenset[str]:
    """As in "un perro le mordió", where no later mention claims the cue."""
    for hit in hits:
        if roles := hit.cues & {"keep", "injury", "eat", "infest"}:
            claimed = not context.in_mention.isdisjoint(range(end, hit.end + _NEXT_TO)[-4:])
            return frozenset() if claimed or hit.start - end > _ROLE_AFTER else roles
    return frozenset()
