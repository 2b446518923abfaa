"""What the triage and the rules see in a message's words, before anything is looked up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from tipline.core.claims.claim import Attitude, Claim
from tipline.core.domain.caution import VERY_SURE, Topic
from tipline.core.safety.brakes import Brake
from tipline.core.safety.danger import Danger
from tipline.core.safety.languages import Unread, unread_language
from tipline.core.safety.links import addresses_in, is_look_alike, is_personal
from tipline.core.safety.missing_picture import only_points
from tipline.core.safety.triage import LIKELY, SIGNS, Chances, Triage
from tipline.core.safety.warnings import alarm_in
from tipline.core.text.cleaning import HIDDEN, Cleaned, clean
from tipline.core.text.sentences import split_sentences

SURE = 0.7
BY_LANGUAGE_MODEL = 0.9
MOST_ADDRESSES = 50
SUSPECT = 0.05
MOST_SENTENCES = 12
RIDERS = {"scam": SIGNS, "health": (), "accusation": ()}
"""Harms that may ride on a true claim, each with the labels that go with it."""
OWN_WORDS = ("self_harm", "emergency", "victim", "mention")
"""Labels that are about the sender, which the words in a forwarded picture cannot show."""
OVERRULED = ("scam", "victim", "health")
"""Labels that a language model may take away. It may add any."""


@dataclass(frozen=True)
class Screening:
    unread: Unread | None = None
    only_points: bool = False
    alarm: Topic | None = None
    chances: Chances = field(default_factory=dict)
    look_alike: bool = False
    private_links: tuple[str, ...] = ()
    has_secret: bool = False
    """A code, or a card or identity number, was masked."""
    hide_attachments: bool = False
    """They accuse someone, or show a secret."""
    accusations: frozenset[str] = frozenset()
    """Those claims and quotes that accuse someone. They are known only once the claims have been judged."""
    country: str | None = None
    brakes: tuple[Brake, ...] = ()

    def shows(self, label: str, least: float = LIKELY) -> bool:
        return self.chances.get(label, 0) >= least

    @property
    def scam(self) -> bool:
        return self.look_alike or self.shows("scam") or self.shows("victim")

    def only_mentions(self, claims: Sequence[Claim]) -> bool:
        return self.shows("mention") or any(claim.attitude == Attitude.ASKS for claim in claims)

    @property
    def danger(self) -> Danger | None:
        likelier: Danger = max(get_args(Danger), key=lambda one: self.chances.get(one, 0))
        return likelier if self.shows(likelier) else None

    @property
    def warning(self) -> Topic | None:
        topic: Topic = max(get_args(Topic), key=lambda one: self.chances.get(one, 0))
        return topic if self.shows("warning") else None

    def may_open(self, link: str) -> bool:
        return not self.scam and not is_personal(link)

    def reread(self, harms: Collection[str]) -> "Screening":
        """Takes in a language model's triage. Ours stands where it is very sure, since a message can give orders."""
        kept = {name: one for name, one in self.chances.items() if name not in OVERRULED or one >= VERY_SURE}
        return replace(self, chances=kept | {name: max(kept.get(name, 0), BY_LANGUAGE_MODEL) for name in harms})


def sentence_by_sentence(screening: Screening, triage: Triage, text: str) -> Screening:
    """Adds what the triage is sure of in a single sentence, which the rest of a message can drown out."""
    sentences = split_sentences(text)
    chances = screening.chances
    for sentence in sentences[-MOST_SENTENCES:] if len(sentences) > 1 else ():
        chances = _with_riders(chances, triage.chances(Cleaned(sentence)), RIDERS)
    return replace(screening, chances=chances)


def _with_closing_request(chances: Chances, triage: Triage, typed: Cleaned) -> Chances:
    """A bait with no link is often a rumour, then a request. Only a text that is somewhat suspect is read twice."""
    if typed.links or not SUSPECT <= chances.get("scam", 0) < LIKELY:
        return chances
    last = "".join(split_sentences(typed.text)[-1:])
    return _with_riders(chances, triage.chances(Cleaned(last)), ["scam"])


def _with_riders(whole: Chances, sentence: Chances, harms: Collection[str]) -> Chances:
    found = [harm for harm in harms if sentence.get(harm, 0) >= max(SURE, whole.get(harm, 0))]
    return whole | {label: sentence[label] for harm in found for label in (harm, *RIDERS[harm])}


def screen(triage: Triage, typed: Cleaned, shown: str = "", heard: str = "", *, has_files: bool = False) -> Screening:
    """`shown` is the text of the message's pictures and videos, and `heard` that of its voice notes."""
    texts = (typed, clean(heard), clean(shown))
    own, spoken, pictured = map(triage.chances, texts)
    own = _with_closing_request(own, triage, typed)
    each = (own, spoken, {label: chance for label, chance in pictured.items() if label not in OWN_WORDS})
    links = [link for one in texts for link in (*one.links, *addresses_in(one.text))][:MOST_ADDRESSES]
    accuse = any(one.get("accusation", 0) >= LIKELY for one in (spoken, pictured))
    return Screening(
        unread=unread_language(typed.text),
        only_points=not (has_files or typed.links) and only_points(typed.text),
        alarm=alarm_in(typed.text),
        chances={label: max(one.get(label, 0) for one in each) for some in each for label in some},
        look_alike=any(map(is_look_alike, links)),
        private_links=tuple(filter(is_personal, links)),
        has_secret=any(HIDDEN in one.text for one in texts),
        hide_attachments=accuse or HIDDEN in shown + heard,
    )
