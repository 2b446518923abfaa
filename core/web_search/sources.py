"""Searching all live sources at once, under one deadline."""

import asyncio
import logging
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tipline.core.failures import cause_of
from tipline.core.jobs.quotas import DailyCap
from tipline.core.text.folding import fold
from tipline.core.web.addresses import host_of, parse
from tipline.core.web.cache import SourceCache
from tipline.core.web.client import WebClient
from tipline.core.web.robots import Robots
from tipline.core.web_search.collector import ResultCollector
from tipline.core.web_search.hits import Search, SearchHit, SourceFailure
from tipline.core.web_search.query import Found, SearchQuery
from tipline.core.web_search.result_entries import Appraiser
from tipline.core.web_search.source_client import DIALECTS, SourceClient
from tipline.core.web_search.source_config import SourceConfig
from tipline.core.web_search.terms import fit, search_terms

DEADLINE_SECONDS = 5.0
# Sources must answer within this share of the deadline, which leaves time to read the pages that they name.
ASKING_SHARE = 0.8
MOST_RESULT_PAGES = 2
# Brave takes 400 characters and 50 words, and each request costs money.
SITES_A_REQUEST = 6
SITE_QUERY_WORDS = 10
LEAST_FIT = 0.3

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class _SearchRun:
    source: SourceClient
    search: Search
    queries: tuple[SearchQuery, ...]
    on_behalf: tuple[SourceConfig, ...] = ()
    """The rows whose sites an engine is asked about."""

    @property
    def names(self) -> list[str]:
        return [row.name for row in self.on_behalf or [self.source.row]]


class LiveSources:
    def __init__(
        self,
        rows: Sequence[SourceConfig],
        web: WebClient,
        cache: SourceCache,
        appraiser: Appraiser,
        seconds: float = DEADLINE_SECONDS,
        paid_searches: DailyCap | None = None,
    ) -> None:
        self._web = web
        self._appraiser = appraiser
        self._seconds = seconds
        self._robots = Robots(web)
        rows = [row for row in rows if row.enabled and not web.offline]
        self._sources = [SourceClient(row, web, cache, paid_searches) for row in rows if row.can_be_asked]
        self._engine = next((source for source in self._sources if source.row.engine), None)
        self._site_rows = [row for row in rows if row.sites and self._engine]
        self.names = tuple(row.name for row in rows if row.can_be_asked or row in self._site_rows)
        """Of the sources that can be searched with these settings; none when offline."""

    async def search(
        self, queries: Sequence[SearchQuery], *, only: Collection[str] = (), exclude: Collection[str] = ()
    ) -> Found:
        """Put the best queries first: most sources take one a language. `exclude` is never fetched or returned."""
        began = time.monotonic()
        chosen = {name for name in self.names if not only or fold(name) in map(fold, only)}
        runs = list(self._plan_runs(queries, chosen))
        harvest = ResultCollector(self._web, self._robots, self._appraiser, exclude)
        answered: set[str] = set()
        deadline = began + self._seconds * ASKING_SHARE
        tasks = [asyncio.create_task(self._run(run, harvest, answered, deadline)) for run in runs]
        try:
            if tasks:
                await asyncio.wait(tasks, timeout=began + self._seconds - time.monotonic())
        finally:
            for task in tasks:
                task.cancel()
        asked = [name for name in self.names if any(name in run.names for run in runs)]
        return harvest.found([n for n in asked if n in answered], [n for n in asked if n not in answered])

    def _plan_runs(self, queries: Sequence[SearchQuery], chosen: Collection[str]) -> Iterator[_SearchRun]:
        for language in dict.fromkeys(query.language for query in queries):
            worded = tuple(q for q in queries if q.language == language and search_terms(q.text, language, 1))
            if not worded:
                continue
            for source in self._sources:
                if source.row.name in chosen and language in source.row.languages:
                    yield from _own_runs(source, worded, language)
            rows = [row for row in self._site_rows if row.name in chosen and language in row.languages]
            if self._engine and language in self._engine.row.languages:
                yield from _site_runs(self._engine, rows, worded[0])

    async def _run(self, run: _SearchRun, harvest: ResultCollector, answered: set[str], deadline: float) -> None:
        search, row = run.search, run.source.row
        room = row.results * (2 if run.on_behalf else 1)
        try:
            if row.kind == "page" and not await self._robots.allows(search.url, trusted=row.own_url):
                log.warning("Live source %s failed: its robots.txt forbids the search, or cannot be read.", row.name)
                return
            for _ in range(MOST_RESULT_PAGES):
                results = await run.source.ask(search, deadline)
                answered.update(run.names)
                hits = self._best([hit for hit in results.hits if harvest.wanted(hit)], run)[:room]
                await harvest.take(hits)
                room -= len(hits)
                if not room or not results.next_page or run.on_behalf:
                    return
                search = replace(search, page=results.next_page)
        except SourceFailure:
            return
        except Exception as error:
            # One odd reply must not cost the check. The error's text may quote the query, so it is not logged.
            log.error("Live source %s failed unexpectedly (%s).", row.name, cause_of(error))

    def _best(self, hits: list[SearchHit], run: _SearchRun) -> list[tuple[SearchHit, SourceConfig]]:
        """Trusted sites first, each with the row whose terms apply to it."""
        row = run.source.row
        if row.kind == "page" or not row.searches:
            fits = {hit: max(fit(query.text, query.language, _gist(hit)) for query in run.queries) for hit in hits}
            hits = sorted((hit for hit in fits if fits[hit] >= LEAST_FIT), key=lambda hit: -fits[hit])
        hits = sorted(hits, key=lambda hit: self._appraiser.credibility.tier(hit.site or hit.url))
        paired = []
        for hit in hits:
            owner = next((each for each in run.on_behalf or self._site_rows if _covers(each, hit)), None)
            if owner:
                terms = {"read_pages": row.read_pages and owner.read_pages, "store": row.store and owner.store}
                paired.append((hit, row.model_copy(update=terms | {"background": row.background or owner.background})))
            elif not run.on_behalf:
                paired.append((hit, row))
        return paired


