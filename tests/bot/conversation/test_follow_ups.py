"""Talking to the real bot, with the real pipeline as its worker."""

import pytest

from tests.bot.stored import empty, rows, settled
from tests.core.safety.test_safeguards import published
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase
from tipline.core.jobs.tables import jobs
from tipline.core.text.catalogues import say

OVENS = published("ovens", "Microwave ovens make food radioactive", "false")


@pytest.fixture
async def chat(bot, telegram, worker, checker, database):
    await checker.archive.add([OVENS])
    person = telegram.person()

    async def quiet():
        for job in await worker.waiting_jobs():
            await worker.jobs.store_check(job, await checker.check(job.message))
        await worker.make_reports()
        return not telegram.unconfirmed and await settled(database)

    async def send(text, *, forwarded=False):
        """Returns all the words of the answer."""
        before = len(person.received)
        (person.forward if forwarded else person.send)(text)
        await eventually(quiet)
        return "\n".join(one.text for one in person.received[before:] if one.text != phrase("en", "checking"))

    return send


async def test_questions_about_a_verdict_are_answered_and_none_loses_the_subject(chat):
    await chat(OVENS.claim, forwarded=True)
    for question, due in [
        ("why?", OVENS.publisher),
        ("are you quite sure about that?", say("en", "report.follow_up.reviewed")),
        ("¿y eso quién lo dice?", OVENS.publisher),
        ("තව මූලාශ්‍ර තියෙනවද?", say("en", "report.follow_up.no_more")),
        ("ai ehema kiyanne", OVENS.publisher),
    ]:
        answer = await chat(question)
        assert due in answer and OVENS.claim in answer, question
    assert await chat("thank you, that clears it up") == phrase("en", "thanks")
    assert "/privacy" in await chat("how does this bot work?")
    assert OVENS.claim in await chat("is it true?")


@pytest.mark.parametrize("text", [OVENS.claim, f"It is a hoax that {OVENS.claim.lower()}"])
async def test_a_verdict_that_has_changed_is_not_defended(chat, checker, text):
    await chat(text, forwarded=True)
    assert OVENS.publisher in await chat("are you sure?")
    await checker.archive.add([published("ovens", OVENS.claim, "true")])
    assert await chat("are you sure?") == phrase("en", "verdict_changed")


async def test_a_change_of_language_gives_the_last_answer_again(chat):
    await chat(OVENS.claim, forwarded=True)
    answer = await chat("en español por favor")
    assert phrase("es", "language.chosen") in answer and "FALSO" in answer and OVENS.claim in answer
    assert "Falso" in await chat("why?")


async def test_a_claim_in_the_words_of_a_follow_up_is_checked_and_so_is_any_forward(chat):
    assert "UNVERIFIED" in await chat("Why is the government hiding that the harbour bridge has cracks?")
    assert await chat("delete my data", forwarded=True) != phrase("en", "erase")


async def test_erasing_asks_first_and_only_the_next_message_answers(chat, database):
    await chat(OVENS.claim, forwarded=True)
    for answers, last in ((["no"], "keep"), (["thanks", "yes"], "answer.closed")):
        assert await chat("please delete my data") == phrase("en", "erase")
        assert [await chat(one) for one in answers][-1] == phrase("en", last)
        assert (await rows(database, tables.senders))[0].sealed
    await chat("please delete my data")
    assert await chat("yes") == phrase("en", "forgotten") and await empty(database, tables.senders)


async def test_a_disagreement_in_own_words_is_a_vote(chat, database):
    await chat(OVENS.claim, forwarded=True)
    await chat("I think you have got this wrong")
    assert [vote.helpful for vote in await rows(database, tables.votes)] == [False]


@pytest.mark.parametrize(
    ("text", "word", "due"),
    [
        ("පපුව තද වෙලා වම් අත හිරි වැටෙනවා, හුස්ම ගන්න අමාරුයි", "හිරි", "1990"),
        ("Grandma's face has dropped on one side and her speech is slurred", "slurred", "1990"),
        ("I already gave them my card number and the code, what now?", "gave them", "call your bank"),
    ],
)
async def test_the_words_of_someone_whom_the_worker_finds_in_need_are_erased(chat, database, text, word, due):
    assert due in await chat(text)
    assert word not in repr(await rows(database, jobs)) and not any(
        one.sealed for one in await rows(database, tables.senders)
    )


async def test_a_code_is_masked_before_anything_is_stored(bot, chat, monkeypatch):
    sealed, seal = [], type(bot.parts.identity).seal
    monkeypatch.setattr(type(bot.parts.identity), "seal", lambda own, one: sealed.append(repr(one)) or seal(own, one))
    for text, secret in (
        ("Your code is 482913. Is this message real?", "482913"),
        ("4111 1111 1111 1234", "1111 1234"),
    ):
        answer = await chat(text)
        assert say("en", "safety.secret") in answer and secret not in answer + " ".join(sealed)
