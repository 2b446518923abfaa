"""A job's PDF. The stored one is purged soon after it is sent, and then it is made again from the check."""

import asyncio
from functools import lru_cache

from tipline.core.domain.check import Check
from tipline.core.jobs.job import Job, Stage
from tipline.core.jobs.records import Jobs


async def report_of(jobs: Jobs, job: Job | None) -> bytes | None:
    """None if the job has no report, or none yet. A withdrawn report's notice stays stored, and so comes first."""
    if job is None or job.report_id is None:
        return None
    if pdf := await jobs.report(job.report_id):
        return pdf
    return await asyncio.to_thread(_remade, job.check) if job.check and job.stage == Stage.OVER else None


@lru_cache(maxsize=16)
def _remade(check: Check) -> bytes:
    """Cached, since a link may be passed on to many."""
    # The bot needs reportlab only now.
    from tipline.core.reports.pdf import render_pdf

    return render_pdf(check)
