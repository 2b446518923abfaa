"""Fills empty records with invented rumours, for timing the desk's pages."""

import random
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from sqlalchemy import Table, insert

from tipline.core.archive.keys import text_key
from tipline.core.archive.packing import pack
from tipline.core.digest.tables import answers
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import DeskVerdict, no_verdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import actions, rumours, sightings, variants
from tipline.core.storage.database import Database
from tipline.core.text.language import LANGUAGES

SEED = 7
WORDS = ("water", "price", "bank", "school", "vaccine", "curfew", "fuel", "tax", "rice", "pension", "flood", "exam")
VERDICT_EVERY = 10
MOST_SIGHTINGS = 500
Rows = dict[Table, list[dict[str, Any]]]


def slug_of(number: int) -> str:
    return f"{number:012x}"


async def fill(database: Database, count: int, days: int) -> int:
    """Most rumours are sent once and a few hundreds of times; every tenth has the desk's verdict. Returns the number of
    sightings."""
    chance, now = random.Random(SEED), datetime.now(UTC)
    rows: Rows = {table: [] for table in (rumours, variants, sightings, answers, desk_verdicts, actions)}
    vectors = np.random.default_rng(SEED).normal(0, 768**-0.5, (count, 768)).astype(np.float32)
    for number in range(1, count + 1):
        first = now - timedelta(days=days) * (1 - number / (count + 1))
        _add_rumour(rows, number, f"{' '.join(chance.choices(WORDS, k=12))} {number}", first, pack(vectors[number - 1]))
        for _ in range(min(MOST_SIGHTINGS, int(chance.paretovariate(1.5)))):
            at = first + min(now - first, timedelta(days=2)) * chance.random()
            sender = {"week": int(at.timestamp()) // (7 * 24 * 3600), "sender": f"{chance.randrange(count):016x}"}
            seen = {"variant_id": number, "seen_at": at, "channel": "telegram", "language": chance.choice(LANGUAGES)}
            rows[sightings].append(seen | sender)
            rows[answers].append({"given_at": at, "outcome": "unverified"} | sender)
    rows[sightings].sort(key=lambda row: row["seen_at"])
    rows[answers].sort(key=lambda row: row["given_at"])
    async with database.writing() as connection:
        for table, own in rows.items():
            await connection.execute(insert(table), own)
    return len(rows[sightings])


def _add_rumour(rows: Rows, number: int, text: str, first: datetime, vector: bytes | None) -> None:
    status, check, key = Status(), no_verdict(text, "en", "Nothing was found."), text_key(text)
    if number % VERDICT_EVERY == 0:
        verdict = DeskVerdict(
            url=f"https://desk.invalid/verdicts/{slug_of(number)}",
            desk="Desk",
            claim=text,
            verdict=Verdict.FALSE,
            reason="The ministry says that there is no such plan.",
            sources=("https://ministry.invalid/note",),
            language="en",
            date=first.date(),
        )
        status = Status(verdict=verdict.verdict, reviewed=True, match=verdict.url)
        stored = {"slug": slug_of(number), "url": verdict.url, "body": verdict.model_dump_json(), "claim": text}
        rows[desk_verdicts].append({"rumour_id": number, "revision": 1, "archived": 1} | stored | verdict.listing())
        deed = {"account": "editor", "action": "publish", "detail": verdict.reason}
        rows[actions].append({"done_at": first, "rumour_id": number} | deed)
    rows[rumours].append(dict(status, id=number, first_seen=first))
    rows[variants].append(
        {"id": number, "key": key, "wording": key, "rumour_id": number, "language": "en", "vector": vector}
        | {"result": check.model_dump_json(), "check_id": check.id, "checked_at": first}
        | {"status": status.model_dump_json(), "compared": True, "placed": status.reviewed}
        | dict.fromkeys(("text", "masked", "folded"), text)
    )
