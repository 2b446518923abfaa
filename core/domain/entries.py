"""The two kinds of entry in the archive. An entry's identity is its kind and its URL."""

import datetime
from typing import ClassVar, Literal

from pydantic import Field

from tipline.core.domain.verdict import Verdict
from tipline.core.text.language import Language
from tipline.core.value import Value

Tier = Literal[1, 2, 3]
"""1: official bodies and recognised fact-checkers. 2: reputable news. 3: social and unknown."""


class Note(Value):
    """Tipline's own short reason for a verdict, in each language. It is never shown as the publisher's words."""

    en: str
    es: str
    si: str


class Published(Value):
    """What a publisher gave in a claim's place, where that was not plainly the claim."""

    claim: str
    verdict: Verdict | None
    """What the publisher's rating means, whatever it is a rating of."""
    read_by: Literal["rule", "model", "editor"] | None
    """Who told the claim from it. None while it is in doubt."""


class FactCheck(Value):
    kind: ClassVar[str] = "fact_check"

    url: str
    claim: str
    rating: str
    """The publisher's own words, unless `rating_inferred`."""
    verdict: Verdict | None
    """What the rating means to us; None when its words are unknown."""
    publisher: str
    title: str = ""
    summary: str = ""
    date: datetime.date | None = None
    language: str | None = None
    image: str | None = None
    """The lead image: a URL, or a path on the machine that ingested it."""
    tier: Tier = 1
    rating_inferred: bool = False
    """True if we inferred the rating from a headline. It is then never shown as the publisher's words."""
    claim_model_written: bool = False
    """True if a model restated the claim. It is then never shown as a quote."""
    country: str | None = None
    """The ISO 3166 code of the country that it is about."""
    worldwide: bool = False
    """It holds in every country, wherever its publisher is."""
    timeless: bool = False
    """A chain letter whose "tonight" is part of the hoax, so that its verdict never goes stale."""
    wordings: tuple[str, ...] = ()
    """Other ways to say the claim, in any language or script. Each is indexed, and leads to this fact-check."""
    note: Note | None = None
    as_published: Published | None = None
    translations: tuple[tuple[Language, str], ...] = Field(default=(), exclude_if=lambda held: not held)
    """The summary in other languages, as its author approved it. Only the desk's verdicts have any."""

    def summary_in(self, language: Language) -> str:
        return dict(self.translations).get(language, self.summary)

    @property
    def lends(self) -> bool:
        """Whether it has a verdict to give to the same claim."""
        return self.verdict is not None and self.verdict.decided and self.tier < 3 and not self.in_doubt

    @property
    def in_doubt(self) -> bool:
        """Its claim may be the publisher's denial, or no claim at all, so its rating is never used or shown."""
        return self.as_published is not None and self.as_published.read_by is None


class Article(Value):
    kind: ClassVar[str] = "article"

    url: str
    text: str
    tier: Tier
    title: str = ""
    publisher: str = ""
    date: datetime.date | None = None
    language: str | None = None
    image: str | None = None
    awaits_rating: bool = False
    """It is a fact-checker's post whose claim and rating could not be read."""
    quoted_claims: tuple[str, ...] = ()
    """What such a post sets apart from its own words, in a box or a block quotation."""


Entry = FactCheck | Article


class Passage(Value):
    """A few sentences that stand word for word in an article."""

    text: str
    article: Article
