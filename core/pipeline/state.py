"""What the stages know about one message, and the part of it that one queue hands to the next."""

import datetime
import time
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from tipline.core.archive.search_log import Search, search_log
from tipline.core.domain.check import ClaimCheck
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.attachment_contents import AttachmentContents, SavedAttachments
from tipline.core.image_verification.claims import MessageClaims
from tipline.core.jobs.repeats import Position
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Relation
from tipline.core.matching.verdict_reuse import reuse_verdict
from tipline.core.pipeline.addresses import vouched_for
from tipline.core.safety.screening import Screening
from tipline.core.text.cleaning import Cleaned
from tipline.core.text.language import Language
from tipline.core.value import Value


@dataclass(frozen=True)
class CheckRequest:
    """A message to check, with the options that limit the check."""

    message: Message
    match_only: bool
    offline: bool
    started: float = field(default_factory=time.perf_counter)
    today: datetime.date = field(default_factory=lambda: datetime.datetime.now(datetime.UTC).date())


@dataclass(frozen=True)
class MessageContents:
    """A message once it has been read."""

    cleaned: Cleaned
    attachments: AttachmentContents
    language: Language
    """The language of the reply."""


@dataclass(frozen=True)
class CheckState:
    """A message once it has been matched."""

    request: CheckRequest
    contents: MessageContents
    screening: Screening
    claims: MessageClaims
    archive_position: Position
    """The archive's change numbers before matching began, for telling later whether the matches are out of date."""
    unread_links: tuple[str, ...] = ()
    language_model: str | None = None
    """The model that was asked to read the message again."""
    fell_back: tuple[str, ...] = ()
    """The steps of that reading for which it gave no usable answer."""

    @property
    def matchings(self) -> tuple[Matching, ...]:
        return self.claims.matched.claims

    @property
    def stops_at_matching(self) -> bool:
        """What may be an emergency is neither kept waiting for research, nor sent to any other service."""
        return self.request.match_only or self.screening.danger is not None

    def published_answer(self, matching: Matching) -> ClaimCheck | None:
        return reuse_verdict(matching, self.contents.language, self.request.today)

    @property
    def unchecked_links(self) -> tuple[str, ...]:
        """A link that stands in a claim which was found true has been checked with it."""
        links = self.contents.cleaned.links
        return tuple(filterfalse(vouched_for(self.matchings, Relation.SAME).has_link, links)) if links else ()

    @property
    def needs_links(self) -> bool:
        """Whether to fetch the forwarded pages. Once a claim is debunked, none of them could change the answer."""
        answers = filter(None, map(self.published_answer, self.matchings))
        untrue = (Verdict.FALSE, Verdict.MISLEADING)
        return bool(self.unchecked_links) and not any(answer.verdict in untrue for answer in answers)

    @property
    def needs_research(self) -> bool:
        """Whether a claim, a link or a captioned picture is left that published fact-checks do not settle."""
        answers = [*filter(None, map(self.published_answer, self.matchings))]
        if len(answers) < len(self.matchings) or self.needs_links:
            return True
        return bool(self.claims.captions) and not self.contents.attachments.shows(answers[0].match)


class Handover(Value):
    """What the match queue found. It is stored with the job, so that any worker can go on from there."""

    cleaned: Cleaned
    attachments: SavedAttachments
    language: Language
    screening: Screening
    claims: MessageClaims
    archive_position: Position
    searches: tuple[Search, ...]
    seconds_spent: float

    @classmethod
    def of(cls, state: CheckState) -> "Handover":
        return cls(
            cleaned=state.contents.cleaned,
            attachments=state.contents.attachments.saved(),
            language=state.contents.language,
            screening=state.screening,
            claims=state.claims,
            archive_position=state.archive_position,
            searches=tuple(search_log()),
            seconds_spent=time.perf_counter() - state.request.started,
        )

    def with_words_read(self, message: Message) -> Message:
        """The message with the words of each unknown picture. Of a known one, only the added words were read."""
        files = (
            replace(sent, words=read.text) if read.kind == "image" and not read.seen_at else sent
            for sent, read in zip(message.attachments, self.attachments.files, strict=True)
        )
        return replace(message, attachments=tuple(files))
