"""Topics, and the time of a claim, through the whole pipeline with the real models."""

import pytest

from tests.core.pipeline.test_checker import published
from tipline.core.claims.understanding import understand
from tipline.core.domain.message import Message
from tipline.core.reports.reply import compose_reply

CORONA = published("garlic", "Garlic cures the coronavirus", "false", wordings=("සුදුලූනු වලින් කොරෝනා සුව වේ",))
CANCER = published("ajo", "El ajo cura el cáncer", "false")
MAUI = published("maui", "A laser beam started the Maui wildfires.", "false")
TSUNAMI = published("tsunami", "A tsunami is coming", "false")


@pytest.fixture
async def ask(checker):
    await checker.archive.add([CORONA, CANCER, MAUI, TSUNAMI])
    return lambda text: checker.check(Message(text))


@pytest.mark.parametrize("text", ["Garlic", "garlic?", "mango", "dengue vaccine", "las vacunas", "සුදුලූනු", "ennatha"])
def test_a_subject_alone_is_a_topic(text):
    assert understand(text).topic


@pytest.mark.parametrize(
    "text", ["Garlic kills", "Mango cures flu", "El ajo no cura", "Obama resigned", "Flood in Galle"]
)
def test_a_short_claim_is_no_topic(text):
    assert not understand(text).topic


async def test_a_topic_gets_what_we_hold_on_it_and_no_verdict(ask):
    for text in ("Garlic", "ajo", "සුදුලූනු", "rumours about garlic"):
        check = await ask(text)
        assert (check.verdict, check.match, check.reliability) == ("no_claim", None, 0), text
        assert {one.url for one in check.related} == {CORONA.url, CANCER.url}, text
    reply = compose_reply(await ask("Garlic")).plain()
    assert "no verdict" in reply and CORONA.claim in reply and CORONA.url in reply
    assert not (await ask("Bicycles")).related


async def test_a_cry_of_alarm_is_not_answered_with_old_false_alarms(ask):
    check = await ask("Tsunami!")
    assert (check.verdict, check.related, [one.kind for one in check.cautions]) == ("no_claim", (), ["warning"])


async def test_only_a_live_warning_is_kept_from_an_old_verdict(ask):
    for text in ("I got this today. Garlic cures the coronavirus.", MAUI.claim):
        check = await ask(text)
        assert check.verdict == "false" and {one.kind for one in check.cautions} <= {"health"}, text
    check = await ask(TSUNAMI.claim)
    assert (check.verdict, check.match, check.cautions[0].kind) == ("unverified", TSUNAMI.url, "warning")
