"""What the bot writes to a group's admins."""

from collections.abc import Sequence

from tipline.bot.channels.messages import Address, Button, Text
from tipline.bot.conversation.notices import notice, paragraphs, phrase
from tipline.bot.conversation.results import group_name
from tipline.bot.groups.records import RumourCount
from tipline.bot.groups.rules import MODES, Rules
from tipline.core.reports import phrases
from tipline.core.reports.reply_lines import MARKS
from tipline.core.reports.rich_text import Paragraph, Reply, Span
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import Language

RUMOURS_LISTED = 10
CLAIM_LIMIT = 160


def settings(address: Address, language: Language, rules: Rules) -> Text:
    now, other = ("on", "off") if rules.admins_only else ("off", "on")
    buttons = [
        *(Button(label=phrase(language, f"group.mode.{mode}"), sends=f"/mode {mode}") for mode in MODES),
        Button(label=phrase(language, f"group.restrict.{other}"), sends=f"/restrict {other}"),
        Button(label=phrase(language, "group.language"), sends="/language"),
    ]
    return notice(
        address,
        language,
        "group.settings",
        *buttons,
        mode=phrase(language, f"group.mode.{rules.mode}"),
        spoken=phrase(language, "language.name" if rules.language else "language.button"),
        restrict=phrase(language, f"group.restrict.{now}"),
    )


def unreachable(group: Address, language: Language, occasion: str) -> Text:
    """It names nobody and no rumour, and is posted once for each occasion, however many could not be reached."""
    start = Button(label=phrase(language, "button.private"), sends="/start", in_private=True)
    text = notice(group.at(None), language, "group.unreachable", start)
    return text.model_copy(update={"post": f"unreachable {occasion}"})


def in_private(text: Text, people: Sequence[Address], otherwise: Text) -> list[Text]:
    return [text.model_copy(update={"address": person, "otherwise": otherwise}) for person in people]


def week(address: Address, language: Language, title: str, tallies: Sequence[RumourCount]) -> Text:
    if not tallies:
        return notice(address, language, "group.week.none", group=group_name(title))
    counts = {"rumours": len(tallies), "messages": sum(tally.times for tally in tallies)}
    heading = paragraphs(phrase(language, "group.week", group=group_name(title), **counts))
    listed = tuple(_entry(language, tally) for tally in tallies[:RUMOURS_LISTED])
    return Text(address=address, language=language, reply=Reply(paragraphs=heading + listed))


def _entry(language: Language, tally: RumourCount) -> Paragraph:
    check = tally.check
    heading = f"{MARKS[check.verdict]} {phrases.verdict_word(language, check.verdict)} · {tally.times}×"
    sources = check.sources[:1] if check.verdict.decided else ()
    return (
        (Span(text=heading, bold=True),),
        (Span(text=shortened(check.claim, CLAIM_LIMIT)),),
        *((Span(text=phrases.publisher(source), url=web_address(source.url)),) for source in sources),
    )
