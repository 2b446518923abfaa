import pytest

from tests.bot.desk.client import PASSWORD
from tests.bot.stored import empty, rows
from tests.core.rumours.seen import sight, unverified
from tipline.bot.desk.accounts import Accounts
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.tables import actions
from tipline.core.rumours.team.tables import drafts

CLAIM, PAGE, REASON = "The bridge is closed", "/desk/rumours/1", "Está abierto & <en uso>."


@pytest.fixture(autouse=True)
async def seen(database):
    await sight(database, unverified(CLAIM))


@pytest.fixture
def approval(monkeypatch):
    monkeypatch.setenv("TIPLINE_DESK_APPROVAL", "true")


async def test_a_draft_is_its_authors_alone_until_it_is_published_or_discarded(desk, ben, database):
    for client, words in ((desk, REASON), (ben, "Ben's idea")):
        await client.get(PAGE)
        assert words in await client.post(f"{PAGE}/draft", claim=CLAIM, reason=words, verdict="true")
    assert REASON not in await ben.get(PAGE) and 'value="true" required checked' in ben.page
    assert "In progress</b>" in await desk.get("/desk") and await empty(database, desk_verdicts)
    await desk.post(f"{PAGE}/draft", reason="x" * 100_001)
    assert desk.status == 409 and REASON in await desk.get(PAGE)
    assert "your draft" not in await desk.publish(1, CLAIM)
    assert "has changed since this draft" in await ben.get(PAGE)
    await ben.post(f"{PAGE}/draft/discard")
    assert await empty(database, drafts)


@pytest.mark.parametrize(("name", "kept"), [("ana", True), ("ben", False)])
async def test_a_verdict_sent_after_the_session_lapsed_becomes_its_authors_draft(desk, ben, database, name, kept):
    await desk.get(PAGE)
    desk.session.cookie_jar.clear()
    assert "nothing was published" in await desk.post(f"{PAGE}/publish", claim=CLAIM, reason=REASON)
    await desk.post(f"/desk/login?next={PAGE}", name=name, password="a wrong guess")
    page = await desk.post(f"/desk/login?next={PAGE}", name=name, password=PASSWORD)
    assert desk.path == PAGE and (REASON in page) == kept and await empty(database, desk_verdicts)


async def test_a_page_from_an_earlier_session_saves_a_draft_and_does_nothing_else(desk, database):
    await desk.get(PAGE)
    left_open = desk.page
    await Accounts(database).set_password("ana", PASSWORD)
    await desk.post(f"{PAGE}/draft", autosave=1, reason="Unsaved")
    assert await empty(database, drafts)
    await desk.post("/desk/login", name="ana", password=PASSWORD, unsaved="")
    for key, status in (({"draft_key": "1:ñ"}, 403), ({}, 200)):
        desk.page = left_open
        page = await desk.post(
            f"{PAGE}/publish", claim=CLAIM, verdict="false", reason=REASON, sources="a.example", **key
        )
        assert desk.status == status
    assert REASON in page and await empty(database, desk_verdicts)


async def test_with_approval_a_verdict_is_published_only_as_two_editors_saw_it(approval, desk, ben, database):
    assert "at least one source" in await desk.publish(1, CLAIM, sources="") and await empty(database, drafts)
    for _ in range(2):
        assert "ana sent a verdict for review" in await desk.publish(1, CLAIM, reason=REASON)
    assert CLAIM in await ben.get("/desk?progress=in_review") and REASON in await ben.get(PAGE)
    assert "ben sent a verdict" in await ben.publish(1, CLAIM, "misleading", REASON)
    assert await empty(database, desk_verdicts)
    assert "Published</b>" in await desk.publish(1, f" {CLAIM}\r\n", "misleading", REASON)
    assert [(one.account, one.action) for one in await rows(database, actions)] == [
        *[("ana", "ask_review")] * 2, ("ben", "ask_review"), ("ana", "approve"), ("ana", "publish"),
    ]  # fmt: skip
    assert await empty(database, drafts)


async def test_approval_covers_the_reason_in_each_language_and_the_ticked_evidence(approval, desk, ben, database):
    written = {"reason_es": REASON, "cite": "https://roads.example/open"}
    for changed in ({"reason_es": "Está cerrado."}, {"reason_si": "පාලම විවෘතයි."}, {"cite": "https://other.example/"}):
        await desk.publish(1, CLAIM, **written)
        page = await ben.get(PAGE)
        assert all(text in page for text in written.values())
        assert "ben sent a verdict" in await ben.publish(1, CLAIM, **written | changed)
    assert await empty(database, desk_verdicts)
    assert "Published</b>" in await desk.publish(1, CLAIM, **written | changed)


async def test_a_correction_waits_for_approval_but_a_retraction_does_not(approval, desk, ben, database):
    await desk.publish(1, CLAIM), await ben.publish(1, CLAIM)
    await desk.publish(1, CLAIM, "true")
    assert [one.revision for one in await rows(database, desk_verdicts)] == [1]
    await desk.post(f"{PAGE}/retract", why="We were wrong.")
    # The correction was of a verdict that has since gone, so approving it takes two again.
    await ben.publish(1, CLAIM, "true")
    assert [(one.revision, one.stands) for one in await rows(database, desk_verdicts)] == [(2, False)]


async def test_a_review_can_be_asked_for_at_any_desk_and_sent_back(desk, ben, database):
    await desk.publish(1, CLAIM, reason=REASON, review=1)
    await ben.post(f"{PAGE}/draft/send-back", send_back=99)
    assert ben.status == 409
    assert REASON not in await ben.post(f"{PAGE}/draft/send-back", send_back=1)
    assert REASON in await desk.get(PAGE) and "In progress</b>" in desk.page and await empty(database, desk_verdicts)
