"""Adding a spreadsheet to the archive: sending it, mapping its columns, previewing it and following its progress."""

import asyncio
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import LARGEST_FORM, DeskSite
from tipline.core.archive import uploads
from tipline.core.archive.files.columns import REQUIRED, fields_of, parse_mapping
from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.files.limits import LARGEST_TABLE
from tipline.core.archive.uploads import Step, Upload
from tipline.core.errors import TiplineError
from tipline.core.media_extraction.uploads import label
from tipline.core.rumours.editing import Objection, note
from tipline.core.text.catalogues import say

PATH = "/desk/archive/uploads"
ONE = f"{PATH}/{{id:[0-9a-f]+}}"
UPLOADS_SHOWN = 20
DATE_ORDERS = ("dmy", "mdy")


@dataclass(frozen=True)
class UploadPages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._form)
        self.site.page("POST", PATH, self._receive, largest=LARGEST_TABLE + LARGEST_FORM)
        self.site.page("GET", ONE, self._show)
        self.site.page("POST", ONE, self._go_on)
        self.site.page("POST", f"{ONE}/stop", self._stop)

    async def _form(self, visit: PageRequest, status: int = 200, problem: str | None = None) -> web.Response:
        async with self.site.database.reading() as connection:
            rows = await uploads.latest(connection, UPLOADS_SHOWN)
        return visit.show("uploads", status, problem=problem, rows=rows, kinds=KINDS, megabytes=LARGEST_TABLE // 10**6)

    async def _receive(self, visit: PageRequest) -> web.Response:
        sent, kind = visit.form.get("file"), visit.field("kind")
        if not (
            isinstance(sent, web.FileField) and kind in KINDS and (content := await asyncio.to_thread(sent.file.read))
        ):
            return await self._form(visit, 422, say(visit.language, "desk.problem.no_file"))
        upload = Upload(name=label(sent.filename), account=visit.name, kind=kind)
        async with self.site.database.writing() as connection:
            await uploads.add(connection, upload, content)
        return go_to(f"{PATH}/{upload.id}")

    async def _show(self, visit: PageRequest) -> web.Response:
        async with self.site.database.reading() as connection:
            upload = await _upload(connection, visit)
        kind = KINDS[upload.kind]
        return visit.show("upload", upload=upload, fields=fields_of(kind), required=REQUIRED[kind], orders=DATE_ORDERS)

    async def _go_on(self, visit: PageRequest) -> web.Response:
        """Only what has been previewed is stored: with any other choice, it is previewed again."""
        async with self.site.database.writing() as connection:
            upload = await _upload(connection, visit)
            if upload.step != Step.PREVIEWED or str(upload.revision) != visit.field("revision"):
                raise Objection("changed")
            chosen = _as_chosen(upload, visit)
            if visit.field("store") and chosen == upload and upload.preview.rows:
                await uploads.replace(connection, upload, upload.at(Step.STORING))
                await note(connection, visit.name, "upload", f"{upload.name} × {upload.preview.rows}")
            else:
                await uploads.replace(connection, upload, chosen.at(Step.READING))
        return go_to(f"{PATH}/{upload.id}")

    async def _stop(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            upload = await _upload(connection, visit)
            if not upload.step.is_last:
                await uploads.replace(connection, upload, upload.at(Step.STOPPED))
            if upload.step == Step.STORING:
                await note(connection, visit.name, "stop_upload", upload.name)
        return go_to(f"{PATH}/{upload.id}")


async def _upload(connection: AsyncConnection, visit: PageRequest) -> Upload:
    if upload := await uploads.get(connection, visit.request.match_info["id"]):
        return upload
    raise Objection("missing")


def _as_chosen(upload: Upload, visit: PageRequest) -> Upload:
    """The upload with the form's choices. Columns come by their place in the header, which no browser rewrites."""
    kind, preview, columns = KINDS[upload.kind], upload.preview, dict(upload.columns)
    names = {"": ""} | {str(place): name for place, name in enumerate(preview.names)}
    for field in fields_of(kind):
        name = names.get(visit.field(f"column_{field}"), "")
        if f"column_{field}" in visit.form and name != preview.columns.get(field, ""):
            columns[field] = name
    try:
        mapping = parse_mapping(map("=".join, columns.items()), kind, visit.field("publisher") or None)
    except TiplineError:
        raise Objection("publisher") from None
    order = visit.field("date_order") if visit.field("date_order") in DATE_ORDERS else None
    return upload.model_copy(update={"columns": mapping.columns, "publisher": mapping.publisher, "date_order": order})
