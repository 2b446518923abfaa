"""Detects warnings and public notices, on which someone may have to act before we have a verdict."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import get_args

from tipline.core.claims.claim import Claim
from tipline.core.claims.parsing import Parsed, parse
from tipline.core.claims.traits import chance
from tipline.core.domain.caution import Topic
from tipline.core.matching.matcher import Matching
from tipline.core.safety.cues import Cues, CueText, sentences_of
from tipline.core.text.detection import detect
from tipline.core.text.sentences import split_sentences

CUES = Cues("warnings.toml")
LONGEST_CRY = 4
BARE_WORDS = 2
LORE_FROM = 0.65


def warning_topic(claim: Claim, today: date) -> Topic | None:
    """Returns the topic if the claim is a warning or notice by the list. The list is the floor under the fitted
    model: a listed phrase counts unless the model is sure that its sentence is history or general lore."""
    years = [when.year for when in claim.dates if when.year]
    sure = 0.5 if years and max(years) < today.year else LORE_FROM
    always = claim.recent or len(claim.statement.split()) <= BARE_WORDS
    for topic, said in listed_warnings(claim):
        if always or is_explicit(said.text, claim) or chance("lore", said) < sure:
            return topic
    return None


def is_explicit(sentence: str, claim: Claim) -> bool:
    """Whether a listed sentence warns in so many words, which no model overrules."""
    return CUES.found("explicit", *sentences_of(sentence, romanised=claim.romanised))


def listed_warnings(claim: Claim) -> Iterator[tuple[Topic, Parsed]]:
    for sentence in split_sentences(claim.statement):
        if topic := _topic(sentences_of(sentence, romanised=claim.romanised)):
            yield topic, parse(sentence, claim.language, claim.romanised)


def as_alert(claim: Claim) -> Claim:
    return replace(claim, recent=True, alert=True, topic=False)


def with_listed_warnings(matching: Matching, today: date) -> Matching:
    """Marks a listed warning as an alert, so that no old fact-check settles it, whatever the model made of it."""

    def marked(claim: Claim) -> Claim:
        return as_alert(claim) if warning_topic(claim, today) else claim

    # A checked photo of a flood is a thing of the past.
    neighbours = (
        one if one.checked.about_media else replace(one, checked=marked(one.checked)) for one in matching.neighbours
    )
    return replace(matching, claim=marked(matching.claim), neighbours=tuple(neighbours))


def alarm_in(text: str) -> Topic | None:
    """Returns the topic of a bare alarm such as "Tsunami!", which is too short to be a claim. `text` must be
    cleaned."""
    if len(text.split()) > LONGEST_CRY:
        return None
    return _topic(sentences_of(text, romanised=detect(text).romanised))


def _topic(sentences: list[CueText]) -> Topic | None:
    topic: Topic
    for topic in reversed(get_args(Topic)):
        if CUES.found(topic, *sentences):
            # Schools that close for a flood are the disaster office's news.
            return "hazard" if topic == "closure" and CUES.found("hazard", *sentences) else topic
    return None
