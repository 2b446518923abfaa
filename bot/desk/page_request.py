"""One request for a page: who sent it, what its form holds, and how to answer it with a template."""

import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from aiohttp import web
from multidict import MultiDict, MultiDictProxy

from tipline.bot.desk.accounts import Account
from tipline.bot.desk.responses import HEADERS
from tipline.bot.desk.roles import Role
from tipline.core.reports import phrases
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES, Language

if TYPE_CHECKING:
    from tipline.bot.desk.site import DeskSite

LANGUAGE_COOKIE = "tipline_desk_language"
"""The language of the last page seen while signed in. It outlasts the session."""
LANGUAGE_COOKIE_SECONDS = 365 * 24 * 3600
PAGE_SIZE = 40
NUMBER = re.compile(r"#?([0-9]{1,9})")
Form = MultiDictProxy[Any]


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


def number_in(text: object) -> int | None:
    """Parses a rumour's number, typed alone or at the end of its page's URL."""
    found = NUMBER.fullmatch(text.strip().rpartition("/")[2]) if isinstance(text, str) else None
    return int(found[1]) if found else None
