"""The publishers' posts whose claim or rating could not be read, for an editor to rate or dismiss."""

from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.archive.ratings import RATED
from tipline.core.archive.unrated import close, listed, queue_rating
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.editing import Objection, note
from tipline.core.text.display import one_line
from tipline.core.text.folding import words

PATH = "/desk/unrated"
LONGEST_CLAIM = 600


@dataclass(frozen=True)
class UnratedPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="desk.menu.unrated")
        self.site.page("POST", PATH, self._decide)

    async def _show(self, visit: PageRequest) -> web.Response:
        async with self.site.database.reading() as connection:
            rows = await listed(connection, (visit.page_number - 1) * PAGE_SIZE, PAGE_SIZE + 1)
        return visit.show("unrated", rows=rows, verdicts=RATED, longest=LONGEST_CLAIM)

    async def _decide(self, visit: PageRequest) -> web.Response:
        claim, verdict, dismissed = one_line(visit.field("claim")), visit.field("verdict"), visit.field("dismiss")
        if not dismissed and not (words(claim) and len(claim) <= LONGEST_CLAIM and verdict in RATED):
            raise Objection("unrated")
        async with self.site.database.writing() as connection:
            entry = await close(connection, number_in(visit.field("change")) or 0)
            if entry is None:
                raise Objection("changed")
            if dismissed:
                await note(connection, visit.name, "dismiss_post", entry.url)
            else:
                await queue_rating(connection, entry, claim, Verdict(verdict))
                await note(connection, visit.name, "rate_post", f"{verdict}: {claim} → {entry.url}")
        return go_to(f"{PATH}?page={visit.page_number}")
