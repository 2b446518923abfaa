"""Routes and guards the desk's pages. A page is a handler that takes a PageRequest."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from importlib.resources import files
from zoneinfo import ZoneInfo

from aiohttp import typedefs, web
from babel.numbers import format_decimal
from jinja2 import Environment, PackageLoader, StrictUndefined
from multidict import MultiDict, MultiDictProxy
from sqlalchemy.exc import SQLAlchemyError
from yarl import URL

from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.return_page import login_page, page_behind
from tipline.bot.users.identity import Identity
from tipline.core.failures import is_disk_full
from tipline.core.reports import phrases
from tipline.core.rumours.editing import Objection
from tipline.core.storage.database import Database
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import Language

COOKIE = "tipline_desk"
DRAFT_KEY = "draft_key"
"""The field by which a verdict form is known when its session has lapsed."""
LARGEST_FORM = 1_000_000
Handler = Callable[[PageRequest], Awaitable[web.StreamResponse]]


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


async def _static_file(request: web.Request) -> web.FileResponse:
    return web.FileResponse(str(files("tipline.bot.desk") / "static" / request.url.name))
