import io

from tests.bot.desk.client import PASSWORD, signed_in
from tests.bot.desk.test_access import routes
from tests.bot.stored import empty
from tests.core.rumours.seen import sight, unverified
from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.roles import Role
from tipline.cli import build_parser
from tipline.core.rumours.tables import actions
from tipline.core.rumours.team.tables import drafts


async def test_a_viewer_reads_every_page_and_sends_no_form(bot, ben, database):
    await sight(database, unverified("The bridge is closed"))
    await ben.get("/desk/rumours/1")
    await Accounts(database).set_role("ben", Role.VIEWER)
    forms = [
        path for method, path in routes(bot) if method == "POST" and path not in ("/desk/logout", "/desk/language")
    ]
    for path in forms:
        assert "Your role does not allow" in await ben.post(path) and ben.status == 403, path
    assert len(forms) > 20 and await empty(database, actions, drafts)
    for path in ("/desk", "/desk/rumours/1", "/desk/jobs", "/desk/history", "/desk/digest"):
        assert "Read only" in await ben.get(path) and ben.status == 200
    assert '<html lang="es">' in await ben.post("/desk/language", language="es")


async def test_only_an_admin_sees_accounts_and_recipients(desk, ben):
    for path in ("/desk/team", "/desk/digest/recipients"):
        assert path not in await ben.get("/desk/digest") and path in await desk.get("/desk/digest")
        await ben.get(path), await desk.get(path)
        assert (ben.status, desk.status) == (403, 200)
    await ben.post("/desk/team/role", account="ana", role="viewer")
    assert ben.status == 403


async def test_an_admin_manages_every_account_but_their_own(bot, desk, database):
    await desk.post("/desk/team", name=" Cara", password=PASSWORD, role="viewer")
    async with signed_in(bot.address, "cara") as cara:
        assert "Read only" in cara.page
        await desk.post("/desk/team/role", account="cara", role="editor")
        assert "Read only" not in await cara.get("/desk")
        assert "already an account" in await desk.post("/desk/team", name="ana", password="x" * 12, role="viewer")
        assert "at least 12" in await desk.post("/desk/team", name="dan", password="short", role="viewer")
        for step in ("role", "remove"):
            for name in ("ana", "cara", "nobody"):
                await desk.post(f"/desk/team/{step}", account=name, role="viewer")
        await cara.get("/desk")
        assert cara.path == "/desk/login"
    assert [(one.name, one.role) for one in await Accounts(database).where()] == [("ana", "admin")]
    assert "changed an account's role" in await desk.get("/desk/history")


async def test_a_token_submits_checks_unless_it_is_a_viewers(desk, database):
    for role, status in ((None, 202), (Role.VIEWER, 403), (None, 403), (Role.EDITOR, 202)):
        headers = {"Authorization": f"Bearer {await Accounts(database).new_token('cms', role)}"}
        async with desk.session.post("/api/v1/checks", json={"text": "The bridge is closed"}, headers=headers) as sent:
            assert sent.status == status


async def test_the_command_line_gives_a_role_and_a_new_password_keeps_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TIPLINE_DATABASE_URL", f"sqlite:///{tmp_path}/records.db")
    for line in ("add ben --role viewer", "add ben", "token cms --role editor", "list"):
        monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD))
        arguments = build_parser().parse_args(["accounts", *line.split()])
        await arguments.run(arguments)
    assert capsys.readouterr().out.endswith("ana\ten\tpassword\nben\ten\tpassword\tviewer\ncms\ten\ttoken\teditor\n")
