"""Attaching the desk to the bot: its pages, its API, and what is sent to it."""

import socket
from datetime import timedelta

from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.channels import Parts
from tipline.assembly.desk_settings import PORTS, DeliverySettings, WeekSettings
from tipline.assembly.language_model_settings import LanguageModelSettings
from tipline.assembly.listener import address_of
from tipline.assembly.safety import SafetySettings, load_helplines
from tipline.assembly.sources import load_sources
from tipline.bot.desk.account_pages import AccountPages
from tipline.bot.desk.addresses import EMAIL
from tipline.bot.desk.api import Api
from tipline.bot.desk.archive_pages import ArchivePages
from tipline.bot.desk.brake_pages import BrakePages
from tipline.bot.desk.corrections import Corrections
from tipline.bot.desk.digest_pages import DigestPages
from tipline.bot.desk.digest_schedule import DigestSchedule
from tipline.bot.desk.draft_pages import DraftPages
from tipline.bot.desk.entry_pages import EntryPages
from tipline.bot.desk.intake_pages import IntakePages
from tipline.bot.desk.job_pages import JobPages
from tipline.bot.desk.login import Login
from tipline.bot.desk.mail import Mailer, MailServer
from tipline.bot.desk.merge_pages import MergePages
from tipline.bot.desk.public_pages import PublicPages
from tipline.bot.desk.queue_pages import QueuePages
from tipline.bot.desk.rating_word_pages import RatingWordPages
from tipline.bot.desk.recipient_pages import RecipientPages
from tipline.bot.desk.recipients import Desks, Recipient
from tipline.bot.desk.request_pages import RequestPages
from tipline.bot.desk.rumour_pages import RumourPages
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.spike_alerts import SpikeAlerts
from tipline.bot.desk.submissions import Submissions
from tipline.bot.desk.triage_pages import TriagePages
from tipline.bot.desk.unrated_pages import UnratedPages
from tipline.bot.desk.upload_pages import UploadPages
from tipline.bot.desk.wording_pages import WordingPages
from tipline.bot.users.follows import Follows
from tipline.bot.users.waiting import Waiting
from tipline.core.archive.listing import keep_listing
from tipline.core.jobs.repeats import Repeats
from tipline.core.rumours.reason_requests import ReasonRequests


def attach_desk(
    settings: BotSettings, parts: Parts, waiting: Waiting, listener: socket.socket, *, offline: bool
) -> None:
    """After the channels, by which it sends."""
    week, database, identity, jobs = WeekSettings.load(), parts.database, parts.identity, parts.jobs
    address = settings.public() if settings.public_url else address_of(listener).rstrip("/")
    site, submissions = (
        DeskSite(
            parts.app, database, identity, week.desk_name, week.time_zone, address, needs_approval=week.desk_approval
        ),
        Submissions(database, jobs),
    )
    follows = Follows(identity, waiting, timedelta(days=settings.retention_days))
    Login(site).add_pages()
    QueuePages(site).add_pages()
    TriagePages(site).add_pages()
    DraftPages(site).add_pages()
    corrections = Corrections(identity, jobs, waiting, parts.outbox, follows, week.desk_name)
    reason_requests = ReasonRequests(database) if LanguageModelSettings.load().llm_url else None
    RumourPages(site, corrections, reason_requests).add_pages()
    MergePages(site, corrections).add_pages()
    RequestPages(site, parts.outbox).add_pages()
    WordingPages(site).add_pages()
    ArchivePages(site).add_pages()
    EntryPages(site).add_pages()
    UploadPages(site).add_pages()
    RatingWordPages(site).add_pages()
    UnratedPages(site).add_pages()
    JobPages(site, jobs, submissions, Repeats(database, load_helplines().country)).add_pages()
    IntakePages(site, submissions, load_sources, offline).add_pages()
    spike_senders = SafetySettings.load().spike_senders
    BrakePages(site, spike_senders).add_pages()
    Api(site, jobs, submissions, offline).add_routes()
    PublicPages(site).add_pages()
    desks = _desks(parts)
    DigestPages(site, week.schedule).add_pages()
    RecipientPages(site, desks, week.schedule).add_pages()
    AccountPages(site).add_pages()
    weekly = DigestSchedule(database, identity, week.schedule, desks, week.desk_name, f"{address}/desk")
    alarms = SpikeAlerts(database, desks, week.desk_name, f"{address}/desk", spike_senders)
    parts.work += [submissions.run, weekly.run, alarms.run, *([desks.postman.run] if desks.postman else [])]
    parts.work.append(lambda: keep_listing(database))
    parts.addresses.append(f"Desk: {address}/desk")


def _desks(parts: Parts) -> Desks:
    own, postman = DeliverySettings.load(), None
    if own.smtp_host and own.smtp_from:
        password = own.smtp_password.get_secret_value() if own.smtp_password else None
        server = MailServer(
            own.smtp_host, own.smtp_port or PORTS[own.security], own.security, own.smtp_from, own.smtp_user, password
        )
        postman = Mailer(parts.database, server)
    own.require_routes(parts.channels)
    channels = [*([EMAIL] if postman else []), *(name for name in ("telegram", "whatsapp") if name in parts.channels)]
    configured = [Recipient.at(*one) for one in own.recipients]
    return Desks(configured, channels, parts.identity, parts.outbox, parts.jobs, postman)
