import io
import re

import pytest

from tests.bot.desk.client import PASSWORD, visiting
from tests.bot.stored import empty, on_disk
from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.login import TRIES_A_NAME
from tipline.cli import build_parser
from tipline.core.errors import TiplineError
from tipline.core.rumours.tables import actions

OPEN = ("/desk/login", "/desk/desk.css", "/desk/desk.js")


def routes(bot):
    for route in bot.parts.app.router.routes():
        if (path := route.resource.canonical).startswith("/desk") and path not in OPEN and route.method != "HEAD":
            yield route.method, re.sub("{id}", "a" * 32 if "jobs" in path else "1", path)


async def test_every_page_needs_a_session_and_every_form_its_own_token(bot, desk, database):
    async with visiting(bot.address) as stranger:
        strangers_token = re.search(r'name="csrf" value="(\w+)"', stranger.page)[1]
        for method, path in routes(bot):
            await (stranger.get if method == "GET" else stranger.post)(path)
            assert stranger.path == "/desk/login"
            for token in ("", "ñ", strangers_token) if method == "POST" else ():
                await desk.post(path, csrf=token)
                assert desk.status == 403
        await stranger.post("/desk/login", name="ana", password=PASSWORD, csrf="")
        assert stranger.status == 403
    assert len([*routes(bot)]) > 20 and await empty(database, actions)


async def test_guessing_is_stopped_even_when_the_guess_is_right(bot):
    async with visiting(bot.address) as client:
        statuses = []
        for name, password in [("admin", ""), *[("ana", "a wrong guess")] * TRIES_A_NAME, ("ana", PASSWORD)]:
            await client.post("/desk/login", name=name, password=password)
            statuses.append(client.status)
    assert statuses == [401] * (TRIES_A_NAME + 1) + [429]


@pytest.mark.parametrize(("asked", "reached"), [("/desk/jobs", "/desk/jobs"), ("//elsewhere.example/desk", "/desk")])
async def test_signing_in_leads_back_to_our_own_pages_only(bot, asked, reached):
    async with visiting(bot.address) as client:
        await client.post(f"/desk/login?next={asked}", name="ana", password=PASSWORD)
        assert client.path == reached


@pytest.mark.parametrize(
    ("action", "referer", "reached"),
    [
        ("/desk/language", "/desk/jobs?state=failed", "/desk/jobs?state=failed"),
        ("/desk/rumours/1/publish", "/desk/rumours/1/publish", "/desk/rumours/1"),
        ("/desk/requests/answer", "", "/desk/requests"),
        ("/desk/submit", "//elsewhere.example/", "/desk"),
        ("/desk/submit", "http://[", "/desk/submit"),
    ],
)
async def test_a_form_sent_after_the_session_lapsed_leads_back_to_its_page(bot, action, referer, reached):
    async with visiting(bot.address) as client, client.session.post(action, headers={"Referer": referer}) as login:
        assert (login.url.path, login.url.query["next"]) == ("/desk/login", reached)


async def test_the_language_outlasts_the_session_and_the_sign_in_page(desk, database):
    await desk.post("/desk/language", language="si")
    await Accounts(database).set_password("ana", PASSWORD)
    assert '<html lang="si">' in await desk.get("/desk/jobs") and desk.path == "/desk/login"
    await desk.get(login := "/desk/login?next=/desk/jobs&lang=es")
    assert '<html lang="es">' in await desk.post(login, name="ana", password=PASSWORD) and desk.path == "/desk/jobs"


@pytest.mark.parametrize(("own", "browsers", "shown"), [("en", "es", "es"), ("si", "en", "si"), ("si", "es", "si")])
async def test_a_browsers_language_replaces_only_the_default(bot, database, own, browsers, shown):
    await Accounts(database).choose_language("ana", own)
    async with visiting(bot.address) as client:
        client.session.headers["Accept-Language"] = browsers
        assert f'<html lang="{shown}">' in await client.post("/desk/login", name="ana", password=PASSWORD)


async def test_accounts_are_made_on_the_command_line_and_a_new_password_ends_sessions(
    desk, database, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("TIPLINE_DATABASE_URL", f"sqlite:///{tmp_path}/records.db")

    async def accounts(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        arguments = build_parser().parse_args(["accounts", *line.split()])
        await arguments.run(arguments)
        return capsys.readouterr().out

    with pytest.raises(TiplineError, match="12 characters"):
        await accounts("add ben", "short\n")
    await accounts("add Ana --language si", "a whole new password\r\n")
    token = (await accounts("token cms")).strip()
    assert await accounts("list") == "ana\tsi\tpassword\ncms\ten\ttoken\n"
    await desk.get("/desk")
    assert desk.path == "/desk/login" and await Accounts(database).sign_in("ana", "a whole new password")
    assert token.encode() not in on_disk(tmp_path) and b"whole new" not in on_disk(tmp_path)
    await accounts("remove cms")
    assert await Accounts(database).of_token(token) is None
