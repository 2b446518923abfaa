"""Signing in and out, and choosing the pages' language."""

import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, urlencode

from aiohttp import web
from sqlalchemy import update

from tipline.bot.desk.accounts import SESSION_LIFE, account_name
from tipline.bot.desk.draft_pages import drafted, rescue_draft
from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.return_page import login_page, own_page
from tipline.bot.desk.site import COOKIE, DRAFT_KEY, DeskSite
from tipline.core.jobs.quotas import take
from tipline.core.jobs.tables import allowances
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

PERIOD = timedelta(minutes=15)
TRIES_A_NAME = 5
TRIES_AN_ADDRESS = 50
"""Sign-in attempts allowed per IP address. It is high because behind a proxy everyone shares one."""


@dataclass(frozen=True)
class Login:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", "/desk/login", self._form, public=True)
        self.site.page("POST", "/desk/login", self._sign_in, public=True)
        self.site.page("POST", "/desk/logout", self._sign_out)
        self.site.page("POST", "/desk/language", self._choose_language)
        self.site.rescue = self._rescue

    async def _form(self, visit: PageRequest) -> web.Response:
        if visit.account:
            return go_to(own_page(visit.request.query.get("next", "")))
        return self._show(visit)

    async def _rescue(self, visit: PageRequest) -> web.Response:
        """Saves a lapsed session's verdict form as a draft. If nobody is signed in, the sign-in form carries it."""
        if visit.account:
            return await rescue_draft(visit) or visit.refuse("form", 403)
        unsaved = urlencode([(DRAFT_KEY, visit.field(DRAFT_KEY)), *drafted(visit.form.items())])
        return self._show(visit.with_form([("unsaved", unsaved)]), action=login_page(visit.here))

    def _show(self, visit: PageRequest, **values: str) -> web.Response:
        visit = replace(visit, cookie=visit.cookie if len(visit.cookie) > 40 else secrets.token_urlsafe(32))
        return self._with_cookie(visit.show("login", 200, **values), visit.cookie)

    async def _sign_in(self, visit: PageRequest) -> web.Response:
        """Signs in. An attempt is counted before it is checked, so that parallel attempts cannot beat the limit, and
        refunded if it succeeds."""
        name, password, digest = (
            account_name(visit.field("name")),
            visit.form.get("password"),
            self.site.identity.digest,
        )
        limits = {
            digest("login from", visit.request.remote or ""): TRIES_AN_ADDRESS,
            digest("login as", name): TRIES_A_NAME,
        }
        async with self.site.database.writing() as connection:
            for key, limit in limits.items():
                if not await take(connection, key, 1, limit, datetime.now(UTC) + PERIOD):
                    return visit.show("login", 429, problem=say(visit.language, "desk.problem.too_many_tries"))
        cookie = await self.site.accounts.sign_in(name, password if isinstance(password, str) else "")
        if cookie is None:
            return visit.show("login", 401, problem=say(visit.language, "desk.problem.password"))
        async with self.site.database.writing() as connection:
            await connection.execute(
                update(allowances).where(allowances.c.key.in_(limits)).values(spent=allowances.c.spent - 1)
            )
        await self._keep_language(visit, cookie)
        unsaved = visit.with_form(parse_qsl(visit.field("unsaved"), keep_blank_values=True))
        saved = await rescue_draft(replace(unsaved, account=await self.site.accounts.of_session(cookie)))
        return self._with_cookie(saved or go_to(own_page(visit.request.query.get("next", ""))), cookie)

    async def _keep_language(self, visit: PageRequest, cookie: str) -> None:
        """The account takes the sign-in page's language if that was picked there, or if it only has the default."""
        account = await self.site.accounts.of_session(cookie)
        if account and (account.language == "en" or visit.request.query.get("lang") == visit.language):
            await self.site.accounts.choose_language(account.name, visit.language)

    async def _sign_out(self, visit: PageRequest) -> web.Response:
        await self.site.accounts.sign_out(visit.cookie)
        return self._with_cookie(go_to("/desk/login"), "")

    async def _choose_language(self, visit: PageRequest) -> web.Response:
        for language in LANGUAGES:
            if language == visit.field("language"):
                await self.site.accounts.choose_language(visit.name, language)
        return go_to(own_page(visit.field("next")))

    def _with_cookie(self, response: web.Response, cookie: str) -> web.Response:
        secure, life = self.site.address.startswith("https:"), int(SESSION_LIFE.total_seconds())
        response.set_cookie(COOKIE, cookie, max_age=life, path="/desk", secure=secure, httponly=True, samesite="Lax")
        return response
