"""A link or phone number sent alone gets the checked claims that name it, and no verdict: hoaxes cite real ones too."""

from tipline.core.archive.store import Archive
from tipline.core.claims.small_talk import is_bare_question
from tipline.core.domain.check import Check, ClaimCheck, Path
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.pipeline.addresses import SEPARATORS, Addresses, digits
from tipline.core.pipeline.conclusion import conclude
from tipline.core.pipeline.state import CheckState
from tipline.core.reports.reply_lines import RELATED_CLAIM_LIMIT
from tipline.core.safety.links import addresses_in
from tipline.core.text.catalogues import say
from tipline.core.text.cleaning import clean
from tipline.core.text.display import shortened, unbracketed
from tipline.core.text.masking import FEWEST_DIGITS
from tipline.core.text.sentences import split_sentences
from tipline.core.web.addresses import place_of
from tipline.core.web.paywalls import unwrapped

MOST_LOOKED_UP = 2
MOST_SHOWN = 3
QUOTE_LIMIT = 200


async def answer_lone_address(state: CheckState, archive: Archive) -> Check | None:
    """None if the message also makes a claim, or no checked claim names its address."""
    sent, language = Addresses.of(state.contents.cleaned), state.contents.language
    if state.request.message.attachments or not is_lone_address(state):
        return None
    for address in (*sent.phones, *sent.links)[:MOST_LOOKED_UP]:
        kind = "phone" if address in sent.phones else "link"
        if held := await (_naming_phone if kind == "phone" else _naming_link)(address, archive):
            shown = tuple(sorted(held, key=lambda one: str(one.date or ""), reverse=True)[:MOST_SHOWN])
            check = ClaimCheck(
                claim=address,
                verdict=Verdict.UNVERIFIED,
                language=language,
                path=Path.NONE,
                explanation=say(language, f"match.names.{kind}") + _cut_passage(shown[0].claim, address),
                candidates=tuple(one.url for one in shown),
                related=shown,
            )
            return conclude([check], language, state.request.started)
    return None


def is_lone_address(state: CheckState) -> bool:
    sent = Addresses.of(state.contents.cleaned)
    return bool(sent.links or sent.phones) and not _says_more(state)


def _cut_passage(claim: str, address: str) -> str:
    """The sentence that names the address, where the reply's list would cut the claim short."""
    if len(claim) <= RELATED_CLAIM_LIMIT:
        return ""
    named = ((one, Addresses.of(clean(one))) for one in split_sentences(claim))
    sentence = next((one for one, own in named if own.has(address)), claim)
    return unbracketed(f" “{shortened(sentence, QUOTE_LIMIT)}”")


def _says_more(state: CheckState) -> bool:
    rest = " ".join(word for word in state.contents.cleaned.text.split() if not addresses_in(word))
    rest = "".join(letter for letter in rest if not letter.isdigit())
    return bool(state.matchings) and any(map(str.isalpha, rest)) and not is_bare_question(rest)


async def _naming_phone(phone: str, archive: Archive) -> list[FactCheck]:
    found = await archive.containing(digits(phone)[-FEWEST_DIGITS:], ignoring=SEPARATORS)
    return [one for one in found if Addresses.checked_by(one).has_phone(phone)]


async def _naming_link(link: str, archive: Archive) -> list[FactCheck]:
    found = await archive.containing(place) if (place := place_of(unwrapped(link))) else []
    return [one for one in found if Addresses.checked_by(one).has_link(link)]
