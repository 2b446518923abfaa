"""The sentences that the reply and the PDF have in common, so that the two never disagree."""

import datetime

from tipline.core.domain.check import Check, ClaimCheck, Outcome, Path
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence
from tipline.core.domain.verdict import Verdict
from tipline.core.text.catalogues import say
from tipline.core.text.countries import country_name
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

NAME_LIMIT = 80
# The lowest percentage that earns each word.
RELIABILITY_WORDS = ((95, "very_high"), (85, "high"), (70, "moderate"), (0, "low"))


def claims_of(check: Check) -> tuple[Outcome, ...]:
    return check.claims or (check,)


def verdict_word(language: Language, verdict: Verdict) -> str:
    return say(language, f"report.verdict.{verdict}")


def caveat(check: Check) -> str | None:
    """Returns a note if the message has several claims or is only partly true, else None."""
    claims = claims_of(check)
    if check.verdict != claims[0].verdict:
        return say(check.language, "report.not_wholly_true")
    return say(check.language, "report.several_claims", count=len(claims)) if len(claims) > 1 else None


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def percent(chance: float) -> int:
    """Converts a probability to a percentage. It is never 100, since it is an estimate."""
    return min(round(chance * 100), 99)


def reliability(language: Language, claim: Outcome) -> str:
    if not claim.verdict.decided:
        return say(language, "report.reliability.none")
    figure = percent(claim.reliability)
    word = next(word for least, word in RELIABILITY_WORDS if figure >= least)
    return say(language, "report.reliability.figure", word=say(language, f"report.reliability.{word}"), percent=figure)


def decision(check: Check, claim: Outcome) -> str:
    """Returns the sentence that says who decided the verdict, and when."""
    language, decider = check.language, claim.decided_by
    if decider is None or decider.kind == "automatic":
        day = (decider and decider.date) or check.checked_at.date()
        return say(language, "report.automatic", date=dated(language, day))
    who = f"{shortened(decider.publisher or '', NAME_LIMIT)}, {dated(language, decider.date)}"
    if claim.path == Path.NONE and not (claim.match or claim.verdict.decided):
        return say(language, "desk.news.retracted_by", who=who)
    if decider.rating is None:
        return say(language, "report.decided.inferred", who=who)
    # A publisher decides a claim that is not its match only when the claim denies the one that it rated.
    key = "report.decided.rated" if claim.match else "report.decided.denial"
    return say(language, key, who=who, rating=shortened(decider.rating, NAME_LIMIT))


def dated(language: Language, day: datetime.date | None) -> str:
    """Formats a date. Month names come from our catalogue, because Babel gives Sinhala the lunar months, which
    readers take for other dates."""
    if day is None:
        return say(language, "report.undated")
    month = say(language, "report.months").split()[day.month - 1]
    return say(language, "report.date", day=day.day, month=month, year=day.year)


def publisher(item: Evidence | FactCheck) -> str:
    return shortened(item.publisher or item.url, NAME_LIMIT)


def country(language: Language, fact_check: FactCheck) -> str:
    """Returns " (Country)" to append to a fact-check's claim, or "" if it has no country."""
    return f" ({country_name(fact_check.country, language)})" if fact_check.country else ""


def stance(language: Language, source: Evidence) -> str:
    return say(language, f"report.stance.{source.stance}")


def rating(language: Language, fact_check: FactCheck) -> str:
    words = shortened(fact_check.rating, NAME_LIMIT)
    if fact_check.in_doubt:
        return say(language, "report.rating.in_doubt")
    if not fact_check.rating_inferred:
        return say(language, "report.rating.own", rating=words)
    inferred = verdict_word(language, fact_check.verdict) if fact_check.verdict else words
    return say(language, "report.rating.read" if fact_check.as_published else "report.rating.inferred", rating=inferred)


def related_groups(language: Language, claim: Outcome) -> list[tuple[str, list[FactCheck]]]:
    """Groups related fact-checks under headings. A match that did not decide the verdict is not listed as being
    about another claim."""
    suggested = [claim.suggestion] if claim.suggestion else []
    related = [one for one in claim.related if all(one.url != other.url for other in suggested)]
    groups = {
        "report.related.likely": suggested,
        "report.related.same": [fact_check for fact_check in related if fact_check.url == claim.match],
        "report.related.other": [fact_check for fact_check in related if fact_check.url != claim.match],
    }
    return [(say(language, heading), members) for heading, members in groups.items() if members]


def suggestion_limits(check: Check, claim: ClaimCheck) -> str:
    """Why the rating that is shown with "Is this what you mean?" is no verdict on the message."""
    scope = claim.suggestion_scope
    limits = {"unsure": True, "stale": scope.stale_on(check.checked_at.date()), "media": scope.about_media}
    return " ".join(say(check.language, f"report.suggestion.{name}") for name, holds in limits.items() if holds)


def omissions(check: Check) -> list[str]:
    """Lists the parts of the message that were not checked."""
    counts = {"left_out": check.claims_left_out, "unread": len(check.unread_links)}
    return [
        say(check.language, f"report.{what}.{'one' if count == 1 else 'many'}", count=count)
        for what, count in counts.items()
        if count
    ] + media_problems(check)


def media_problems(check: Check) -> list[str]:
    problems = dict.fromkeys(file.problem for file in check.media if file.problem)
    return [say(check.language, f"media.problem.{problem}") for problem in problems]


def taken_in(check: Check) -> list[tuple[str, str]]:
    """Returns (label, text) for what was read in pictures and heard in recordings, so that the reader can spot
    recognition errors."""
    texts = {
        "read": [file.text for file in check.media if file.kind == "image" and file.text],
        "heard": [file.text for file in check.media if file.kind != "image" and file.text],
    }
    return [(say(check.language, f"media.label.{how}"), " / ".join(own)) for how, own in texts.items() if own]


def nothing_checked(check: Check) -> str:
    """Returns the sentence for a check without claims. If a link could not be read, it does not say that there was
    no claim, since the page may hold one."""
    return " ".join(omissions(check)) or say(check.language, "report.topic" if check.related else "report.no_claim")


def urgent(check: Check) -> bool:
    """Whether the message is about something recent that we could not settle. A real warning may be too new for any
    source, and nobody should wait for us before acting on it."""
    if check.warns_of_harm:
        return False
    return any(claim.recent and not claim.verdict.decided for claim in check.claims) or (
        # An old picture does not make the warning beside it false.
        any(claim.recent for claim in check.claims) and bool(check.picture and check.picture.analyses)
    )


def advice(check: Check) -> str:
    """Returns what the reader should do next. The worst claim decides, since a message is forwarded whole."""
    verdicts = {check.verdict, *(claim.verdict for claim in check.claims)}
    worst = next((v for v in (Verdict.FALSE, Verdict.MISLEADING, Verdict.UNVERIFIED) if v in verdicts), Verdict.TRUE)
    if worst == Verdict.UNVERIFIED and any(one.kind in ("scam", "health") for one in check.cautions):
        return say(check.language, "report.advice.harmful")
    sentences = [say(check.language, f"report.advice.{worst}")]
    if worst == Verdict.UNVERIFIED and check.who_would_know:
        sentences.append(say(check.language, "report.advice.ask", body=check.who_would_know))
    if urgent(check):
        sentences.append(say(check.language, "report.advice.urgent"))
    return " ".join(sentences)
