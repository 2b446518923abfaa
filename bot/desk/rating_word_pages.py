"""Publishers' rating words that we do not know, for an editor to say what they mean."""

from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.archive.editing import held_entries
from tipline.core.archive.keys import rating_key
from tipline.core.archive.listing import catch_up
from tipline.core.archive.rating_words import listed, meaning_of, set_meaning
from tipline.core.archive.ratings import RATED
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.rumours.editing import Objection, note

PATH = "/desk/archive/ratings"


@dataclass(frozen=True)
class RatingWordPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show)
        self.site.page("POST", PATH, self._decide)

    async def _show(self, visit: PageRequest) -> web.Response:
        mapped, offset = "mapped" in visit.request.query, (visit.page_number - 1) * PAGE_SIZE
        complete = await catch_up(self.site.database)
        async with self.site.database.reading() as connection:
            found = await listed(connection, mapped=mapped, offset=offset, limit=PAGE_SIZE + 1)
            by_example = {one["example"]: one for one in found}
            rows = [(by_example[held.id], held.source) for held in await held_entries(connection, [*by_example])]
        return visit.show("rating_words", rows=rows, mapped=mapped, complete=complete, verdicts=RATED)

    async def _decide(self, visit: PageRequest) -> web.Response:
        key, verdict, undone = visit.field("key"), visit.field("verdict"), bool(visit.field("undo"))
        if not undone and verdict not in RATED:
            raise Objection("rating_words")
        async with self.site.database.writing() as connection:
            found = await held_entries(connection, [number_in(visit.field("example")) or 0])
            check = found[0].source if found else None
            if not (isinstance(check, FactCheck) and rating_key(check.publisher, check.rating) == key):
                raise Objection("changed")
            if bool(await meaning_of(connection, key)) != undone:
                raise Objection("changed")
            await set_meaning(connection, key, None if undone else Verdict(verdict))
            await drop_repeats(connection)
            detail = f"{check.publisher}: {check.rating}" + ("" if undone else f" → {verdict}")
            await note(connection, visit.name, "unmap_rating" if undone else "map_rating", detail)
        return go_to(f"{PATH}?mapped" if undone else PATH)