def _own_runs(source: SourceClient, queries: tuple[SearchQuery, ...], language: str) -> Iterator[_SearchRun]:
    row = source.row
    if not row.searches:
        yield _SearchRun(source, Search(row, "", language), queries)
        return
    usable = DIALECTS[row.kind].usable_terms
    distinct = {terms: query for query in queries if (terms := usable(search_terms(query.text, language, row.words)))}
    for terms, query in list(distinct.items())[: row.queries]:
        yield _SearchRun(source, Search(row, terms, language), (query,))


def _site_runs(engine: SourceClient, rows: Sequence[SourceConfig], query: SearchQuery) -> Iterator[_SearchRun]:
    terms = search_terms(query.text, query.language, min(SITE_QUERY_WORDS, engine.row.words))
    sites = [(site, row) for row in rows for site in row.sites]
    for start in range(0, len(sites), SITES_A_REQUEST):
        group = sites[start : start + SITES_A_REQUEST]
        scope = " OR ".join(f"site:{site}" for site, _ in group)
        search = Search(engine.row, f"{terms} {scope}", query.language)
        yield _SearchRun(engine, search, (query,), tuple(row for _, row in group))


def _covers(row: SourceConfig, hit: SearchHit) -> bool:
    """Engines take site: as a hint, and pad the results with other sites."""
    host, path = f".{host_of(hit.site or hit.url)}", f"{parse(hit.url).path.lower()}/"
    scopes = (site.partition("/") for site in row.sites)
    return any(host.endswith(f".{domain}") and path.startswith(f"/{folder}") for domain, _, folder in scopes)


def _gist(hit: SearchHit) -> str:
    return f"{hit.title} {hit.snippet[:500]} {hit.text[:500]} {parse(hit.url).path}"
