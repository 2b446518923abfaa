"""Which texts the language model is asked to write for a fact-check: its wordings, and translations of its reason."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlalchemy import insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import text_key
from tipline.core.archive.tables import entries, model_texts
from tipline.core.domain.entries import FactCheck
from tipline.core.models.language_model import LANGUAGE_NAMES
from tipline.core.text.detection import detect
from tipline.core.text.language import Language

TextKind = Literal["wordings"] | Language
"""A language stands for the translation into it."""
NEW_FOR = timedelta(days=30)
"""A publisher's feed also brings its back catalogue, which is a bulk import."""


def reason_of(fact_check: FactCheck) -> str:
    return fact_check.summary or fact_check.title


def useful_texts(fact_check: FactCheck) -> list[TextKind]:
    """An entry of the starter library has its wordings, and any note already gives a reason in each language."""
    kinds: list[TextKind] = [] if fact_check.claim_model_written and fact_check.wordings else ["wordings"]
    reason, decided = reason_of(fact_check), fact_check.verdict and fact_check.verdict.decided
    if decided and reason and not fact_check.note and text_key(reason) != text_key(fact_check.claim):
        written = {detect(reason).language, *dict(fact_check.translations)}
        kinds += [language for language in LANGUAGE_NAMES if language not in written]
    return kinds


def is_new(fact_check: FactCheck) -> bool:
    return fact_check.date is not None and datetime.now(UTC).date() - fact_check.date <= NEW_FOR


async def request_texts(connection: AsyncConnection, fact_check: FactCheck, kinds: Collection[TextKind]) -> int:
    """Queues those that were never asked for, and returns their number."""
    held = entries.c.kind == FactCheck.kind, entries.c.url == fact_check.url, entries.c.body.is_not(None)
    entry_id = await connection.scalar(select(entries.c.id).where(*held))
    if entry_id is None:
        return 0
    asked = set(await connection.scalars(select(model_texts.c.kind).filter_by(entry_id=entry_id)))
    due = {"entry_id": entry_id, "attempts": 0, "due_at": datetime.now(UTC)}
    if rows := [due | {"kind": kind} for kind in kinds if kind not in asked]:
        await connection.execute(insert(model_texts), rows)
    return len(rows)


async def request_again(connection: AsyncConnection, entry_ids: Collection[int]) -> None:
    """For entries that have changed: drops their translations, and queues again whatever was asked for."""
    theirs = update(model_texts).where(model_texts.c.entry_id.in_(entry_ids))
    await connection.execute(theirs.values(translation=None, attempts=0, due_at=datetime.now(UTC)))
