"""What is sent when a check is done."""

from functools import lru_cache

from tipline.bot.channels.messages import Address, Button, Outgoing, Report, Text
from tipline.bot.conversation.answers import answer_buttons
from tipline.bot.conversation.notices import notice, paragraphs, phrase
from tipline.bot.conversation.turn import Asker
from tipline.core.domain.caution import IN_NEED
from tipline.core.domain.check import Check
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.card.eligibility import NoCard, card_claim
from tipline.core.reports.reply import BRIEF, FULL, TIGHTER, Room, compose_reply, only_warns, summarise
from tipline.core.reports.rich_text import Paragraph, Reply, Span
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

TITLE_LIMIT = 60


def verdict(asker: Asker, check: Check, job_id: str) -> Text | None:
    address, language = asker.address, check.language
    if address.kind == "inline" and not is_published(check):
        return notice(address, language, "inline.none")
    if check.verdict == Verdict.NO_CLAIM or (check.withheld and not check.claims):
        return _nothing_to_check(asker, check, job_id)
    before, after = _opening(asker, language), _caveats(asker, check)
    replies, summary = _composed(check.content(), (BRIEF,) if _is_brief(asker) else (FULL, *TIGHTER))
    if before or after:
        replies = tuple(Reply(paragraphs=before + one.paragraphs + after) for one in replies)
    return Text(
        address=address,
        language=language,
        reply=replies[0],
        shorter=replies[1:],
        summary=summary,
        urgent=_is_urgent(check),
        buttons=_buttons(asker, check, job_id),
        about=job_id,
        has_report=check.has_report,
        post=job_id if address.kind == "group" else None,
        otherwise=asker.otherwise,
    )


def closing(asker: Asker, check: Check, job_id: str, *, has_report: bool) -> Outgoing | None:
    """Returns what follows the verdict: the PDF, or a notice that there is none. None for a brief answer, which has
    a PDF button instead."""
    if not check.has_report or _is_brief(asker):
        return None
    if not has_report:
        return notice(asker.address, check.language, "no_report")
    return report(asker.address, check, job_id).model_copy(update={"follows_verdict": True})


def report(address: Address, check: Check, job_id: str) -> Report:
    return Report(
        address=address,
        language=check.language,
        job_id=job_id,
        filename=f"tipline-{check.checked_at:%Y-%m-%d}-{check.id[:6]}.pdf",
        caption=phrase(check.language, "report_caption" if check.has_evidence else "report_caption.no_evidence"),
    )


def is_published(check: Check) -> bool:
    return check.decided_by is not None and check.decided_by.kind != "automatic"


def group_name(title: str) -> str:
    return shortened(title, TITLE_LIMIT)


@lru_cache(maxsize=32)
def _composed(content: str, rooms: tuple[Room, ...]) -> tuple[tuple[Reply, ...], str]:
    """Composes a check's replies and summary. Cached, so that it runs once for everyone who sent the same rumour."""
    check = Check.model_validate_json(content)
    return tuple(compose_reply(check, room) for room in rooms), summarise(check)


def _is_urgent(check: Check) -> bool:
    return check.withheld in IN_NEED or any(caution.kind == "danger" for caution in check.cautions)


def _is_brief(asker: Asker) -> bool:
    return asker.address.kind != "private" or asker.occasion == "alert"


def _nothing_to_check(asker: Asker, check: Check, job_id: str) -> Text | None:
    if asker.aside and not (check.cautions or check.withheld in IN_NEED):
        return None
    if asker.media and not (check.cautions or check.withheld in (*IN_NEED, "language")):
        return notice(asker.address, check.language, f"cannot_read.{asker.media}")
    unheard = not _is_brief(asker) and any(file.problem == "sinhala_speech" for file in check.media)
    is_subject = unheard or check.warns_of_harm
    person = Button(label=phrase(check.language, "button.person"), sends=f"/person {job_id}")
    return Text(
        address=asker.address,
        language=check.language,
        reply=compose_reply(check),
        buttons=(person,) if unheard else (),
        about=job_id if is_subject else None,
        has_report=not is_subject,
        otherwise=asker.otherwise,
        urgent=_is_urgent(check),
    )


def _opening(asker: Asker, language: Language) -> tuple[Paragraph, ...]:
    if asker.occasion == "asked":
        return ()
    opening = Span(text=phrase(language, f"opening.{asker.occasion}", group=group_name(asker.group_title)))
    link = [(Span(text=phrase(language, "group.message_link"), url=asker.link),)] if asker.link else []
    return (((opening,), *link),)


def _caveats(asker: Asker, check: Check) -> tuple[Paragraph, ...]:
    names = ["words_only"] if asker.media else []
    unsettled = check.verdict == Verdict.UNVERIFIED and check.claims and not only_warns(check)
    if unsettled and not (_is_brief(asker) or check.asked_about):
        names.append("offer_to_follow")
    return tuple(paragraph for name in names for paragraph in paragraphs(phrase(check.language, name)))


def _buttons(asker: Asker, check: Check, job_id: str) -> tuple[Button, ...]:
    def button(name: str, *, wide: bool = False) -> Button:
        elsewhere = asker.address.kind != "private" and name in ("pdf", "card", "follow")
        label = phrase(check.language, f"button.{name}")
        return Button(label=label, sends=f"/{name} {job_id}", in_private=elsewhere, wide=wide)

    others = (*([button("pdf")] if _is_brief(asker) and check.has_report else []), button("helpful"), button("wrong"))
    others += () if isinstance(card_claim(check), NoCard) else (button("card", wide=True),)
    follow = (button("follow", wide=True),) if check.claims else ()
    answers = answer_buttons(check.language, job_id) if check.asked_about and not _is_brief(asker) else ()
    if check.verdict == Verdict.UNVERIFIED:
        return (*answers, *follow, *others, *([] if _is_brief(asker) else [button("person", wide=True)]))
    return (*answers, *others, *follow, *([] if _is_brief(asker) else [button("disagree"), button("person")]))
