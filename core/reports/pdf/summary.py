"""The first page: the verdict, each claim, how reliable its verdict is, who decided and when."""

from reportlab.platypus import Flowable, KeepTogether

from tipline.core.domain.caution import LEADING, Caution
from tipline.core.domain.check import Check, Outcome
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.citations import explanation
from tipline.core.reports.notes import note_label, split_note
from tipline.core.reports.pdf import theme
from tipline.core.reports.pdf.blocks import INSIDE, VALUE_WIDTH, Banner, Fact, facts, gap, link, panel, value
from tipline.core.reports.pdf.fonts import drawable
from tipline.core.reports.pdf.text import lines, plain
from tipline.core.reports.reply import only_warns
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address

SIGNS = {Verdict.TRUE: "✓", Verdict.FALSE: "✗", Verdict.MISLEADING: "!", Verdict.UNVERIFIED: "?", Verdict.NO_CLAIM: "–"}
CLAIM_LIMIT = 600
SOURCES_LISTED = 8


def summary(check: Check) -> list[Flowable]:
    language, claims = check.language, phrases.claims_of(check)
    title = phrases.verdict_word(language, check.verdict)
    note = phrases.caveat(check) or _basis(check)
    first = [part for one in check.cautions if one.kind in LEADING for part in _caution(one)]
    later = [part for one in check.cautions if one.kind not in LEADING for part in _caution(one)]
    if check.claims and only_warns(check):
        return [*first, *later, *_warned_of(check)]
    story = [*first, Banner(SIGNS[check.verdict], title, note, theme.VERDICT_COLOURS[check.verdict]), gap(14), *later]
    if check.verdict == Verdict.NO_CLAIM:
        return [*story, *lines(phrases.nothing_checked(check), theme.BODY, theme.WIDTH)]

    closing: list[Fact] = []
    if omissions := phrases.omissions(check):
        closing.append((say(language, "pdf.label.not_checked"), value(" ".join(omissions))))
    closing.append((say(language, "report.label.advice"), value(phrases.advice(check), theme.STRONG)))
    if phrases.caveat(check) is None:
        return [*story, *_only_claim(check, claims[0], closing), *_question(check), *_notes(check)]
    for number, claim in enumerate(claims, 1):
        story += [KeepTogether(_one_of_several(check, claim, number)), gap(10)]
    return [*story, facts(closing), *_question(check), *_notes(check)]


def claim_title(check: Check, claim: Outcome, number: int) -> str:
    return say(check.language, "report.claim_number", number=number, verdict=verdict_title(check, claim))


def verdict_title(check: Check, outcome: Outcome) -> str:
    """The verdict's name, or the warning's heading where that is the whole answer."""
    headings = (one.heading for one in check.cautions if one.heading and only_warns(check))
    return next(headings, phrases.verdict_word(check.language, outcome.verdict))


def _caution(caution: Caution) -> list[Flowable]:
    colour = theme.VERDICT_COLOURS[Verdict.FALSE if caution.heading else Verdict.MISLEADING]
    text = [line for one in caution.text.splitlines() if one for line in lines(one, theme.STRONG, INSIDE)]
    heading = [Banner(SIGNS[Verdict.MISLEADING], caution.heading, "", colour), gap(6)] if caution.heading else []
    return [*heading, panel(text, colour), gap(10)]


def _warned_of(check: Check) -> list[Flowable]:
    """Names no verdict, as the chat's reply does not: "unverified" would weaken the warning."""
    language = check.language
    entries: list[Fact] = [
        (say(language, "pdf.label.decided"), value(phrases.decision(check, check.claims[0]))),
        (say(language, "report.label.advice"), value(phrases.advice(check), theme.STRONG)),
    ]
    return [*(part for claim in check.claims for part in _stated(check, claim)), facts(entries)]


def _stated(check: Check, claim: Outcome) -> list[Flowable]:
    wording = [
        *lines(say(check.language, "pdf.label.claim"), theme.LABEL, INSIDE),
        *lines(shortened(claim.claim, CLAIM_LIMIT), theme.CLAIM, INSIDE),
    ]
    return [panel(wording, theme.VERDICT_COLOURS[claim.verdict]), gap(14)] if claim.claim else []


