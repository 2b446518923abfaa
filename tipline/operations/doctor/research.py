"""The probe of live sources: what research can reach, and what it cannot."""

from collections.abc import Sequence

from tipline.assembly.records import open_records
from tipline.assembly.web import open_web
from tipline.assembly.web_search import build_live_sources, load_rows
from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES
from tipline.core.web_search.query import Found, SearchQuery
from tipline.core.web_search.source_config import SourceConfig
from tipline.operations.doctor.advice import Advice
from tipline.settings import Settings

WHOLE_WEB = ("searxng", "brave")


async def live_sources(settings: Settings) -> str:
    if settings.offline:
        return "Research can reach only the archive, since TIPLINE_OFFLINE is set."
    async with open_records(settings) as database, open_web(settings) as web:
        live = build_live_sources(settings, web, database)
        found = await live.search([SearchQuery("UNESCO", language) for language in LANGUAGES])
    if found.unanswered and not found.searched:
        silent = ", ".join(found.unanswered)
        raise TiplineError(f"None of {silent} answers; check the connection and the keys, or set TIPLINE_OFFLINE.")
    rows = load_rows()
    sentence = f"Research can reach {', '.join(['the archive', *_reached(rows, found)])}"
    if unreached := _unreached(rows, found):
        raise Advice(f"{sentence}; it cannot reach {' or '.join(unreached)}.")
    return f"{sentence}."


def _reached(rows: Sequence[SourceConfig], found: Found) -> list[str]:
    answered = [row for row in rows if row.name in found.searched]
    engines = [row.name for row in answered if row.kind in WHOLE_WEB]
    # Without an engine, a feed of latest stories is all that is known of its site.
    latest = [row.name for row in answered if not row.searches and not (engines and row.sites)]
    reached = [f"the open web (through {' and '.join(engines)})"] if engines else []
    reached += [row.name for row in answered if row.name not in (*engines, *latest)]
    return [*reached, f"and only the latest stories of {', '.join(latest)}"] if latest else reached


def _unreached(rows: Sequence[SourceConfig], found: Found) -> list[str]:
    engines = {row.name for row in rows if row.kind in WHOLE_WEB}
    unreached = []
    if not engines & set(found.searched):
        unset = not engines & set(found.unanswered)
        unreached.append("the open web" + " (it needs TIPLINE_SEARXNG_URL or TIPLINE_BRAVE_KEY)" * unset)
    if found.unanswered:
        unreached.append(f"{', '.join(found.unanswered)} (no answer; the log says why)")
    return unreached
