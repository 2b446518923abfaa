"""A reason for each language, the preview, and the language model's drafts."""

import re
from base64 import b64decode
from contextlib import asynccontextmanager

import pytest
from lxml import html

from tests.bot.desk.client import signed_in, visiting
from tests.bot.stored import empty, rows
from tests.core.digest.week import CASH
from tests.core.reports import samples
from tests.core.rumours.seen import fresh, sight
from tests.stand_ins.model_server import model_server, record_passes
from tipline.assembly.language_model import open_language_model
from tipline.bot.conversation.card_words import compose_card
from tipline.core.archive.text_requests import useful_texts
from tipline.core.claims.understanding import understand
from tipline.core.exam.results import ExamResult, ExamResults
from tipline.core.loops import alongside, keep_doing
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.matcher import VERBATIM, Matching
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.matching.tables import desk_verdicts
from tipline.core.matching.verdict_reuse import reuse_verdict
from tipline.core.reports.reply import compose_reply
from tipline.core.rumours.reason_requests import ReasonRequests
from tipline.core.rumours.tables import reason_requests
from tipline.core.text.catalogues import say
from tipline.workers.reason_writing import ReasonWriting

REASON = "The central bank has set no limit on cash withdrawals."
SPANISH = "El banco central no ha puesto ningún límite a las retiradas de efectivo."
SINHALA = "මහ බැංකුව මුදල් ආපසු ගැනීමට සීමාවක් පනවා නැත."
SOURCE = samples.source(quote=REASON, url="https://bank.example/notice")
FORM = {"claim": CASH, "verdict": "false", "reason": REASON, "sources": ""}


@pytest.fixture(autouse=True)
async def rumour(database):
    await sight(database, fresh(samples.open_alert("en", claim=CASH, related=(), recent=False, sources=(SOURCE,))))


async def press(desk, button, **fields):
    await desk.get("/desk/rumours/1")
    return await desk.post(f"/desk/rumours/1/{button}", **FORM | fields)


def boxes(desk):
    return {one.name: one.text for one in html.fromstring(desk.page).xpath("//textarea") if one.text}


async def published(database):
    (row,) = await rows(database, desk_verdicts)
    return DeskVerdict.model_validate_json(row.body)


async def test_each_reader_gets_the_reason_in_their_language_or_else_the_first(desk, bot, database):
    await press(desk, "publish", reason_es=SPANISH, cite=SOURCE.url)
    verdict, claim = await published(database), understand(CASH)
    assert verdict.sources == (SOURCE.url,) and boxes(desk)["reason_es"] == SPANISH
    assert useful_texts(verdict.fact_check) == ["wordings", "si"]
    matching = Matching(claim, neighbours=(Neighbour(verdict.fact_check, claim, Relation.SAME, VERBATIM),))
    async with visiting(bot.address) as reader:
        for language, reason in {"en": REASON, "es": SPANISH, "si": REASON}.items():
            answer = reuse_verdict(matching, language, verdict.date)
            assert reason in answer.explanation and reason in verdict.check(CASH, language).explanation
            assert compose_reply(verdict.answer(language)) == compose_reply(fresh(answer))
            assert compose_card(verdict.fact_check, verdict.verdict, language, recent=False).reason == reason
            assert reason in await reader.get(f"/verdicts/{verdict.url[-12:]}?lang={language}")
            assert reason in await reader.get(f"/verdicts?q=retiradas&lang={language}")


async def test_a_translation_does_not_outlive_its_rating(desk, database):
    await desk.publish(1, CASH, reason_es=SPANISH)
    assert say("en", "desk.problem.old_translation") in await desk.publish(1, CASH, "true", reason_es=SPANISH)
    assert (await published(database)).verdict == "false"
    await desk.post("/desk/rumours/1/retract", why="We misread the notice.")
    assert (await published(database)).reason_in("es") == "We misread the notice."
    assert say("en", "desk.problem.too_long") in await desk.publish(1, CASH, reason_si="x" * 3001)


def test_a_fact_check_without_translations_is_stored_as_before():
    assert "translations" not in samples.nearby().model_dump_json()


