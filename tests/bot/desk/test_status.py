"""The desk shows for each rumour what the chat answers to its wordings. With the real models."""

import csv
import io
import re
from datetime import UTC, date, datetime
from random import Random

import pytest

from tests.bot.desk.test_verdicts import REWORDED, RUMOUR, UNLIKE, words
from tests.bot.stored import rows
from tests.core.rumours.newsroom import Newsroom
from tests.core.rumours.seen import queued
from tests.waiting import eventually
from tipline.core.digest.compiling import compile_digest
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Message
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.tables import merges, variants
from tipline.core.rumours.weeks import WEEK
from tipline.core.text.catalogues import say

OVENS = FactCheck(url="https://checks.example/ovens", claim=RUMOUR, rating="False", verdict="false", publisher="Ex")
OTTERS = FactCheck(
    url="https://checks.example/otters",
    claim="Otters hold hands while they sleep",
    rating="True",
    verdict="true",
    publisher="Ex",
)
CARROTS = "Eating carrots lets people see in the dark"


@pytest.fixture
async def newsroom(settings, database, checker):
    await checker.archive.add([OVENS])
    return Newsroom(settings, database, checker)


async def test_a_verdict_whose_last_variant_was_a_wrong_match_can_still_be_found_and_retracted(desk, newsroom):
    await newsroom.send(CARROTS)
    await desk.publish(1, tidied := "Carrots give people night vision")
    await newsroom.catch_up()
    await newsroom.send(CARROTS)
    await desk.post("/desk/rumours/1/unmatch", wrong=1)
    assert desk.path == "/desk/rumours/1" and await newsroom.shown() == {CARROTS: "unverified"}
    assert tidied in await desk.get("/desk") and tidied in await desk.get("/desk?status=desk")
    assert "/desk/rumours/1/retract" in await desk.get("/desk/rumours/1")
    await desk.post("/desk/rumours/1/retract", why="It was of another claim.")
    assert desk.status == 200 and (await newsroom.answer(tidied)).verdict == "unverified"


@pytest.mark.parametrize(("here", "other"), [(1, 2), (2, 1)])
async def test_a_merge_lends_a_publishers_verdict_and_a_split_ends_that(desk, newsroom, database, here, other):
    await newsroom.send(RUMOUR, UNLIKE)
    await desk.post(f"/desk/rumours/{here}/merge", other=other)
    await newsroom.send(UNLIKE)
    assert await newsroom.shown() == {RUMOUR: "false", UNLIKE: "false"}
    assert (await newsroom.checker.check(Message(UNLIKE))).match == OVENS.url
    await desk.post(f"/desk/rumours/{here}/split", variant=1)
    await newsroom.send(REWORDED)
    assert await newsroom.shown() == {RUMOUR: "false", UNLIKE: "unverified", REWORDED: "false"}
    assert {row.text: row.variants for row in await queued(database)} == {RUMOUR: 2, UNLIKE: 1}


async def test_an_attached_fact_check_answers_in_the_chat_until_it_is_marked_as_wrong(desk, newsroom):
    await newsroom.send(UNLIKE)
    assert f'name="url" value="{OVENS.url}"' in await desk.get("/desk/rumours/1")
    await desk.post("/desk/rumours/1/attach", url=OVENS.url, shown=1)
    await newsroom.catch_up()
    await newsroom.send(UNLIKE, RUMOUR)
    assert await newsroom.shown() == {RUMOUR: "false", UNLIKE: "false"}
    await desk.post("/desk/rumours/1/unmatch", wrong=1)
    await newsroom.catch_up()
    assert await newsroom.shown() == {RUMOUR: "false", UNLIKE: "unverified"}


async def test_a_retraction_brings_back_the_publishers_verdict(desk, newsroom):
    await newsroom.send(RUMOUR)
    await desk.publish(1, RUMOUR, "true")
    await newsroom.catch_up()
    await newsroom.send(RUMOUR, REWORDED)
    assert await newsroom.shown() == {RUMOUR: "true", REWORDED: "true"}
    await desk.post("/desk/rumours/1/retract", why="The publisher was right.")
    assert await newsroom.shown() == {RUMOUR: "false", REWORDED: "false"}


async def test_a_verdict_that_disputes_another_rumours_fact_check_shows_there_too(desk, newsroom):
    await newsroom.send(RUMOUR, REWORDED)
    await desk.post("/desk/rumours/1/unmatch", wrong=2)
    await desk.publish(2, REWORDED, "true")
    await newsroom.catch_up()
    assert await newsroom.shown() == {REWORDED: "true", RUMOUR: "unverified"}


async def test_a_merged_wording_about_the_present_does_not_borrow_an_old_verdict(desk, newsroom):
    await newsroom.checker.archive.add([OVENS.model_copy(update={"date": date(2020, 1, 6)})])
    await newsroom.send(RUMOUR, warning := "A tsunami will hit the coast tonight")
    await desk.post("/desk/rumours/1/merge", other=2)
    assert (await newsroom.answer(warning)).verdict == "unverified"


async def test_rumours_that_publishers_rate_differently_are_not_merged(desk, newsroom):
    await newsroom.checker.archive.add([OTTERS])
    await newsroom.send(RUMOUR, OTTERS.claim)
    for other, problem in ((2, "two_ratings"), (1, "same_rumour"), (9, "no_such_rumour")):
        assert say("en", f"desk.problem.{problem}") in await desk.get(f"/desk/rumours/1/merge?other={other}")


