"""A language model triages a message and restates its claims. Code checks that it has added nothing."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz

from tipline.core.claims.claim import Claim
from tipline.core.claims.faithfulness import adds_figure_or_address
from tipline.core.claims.understanding import understand
from tipline.core.models.language_model import LanguageModel
from tipline.core.text.display import one_line
from tipline.core.text.folding import fold, words

MESSAGE_CHARACTERS = 4000
SPELT_ALIKE = 75
Harm = Literal["self_harm", "emergency", "scam", "victim", "health", "accusation"]


class _Stated(BaseModel):
    text: Annotated[str, Field(min_length=3, max_length=500)]
    english: Annotated[str, Field(min_length=3, max_length=500)]
    present: bool


class _Understood(BaseModel):
    claims: Annotated[list[_Stated], Field(max_length=3)]
    more: bool
    harms: list[Harm]


@dataclass(frozen=True)
class Restated:
    claims: tuple[Claim, ...]
    incomplete: bool
    """The message makes further claims, or was too long to read."""
    faithful: bool
    """The claims add no figure, address or name."""
    harms: frozenset[Harm]


async def restate(model: LanguageModel, message: str) -> Restated | None:
    answer = await model.ask("understand", _Understood, message=message[:MESSAGE_CHARACTERS])
    if answer is None:
        return None
    claims, whole = tuple(map(_claim, answer.claims)), understand(message[:MESSAGE_CHARACTERS])
    adds = any(
        adds_figure_or_address(f"{one.text}\n{one.english}", whole.text) or _adds_name(one, whole) for one in claims
    )
    return Restated(claims, answer.more or len(message) > MESSAGE_CHARACTERS, not adds, frozenset(answer.harms))


def _claim(stated: _Stated) -> Claim:
    claim = understand(one_line(stated.text))
    english = "" if claim.language == "en" else understand(one_line(stated.english), "en").statement
    return replace(claim, english=english, recent=claim.alert or stated.present)


def _adds_name(claim: Claim, message: Claim) -> bool:
    known, written = {entity.key for entity in message.entities}, fold(message.text)
    new = [word for entity in claim.entities if entity.key not in known for word in words(entity.text)]
    return any(fuzz.partial_ratio(word, written) < SPELT_ALIKE for word in new if len(word) > 3)
