"""A second editor's approval. They get the verdict form filled in, and approve by publishing it unchanged, so that
what goes out is what two people saw."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from tipline.bot.desk.draft_pages import drafted
from tipline.bot.desk.page_request import PageRequest
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.merging import Merger
from tipline.core.rumours.settling import standing_verdict
from tipline.core.rumours.splitting import Regrouped
from tipline.core.rumours.team.drafts import Draft, Drafts


@dataclass(frozen=True)
class WithApproval:
    """Wraps the step that publishes the verdict form."""

    publish: Callable[[PageRequest, Merger, int], Awaitable[Regrouped]]

    async def __call__(self, visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
        """Publishes, unless the editor asks for a review, or the desk requires one that this verdict has not had."""
        drafts = Drafts(editor.connection, visit.name, rumour_id)
        approved = await self._approved(await drafts.in_review(), visit, editor, rumour_id)
        if visit.field("review") or (visit.site.needs_approval and not approved):
            # Whatever would be refused at the approval is refused now.
            await self._trial(visit, editor, rumour_id)
            await drafts.submit(drafted(visit.form.items()))
            return rumour_id, []
        await drafts.published(approved)
        return await self.publish(visit, editor, rumour_id)

    async def _approved(
        self, waiting: Draft | None, visit: PageRequest, editor: Merger, rumour_id: int
    ) -> Draft | None:
        """Returns the draft in review if it is a colleague's, and would publish the same verdict as this form."""
        if waiting and waiting.account != visit.name:
            theirs = visit.with_form([*waiting.fields, *(("seen", one) for one in visit.form.getall("seen", []))])
            with suppress(Objection):
                if await self._trial(theirs, editor, rumour_id) == await self._trial(visit, editor, rumour_id):
                    return waiting
        return None

    async def _trial(self, visit: PageRequest, editor: Merger, rumour_id: int) -> DeskVerdict | None:
        """Publishes and rolls back. Returns the verdict without its address, which is drawn anew each time."""
        async with editor.connection.begin_nested() as savepoint:
            await self.publish(visit, editor, rumour_id)
            verdict = await standing_verdict(editor.connection, rumour_id)
            await savepoint.rollback()
        return verdict and verdict.model_copy(update={"url": ""})
