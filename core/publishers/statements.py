"""The claims and ratings that a page states outright: in ClaimReview markup, a labelled box or a closing sentence."""

import json
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

import json_repair
from lxml import html

from tipline.core.archive.claim_review import fact_checks_in, nodes_in
from tipline.core.archive.files.fields import printable
from tipline.core.archive.ratings import Ratings
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.publishers.posts import Post
from tipline.core.publishers.sources import PublisherSource

LONGEST_BROKEN_MARKUP = 50_000
LONGEST_BOXED_CLAIM = 600

_CLAIM_LABEL = r"(?:the )?(?:claim(?: review(?:ed)?)?|afirmación|ප්\u200d?රකාශය) ?:"
_RATING_LABEL = r"(?:our )?(?:verdict|rating|result|fact[- ]?check|calificación|veredicto|නිගමනය) ?:"
# A box can lose its line breaks on the way to plain text.
_NEXT_LABEL = rf"\s+(?:{_RATING_LABEL}|(?:the )?facts? ?:|claimed by ?:)"
_CLAIM = re.compile(rf"^{_CLAIM_LABEL}\s*(.+?)(?={_NEXT_LABEL}|$)", re.I | re.M)
_CLOSING = r"\bhence,? the claim made in the post is "
_RATING = re.compile(rf"(?:^(?:{_CLAIM_LABEL}.*?\s)?{_RATING_LABEL}\s*|{_CLOSING})(.{{1,40}})$", re.I | re.M)


def marked_up(tree: html.HtmlElement, url: str, ratings: Ratings) -> list[FactCheck]:
    scripts = tree.xpath("//script[contains(translate(@type, 'LDJSON', 'ldjson'), 'ld+json')]")
    found = fact_checks_in([_json(script.text or "") for script in scripts], ratings, url)
    if not found and tree.xpath("//*[contains(@itemtype, 'ClaimReview')]"):
        # It is slow to import, and few pages need it.
        from extruct.w3cmicrodata import MicrodataExtractor

        with suppress(ValueError, RecursionError):
            found = fact_checks_in(_as_json_ld(MicrodataExtractor().extract_items(tree, url)), ratings, url)
    return found


def boxed_claims(text: str, tree: html.HtmlElement | None, xpath: str) -> list[str]:
    return sorted(_at(tree, xpath) if xpath else {claim.strip() for claim in _CLAIM.findall(text)})


def is_one_statement(claim: str) -> bool:
    return len(claim.split()) > 2 and len(claim) <= LONGEST_BOXED_CLAIM


def given_rating(source: PublisherSource, post: Post, tree: html.HtmlElement | None, ratings: Ratings) -> str | None:
    """The post's rating words. Empty if it has none, and None if it has some that disagree."""
    boxed = [post.rating] if post.rating else _boxed_ratings(post.text, tree, source.rating_xpath, ratings)
    if source.rating_sentence:
        # The last one only, since a post may recall how it rated other claims.
        boxed += re.findall(source.rating_sentence, post.text)[-1:]
    given = [*boxed, *_category_ratings(source, post)]
    # A box outranks a category, but not when one says true and the other does not.
    foremost = {ratings.verdict(words) for words in boxed or given}
    is_true = {ratings.verdict(words) is Verdict.TRUE for words in given}
    return None if len(foremost) > 1 or len(is_true) > 1 else next(iter(given), "")


def _category_ratings(source: PublisherSource, post: Post) -> list[str]:
    return [
        words
        for category in post.categories
        for key, words in source.categories.items()
        if words and fnmatchcase(category.lower(), key.lower())
    ]


def _boxed_ratings(text: str, tree: html.HtmlElement | None, xpath: str, ratings: Ratings) -> list[str]:
    """Without an XPath, only words that are known as a rating are taken for one."""
    if xpath:
        return sorted(_at(tree, xpath))
    return [words.strip(" .") for words in _RATING.findall(text) if ratings.verdict(words)]


def block_quotations(tree: html.HtmlElement | None) -> list[str]:
    return sorted(_at(tree, "//blockquote//p | //blockquote[not(.//p)]"))


def _at(tree: html.HtmlElement | None, xpath: str) -> set[str]:
    found = [] if tree is None else tree.xpath(xpath)
    nodes = found if isinstance(found, list) else [found]
    texts = (node.text_content() if isinstance(node, html.HtmlElement) else str(node) for node in nodes)
    return {" ".join(printable(text).split()) for text in texts} - {""}


def _json(script: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(script, strict=False)
    if "claimReviewed" in script and len(script) <= LONGEST_BROKEN_MARKUP:
        with suppress(ValueError, RecursionError):
            mended = json_repair.loads(script, skip_json_loads=True)
            if all(_whole(str(node["claimReviewed"]), script) for node in nodes_in(mended) if "claimReviewed" in node):
                return mended
    return None


def _whole(claim: str, script: str) -> bool:
    """Mending an unescaped quotation mark can cut a claim short, and half a claim may be true."""
    written = re.findall(r'"claimReviewed"\s*:\s*"(.*?)"\s*(?:,\s*"[@\w]+"\s*:|,?\s*\})', script, re.S)
    return _letters(claim) in map(_letters, written)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text))


def _as_json_ld(item: Any) -> Any:
    if isinstance(item, list):
        return [_as_json_ld(one) for one in item]
    if isinstance(item, dict):
        return {"@type": item.get("type")} | {key: _as_json_ld(one) for key, one in item.get("properties", {}).items()}
    return item
