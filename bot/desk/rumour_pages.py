"""One rumour's page, and its forms."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from aiohttp import web
from sqlalchemy import select

from tipline.bot.desk.approval import WithApproval
from tipline.bot.desk.corrections import Corrections
from tipline.bot.desk.merge_pages import merge_fingerprint
from tipline.bot.desk.model_suggestions import suggested
from tipline.bot.desk.page_request import PageRequest, number_in
from tipline.bot.desk.responses import download, go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.team_panel import with_team_panel
from tipline.bot.desk.verdict_form import LIMITS, VerdictForm
from tipline.bot.desk.verdict_previews import Preview, preview_of
from tipline.core.domain.check import Check
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import SCORES, DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.attaching import Attacher, evidence_found, nearest_fact_checks
from tipline.core.rumours.editing import Correction, Objection
from tipline.core.rumours.merging import Merger
from tipline.core.rumours.queue import VARIANTS_SHOWN, Rumour, current_id, rumour
from tipline.core.rumours.reason_requests import ReasonRequests
from tipline.core.rumours.splitting import Regrouped
from tipline.core.rumours.tables import actions, merges, variants
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

Step = Callable[[PageRequest, Merger, int], Awaitable[Regrouped]]


@dataclass(frozen=True)
class RumourPages:
    site: DeskSite
    corrections: Corrections
    reason_requests: ReasonRequests | None
    """None without a language model."""

    def add_pages(self) -> None:
        page = "/desk/rumours/{id:[0-9]{1,9}}"
        self.site.page("GET", page, self._show)
        self.site.page("GET", "/desk/variants/{id:[0-9]{1,9}}/report.pdf", self._report)
        self.site.page("POST", f"{page}/preview", partial(self._redisplay, self._preview))
        self.site.page("POST", f"{page}/suggest", partial(self._redisplay, self._suggest))
        steps: dict[str, Step] = {"publish": WithApproval(self._publish), "retract": self._retract, "attach": _attach}
        steps |= {"merge": _merge, "undo-merge": _undo_merge, "split": _split, "unmatch": _unmatch}
        for name, step in steps.items():
            self.site.page("POST", f"{page}/{name}", partial(self._take, step))

    async def _show(
        self,
        visit: PageRequest,
        problem: str | None = None,
        *,
        suggestion: VerdictForm | None = None,
        preview: Preview | None = None,
    ) -> web.Response:
        asked = int(visit.request.match_info["id"])
        async with self.site.database.reading() as connection:
            rumour_id = await current_id(connection, asked)
            if rumour_id is None or (found := await rumour(connection, rumour_id)) is None:
                raise Objection("missing")
            done = await connection.execute(
                select(actions).where(actions.c.rumour_id == rumour_id).order_by(actions.c.id.desc())
            )
            undoable = await connection.execute(
                select(merges).where(merges.c.target == rumour_id).order_by(merges.c.id)
            )
            nearest = await nearest_fact_checks(connection, found)
        # This page carries the present revision, so publishing from it would no longer be refused.
        if (suggestion or preview) and (rumour_id, found.revision) != (asked, _number(visit, "revision")):
            problem = "changed"
        if rumour_id != asked and not problem:
            return go_to(f"/desk/rumours/{rumour_id}")
        status, words = (422, say(visit.language, f"desk.problem.{problem}")) if problem else (200, None)
        visit, team = await with_team_panel(visit, found)
        return visit.show(
            "rumour",
            status,
            rumour=found,
            team=team,
            rows=done.all(),
            merges=undoable.all(),
            problem=words,
            limits=LIMITS,
            verdicts=SCORES,
            form=suggestion or (VerdictForm.sent(visit) if "claim" in visit.form else VerdictForm.of(found)),
            nearest=nearest,
            evidence=evidence_found(found),
            has_model=self.reason_requests is not None,
            model_written=suggestion is not None,
            preview=preview,
        )

    async def _redisplay(
        self, handler: Callable[[PageRequest, Rumour], Awaitable[web.Response]], visit: PageRequest
    ) -> web.Response:
        """Runs a button that shows the verdict's form again, and stores nothing."""
        async with self.site.database.reading() as connection:
            found = await rumour(connection, int(visit.request.match_info["id"]))
        if found is None:
            raise Objection("missing")
        try:
            return await handler(visit, found)
        except Objection as objection:
            return await self._show(visit, str(objection))

    async def _preview(self, visit: PageRequest, found: Rumour) -> web.Response:
        language = next((one for one in LANGUAGES if one == visit.field("preview")), visit.language)
        draft = VerdictForm.sent(visit).draft(visit)
        return await self._show(visit, preview=await preview_of(draft, found.desk_verdict, language))

    async def _suggest(self, visit: PageRequest, found: Rumour) -> web.Response:
        if self.reason_requests is None:
            raise Objection("model_refused")
        form = await suggested(self.reason_requests, VerdictForm.sent(visit), evidence_found(found), visit.language)
        return await self._show(visit, suggestion=form)

    async def _report(self, visit: PageRequest) -> web.Response:
        from tipline.core.reports.pdf import render_pdf

        variant_id = int(visit.request.match_info["id"])
        query = select(variants, desk_verdicts.c.body).where(variants.c.id == variant_id)
        query = query.outerjoin(desk_verdicts, desk_verdicts.c.rumour_id == variants.c.rumour_id)
        async with self.site.database.reading() as connection:
            row = (await connection.execute(query)).first()
        if row is None or row.result is None or (check := Check.model_validate_json(row.result)).withheld:
            raise Objection("missing")
        notice = None
        # The desk's steps move a variant's time on.
        if row.body and row.checked_at > check.checked_at:
            ours = DeskVerdict.model_validate_json(row.body)
            notice = await self.corrections.withdrawal(
                check, Correction([row], ours, ours.url if ours.earlier else None)
            )
        pdf = notice or await asyncio.to_thread(render_pdf, check)
        return download(pdf, "application/pdf", f"tipline-variant-{variant_id}.pdf")

    async def _take(self, step: Step, visit: PageRequest) -> web.Response:
        """Runs one edit from a form. If it raises Objection, the page is shown again with what was typed."""
        try:
            async with self.site.database.writing() as connection:
                rumour_id, corrections = await step(
                    visit, Merger(connection, visit.name), int(visit.request.match_info["id"])
                )
                for correction in corrections:
                    await self.corrections.make(connection, correction)
        except Objection as objection:
            return await self._show(visit, str(objection))
        self.corrections.announce()
        return go_to(f"/desk/rumours/{rumour_id}")

    async def _publish(self, visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
        draft = VerdictForm.sent(visit).draft(visit)
        return rumour_id, [await editor.publish(rumour_id, draft, _number(visit, "revision"), _numbers(visit, "seen"))]

    async def _retract(self, visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
        if not 0 < len(reason := visit.field("why")) <= LIMITS["reason"]:
            raise Objection("too_long" if reason else "no_reason")
        body = await editor.connection.scalar(
            select(desk_verdicts.c.body).where(desk_verdicts.c.rumour_id == rumour_id)
        )
        if body is None:
            raise Objection("changed")
        retracted = {
            "verdict": Verdict.UNVERIFIED,
            "reason": reason,
            "sources": (),
            "translations": {},
            "date": datetime.now(self.site.zone).date(),
        }
        draft = DeskVerdict.model_validate_json(body).model_copy(update=retracted)
        return rumour_id, [await editor.publish(rumour_id, draft, _number(visit, "revision"))]


async def _merge(visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
    if (other := await current_id(editor.connection, _number(visit, "other"))) is None:
        raise Objection("no_such_rumour")
    if visit.field("previewed") not in ("", await merge_fingerprint(editor.connection, rumour_id, other)):
        raise Objection("changed")
    return await editor.merge(other, rumour_id)


async def _attach(visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
    attacher = Attacher(editor.connection, editor.account)
    return await attacher.attach(rumour_id, visit.field("url"), _numbers(visit, "shown"))


async def _undo_merge(visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
    return await editor.undo_merge(rumour_id, _number(visit, "merge"))


async def _split(visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
    return await editor.split(rumour_id, _numbers(visit, "variant"))


async def _unmatch(visit: PageRequest, editor: Merger, rumour_id: int) -> Regrouped:
    return await editor.unmatch(rumour_id, _number(visit, "wrong"))


def _number(visit: PageRequest, name: str) -> int:
    return number_in(visit.field(name)) or 0


def _numbers(visit: PageRequest, name: str) -> list[int]:
    return [*filter(None, map(number_in, visit.form.getall(name, [])[:VARIANTS_SHOWN]))]
