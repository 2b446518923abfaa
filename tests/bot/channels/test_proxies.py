"""Where a proxy is compulsory, every request to a chat service must go through it."""

import pytest

from tests.stand_ins.proxy import proxy_stand_in
from tests.stand_ins.telegram import TOKEN
from tests.stand_ins.twilio import API
from tipline.bot.channels.messages import AttachmentReference
from tipline.bot.channels.proxies import proxy_for
from tipline.bot.whatsapp.intake import incoming
from tipline.operations.doctor import services


@pytest.fixture
async def proxied(monkeypatch):
    async with proxy_stand_in() as (url, passed):
        monkeypatch.setenv("http_proxy", url)
        monkeypatch.setenv("no_proxy", "exempt.example")
        yield passed


async def test_telegrams_calls_and_files(proxied, bot, telegram):
    telegram.files["f"] = b"picture"
    photo = AttachmentReference(reference="f", media_type="image/jpeg")
    assert await bot.parts.channels["telegram"].fetch(photo, 100) == b"picture"
    assert {f"/bot{TOKEN}/getFile", f"/file/bot{TOKEN}/files/f"} <= set(proxied)


async def test_twilios_sends_and_files(proxied, whatsapp, twilio):
    form = (person := twilio.person()).form(file=("image/jpeg", b"picture"))
    assert await whatsapp.parts.channels["whatsapp"].fetch(*incoming(form).content.attachments, 100) == b"picture"
    await person.send("hello")
    await person.answer()
    sid = form["MessageSid"]
    assert proxied == [f"{API}/Messages/{sid}/Media/ME1", f"/{sid}", f"{API}/Messages.json"]


async def test_the_doctor_takes_the_bots_way(proxied, twilio, settings, monkeypatch):
    for name, value in twilio.settings.items():
        monkeypatch.setenv(name, value)
    assert await services.whatsapp(settings)
    assert proxied == [f"{API}.json"]


def test_an_exempt_host_has_none(proxied):
    assert proxy_for("http://other.example/") and proxy_for("http://exempt.example:8081/") is None
