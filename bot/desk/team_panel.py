"""The team's part of a rumour's page: its state, notes and feedback, and the draft that fills the verdict form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row

from tipline.bot.desk.draft_pages import draft_key
from tipline.bot.desk.feedback import Feedback, feedback_on
from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.site import DRAFT_KEY
from tipline.core.rumours.queue import Rumour
from tipline.core.rumours.team.drafts import Draft, Drafts
from tipline.core.rumours.team.organising import notes_on
from tipline.core.rumours.team.states import Work, work_on


@dataclass(frozen=True)
class TeamPanel:
    work: Work
    editors: list[str]
    notes: Sequence[Row[Any]]
    feedback: list[Feedback]
    in_review: Draft | None
    draft: Draft | None
    """The newer of the editor's own and the one in review."""
    outdated: bool
    """The desk's verdict has changed since `draft` was written."""
    draft_key: str
    may_publish: bool


async def with_team_panel(visit: PageRequest, rumour: Rumour) -> tuple[PageRequest, TeamPanel]:
    """Also returns the visit with the draft as its form, unless it has just sent the verdict form itself."""
    editors = await visit.site.accounts.editors()
    async with visit.site.database.reading() as connection:
        drafts = Drafts(connection, visit.name, rumour.id)
        waiting = await drafts.in_review()
        draft = max(filter(None, (waiting, await drafts.own())), key=lambda one: one.id, default=None)
        panel = TeamPanel(
            work=(await work_on(connection, [rumour.id]))[rumour.id],
            editors=editors,
            notes=await notes_on(connection, rumour.id),
            feedback=(await feedback_on(connection, [rumour.id]))[rumour.id],
            in_review=waiting,
            draft=draft,
            outdated=draft is not None and ("revision", str(rumour.revision)) not in draft.fields,
            draft_key=draft_key(visit, rumour.id),
            may_publish=not visit.site.needs_approval or (waiting is not None and waiting.account != visit.name),
        )
    if draft and not visit.field(DRAFT_KEY):
        visit = visit.with_form([*visit.form.items(), *draft.fields])
    return visit, panel
