from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import ClientSession
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from tests.core.publishers.history import read_posts
from tests.stand_ins.telegram_rules import Refusal, too_many
from tests.waiting import eventually
from tipline.bot.desk.accounts import Accounts
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.tables import jobs
from tipline.core.models.token_usage import TokenUsage
from tipline.core.web.client import Outcomes
from tipline.core.web.outcomes import saving


async def figures(bot, **headers):
    async with ClientSession(bot.address) as session, session.get("/metrics", headers=headers) as response:
        if not response.ok:
            return response.status
        families = text_string_to_metric_families(await response.text())
        return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


async def health(bot):
    async with ClientSession(bot.address) as session, session.get("/healthz") as response:
        return response.status, await response.text()


async def says(bot, status, words):
    async def said():
        return (answer := await health(bot))[0] == status and words in answer[1]

    await eventually(said)


@pytest.mark.parametrize(
    ("refusal", "words"), [(Refusal(409, "Conflict: other getUpdates"), "Another program"), (too_many(1), "(429)")]
)
async def test_health_says_when_telegram_gives_us_nothing(start_bot, telegram, database, caplog, refusal, words):
    telegram.faults["getUpdates"] += [refusal] * 100
    async with start_bot() as bot, Heartbeats(database).present() as ready:
        await ready()
        await says(bot, 503, words)
        assert words in caplog.text
        telegram.faults.clear()
        telegram.person().send("hello")
        await says(bot, 200, "ok")


async def test_a_send_that_telegram_slows_down_is_logged(bot, telegram, caplog):
    telegram.faults["sendMessage"].append(too_many())
    (person := telegram.person()).send("hello")
    await person.next()
    assert "slow down (429)" in caplog.text


async def test_health_names_the_model_that_a_starting_worker_waits_for(bot, database):
    assert await health(bot) == (503, "No worker is ready.\n")
    async with Heartbeats(database).present(lambda: ["own/model"]):
        await says(bot, 503, "A worker is downloading own/model.")


async def test_queue_age_is_that_of_the_oldest_job_at_each_stage(bot, telegram, worker, database):
    telegram.person().forward("The Freedonia ferry company sold all its boats to a circus.")
    job = await worker.next_job()
    async with database.writing() as connection:
        await connection.execute(update(jobs).values(added_at=datetime.now(UTC) - timedelta(hours=1)))
    await worker.jobs.send_to_research(job)
    shown = await figures(bot)
    assert shown["tipline_queue_age_seconds", "match"] == 0
    assert 3600 <= shown["tipline_queue_age_seconds", "research"] < 7200


async def test_the_workers_counts_of_sources_add_up(bot, database):
    for _ in range(2):
        async with saving(outcomes := Outcomes(), database):
            outcomes["Wikipedia", "cached"] += 3
    assert (await figures(bot))["tipline_source_requests_total", "cached", "Wikipedia"] == 6


async def test_a_source_whose_ratings_collapse_is_flagged(bot, database):
    await read_posts(database, "snopes", "-" * 30 + "r" * 30)
    await read_posts(database, "maldita", "r" * 60)
    shown = await figures(bot)
    assert [shown["tipline_publisher_ratings_collapsed", name] for name in ("snopes", "maldita")] == [1, 0]


async def test_the_language_models_calls_and_tokens_add_up(bot, database):
    assert (await figures(bot))["tipline_llm_calls_total",] == 0
    await TokenUsage(database).add(700, 40)
    await TokenUsage(database).add(300, 2)
    shown = await figures(bot)
    assert shown["tipline_llm_calls_total",] == 2
    assert (shown["tipline_llm_tokens_total", "prompt"], shown["tipline_llm_tokens_total", "completion"]) == (1000, 42)


async def test_behind_a_public_url_the_metrics_need_a_token(start_bot, database):
    token = await Accounts(database).new_token("prometheus")
    async with start_bot(public_url="https://tipline.example") as bot:
        assert await figures(bot) == await figures(bot, Authorization="Bearer another") == 401
        assert (await figures(bot, Authorization=f"Bearer {token}"))["tipline_open_jobs",] == 0
