"""/card on Telegram and WhatsApp, and after a correction."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from PIL import Image

from tests.bot.desk.client import PASSWORD, signed_in
from tests.bot.stored import hold, rows
from tests.core.reports.pages import ocr
from tests.core.reports.samples import check_of, confirmed, debunked, nearby
from tests.core.rumours.seen import fresh, sight, unverified
from tipline.bot.conversation.notices import phrase
from tipline.bot.desk.accounts import Accounts
from tipline.core.domain.entries import Published
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts

SENT = "My cousin Ruwan says that Japan has banned microwave ovens"
FACT_CHECK = nearby(url=debunked().match, claim="Honey spoils within a week")
DOUBTED = Published(claim=FACT_CHECK.claim, verdict=FACT_CHECK.verdict, read_by=None)
IN_DOUBT = FACT_CHECK.model_copy(update={"verdict": None, "as_published": DOUBTED})
RATED_TRUE = FACT_CHECK.model_copy(update={"verdict": Verdict.TRUE})
FALSE = check_of(debunked(claim=SENT))


def refusal(why):
    return phrase("en", f"card.none.{why}")


def read(photo):
    """The dark letters only, without the stamp behind them."""
    return ocr(Image.open(BytesIO(photo)).getchannel("R").point(lambda level: 255 * (level > 110)), "eng")


@pytest.fixture(autouse=True)
async def archived(database):
    await hold(database, FACT_CHECK)


@pytest.fixture
async def desk(bot, database):
    await Accounts(database).set_password("ana", PASSWORD)
    async with signed_in(bot.address) as client:
        yield client


@pytest.fixture
def person(bot, telegram):
    return telegram.person()


@pytest.fixture
def check(person, worker):
    async def verdict(result, text=SENT):
        person.forward(text)
        await worker.finish(result)
        answer = await person.answer()
        assert (await person.answer()).document
        return answer

    return verdict


async def card_for(person, **fields):
    person.send("/card", **fields)
    return await person.answer()


async def test_the_button_gives_a_photo_in_the_publishers_words_with_a_text_to_forward(person, check, database):
    await hold(database, FACT_CHECK.model_copy(update={"verdict": Verdict.MISLEADING}))
    person.press((await check(check_of(debunked(claim=SENT, verdict=Verdict.MISLEADING)))).button("Card"))
    card = await person.answer()
    assert FACT_CHECK.claim in (words := read(card.photo)) and "Ruwan" not in words + card.text
    assert "found it misleading" in card.text and FACT_CHECK.url in card.text


async def test_the_command_is_about_the_quoted_verdict_else_the_last(person, check):
    assert (await card_for(person)).text == phrase("en", "which_verdict")
    published, automatic = await check(FALSE), await check(check_of(confirmed()), "Schools close tomorrow")
    assert phrase("en", "button.card") not in automatic.buttons
    assert (await card_for(person)).text == refusal("automatic")
    assert (await card_for(person, reply_to_message=person.ours(published))).photo


async def test_a_groups_button_brings_the_card_to_the_private_chat(person, telegram, worker):
    (group := telegram.group(person)).say(person, f"/check {SENT}")
    await worker.finish(FALSE)
    person.press((await group.answer()).button("Card"))
    assert (await person.answer()).photo


@pytest.mark.parametrize("now", [None, RATED_TRUE, IN_DOUBT])
async def test_a_fact_check_since_removed_or_rated_anew_gets_no_card(person, check, database, now):
    await check(FALSE)
    assert (await card_for(person)).photo
    await hold(database, now, url=FACT_CHECK.url)
    assert (await card_for(person)).text == refusal("changed")


async def test_a_fact_check_that_the_archive_never_held_gets_no_card(person, check):
    await check(check_of(debunked(match="https://checks.example/live")))
    assert (await card_for(person)).text == refusal("not_held")


@pytest.mark.parametrize(("hours", "given"), [(1, True), (3, False)])
async def test_a_claim_about_the_present_needs_a_fresh_check(person, check, hours, given):
    await check(check_of(debunked(recent=True), checked_at=datetime.now(UTC) - timedelta(hours=hours)))
    answer = await card_for(person)
    assert answer.photo if given else answer.text == refusal("old")


@pytest.mark.parametrize("change", ["correct", "retract"])
async def test_the_desks_verdict_gets_a_card_until_it_changes(person, check, desk, database, change):
    await sight(database, unverified(SENT))
    await desk.publish(1, "Japan has banned microwave ovens")
    (ours,) = await rows(database, desk_verdicts)
    await check(DeskVerdict.model_validate_json(ours.body).check(SENT, "en"))
    assert "The ministry has no such plan" in read((await card_for(person)).photo)
    if change == "correct":
        await desk.publish(1, "Japan has banned microwave ovens", "misleading")
    else:
        await desk.post("/desk/rumours/1/retract", why="Our source was forged.")
    assert (await card_for(person)).text == refusal("changed")


@pytest.mark.parametrize("change", ["unmatch", "overrule"])
async def test_a_publishers_verdict_that_the_desk_set_aside_gets_no_card(person, check, desk, change):
    await check(fresh(FALSE.claims[0]))
    await desk.get("/desk/rumours/1")
    await (desk.post("/desk/rumours/1/unmatch", wrong=1) if change == "unmatch" else desk.publish(1, SENT, "true"))
    assert (await card_for(person)).text == refusal("changed")


@pytest.fixture
async def on_whatsapp(whatsapp, twilio, worker):
    await (person := twilio.person()).forward(SENT)
    await worker.finish(FALSE)
    assert "*CARD*" in (await person.answer()).text and (await person.answer()).document
    return person


@pytest.mark.parametrize("word", ["Card!", "tarjeta", "කාඩ්පත"])
async def test_whatsapp_gets_one_message_whose_link_opens_only_that_card(on_whatsapp, twilio, database, word):
    await on_whatsapp.send(word)
    card = await on_whatsapp.answer()
    assert card.photo.startswith(b"\x89PNG") and FACT_CHECK.url in card.text and not twilio.failed
    assert await twilio.download(card.url.replace("tipline-false-en.png", "tipline.pdf")) is None
    await hold(database, None, url=FACT_CHECK.url)
    assert await twilio.download(card.url, "image/png") is None


async def test_a_card_that_whatsapp_fails_to_deliver_comes_as_a_link(on_whatsapp, twilio):
    twilio.silent_faults.append(63019)
    await on_whatsapp.send("card")
    label, _, link = (await on_whatsapp.answer()).text.rpartition(" ")
    assert label == phrase("en", "card.link") and await twilio.download(link, "image/png")
