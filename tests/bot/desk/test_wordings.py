"""Answers to "Is this what you mean?", from each chat to the desk and into an archive that has no vectors."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.bot.stored import empty, rows
from tests.core.reports.samples import check_of, debunked
from tests.core.reports.suggested import LEMON, NOTE, SENT, asking, just_asked
from tipline.bot.conversation.notices import phrase
from tipline.bot.users.retention import purge
from tipline.core.archive.store import Archive
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.tables import suggested_wordings
from tipline.workers.desk import DeskWork

MASKED = "A warm lemon drink gets rid of dengue, ask •••"


@pytest.fixture
async def held(database):
    archive = Archive(database, SimpleNamespace(embedder="none", parts=lambda batch: [[] for _ in batch]))
    await archive.add([LEMON])
    return archive


@pytest.fixture
def archived(database, held):
    async def wordings():
        while await DeskWork(database, held, None, None, None).archive_wording() is not None:
            pass
        return (await held.get(FactCheck, [LEMON.url]))[LEMON.url].wordings

    return wordings


@pytest.fixture
def asked(bot, telegram, worker, held):
    async def ask(check=None):
        (person := telegram.person()).forward(SENT["en"])
        await worker.finish(check or just_asked())
        question, _ = await person.answer(), await person.answer()

        async def press(label):
            person.press(question.button(label))
            return (await person.answer()).text

        return SimpleNamespace(person=person, question=question, press=press)

    return ask


async def test_a_yes_shows_the_fact_check_each_time_and_reaches_the_desk_once(asked, desk):
    first, second = await asked(), await asked()
    assert first.question.text.startswith("❓ UNVERIFIED") and "Is this what you mean?" in first.question.text
    for chat in (first, first, second):
        assert LEMON.title in (reply := await chat.press("Yes")) and NOTE.en in reply
    assert (page := await desk.get("/desk/wordings")).count(MASKED) == 1 and "0123" not in page


async def test_an_approved_wording_outlasts_a_rewrite_and_retention_until_it_is_removed(
    asked, desk, database, held, archived
):
    await (await asked()).press("Yes")
    assert await archived() == ()
    await desk.get("/desk/wordings")
    await desk.post("/desk/wordings/approve", wording=1, text=" ••• ")
    assert desk.status == 409
    for status in (200, 409):
        await desk.post("/desk/wordings/approve", wording=1, text="<b>Lemon</b> beats dengue,\nask a@b.example")
        assert desk.status == status
    assert await archived() == (wording := "<b>Lemon</b> beats dengue, ask •••",)
    await held.add([LEMON.model_copy(update={"wordings": ("From a file",)})])
    await purge(database, datetime.now(UTC) + timedelta(days=99), timedelta(days=30))
    assert await archived() == ("From a file", wording)
    assert wording in await desk.get("/desk/wordings?approved") and "<b>Lemon" not in desk.page
    await desk.post("/desk/wordings/dismiss", wording=1)
    assert await archived() == ("From a file",)
    assert "approved a wording" in await desk.get("/desk/history")


async def test_a_dismissed_wording_is_erased_and_does_not_come_back(asked, desk, database, archived):
    await (await asked()).press("Yes")
    await desk.get("/desk/wordings")
    await desk.post("/desk/wordings/dismiss", wording=1)
    await (await asked()).press("Yes")
    assert MASKED not in await desk.get("/desk/wordings") and await archived() == ()
    assert [row.text for row in await rows(database, suggested_wordings)] == [""]


async def test_a_no_takes_back_ones_own_yes_and_not_anothers(asked, database):
    first, second = await asked(), await asked()
    await first.press("Yes")
    assert await first.press("No,") == phrase("en", "answer.no") and await empty(database, suggested_wordings)
    for chat, label in ((first, "Yes"), (second, "Yes"), (first, "No,")):
        await chat.press(label)
    assert not await empty(database, suggested_wordings)
    await purge(database, datetime.now(UTC) + timedelta(days=31), timedelta(days=30))
    assert await empty(database, suggested_wordings)
    assert await first.press("Yes") == phrase("en", "answer.closed")


async def test_an_old_question_or_a_changed_fact_check_gets_a_reply_and_no_verdict(asked, held, database):
    assert await (await asked(check_of(asking()))).press("Yes") == phrase("en", "answer.closed")
    chat = await asked()
    await held.add([LEMON.model_copy(update={"verdict": Verdict.TRUE})])
    assert await chat.press("Yes") == phrase("en", "answer.changed")
    await held.remove(FactCheck, LEMON.url)
    assert await chat.press("Yes") == phrase("en", "answer.changed")
    assert await empty(database, suggested_wordings)


async def test_a_fact_check_from_a_live_search_is_shown_though_the_archive_lacks_it(asked):
    live = LEMON.model_copy(update={"url": "https://checks.example/live"})
    assert LEMON.title in await (await asked(just_asked(asking(fact_check=live)))).press("Yes")


async def test_a_typed_yes_answers_the_last_question_until_it_is_forgotten(asked):
    person = (await asked()).person
    for typed, expected in (("Yes!", LEMON.title), ("/forget", "erased"), ("yes", phrase("en", "answer.closed"))):
        person.send(typed)
        assert expected in (await person.answer()).text
    person = (await asked(just_asked(debunked()))).person
    person.send("no")
    assert (await person.answer()).text == phrase("en", "answer.closed")


@pytest.mark.parametrize(("language", "offered", "typed"), [("es", "*SÍ*, me", "si"), ("si", "*ඔව්*, මා", "ow")])
async def test_whatsapp_offers_words_and_takes_them(whatsapp, twilio, worker, held, language, offered, typed):
    await (person := twilio.person()).forward(SENT[language])
    await worker.finish(just_asked(asking(language)))
    assert offered in (await person.answer()).text and (await person.answer()).document
    await person.send(typed)
    assert getattr(NOTE, language) in (await person.answer()).text


async def test_a_group_is_asked_nothing(bot, telegram, worker):
    group = telegram.group(person := telegram.person())
    group.say(person, f"/check {SENT['en']}")
    await worker.finish(just_asked())
    answer = await group.answer()
    assert "UNVERIFIED" in answer.text and LEMON.claim not in answer.text and "/yes" not in repr(answer)
