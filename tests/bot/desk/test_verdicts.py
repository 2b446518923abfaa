"""From a citizen's forward to the desk's answer and back, with the real models."""

import json
import re

import pytest

from tests.bot.stored import rows, settled
from tests.core.image_verification.drawn import photo, saved
from tests.core.reports.pages import text_of
from tests.core.rumours.seen import fresh, queued, sight, unverified
from tests.waiting import eventually
from tipline.assembly.ratings import load_ratings
from tipline.bot.conversation.notices import phrase
from tipline.core.archive.claim_review import fact_checks_in
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.media_extraction.attachments import received
from tipline.core.rumours.tables import variants
from tipline.core.text.catalogues import say

RUMOUR = "Japan has banned microwave ovens in all homes"
REWORDED = "Microwave ovens have been banned in all homes in Japan"
UNLIKE = "Tokyo families must hand over their kitchen appliances to the police"


@pytest.fixture
def archived(database):
    async def caught_up():
        return all(row.archived == row.revision for row in await rows(database, desk_verdicts))

    return lambda: eventually(caught_up)


async def words(person):
    while (message := await person.answer()).document:
        pass
    return message


async def test_a_verdict_is_published_corrected_and_retracted(working, desk, telegram, database, archived):
    asker, later, member = telegram.person(), telegram.person(), telegram.person()
    asker.forward(RUMOUR)
    asker.press((await words(asker)).button("change"))
    await words(asker)

    await desk.publish(1, RUMOUR)
    later.forward(RUMOUR)
    answer = await words(later)
    assert re.match("❌ FALSE.*Harbour Checks.*no such plan", answer.text, re.S)
    assert re.match(f"{phrase('en', 'opening.news')}\n\n❌ FALSE.*no such plan", (await words(asker)).text, re.S)
    assert "False" in text_of((await later.answer()).document)
    await archived()
    group = telegram.group(member)
    group.say(member, "/check", replying_to=group.say(member, REWORDED))
    post = await group.answer()
    assert post.text.startswith("❌ FALSE")
    (review,) = fact_checks_in(json.loads(await desk.bytes_at("/desk/verdicts.jsonld")), load_ratings())
    assert (review.claim, review.verdict, review.publisher, [review.url]) == (
        RUMOUR,
        "false",
        "Harbour Checks",
        post.links,
    )

    await desk.publish(1, RUMOUR, "misleading", "Only one old model is banned.")
    assert "⚠️ MISLEADING" in (await words(asker)).text
    await eventually(lambda: "MISLEADING" in post.text)
    assert post.text.startswith(phrase("en", "opening.correction")) and group.received == [post]
    assert "Withdrawn" in text_of(await desk.bytes_at("/desk/variants/2/report.pdf"))
    member.has_started = True
    group.say(member, "/week")
    assert "Misleading · 1×" in (await member.answer()).text
    later.press(re.sub(r"/\w+", "/pdf", answer.button("Wrong")))
    assert re.search("Withdrawn.*Misleading.*one old model", text_of((await later.answer()).document), re.S)

    history = await desk.post("/desk/rumours/1/retract", why="Our source was forged.")
    later.forward(REWORDED)
    assert "UNVERIFIED" in (await words(later)).text and "Retracted by Harbour" in (await words(asker)).text
    await eventually(lambda: "UNVERIFIED" in post.text)
    assert re.search("ana</b>: retracted.*ana</b>: corrected.*ana</b>: published", history, re.S)
    public = await desk.get(review.url)
    assert "Retracted" in public and "was forged" in public and "ClaimReview" not in public
    assert json.loads(await desk.bytes_at("/desk/verdicts.jsonld")) == []
    await eventually(lambda: settled(database))


