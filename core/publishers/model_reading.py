"""A language model reads the claim and rating of a post that states neither. Code checks what it can of the answer."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tipline.core.archive.keys import text_key
from tipline.core.archive.ratings import Ratings
from tipline.core.archive.unrated import rated
from tipline.core.claims.faithfulness import adds_figure_or_address
from tipline.core.domain.entries import Article, FactCheck, Published
from tipline.core.domain.verdict import Verdict
from tipline.core.models.language_model import LanguageModel
from tipline.core.publishers.headlines import grammar_of, tidy
from tipline.core.publishers.statements import is_one_statement
from tipline.core.text.folding import fold, words

OPENING_CHARACTERS = 4000
CLOSING_CHARACTERS = 2000
"""Many posts give their ruling last."""


class PostRating(BaseModel):
    claim: Annotated[str, Field(max_length=600)]
    words: Annotated[str, Field(max_length=600)]
    verdict: Literal["true", "false", "misleading", "unverified", "none"]

    def is_quoted_from(self, title: str, text: str) -> bool:
        return bool(words(self.words)) and tidy(fold(self.words)) in tidy(fold(f"{title}\n{text}"))


async def read_post(model: LanguageModel, title: str, text: str) -> PostRating | None:
    """None if there is no answer."""
    if len(text) > OPENING_CHARACTERS + CLOSING_CHARACTERS:
        text = f"{text[:OPENING_CHARACTERS]}\n…\n{text[-CLOSING_CHARACTERS:]}"
    return await model.ask("post_rating", PostRating, title=title, text=text)


def checked_reading(article: Article, answer: PostRating, ratings: Ratings) -> FactCheck | None:
    """None if the model found no ruling, or its answer cannot be trusted."""
    if answer.verdict == "none" or not answer.is_quoted_from(article.title, article.text):
        return None
    claim, ruling, verdict = tidy(answer.claim), tidy(answer.words), Verdict(answer.verdict)
    if not (_is_claim_of(article, claim, verdict) and _can_mean(ruling, verdict, ratings)):
        return None
    if text_key(ruling) == text_key(claim):
        return None
    check = rated(article, claim, verdict, Published(claim=article.title, verdict=None, read_by="model"))
    return check.model_copy(update={"summary": ruling, "claim_model_written": True})


def _is_claim_of(article: Article, claim: str, verdict: Verdict) -> bool:
    """A negative claim may be the publisher's denial, unless the post quotes it."""
    grammar, post = grammar_of(claim), f"{article.title}\n{article.text}"
    if not is_one_statement(claim) or grammar.asks(claim) or grammar.rules_on(claim) or grammar.rounds_up(claim):
        return False
    quoted = text_key(claim) in map(text_key, (*article.quoted_claims, *grammar.quotations(post)))
    return (quoted or not grammar.denies(claim)) and not adds_figure_or_address(claim, post)


def _can_mean(ruling: str, verdict: Verdict, ratings: Ratings) -> bool:
    """A true needs a rating word for it and no denial; a false needs a rating word for it or a denial."""
    if known := ratings.verdict(ruling):
        return known is verdict
    named, denies = verdict in map(ratings.verdict, ruling.split()), grammar_of(ruling).denies(ruling)
    return {Verdict.TRUE: named and not denies, Verdict.FALSE: named or denies}.get(verdict, True)
