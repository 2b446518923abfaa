"""One entry of the archive: correcting it, undoing that, and switching it off or on."""

from dataclasses import dataclass
from datetime import datetime

from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.archive.editing import HeldEntry, held_entries, save_edit, switch_off, switch_on
from tipline.core.archive.edits import WORLDWIDE, DeskRating, Edit, edit_towards, edited, scope_of
from tipline.core.archive.files.fields import LONGEST_CLAIM, printable
from tipline.core.archive.files.limits import LONGEST_WORDING, MOST_WORDINGS
from tipline.core.archive.ratings import RATED
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.matching.desk_verdicts import PAGE
from tipline.core.rumours.editing import Objection, note
from tipline.core.text.catalogues import say
from tipline.core.text.countries import country_code, country_names
from tipline.core.text.display import one_line
from tipline.core.text.folding import words

PATH = "/desk/archive/{id:[0-9]{1,9}}"
LIMITS = {"claim": LONGEST_CLAIM, "wordings": MOST_WORDINGS, "wording": LONGEST_WORDING}
FIELDS = ("claim", "verdict", "scope", "wordings")


@dataclass(frozen=True)
class EntryPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show)
        self.site.page("POST", f"{PATH}/edit", self._edit)
        self.site.page("POST", f"{PATH}/undo", self._undo)
        self.site.page("POST", f"{PATH}/switch", self._switch)

    async def _show(self, visit: PageRequest) -> web.Response:
        async with self.site.database.reading() as connection:
            held = await _held(connection, visit)
        return _page(visit, held, _form_values(held))

    async def _edit(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            held = await _to_change(connection, visit)
            if not isinstance(held.source, FactCheck):
                raise Objection("missing")
            if not (typed := self._typed(visit, held)):
                problem = say(visit.language, "desk.problem.entry", **LIMITS)
                return _page(visit, held, {name: visit.field(name) for name in FIELDS}, status=422, problem=problem)
            edit = edit_towards(held.source, *typed)
            if edit != held.edit:
                await save_edit(connection, held, edit)
                await _record(connection, visit, "edit_entry", _described(held.source, edit))
        return go_to(f"/desk/archive/{held.id}")

    async def _undo(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            held = await _to_change(connection, visit)
            await save_edit(connection, held, None)
            await _record(connection, visit, "undo_edit", held.source.url)
        return go_to(f"/desk/archive/{held.id}")

    async def _switch(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            held = await _to_change(connection, visit)
            await (switch_on if held.switched_off else switch_off)(connection, held)
            await _record(connection, visit, "switch_on" if held.switched_off else "switch_off", held.source.url)
        return go_to(f"/desk/archive/{held.id}")

    def _typed(self, visit: PageRequest, held: HeldEntry) -> tuple[str, DeskRating | None, str, list[str]] | None:
        """The form's claim, rating, scope and wordings; None if any is not valid."""
        claim, verdict, scope = one_line(printable(visit.field("claim"))), visit.field("verdict"), visit.field("scope")
        lines = (one_line(printable(line)) for line in visit.field("wordings").splitlines())
        # A stored wording whose spacing the form has changed is still that wording.
        stored = {one_line(one): one for one in held.source.wordings} if isinstance(held.source, FactCheck) else {}
        wordings = [stored.get(line, line) for line in dict.fromkeys(lines) if words(line)]
        if not (
            words(claim)
            and len(claim) <= LONGEST_CLAIM
            and verdict in ("", *RATED)
            and scope in ("", WORLDWIDE, country_code(scope))
            and len(wordings) <= max(MOST_WORDINGS, len(stored))
            and all(len(one) <= LONGEST_WORDING for one in wordings)
        ):
            return None
        rating = held.edit.rating if held.edit and verdict else None
        if verdict and not (rating and rating.verdict == verdict):
            rating = DeskRating(verdict=Verdict(verdict), desk=self.site.name, date=datetime.now(self.site.zone).date())
        return claim, rating, scope, wordings


async def _held(connection: AsyncConnection, visit: PageRequest) -> HeldEntry:
    for held in await held_entries(connection, [int(visit.request.match_info["id"])]):
        return held
    raise Objection("missing")


async def _to_change(connection: AsyncConnection, visit: PageRequest) -> HeldEntry:
    held = await _held(connection, visit)
    if PAGE.search(held.source.url):
        raise Objection("own_verdict")
    if held.revision != visit.field("revision"):
        raise Objection("changed")
    return held


async def _record(connection: AsyncConnection, visit: PageRequest, action: str, detail: str) -> None:
    """Cached checks fall at once, since the bot gives them out even while no worker runs."""
    await drop_repeats(connection)
    await note(connection, visit.name, action, detail)


def _described(source: FactCheck, edit: Edit | None) -> str:
    check = edited(source, edit)
    return f"{check.verdict or check.rating}: {check.claim} → {check.url}"


def _form_values(held: HeldEntry) -> dict[str, str]:
    if not isinstance(check := held.entry, FactCheck):
        return {}
    verdict = held.edit.rating.verdict if held.edit and held.edit.rating else ""
    wordings = "\n".join(map(one_line, check.wordings))
    return {"claim": check.claim, "verdict": verdict, "scope": scope_of(check), "wordings": wordings}


def _page(
    visit: PageRequest, held: HeldEntry, values: dict[str, str], status: int = 200, problem: str | None = None
) -> web.Response:
    return visit.show(
        "entry",
        status,
        problem=problem,
        held=held,
        form=values,
        own_verdict=bool(PAGE.search(held.source.url)),
        verdicts=RATED,
        countries=country_names(visit.language),
        limits=LIMITS,
    )