def _basis(check: Check) -> str:
    if check.decided_by and check.decided_by.publisher:
        return say(check.language, "pdf.based_on", publisher=shortened(check.decided_by.publisher, phrases.NAME_LIMIT))
    return say(check.language, f"pdf.meaning.{check.verdict}")


def _question(check: Check) -> list[Flowable]:
    """Grey whatever its rating, which is not a verdict on the reader's claim."""
    language, claim = check.language, check.asked_about
    if claim is None or (fact_check := claim.suggestion) is None:
        return []
    published = f"{phrases.publisher(fact_check)}, {phrases.dated(language, fact_check.date)}"
    wording = f"{say(language, 'report.label.wording')}: {shortened(claim.suggestion_wording, CLAIM_LIMIT)}"
    content = [
        *lines(say(language, "report.suggestion"), theme.LABEL, INSIDE),
        *lines(shortened(fact_check.claim, CLAIM_LIMIT), theme.STRONG, INSIDE),
        *(lines(wording, theme.BODY, INSIDE) if claim.suggestion_wording else []),
        *lines(f"{phrases.rating(language, fact_check)}. {published}", theme.BODY, INSIDE),
        *link(fact_check.url, INSIDE),
        gap(3),
        *lines(phrases.suggestion_limits(check, claim), theme.NOTE, INSIDE),
    ]
    return [gap(10), KeepTogether([panel(content, theme.RULE)])]


def _notes(check: Check) -> list[Flowable]:
    notes = [say(check.language, "pdf.how_to_read")]
    borrowed = [
        text
        for claim in phrases.claims_of(check)
        for text in (
            claim.claim,
            claim.explanation,
            *(f"{source.publisher} {source.title} {source.quote}" for source in claim.sources),
            *(f"{fact_check.publisher} {fact_check.claim}" for fact_check in claim.related),
        )
    ]
    if not drawable(plain(" ".join(borrowed))):
        notes.append(say(check.language, "pdf.undrawable"))
    return [gap(10), KeepTogether([*lines(" ".join(notes), theme.NOTE, theme.WIDTH)])]


def _only_claim(check: Check, claim: Outcome, closing: list[Fact]) -> list[Flowable]:
    language = check.language
    sources = [
        line
        for number, source in enumerate(claim.sources[:SOURCES_LISTED], 1)
        for line in lines(
            f"[{number}] {phrases.publisher(source)}, {phrases.dated(language, source.date)}",
            theme.SOURCE if web_address(source.url) else theme.BODY,
            VALUE_WIDTH,
            web_address(source.url),
        )
    ]
    reason, note = split_note(explanation(claim), language)
    entries: list[Fact] = [
        (say(language, "pdf.label.why"), value(reason)),
        (note_label(language), value(note) if note else []),
        (say(language, "report.label.reliability"), value(phrases.capitalised(phrases.reliability(language, claim)))),
        (say(language, "pdf.label.decided"), value(phrases.decision(check, claim))),
        (say(language, "report.label.sources"), sources),
    ]
    known = [entry for entry in entries if entry[1]]
    return [*_stated(check, claim), facts(known + closing)]


def _one_of_several(check: Check, claim: Outcome, number: int) -> list[Flowable]:
    language, colour = check.language, theme.VERDICT_COLOURS[claim.verdict]
    reliability = f"{say(language, 'report.label.reliability')}: {phrases.reliability(language, claim)}"
    content = [
        *lines(claim_title(check, claim, number), theme.strong(colour), INSIDE),
        *lines(shortened(claim.claim, CLAIM_LIMIT), theme.strong(theme.INK, 12.5), INSIDE),
        gap(3),
        *lines(explanation(claim), theme.BODY, INSIDE),
        gap(3),
        *lines(reliability, theme.NOTE, INSIDE),
        *lines(phrases.decision(check, claim), theme.NOTE, INSIDE),
    ]
    return [panel(content, colour)]
