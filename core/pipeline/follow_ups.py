"""Recognises a few words that are said to the bot, such as "why?" or "en español por favor", and are no claim.

`benchmarks/follow_ups/train.py` fits the classifier. The bot, which knows the conversation, gives the answer.
"""

import asyncio
from functools import cache
from math import exp

from tipline.core.data_files import shipped
from tipline.core.domain.check import Check
from tipline.core.domain.message import LONGEST_FOLLOW_UP
from tipline.core.models.network import Matrix
from tipline.core.models.text_classifier import TextClassifier, read_classifier
from tipline.core.models.text_models import Embedder
from tipline.core.pipeline.conclusion import conclude
from tipline.core.pipeline.state import CheckState
from tipline.core.safety.screening import SURE
from tipline.core.text.detection import detect
from tipline.core.text.transliteration import for_encoders

WEIGHTS = shipped("tipline.core.pipeline", "follow_ups.npz")
NEW_MESSAGE = "other"
NEW_MESSAGE_FROM = 0.15
"""A rumour that is taken for a follow-up goes unchecked, so this chance of being one is enough to have it checked."""


async def as_follow_up(state: CheckState, encoder: Embedder) -> Check | None:
    """Returns a check with no claim that names the sender's intent, or None for a message that is to be checked."""
    message, contents, screening = state.request.message, state.contents, state.screening
    if message.attachments or contents.cleaned.links or len(message.text) > LONGEST_FOLLOW_UP:
        return None
    if screening.danger or screening.has_secret or screening.only_points:
        return None
    if screening.shows("scam", SURE) or screening.shows("health") or any(one.recognised for one in state.matchings):
        return None
    vector = await asyncio.to_thread(meaning, message.text, encoder)
    if (intent := intent_of(message.text, vector, _classifier())) is None:
        return None
    check = conclude([], contents.language, state.request.started, state.claims.matched)
    return check.model_copy(update={"follow_up": intent})


def meaning(text: str, encoder: Embedder) -> Matrix:
    return encoder.embed_query(for_encoders(text, romanised=detect(text).romanised))


def intent_of(text: str, vector: Matrix, classifier: TextClassifier) -> str | None:
    weights = {intent: exp(odds) for intent, odds in classifier.odds(text, vector).items()}
    is_new = weights[NEW_MESSAGE] >= NEW_MESSAGE_FROM * sum(weights.values())
    return None if is_new else max(weights, key=weights.__getitem__)


@cache
def _classifier() -> TextClassifier:
    return read_classifier(WEIGHTS)
