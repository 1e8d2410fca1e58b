"""Named features of a mention in its context."""

from .context import Context
from .cues import Hit
from .kinds import Kind

# A mention takes the nearest of these as its role: "comía pescado cuando le mordió un gato".
_ROLES = frozenset(
    ["keep", "have", "contact", "injury", "eat", "allergy", "airborne", "figurative", "infest"]
)
_EXPOSURE = _ROLES | {"home", "hypothetical"}
_HOSPITAL = frozenset(["nosocomial", "onset", "during", "stay", "device", "surgery"])
_COURSE = frozenset(["complication", "episode", "later"])
_ORIGINS = frozenset(["nosocomial", "onset", "community", "arrival"])
_FINDINGS = frozenset(["isolated", "resistant", "not_found", "hypothetical"])
_INFECTION = _HOSPITAL | _COURSE | _ORIGINS | _FINDINGS
# In tokens.
_ROLE_BEFORE = 10
# "Tiene", "color" and the like mean something only close to the mention.
_SHORT_REACH = {"have": 7, "figurative": 3}
_ROLE_AFTER = 6
_NEXT_TO = 3
_RECENT = 60
_PASSAGE = 400


def exposure_features(context: Context, start: int, end: int, kind: Kind) -> list[str]:
    """For the categories of animals and foods."""
    first, last = context.sentence(start, end)
    before, after = context.affirmed(first, start), context.affirmed(end, last)
    roles = _role_before(context, before, start) | _role_after(context, after, end)
    if not roles and any("exception" in hit.cues for hit in context.hits(start - _NEXT_TO, start)):
        # "No tiene gatos, pero sí un perro" takes up the denied cue again.
        denied = (hit.cues & _ROLES for hit in reversed(context.hits(first, start)))
        roles = next(filter(None, denied), roles)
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
    """For hospital infections, whose onset is often told a sentence or two earlier."""
    first, last = context.sentence(start, end)
    hits = context.affirmed(first, last)
    in_sentence = {cue for hit in hits for cue in hit.cues} & _INFECTION
    recent = {cue for hit in context.affirmed(first - _RECENT, first) for cue in hit.cues}
    features = [
        f"kind={kind.name}",
        *(f"sentence={cue}" for cue in in_sentence),
        *(f"recent={cue}" for cue in recent & _HOSPITAL),
    ]
    # One sentence may tell of a community infection and then of a hospital one.
    if origins := [hit for hit in hits if hit.cues & _ORIGINS]:
        nearest = min(origins, key=lambda hit: max(start - hit.end, hit.start - end))
        features += (f"origin={cue}" for cue in nearest.cues & _ORIGINS)
    if in_sentence & _COURSE:
        features += (f"new episode, {cue}" for cue in in_sentence & _HOSPITAL)
    if "isolated" in in_sentence and "not_found" not in in_sentence:
        features.append(f"isolated kind={kind.name}")
    return features


def _distance(context: Context, start: int, end: int) -> int:
    """Other mentions and commas are free, so that a role reaches the end of a list."""
    return sum(i not in context.in_mention and context.words[i] != "," for i in range(start, end))


def _role_before(context: Context, hits: list[Hit], start: int) -> frozenset[str]:
    for hit in reversed(hits):
        if hit.cues & _ROLES and hit.start not in context.in_mention:
            reach = min(_SHORT_REACH.get(cue, _ROLE_BEFORE) for cue in hit.cues)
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