async def test_a_merged_wording_gets_the_verdict_and_loses_it_when_split_off(desk, checker, database):
    for text in (RUMOUR, UNLIKE):
        await sight(database, await checker.check(Message(text)))
    await desk.publish(1, RUMOUR)
    assert (await checker.check(Message(UNLIKE))).verdict == "unverified"
    await desk.post("/desk/rumours/2/merge", other="#1")
    assert desk.path == "/desk/rumours/1" and (await checker.check(Message(UNLIKE))).verdict == "false"
    await desk.get("/desk/rumours/2")
    assert desk.path == "/desk/rumours/1"
    await desk.post("/desk/rumours/1/split", variant=2)
    assert (await checker.check(Message(UNLIKE))).verdict == "unverified"
    assert {row.text: row.verdict for row in await queued(database)} == {RUMOUR: "false", UNLIKE: "unverified"}


async def test_a_rewording_gets_the_card_of_the_fact_check_that_it_matched(working, bot, checker, telegram):
    url = "https://checks.example/ovens"
    await checker.archive.add([FactCheck(url=url, claim=RUMOUR, rating="False", verdict="false", publisher="Example")])
    (person := telegram.person()).forward(REWORDED)
    person.press((await words(person)).button("Card"))
    assert (card := await words(person)).photo and card.text.endswith(url)


async def test_a_wrong_match_does_not_recur_and_the_fact_check_still_serves_others(
    working, desk, checker, telegram, database
):
    url = "https://checks.example/ovens"
    await checker.archive.add([FactCheck(url=url, claim=RUMOUR, rating="False", verdict="false", publisher="Example")])
    group = telegram.group(member := telegram.person())
    group.say(member, "/check", replying_to=group.say(member, REWORDED))
    post = await group.answer()
    assert "FALSE" in post.text
    await sight(database, await checker.check(Message(RUMOUR)))
    await desk.get("/desk/rumours/1")
    assert say("en", "desk.problem.same_words") in await desk.post("/desk/rumours/1/unmatch", wrong=2)
    await desk.post("/desk/rumours/1/unmatch", wrong=1)
    await eventually(lambda: "UNVERIFIED" in post.text)
    assert [(await checker.check(Message(text))).match for text in (REWORDED, RUMOUR)] == [None, url]
    assert {row.text: row.verdict for row in await queued(database)} == {RUMOUR: "false", REWORDED: "unverified"}


async def test_a_verdict_on_a_picture_answers_its_copies_until_one_is_called_wrong(
    working, desk, checker, database, archived
):
    original, copy = (
        Message("", None, (received("image", saved(one)),)) for one in (photo(1), photo(1).crop((20, 20, 630, 430)))
    )
    await sight(database, await checker.check(original))
    await desk.publish(1, "This photo shows the flooded airport", pictured="on")
    await archived()
    await sight(database, answer := await checker.check(copy))
    assert answer.verdict == "false" and [row.rumour_id for row in await rows(database, variants)] == [1, 1]
    await desk.post("/desk/rumours/1/unmatch", wrong=2)
    assert [(await checker.check(one)).verdict for one in (copy, original)] == ["unverified", "false"]


async def test_a_bad_or_outdated_form_publishes_nothing_and_keeps_what_was_typed(desk, database):
    await sight(database, unverified(RUMOUR))
    for fields, problem in (
        ({"sources": "javascript:alert(1)"}, "source"),
        ({"verdict": "unverified"}, "incomplete"),
        ({"revision": 3}, "changed"),
    ):
        page = await desk.publish(1, RUMOUR, reason="A long reason", **fields)
        assert desk.status == 422 and say("en", f"desk.problem.{problem}") in page and "A long reason" in page
    assert not await rows(database, desk_verdicts)


async def test_someone_whose_denial_rested_on_a_verdict_hears_of_its_retraction(desk, worker, telegram, database):
    await sight(database, unverified(RUMOUR))
    await desk.publish(1, RUMOUR)
    (ours,) = await rows(database, desk_verdicts)
    denial = DeskVerdict.model_validate_json(ours.body).check("Japan has not banned them", "en").claims[0]
    (person := telegram.person()).forward(denial.claim)
    await worker.finish(fresh(denial.model_copy(update={"verdict": Verdict.TRUE, "match": None})))
    person.press((await words(person)).button("change"))
    await words(person)
    await desk.post("/desk/rumours/1/retract", why="Our source was forged.")
    assert re.search("UNVERIFIED.*since corrected or retracted", (await words(person)).text, re.S)
