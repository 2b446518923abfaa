import asyncio
import socket
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from aiosmtpd.handlers import Sink
from aiosmtpd.smtp import SMTP

from tests.stand_ins import search_services
from tests.stand_ins.model_server import model_server, record_passes
from tests.stand_ins.qdrant import qdrant_stand_in
from tests.stand_ins.telegram import telegram_stand_in
from tests.stand_ins.twilio import twilio_stand_in
from tests.tipline.running import run_to_end
from tipline.assembly.records import open_records
from tipline.core.errors import TiplineError
from tipline.core.exam.results import ExamResult, ExamResults
from tipline.core.models.token_usage import TokenUsage
from tipline.operations.doctor import services
from tipline.operations.doctor.advice import Advice
from tipline.operations.doctor.run import PROBES, examine
from tipline.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")


@pytest.fixture
async def everything(models, monkeypatch):
    """The settings of an installation with every part, each of which works."""

    async def healthy(request):
        return web.Response(text="ok\n")

    async def search(request):
        return search_services.searxng([])(request)

    await asyncio.to_thread(models.load)
    monkeypatch.setattr("tipline.operations.doctor.machine.load_models", lambda settings: models)
    async with AsyncExitStack() as stack:
        starts = (telegram_stand_in, twilio_stand_in, qdrant_stand_in, model_server)
        telegram, twilio, qdrant, llm = [await stack.enter_async_context(start()) for start in starts]
        async with open_records(Settings.load()) as database:
            await record_passes(database, "stand-in")
        site = web.Application()
        site.add_routes([web.get("/healthz", healthy), web.get("/search", search)])
        url = str((await stack.enter_async_context(TestServer(site))).make_url(""))
        mail = await asyncio.get_running_loop().create_server(lambda: SMTP(Sink(), hostname="mail"), "127.0.0.1")
        stack.callback(mail.close)
        own = {"PUBLIC_URL": url, "LLM_URL": llm.url, "SMTP_HOST": "127.0.0.1", "OFFLINE": "false"}
        own |= {"SMTP_PORT": str(mail.sockets[0].getsockname()[1]), "LIVE_SOURCES": "SearXNG", "SEARXNG_URL": url}
        own |= {"LLM_MODEL": "stand-in"}
        yield telegram.settings | twilio.settings | qdrant.settings | {f"TIPLINE_{k}": v for k, v in own.items()}
        assert telegram.webhook is None and not telegram.menus


async def findings(monkeypatch, settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return {part: (state, sentence) async for part, state, sentence in examine(Settings.load())}


async def test_every_configured_part_is_tried(everything, monkeypatch):
    found = await findings(monkeypatch, everything)
    assert found.keys() == PROBES.keys()
    assert {part for part, (state, _) in found.items() if state != "ok"} - {"Disk", "Memory"} == {"Worker"}


async def test_each_fault_names_its_setting_and_no_secret(everything, monkeypatch, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        faults = {
            "Redis": ("TIPLINE_REDIS_URL", f"redis://:hunter2@127.0.0.1:{port}"),
            "Qdrant": ("TIPLINE_QDRANT_KEY", "hunter2"),
            "Telegram": ("TIPLINE_TELEGRAM_TOKEN", "42:hunter2"),
            "WhatsApp": ("TIPLINE_TWILIO_AUTH_TOKEN", "hunter2"),
            "Public URL": ("TIPLINE_PUBLIC_URL", f"http://127.0.0.1:{port}"),
            "Mail": ("TIPLINE_SMTP_PORT", str(port)),
            "Language model": ("TIPLINE_LLM_URL", f"http://127.0.0.1:{port}"),
        }
        found = await findings(
            monkeypatch, everything | dict(faults.values()) | {"TIPLINE_SEARXNG_URL": f"http://127.0.0.1:{port}"}
        )
    assert {part for part, (state, _) in found.items() if state == "FAIL"} == {*faults, "Live sources"}
    assert [part for part, (setting, _) in faults.items() if setting not in found[part][1]] == []
    assert "hunter2" not in str(found)


@pytest.mark.parametrize(("kind", "status", "told"), [("Trial", "active", "upgrade"), ("Full", "closed", "closed")])
async def test_a_twilio_account_that_cannot_answer_is_a_fault(monkeypatch, settings, kind, status, told):
    async with twilio_stand_in() as twilio:
        for name, value in twilio.settings.items():
            monkeypatch.setenv(name, value)
        assert "knows the account" in await services.whatsapp(settings)
        twilio.account_type, twilio.account_status = kind, status
        with pytest.raises(TiplineError, match=told):
            await services.whatsapp(settings)


async def test_the_exams_results_and_a_spent_budget_are_told(monkeypatch, settings):
    async with model_server() as server, open_records(settings) as database:
        monkeypatch.setenv("TIPLINE_LLM_URL", server.url)
        monkeypatch.setenv("TIPLINE_LLM_MODEL", "mine")
        await record_passes(database, "mine", ["understand"], correct=13)
        await ExamResults(database).save("mine", "judge", ExamResult(2, 15, passed=False))
        with pytest.raises(Advice, match=r"understand: passed, 13 of 15;.*plan: unexamined;.*judge: failed"):
            await services.language_model(settings)
        assert server.exam_requests == []
        await TokenUsage(database).add(900, 100)
        monkeypatch.setenv("TIPLINE_LLM_DAILY_TOKENS", "1000")
        with pytest.raises(Advice, match="TIPLINE_LLM_DAILY_TOKENS"):
            await services.language_model(settings)


async def test_the_command_tells_a_fault_once_and_spots_a_misspelt_setting(tmp_path):
    (tmp_path / ".env").write_text("TIPLINE_TELEGRAM_TOKN=1\n")
    broken = {"TIPLINE_DATABASE_URL": f"postgresql:///tipline?host={tmp_path}", "TIPLINE_CACHE": str(tmp_path)}
    doctor = await run_to_end("doctor", folder=tmp_path, **broken)
    assert (doctor.process.returncode, doctor.err, doctor.out.count("FAIL")) == (1, "", 1)
    assert "FAIL  Records: Cannot connect to PostgreSQL" in doctor.out
    assert "did you mean TIPLINE_TELEGRAM_TOKEN?" in doctor.out
