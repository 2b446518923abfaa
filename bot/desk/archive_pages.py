"""The archive's size, and a search of its entries."""

from dataclasses import dataclass

from aiohttp import web
from babel import Locale

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest
from tipline.bot.desk.site import DeskSite
from tipline.core.archive.editing import held_entries
from tipline.core.archive.files.fields import printable
from tipline.core.archive.listing import catch_up
from tipline.core.archive.listing_queries import FILTERS, RATINGS, STATES, archive_size, search
from tipline.core.reports.phrases import capitalised

PATH = "/desk/archive"
PUBLISHERS_SHOWN = 100


@dataclass(frozen=True)
class ArchivePages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="desk.menu.archive")

    async def _show(self, visit: PageRequest) -> web.Response:
        asked = visit.request.query
        filters = {name: value for name in FILTERS if (value := printable(asked.get(name, "")))}
        complete, offset = await catch_up(self.site.database), (visit.page_number - 1) * PAGE_SIZE
        async with self.site.database.reading() as connection:
            size = await archive_size(connection)
            ids = await search(connection, asked.get("q", ""), filters, offset, PAGE_SIZE + 1)
            rows = await held_entries(connection, ids)
        publishers = [name for name, _ in size.publishers.most_common(PUBLISHERS_SHOWN) if name]
        names = Locale(visit.language).languages
        return visit.show(
            "archive",
            rows=rows,
            size=size,
            complete=complete,
            filters=filters,
            publishers=publishers,
            others=size.publishers.total() - sum(size.publishers[name] for name in publishers),
            language_names={code: capitalised(names.get(code, code)) for code, _ in size.languages.most_common()},
            ratings=RATINGS,
            states=STATES,
        )
