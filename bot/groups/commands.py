"""A group's commands. Each takes what was looked up for it, and returns what to say and change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tipline.bot.channels.messages import Address, Group, Incoming, Removal, Text
from tipline.bot.conversation.commands import AUTOMATIC, language_named, language_question
from tipline.bot.conversation.notices import notice, phrase
from tipline.bot.conversation.public import summoned
from tipline.bot.conversation.turn import Turn
from tipline.bot.groups.admin_messages import in_private, settings, unreachable, week
from tipline.bot.groups.records import RumourCount
from tipline.bot.groups.rules import MODES, Rules
from tipline.core.text.countries import country_code, country_name
from tipline.core.text.folding import fold
from tipline.core.text.language import Language


@dataclass(frozen=True)
class Situation:
    message: Incoming
    group: Group
    rules: Rules
    is_admin: bool = False
    hears_everything: bool = True
    """False while Telegram's privacy mode hides ordinary messages from the bot."""
    moderators: Sequence[Address] = ()
    quoted_rumour: Sequence[str] = ()
    """Its keys."""
    tallies: Sequence[RumourCount] = ()

    @property
    def language(self) -> Language:
        return self.rules.language or self.message.language_hint or "en"

    @property
    def privately(self) -> Sequence[Address]:
        """An anonymous admin could be any of them."""
        asker = self.message.in_private
        return [asker] if asker else self.moderators if self.group.anonymous_admin else []

    def say(self, name: str, **changes: object) -> "CommandResult":
        return CommandResult(Turn(texts=[notice(self.message.address, self.language, name)]), changes)


@dataclass(frozen=True)
class CommandResult:
    turn: Turn = field(default_factory=Turn)
    changes: dict[str, object] = field(default_factory=dict)
    """To the group's rules."""
    removal: Removal | None = None


def obey(situation: Situation, name: str, argument: str) -> CommandResult:
    if name in ADMIN_COMMANDS and not situation.is_admin:
        # Moderation bots have commands of the same names.
        ours = situation.group.for_us or name not in ("mute", "unmute", "delete")
        return situation.say("group.admins_only") if ours else CommandResult()
    if name in ADMIN_COMMANDS:
        return ADMIN_COMMANDS[name](situation, fold(argument))
    if name == "check":
        return _check(situation)
    if name in SENTENCES:
        return situation.say(SENTENCES[name])
    return situation.say("unknown_command") if situation.group.for_us else CommandResult()


def _check(situation: Situation) -> CommandResult:
    if situation.rules.admins_only and not situation.is_admin:
        return situation.say("group.check_is_restricted")
    turn = summoned(situation.message, situation.rules.language)
    if situation.rules.mode != "quiet":
        return CommandResult(turn)
    fallback = unreachable(situation.message.address, situation.language, situation.message.key)
    requests = [
        replace(request, asker=request.asker.model_copy(update={"address": address, "otherwise": fallback}))
        for request in turn.requests
        for address in situation.privately
    ]
    texts = [copy for text in turn.texts for copy in in_private(text, situation.privately, fallback)]
    return (
        CommandResult(Turn(requests=requests, texts=texts)) if situation.privately else situation.say("group.no_author")
    )


def _settings(situation: Situation, argument: str = "") -> CommandResult:
    text = settings(situation.message.address, situation.language, situation.rules)
    return CommandResult(Turn(texts=[text, *_deafness(situation, situation.rules.mode)]))


def _mode(situation: Situation, mode: str) -> CommandResult:
    if mode not in MODES:
        return _settings(situation)
    address, language, chosen = situation.message.address, situation.language, situation.message.key
    texts = _deafness(situation, mode) or [notice(address, language, f"group.mode.{mode}.chosen")]
    if mode == "quiet":
        # Now is the time to find out who cannot be reached, not when there is something to tell.
        greeting = notice(address, language, "group.moderator", group=situation.group.title)
        texts += in_private(greeting, situation.moderators, unreachable(address, language, chosen))
    return CommandResult(Turn(texts=texts), {"mode": mode, "mode_chosen": chosen})


def _deafness(situation: Situation, mode: str) -> list[Text]:
    if mode == "request" or situation.hears_everything:
        return []
    name = phrase(situation.language, f"group.mode.{mode}")
    return [notice(situation.message.address, situation.language, "group.privacy_mode", mode=name)]


def _language(situation: Situation, argument: str) -> CommandResult:
    if argument == AUTOMATIC:
        return situation.say("language.automatic", language=None)
    if chosen := language_named(argument):
        return CommandResult(
            Turn(texts=[notice(situation.message.address, chosen, "language.chosen")]), {"language": chosen}
        )
    return CommandResult(Turn(texts=[language_question(situation.message.address, situation.language)]))


def _country(situation: Situation, argument: str) -> CommandResult:
    country = None if argument == "none" else country_code(argument) or situation.rules.country
    address, language = situation.message.address, situation.language
    name = country_name(country, language) if country else phrase(language, "group.no_country")
    return CommandResult(Turn(texts=[notice(address, language, "group.country", country=name)]), {"country": country})


def _restrict(situation: Situation, argument: str) -> CommandResult:
    if argument not in ("on", "off"):
        return _settings(situation)
    return situation.say(f"group.restrict.{argument}.chosen", admins_only=argument == "on")


def _scams(situation: Situation, argument: str) -> CommandResult:
    if argument not in ("delete", "warn"):
        return situation.say(f"group.scams.{'delete' if situation.rules.deletes_scams else 'warn'}")
    return situation.say(f"group.scams.{argument}", deletes_scams=argument == "delete")


def _delete(situation: Situation, argument: str) -> CommandResult:
    message = situation.message
    if message.quoted_id and message.quoted is None:
        return CommandResult(removal=Removal(address=message.address.at(message.quoted_id)))
    return situation.say("group.delete_what") if situation.group.for_us or not message.quoted_id else CommandResult()


def _mute(situation: Situation, argument: str) -> CommandResult:
    if situation.quoted_rumour:
        return situation.say("group.muted", muted=situation.rules.muted | set(situation.quoted_rumour))
    return (
        situation.say("group.mute_what")
        if situation.group.for_us or not situation.message.quoted_id
        else CommandResult()
    )


def _unmute(situation: Situation, argument: str) -> CommandResult:
    if situation.quoted_rumour:
        return situation.say("group.unmuted", muted=situation.rules.muted - set(situation.quoted_rumour))
    return CommandResult() if situation.message.quoted else situation.say("group.all_unmuted", muted=frozenset())


def _week(situation: Situation, argument: str) -> CommandResult:
    address, language = situation.message.address, situation.language
    text = week(address, language, situation.group.title, situation.tallies)
    fallback = unreachable(address, language, situation.message.key)
    return CommandResult(Turn(texts=in_private(text, situation.privately, fallback)))


ADMIN_COMMANDS: dict[str, Callable[[Situation, str], CommandResult]] = {
    "settings": _settings,
    "mode": _mode,
    "language": _language,
    "country": _country,
    "restrict": _restrict,
    "scams": _scams,
    "delete": _delete,
    "mute": _mute,
    "unmute": _unmute,
    "week": _week,
}
SENTENCES = {
    "start": "group.help",
    "help": "group.help",
    "privacy": "group.privacy",
    "forget": "group.forget",
    "person": "group.person",
    "disagree": "group.person",
}
