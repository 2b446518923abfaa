"""From the text that a publisher put in a claim's place to the claim that was rated.

That text may be a question, a round-up or the publisher's own denial, beside the rating of the rumour. Stored as it
stands, a denial would have us call the rumour true.
"""

from tipline.core.archive.keys import text_key
from tipline.core.claims.understanding import understand
from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.entries import FactCheck, Published
from tipline.core.domain.verdict import Verdict
from tipline.core.publishers.headlines import Grammar, Rating, grammar_of, language_of, tidy
from tipline.core.web.addresses import host_of

_CLAIMS_AS_TOLD = read_toml(shipped("tipline.core.publishers", "claim_fields.toml"))["claims_as_told"]


def with_rated_claim(check: FactCheck, *, labelled: bool = False) -> FactCheck:
    """`labelled` says that the page shows readers this text as the claim. If the claim cannot be told, the result has
    no verdict and is in doubt."""
    claim = _rated_claim(check, labelled)
    if claim == check.claim:
        return check
    # Wordings were approved for the words as they stood, and may be backwards too.
    if claim is None or check.wordings:
        published = Published(claim=check.claim, verdict=check.verdict, read_by=None)
        return check.model_copy(update={"verdict": None, "as_published": published})
    published = Published(claim=check.claim, verdict=check.verdict, read_by="rule")
    return check.model_copy(update={"claim": claim, "as_published": published})


def _rated_claim(check: FactCheck, labelled: bool) -> str | None:
    text, title = tidy(check.claim), tidy(check.title)
    grammar = grammar_of(text)
    is_headline = text_key(text) == text_key(title)
    # A headline is the publisher's voice, so a copy of it needs both signs that it is the claim as told.
    as_told = (labelled and _tells_claims(check.url)) if is_headline else (labelled or _tells_claims(check.url))
    labelled = labelled and not is_headline
    # A speaker may well say "It is false that ...", and be rated for it.
    if any(text_key(text) == text_key(quoted) for quoted in grammar.quotations(f"{text}\n{title}")):
        # A headline that denies may be quoting the correction: `WHO denies it: "Lemons do not cure cancer"`.
        may_correct = grammar.denies(text) and grammar.denies(title) and not (as_told or is_headline)
        return None if may_correct else check.claim
    rating = Rating(check.rating, check.verdict or Verdict.FALSE)
    if grammar.asks(text) or grammar.rules_on(text):
        pair = grammar.read(text, rating)
        return pair.claim if pair and (grammar.asks(text) or not labelled) else None
    if as_told:
        return check.claim
    if grammar.rounds_up(text):
        return None
    ambiguous = rating.verdict in (Verdict.FALSE, Verdict.MISLEADING) and grammar.denies(text)
    return None if ambiguous and not _is_rumour_under(title, text, rating, grammar) else check.claim


def _tells_claims(url: str) -> bool:
    return any(f".{host_of(url)}".endswith(f".{site}") for site in _CLAIMS_AS_TOLD)


def _is_rumour_under(title: str, text: str, rating: Rating, grammar: Grammar) -> bool:
    """Whether the headline shows a negative claim to be the rumour: it rules on a negative claim too, or it affirms
    what the claim denies, and so is the correction."""
    if not title or language_of(title) != language_of(text):
        return False
    if pair := grammar.read(title, rating):
        return grammar.denies(pair.claim)
    affirms = not (grammar.denies(title) or grammar.asks(title) or grammar.rounds_up(title))
    # Words before the claim's own may frame it: "The chain letter that says lemons cure cancer".
    denied = understand(text).keywords
    return affirms and {*denied} == {*understand(title).keywords[: len(denied)]}
