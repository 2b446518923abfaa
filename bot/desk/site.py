"""What every page of the desk shares. A page is a handler that takes a PageRequest; `Site.page` guards and routes
it."""

import hmac
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

from aiohttp import typedefs, web
from babel.numbers import format_decimal
from jinja2 import Environment, PackageLoader, StrictUndefined
from multidict import MultiDict, MultiDictProxy
from sqlalchemy.exc import SQLAlchemyError
from yarl import URL

from tipline.bot.desk.accounts import Account, Accounts
from tipline.bot.desk.return_page import login_page, page_behind
from tipline.bot.desk.roles import Role
from tipline.bot.users.identity import Identity
from tipline.core.failures import is_disk_full
from tipline.core.reports import phrases
from tipline.core.rumours.editing import Objection
from tipline.core.storage.database import Database
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import LANGUAGES, Language

COOKIE = "tipline_desk"
LANGUAGE_COOKIE = "tipline_desk_language"
"""The language of the last page seen while signed in. It outlasts the session."""
LANGUAGE_COOKIE_SECONDS = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; font-src 'self'; img-src data:; form-action 'self'; "
        "script-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
DRAFT_KEY = "draft_key"
"""The field by which a verdict form is known when its session has lapsed."""
LARGEST_FORM = 1_000_000
PAGE_SIZE = 40
NUMBER = re.compile(r"#?([0-9]{1,9})")
Form = MultiDictProxy[Any]
Handler = Callable[["PageRequest"], Awaitable[web.StreamResponse]]


@dataclass(frozen=True)
class PageRequest:
    site: "DeskSite"
    request: web.Request
    account: Account | None
    cookie: str
    """The session cookie, or a random one before signing in. Forms carry a keyed hash of it as their CSRF token."""
    form: Form
    here: str
    """The page that the visitor is on; for a form, the one that it was sent from."""

    @property
    def name(self) -> str:
        return self.account.name if self.account else ""

    @property
    def role(self) -> Role:
        return self.account.role if self.account else Role.VIEWER

    @property
    def language(self) -> Language:
        chosen = f"{self.request.query.get('lang', '')},{self.request.cookies.get(LANGUAGE_COOKIE, '')}"
        asked = f"{chosen},{self.request.headers.get('Accept-Language', '')}"
        accepted = re.findall(r"(?:^|,)\s*([a-z]+)", asked.lower())
        browsers: Language = next((language for code in accepted for language in LANGUAGES if language == code), "en")
        return self.account.language if self.account else browsers

    @property
    def csrf(self) -> str:
        return self.site.identity.digest("form", self.cookie)

    @property
    def has_csrf(self) -> bool:
        sent = self.field("csrf").encode(errors="replace")
        return bool(self.cookie) and hmac.compare_digest(sent, self.csrf.encode())

    @property
    def page_number(self) -> int:
        return max(1, min(100_000, number_in(self.request.query.get("page", "")) or 1))

    def field(self, name: str) -> str:
        value = self.form.get(name)
        return value.replace("\r\n", "\n").replace("\0", "").strip() if isinstance(value, str) else ""

    def with_form(self, fields: Iterable[tuple[str, Any]]) -> "PageRequest":
        return replace(self, form=MultiDictProxy(MultiDict(fields)))

    def show(self, template: str, /, status: int = 200, **values: object) -> web.Response:
        language = self.language
        shared = {
            "visit": self,
            "language": language,
            "t": partial(say, language),
            "problem": None,
            "languages": LANGUAGES,
        }
        page = self.site.templates.get_template(f"{template}.html").render(shared | values, moment=self._moment)
        response = web.Response(text=page, status=status, content_type="text/html", headers=HEADERS)
        if self.account:
            response.set_cookie(
                LANGUAGE_COOKIE, language, max_age=LANGUAGE_COOKIE_SECONDS, path="/desk", samesite="Lax"
            )
        return response

    def refuse(self, problem: str, status: int) -> web.Response:
        if problem == "missing":
            return self.show("missing", status)
        return self.show("layout", status, problem=say(self.language, f"desk.problem.{problem}"))

    def _moment(self, moment: datetime) -> str:
        local = moment.astimezone(self.site.zone)
        return f"{phrases.dated(self.language, local.date())}, {local:%H:%M}"


