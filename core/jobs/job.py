"""A job: one message on its way to a check, and then to a report."""

from dataclasses import dataclass
from enum import StrEnum

from tipline.core.domain.check import Check
from tipline.core.domain.message import Message


class Stage(StrEnum):
    MATCH = "match"
    RESEARCH = "research"
    REPORT = "report"
    OVER = "over"
    """Without a check, the job failed; without a report, none was wanted or none could be made."""


class Lane(StrEnum):
    """A queue with places of its own in each worker, so that slow work never holds those of quick work."""

    MATCH = "match"
    """Where every message starts, and where reports are made."""
    SPEECH = "speech"
    """Transcribes one recording, and gives the job back."""
    PICTURES = "pictures"
    """The match stage of a message with pictures or video."""
    RESEARCH = "research"


@dataclass(frozen=True)
class Order:
    """A job that is yet to be stored."""

    work: Message | Check
    """A message that was seen before enters as its check."""
    wants_report: bool = True
    match_only: bool = False
    offline: bool = False
    priority: int = 0
    background: bool = False
    turn_key: str | None = None
    """A random key that one sender's open jobs share, so that they take turns. Erased with the message."""


@dataclass(frozen=True)
class Job:
    id: str
    stage: Stage
    lane: Lane
    message: Message | None
    """Erased once there is a check."""
    match_only: bool
    offline: bool
    wants_report: bool
    priority: int
    """How many jobs its sender already had open. Lower goes first."""
    background: bool
    """Nobody waits for it."""
    attempts: int
    """At this stage, since it entered its lane."""
    ticket: str | None
    running: bool
    check: Check | None
    report_id: str | None
    """Of the PDF that it has, once it is over; until then, of the one that it waits for."""
    handover: str | None = None
    """What matching found, for the research stage to go on from."""
