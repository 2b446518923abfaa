"""Watching a group's own talk."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from tests.bot.stored import empty, on_disk
from tests.core.reports import samples
from tests.stand_ins.telegram_people import ME
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase
from tipline.bot.groups.rules import worth_correcting
from tipline.core.domain.caution import Caution
from tipline.core.domain.check import Path
from tipline.core.jobs.tables import jobs
from tipline.core.safety.helplines import only_saying

RUMOUR = "Japan has banned microwave ovens."
SECRET = "Aunt Kamala's operation is on Thursday at the Zebrawood clinic"
FALSE = samples.check_of(samples.debunked())


@pytest.fixture
def watched(group, admin, calm):
    async def choose(mode):
        group.bot_is_admin = True
        group.say(admin, f"/mode {mode}")
        await calm()
        group.received.clear()
        admin.received.clear()

    return choose


@pytest.fixture
def spread(group, member, worker, calm):
    async def say(text=RUMOUR, check=FALSE):
        message = group.say(member, text)
        await worker.finish(check)
        await calm()
        return message

    return say


def test_only_a_confident_match_to_a_published_false_rating_is_worth_correcting():
    kinds = samples.every_kind()
    kinds["unsure"] = samples.check_of(samples.debunked(reliability=0.8))
    kinds["researched"] = samples.check_of(samples.debunked(path=Path.AUGMENTED))
    kinds["denies a truth"] = samples.check_of(samples.debunked(match=None))
    corrected = {name for name, check in kinds.items() if worth_correcting(check)}
    assert corrected == {"fact_checked", "inferred_rating", "three_claims"}


async def test_a_rumour_is_corrected_once_a_day_and_nobody_is_named(watched, spread, group, member, database):
    await watched("watch")
    first = await spread()
    other_publisher = samples.debunked(match="https://checks.example/2", sources=(samples.source(2), samples.source(1)))
    await spread("They say that microwaves are banned in Japan now", samples.check_of(other_publisher))
    (reply,) = group.received
    assert reply.answers == first["message_id"] and reply.text.startswith(phrase("en", "opening.overheard"))
    assert member.user["first_name"] not in reply.text and "do not forward" not in reply.text
    async with database.writing() as connection:
        await connection.execute(update(tables.sightings).values(seen_at=datetime.now(UTC) - timedelta(hours=25)))
    await spread()
    assert len(group.received) == 2


async def test_talk_is_only_matched_and_leaves_no_trace(watched, group, member, worker, database, calm, tmp_path):
    await watched("watch")
    for text, fields in (("ok thanks", {}), (RUMOUR, {"via_bot": ME}), (SECRET, {})):
        group.say(member, text, **fields)
    job = await worker.finish(samples.check_of(samples.open_alert(claim=SECRET)))
    assert (job.message.text, job.match_only, job.offline, job.background) == (SECRET, True, True, True)
    await calm()
    assert not group.received and await empty(database, jobs, tables.sightings)
    await eventually(lambda: b"Zebrawood" not in on_disk(tmp_path))


async def test_of_a_matching_message_only_the_rumour_is_kept(watched, spread, tmp_path):
    await watched("watch")
    await spread(f"{RUMOUR} {SECRET}", samples.check_of(samples.debunked(), samples.open_alert(claim=SECRET)))
    await eventually(lambda: b"Zebrawood" not in on_disk(tmp_path))


async def test_an_album_is_matched_once_and_an_edit_again(watched, group, member, worker, calm):
    await watched("watch")
    photo = [{"file_id": "f", "file_unique_id": "u", "width": 9, "height": 9}]
    for caption in ({}, {"caption": RUMOUR}, {}):
        group.say(member, photo=photo, media_group_id="1", **caption)
    assert (await worker.finish(samples.chatter())).message.text == RUMOUR
    harmless = group.say(member, "See you")
    await calm()
    group.edit(harmless, RUMOUR)
    await worker.finish(FALSE)
    await calm()
    assert [reply.answers for reply in group.received] == [harmless["message_id"]]


async def test_a_muted_rumour_is_passed_over_until_it_is_unmuted(watched, spread, group, admin, database, calm):
    await watched("watch")
    await spread()
    for command, replying_to, posts in (("/mute", group.received[0], 0), ("/unmute", None, 1)):
        group.say(admin, command, replying_to=replying_to)
        await calm()
        async with database.writing() as connection:
            await connection.execute(update(tables.sightings).values(told=False))
        before = len(group.received)
        await spread()
        assert len(group.received) - before == posts


async def test_quiet_tells_the_moderators_and_posts_nothing(watched, spread, group, admin, member, worker, calm):
    await watched("quiet")
    rumour = await spread()
    (alert,) = admin.received
    assert "Lane <b>7</b>" in alert.text and "❌ FALSE" in alert.text
    assert alert.links[0].endswith(f"/{rumour['message_id']}")
    member.has_started = True
    group.say(member, "/check", replying_to=rumour)
    await worker.finish(FALSE)
    await calm()
    assert (await member.answer()).text.startswith("❌") and not group.received


async def test_the_week_lists_rumours_by_how_often_they_came(watched, spread, group, admin, calm):
    await watched("watch")
    other = samples.debunked(
        claim="Onions cure the flu", match="https://checks.example/9", sources=(samples.source(9),)
    )
    await spread("Onions cure the flu", samples.check_of(other))
    for _ in range(2):
        await spread()
    group.say(None, "/week")
    await calm()
    (week,) = admin.received
    assert "Rumours: 2. Messages that carried them: 3." in week.text
    assert week.links == [FALSE.match, other.match] and "False · 2×" in week.text


def harmful(kind, confidence=0.99, **fields):
    caution = Caution(kind=kind, text="Take care.", confidence=confidence)
    return only_saying("", "en", None).model_copy(update={"cautions": (caution,)} | fields)


SCAM = "Free data for everyone today at https://free-data.example/go"


async def test_only_a_very_sure_scam_link_or_dangerous_advice_gets_a_warning(watched, spread, group):
    await watched("watch")
    await spread(SCAM, harmful("scam", 0.9))
    await spread("Somebody rang me for my PIN", harmful("scam"))
    await spread(f"Careful, this is going round: {SCAM}", harmful("scam", only_mentions=True))
    assert not group.received
    messages = [await spread(SCAM, harmful("scam")), await spread("Stop your insulin today", harmful("health"))]
    assert [(one.text, one.answers) for one in group.received] == [
        (phrase("en", f"group.warning.{kind}"), message["message_id"])
        for kind, message in zip(("scam", "health"), messages, strict=True)
    ]


async def test_someone_who_only_mentions_a_rumour_is_not_corrected(watched, spread, group):
    await watched("watch")
    await spread(f"My uncle believes that {RUMOUR}", FALSE.model_copy(update={"only_mentions": True}))
    assert not group.received


async def test_a_scam_link_is_deleted_only_once_an_admin_has_allowed_it(watched, spread, group, admin, member, calm):
    await watched("watch")
    for person, deleted in ((member, False), (admin, True)):
        group.say(person, "/scams delete")
        await calm()
        scam, advice = await spread(SCAM, harmful("scam")), await spread("Stop your insulin", harmful("health"))
        assert (scam["message_id"] not in group.sent) == deleted and advice["message_id"] in group.sent
