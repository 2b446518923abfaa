"""Asking for a check in a group, as a guest and inline."""

from datetime import timedelta

import pytest

from tests.bot.stored import empty, rows
from tests.core.reports import samples
from tests.stand_ins.telegram_people import ME, addressed
from tests.stand_ins.telegram_rules import Refusal
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.channels.messages import Address
from tipline.bot.conversation.notices import notice, phrase
from tipline.core.jobs.tables import jobs

RUMOUR = "Japan has banned microwave ovens."
FALSE = samples.check_of(samples.debunked())
US = f"@{ME['username']}"
TOPIC = {"is_topic_message": True, "message_thread_id": 5}


async def test_check_gets_a_short_answer_in_the_topic_with_a_button_for_the_pdf(group, member, telegram, worker, calm):
    rumour = group.say(member, RUMOUR, **TOPIC)
    group.say(member, f"/check{US}", replying_to=rumour, **TOPIC)
    assert (await worker.finish(FALSE)).message.text == RUMOUR
    reply = await group.next()
    assert (reply.answers, reply.thread, reply.links) == (rumour["message_id"], 5, [FALSE.match])
    assert reply.text.startswith("❌ FALSE") and len(reply.text) < 500
    member.press(reply.button("PDF"))
    assert (await member.next()).document.startswith(b"%PDF")
    await calm()
    assert group.received == [reply] and not telegram.refused


async def test_a_mention_is_about_the_message_that_it_answers_else_about_its_own_words(group, member, worker):
    group.bot_is_admin = True
    group.say(member, f"{US} is this right, my friends?", replying_to=group.say(member, RUMOUR))
    assert (await worker.finish(FALSE)).message.text == RUMOUR
    photo = [{"file_id": "f", "file_unique_id": "u", "width": 9, "height": 9}]
    group.say(member, photo=photo, caption=f"{US.upper()}, Onions cure the flu.")
    assert (await worker.finish(FALSE)).message.text == "Onions cure the flu."


async def test_check_with_nothing_to_check_says_how_even_in_a_topic(group, member):
    opening = group.write(member.user, None, {"forum_topic_created": {"name": "News", "icon_color": 1}})
    group.say(member, "/check", replying_to=opening, **TOPIC)
    assert (await group.next()).text == addressed(phrase("en", "group.which_message"))


@pytest.mark.parametrize("language", ["en", "es", "si"])
async def test_the_command_that_is_taught_arrives_after_another_bot_has_posted(group, telegram, worker, language):
    group.say(member := telegram.person(language), "/help")
    (taught,) = (word for word in (await group.next()).text.split() if word.startswith("/check"))
    group.another_bot_posted_last = True
    group.say(member, taught, replying_to=group.say(member, RUMOUR))
    assert (await worker.next_job()).message.text == RUMOUR


async def test_a_claim_after_check_comes_before_the_message_that_it_answers(group, member, worker):
    asking = group.say(member, "/check Onions cure the flu.", replying_to=group.say(member, RUMOUR))
    assert (await worker.finish(FALSE)).message.text == "Onions cure the flu."
    assert (await group.answer()).answers == asking["message_id"]


@pytest.mark.parametrize("remark", ["this", "por favor", "is this really true?"])
async def test_a_remark_after_check_is_no_claim(group, member, worker, remark):
    group.say(member, f"/check {remark}", replying_to=group.say(member, RUMOUR))
    assert (await worker.next_job()).message.text == RUMOUR


async def test_check_is_about_a_quote_from_another_chat(group, member, worker):
    origin = {"type": "hidden_user", "sender_user_name": "A", "date": 1}
    asking = group.say(member, "/check", external_reply={"origin": origin}, quote={"text": RUMOUR, "position": 0})
    assert (await worker.finish(FALSE)).message.text == RUMOUR
    assert (await group.answer()).answers == asking["message_id"]


async def test_talk_and_other_bots_commands_are_left_alone(group, member, admin, database, calm):
    group.bot_is_admin = True
    rumour = group.say(member, RUMOUR)
    for text in ("/check@another_bot", "/roll", "/mute", f"write to me{US}.example"):
        group.say(admin, text, replying_to=rumour)
    await calm()
    assert not group.received and await empty(database, jobs)


async def test_a_vote_in_a_group_is_thanked_to_the_voter_alone(group, member, telegram, worker, database, calm):
    group.say(member, f"/check {RUMOUR}")
    await worker.finish(FALSE)
    reply = await group.next()
    press = member.press(reply.button("Wrong"), group)
    await calm()
    assert telegram.toasts[press] == phrase("en", "thanks.wrong")
    assert [vote.helpful for vote in await rows(database, tables.votes)] == [False]
    assert group.received == [reply] and not member.received


async def test_a_text_with_a_posts_name_edits_it(bot, group, member, worker, database, calm):
    group.say(member, f"/check {RUMOUR}")
    job, reply = await worker.finish(FALSE), await group.next()
    await calm()
    (post,) = await rows(database, tables.posts)
    address = bot.parts.identity.unseal(Address, post.sealed)
    async with database.writing() as connection:
        await bot.parts.outbox.add(connection, notice(address, "en", "apology").model_copy(update={"post": job.id}))
    await calm()
    assert group.received == [reply] and reply.text == phrase("en", "apology")


async def test_a_guest_posts_checking_and_edits_it_into_the_verdict(group, member, telegram, worker, monkeypatch):
    monkeypatch.setattr("tipline.bot.dispatch.job_replies.PATIENCE", timedelta(0))
    query = member.summon(group, US, reply_to_message=group.write(member.user, RUMOUR, {}))
    post = await eventually(lambda: telegram.queries[query])
    assert post.text.startswith("🔎")
    await worker.finish(FALSE)
    await eventually(lambda: post.text.startswith("❌") and post.button("PDF"))
    assert not group.received and not telegram.refused


async def test_an_inline_query_is_matched_once_it_is_typed_and_never_researched(bot, member, telegram, worker):
    *_, query = [member.type_inline(RUMOUR[:length]) for length in (10, 20, None)]
    job = await worker.finish(FALSE)
    assert (job.message.text, job.match_only, job.offline) == (RUMOUR, True, True)
    (result,), _ = await eventually(lambda: telegram.queries[query])
    assert result.text.startswith("❌") and result.button("PDF")


async def test_an_inline_query_with_no_match_offers_the_private_chat(bot, member, telegram, worker, database):
    query = member.type_inline(RUMOUR)
    await worker.finish(samples.check_of(samples.open_alert()))
    assert await eventually(lambda: telegram.queries[query]) == ([], phrase("en", "inline.none"))
    assert await empty(database, jobs)


async def test_nobody_is_taken_for_an_admin_while_telegram_is_silent(group, admin, telegram):
    for faults in ([Refusal(502, "Bad Gateway")] * 3, [Refusal(400, "Bad Request: member list is inaccessible")]):
        telegram.faults["getChatAdministrators"] += faults
        group.say(admin, "/mode watch")
        assert (await group.next()).text == phrase("en", "group.cannot_confirm")
