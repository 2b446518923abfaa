"""What admins choose, and what becomes of it when the group changes."""

from tests.bot.stored import empty, rows
from tests.core.reports import samples
from tests.stand_ins.telegram_people import addressed
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase

RUMOUR = "Japan has banned microwave ovens."
FALSE = samples.check_of(samples.debunked())


async def test_members_can_change_nothing_by_command_button_or_posing_as_a_channel(group, member, database, calm):
    commands = ["/mode watch", "/language es", "/restrict on", "/week", "/settings", "/unmute@tipline_test_bot"]
    for command in commands:
        group.say(member, command)
    member.press("/mode quiet", group)
    group.say(member, "/mode watch", sender_chat={"id": -1005, "type": "channel"})
    await calm()
    assert [reply.text for reply in group.received] == [phrase("en", "group.admins_only")] * (len(commands) + 2)
    assert await empty(database, tables.group_rules)


async def test_an_admin_chooses_by_button_until_demoted(group, admin):
    group.say(admin, "/settings")
    settings = await group.next()
    assert settings.text.startswith("Mode: On request")
    admin.press(settings.button("Only admins"), group)
    assert (await group.next()).text == phrase("en", "group.restrict.on.chosen")
    group.admins.clear()
    group.say(admin, f"/check {RUMOUR}")
    assert (await group.next()).text == phrase("en", "group.check_is_restricted")


async def test_an_anonymous_admin_sets_the_language_of_checks(group, member, worker):
    group.say(None, "/language sinhala")
    assert (await group.next()).text == phrase("si", "language.chosen")
    group.say(member, f"/check {RUMOUR}")
    assert (await worker.next_job()).message.language == "si"


async def test_privacy_mode_is_explained_unless_the_bot_is_an_admin(group, admin):
    group.say(admin, "/mode watch")
    assert "privacy mode" in (await group.next()).text
    group.bot_is_admin = True
    group.say(admin, "/mode watch")
    assert (await group.next()).text == phrase("en", "group.mode.watch.chosen")


async def test_moderators_who_cannot_be_reached_are_told_how_once(group, admin, telegram, calm):
    telegram.privacy_mode = False
    group.admins += [telegram.person(), telegram.person()]
    group.say(admin, "/mode quiet")
    await calm()
    assert [one.text for one in group.received] == [
        phrase("en", f"group.{name}") for name in ("mode.quiet.chosen", "unreachable")
    ]
    assert "Lane <b>7</b>" in (await admin.next()).text


async def test_only_an_admin_deletes_a_reply(group, admin, member, worker):
    group.say(member, f"/check {RUMOUR}")
    await worker.finish(FALSE)
    reply = await group.next()
    group.say(member, "/delete", replying_to=reply)
    assert (await group.next()).text == phrase("en", "group.admins_only") and not reply.deleted
    group.say(admin, "/delete", replying_to=reply)
    await eventually(lambda: reply.deleted)


async def test_an_upgrade_keeps_the_rules_and_the_reply_on_its_way(telegram, admin, member, worker, calm):
    old = telegram.group(admin, kind="group")
    old.say(admin, "/language es")
    await old.next()
    old.say(member, f"/check {RUMOUR}")
    await worker.next_job()
    new = old.upgrade()
    await worker.finish(FALSE)
    await calm()
    assert [reply.text[0] for reply in new.received] == ["❌"]
    new.say(member, "/help")
    await calm()
    assert new.received[-1].text == addressed(phrase("es", "group.help"))


async def test_the_bot_introduces_itself_and_erases_the_group_when_removed(group, member, worker, database, calm):
    group.change_bot("left", "member")
    assert (await group.next()).text == addressed(phrase("en", "group.help"))
    group.say(member, f"/check {RUMOUR}")
    await worker.finish(FALSE)
    await calm()
    kept = (tables.group_rules, tables.sightings, tables.posts)
    assert all([await rows(database, table) for table in kept])
    group.change_bot("member", "left")
    await calm()
    assert await empty(database, *kept)
