"""Composes the reply to a message from its check."""

from dataclasses import dataclass

from tipline.core.domain.caution import LEADING
from tipline.core.domain.check import Check, Outcome
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.citations import (
    EXPLANATION_LIMIT,
    MOST_PAGES,
    explanation,
    pages_shown,
    without_last_quote,
)
from tipline.core.reports.notes import split_note
from tipline.core.reports.reply_lines import (
    ALARM_MARK,
    MARKS,
    caution_paragraphs,
    labelled_line,
    marked_verdict,
    plain_line,
    plain_paragraphs,
    rated_publication,
    related_line,
    related_list,
    source_line,
)
from tipline.core.reports.rich_text import Line, Reply, Span
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened

QUESTION_MARK = "🤔"
RELATED_SHOWN = 2
CLAIM_LIMIT = 240


@dataclass(frozen=True)
class Room:
    """How much a reply may hold. The verdict, who decided and the reliability are always there."""

    claim: int = CLAIM_LIMIT
    reason: int = EXPLANATION_LIMIT
    pages: int = MOST_PAGES
    related: int = RELATED_SHOWN
    advice: bool = True
    asks: bool = True
    """Whether to show "Is this what you mean?"."""


FULL = Room()
BRIEF = Room(claim=160, reason=260, pages=2, related=0, advice=False, asks=False)
"""The limits for a reply in a group."""
TIGHTER = (
    Room(related=0),
    Room(claim=160, reason=300, pages=2, related=0),
    Room(claim=160, reason=200, pages=1, related=0),
    Room(claim=120, reason=0, pages=1, related=0),
    Room(claim=120, reason=200, pages=0, related=0),
    Room(claim=120, reason=0, pages=0, related=0, advice=False),
)
"""Ever smaller limits, to try in order when a channel must fit the reply into one short message."""


def compose_reply(check: Check, room: Room = FULL) -> Reply:
    language = check.language
    omissions = [plain_line(sentence) for sentence in phrases.omissions(check)]
    taken_in = tuple(
        (Span(text=f"{label}:", bold=True), Span(text=f" “{shortened(text, room.claim * 3 // 2)}”"))
        for label, text in (phrases.taken_in(check) if room.advice else ())
    )
    first = tuple(lines for one in check.cautions if one.kind in LEADING for lines in caution_paragraphs(one))
    cautions = tuple(lines for one in check.cautions if one.kind not in LEADING for lines in caution_paragraphs(one))
    if check.withheld and not check.claims:
        return Reply(paragraphs=(*first, *plain_paragraphs(check.explanation), *cautions))
    if only_warns(check):
        related = (
            tuple(related_list(language, title, held[: room.related]))
            for title, held in phrases.related_groups(language, check)
            if room.related
        )
        return Reply(paragraphs=tuple(filter(None, (*first, *cautions, *related, taken_in))))
    if check.verdict == Verdict.NO_CLAIM:
        nothing = (plain_line(f"{MARKS[check.verdict]} {phrases.nothing_checked(check)}"),)
        held = tuple(related_line(language, one) for one in check.related)
        return Reply(paragraphs=tuple(filter(None, (*first, *cautions, nothing, held, taken_in))))

    claims, caveat = phrases.claims_of(check), phrases.caveat(check)
    headline = (Span(text=marked_verdict(language, check.verdict).upper(), bold=True),)
    paragraphs: list[list[Line]] = []
    if caveat is None:
        paragraphs += _about_claim(check, claims[:1], headline, room)
    else:
        paragraphs.append([headline, plain_line(caveat)])
        for alike in _with_one_answer(check):
            key, numbers = (
                "report.claim_numbers" if len(alike) > 1 else "report.claim_number",
                ", ".join(map(str, alike)),
            )
            members = tuple(alike.values())
            heading = say(language, key, number=numbers, verdict=marked_verdict(language, members[0].verdict))
            parts = _about_claim(check, members, (Span(text=heading, bold=True),), room)
            paragraphs.append([line for part in parts for line in part])
    paragraphs[1:1] = map(list, cautions)
    paragraphs += [
        [*taken_in],
        omissions,
        [labelled_line(language, "advice", phrases.advice(check))] if room.advice or phrases.urgent(check) else [],
    ]
    return Reply(paragraphs=(*first, *(tuple(lines) for lines in paragraphs if lines)))


