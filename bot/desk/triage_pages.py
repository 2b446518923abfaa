"""The forms that assign, mark and tag one rumour or many, and those for notes."""

from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.return_page import own_page
from tipline.bot.desk.roles import Role
from tipline.bot.desk.site import DeskSite
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.queue import current_id
from tipline.core.rumours.team.organising import Organiser, typed_tags
from tipline.core.rumours.team.states import MARKS


@dataclass(frozen=True)
class TriagePages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("POST", "/desk/triage", self._triage)
        self.site.page("POST", "/desk/rumours/{id:[0-9]{1,9}}/notes", self._note)

    async def _triage(self, visit: PageRequest) -> web.Response:
        """Does what the pressed button says to every ticked rumour, or to none if one refuses."""
        ticked = {*filter(None, map(number_in, visit.form.getall("rumour", [])))}
        if not 0 < len(ticked) <= PAGE_SIZE:
            raise Objection("none_ticked")
        action, _, given = visit.field("do").partition(":")
        assignee, tags = given or visit.field("assignee"), typed_tags(given or visit.field("tags"))
        if action == "assign" and assignee not in ("", *await self.site.accounts.editors()):
            raise Objection("changed")
        async with self.site.database.writing() as connection:
            organiser, current = (
                Organiser(connection, visit.name),
                {await current_id(connection, one) for one in ticked},
            )
            for rumour_id in sorted(filter(None, current)):
                if action == "assign":
                    await organiser.assign(rumour_id, assignee or None)
                elif action == "tag":
                    await organiser.tag(rumour_id, tags)
                elif action == "untag":
                    await organiser.untag(rumour_id, tags)
                elif action in MARKS:
                    await organiser.mark(rumour_id, action)
                else:
                    raise Objection("form")
        return go_to(own_page(visit.field("next")))

    async def _note(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            if (rumour_id := await current_id(connection, int(visit.request.match_info["id"]))) is None:
                raise Objection("missing")
            organiser = Organiser(connection, visit.name)
            if note_id := number_in(visit.field("delete")):
                await organiser.delete_note(note_id, anyones=visit.role == Role.ADMIN)
            else:
                await organiser.add_note(rumour_id, visit.field("note"))
        return go_to(f"/desk/rumours/{rumour_id}#notes")
