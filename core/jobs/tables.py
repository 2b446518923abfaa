"""The tables of jobs, their reports, allowances, and the workers that are running."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Text, false

from tipline.core.storage.schema import Moment, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("stage", String(16), nullable=False),
    Column("text", Text),
    Column("language", String(2)),
    Column("usual_language", String(2)),
    Column("country", String(2)),
    Column("match_only", Boolean, nullable=False),
    Column("offline", Boolean, nullable=False),
    Column("wants_report", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),
    # The arq job id under which the stage was last queued. An older one is void.
    Column("ticket", String(32)),
    Column("running", Boolean, nullable=False),
    # When the sweeper next looks: the end of the lease, while the stage is running. Null once the job is over.
    Column("due_at", Moment, index=True),
    Column("result", Text),
    Column("report_id", String(64), index=True),
    Column("finished_at", Moment, index=True),
    Column("priority", Integer, nullable=False, server_default="0"),
    Column("background", Boolean, nullable=False, server_default=false()),
    Column("added_at", Moment, index=True),
    # Where it was given up, or trashed. Its message is then kept for a while, so that the desk can run it again.
    Column("failed_stage", String(16)),
    # The same for open jobs that need the same check, or the same PDF. Only the oldest runs, and it ends them all.
    Column("alike", String(64)),
    # What matching found, as JSON, while the job is at the research stage.
    Column("handover", Text),
    Column("lane", String(16), nullable=False, server_default="match"),
    # Random, and the same for one sender's open jobs. Erased once there is a check, or the job stops.
    Column("turn_key", String(32), index=True),
    Index(None, "alike", "added_at"),
)

attachments = Table(
    "attachments",
    metadata,
    # Erased with the job's text, once there is a check.
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", String(8), nullable=False),
    Column("problem", String(32)),
    Column("data", LargeBinary, nullable=False),
    Column("words", Text),
    Column("speech_problem", String(32)),
)

reports = Table(
    "reports",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("pdf", LargeBinary, nullable=False),
    # It can be made again from its jobs' check, unlike a digest or the notice of a withdrawal.
    Column("remakeable", Boolean, nullable=False, server_default=false(), index=True),
)

allowances = Table(
    "allowances",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("spent", Integer, nullable=False),
    Column("renews_at", Moment, nullable=False, index=True),
)

workers = Table(
    "workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("ready", Boolean, nullable=False),
    Column("seen_at", Moment, nullable=False),
    # The names of the models that are being downloaded for it.
    Column("awaited_models", Text),
)