def only_warns(check: Check) -> bool:
    """Whether the advice about harm is the whole answer, which "nothing to check" or "unverified" would weaken."""
    if check.verdict == Verdict.NO_CLAIM:
        return any(one.kind in LEADING for one in check.cautions) and not check.related
    return any(one.heading for one in check.cautions) and not (check.has_evidence or check.asked_about or check.match)


def summarise(check: Check) -> str:
    """The verdict and its claim, on one line."""
    headings = [f"{ALARM_MARK} {one.heading}" for one in check.cautions if one.heading and not check.verdict.decided]
    verdict = next(iter(headings), marked_verdict(check.language, check.verdict))
    return f"{verdict}: {shortened(check.claim or check.explanation, CLAIM_LIMIT)}"


def _with_one_answer(check: Check) -> list[dict[int, Outcome]]:
    """Groups the claims, keyed by number, by the answer that they get. Claims for which nothing was found share one
    answer."""
    groups: dict[object, dict[int, Outcome]] = {}
    for number, claim in enumerate(phrases.claims_of(check), 1):
        bare = not (claim.verdict.decided or claim.sources or _related_to(check, claim))
        groups.setdefault(claim.explanation if bare else number, {})[number] = claim
    return list(groups.values())


def _related_to(check: Check, claim: Outcome) -> list[tuple[str, list[FactCheck]]]:
    """Returns a claim's related fact-checks, except those that decide another claim of the message and are shown
    there."""
    shown = {other.match for other in check.claims if other is not claim and other.verdict.decided}
    rest = claim.model_copy(update={"related": tuple(one for one in claim.related if one.url not in shown)})
    return phrases.related_groups(check.language, rest)


def _about_claim(check: Check, alike: tuple[Outcome, ...], heading: Line, room: Room) -> list[list[Line]]:
    """Builds the paragraphs that answer one group of claims. A message's claims divide `room` between them."""
    language, sharing, claim = check.language, len(phrases.claims_of(check)), alike[0]
    wordings = [shortened(one.claim, room.claim if sharing == 1 else room.claim // 2) for one in alike]
    pages = pages_shown(claim, max(1, room.pages // sharing))[: room.pages]
    # A bare list reads as if every source backed the verdict.
    mixed = not claim.verdict.decided or len({page.source.stance for page in pages}) > 1
    sources = [source_line(language, page, with_stance=mixed) for page in pages]
    reason = explanation(claim, {number for page in pages for number in page.numbers})
    if 0 < room.reason < EXPLANATION_LIMIT and len(reason) > room.reason // sharing:
        reason = shortened(reason if claim.verdict.decided else without_last_quote(reason), room.reason // sharing)
    reason, note = split_note(reason if room.reason else "", language)
    question = _question(check, room) if claim is check.asked_about and room.asks else []
    paragraphs = [
        [heading, *(labelled_line(language, "claim", wording) for wording in wordings if wording)],
        question,
        [plain_line(reason)] if reason else [],
        [labelled_line(language, "note", note)] if note else [],
        [
            plain_line(phrases.decision(check, claim)),
            labelled_line(language, "reliability", phrases.reliability(language, claim)),
        ],
        [labelled_line(language, "sources"), *sources] if sources and sharing == 1 else sources,
    ]
    left = min(room.related, 1) if sharing > 1 or claim.verdict.decided else room.related
    # Beside a question, other fact-checks would blur what the yes is to.
    for title, fact_checks in [] if question else _related_to(check, claim):
        if shown := fact_checks[:left]:
            paragraphs.append(related_list(language, title, shown))
            left -= len(shown)
    return paragraphs


def _question(check: Check, room: Room) -> list[Line]:
    language, claim = check.language, check.asked_about
    if claim is None or claim.suggestion is None:
        return []
    wording = shortened(claim.suggestion_wording, room.claim)
    return [
        (Span(text=f"{QUESTION_MARK} {say(language, 'report.suggestion')}", bold=True),),
        plain_line(shortened(claim.suggestion.claim, room.claim)),
        *([labelled_line(language, "wording", wording)] if wording else []),
        rated_publication(language, claim.suggestion),
        plain_line(phrases.suggestion_limits(check, claim)),
    ]
