"""The digest in a reader's language, before it has the form of a page, a PDF or a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from babel.dates import format_date

from tipline.core.digest.answers import People
from tipline.core.digest.digest import Digest, Entry, Part
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.phrases import dated, publisher, verdict_word
from tipline.core.safety.links import defanged
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import Language

QUOTE_LIMIT = 300
ALWAYS_SHOWN = ("rising", "unverified", "scams")
"""The parts of which even "none" is news."""


@dataclass(frozen=True)
class Bars:
    title: str
    bars: list[tuple[str, int]]

    @property
    def longest(self) -> int:
        return max([1, *(count for _, count in self.bars)])


@dataclass(frozen=True)
class Item:
    verdict: Verdict
    heading: str
    quote: str
    figures: str
    decision: str
    source_url: str | None
    desk_url: str | None
    chart: Bars | None = None


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]
    note: str


@dataclass(frozen=True)
class Outline:
    language: Language
    desk: str
    title: str
    period: str
    summary: str
    parts: list[Section]
    charts: list[Bars]
    footnote: str
    people: Sequence[str] = ()
    """Sentences on how many people got an answer."""


def for_desk(digest: Digest, language: Language, desk: str, desk_url: str | None) -> Outline:
    """`desk_url` is the address of the desk's pages."""
    title, period = say(language, "digest.title"), period_of(digest.start, digest.end, language)
    people = _people(digest.people, language)
    if not digest.entries:
        return Outline(language, desk, title, period, say(language, "digest.empty"), [], [], "", people)
    parts = []
    for name, part in digest.parts().items():
        items = [_item(one, language, desk_url and f"{desk_url}/rumours/{one.id}") for one in part.entries]
        if name == "rising":
            pairs = zip(items, part.entries, strict=True)
            items = [replace(item, chart=_daily(digest, one, language)) for item, one in pairs]
        if items or name in ALWAYS_SHOWN:
            note = _note(part, language, claimless=name == "scams" and digest.people.warned > 0)
            parts.append(Section(say(language, f"digest.part.{name}"), items, note))
    days = [(format_date(day, "EEE d", locale=language), sum(seen.values())) for day, seen in digest.by_day.items()]
    charts = [
        Bars(say(language, "digest.chart.day"), days),
        Bars(say(language, "digest.chart.language"), _named(language, "language", digest.by_language)),
        Bars(say(language, "digest.chart.channel"), _named(language, "channel", digest.by_channel)),
    ]
    summary = _summary(digest, language, sightings=sum(count for _, count in days))
    return Outline(language, desk, title, period, summary, parts, charts, say(language, "digest.footnote"), people)


def for_public(digest: Digest, language: Language, desk: str) -> Outline:
    items = [_item(one, language, None, public=True) for one in digest.published_debunks]
    part = Section(say(language, "digest.part.debunked"), items, "")
    period = period_of(digest.start, digest.end, language)
    return Outline(language, desk, say(language, "digest.public"), period, "", [part], [], "")


def period_of(start: datetime, end: datetime, language: Language) -> str:
    last = (end - timedelta(microseconds=1)).date()
    return f"{dated(language, start.date())} – {dated(language, last)}"


def _summary(digest: Digest, language: Language, sightings: int) -> str:
    ranked, rest = len(digest.entries), digest.unranked
    unverified = rest.unverified + sum(one.verdict == Verdict.UNVERIFIED for one in digest.entries)
    totals = say(language, "digest.summary", sightings=sightings, rumours=ranked + rest.rumours, unverified=unverified)
    return f"{totals} {say(language, 'digest.ranked', count=ranked)}" if rest.rumours else totals


def _people(people: People, language: Language) -> list[str]:
    if not people.asked:
        return []
    share = 100 * people.answered // people.asked
    answered = say(language, "digest.answered", answered=people.answered, asked=people.asked, share=share)
    return [answered, say(language, "digest.warned", count=people.warned)] if people.warned else [answered]


def _note(part: Part, language: Language, *, claimless: bool) -> str:
    """Accounts for the rumours that belong in a part, and are not listed in it."""
    above = ", ".join(f"#{one.id}" for one in part.above)
    sentences = (
        above and say(language, "digest.above", numbers=above),
        part.left_out and say(language, "digest.left_out", count=part.left_out),
        part.unquoted and say(language, "digest.unquoted", count=part.unquoted),
        claimless and say(language, "digest.claimless"),
    )
    return " ".join(one for one in sentences if one) or ("" if part.entries else say(language, "digest.none"))


def _daily(digest: Digest, entry: Entry, language: Language) -> Bars:
    days = [(format_date(day, "EEE", locale=language), seen.get(entry.id, 0)) for day, seen in digest.by_day.items()]
    return Bars(say(language, "digest.chart.day"), days)


def _item(entry: Entry, language: Language, desk_url: str | None, *, public: bool = False) -> Item:
    heading, fact_check = verdict_word(language, entry.verdict), entry.fact_check
    figures = [
        say(language, "digest.figures", senders=entry.senders, before=entry.senders_before, times=entry.sightings)
    ]
    figures += [say(language, "digest.disputes", count=entry.disputes)] if entry.disputes else []
    decision = say(language, "digest.automatic") if entry.verdict.decided and not entry.reviewed else ""
    if fact_check:
        key = "digest.checked" if entry.reviewed else "digest.checked_before"
        checked = say(language, key, publisher=publisher(fact_check), date=dated(language, fact_check.date))
        decision = f"{decision} {checked}".strip()
    scam = [say(language, "safety.scam.heading")] if entry.scam else []
    labels = [f"#{entry.id}", *scam, heading, say(language, f"digest.trend.{entry.trend}")]
    quote = defanged(entry.quote) if entry.scam else entry.quote
    return Item(
        entry.verdict,
        heading if public else " · ".join(labels),
        shortened(quote, QUOTE_LIMIT) or say(language, "digest.not_quoted", number=entry.id),
        "" if public else " · ".join(figures),
        decision,
        web_address(fact_check.url) if fact_check else None,
        desk_url,
    )


def _named(language: Language, kind: str, volumes: Mapping[str, int]) -> list[tuple[str, int]]:
    return [(say(language, f"desk.{kind}.{name}"), count) for name, count in volumes.items()]