class DeskSite:
    def __init__(
        self,
        app: web.Application,
        database: Database,
        identity: Identity,
        name: str,
        zone: ZoneInfo,
        address: str,
        *,
        needs_approval: bool = False,
    ) -> None:
        """`address` is where the public reaches this server, with no slash at its end."""
        self.app, self.database, self.identity, self.accounts = app, database, identity, Accounts(database)
        self.name, self.zone, self.address = name, zone, address
        self.needs_approval = needs_approval
        """Whether a verdict is published only once a second editor has approved it."""
        self.rescue: Handler | None = None
        """Takes a verdict form that was sent after its session had lapsed."""
        self.menu: dict[str, str] = {}
        """The key of each entry's label, by its path."""
        loader = PackageLoader("tipline.bot.desk")
        self.templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        self.templates.globals |= {"site": self, "phrases": phrases, "page_size": PAGE_SIZE}
        self.templates.filters |= {"shortened": shortened, "web_address": web_address, "figure": format_decimal}
        for path in ("/desk/desk.css", "/desk/desk.js"):
            app.router.add_get(path, _static_file)
        app.middlewares.append(self._wrong_address)

    def page(
        self,
        method: str,
        path: str,
        handler: Handler,
        *,
        menu: str = "",
        public: bool = False,
        largest: int = LARGEST_FORM,
    ) -> None:
        """Registers a page. Unless it is `public`, it requires sign-in and a role that allows it. Every POST requires
        the form's CSRF token."""

        async def guarded(request: web.Request) -> web.StreamResponse:
            visit = await self._visit(request)
            signed_out = visit.account is None and not public
            if visit.account and not public and not visit.role.allows(method, path):
                return visit.refuse("role", 403)
            # A visitor who is signed out may be sending a verdict form, but no file of theirs is read.
            if method == "POST" and not (signed_out and request.content_type.startswith("multipart/")):
                try:
                    limit = LARGEST_FORM if signed_out else largest
                    visit = replace(visit, form=await request.clone(client_max_size=limit).post())
                except web.HTTPRequestEntityTooLarge:
                    return visit.refuse("too_large", 413)
                except (ValueError, LookupError):
                    return visit.refuse("form", 400)
            try:
                if signed_out or (method == "POST" and not visit.has_csrf):
                    if self.rescue and visit.field(DRAFT_KEY):
                        return await self.rescue(visit)
                    return go_to(login_page(visit.here)) if signed_out else visit.refuse("form", 403)
                return await handler(visit)
            except Objection as objection:
                return visit.refuse(str(objection), 404 if str(objection) == "missing" else 409)
            except SQLAlchemyError as error:
                if not is_disk_full(error):
                    raise
                return visit.refuse("disk_full", 507)

        self.app.router.add_route(method, path, guarded)
        self.menu |= {path: menu} if menu else {}

    async def _visit(self, request: web.Request) -> PageRequest:
        cookie = request.cookies.get(COOKIE, "").encode("ascii", "replace").decode()
        account = await self.accounts.of_session(cookie) if cookie else None
        return PageRequest(self, request, account, cookie, MultiDictProxy(MultiDict()), await page_behind(request))

    @web.middleware
    async def _wrong_address(self, request: web.Request, handler: typedefs.Handler) -> web.StreamResponse:
        """Shows a page for an address that no route has, except in the API."""
        if isinstance(request.match_info.http_exception, web.HTTPNotFound) and not request.path.startswith("/api/"):
            return (await self._visit(request)).refuse("missing", 404)
        return await handler(request)

    @property
    def is_public(self) -> bool:
        return URL(self.address).host not in ("127.0.0.1", "::1", "localhost", "0.0.0.0")

    @staticmethod
    def language_name(language: Language) -> str:
        return say(language, f"desk.language.{language}")


def go_to(path: str) -> web.Response:
    return web.Response(status=303, headers=HEADERS | {"Location": path})


def download(data: bytes, content_type: str, filename: str) -> web.Response:
    disposition = {"Content-Disposition": f'attachment; filename="{filename}"', "Content-Type": content_type}
    return web.Response(body=data, headers=HEADERS | disposition)


def number_in(text: object) -> int | None:
    """Parses a rumour's number, typed alone or at the end of its page's URL."""
    found = NUMBER.fullmatch(text.strip().rpartition("/")[2]) if isinstance(text, str) else None
    return int(found[1]) if found else None


async def _static_file(request: web.Request) -> web.FileResponse:
    return web.FileResponse(str(files("tipline.bot.desk") / "static" / request.url.name))
