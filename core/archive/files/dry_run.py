"""What storing an ingestion's entries would do, found without writing or embedding anything."""

from collections import Counter
from dataclasses import dataclass, field

from tipline.core.archive.files.ingestion import Ingestion, ReadReview
from tipline.core.archive.store import Archive, Change
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.domain.verdict import Verdict

EXAMPLES = 5


@dataclass(frozen=True)
class DryRun:
    changes: Counter[Change] = field(default_factory=Counter)
    ratings: Counter[tuple[str, Verdict | None]] = field(default_factory=Counter)
    """How many fact-checks have each rating, with its verdict; None where it did not map, or the claim is in doubt."""
    article_tiers: Counter[int] = field(default_factory=Counter)
    examples: list[tuple[Change, Entry]] = field(default_factory=list)
    """The first few new entries, and the first few that would replace a stored one."""


async def dry_run(intake: Ingestion, archive: Archive, read_review: ReadReview) -> DryRun:
    result = DryRun()
    async for entries, _ in intake.ready_batches(archive, read_review):
        for entry, change in zip(entries, await archive.preview(entries), strict=True):
            result.changes[change] += 1
            if isinstance(entry, FactCheck):
                result.ratings[entry.rating[:100], entry.verdict] += 1
            else:
                result.article_tiers[entry.tier] += 1
            if change is not Change.UNCHANGED and result.changes[change] <= EXAMPLES:
                result.examples.append((change, entry))
    return result
