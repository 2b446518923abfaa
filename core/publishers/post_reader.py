"""From a post and its page to what the archive should hold: rated claims if they can be told, else an article."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import regex
from lxml import etree, html

from tipline.core.archive.claim_review import url_of_claim
from tipline.core.archive.files.fields import printable
from tipline.core.archive.keys import url_key
from tipline.core.archive.ratings import Ratings
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.publishers.headlines import Headlines, Rating, language_of
from tipline.core.publishers.posts import Post, SourceError, address, day
from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.publishers.statements import block_quotations, boxed_claims, given_rating, is_one_statement, marked_up
from tipline.core.text.sentences import sentence_spans
from tipline.core.web.addresses import parse
from tipline.core.web.client import Response
from tipline.core.web.credibility import Credibility
from tipline.core.web.links import story_in

# Less than this is a cookie notice, a challenge or an empty shell.
SHORTEST_PAGE = 200
SHORTEST_LISTED_TEXT = 60
LONGEST_ARTICLE = 12_000
LONGEST_SUMMARY = 500
LONGEST_TITLE = 500

_LETTER = regex.compile(r"\p{L}")
_OUR_LETTER = regex.compile(r"[\p{Latin}\p{Sinhala}]")


@dataclass(frozen=True)
class PostContent:
    entries: Sequence[Entry]
    """Empty for a post in a script that Tipline cannot compare claims in."""
    date: date | None
    stated: bool = False
    """The publisher gave both claim and rating; no headline was interpreted."""
    page_title: str = ""


class PostReader:
    def __init__(self, ratings: Ratings, credibility: Credibility, foreign: Callable[[str], object]) -> None:
        """`foreign` tells a text in a language that Tipline does not read."""
        self.ratings = ratings
        self._credibility, self._foreign = credibility, foreign
        self._headlines = Headlines()

    def listed(self, source: PublisherSource, post: Post) -> PostContent:
        """From the listing alone."""
        if post.reviews:
            # A feed of many publishers holds Portuguese and French too, in which no denial would be seen.
            return self._stated(source, post, [one for one in post.reviews if not self._foreign(one.claim)])
        if len(post.text) < SHORTEST_LISTED_TEXT:
            raise SourceError(f"{post.url} has no readable text.")
        return self._unmarked(source, post, None)

    def fetched(self, source: PublisherSource, post: Post, response: Response, first_title: str = "") -> PostContent:
        """`first_title` is the page's title when the listing last changed."""
        if not source.publisher_of(response.url) or _is_front_page(response.url):
            raise SourceError(f"{post.url} leads to another site, or to the front page.")
        page = story_in(response, post.url)
        tree = page_tree(response)
        title = _without_site_name(printable(page.title), source) if page else ""
        if page:
            # A listing that has moved on no longer shows a corrected headline.
            retitled = (
                title and first_title and title != first_title and not (post.title and title.startswith(post.title))
            )
            post = post.model_copy(
                update={
                    "title": title if retitled else post.title or title,
                    "summary": printable(page.description) or post.summary,
                    "text": printable(page.text) if len(page.text) >= SHORTEST_PAGE else "",
                    "date": post.date or day(page.date),
                    "image": address(page.image, response.url) or post.image,
                }
            )
        reviews = [] if tree is None or source.news else marked_up(tree, post.url, self.ratings)
        # A page may also carry the markup of related posts.
        here = {url_key(post.url), url_key(response.url)}
        if own := [review for review in reviews if url_key(review.url) in here or _is_front_page(review.url)]:
            reading = self._stated(source, post, own)
        elif page and post.text:
            reading = self._unmarked(source, post, tree)
        else:
            raise SourceError(f"{post.url} has no readable text.")
        checks = [entry for entry in reading.entries if isinstance(entry, FactCheck)]
        if checks and post.text and all(check.in_doubt for check in checks):
            article = self._article(source, post, tree, [check.claim for check in checks])
            reading = replace(reading, entries=[*checks, article])
        return replace(reading, page_title=first_title or title)

    def _stated(self, source: PublisherSource, post: Post, reviews: Sequence[FactCheck]) -> PostContent:
        entries = [
            self._fact_check(source, post, review.claim, review.rating, self.ratings.verdict(review.rating)).model_copy(
                update={
                    "url": url_of_claim(post.url, review.claim) if len(reviews) > 1 else post.url,
                    "title": (post.title or review.title)[:LONGEST_TITLE],
                    "summary": _shortened(review.summary or post.summary, LONGEST_SUMMARY),
                    "date": min(filter(None, (review.date, post.date)), default=None),
                    "image": post.image or review.image,
                }
            )
            for review in reviews
            if _in_our_scripts(review.claim)
        ]
        return PostContent([*map(with_rated_claim, entries)], entries[0].date if entries else post.date, stated=True)

    def _unmarked(self, source: PublisherSource, post: Post, tree: html.HtmlElement | None) -> PostContent:
        if not _in_our_scripts(f"{post.title} {post.text[:1000]}"):
            return PostContent([], post.date)
        if not source.may_rate(post.url):
            return PostContent([self._article(source, post, None, ())], post.date)
        if reading := self._rated(source, post, tree):
            return reading
        article = self._article(source, post, tree, boxed_claims(post.text, tree, source.claim_xpath))
        return PostContent([article.model_copy(update={"awaits_rating": True})], post.date)

    def _article(
        self, source: PublisherSource, post: Post, tree: html.HtmlElement | None, claims: Sequence[str]
    ) -> Article:
        text = _shortened(post.text, LONGEST_ARTICLE)
        spaced = " ".join(text.split())
        return Article(
            url=post.url,
            text=text,
            tier=self._credibility.tier(post.url),
            title=post.title[:LONGEST_TITLE],
            publisher=source.publisher_of(post.url) or source.publisher,
            date=post.date,
            language=language_of(f"{post.title}\n{post.text}"),
            image=post.image,
            quoted_claims=(*claims, *(quoted for quoted in block_quotations(tree) if quoted in spaced)),
        )

    def _rated(self, source: PublisherSource, post: Post, tree: html.HtmlElement | None) -> PostContent | None:
        claims = [post.claim] if post.claim else boxed_claims(post.text, tree, source.claim_xpath)
        words = given_rating(source, post, tree, self.ratings)
        if len(claims) > 1 or words is None:
            return None
        verdict = self.ratings.verdict(words)
        if words and claims and is_one_statement(claims[0]):
            check = with_rated_claim(self._fact_check(source, post, claims[0], words, verdict), labelled=not post.claim)
            return PostContent([check], post.date, stated=True)
        if words and not verdict:
            return None
        rating = Rating(words, verdict) if verdict else None
        language = language_of(f"{post.title}\n{post.text}")
        if pair := self._headlines.read(post.title, language, rating, rates_quotations=source.rates_quotations):
            check = self._fact_check(source, post, pair.claim, pair.rating.words, pair.rating.verdict)
            return PostContent([check.model_copy(update={"rating_inferred": rating is None})], post.date)
        return None

    def _fact_check(
        self, source: PublisherSource, post: Post, claim: str, rating: str, verdict: Verdict | None
    ) -> FactCheck:
        return FactCheck(
            url=post.url,
            claim=claim,
            rating=rating,
            verdict=verdict,
            publisher=source.publisher_of(post.url) or source.publisher,
            title=post.title[:LONGEST_TITLE],
            summary=_shortened(post.summary, LONGEST_SUMMARY),
            date=post.date,
            language=language_of(claim),
            image=post.image,
        )


def _without_site_name(title: str, source: PublisherSource) -> str:
    return regex.sub(rf"(?i)\s[|·\p{{Pd}}]\s{regex.escape(source.publisher)}[\w. ]{{0,20}}$", "", title)


def is_whole_in_listing(source: PublisherSource, post: Post) -> bool:
    """Whether its page need not be fetched."""
    return bool(post.reviews) or (source.news and len(post.text) >= SHORTEST_LISTED_TEXT)


def page_tree(response: Response) -> html.HtmlElement | None:
    try:
        return html.document_fromstring(response.text.encode(), parser=html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        return None


def _is_front_page(url: str) -> bool:
    return parse(url).path_qs in ("", "/")


def _in_our_scripts(text: str) -> bool:
    """Checks of negation, names and figures cannot read other scripts, so a match with them could not be trusted."""
    return len(_OUR_LETTER.findall(text)) >= 0.8 * len(_LETTER.findall(text))


def _shortened(text: str, longest: int) -> str:
    """To whole sentences, since half of one can say the opposite."""
    ends = [end for _, end in sentence_spans(text[: longest * 2]) if end <= longest]
    return text if len(text) <= longest else text[: ends[-1] if ends else 0]
