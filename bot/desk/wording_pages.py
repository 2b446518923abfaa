"""The wordings that senders have confirmed, for an editor to approve or dismiss."""

from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.rumours.wordings import LONGEST_WORDING, State, approve, dismiss, listed

PATH = "/desk/wordings"


@dataclass(frozen=True)
class WordingPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="desk.menu.wordings")
        self.site.page("POST", f"{PATH}/approve", self._approve)
        self.site.page("POST", f"{PATH}/dismiss", self._dismiss)

    async def _show(self, visit: PageRequest) -> web.Response:
        approved = "approved" in visit.request.query
        async with self.site.database.reading() as connection:
            state, offset = State.APPROVED if approved else State.WAITING, (visit.page_number - 1) * PAGE_SIZE
            rows = await listed(connection, state, offset, PAGE_SIZE + 1)
        return visit.show("wordings", rows=rows, approved=approved, longest=LONGEST_WORDING)

    async def _approve(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            await approve(connection, visit.name, number_in(visit.field("wording")) or 0, visit.field("text"))
        return go_to(PATH)

    async def _dismiss(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            await dismiss(connection, visit.name, number_in(visit.field("wording")) or 0)
        return go_to(f"{PATH}?approved" if visit.field("approved") else PATH)
