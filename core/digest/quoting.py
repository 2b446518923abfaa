"""What may be quoted of a rumour: nothing that only one person wrote."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tipline.core.rumours.weeks import STAFF, Sender
from tipline.core.text.folding import words

GAP = "…"
FEWEST_SHARED = 3


@dataclass(frozen=True)
class SentWording:
    text: str
    senders: frozenset[Sender]


def quote(wordings: Sequence[SentWording], *, mailed: bool) -> str:
    """A wording that several people sent. If each wrote their own, only the words that they have in common."""
    ranked = sorted((one for one in wordings if one.text), key=lambda one: (-_people(one.senders), len(one.text)))
    for wording in ranked:
        if _people(wording.senders) > 1 or (STAFF in wording.senders and not mailed):
            return wording.text
    if len(ranked) < 2:
        return ""
    users: dict[str, set[Sender]] = defaultdict(set)
    for wording in ranked:
        for word in words(wording.text):
            users[word] |= wording.senders
    shared = {word for word, senders in users.items() if _people(frozenset(senders)) > 1}
    return max((_only(shared, one.text) for one in ranked), key=len, default="")


def _people(senders: frozenset[Sender]) -> int:
    return max(Counter(sender.week for sender in senders).values(), default=0)


def _only(shared: set[str], text: str) -> str:
    kept: list[str] = []
    for piece in text.split():
        if shared.issuperset(words(piece)):
            kept.append(piece)
        elif kept[-1:] != [GAP]:
            kept.append(GAP)
    return " ".join(kept) if len(words(" ".join(kept))) >= FEWEST_SHARED else ""
