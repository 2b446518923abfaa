"""Rumours that an earlier release left at odds with the chat are repaired. With the real models."""

from datetime import UTC, date, datetime
from importlib import import_module
from importlib.resources import files

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine

from tests.core.reports import samples
from tests.core.rumours.newsroom import Newsroom
from tests.core.rumours.seen import fresh, queued, unverified
from tipline.core.archive.keys import text_key
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.rumours.queue import current_id
from tipline.core.storage.database import open_database

OVENS, OTTERS, BATS = (
    FactCheck(url=f"https://checks.example/{number}", claim=claim, rating="False", verdict="false", publisher="Ex")
    for number, claim in enumerate(["Japan has banned microwave ovens", "Otters can fly", "All bats are blind"])
)
MERGED, LEFT_BEHIND = "Tokyo families must hand over their kitchen appliances", "Rice is made of plastic"
UNMATCHED, TIDIED = "Eating carrots lets people see in the dark", "Carrots give people night vision"


def verdict_row(rumour_id, claim, verdict):
    url, words = (
        f"https://desk.example/verdicts/{rumour_id:012}",
        {"desk": "Desk", "reason": "We asked.", "sources": ()},
    )
    ours = DeskVerdict(url=url, claim=claim, verdict=verdict, language="en", date=date(2026, 1, 5), **words)
    row = {"rumour_id": rumour_id, "slug": rumour_id, "url": url, "revision": 1, "archived": 0}
    return row | {"body": ours.model_dump_json()}


def debunked(fact_check, match=None):
    return fresh(samples.debunked(claim=fact_check.claim, match=match or fact_check.url))


def old_rows():
    """A wrong match emptied 1 into 2. A merge brought 3 a publisher's verdict, and 4 kept one after a split into 5.
    The desk's verdict on 6 was retracted."""
    now, retracted = datetime.now(UTC), verdict_row(6, BATS.claim, "unverified")
    matches = {1: None, 2: None, 3: OVENS.url, 4: OTTERS.url, 5: OTTERS.url, 6: None}
    for number, match in matches.items():
        status = {"verdict": "false" if match else "unverified", "reviewed": bool(match), "match": match}
        yield "rumours", {"id": number, "first_seen": now, "merged_into": 2 if number == 1 else None, **status}
    for row in (verdict_row(1, TIDIED, "false"), retracted):
        yield "desk_verdicts", row
    yield "rulings", {"key": text_key(UNMATCHED), "url": verdict_row(1, TIDIED, "false")["url"], "holds": False}
    checks = [
        (2, unverified(UNMATCHED), True),
        (3, unverified(MERGED), False),
        (3, debunked(OVENS), True),
        (4, unverified(LEFT_BEHIND), False),
        (5, debunked(OTTERS), True),
        (6, debunked(BATS, retracted["url"]), True),
    ]
    for number, (rumour_id, check, placed) in enumerate(checks, 1):
        row = dict.fromkeys(("key", "wording"), text_key(check.claim)) | {"id": number, "rumour_id": rumour_id}
        row |= dict.fromkeys(("text", "masked", "folded"), check.claim) | {"language": "en", "compared": True}
        yield "variants", row | {"result": check.model_dump_json(), "check_id": "", "checked_at": now, "placed": placed}
        seen = {"variant_id": number, "seen_at": now, "channel": "web", "language": "en", "week": 1, "sender": "a"}
        yield "rumour_sightings", seen
    yield "desk_actions", {"done_at": now, "account": "ana", "action": "merge", "rumour_id": 3, "detail": "#7 → #3"}


@pytest.fixture
async def database(tmp_path):
    engine, tables = create_engine(url := f"sqlite:///{tmp_path}/records.db"), MetaData()
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("tipline.core.storage") / "migrations"))
        repair = import_module("tipline.core.storage.migrations.versions.0022_variant_statuses")
        command.upgrade(config, repair.down_revision)
        tables.reflect(connection)
        for name, row in old_rows():
            connection.execute(tables.tables[name].insert().values(row))
    engine.dispose()
    async with open_database(url) as opened:
        yield opened


async def test_each_stored_disagreement_is_repaired(settings, database, checker):
    await checker.archive.add([OVENS, OTTERS, BATS])
    await (newsroom := Newsroom(settings, database, checker)).catch_up()
    false = dict.fromkeys((MERGED, OVENS.claim, OTTERS.claim, BATS.claim), "false")
    assert await newsroom.shown() == false | dict.fromkeys((UNMATCHED, LEFT_BEHIND), "unverified")
    assert {row.text: row.verdict for row in await queued(database, status="desk")}[TIDIED] == "false"
    async with database.reading() as connection:
        assert await current_id(connection, 1) == 1
