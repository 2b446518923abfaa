"""Adds a data set's fact-checks to the archive, never in place of what a publisher or an editor gave."""

from collections import Counter
from collections.abc import AsyncIterator, Callable

from tipline.core.archive.claim_review import url_of_claim
from tipline.core.archive.files.fields import LONGEST_CLAIM, prose
from tipline.core.archive.keys import text_key, url_key
from tipline.core.archive.ratings import Ratings
from tipline.core.archive.store import Archive
from tipline.core.domain.entries import FactCheck, Published
from tipline.core.domain.verdict import Verdict
from tipline.core.publishers.datasets import DatasetRow
from tipline.core.publishers.headlines import Headlines, Rating, language_of
from tipline.core.publishers.post_reader import LONGEST_TITLE
from tipline.core.publishers.posts import address, day
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.publishers.statements import is_one_statement
from tipline.core.text.folding import words
from tipline.core.web.credibility import Credibility

PAGES_A_BATCH = 64


class DatasetImport:
    """Takes every row, then stores the newest first. Only what can lend a verdict is stored: the rest has no article to
    serve as evidence, and would bury the desk's own queue."""

    def __init__(self, ratings: Ratings, credibility: Credibility, foreign: Callable[[str], object]) -> None:
        """`foreign` tells a text in a language that Tipline does not read."""
        self._ratings, self._credibility, self._foreign = ratings, credibility, foreign
        self._pages: dict[str, list[DatasetRow]] = {}
        self.counts = Counter(new=0)
        self.unmapped: Counter[str] = Counter()

    @property
    def rows(self) -> int:
        """Those that wait to be stored."""
        return sum(map(len, self._pages.values()))

    def take(self, row: DatasetRow) -> None:
        url, claim, rating = address(row.url, ""), prose(row.claim[:LONGEST_CLAIM]), prose(row.rating)
        if not (url and rating and is_one_statement(claim)):
            self.counts["without a URL, one claim and one rating"] += 1
        elif self._credibility.blocked(url):
            self.counts["from blocked sites"] += 1
        elif self._foreign(claim):
            self.counts["in other languages"] += 1
        elif self._ratings.verdict(rating) is None:
            self.counts["with unknown ratings"] += 1
            self.unmapped[rating[:100]] += 1
        else:
            self._pages.setdefault(url_key(url), []).append(row._replace(url=url, claim=claim, rating=rating))

    async def store(self, archive: Archive) -> AsyncIterator[int]:
        """Yields the number of rows in each batch once it is in the archive, so that an interrupted run resumes."""
        pages = sorted(self._pages.values(), key=lambda rows: rows[0].date, reverse=True)
        for start in range(0, len(pages), PAGES_A_BATCH):
            batch = pages[start : start + PAGES_A_BATCH]
            held, new = await archive.ever_held([rows[0].url for rows in batch]), []
            for rows in batch:
                if held[rows[0].url]:
                    self.counts["already held"] += len(rows)
                else:
                    checks = self._of_page(rows)
                    self.counts["new"] += len(checks)
                    self.counts["repeated, or with a claim in doubt"] += len(rows) - len(checks)
                    new += checks
            if new:
                await archive.add(new)
            yield sum(map(len, batch))

    def _of_page(self, rows: list[DatasetRow]) -> list[FactCheck]:
        by_claim: dict[str, list[FactCheck]] = {}
        for check in filter(None, map(self._fact_check, rows)):
            by_claim.setdefault(text_key(check.claim), []).append(check)
        checks = [same[0] for same in by_claim.values() if len({check.verdict for check in same}) == 1]
        if len(checks) == 1:
            return checks
        return [
            check.model_copy(update={"url": url_of_claim(check.url, (check.as_published or check).claim)})
            for check in checks
        ]

    def _fact_check(self, row: DatasetRow) -> FactCheck | None:
        verdict = self._ratings.verdict(row.rating)
        check = FactCheck(
            url=row.url,
            claim=row.claim,
            rating=row.rating,
            verdict=verdict,
            publisher=prose(row.publisher) or self._credibility.publisher(row.url),
            title=prose(row.title)[:LONGEST_TITLE],
            date=day(row.date),
            language=language_of(row.claim),
        )
        if verdict and set(words(check.claim)) <= set(words(check.title)):
            return _from_headline(check, verdict)
        check = with_rated_claim(check)
        return None if check.in_doubt else check


def _from_headline(check: FactCheck, verdict: Verdict) -> FactCheck | None:
    """Where a page stated no claim, FACTors holds its headline less some stock phrases, and that is often the
    correction."""
    pair = Headlines().read(check.title, language_of(check.title), Rating(check.rating, verdict))
    published = Published(claim=check.claim, verdict=verdict, read_by="rule")
    return check.model_copy(update={"claim": pair.claim, "as_published": published}) if pair else None