async def test_a_preview_shows_the_reply_and_the_card_keeps_the_form_and_publishes_nothing(desk, database):
    await press(desk, "preview", preview="es", reason_es=f"<b>{SPANISH}</b>", cite=SOURCE.url)
    shown = html.fromstring(desk.page).get_element_by_id("preview")
    assert "FALSO" in shown.text_content() and f"<b>{SPANISH}</b>" in shown.text_content()
    assert b64decode(re.search(r"image/png;base64,([^\"]*)", desk.page)[1]).startswith(b"\x89PNG")
    assert boxes(desk) == {"claim": CASH, "reason": REASON, "reason_es": f"<b>{SPANISH}</b>", "sources": SOURCE.url}
    assert await empty(database, desk_verdicts) and "/suggest" not in desk.page
    assert say("en", "desk.problem.incomplete") in await press(desk, "preview")
    await desk.publish(1, CASH)
    assert say("en", "desk.problem.changed") in await press(desk, "preview", cite=SOURCE.url, revision=0)


@pytest.fixture
async def server(monkeypatch):
    async with model_server() as server:
        monkeypatch.setenv("TIPLINE_LLM_URL", server.url)
        written = {"Spanish": SPANISH, "Sinhala": SINHALA}
        server.answers["translation"] = lambda material: {"translation": written[material["language"]]}
        yield server


@pytest.fixture
def with_model(server, start_bot, database):
    @asynccontextmanager
    async def start(nli=None):
        async with open_language_model(database) as model, start_bot() as bot, signed_in(bot.address) as desk:
            await record_passes(database, model.name)
            desk.model = model
            async with alongside(keep_doing(ReasonWriting(ReasonRequests(database), model, nli).write_next, 0.02)):
                yield desk

    return start


async def test_the_model_translates_only_into_empty_boxes_and_only_once_examined(with_model, server, database):
    async with with_model() as desk:
        assert say("en", "desk.model.written") in await press(desk, "suggest", reason_es="No hay límite.")
        assert boxes(desk) == {"claim": CASH, "reason": REASON, "reason_es": "No hay límite.", "reason_si": SINHALA}
        assert await empty(database, desk_verdicts, reason_requests)
        server.answers["translation"] = lambda material: {"translation": f"{SPANISH} Son 900 euros."}
        assert say("en", "desk.problem.model_refused") in await press(desk, "suggest")
        await ExamResults(database).save(desk.model.name, "translation", ExamResult(0, 6, False))
        asked = len(server.requests)
        assert say("en", "desk.problem.model_refused") in await press(desk, "suggest")
        assert len(server.requests) == asked and boxes(desk)["reason"] == REASON


async def test_the_model_drafts_only_from_evidence_for_the_editors_rating(with_model, server):
    async with with_model() as desk:
        for problem, verdict in {"model_unrated": "", "model_no_evidence": "true"}.items():
            assert say("en", f"desk.problem.{problem}") in await press(desk, "suggest", reason="", verdict=verdict)
    assert not server.requests


async def test_a_draft_is_offered_only_if_its_source_bears_it_out(with_model, server, models):
    async with with_model(models.nli) as desk:
        await press(desk, "suggest", reason="")
        assert boxes(desk) == {"claim": CASH, "reason": REASON, "sources": SOURCE.url}
        reworded = {"text": "The central bank has not limited cash withdrawals.", "sources": [1]}
        server.answers["explanation"] = lambda material: {"sentences": [reworded]}
        await press(desk, "suggest", reason="")
        assert boxes(desk)["reason"] == reworded["text"]
        invented = {"text": "The governor of the bank was arrested for fraud.", "sources": [1]}
        server.answers["explanation"] = lambda material: {"sentences": [invented]}
        assert say("en", "desk.problem.model_refused") in await press(desk, "suggest", reason="")


async def test_with_no_worker_the_editor_is_told_and_keeps_their_words(server, desk, database, monkeypatch):
    monkeypatch.setattr("tipline.bot.desk.model_suggestions.WAIT_SECONDS", 0.25)
    for _ in range(2):
        assert say("en", "desk.problem.model_slow") in await press(desk, "suggest")
    assert boxes(desk)["reason"] == REASON and len(await rows(database, reason_requests)) == 1
