"""Saving the verdict form as a draft, whatever fields it has, even after the session has lapsed."""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.page_request import PageRequest, number_in
from tipline.bot.desk.responses import HEADERS, go_to
from tipline.bot.desk.site import DRAFT_KEY, DeskSite
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.queue import current_id
from tipline.core.rumours.team.drafts import Drafts, Fields

NOT_DRAFTED = ("csrf", "seen", DRAFT_KEY, "autosave", "review", "send_back")
"""The fields that belong to one showing of the page, or to a button."""


@dataclass(frozen=True)
class DraftPages:
    site: DeskSite

    def add_pages(self) -> None:
        page = "/desk/rumours/{id:[0-9]{1,9}}/draft"
        self.site.page("POST", page, self._save)
        self.site.page("POST", f"{page}/discard", self._discard)
        self.site.page("POST", f"{page}/send-back", self._send_back)

    async def _save(self, visit: PageRequest) -> web.Response:
        return await _save(visit, int(visit.request.match_info["id"]))

    async def _discard(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            drafts = await _drafts(connection, visit, int(visit.request.match_info["id"]))
            await drafts.discard()
        return go_to(f"/desk/rumours/{drafts.rumour_id}")

    async def _send_back(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            drafts = await _drafts(connection, visit, int(visit.request.match_info["id"]))
            await drafts.send_back(number_in(visit.field("send_back")) or 0)
        return go_to(f"/desk/rumours/{drafts.rumour_id}")


def drafted(form: Iterable[tuple[str, object]]) -> Fields:
    return [(name, value) for name, value in form if isinstance(value, str) and name not in NOT_DRAFTED]


def draft_key(visit: PageRequest, rumour_id: int) -> str:
    """Proves that a form came from this account's page of this rumour. Unlike the CSRF token, it outlasts the session,
    so all that it can do is save a draft."""
    return f"{rumour_id}:{visit.site.identity.digest('draft', visit.name, str(rumour_id))}"


async def _save(visit: PageRequest, rumour_id: int) -> web.Response:
    async with visit.site.database.writing() as connection:
        drafts = await _drafts(connection, visit, rumour_id)
        await drafts.save(drafted(visit.form.items()))
    if visit.field("autosave"):
        return web.Response(status=204, headers=HEADERS)
    return go_to(f"/desk/rumours/{drafts.rumour_id}#draft")


async def rescue_draft(visit: PageRequest) -> web.Response | None:
    """Saves a verdict form from an earlier session as a draft. Returns None if it was not this editor's."""
    rumour_id = number_in(visit.field(DRAFT_KEY).partition(":")[0]) or 0
    own = hmac.compare_digest(visit.field(DRAFT_KEY).encode(errors="replace"), draft_key(visit, rumour_id).encode())
    return await _save(visit, rumour_id) if own and visit.role.edits else None


async def _drafts(connection: AsyncConnection, visit: PageRequest, asked: int) -> Drafts:
    if (rumour_id := await current_id(connection, asked)) is None:
        raise Objection("missing")
    return Drafts(connection, visit.name, rumour_id)
