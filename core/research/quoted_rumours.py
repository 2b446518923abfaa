"""A fact-checker's article retells the rumour that it checks, and the retelling is no evidence of anything."""

from tipline.core.claims.claim import Claim
from tipline.core.claims.differences import differences
from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import Article
from tipline.core.domain.evidence import Stance
from tipline.core.judging.cues import cues
from tipline.core.publishers.headlines import grammar_of, tidy
from tipline.core.text.folding import words
from tipline.core.text.sentences import split_sentences
from tipline.core.web.credibility import Credibility

QUOTED_SENTENCE_WORDS = 4


def may_rest_on_rumour(claim: Claim, article: Article, quote: str, stance: Stance, credibility: Credibility) -> bool:
    """A rumour can be retold with no sign of it, so such an article never supports a claim. Words that retell one
    count against a claim only if they also deny something, and the rumour does not conflict with the claim."""
    if not (article.awaits_rating or article.quoted_claims or credibility.checks_facts(article.url)):
        return False
    if stance in (Stance.SUPPORTS, Stance.CONTEXT):
        return True
    retold = [sentence for sentence in split_sentences(quote) if is_retold(sentence, article)]
    if any(differences(claim, understand(sentence)) for sentence in retold):
        return True
    # "That is what a viral post says" holds little of the claim, so the rumour is in the sentence beside it.
    if retold and 2 * max(_shared_keywords(claim, sentence) for sentence in retold) < _shared_keywords(claim, quote):
        return True
    return not grammar_of(quote).denies(quote)


def _shared_keywords(claim: Claim, text: str) -> int:
    return len({*claim.keywords} & {*understand(text).keywords})


def is_retold(sentence: str, article: Article) -> bool:
    grammar = grammar_of(sentence)
    return (
        bool(cues("retelling", sentence))
        or any(len(words(quoted)) >= QUOTED_SENTENCE_WORDS for quoted in grammar.quotations(sentence))
        or any(tidy(sentence) in quoted or quoted in tidy(sentence) for quoted in article.quoted_claims)
    )
