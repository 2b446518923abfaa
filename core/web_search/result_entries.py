"""From a result and its page to articles and fact-checks, each at the tier of its own domain."""

from dataclasses import dataclass

import trafilatura

from tipline.core.archive.files.fields import LONGEST_CLAIM
from tipline.core.archive.ratings import Ratings
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.publishers.headlines import Headlines
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.publishers.statements import marked_up
from tipline.core.text.detection import detect
from tipline.core.web.addresses import page_key, site_of
from tipline.core.web.client import Response
from tipline.core.web.credibility import Credibility
from tipline.core.web.links import story_in
from tipline.core.web_search.hits import LONGEST_TEXT, SearchHit


@dataclass(frozen=True)
class PageContent:
    """What one result gave."""

    url: str
    article: Article | None = None
    fact_checks: tuple[FactCheck, ...] = ()
    partial: bool = False
    """Only a snippet, which may quote a rumour and leave out the denial."""
    keepable: bool = False
    """The whole story, from a page that does not forbid keeping it."""


def _web_only(address: str | None) -> str | None:
    """An entry's image may also be a path, which no page or search result may name."""
    return address if address and address.startswith(("http://", "https://")) else None


class Appraiser:
    def __init__(self, credibility: Credibility, ratings: Ratings) -> None:
        self.credibility = credibility
        self._ratings = ratings
        self._headlines = Headlines()

    def from_hit(self, hit: SearchHit) -> PageContent:
        """All that is known while the page is unread."""
        owner = hit.site or hit.url
        if hit.rating:
            check = FactCheck(
                url=hit.url,
                claim=hit.claim[:LONGEST_CLAIM],
                rating=hit.rating,
                verdict=self._ratings.verdict(hit.rating),
                publisher=self.credibility.publisher(owner),
                title=hit.title,
                date=hit.date,
                language=hit.language,
                tier=self.credibility.tier(owner),
            )
            return PageContent(hit.url, fact_checks=(with_rated_claim(check),))
        text = hit.text or hit.snippet or hit.title
        if not text:
            return PageContent(hit.url)
        article = self._article(hit, owner, text, _web_only(hit.thumbnail))
        # Engines cut long titles short, and the part that is lost may turn the rest around.
        checks = () if "…" in hit.title or "..." in hit.title else self._from_headline(article, owner)
        return PageContent(hit.url, article, checks, partial=not (hit.text or hit.site), keepable=bool(hit.text))

    def from_page(self, hit: SearchHit, response: Response) -> PageContent | None:
        """None for a wall or an error. This takes tens of milliseconds: call it in a thread."""
        page = story_in(response, hit.url)
        tree = trafilatura.load_html(response.text)
        if page is None or tree is None:
            return None
        # An engine's date may be that of its last visit, so the page's own comes first.
        read = SearchHit(url=page.url, title=page.title or hit.title, date=page.date or hit.date)
        article = self._article(
            read, page.url, page.text or page.description or page.title, _web_only(page.image or hit.thumbnail)
        )
        reviews = marked_up(tree, page.url, self._ratings)
        checks = tuple(self._own(check, article) for check in reviews if site_of(check.url) == site_of(page.url))
        rumours = tuple(check.claim for check in checks if check.verdict is not Verdict.TRUE)
        article = article.model_copy(update={"quoted_claims": rumours})
        rules = " ".join([*tree.xpath("//meta[@name='robots']/@content"), response.headers.get("X-Robots-Tag", "")])
        return PageContent(
            page.url,
            article,
            tuple(map(with_rated_claim, checks)) if reviews else self._from_headline(article, page.url),
            keepable=bool(page.text) and not any(rule in rules.lower() for rule in ("noarchive", "noindex")),
        )

    def _article(self, hit: SearchHit, owner: str, text: str, image: str | None = None) -> Article:
        return Article(
            url=hit.url,
            text=text[:LONGEST_TEXT],
            tier=self.credibility.tier(owner),
            title=hit.title,
            publisher=self.credibility.publisher(owner),
            date=hit.date,
            language=detect(f"{hit.title} {text}").language,
            image=image,
        )

    def _own(self, check: FactCheck, page: Article) -> FactCheck:
        """Anyone can write "Snopes" in their markup, so the publisher and the tier come from the address."""
        tier = max(page.tier, self.credibility.tier(check.url))
        check = check.model_copy(update={"tier": tier, "publisher": page.publisher})
        if page_key(check.url) != page_key(page.url):
            return check
        return check.model_copy(update={"title": check.title or page.title, "date": check.date or page.date})

    def _from_headline(self, article: Article, owner: str) -> tuple[FactCheck, ...]:
        """Fact-checkers' headlines only: "The minister did not resign" in a newspaper rates nothing."""
        if not self.credibility.checks_facts(owner):
            return ()
        pair = self._headlines.read(article.title, article.language or "")
        if pair is None:
            return ()
        check = FactCheck(
            url=article.url,
            claim=pair.claim,
            rating=pair.rating.words,
            verdict=pair.rating.verdict,
            publisher=article.publisher,
            title=article.title,
            date=article.date,
            language=article.language,
            image=article.image,
            tier=article.tier,
            rating_inferred=True,
        )
        return (check,)