async def test_the_picker_offers_similar_rumours_and_a_preview_that_is_overtaken_merges_nothing(
    desk, newsroom, database
):
    await newsroom.send(RUMOUR, CARROTS, similar := "Japan will tax microwave ovens in restaurants")
    await newsroom.catch_up()
    for query, offered in (("", ["3"]), ("?q=carrots", ["2"]), ("?q=%232", ["2"]), ("?q=zebra", [])):
        assert re.findall(r'href="\?other=(\d+)', await desk.get(f"/desk/rumours/1/merge{query}")) == offered
    assert similar in await desk.get("/desk/rumours/1/merge?other=3")
    await newsroom.send(REWORDED)
    assert say("en", "desk.problem.changed") in await desk.post("/desk/rumours/1/merge")
    assert len(await queued(database)) == 3


@pytest.mark.parametrize("by_desk", [True, False])
async def test_those_told_of_a_merge_are_counted_before_it_and_told_of_its_undoing(
    working, desk, newsroom, telegram, database, by_desk
):
    await newsroom.send(RUMOUR)
    if by_desk:
        await desk.publish(1, RUMOUR)
    (follower := telegram.person()).forward(CARROTS)
    follower.press((await words(follower)).button("change"))
    await words(follower)
    group = telegram.group(member := telegram.person())
    group.say(member, "/check", replying_to=group.say(member, CARROTS))
    post = await group.answer()

    preview = await desk.get("/desk/rumours/1/merge?other=2")
    assert re.search(f"{RUMOUR}.*{CARROTS}.*told: <b>1<.*edited: <b>{int(by_desk)}<", preview, re.S)
    assert await newsroom.shown() == {RUMOUR: "false", CARROTS: "unverified"} and not await rows(database, merges)
    await desk.post("/desk/rumours/1/merge")
    assert "FALSE" in (await words(follower)).text
    await eventually(lambda: ("FALSE" in post.text) == by_desk)

    (merge,) = await rows(database, merges)
    history = await desk.post("/desk/rumours/1/undo-merge", merge=merge.id)
    assert re.search("UNVERIFIED.*different claim", (await words(follower)).text, re.S)
    await eventually(lambda: "UNVERIFIED" in post.text)
    assert re.search("undid a merge.*merged two rumours", history, re.S)
    assert CARROTS in await desk.get("/desk/rumours/2") and desk.path == "/desk/rumours/2"
    assert await newsroom.shown() == {RUMOUR: "false", CARROTS: "unverified"}
    assert say("en", "desk.problem.changed") in await desk.post("/desk/rumours/1/undo-merge", merge=merge.id)


async def take_a_step(random, desk, newsroom):
    """Any edit that the page of a variant's rumour offers, or a message."""
    variant, other = random.sample(await rows(newsroom.database, variants), 2)
    page = await desk.get(here := f"/desk/rumours/{variant.rumour_id}")
    claim = random.choice([variant.text, f"It is said in message {variant.id} that something odd happened"])
    steps = {
        "/publish": lambda: desk.publish(variant.rumour_id, claim, random.choice(["true", "false", "misleading"])),
        "/retract": lambda: desk.post(f"{here}/retract", why="We were wrong."),
        "/merge": lambda: desk.post(f"{here}/merge", other=other.rumour_id),
        'name="merge"': lambda: desk.post(f"{here}/undo-merge", merge=random.choice(undoable)),
        'name="variant"': lambda: desk.post(f"{here}/split", variant=variant.id),
        f'name="wrong" value="{variant.id}"': lambda: desk.post(f"{here}/unmatch", wrong=variant.id),
        "": lambda: newsroom.send(variant.text, REWORDED),
    }
    undoable = re.findall(r'name="merge" value="(\d+)"', page)
    await random.choice([step for offer, step in steps.items() if offer in page])()
    assert desk.status in (200, 422)


@pytest.mark.parametrize("seed", range(3))
async def test_after_any_edits_the_chat_and_the_desk_agree_and_every_verdict_can_be_retracted(
    desk, newsroom, database, seed
):
    await newsroom.checker.archive.add([OTTERS])
    await newsroom.send(RUMOUR, UNLIKE, CARROTS, OTTERS.claim)
    random = Random(seed)
    for _ in range(15):
        await take_a_step(random, desk, newsroom)
        await newsroom.catch_up()
        await newsroom.shown()

    listed = {row.id: row.verdict for row in await queued(database)}
    exported = csv.DictReader(io.StringIO((await desk.bytes_at("/desk/rumours.csv")).decode("utf-8-sig")))
    assert {int(row["rumour"]): row["verdict"] for row in exported} == listed
    async with database.reading() as connection:
        now = datetime.now(UTC)
        digest = await compile_digest(connection, now - WEEK, now, {}, mailed=False)
    assert {entry.id: entry.verdict for entry in digest.entries}.items() <= listed.items()
    for rumour_id, verdict in listed.items():
        assert re.search(r'class="badge (\w+)', await desk.get(f"/desk/rumours/{rumour_id}"))[1] == verdict

    for row in await rows(database, desk_verdicts):
        if DeskVerdict.model_validate_json(row.body).stands:
            page = await desk.get(here := f"/desk/rumours/{row.rumour_id}")
            assert row.rumour_id in listed and f"{here}/retract" in page
            await desk.post(f"{here}/retract", why="We were wrong.")
    await newsroom.catch_up()
    await newsroom.shown()
    assert await desk.bytes_at("/desk/verdicts.jsonld") == b"[]"
