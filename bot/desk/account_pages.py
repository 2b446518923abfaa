"""The team's accounts, for an admin to add, remove, and give roles."""

from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.accounts import NAME, SHORTEST_PASSWORD, account_name
from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.roles import Role
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.tables import accounts
from tipline.core.rumours.editing import Objection, note
from tipline.core.text.catalogues import say

PATH = "/desk/team"


@dataclass(frozen=True)
class AccountPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="team.menu")
        self.site.page("POST", PATH, self._add)
        self.site.page("POST", f"{PATH}/role", self._change_role)
        self.site.page("POST", f"{PATH}/remove", self._remove)

    async def _show(self, visit: PageRequest, problem: str | None = None) -> web.Response:
        status, why = (422, say(visit.language, f"desk.problem.{problem}")) if problem else (200, None)
        rows = await self.site.accounts.where()
        return visit.show("accounts", status, rows=rows, roles=Role, shortest=SHORTEST_PASSWORD, problem=why)

    async def _add(self, visit: PageRequest) -> web.Response:
        name, password, role = account_name(visit.field("name")), visit.form.get("password"), _role(visit)
        if not (NAME.fullmatch(name) and isinstance(password, str) and len(password) >= SHORTEST_PASSWORD):
            return await self._show(visit, "account")
        if await self.site.accounts.where(accounts.c.name == name):
            return await self._show(visit, "account_exists")
        await self.site.accounts.set_password(name, password, role=role)
        return await self._done(visit, "add_account", f"{name}: {role}")

    async def _change_role(self, visit: PageRequest) -> web.Response:
        await self.site.accounts.set_role(name := await self._colleague(visit), role := _role(visit))
        return await self._done(visit, "change_role", f"{name}: {role}")

    async def _remove(self, visit: PageRequest) -> web.Response:
        await self.site.accounts.remove(name := await self._colleague(visit))
        return await self._done(visit, "remove_account", name)

    async def _colleague(self, visit: PageRequest) -> str:
        """Admins cannot change their own account, so one is always left."""
        name = visit.field("account")
        if name == visit.name or not await self.site.accounts.where(accounts.c.name == name):
            raise Objection("changed")
        return name

    async def _done(self, visit: PageRequest, action: str, detail: str) -> web.Response:
        async with self.site.database.writing() as connection:
            await note(connection, visit.name, action, detail)
        return go_to(PATH)


def _role(visit: PageRequest) -> Role:
    if visit.field("role") not in [*Role]:
        raise Objection("form")
    return Role(visit.field("role"))
