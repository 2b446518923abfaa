"""What a claim says, as far as rules and the fitted traits can tell."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from tipline.core.claims.attitude import denies_a_clause, unwrap
from tipline.core.claims.claim import Attitude, Claim, Kind
from tipline.core.claims.cues import has_cue
from tipline.core.claims.entities import find_entities
from tipline.core.claims.parsing import Parsed, parse
from tipline.core.claims.recency import is_alert, is_set_in_present
from tipline.core.claims.traits import chance
from tipline.core.claims.vocabulary import vocabulary
from tipline.core.text.detection import detect
from tipline.core.text.folding import is_sinhala
from tipline.core.text.language import Language

RULE_FROM = 0.6
TOPIC_FROM = 0.75


@lru_cache(maxsize=32)
def understand(text: str, language: Language | None = None) -> Claim:
    """`language` is the text's, if the caller knows it. Several steps of one check ask about the same texts."""
    detected = detect(text) if language in (None, "si") else None
    language = language or (detected.language if detected else "en")
    romanised = bool(detected and (detected.romanised or (language == "si" and not any(map(is_sinhala, text)))))
    attitude, statement = unwrap(text)
    parts = parse(statement, language, romanised)
    negated = any(negation.firm for negation in parts.negations)
    if attitude is Attitude.DENIES and negated and not denies_a_clause(text):
        # "FALSE: the Pope did not say it" denies once. Taking it for twice would turn the verdict over.
        attitude = Attitude.ASSERTS
    alert = is_alert(parts, datetime.now(UTC).year)
    says = negated or attitude is Attitude.DENIES or _kind(parts) is Kind.CAUSAL
    return Claim(
        text=text,
        statement=statement,
        language=language,
        romanised=romanised,
        attitude=attitude,
        negated=negated,
        direction=_direction(parts),
        keywords=_keywords(parts),
        entities=find_entities(parts),
        quantities=tuple(counted.quantity for counted in parts.quantities),
        dates=tuple(dated.when for dated in parts.dates),
        kind=_kind(parts),
        recent=alert or is_set_in_present(parts),
        alert=alert,
        rule=chance("rule", parts) >= RULE_FROM,
        topic=len(parts.terms) == 1 or (not (alert or says) and chance("topic", parts) >= TOPIC_FROM),
        about_media=has_cue("media", statement) and not has_cue("own_media", statement),
    )


def _keywords(parts: Parsed) -> tuple[str, ...]:
    """In lower case but with their accents and joiners, since they are also shown and searched for."""
    kept = (mention.term for mention in parts.mentions if mention.term.kind not in ("joint", "link"))
    return tuple(dict.fromkeys(term.text.lower() for term in kept if term.key not in ("more", "less", "all")))


def _direction(parts: Parsed) -> Literal["up", "down"] | None:
    rose, fell = "rise" in parts.concepts, "fall" in parts.concepts
    return None if rose == fell else "up" if rose else "down"


def _kind(parts: Parsed) -> Kind:
    if parts.quantities:
        return Kind.NUMERICAL
    if parts.dates:
        return Kind.DATED
    if "say" in parts.concepts:
        return Kind.ATTRIBUTED
    return Kind.OTHER if parts.concepts.isdisjoint(vocabulary().lists["causal"]) else Kind.CAUSAL
